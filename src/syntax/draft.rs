//! A stretch of a source as the parser sees it: with the mistakes found so far mended, so that it can go on to the next.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Source, Span};

#[derive(Clone)]
pub struct Draft<'a> {
    source: &'a Arc<Source>,
    /// Where the stretch starts in the source.
    start: usize,
    text: Cow<'a, str>,
    /// The range that each edit replaced, in the text as it then stood, and the length of what it put there.
    edits: Vec<(Range<usize>, usize)>,
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a Arc<Source>, range: Range<usize>) -> Self {
        Self { source, start: range.start, text: Cow::Borrowed(&source.text[range]), edits: Vec::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn replace(&mut self, range: Range<usize>, replacement: &str) {
        self.text.to_mut().replace_range(range.clone(), replacement);
        self.edits.push((range, replacement.len()));
    }

    /// What the user wrote for this part of the draft. Part of a replacement stands for all that it replaced.
    pub fn span(&self, range: Range<usize>) -> Span {
        let (mut start, mut end) = (range.start, range.end);
        for (replaced, len) in self.edits.iter().rev() {
            let before_edit = |at: usize, inside: usize| match at {
                _ if at <= replaced.start => at,
                _ if at < replaced.start + len => inside,
                _ => at - len + replaced.len(),
            };
            (start, end) = (before_edit(start, replaced.start), before_edit(end, replaced.end));
        }
        Span::new(self.source, self.start + start..self.start + end.max(start))
    }
}
