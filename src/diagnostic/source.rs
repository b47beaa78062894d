//! Texts and places in them. A source holds decoded text whose lines all end in `\n`.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// A puzzle file, or the few lines of an input that a diagnostic quotes.
#[derive(Debug, PartialEq)]
pub struct Source {
    /// The path as the user wrote it, or a stand-in such as `standard input`.
    pub name: String,
    pub text: String,
    /// The number of the first line of `text` in its file, from 1.
    pub first_line: usize,
    /// The `use` statement that brought this file in. A rule has a copy of its file for each use of it.
    pub used_at: Option<Span>,
}

impl Source {
    /// A whole file that no `use` led to.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), first_line: 1, used_at: None })
    }

    /// Whether this is the file that no `use` led to, or a copy of it.
    pub fn is_main_file(&self) -> bool {
        let users = std::iter::successors(Some(self), |source| source.used_at.as_ref().map(|span| &*span.source));
        users.last().is_some_and(|main| main.name == self.name)
    }
}

/// A range of bytes in a source, on character boundaries.
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Span {
    pub fn new(source: &Arc<Source>, range: Range<usize>) -> Self {
        Self { source: Arc::clone(source), range }
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// From the start of this span to the end of a later one in the same source.
    pub fn to(&self, last: &Self) -> Self {
        Self::new(&self.source, self.range.start..last.range.end)
    }

    /// Its first `length` bytes.
    pub fn prefix(&self, length: usize) -> Self {
        Self::new(&self.source, self.range.start..self.range.start + length)
    }

    /// As much of it as lies on its first line.
    pub fn first_line(&self) -> Self {
        self.prefix(self.text().lines().next().map_or(0, str::len))
    }

    /// The word that a statement, a step or a clause starts with.
    pub fn keyword(&self) -> Self {
        self.prefix(self.text().bytes().take_while(u8::is_ascii_lowercase).count())
    }

    /// Whether another span starts within this one, in the very same source.
    pub fn holds(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.range.contains(&other.range.start)
    }

    /// The line on which the span starts, from 1.
    pub fn line(&self) -> usize {
        self.source.first_line + self.before().matches('\n').count()
    }

    /// The column at which the span starts, in characters from 1.
    pub fn column(&self) -> usize {
        1 + self.before().chars().rev().take_while(|&c| c != '\n').count()
    }

    fn before(&self) -> &str {
        &self.source.text[..self.range.start]
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range && (Arc::ptr_eq(&self.source, &other.source) || self.source == other.source)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}
