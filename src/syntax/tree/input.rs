//! The `input` statement.

use super::{Expr, Name};
use crate::diagnostic::Span;
use crate::format::{Cases, Format};

pub struct Input {
    /// The prefixes of comment lines, from `skip`.
    pub comments: Vec<String>,
    /// Those of the header, and then those of a case.
    pub fields: Vec<Field>,
    /// How many of the fields are the header's.
    pub header: usize,
    pub cases: Cases,
    pub until: Option<Expr>,
}

pub enum Field {
    /// `a, _, b: int`.
    Named {
        names: Vec<Name>,
        format: Format<Expr>,
    },
    Literal {
        text: String,
        span: Span,
    },
}
