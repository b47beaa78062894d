//! The steps of a block.

use super::{Binding, Expr, ExprKind, Loop, Name};
use crate::diagnostic::Span;
use crate::vocabulary::Operator;

pub struct Step {
    pub kind: StepKind,
    /// The other reading of `step (a, b)` or `return (a)`, which holds if there is an action of that name.
    pub call_reading: Option<CallReading>,
    pub span: Span,
}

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
    /// Of an action: `name(a, b)`, or `crates.name(a, b)`.
    Call {
        path: Vec<Name>,
        arguments: Vec<Expr>,
    },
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

pub struct CallReading {
    pub name: Name,
    /// Whether the parentheses hold several values, which the step itself has as one cell.
    pub has_several: bool,
}

impl Step {
    /// Its path and its arguments, if it is a call or may be read as one.
    pub fn as_call(&self) -> Option<(&[Name], &[Expr])> {
        match (&self.kind, &self.call_reading) {
            (StepKind::Call { path, arguments }, _) => Some((path, arguments)),
            (StepKind::Step { value, .. } | StepKind::Return(value), Some(reading)) => {
                let arguments = match &value.kind {
                    ExprKind::Cell(values) if reading.has_several => &values[..],
                    _ => std::slice::from_ref(value),
                };
                Some((std::slice::from_ref(&reading.name), arguments))
            }
            _ => None,
        }
    }
}
