//! Why rules are not compiled.

use crate::diagnostic::{Diagnostic, Span};

#[derive(Debug)]
pub enum LoweringError {
    /// A limit was reached, which ends the run.
    Limit(Diagnostic),
    /// The reference evaluator must run the search. `what` is a noun phrase.
    Unsupported { what: &'static str, span: Option<Span> },
    /// The code would pass the limits of this attempt.
    TooLarge,
}

pub type Lowered<T> = Result<T, LoweringError>;

pub fn unsupported<T>(what: &'static str) -> Lowered<T> {
    Err(LoweringError::Unsupported { what, span: None })
}

impl LoweringError {
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::Limit(_))
    }

    /// Gives its place to an error that has none yet.
    pub fn at(self, place: &Span) -> Self {
        match self {
            Self::Unsupported { what, span: None } => Self::Unsupported { what, span: Some(place.clone()) },
            placed => placed,
        }
    }
}

impl From<Diagnostic> for LoweringError {
    fn from(limit: Diagnostic) -> Self {
        Self::Limit(limit)
    }
}
