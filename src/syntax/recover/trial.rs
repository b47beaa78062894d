//! Tries a repair out, to see how far the parser gets with it.

use super::error::Repair;
use super::site::Site;
use crate::syntax::grammar::{self, Rule};
use crate::syntax::limits;
use crate::syntax::token::tokens;

/// The tokens that may be parsed again for the sake of one file's mistakes. It keeps a huge broken file from taking
/// long, and is enough for a thousand trials in one of a usual size.
const EFFORT: usize = 100_000;
/// Bytes that cost as much to copy and scan as a token does to parse.
const BYTES_PER_TOKEN: usize = 64;
/// Tokens that cost as much to parse as the hints do to match.
const HINTS: usize = 200;
/// Almost any repair gets a few tokens further by chance.
const CONVINCING: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The parser fails no later than it did.
    Nowhere,
    /// It fails again, so many tokens after both the repair and the first failure.
    Past(usize),
    /// It reads the statement to its end.
    Whole,
}

impl Reach {
    pub fn is_convincing(self) -> bool {
        self >= Self::Past(CONVINCING)
    }
}

#[derive(Default)]
pub struct Trials {
    spent: usize,
}

impl Trials {
    pub fn remain(&self) -> bool {
        self.spent < EFFORT
    }

    /// Accounts for one failure, and for matching the hints against it.
    pub fn begin(&mut self, text: &str, site: &Site) {
        self.spent += HINTS;
        self.spend(text, site.token.start);
    }

    /// Accounts for scanning a text and parsing the first `parsed` bytes of it.
    fn spend(&mut self, text: &str, parsed: usize) {
        self.spent += 1 + text.len() / BYTES_PER_TOKEN + tokens(&text[..parsed]).count();
    }

    pub fn reach(&mut self, text: &str, site: &Site, Repair { range, text: replacement, .. }: &Repair) -> Reach {
        if !self.remain() {
            return Reach::Nowhere;
        }
        let text = [&text[..range.start], replacement, &text[range.end..]].concat();
        // A repair to a quote may bring to light what a string had hidden from the limits.
        if limits::count_within_limits(&text).is_err() {
            self.spend(&text, 0);
            return Reach::Nowhere;
        }
        // Where the repair and the first failure both lie behind.
        let passed = range.start + replacement.len() + site.token.start.saturating_sub(range.end);
        let keeps_token = range.end <= site.token.start;
        let mut at = 0;
        loop {
            match grammar::first(Rule::next_statement, &text[at..]) {
                Ok(pair) if pair.as_rule() == Rule::statement => at += grammar::extent(&pair).end,
                Ok(_) => break,
                Err(failure) => {
                    let again = Site::new(&text[at..], failure);
                    let failed = at + again.token.start;
                    self.spend(&text, failed);
                    let stuck = failed < passed || failed == passed && keeps_token;
                    return match (stuck, again.starts_statement()) {
                        (true, true) if failed == passed && !site.starts_statement() => Reach::Whole,
                        (true, _) => Reach::Nowhere,
                        (false, true) => Reach::Whole,
                        (false, false) if again.is_nested && at + again.get(0).start >= passed => Reach::Whole,
                        // The same error again bears the guess out.
                        (false, false)
                            if again.token.text == site.token.text && failed > passed && again.open == site.open =>
                        {
                            Reach::Past(CONVINCING)
                        }
                        (false, false) => Reach::Past(tokens(&text[passed..failed]).count()),
                    };
                }
            }
            if at >= passed || tokens(&text[at..passed]).next().is_none() {
                break;
            }
        }
        self.spend(&text, at);
        Reach::Whole
    }
}
