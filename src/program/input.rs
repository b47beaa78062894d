//! The checked `input` statement.

use super::Expr;
use crate::diagnostic::Span;
use crate::format::{self, Cases};

pub type Field = format::Field<Expr>;

#[derive(Debug)]
pub struct Input {
    /// The prefixes of comment lines, from `skip`.
    pub comments: Vec<String>,
    /// Those of the header, and then those of a case. The expressions of a format read only earlier fields.
    pub fields: Vec<Field>,
    /// How many of the fields are the header's.
    pub header: usize,
    pub cases: Cases,
    /// The condition that ends the cases. It is tested as soon as the fields that it reads are read.
    pub until: Option<Expr>,
    pub span: Span,
}
