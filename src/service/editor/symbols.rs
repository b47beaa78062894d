//! The words that mean something at the cursor. Hover shows one of them, and completion offers them all.

use std::ops::Range;

use super::analysis::Analysis;
use super::glossary::{self, Word};
use crate::check::{Meaning, Role};
use crate::diagnostic::Span;
use crate::syntax::STATEMENTS;
use crate::syntax::token::{self, Token, tokens};
use crate::vocabulary::{Objective, Strategy};

pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    /// The name with its type, or how the word is used. It is empty for a name in a half-written statement.
    pub signature: String,
    /// In Markdown.
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Keyword,
    /// An objective or a strategy.
    Choice,
    Field,
    Constant,
    Variable,
    Function,
    /// A name in a half-written statement.
    Unknown,
}

/// What surrounds an offset that is in code, rather than in a comment or a text.
pub struct Cursor<'a> {
    offset: usize,
    /// The word that it touches, or an empty range.
    pub word: Range<usize>,
    /// The tokens before that word, from the last keyword that starts a line.
    before: Vec<Token<'a>>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, offset: usize) -> Option<Self> {
        let is_word = |token: &Token| matches!(token.kind, token::Kind::Word | token::Kind::Member);
        let mut before = Vec::new();
        for token in tokens(text).take_while(|token| token.start < offset || token.start == offset && is_word(token)) {
            if token.first_on_line && token.is_any(STATEMENTS) {
                before.clear();
            }
            before.push(token);
        }
        let word = before.pop_if(|last| is_word(last) && offset <= last.end()).map(|word| word.range());
        let last = before.last();
        let in_text = last.is_some_and(|last| match last.kind {
            token::Kind::OpenQuote | token::Kind::Characters => offset <= last.end(),
            _ => offset < last.end(),
        });
        let gap = || &text[last.map_or(0, Token::end)..offset];
        let in_comment = || gap().rsplit('\n').next().is_some_and(|line| line.contains('#'));
        (!in_text && !in_comment()).then(|| Self { offset, word: word.unwrap_or(offset..offset), before })
    }

    /// All that can stand here. Of two with one name, the first is the likelier.
    pub fn candidates(&self, analysis: &Analysis) -> Vec<Symbol> {
        self.demanded(analysis).unwrap_or_else(|| self.in_scope(analysis))
    }

    /// The only words that can stand here, if the one before leaves so few.
    fn demanded(&self, analysis: &Analysis) -> Option<Vec<Symbol>> {
        let word = |keyword, name: &str, doc: &str| Symbol {
            name: name.into(),
            kind: SymbolKind::Choice,
            signature: format!("{keyword} {name}"),
            doc: doc.into(),
        };
        Some(match self.before.last()?.text {
            "." => {
                let owner = self.before.iter().nth_back(1).map_or("", |owner| owner.text);
                let members: Vec<_> = analysis.index.members(owner).map(Symbol::of).collect();
                if members.is_empty() { listed(glossary::MEMBERS, SymbolKind::Field).collect() } else { members }
            }
            "use" => analysis.index.rules().iter().map(Symbol::of).collect(),
            "find" => Objective::ALL.iter().map(|&it| word("find", it.word(), it.doc())).collect(),
            "using" => Strategy::ALL.iter().map(|&it| word("using", it.word(), it.doc())).collect(),
            _ => return None,
        })
    }

    fn in_scope(&self, analysis: &Analysis) -> Vec<Symbol> {
        let types = match self.before.first().map(|keyword| keyword.text) {
            Some("input") => glossary::INPUT_WORDS,
            Some("state") => glossary::DOMAIN_WORDS,
            _ => &[],
        };
        let is_being_typed = |name: &&Span| name.range == self.word && name.source.used_at.is_none();
        let loose = analysis.loose_names.iter().filter(|name| !is_being_typed(name)).map(|name| Symbol {
            name: name.text().into(),
            kind: SymbolKind::Unknown,
            signature: String::new(),
            doc: String::new(),
        });
        listed(types, SymbolKind::Keyword)
            .chain(analysis.index.in_scope(self.offset).map(Symbol::of))
            .chain(listed(glossary::INNER_NAMES, SymbolKind::Variable))
            .chain(listed(glossary::KEYWORDS, SymbolKind::Keyword))
            .chain(listed(glossary::CONTEXTUAL_WORDS, SymbolKind::Keyword))
            .chain(loose)
            .collect()
    }
}

impl Symbol {
    pub(super) fn of(meaning: &Meaning) -> Self {
        let kind = match meaning.role {
            Role::Constant => SymbolKind::Constant,
            Role::Variable | Role::Local => SymbolKind::Variable,
            Role::Function | Role::Rule => SymbolKind::Function,
        };
        let doc = meaning.doc.clone().or_else(|| match &meaning.definition {
            Some(name) => (meaning.role != Role::Local).then(|| comment_above(name)),
            None => glossary::INNER_NAMES.iter().find(|entry| entry.0 == meaning.name).map(|entry| entry.2.into()),
        });
        Self { name: meaning.name.clone(), kind, signature: meaning.signature.clone(), doc: doc.unwrap_or_default() }
    }
}

fn listed(entries: &'static [Word], kind: SymbolKind) -> impl Iterator<Item = Symbol> {
    entries.iter().map(move |&(name, usage, doc)| Symbol {
        name: name.into(),
        kind,
        signature: usage.into(),
        doc: doc.into(),
    })
}

/// The comment lines that stand right above the line of a name.
fn comment_above(name: &Span) -> String {
    let above = name.source.text[..name.range.start].rsplit('\n').skip(1);
    let mut lines: Vec<_> = above.map_while(|line| line.trim().strip_prefix("# ")).collect();
    lines.reverse();
    lines.join("\n")
}
