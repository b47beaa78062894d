//! The tokens of a parsed text, each with its part in the grammar, and the blanks that belong between two of them.

use std::ops::Range;

use crate::syntax::grammar::{self, Pair, Rule};
use crate::syntax::token::tokens;

/// A token, or a whole string.
pub struct Leaf {
    pub range: Range<usize>,
    pub rule: Rule,
    /// The rule that it is a direct part of. That of a table's braces is `generator`, to tell them from a record's.
    pub parent: Rule,
    /// Whether it is the first of a statement or a step.
    pub is_first: bool,
}

/// Adds the leaves of a pair that was parsed from the text at `offset`.
pub fn add(pair: Pair, offset: usize, leaves: &mut Vec<Leaf>) {
    let (first, rule) = (leaves.len(), pair.as_rule());
    let parent = if rule == Rule::table && grammar::has(&pair, Rule::generator) { Rule::generator } else { rule };
    for part in pair.into_inner() {
        let (rule, start) = (part.as_rule(), offset + part.as_span().start());
        let leaf =
            |range: Range<usize>| Leaf { range: start + range.start..start + range.end, rule, parent, is_first: false };
        match rule {
            // `not in` is two words.
            Rule::comparison => leaves.extend(tokens(part.as_str()).map(|token| leaf(token.range()))),
            _ if rule == Rule::string || part.clone().into_inner().next().is_none() => {
                leaves.push(leaf(0..part.as_str().len()));
            }
            _ => add(part, offset, leaves),
        }
    }
    leaves[first].is_first |= matches!(rule, Rule::statement | Rule::step);
}

/// Adds those that stand between two statements at the top level.
pub fn add_semicolons(text: &str, between: Range<usize>, leaves: &mut Vec<Leaf>) {
    let starts = tokens(&text[between.clone()]).map(|token| between.start + token.start);
    let (rule, parent) = (Rule::semicolon, Rule::body);
    leaves.extend(starts.map(|start| Leaf { range: start..start + 1, rule, parent, is_first: false }));
}

impl Leaf {
    pub fn opens(&self) -> bool {
        matches!(self.rule, Rule::open_paren | Rule::open_bracket | Rule::open_brace)
    }

    pub fn closes(&self) -> bool {
        matches!(self.rule, Rule::close_paren | Rule::close_bracket | Rule::close_brace)
    }

    /// Whether it stands directly among statements or steps.
    pub fn is_of_body(&self) -> bool {
        matches!(self.parent, Rule::block | Rule::body)
    }
}

/// What goes between two leaves on one line, where the author wrote `written`.
pub fn spacing<'a>(before: &Leaf, after: &Leaf, written: &'a str) -> &'a str {
    use Rule::*;
    let as_written = if written.is_empty() { "" } else { " " };
    match (before.rule, after.rule) {
        (_, comma | semicolon | colon | close_paren | close_bracket | dot) => "",
        // Joined, these would be taken for a decrement.
        (negate, negate) => " ",
        (open_paren | open_bracket | dot | negate, _) | (open_brace, close_brace) => "",
        (semicolon, _) => " ",
        (range, _) | (_, range) => "",
        (open_brace, _) if before.parent == generator => "",
        (_, close_brace) if after.parent == generator => "",
        (_, open_bracket) if after.parent == index => "",
        (_, open_paren) if after.parent != group => "",
        // These may be the names of actions.
        (kw_step | kw_while | kw_return, open_paren) => as_written,
        (open_brace, _) => " ",
        _ if after.is_first => "  ",
        _ => " ",
    }
}
