//! A diagnostic as Rust's error handling and miette see it. All that they are handed is safe to show.

use std::fmt::{self, Display};

use miette::{LabeledSpan, SourceCode};

use super::{Diagnostic, cropped, shown};

/// How many characters of a message, a note or a help are shown.
const MAX_LENGTH: usize = 500;
const MAX_NOTES: usize = 8;

impl Diagnostic {
    /// The notes and then the help, as they are shown, each after the word that introduces it.
    pub(crate) fn remarks(&self) -> impl Iterator<Item = (&'static str, String)> {
        let notes = self.notes().iter().take(MAX_NOTES).map(|note| ("note", fit(note)));
        notes.chain(self.advice().map(|help| ("help", fit(help))))
    }
}

fn fit(text: &str) -> String {
    shown(&cropped(text, MAX_LENGTH))
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&fit(self.message()))
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(self.kind().name()))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.is_error() { miette::Severity::Error } else { miette::Severity::Warning })
    }

    /// miette has no place of its own for notes, so they go before the help.
    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        let lines: Vec<String> = self.remarks().map(|(_, text)| text).collect();
        (!lines.is_empty()).then(|| Box::new(lines.join("\n")) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpts())
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts().labels().into_iter()))
    }
}
