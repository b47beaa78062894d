//! The formatter. It sets indentation and the blanks between tokens, and nothing else: every token, comment, line break
//! and empty line between the first and the last is the author's.

mod layout;
mod leaf;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;

use super::grammar::{self, Rule};
use super::{EmptyFiles, file};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::text::MAX_PUZZLE_BYTES;

/// The formatted text, or else the syntax errors. It must run on the large stack of `host::stack`.
pub fn format(source: &Arc<Source>, budget: &Budget) -> Result<String, Vec<Diagnostic>> {
    // Rules are not linked to their uses, since they may be defined in the files that are left unread.
    let (_, mistakes) = file::read(source, &EmptyFiles, |_, _, _| Ok(()), budget);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let (mut leaves, mut start) = (Vec::new(), 0);
    while let Ok(pair) = grammar::first(Rule::next_statement, &source.text[start..]) {
        let is_statement = pair.as_rule() == Rule::statement;
        leaf::add_semicolons(&source.text, start..start + pair.as_span().start(), &mut leaves);
        if !is_statement {
            break;
        }
        let end = grammar::extent(&pair).end;
        leaf::add(pair, start, &mut leaves);
        start += end;
    }
    layout::lay_out(&source.text, &leaves, MAX_PUZZLE_BYTES).ok_or_else(|| {
        let message = format!("`{}` would be too large for a puzzle once it was indented", source.name);
        vec![Diagnostic::new(Code::TooLarge, message).with_help("nest less deeply, or leave this file as it is")]
    })
}
