//! Why rules are not compiled.

use crate::diagnostic::{Diagnostic, Span};

#[derive(Debug)]
pub enum Refusal {
    /// A limit was reached, which ends the run.
    Limit(Diagnostic),
    /// The reference evaluator must run the search. `what` is a noun phrase.
    Unsupported { what: &'static str, span: Option<Span> },
}

pub type Lowered<T> = Result<T, Refusal>;

pub fn unsupported<T>(what: &'static str) -> Lowered<T> {
    Err(Refusal::Unsupported { what, span: None })
}

impl Refusal {
    /// Gives its place to a refusal that has none yet.
    pub fn at(self, place: &Span) -> Self {
        match self {
            Self::Unsupported { what, span: None } => Self::Unsupported { what, span: Some(place.clone()) },
            placed => placed,
        }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(limit: Diagnostic) -> Self {
        Self::Limit(limit)
    }
}
