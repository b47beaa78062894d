//! The domain of a state variable.

use super::{Expr, Name};
use crate::diagnostic::Span;

pub struct Domain {
    pub kind: DomainKind,
    pub span: Span,
}

pub enum DomainKind {
    Int,
    Bool,
    Cell,
    /// A range, or any other list.
    OneOf(Expr),
    /// With a length, or a range of them.
    List(Box<Domain>, Expr),
    /// `{ a, b: DOMAIN, ... }`.
    Record(Vec<(Vec<Name>, Domain)>),
    Set(Box<Domain>),
    Grid(Box<Domain>),
}
