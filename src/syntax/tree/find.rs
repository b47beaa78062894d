//! A search and its clauses.

use super::{Binding, Expr};
use crate::diagnostic::Span;
use crate::vocabulary::{Objective, Strategy};

pub struct Find {
    pub objective: Objective,
    pub objective_span: Span,
    /// The E of `sum`, `max`, `min` and `each`.
    pub measure: Option<Expr>,
    /// In the order written, repeats included.
    pub clauses: Vec<Clause>,
    pub span: Span,
}

pub struct Clause {
    pub kind: ClauseKind,
    /// From the keyword to the end of the clause.
    pub span: Span,
}

pub enum ClauseKind {
    From(Expr),
    To(Expr),
    With(Vec<Binding>),
    Within(Expr),
    Where(Expr),
    Modulo(Expr),
    Bound(Expr),
    Using(Strategy),
    As(Expr),
    Else(Expr),
}
