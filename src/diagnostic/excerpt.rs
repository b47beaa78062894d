//! The lines that a diagnostic quotes, made fit to show: cropped around their labels, free of control characters, and
//! laid end to end, whatever files they come from, as the one source that miette asks for.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, SourceCode, SourceSpan, SpanContents};

use super::{Diagnostic, Label, Span, cropped, harmless};

/// A line of more bytes than this is cropped.
const LONG_LINE: usize = 160;
/// How many bytes of a cropped line are kept before the start of its label, and after it.
const KEPT: (usize, usize) = (30, 70);
/// Up to this many lines between two labels are quoted too, so that both share a frame.
const MAX_GAP: usize = 2;
const MAX_LABELS: usize = 6;
const MAX_LABEL_LENGTH: usize = 120;
/// How many of the `use` statements that led to a mistake are shown.
const MAX_USES: usize = 3;

#[derive(Clone, Default)]
pub struct Excerpts {
    text: String,
    frames: Vec<Snippet>,
    /// Each label in `text`, with its line and column in its file.
    marks: Vec<(LabeledSpan, usize, usize)>,
}

/// Consecutive lines of one file.
#[derive(Clone)]
struct Snippet {
    name: String,
    first_line: usize,
    range: Range<usize>,
}

/// The part of one line that is quoted.
#[derive(Clone)]
struct QuotedLine {
    span: Span,
    line: usize,
}

impl Excerpts {
    pub fn new(diagnostic: &Diagnostic) -> Self {
        let labels = labels(diagnostic);
        let mut excerpts = Self::default();
        for rows in frames(&labels) {
            let start = excerpts.text.len();
            rows.iter().for_each(|row| excerpts.push_row(row, &labels));
            let name = cropped(&rows[0].span.source.name, 4 * LONG_LINE).chars().map(harmless).collect();
            excerpts.frames.push(Snippet { name, first_line: rows[0].line, range: start..excerpts.text.len() });
        }
        excerpts
    }

    pub fn labels(&self) -> Vec<LabeledSpan> {
        self.marks.iter().map(|(label, ..)| label.clone()).collect()
    }

    fn push_row(&mut self, row: &QuotedLine, labels: &[Label]) {
        let (text, Range { start, end }) = (&row.span.source.text, row.span.range.clone());
        let whole = line_around(text, start);
        self.text.extend((whole.start < start).then_some('…'));
        let shown = |to: usize| text[start..to].chars().map(harmless);
        let offset = |at: usize| self.text.len() + shown(at.min(end)).map(char::len_utf8).sum::<usize>();
        for (index, Label { span, text }) in labels.iter().enumerate().filter(|(_, label)| row.holds(&label.span)) {
            let range = offset(span.range.start)..offset(span.range.end);
            let text = (!text.is_empty()).then(|| cropped(text, MAX_LABEL_LENGTH).chars().map(harmless).collect());
            let new = if index == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            self.marks.push((new(text, range), row.line, span.column()));
        }
        self.text.extend(shown(end).chain((end < whole.end).then_some('…')).chain(['\n']));
    }
}

impl QuotedLine {
    /// The line on which `span` starts.
    fn at(span: &Span) -> Self {
        let (text, at) = (&span.source.text, span.range.start);
        let mut range = line_around(text, at);
        if range.len() > LONG_LINE {
            range.start = range.start.max(text.floor_char_boundary(at.saturating_sub(KEPT.0)));
            range.end = range.end.min(text.ceil_char_boundary(at + KEPT.1));
        }
        Self { span: Span::new(&span.source, range), line: span.line() }
    }

    fn holds(&self, span: &Span) -> bool {
        self.span.source == span.source && (self.span.range.start..=self.span.range.end).contains(&span.range.start)
    }

    fn next(&self) -> Self {
        let start = line_around(&self.span.source.text, self.span.range.end).end + 1;
        Self::at(&Span::new(&self.span.source, start..start))
    }
}

fn line_around(text: &str, at: usize) -> Range<usize> {
    text[..at].rfind('\n').map_or(0, |index| index + 1)..text[at..].find('\n').map_or(text.len(), |index| at + index)
}

/// The diagnostic's labels, then the `use` statements that led to its file, unless a label shows them already.
fn labels(diagnostic: &Diagnostic) -> Vec<Label> {
    let mut labels: Vec<Label> = diagnostic.places().iter().take(MAX_LABELS).cloned().collect();
    let first = diagnostic.places().first().and_then(|label| label.span.source.used_at.as_ref());
    for span in std::iter::successors(first, |span| span.source.used_at.as_ref()).take(MAX_USES) {
        let is_within = |inner: &Span| inner.source == span.source && span.range.contains(&inner.range.start);
        if !labels.iter().any(|label| is_within(&label.span)) {
            labels.push(Label { span: span.clone(), text: "used here".to_owned() });
        }
    }
    for Label { span, .. } in &mut labels {
        // There is no line after the last line break, so the end of a file is shown after its last word.
        if span.range.start == span.source.text.len() {
            let end = span.source.text.trim_end().len();
            span.range = end..end;
        }
    }
    labels
}

/// The rows to quote, in runs of consecutive lines. The first label's run comes first.
fn frames(labels: &[Label]) -> Vec<Vec<QuotedLine>> {
    let mut spans: Vec<&Span> = labels.iter().map(|label| &label.span).collect();
    spans.sort_by_key(|span| (labels.iter().position(|label| label.span.source == span.source), span.range.start));
    let mut frames: Vec<Vec<QuotedLine>> = Vec::new();
    for span in spans {
        let mut row = QuotedLine::at(span);
        let last = frames.last_mut().and_then(|rows| Some((rows.last()?.clone(), rows)));
        match last.filter(|(last, _)| last.span.source == span.source) {
            Some((last, _)) if last.holds(span) => {}
            Some((last, rows)) if (last.line + 1..=last.line + 1 + MAX_GAP).contains(&row.line) => {
                let following = std::iter::successors(Some(last), |row| Some(row.next())).skip(1);
                let gap = row.line - rows[rows.len() - 1].line - 1;
                rows.extend(following.take(gap).chain([row]));
            }
            Some((last, _)) if last.line == row.line => {
                // Two parts of one long line must not overlap, or a label would be drawn in both.
                let after = row.span.source.text.ceil_char_boundary(last.span.range.end + 1);
                row.span.range.start = row.span.range.start.max(after);
                frames.push(vec![row]);
            }
            _ => frames.push(vec![row]),
        }
    }
    if let Some(index) = frames.iter().position(|rows| rows.iter().any(|row| row.holds(&labels[0].span))) {
        let first = frames.remove(index);
        frames.insert(0, first);
    }
    frames
}

/// miette asks for a span with lines around it to draw a frame, and for a bare span to learn its line and column.
impl SourceCode for Excerpts {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let asked = span.offset()..span.offset().saturating_add(span.len());
        // Refusing a span that crosses frames is what keeps miette from joining them.
        let frame = self.frames.iter().find(|frame| frame.range.contains(&asked.start) && asked.end < frame.range.end);
        let frame = frame.ok_or(MietteError::OutOfBounds)?;
        let mark = self.marks.iter().find(|(label, ..)| before + after == 0 && label.offset() == asked.start);
        let (range, line, column) = match mark {
            Some(&(_, line, column)) => (asked, line, column),
            None => (frame.range.clone(), frame.first_line, 1),
        };
        let text = &self.text.as_bytes()[range.clone()];
        Ok(Box::new(Quote { name: &frame.name, text, span: range.into(), line, column }))
    }
}

struct Quote<'a> {
    name: &'a str,
    text: &'a [u8],
    span: SourceSpan,
    line: usize,
    column: usize,
}

impl<'a> SpanContents<'a> for Quote<'a> {
    fn data(&self) -> &'a [u8] {
        self.text
    }

    fn span(&self) -> &SourceSpan {
        &self.span
    }

    fn name(&self) -> Option<&str> {
        Some(self.name)
    }

    fn line(&self) -> usize {
        self.line - 1
    }

    fn column(&self) -> usize {
        self.column - 1
    }

    fn line_count(&self) -> usize {
        self.text.iter().filter(|&&byte| byte == b'\n').count()
    }
}
