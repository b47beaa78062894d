//! The `input` statement.

use super::{Expr, Name};
use crate::diagnostic::Span;
use crate::vocabulary::{Cases, Format};

#[derive(Clone, Debug)]
pub struct Input {
    pub cases: Cases,
    pub until: Option<Expr>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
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
