//! A class for each word, literal, operator and comment of a text, however broken the text is. A word that is special
//! only in its place is a keyword unless the checker took it for a name.

use std::ops::Range;

use super::analysis::Analysis;
use super::glossary::{self, Word};
use crate::check::{Meaning, Role};
use crate::syntax::token::{Kind, Token, comments, tokens};
use crate::vocabulary::Objective;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    Keyword,
    /// A word of a domain or of an input's format.
    Type,
    /// An objective or a strategy.
    Choice,
    /// A string, a raw block or a character.
    Text,
    Number,
    Operator,
    Function,
    /// A state variable, a local, or a name that is not known.
    Variable,
    Constant,
    /// What follows a `.`.
    Field,
}

impl Analysis {
    /// In the order of the text, and without overlap. Brackets and separators have no class.
    pub fn highlights(&self) -> Vec<(Range<usize>, Class)> {
        let text = &self.source.text;
        let mut meanings = foldhash::HashMap::default();
        for mention in self.index.mentions() {
            let spans = [&mention.span].into_iter().chain(&mention.meaning.definition);
            meanings.extend(spans.filter(|span| self.holds(span)).map(|span| (span.range.start, &mention.meaning)));
        }
        let tokens: Vec<_> = tokens(text).collect();
        let classes = tokens.iter().enumerate().filter_map(|(at, token)| {
            let previous = at.checked_sub(1).map(|before| &tokens[before]);
            let class = match meanings.get(&token.start) {
                Some(meaning) if token.is_name() || token.kind == Kind::Member => class_of(meaning),
                _ => class_by_context(previous, token, tokens.get(at + 1))?,
            };
            Some((token.range(), class))
        });
        let mut all: Vec<_> = classes.chain(comments(text).map(|range| (range, Class::Comment))).collect();
        all.sort_by_cached_key(|(range, _)| range.start);
        all
    }
}

fn class_of(meaning: &Meaning) -> Class {
    match meaning.role {
        Role::Constant => Class::Constant,
        Role::Variable | Role::Local => Class::Variable,
        Role::Function | Role::Rule => Class::Function,
    }
}

fn class_by_context(previous: Option<&Token>, token: &Token, next: Option<&Token>) -> Option<Class> {
    let follows = |word| previous.is_some_and(|previous| previous.is(word));
    let is_in = |words: &[Word]| words.iter().any(|word| word.0 == token.text);
    let is_defined = ["let", "param", "state", "var", "for"].into_iter().any(follows)
        || next.is_some_and(|next| next.is_any(&[":", "=", "+=", "-="])) && !follows(":") && !follows("of");
    Some(match token.kind {
        Kind::Number => Class::Number,
        Kind::Character | Kind::Block | Kind::OpenQuote | Kind::Characters | Kind::CloseQuote => Class::Text,
        Kind::Open | Kind::Close | Kind::MissingQuote => return None,
        Kind::Sign if token.is_any(&[",", ";", ":", "."]) => return None,
        Kind::Sign => Class::Operator,
        Kind::Member => Class::Field,
        Kind::Word if follows("using") => Class::Choice,
        Kind::Word if (follows("find") || follows("shortest")) && Objective::from_word(token.text).is_some() => {
            Class::Choice
        }
        Kind::Word if token.is_reserved() => Class::Keyword,
        Kind::Word if next.is_some_and(|next| next.is("(") && next.start == token.end()) => Class::Function,
        Kind::Word if ["move", "rule", "action", "use"].into_iter().any(follows) => Class::Function,
        Kind::Word if is_defined => Class::Variable,
        Kind::Word if is_in(glossary::CONTEXTUAL_WORDS) => Class::Keyword,
        Kind::Word if is_in(glossary::INPUT_WORDS) || is_in(glossary::DOMAIN_WORDS) => Class::Type,
        Kind::Word => Class::Variable,
    })
}
