//! Every mention of one name, in a file and those that it uses, and the edits that rename it.

use std::ops::Range;

use super::analysis::Analysis;
use crate::budget::Budget;
use crate::diagnostic::{self, Diagnostic, Source, Span, in_backticks};
use crate::syntax::token::tokens;
use crate::syntax::{Loaded, Loader};

/// The most characters of a name that a refusal quotes.
const MAX_QUOTED: usize = 60;

impl Analysis {
    /// The definition of the name at an offset, and then its uses in the order of the text. A built-in has none.
    pub fn references(&self, offset: usize) -> Vec<&Span> {
        let mentions = self.index.mentions();
        let is_here = |span: &Span| self.holds(span) && (span.range.start..=span.range.end).contains(&offset);
        let mut defined = mentions.iter().filter_map(|it| Some((&it.span, it.meaning.definition.as_ref()?)));
        let Some((_, definition)) = defined.find(|(span, definition)| is_here(span) || is_here(definition)) else {
            return Vec::new();
        };
        let same =
            mentions.iter().filter(|mention| mention.meaning.definition.as_ref().map(place) == Some(place(definition)));
        let mut spans: Vec<_> = same.map(|mention| &mention.span).chain([definition]).collect();
        spans.sort_by_key(|&span| (place(span) != place(definition), place(span)));
        spans.dedup_by_key(|span| place(span));
        spans
    }

    /// The places at which `new_name` must be written to rename what is at an offset, or why that cannot be done.
    /// The renamed text is checked, so that no name comes to mean something else.
    pub fn rename(
        &self,
        offset: usize,
        new_name: &str,
        loader: &dyn Loader,
        budget: &Budget,
    ) -> Result<Vec<&Span>, String> {
        let (spans, quoted) = (self.references(offset), in_backticks(new_name, MAX_QUOTED));
        let Some(cursor) = spans.iter().find(|span| self.holds(span)) else {
            return Err("only a name that the puzzle defines can be renamed".into());
        };
        if !tokens(new_name).next().is_some_and(|token| token.is_name() && token.text == new_name) {
            return Err(format!("{quoted} cannot be a name"));
        }
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return Err("correct the file's errors first, since they may hide uses of the name".into());
        }
        let mut sorted = spans[1..].to_vec();
        sorted.insert(sorted.partition_point(|span| place(span) < place(spans[0])), spans[0]);
        let renamed = Renamed { loader, spans: &sorted, new_name };
        let after = Self::new(Source::new(&self.source.name, renamed.text(&self.source)), &renamed, budget);
        let found = after.references(renamed.range(cursor).start).into_iter();
        let expected = spans.iter().map(|span| (&span.source.name, renamed.range(span)));
        let is_faithful = found.map(|span| (&span.source.name, span.range.clone())).eq(expected);
        if !is_faithful || after.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(format!("renaming this to {quoted} would change what the puzzle means"));
        }
        Ok(spans)
    }
}

/// A name's file and offset, which are the same in every use of a rule.
fn place(name: &Span) -> (&str, usize) {
    (&name.source.name, name.range.start)
}

/// The files as they would be after a renaming.
struct Renamed<'a> {
    loader: &'a dyn Loader,
    /// In the order of their places.
    spans: &'a [&'a Span],
    new_name: &'a str,
}

impl Renamed<'_> {
    fn text(&self, source: &Source) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for span in self.spans.iter().filter(|span| span.source.name == source.name) {
            text.extend([&source.text[copied..span.range.start], self.new_name]);
            copied = span.range.end;
        }
        text + &source.text[copied..]
    }

    /// Where one of the spans comes to lie.
    fn range(&self, span: &Span) -> Range<usize> {
        let before = |offset| self.spans.partition_point(|other| place(other) < (span.source.name.as_str(), offset));
        let earlier = before(span.range.start) - before(0);
        let start = span.range.start + earlier * self.new_name.len() - earlier * span.range.len();
        start..start + self.new_name.len()
    }
}

impl Loader for Renamed<'_> {
    fn load(&self, from: &Source, path: &str) -> diagnostic::Result<Loaded> {
        let loaded = self.loader.load(from, path)?;
        let edited = self.spans.iter().find(|span| span.source.name == loaded.name);
        Ok(Loaded { text: edited.map_or(loaded.text, |span| self.text(&span.source)), name: loaded.name })
    }

    fn identity(&self, source: &Source) -> String {
        self.loader.identity(source)
    }
}
