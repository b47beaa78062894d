//! Whether a puzzle with a board has a walker, which must be known before any of it is checked.

use crate::syntax::token::{Token, tokens};
use crate::syntax::tree::{MovesHead, Statement, StatementKind, Step, StepKind};

/// Whose board a puzzle has, if it has any.
#[derive(Clone, Copy, PartialEq)]
pub enum BoardOwner {
    Itself,
    /// `moves` alone is then taken to change a variable.
    File,
}

/// Whether any of these statements, or of the rules that they use, gives a puzzle its walker.
pub fn walks(statements: &[Statement], owner: BoardOwner) -> bool {
    let is_step = |kind: &StatementKind| matches!(kind, StatementKind::Action(action) if action.name.text() == "step");
    let has_step_action = statements.iter().any(|statement| is_step(&statement.kind));
    let steps = |block: &[Step]| takes_step(block, has_step_action);
    statements.iter().any(|statement| match &statement.kind {
        StatementKind::Input(_) | StatementKind::Rule(_) | StatementKind::Puzzle(_) => false,
        StatementKind::Start(_) => true,
        kind => {
            let moves_walker = match kind {
                StatementKind::Use(used) => used.rule.iter().any(|(rule, _)| walks(&rule.statements, owner)),
                StatementKind::Moves(moves) => {
                    owner == BoardOwner::Itself && !matches!(moves.head, MovesHead::Named(_)) || steps(&moves.block)
                }
                StatementKind::Hook(hook) => steps(&hook.block),
                StatementKind::Action(action) => steps(&action.block),
                _ => false,
            };
            moves_walker || has_walking_search(statement.span.text(), owner)
        }
    })
}

fn takes_step(block: &[Step], has_step_action: bool) -> bool {
    block.iter().any(|step| match &step.kind {
        StepKind::Step { .. } => step.call_reading.is_none() || !has_step_action,
        StepKind::Slide { .. } => true,
        StepKind::If { then, otherwise, .. } => {
            takes_step(then, has_step_action) || takes_step(otherwise, has_step_action)
        }
        StepKind::For { body, .. } | StepKind::While { body, .. } => takes_step(body, has_step_action),
        _ => false,
    })
}

/// Whether a search, however deep in an expression, has `from` or, on the file's board, is for `regions`. Besides a
/// clause, the reserved word `from` can only name a move or the field of a record.
fn has_walking_search(text: &str, owner: BoardOwner) -> bool {
    if !text.contains("from") && !text.contains("regions") {
        return false;
    }
    let words: Vec<Token> = tokens(text).collect();
    let is_from = |[before, word, after]: &[Token; 3]| {
        word.is("from") && !before.is_any(&[".", "move"]) && !after.is_any(&[":", ","])
    };
    let is_regions = |[find, objective]: &[Token; 2]| find.is("find") && objective.is("regions");
    words.array_windows().any(is_from) || owner == BoardOwner::File && words.array_windows().any(is_regions)
}
