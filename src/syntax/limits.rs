//! The limits on the size and depth of a text. Whatever passes them can be parsed, walked and dropped by recursion.

use std::ops::Range;
use std::sync::Arc;

use super::draft::Draft;
use super::token::{Kind, Token, tokens};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Source, Span};

/// Brackets, strings and unfinished `if`s, one inside another; also files that use each other in a chain.
pub const MAX_NESTING: usize = 200;
/// The operators of an expression and of those around it, or the arms of an `if`. It bounds the height of the tree.
pub const MAX_CHAIN: usize = 5_000;
/// The lists, records and tables of one type.
pub const MAX_TYPE_SIZE: usize = 250;
/// The parameters of one rule.
pub const MAX_PARAMETERS: usize = 100;
/// The words, signs and literals of one file.
const MAX_TOKENS: usize = 1_000_000;
/// About what pest and the tree take between them.
const BYTES_PER_TOKEN: usize = 200;

/// Refuses a text that pest, which recurses and cannot be stopped, should not be given.
pub(super) fn admit(source: &Arc<Source>, budget: &Budget) -> Result<()> {
    let count = measure(&Draft::new(source))?;
    budget.reserve(count * BYTES_PER_TOKEN)
}

/// How many tokens a draft has, if it is within the limits.
pub(super) fn measure(draft: &Draft) -> Result<usize> {
    count_within_limits(draft.text()).map_err(|(range, refusal)| refusal(&draft.span(range)))
}

/// The words for a limit that is passed at some place.
type LimitMessage = fn(&Span) -> Diagnostic;

pub(super) fn count_within_limits(text: &str) -> std::result::Result<usize, (Range<usize>, LimitMessage)> {
    let mut nesting = Openers::default();
    let mut count = 0;
    for token in tokens(text) {
        count += 1;
        if count > MAX_TOKENS {
            return Err((token.range(), too_many_tokens));
        }
        if nesting.after(token) > MAX_NESTING {
            return Err((token.range(), too_deep));
        }
    }
    Ok(count)
}

#[derive(PartialEq)]
enum Opener {
    Bracket,
    /// An `if` that awaits its `else`.
    Choice,
}

#[derive(Default)]
struct Openers<'a> {
    open: Vec<Opener>,
    previous: Option<Token<'a>>,
}

impl<'a> Openers<'a> {
    /// The depth after one more token.
    fn after(&mut self, token: Token<'a>) -> usize {
        let previous = self.previous.replace(token);
        // Straight after a value, `if` is a clause or a step, and `{` opens a block.
        let follows_value = || previous.is_some_and(|previous| previous.ends_value());
        match token.kind {
            Kind::Open => {
                if token.is("{") && follows_value() {
                    self.end_choices();
                }
                self.open.push(Opener::Bracket);
            }
            Kind::OpenQuote => self.open.push(Opener::Bracket),
            Kind::Close | Kind::CloseQuote | Kind::MissingQuote => {
                self.end_choices();
                self.open.pop();
            }
            Kind::Word if token.is("if") && !follows_value() => self.open.push(Opener::Choice),
            Kind::Word if token.is("else") => drop(self.open.pop_if(|level| *level == Opener::Choice)),
            _ => {}
        }
        self.open.len()
    }

    fn end_choices(&mut self) {
        while self.open.pop_if(|level| *level == Opener::Choice).is_some() {}
    }
}

/// The mistake of passing a limit at a place.
pub fn passed(code: Code, message: String, place: &Span, help: &str) -> Diagnostic {
    Diagnostic::new(code, message).at(place, "the limit is passed here").with_help(help)
}

pub fn too_deep(span: &Span) -> Diagnostic {
    let help = "give the inner parts names with `let`, and check that each bracket is closed";
    passed(Code::TooDeep, format!("this is nested more than {MAX_NESTING} deep"), span, help)
}

pub fn too_long(span: &Span, what: &str, parts: &str) -> Diagnostic {
    let help = "put the values in a list, as in `sum([a, b, c])` or `[a, b, c][i]`, or name parts of it with `let`";
    passed(Code::TooLarge, format!("this {what} is too long: it has more than {MAX_CHAIN} {parts}"), span, help)
}

pub fn type_too_large(span: &Span) -> Diagnostic {
    let message = format!("this value has more than {MAX_TYPE_SIZE} lists, records and tables inside one another");
    passed(Code::TooDeep, message, &span.first_line(), "use a flat list, and compute each index from its parts")
}

fn too_many_tokens(span: &Span) -> Diagnostic {
    let message = format!("this file is too large: it has more than {MAX_TOKENS} words and signs");
    passed(Code::TooLarge, message, span, "keep the data in a file of its own, and read it with `input { ... }`")
}
