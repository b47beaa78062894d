//! What may come only once, and what to say when it comes twice.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Moves, MovesHead, Statement, StatementKind};

/// For a statement that may come only once: what to call it, and what to do about a second.
pub fn single(statement: &Statement) -> Option<(String, &'static str)> {
    let (keyword, help) = match &statement.kind {
        StatementKind::Title(_) => ("puzzle", "a puzzle has one title: remove one of the two"),
        StatementKind::Input(_) => ("input", "list all the fields in one `input { ... }`, in the order of the file"),
        StatementKind::Grid { .. } => ("grid", "a puzzle has one board; name any other grid with `let`"),
        StatementKind::Start(_) => {
            ("start", "give several starts in one line, as a string of tiles or a list of cells: `start \"AB\"`")
        }
        StatementKind::Goal(_) => {
            ("goal", "write one `goal`, joining conditions with `and` if all must hold, or with `or` if any will do")
        }
        StatementKind::Estimate(_) => ("estimate", "write one `estimate`; `max(a, b)` of two lower bounds is one too"),
        StatementKind::SameBy(_) => {
            ("same by", "write one `same by`, with all that matters of a state: `same by [a, b]`")
        }
        StatementKind::Prefer(_) => ("prefer", "name all the variables in one line: `prefer more a, b less c`"),
        StatementKind::Moves(Moves { head: MovesHead::Named(name), .. }) => {
            let help = "give each move a name of its own; `label` can make two look alike in a path";
            return Some((format!("move {}", name.text()), help));
        }
        _ => return None,
    };
    Some((keyword.into(), help))
}

/// The mistake of giving something twice. It lacks its help.
pub fn twice(what: &str, second: &Span, first: &Span) -> Diagnostic {
    Diagnostic::new(Code::Duplicate, format!("{what} comes twice"))
        .at(&second.first_line(), "this is the second")
        .at(&first.first_line(), "this is the first")
}
