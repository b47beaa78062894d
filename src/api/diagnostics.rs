//! Several diagnostics as one error.

use std::fmt::{self, Display};
use std::ops::Deref;

use miette::{LabeledSpan, Severity, SourceCode};

use crate::diagnostic::Diagnostic;

/// The errors that kept a puzzle from loading: one or more, in the order of the text.
///
/// It derefs to a slice of them. To miette it is the first, with the others as related.
///
/// ```
/// let errors = puzzle::Puzzle::from_text("sum.puzzle", "let total = 3\nprint totl").unwrap_err();
/// assert_eq!((errors[0].code(), errors[0].line()), ("unknown-name", Some(2)));
/// ```
#[derive(Clone, Debug)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub(super) fn errors_among(mut all: Vec<Diagnostic>) -> Self {
        all.retain(Diagnostic::is_error);
        assert!(!all.is_empty(), "a puzzle is refused only with an error");
        Self(all)
    }

    fn leading(&self) -> &dyn miette::Diagnostic {
        &self.0[0]
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[0].fmt(f)
    }
}

impl std::error::Error for Diagnostics {}

impl miette::Diagnostic for Diagnostics {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.leading().code()
    }

    fn severity(&self) -> Option<Severity> {
        self.leading().severity()
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        self.leading().help()
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.leading().source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        self.leading().labels()
    }

    fn related<'a>(&'a self) -> Option<Box<dyn Iterator<Item = &'a dyn miette::Diagnostic> + 'a>> {
        Some(Box::new(self.0[1..].iter().map(|other| other as &dyn miette::Diagnostic)))
    }
}
