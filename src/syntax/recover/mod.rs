//! What happens when the grammar refuses a text: the mistake is explained, and reading goes on.

use std::ops::Range;

use super::draft::Draft;
use super::grammar::{self, Failure, Rule, STATEMENTS};
use super::token::tokens;
use super::tree::{Statement, StatementKind};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};

/// Where the statement that starts at `start` and fails at `failed` was meant to end.
pub fn statement_end(text: &str, start: usize, failed: usize) -> usize {
    let mut later = tokens(&text[start..]).skip(1).filter(|token| start + token.start >= failed);
    let next = later.find(|token| token.first_on_line && STATEMENTS.contains(&token.text));
    next.map_or(text.len(), |token| start + token.start)
}

pub fn statement(draft: Draft, budget: &Budget) -> Result<(Vec<Statement>, Vec<Diagnostic>)> {
    budget.poll()?;
    let mistake = grammar::parse(Rule::statements, draft.text()).err().map(|failure| setting(&draft, &failure));
    Ok((vec![broken(&draft, 0..draft.text().len())], mistake.into_iter().collect()))
}

pub fn setting(draft: &Draft, failure: &Failure) -> Diagnostic {
    Diagnostic::new(Code::Syntax, "this cannot be read")
        .at(&draft.span(failure.at..failure.at), "from here")
        .with_help("compare it with the language reference")
}

pub fn broken(draft: &Draft, range: Range<usize>) -> Statement {
    let words: Vec<_> = tokens(&draft.text()[..range.end]).collect();
    let keyword = STATEMENTS.iter().copied().find(|keyword| words.first().is_some_and(|first| first.is(keyword)));
    let names = words.iter().filter(|word| word.is_name()).map(|word| draft.span(word.range())).collect();
    Statement { kind: StatementKind::Broken { keyword, names }, span: draft.span(range) }
}
