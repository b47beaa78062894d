//! The value of an expression. Operands are evaluated from left to right, and only those that are needed.
//!
//! Ints, conditions and cells have entry points of their own in `scalars`, which make no `Value` on the way. What is
//! only named is borrowed where it lies.

use std::mem;

use super::{Frame, Scope, operators, placed};
use crate::diagnostic::Result;
use crate::program::{Expr, ExprKind, LocalId};
use crate::value::{ListBuilder, Type, Value};

impl Scope<'_> {
    #[inline]
    pub fn eval(&self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        match expr.ty {
            Type::Int => self.int(expr, frame).map(Value::Int),
            Type::Bool => self.holds(expr, frame).map(Value::Bool),
            Type::Cell(_) => self.cell(expr, frame).map(Value::Cell),
            _ => self.any_value(expr, frame),
        }
    }

    /// The value of an expression that only names one which is known already.
    #[inline(always)]
    pub(super) fn stored<'v>(&'v self, expr: &'v Expr, frame: &'v Frame) -> Option<&'v Value> {
        match &expr.kind {
            ExprKind::Local(local) => Some(frame.get(*local)),
            ExprKind::Literal(value) => Some(value),
            ExprKind::Variable(variable) => Some(&frame.state[variable.0]),
            ExprKind::Field(field) => Some(&self.case.fields[field.0]),
            ExprKind::Constant(constant) => self.known_constant(*constant),
            ExprKind::Board => self.known_board(),
            _ => None,
        }
    }

    /// Evaluates `whole` and then `other`, and hands both to `read`. A stored value is not cloned.
    #[inline(always)]
    pub(super) fn with_value<A, T>(
        &self,
        whole: &Expr,
        frame: &mut Frame,
        other: impl FnOnce(&mut Frame) -> Result<A>,
        read: impl FnOnce(&Value, A) -> Result<T>,
    ) -> Result<T> {
        let computed = if self.stored(whole, frame).is_some() { None } else { Some(self.eval(whole, frame)?) };
        let other = other(frame)?;
        read(computed.as_ref().or_else(|| self.stored(whole, frame)).expect("a stored value stays stored"), other)
    }

    /// Every form but those for which `scalars` has the only rule.
    pub(super) fn any_value(&self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        self.pace.charge(1)?;
        // Each arm is one call, which keeps this frame small: recursion stacks a great many of them.
        let value = match &expr.kind {
            ExprKind::Literal(value) => return Ok(value.clone()),
            ExprKind::Local(local) => return Ok(frame.get(*local).clone()),
            ExprKind::Field(field) => return Ok(self.case.fields[field.0].clone()),
            ExprKind::Variable(variable) => return Ok(frame.state[variable.0].clone()),
            ExprKind::Constant(constant) => self.constant(*constant),
            ExprKind::Board => self.board_of_file().cloned().map(Value::Grid),
            ExprKind::Case => Ok(Value::Int(self.case.number as i64)),
            ExprKind::Call(function, arguments) => self.call(*function, arguments, &expr.span, frame),
            ExprKind::RememberedCall(function, arguments) => {
                self.remembered_call(*function, arguments, &expr.span, frame)
            }
            ExprKind::Steps(steps) => self.returned(steps, frame),
            ExprKind::Builtin(builtin, arguments) => self.call_builtin(*builtin, arguments, frame),
            ExprKind::Negate(operand) => self.eval(operand, frame).and_then(|value| operators::negate(&value)),
            ExprKind::Arithmetic(operator, left, right) => self.operation(*operator, left, right, frame),
            ExprKind::SetAlgebra(operator, left, right) => self.set_algebra(*operator, left, right, frame),
            ExprKind::Not(_) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Compare(..) => {
                self.holds(expr, frame).map(Value::Bool)
            }
            ExprKind::If { condition, then, otherwise } => {
                self.holds(condition, frame).and_then(|truth| self.eval(if truth { then } else { otherwise }, frame))
            }
            ExprKind::Cell(_) => self.cell(expr, frame).map(Value::Cell),
            ExprKind::Part(..) | ExprKind::Extent(..) => self.int(expr, frame).map(Value::Int),
            ExprKind::List(items) => self.list(items, frame),
            ExprKind::Repeat { item, count } => self.repeat(item, count, frame),
            ExprKind::Range { from, to, inclusive } => self.range(from, to, *inclusive, frame),
            ExprKind::Comprehension { .. } | ExprKind::Ordered { .. } => self.comprehension(expr, frame),
            ExprKind::Bisect { item, each, condition } => self.bisect(item, each, condition, frame),
            ExprKind::Table { key, .. } => self.table(expr, key, frame),
            ExprKind::Index(whole, index) => self.index(whole, index, frame),
            ExprKind::Slice { list, from, to, inclusive } => self.slice(list, [from, to], *inclusive, frame),
            ExprKind::Text(pieces) => self.text(pieces, frame),
            ExprKind::Convert(operand) => self.convert(operand, &expr.ty, frame),
            ExprKind::Find(find) => self.at_other_states(|| self.solver.solve(*find, self, frame)),
            ExprKind::Trail { states, item } => self.trail(*states, item, frame),
        };
        value.map_err(|error| placed(error, &expr.span))
    }

    #[inline(never)]
    fn trail(&self, states: LocalId, item: &Expr, frame: &mut Frame) -> Result<Value> {
        let address = std::ptr::from_ref(item).addr();
        if let Some((_, known)) = frame.trails.iter().find(|(its, _)| *its == address) {
            return Ok(known.clone());
        }
        // The local has a list of values for each variable.
        let columns: Vec<_> = frame.get(states).list().iter().collect();
        let last = mem::take(&mut frame.state);
        let mut items = ListBuilder::new(self.budget);
        let done = (0..columns.first().map_or(1, |column| column.list().len())).try_for_each(|step| {
            frame.state.clear();
            frame.state.extend(columns.iter().flat_map(|column| column.list().get(step)));
            self.push(item, &mut items, frame)
        });
        frame.state = last;
        let trail = done.map(|()| Value::List(items.finish()))?;
        frame.trails.extend(item.reads.locals.is_empty().then(|| (address, trail.clone())));
        Ok(trail)
    }
}
