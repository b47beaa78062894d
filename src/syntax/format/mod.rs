//! The formatter. It sets indentation and the blanks between tokens, and nothing else: every token, comment, line break
//! and empty line between the first and the last is the author's.

mod layout;
mod piece;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;

use super::grammar::{self, Rule};
use super::{Loaded, Loader, parse};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Source};
use crate::text::MAX_PUZZLE_BYTES;

/// The formatted text, or else the syntax errors. It must run on the large stack of `host::stack`.
pub fn format(source: &Arc<Source>, budget: &Budget) -> std::result::Result<String, Vec<Diagnostic>> {
    let (_, mistakes) = parse(source, &EmptyFiles, budget);
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let (mut pieces, mut start) = (Vec::new(), 0);
    while let Ok(pair) = grammar::first(Rule::next_statement, &source.text[start..]) {
        let is_statement = pair.as_rule() == Rule::statement;
        piece::add_semicolons(&source.text, start..start + pair.as_span().start(), &mut pieces);
        if !is_statement {
            break;
        }
        let end = grammar::extent(&pair).end;
        piece::add(pair, start, &mut pieces);
        start += end;
    }
    layout::lay_out(&source.text, &pieces, MAX_PUZZLE_BYTES).ok_or_else(|| {
        let message = format!("`{}` would be too large for a puzzle once it was indented", source.name);
        vec![Diagnostic::new(Code::TooLarge, message).with_help("nest less deeply, or leave this file as it is")]
    })
}

/// A file is formatted by itself, whatever those that it uses hold.
struct EmptyFiles;

impl Loader for EmptyFiles {
    fn load(&self, _: &Source, path: &str) -> Result<Loaded> {
        Ok(Loaded { name: path.into(), text: String::new() })
    }

    fn identity(&self, source: &Source) -> String {
        source.used_at.is_some().to_string()
    }
}
