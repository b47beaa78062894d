//! Errors within the standard rules. The language has no way to raise one, so a standard rule refuses its input with an
//! expression that fails, and says why in a comment on the same line.

use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::standard;

/// An error in the words of the standard rule that meant it, at the `use`. Any other stays as it is.
pub fn reworded(error: Diagnostic) -> Diagnostic {
    let Some(place) = error.places().first().map(|label| &label.span) else { return error };
    let line = place.source.text[place.range.end..].lines().next().unwrap_or_default();
    match (line.split_once("  # "), &place.source.used_at) {
        (Some((_, comment)), Some(used_at)) if place.source.name == standard::NAME => {
            let (message, help) = comment.split_once(": ").expect("such a comment says what is wrong, and what to do");
            Diagnostic::new(Code::BadValue, message).at(used_at, "this rule needs that").with_help(help)
        }
        _ => error,
    }
}
