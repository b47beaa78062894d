//! What an editor asks about the name at the cursor: what it is, where it is defined, and what it could be.

use std::ops::Range;

use super::analysis::Analysis;
use super::symbols::{Cursor, Symbol};
use crate::diagnostic::Span;

impl Analysis {
    /// The word at an offset, and what it means.
    pub fn hover(&self, offset: usize) -> Option<(Range<usize>, Symbol)> {
        let cursor = Cursor::new(&self.source.text, offset)?;
        let word = Span::new(&self.source, cursor.word.clone());
        let symbol = match self.index.mention_at(offset).filter(|mention| mention.span == word) {
            Some(mention) => Symbol::of(&mention.meaning),
            None => {
                // An objective may be two words, and comes after the one that it starts with.
                let rest = &self.source.text[word.range.start..];
                let is_written = |symbol: &Symbol| symbol.name.contains(' ') && rest.starts_with(&symbol.name);
                let symbols = cursor.candidates(self).into_iter().filter(|symbol| !symbol.signature.is_empty());
                let named = symbols.filter(|symbol| symbol.name == word.text() || is_written(symbol));
                named.min_by_key(|symbol| !is_written(symbol))?
            }
        };
        Some((word.range, symbol))
    }

    /// Where the name at an offset is defined, in this file or another.
    pub fn definition(&self, offset: usize) -> Option<&Span> {
        self.index.mention_at(offset)?.meaning.definition.as_ref()
    }

    /// All that can stand at an offset. The editor narrows the list to what has been typed.
    pub fn completions(&self, offset: usize) -> Vec<Symbol> {
        let mut symbols = Cursor::new(&self.source.text, offset).map_or(Vec::new(), |cursor| cursor.candidates(self));
        let mut seen = foldhash::HashSet::default();
        symbols.retain(|symbol| seen.insert(symbol.name.clone()));
        symbols
    }
}
