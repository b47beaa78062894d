//! The steps of a block.

use super::{Binding, Expr, Loop, Name};
use crate::diagnostic::Span;
use crate::vocabulary::Operator;

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// The other reading of `step (a, b)` or `return (a)`, which holds if there is an action of that name.
    pub as_call: Option<Box<Call>>,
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
    /// `step OFFSET`, or `step to CELL`.
    Step {
        value: Expr,
        is_cell: bool,
    },
    Slide {
        offset: Expr,
        condition: Option<Expr>,
    },
    Call(Call),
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

/// The call of an action: `name(a, b)`, or `crates.name(a, b)`.
#[derive(Clone, Debug)]
pub struct Call {
    pub path: Vec<Name>,
    pub arguments: Vec<Expr>,
}

impl Call {
    pub fn name(&self) -> &Name {
        &self.path[self.path.len() - 1]
    }
}
