//! The value of an expression. Operands are worked out from left to right, and only those that are needed.

use std::mem;
use std::ops::ControlFlow;

use super::{Frame, Scope, collections, operators, placed};
use crate::diagnostic::Result;
use crate::program::{Expr, ExprKind, LocalId, Loop};
use crate::value::{Cell, Dims, ListBuilder, Value};
use crate::vocabulary::Comparison;

impl Scope<'_> {
    pub fn eval(&self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        self.pace.charge(1)?;
        self.value(expr, frame).map_err(|error| placed(error, &expr.span))
    }

    pub(super) fn holds(&self, condition: &Expr, frame: &mut Frame) -> Result<bool> {
        Ok(self.eval(condition, frame)?.bool())
    }

    fn value(&self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        match &expr.kind {
            ExprKind::Literal(value) => Ok(value.clone()),
            ExprKind::Local(local) => Ok(frame.get(*local).clone()),
            ExprKind::Constant(constant) => self.constant(*constant),
            ExprKind::Field(field) => Ok(self.case.fields[field.0].clone()),
            ExprKind::Variable(variable) => Ok(frame.state[variable.0].clone()),
            ExprKind::Board => self.board().map(Value::Grid),
            ExprKind::Case => Ok(Value::Int(self.case.number as i64)),
            ExprKind::Call(function, arguments) => self.call(*function, arguments, &expr.span, frame),
            ExprKind::Builtin(builtin, arguments) => self.call_builtin(*builtin, arguments, frame),
            ExprKind::Negate(operand) => operators::negate(&self.eval(operand, frame)?),
            ExprKind::Not(operand) => self.holds(operand, frame).map(|truth| Value::Bool(!truth)),
            ExprKind::Arithmetic(operator, left, right) => {
                let operands = [(self.eval(left, frame)?, &left.span), (self.eval(right, frame)?, &right.span)];
                self.combine(*operator, operands)
            }
            ExprKind::Compare(first, links) => self.chain(first, links, frame).map(Value::Bool),
            ExprKind::And(left, right) => Ok(Value::Bool(self.holds(left, frame)? && self.holds(right, frame)?)),
            ExprKind::Or(left, right) => Ok(Value::Bool(self.holds(left, frame)? || self.holds(right, frame)?)),
            ExprKind::If { condition, then, otherwise } => {
                self.eval(if self.holds(condition, frame)? { then } else { otherwise }, frame)
            }
            ExprKind::Cell(parts) => self.cell(parts, frame),
            ExprKind::List(items) => self.list(items, frame),
            ExprKind::Repeat { item, count } => self.repeat(item, count, frame),
            ExprKind::Range { from, to, inclusive } => {
                collections::range(&self.eval(from, frame)?, &self.eval(to, frame)?, *inclusive, self.budget)
            }
            ExprKind::Comprehension { item, loops, condition } => {
                self.comprehension(item, loops, condition.as_deref(), frame)
            }
            ExprKind::Table { key, value, loops, condition } => {
                self.table([key, value], loops, condition.as_deref(), frame)
            }
            ExprKind::Index(whole, index) => self.index(whole, index, frame),
            ExprKind::Slice { list, from, to, inclusive } => self.slice(list, [from, to], *inclusive, frame),
            ExprKind::Part(cell, axis) => Ok(Value::Int(self.eval(cell, frame)?.cell().parts()[*axis as usize])),
            ExprKind::Extent(grid, axis) => {
                Ok(Value::Int(self.eval(grid, frame)?.grid().shape().extents()[*axis as usize]))
            }
            ExprKind::Text(pieces) => self.text(pieces, frame),
            ExprKind::Convert(operand) => self.convert(operand, &expr.ty, frame),
            ExprKind::Find(find) => self.budget.poll().and_then(|()| self.solver.solve(*find, self, frame)),
            ExprKind::Trail { states, item } => self.trail(*states, item, frame),
        }
    }

    fn chain(&self, first: &Expr, links: &[(Comparison, Expr)], frame: &mut Frame) -> Result<bool> {
        let mut left = self.eval(first, frame)?;
        for (comparison, right) in links {
            let right = self.eval(right, frame)?;
            if !self.compare(*comparison, &left, &right)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn cell(&self, written: &[Expr], frame: &mut Frame) -> Result<Value> {
        let mut parts = [0; 3];
        for (part, written) in parts[3 - written.len()..].iter_mut().zip(written) {
            *part = self.eval(written, frame)?.int();
        }
        Ok(Value::Cell(Cell::new(if written.len() == 3 { Dims::Three } else { Dims::Two }, parts)))
    }

    fn trail(&self, states: LocalId, item: &Expr, frame: &mut Frame) -> Result<Value> {
        let states = frame.get(states).list().clone();
        let last = mem::take(&mut frame.state);
        let mut items = ListBuilder::new(self.budget);
        let done = states.iter().try_for_each(|state| {
            frame.state = state.list().iter().collect();
            items.push(self.eval(item, frame)?)
        });
        frame.state = last;
        done.map(|()| Value::List(items.finish()))
    }

    /// Runs `body` for each binding of the loops' names that passes the condition, the last name varying fastest, until
    /// it breaks. An inner list is worked out afresh for each binding of the outer names.
    pub(super) fn for_each<B>(
        &self,
        loops: &[Loop],
        condition: Option<&Expr>,
        frame: &mut Frame,
        body: &mut impl FnMut(&mut Frame) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        let Some((outer, inner)) = loops.split_first() else {
            let passes = condition.map_or(Ok(true), |condition| self.holds(condition, frame))?;
            return if passes { body(frame) } else { Ok(ControlFlow::Continue(())) };
        };
        for item in self.eval(&outer.list, frame)?.list().iter() {
            self.pace.charge(1)?;
            frame.set(outer.local, item);
            if let stop @ ControlFlow::Break(_) = self.for_each(inner, condition, frame, body)? {
                return Ok(stop);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// `for_each`, for a body that never breaks.
    pub(super) fn for_all(
        &self,
        loops: &[Loop],
        condition: Option<&Expr>,
        frame: &mut Frame,
        mut body: impl FnMut(&mut Frame) -> Result<()>,
    ) -> Result<()> {
        self.for_each::<()>(loops, condition, frame, &mut |frame| body(frame).map(ControlFlow::Continue)).map(drop)
    }
}
