//! What the editor asks about the name at the cursor: what it is, where it is defined, and what it could be.

use std::collections::HashSet;

use gen_lsp_types as lsp;

use super::analysis::Analysis;
use super::place;
use super::symbols::{Cursor, Symbol};
use crate::diagnostic::Span;

pub fn hover(analysis: &Analysis, offset: usize) -> Option<lsp::Hover> {
    let cursor = Cursor::new(&analysis.source.text, offset)?;
    let word = Span::new(&analysis.source, cursor.word.clone());
    let symbol = match analysis.index.mention_at(offset).filter(|mention| mention.span == word) {
        Some(mention) => Symbol::of(&mention.meaning),
        None => {
            let symbols = cursor.demanded().unwrap_or_else(|| cursor.in_scope(analysis));
            // An objective may be two words, and comes after the one that it starts with.
            let rest = &analysis.source.text[word.range.start..];
            let is_written = |symbol: &Symbol| symbol.name.contains(' ') && rest.starts_with(&symbol.name);
            let candidates = symbols.into_iter().filter(|symbol| symbol.name == word.text() || is_written(symbol));
            candidates.filter(|symbol| !symbol.signature.is_empty()).min_by_key(|symbol| !is_written(symbol))?
        }
    };
    let text = format!("```puzzle\n{}\n```\n{}", symbol.signature, symbol.doc);
    Some(lsp::Hover { contents: markdown(text).into(), range: Some(place::range(&word)) })
}

pub fn definition(analysis: &Analysis, offset: usize, uri: &lsp::Uri) -> Option<lsp::Location> {
    analysis.location(analysis.index.mention_at(offset)?.meaning.definition.as_ref()?, uri)
}

/// The editor narrows the list to what has been typed.
pub fn complete(analysis: &Analysis, offset: usize) -> Vec<lsp::CompletionItem> {
    let Some(cursor) = Cursor::new(&analysis.source.text, offset) else { return Vec::new() };
    let mut symbols = cursor.demanded().unwrap_or_else(|| cursor.in_scope(analysis));
    let mut seen = HashSet::new();
    symbols.retain(|symbol| seen.insert(symbol.name.clone()));
    let item = |symbol: Symbol| lsp::CompletionItem {
        label: symbol.name,
        kind: Some(symbol.kind),
        detail: symbol.signature.lines().next().map(Into::into),
        documentation: (!symbol.doc.is_empty()).then(|| markdown(symbol.doc).into()),
        ..Default::default()
    };
    symbols.into_iter().map(item).collect()
}

fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}
