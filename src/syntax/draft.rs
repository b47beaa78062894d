//! The unread part of a source as the parser sees it: with the mistakes found so far repaired, so that it can go on to
//! the next.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Source, Span};

pub struct Draft<'a> {
    source: &'a Arc<Source>,
    text: Cow<'a, str>,
    /// How much of the text has been read. The ranges that callers use count from here.
    read: usize,
    /// The range that each edit replaced, in the text as it then stood, and the length of what it put there.
    edits: Vec<(Range<usize>, usize)>,
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a Arc<Source>) -> Self {
        Self { source, text: Cow::Borrowed(&source.text), read: 0, edits: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.text[self.read..]
    }

    pub fn advance(&mut self, len: usize) {
        self.read += len;
    }

    pub fn replace(&mut self, range: Range<usize>, replacement: &str) {
        let range = self.read + range.start..self.read + range.end;
        self.text.to_mut().replace_range(range.clone(), replacement);
        self.edits.push((range, replacement.len()));
    }

    /// What the user wrote for this part of the draft. Part of a replacement stands for all that it replaced.
    pub fn span(&self, range: Range<usize>) -> Span {
        let (mut start, mut end) = (self.read + range.start, self.read + range.end);
        for (replaced, len) in self.edits.iter().rev() {
            let before_edit = |at: usize, inside: usize| match at {
                _ if at < replaced.start => at,
                _ if at < replaced.start + len => inside,
                _ => at - len + replaced.len(),
            };
            start = before_edit(start, replaced.start);
            end = if end == replaced.start { end } else { before_edit(end, replaced.end) };
        }
        Span::new(self.source, start..end.max(start))
    }
}
