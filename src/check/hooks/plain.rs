//! The plain steps and expressions of which hooks, `step` and `slide` are written out.

use crate::check::checker::Checker;
use crate::check::frame::Origin;
use crate::diagnostic::Span;
use crate::program::{Destination, Expr, ExprKind, LocalId, Root, Step, StepKind, Target};
use crate::value::{Cell, Type, Value};
use crate::vocabulary::{Comparison, Operator};

impl Checker<'_> {
    /// Cancels the move if the walker has been put on terrain.
    pub(super) fn test_walker(&mut self, span: &Span, steps: &mut Vec<Step>) {
        let here = self.here(span);
        self.reach(Destination::Cell(here), span, steps);
    }

    pub(super) fn reach(&mut self, destination: Destination, span: &Span, steps: &mut Vec<Step>) -> LocalId {
        let cell = self.board_types(span).0;
        let next = self.frame.slot(cell, Origin::Rule, None);
        steps.push(Step { kind: StepKind::Reach { next, destination }, span: span.clone() });
        next
    }

    pub(super) fn define(&mut self, value: Expr, steps: &mut Vec<Step>) -> LocalId {
        let local = self.frame.slot(value.ty.clone(), Origin::Rule, None);
        steps.push(Step { span: value.span.clone(), kind: StepKind::Let(local, value) });
        local
    }

    pub(super) fn shared_local(&mut self, first: Expr) -> LocalId {
        let local = self.frame.slot(first.ty.clone(), Origin::Rule, None);
        self.frame.hooks.setup.push((local, first));
        local
    }

    pub(super) fn no_offset(&mut self, span: &Span) -> Expr {
        match self.board_types(span).0 {
            ty @ Type::Cell(dims) => Self::literal(Value::Cell(Cell::new(dims, [0; 3])), ty, span),
            _ => Self::stub(span),
        }
    }

    pub(super) fn differ(&mut self, one: Expr, other: Expr) -> Expr {
        let span = one.span.clone();
        self.node(ExprKind::Compare(Box::new(one), vec![(Comparison::NotEqual, other)]), Type::Bool, &span)
    }
}

pub fn assignment(root: Root, operator: Option<Operator>, value: Expr) -> Step {
    let span = value.span.clone();
    let target = Target { root, indexes: Vec::new(), ty: value.ty.clone(), span: span.clone() };
    Step { kind: StepKind::Assign { target, operator, value }, span }
}
