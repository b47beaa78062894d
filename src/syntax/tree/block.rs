//! The steps of a block.

use super::{Binding, Expr, Loop};
use crate::diagnostic::Span;
use crate::vocabulary::Operator;

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    /// `operator` is that of `+=`, `*=` and the like.
    Assign {
        target: Expr,
        operator: Option<Operator>,
        value: Expr,
    },
    Swap(Expr, Expr),
    Let(Binding),
    Var(Binding),
    Require(Expr),
    Return(Expr),
    If {
        condition: Expr,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    For {
        loops: Vec<Loop>,
        body: Vec<Step>,
    },
    While {
        condition: Expr,
        body: Vec<Step>,
    },
}
