//! One explanation of a failure, with the edit that would mend it. Its places are ranges of the draft.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, in_backticks, listed};
use crate::syntax::draft::Draft;
use crate::syntax::token::{Kind, Token};

/// A range of the draft, and what to put there.
pub type Edit = (Range<usize>, String);

/// The most characters of the user's text that a message quotes.
const MAX_QUOTED: usize = 60;

pub struct Slip {
    pub code: Code,
    message: String,
    labels: Vec<(Range<usize>, String)>,
    help: String,
    family: Option<&'static str>,
    pub edit: Option<Edit>,
    /// Whether the edit is what the user should write, and not just a way for the parser to go on.
    is_fix: bool,
    /// A guess is believed only if its edit takes the parser well past the failure.
    pub is_guess: bool,
}

impl Slip {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let (message, labels, help) = (message.into(), Vec::new(), String::new());
        Self { code, message, labels, help, family: None, edit: None, is_fix: false, is_guess: false }
    }

    pub fn syntax(message: impl Into<String>) -> Self {
        Self::new(Code::Syntax, message)
    }

    /// A habit from another language.
    pub fn foreign(message: impl Into<String>) -> Self {
        Self::new(Code::ForeignSyntax, message)
    }

    pub fn at(mut self, range: Range<usize>, label: impl Into<String>) -> Self {
        self.labels.push((range, label.into()));
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// An edit that is offered to the user.
    pub fn fix(self, range: Range<usize>, replacement: impl Into<String>) -> Self {
        Self { is_fix: true, ..self.bridge(range, replacement) }
    }

    /// Offers to replace the slip's own place.
    pub fn write(self, replacement: impl Into<String>) -> Self {
        let place = self.place();
        self.fix(place, replacement)
    }

    /// An edit that only lets the parser go on.
    pub fn bridge(self, range: Range<usize>, replacement: impl Into<String>) -> Self {
        Self { edit: Some((range, replacement.into())), is_fix: false, ..self }
    }

    pub fn guess(self) -> Self {
        Self { is_guess: true, ..self }
    }

    pub fn of_family(self, family: &'static str) -> Self {
        Self { family: Some(family), ..self }
    }

    /// The slips of one family in one statement are reported as one mistake.
    pub fn family(&self) -> &str {
        self.family.unwrap_or(&self.message)
    }

    /// Whether a word or a sign shows the slip by itself, whatever went wrong before it.
    pub fn is_plain(&self) -> bool {
        matches!(self.code, Code::ForeignSyntax | Code::StrayCharacter | Code::ReservedWord | Code::UnknownWord)
    }

    pub fn place(&self) -> Range<usize> {
        self.labels.first().expect("a slip has a place").0.clone()
    }

    pub fn diagnostic(&self, draft: &Draft) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(self.code, &self.message).with_help(&self.help);
        for (range, label) in &self.labels {
            diagnostic = diagnostic.at(&draft.span(range.clone()), label);
        }
        match &self.edit {
            Some((range, replacement)) if self.is_fix => diagnostic.with_fix(&draft.span(range.clone()), replacement),
            _ => diagnostic,
        }
    }
}

/// Some of the user's text in backticks, on one line and of a length that suits a message.
pub fn quoted(text: &str) -> String {
    in_backticks(text, MAX_QUOTED)
}

/// `` `a`, `b` or `c` ``.
pub fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    listed(&words.into_iter().map(quoted).collect::<Vec<_>>(), "or")
}

/// A token as a message names it.
pub fn describe(token: Token) -> String {
    match token.kind {
        Kind::OpenQuote | Kind::CloseQuote | Kind::Block => "a string".to_owned(),
        _ => quoted(token.text),
    }
}
