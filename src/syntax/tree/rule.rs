//! Hooks, actions, rules and their uses, inner puzzles, and `draw`.

use super::{Expr, Loop, Name, Statement, Step};
use crate::diagnostic::Span;

pub struct Hook {
    pub moment: Moment,
    pub loops: Vec<Loop>,
    pub condition: Option<Expr>,
    /// Only `on step` has one.
    pub cost: Option<Expr>,
    pub block: Vec<Step>,
}

/// When a hook runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    OnStep,
    AfterMove,
    Settle,
}

impl Moment {
    /// As it is written.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::OnStep => "on step",
            Self::AfterMove => "after move",
            Self::Settle => "settle",
        }
    }
}

pub struct Action {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub block: Vec<Step>,
}

/// `rule NAME(PARAMETERS) { STATEMENTS }`.
pub struct RuleDefinition {
    pub name: Name,
    /// Each with its default, if it has one.
    pub parameters: Vec<(Name, Option<Expr>)>,
    pub statements: Vec<Statement>,
    pub span: Span,
}

/// `use NAME(ARGUMENTS) as ALIAS`.
pub struct Use {
    pub name: Name,
    /// Each with the parameter that it names, if it does.
    pub arguments: Vec<(Option<Name>, Expr)>,
    pub alias: Option<Name>,
    /// The rule, read again from a source of its own whose `used_at` is this statement. So every message about a part
    /// of it can show the `use` that led there. It is present in every tree that `parse` returns.
    pub rule: Option<(RuleDefinition, Home)>,
}

/// Where a rule is defined, and so which names it sees besides its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Standard,
    File,
    /// The inner puzzle that uses it.
    Puzzle,
}

/// `puzzle NAME { STATEMENTS }`.
pub struct InnerPuzzle {
    pub name: Name,
    pub statements: Vec<Statement>,
}

/// `draw TILE at PLACE for ... if ...` or, without a place, `draw PICTURE`.
pub struct Draw {
    pub value: Expr,
    pub place: Option<Expr>,
    pub loops: Vec<Loop>,
    pub condition: Option<Expr>,
}
