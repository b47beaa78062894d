//! The domain of a state variable.

use super::Expr;
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Domain {
    pub kind: DomainKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DomainKind {
    Int,
    Bool,
    Cell,
    /// A range, or any other list.
    OneOf(Expr),
    List(Box<Domain>, Expr),
    Set(Box<Domain>),
    Grid(Box<Domain>),
}
