//! The parser that pest makes of `grammar/puzzle.pest`, and the few ways in which its output is read.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::token::{Token, tokens};
use crate::vocabulary::Strategy;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/puzzle.pest"]
struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Pairs<'a> = pest::iterators::Pairs<'a, Rule>;

/// The words that cannot be names. Those that begin a statement come first.
#[rustfmt::skip]
pub const RESERVED: &[&str] = &[
    "puzzle", "use", "param", "input", "let", "grid", "state", "start", "goal", "blocked", "moves", "move", "estimate",
    "find", "print", "example",
    "if", "then", "else", "for", "in", "and", "or", "not", "true", "false", "require", "swap", "cost", "label", "each",
    "from", "to", "with", "where", "within", "modulo", "using", "as", "ride", "slide", "wrap",
];

/// The words that begin a statement.
pub const STATEMENTS: &[&str] = RESERVED.split_at(16).0;

/// The furthest place that the parser reached, and what would have taken it further.
pub struct Failure {
    pub at: usize,
    pub expected: Vec<Rule>,
}

pub fn parse(entry: Rule, text: &str) -> Result<Pairs<'_>, Failure> {
    Grammar::parse(entry, text).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let expected = match error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives,
            ErrorVariant::CustomError { .. } => Vec::new(),
        };
        Failure { at, expected }
    })
}

/// The first thing that `entry` matches, after any semicolons.
pub fn first(entry: Rule, text: &str) -> Result<Pair<'_>, Failure> {
    let found = parse(entry, text).map(|mut pairs| {
        pairs
            .find(|pair| pair.as_rule() != Rule::semicolon)
            .expect("an entry point matches at least the end of the text")
    });
    let read = found.as_ref().map_or_else(|failure| failure.at, |pair| pair.as_span().end());
    unknown_strategy(&text[..read]).map_or(found, |at| Err(Failure { at, expected: vec![Rule::strategy] }))
}

/// Where a name that is no strategy follows `using`. The grammar lets any through, so that it needs no list of them.
fn unknown_strategy(text: &str) -> Option<usize> {
    if !text.contains("using") {
        return None;
    }
    let mut pairs = tokens(text).zip(tokens(text).skip(1));
    let is_unknown = |word: &Token| word.is_name() && Strategy::from_word(word.text).is_none();
    pairs.find(|(keyword, word)| keyword.is("using") && is_unknown(word)).map(|(_, word)| word.start)
}

/// The parts of a pair that are of one kind.
pub fn parts<'a>(pair: &Pair<'a>, rule: Rule) -> impl DoubleEndedIterator<Item = Pair<'a>> + use<'a> {
    pair.clone().into_inner().filter(move |part| part.as_rule() == rule)
}

/// The strings and `"""` blocks among the parts of a pair.
pub fn texts<'a>(pair: &Pair<'a>) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    pair.clone().into_inner().filter(|part| matches!(part.as_rule(), Rule::string | Rule::raw_block))
}

pub fn optional<'a>(pair: &Pair<'a>, rule: Rule) -> Option<Pair<'a>> {
    parts(pair, rule).next()
}

pub fn has(pair: &Pair, rule: Rule) -> bool {
    optional(pair, rule).is_some()
}

pub fn part<'a>(pair: &Pair<'a>, rule: Rule) -> Pair<'a> {
    optional(pair, rule).expect("the grammar demands this part")
}

pub fn first_part<'a>(pair: &Pair<'a>) -> Pair<'a> {
    pair.clone().into_inner().next().expect("the grammar demands a part")
}

pub fn last_part<'a>(pair: &Pair<'a>) -> Pair<'a> {
    pair.clone().into_inner().next_back().expect("the grammar demands a part")
}

/// The bytes of a pair up to the end of its last word or sign. pest's own span may take in the blanks and comments
/// after that.
pub fn extent(pair: &Pair) -> std::ops::Range<usize> {
    let ends = pair.clone().tokens().rev().map_while(|token| match token {
        pest::Token::End { pos, .. } => Some(pos.pos()),
        pest::Token::Start { .. } => None,
    });
    pair.as_span().start()..ends.last().expect("a pair has an end")
}
