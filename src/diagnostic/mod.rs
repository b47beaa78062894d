//! What the user is told when something is wrong: a stable code, a message, the places involved and what to write.
//! A diagnostic owns its sources, so it can be shown long after the stage that made it has gone.

mod code;
mod excerpt;
mod harmless;
mod protocol;
mod source;

use std::sync::OnceLock;

pub use code::{Code, Severity};
use excerpt::Excerpts;
pub use harmless::{cropped, harmless, in_backticks, shown};
pub use source::{Source, Span};

/// The result of any stage that stops at its first mistake.
pub type Result<T> = std::result::Result<T, Diagnostic>;

/// An error or a warning about a puzzle, its input or its run.
///
/// It implements [`miette::Diagnostic`], so any of miette's handlers can draw it with its source lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug, PartialEq)]
struct Parts {
    code: Code,
    message: String,
    labels: Vec<Label>,
    notes: Vec<String>,
    help: Option<String>,
    fix: Option<Fix>,
    quoted: Quoted,
}

/// The lines that the labels point into, gathered when the diagnostic is first drawn. They follow from the labels, so
/// they have no part in comparing or debugging.
#[derive(Clone, Default)]
struct Quoted(OnceLock<Excerpts>);

impl PartialEq for Quoted {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Quoted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

/// A place that a diagnostic points at, with a few words on its part in the mistake.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An edit that repairs the mistake, for an editor to offer.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

// The builders are called in hundreds of places, none of them hot, so they are kept out of line.
impl Diagnostic {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            code,
            message: message.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
            quoted: Quoted::default(),
        }))
    }

    /// Points at a place. The first label is the diagnostic's own place; later ones may lie in other files.
    #[cold]
    #[inline(never)]
    pub(crate) fn at(mut self, span: &Span, text: impl Into<String>) -> Self {
        let (span, text) = (span.clone(), text.into());
        self.0.labels.push(Label { span, text });
        self.0.quoted = Quoted::default();
        self
    }

    /// Adds a line of circumstances, such as the case or the state.
    #[cold]
    #[inline(never)]
    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn with_fix(mut self, span: &Span, replacement: impl Into<String>) -> Self {
        let (span, replacement) = (span.clone(), replacement.into());
        self.0.fix = Some(Fix { span, replacement });
        self
    }

    pub(crate) fn kind(&self) -> Code {
        self.0.code
    }

    pub(crate) fn places(&self) -> &[Label] {
        &self.0.labels
    }

    pub(crate) fn fix(&self) -> Option<&Fix> {
        self.0.fix.as_ref()
    }

    /// A key that sorts diagnostics as they would stand if each used file were written out in place of its `use`. One
    /// with no place comes last.
    pub(crate) fn order(&self) -> Vec<usize> {
        let Some(label) = self.places().first() else { return vec![usize::MAX] };
        let spans = std::iter::successors(Some(&label.span), |span| span.source.used_at.as_ref());
        let mut offsets: Vec<usize> = spans.map(|span| span.range.start).collect();
        offsets.reverse();
        offsets
    }

    fn excerpts(&self) -> &Excerpts {
        self.0.quoted.0.get_or_init(|| Excerpts::new(self))
    }

    /// The stable name of this kind of diagnostic, such as `unknown-name`.
    pub fn code(&self) -> &'static str {
        self.kind().name()
    }

    /// The name of the file that it points into, if it has a place.
    pub fn file(&self) -> Option<&str> {
        self.places().first().map(|label| label.span.source.name.as_str())
    }

    /// The line of its place, from 1.
    pub fn line(&self) -> Option<usize> {
        self.places().first().map(|label| label.span.line())
    }

    /// The column of its place, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.places().first().map(|label| label.span.column())
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The circumstances: the case, the state, how far a search got.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What to write or try instead.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Whether this stops the run, as a warning does not.
    pub fn is_error(&self) -> bool {
        self.kind().severity() != Severity::Warning
    }

    /// Whether the run was stopped from outside, by a limit or an interrupt, rather than by a mistake.
    pub fn is_limit(&self) -> bool {
        self.kind().severity() == Severity::Limit
    }
}

/// The candidate that `word` is most likely a typo for, if any is near enough.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_of(word, &mut candidates.into_iter())
}

fn nearest_of<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing two words takes the product of their lengths.
    const MAX_LENGTH: usize = 200;
    if word.len() > MAX_LENGTH {
        return None;
    }
    let allowed = word.chars().count().div_ceil(3).min(3);
    let lowered = word.to_lowercase();
    candidates
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= 4 * allowed)
        .map(|candidate| (strsim::osa_distance(&lowered, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < word.chars().count())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// A number with a noun whose plural is regular: `1 row`, `2 rows`.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a or b`, `a, b or c`.
pub fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}
