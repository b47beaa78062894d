//! One explanation of a failure to parse, with its repair. Its places are ranges of the draft.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, in_backticks, listed};
use crate::syntax::draft::Draft;

/// The most characters of the user's text that a message quotes.
const MAX_QUOTED: usize = 60;

pub struct SyntaxError {
    pub code: Code,
    pub message: String,
    labels: Vec<(Range<usize>, String)>,
    help: String,
    pub repair: Option<Repair>,
    /// A guess is believed only if its repair takes the parser well past the failure.
    pub is_guess: bool,
}

pub struct Repair {
    pub range: Range<usize>,
    pub text: String,
    /// Whether it is what the user should write, and not just a way for the parser to go on.
    pub is_offered: bool,
}

impl SyntaxError {
    #[inline(never)]
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), labels: Vec::new(), help: String::new(), repair: None, is_guess: false }
    }

    pub fn undecoded(range: Range<usize>) -> Self {
        Self::new(Code::NotText, "the file has bytes here that are not UTF-8")
            .at(range, "cannot be read")
            .help("save the file as UTF-8, and type this character again")
    }

    /// The first label is the error's own place.
    #[inline(never)]
    pub fn at(mut self, range: Range<usize>, label: impl Into<String>) -> Self {
        self.labels.push((range, label.into()));
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Offers the user a replacement for the error's own place.
    pub fn write(self, text: impl Into<String>) -> Self {
        let place = self.place();
        self.write_at(place, text)
    }

    #[inline(never)]
    pub fn write_at(self, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { repair: Some(Repair { range, text: text.into(), is_offered: true }), ..self }
    }

    /// Lets the parser go on as if a range held another text.
    pub fn read_as(self, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { repair: Some(Repair { range, text: text.into(), is_offered: false }), ..self }
    }

    pub fn guess(self) -> Self {
        Self { is_guess: true, ..self }
    }

    /// Whether a word or a sign shows the error by itself, whatever went wrong before it.
    pub fn is_lexical(&self) -> bool {
        matches!(self.code, Code::ForeignSyntax | Code::StrayCharacter | Code::ReservedWord | Code::UnknownWord)
    }

    /// The errors of one statement that share this are reported as one. Stray characters go by their kind.
    pub fn family(&self) -> &str {
        if self.code == Code::StrayCharacter { &self.labels[0].1 } else { &self.message }
    }

    pub fn place(&self) -> Range<usize> {
        self.labels[0].0.clone()
    }

    pub fn diagnostic(&self, draft: &Draft) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(self.code, &self.message).with_help(&self.help);
        for (range, label) in &self.labels {
            diagnostic = diagnostic.at(&draft.span(range.clone()), label);
        }
        match self.repair.as_ref().filter(|repair| repair.is_offered) {
            Some(repair) => diagnostic.with_fix(&draft.span(repair.range.clone()), &repair.text),
            None => diagnostic,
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
