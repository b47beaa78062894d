//! Expressions whose value is an int, a bool or a cell. Long loops spend their time here, so these are passed in
//! registers. Each function takes the forms that are common at its type, and leaves the others to `any_value`.

use super::collections::place_in_list;
use super::operators::{self, arithmetic};
use super::{Frame, Scope, placed};
use crate::builtins::{self, Builtin};
use crate::diagnostic::Result;
use crate::program::{Expr, ExprKind};
use crate::value::{Cell, Dims, Type, Value};
use crate::vocabulary::{Comparison, Operator};

impl Scope<'_> {
    #[inline(always)]
    pub(super) fn int(&self, expr: &Expr, frame: &mut Frame) -> Result<i64> {
        match &expr.kind {
            ExprKind::Local(local) => Ok(frame.get(*local).int()),
            ExprKind::Literal(value) => Ok(value.int()),
            ExprKind::Arithmetic(operator, left, right) if matches!((&left.ty, &right.ty), (Type::Int, Type::Int)) => {
                self.int_operation(*operator, left, right, frame)
            }
            _ => self.other_int(expr, frame),
        }
    }

    #[inline(never)]
    fn int_operation(&self, operator: Operator, left: &Expr, right: &Expr, frame: &mut Frame) -> Result<i64> {
        let (a, b) = (self.int(left, frame)?, self.int(right, frame)?);
        arithmetic(operator, a, b).ok_or_else(|| operators::int_failure(operator, [(a, &left.span), (b, &right.span)]))
    }

    #[inline(never)]
    fn other_int(&self, expr: &Expr, frame: &mut Frame) -> Result<i64> {
        if let Some(value) = self.stored(expr, frame) {
            return Ok(value.int());
        }
        self.pace.charge(1)?;
        match &expr.kind {
            ExprKind::Index(whole, index) if matches!(index.ty, Type::Int) => self.int_item(whole, index, frame),
            ExprKind::If { condition, then, otherwise } => {
                self.int(if self.holds(condition, frame)? { then } else { otherwise }, frame)
            }
            ExprKind::Part(cell, axis) => self.cell(cell, frame).map(|cell| cell.parts()[*axis as usize]),
            ExprKind::Extent(grid, axis) => self.extents(grid, frame).map(|extents| extents[*axis as usize]),
            ExprKind::Builtin(builtin, arguments) => {
                self.int_builtin(*builtin, arguments, frame).map_err(|error| placed(error, &expr.span))
            }
            _ => self.any_value(expr, frame).map(|value| value.int()),
        }
    }

    #[inline(never)]
    fn int_item(&self, list: &Expr, index: &Expr, frame: &mut Frame) -> Result<i64> {
        let item = |list: &Value, at| Ok(list.list().int_at(place_in_list(list, at, &index.span)?));
        self.with_value(list, frame, |frame| self.int(index, frame), item)
    }

    #[inline(never)]
    fn extents(&self, grid: &Expr, frame: &mut Frame) -> Result<[i64; 3]> {
        self.with_value(grid, frame, |_| Ok(()), |grid, ()| Ok(grid.grid().shape().extents()))
    }

    #[inline(never)]
    fn int_builtin(&self, builtin: Builtin, arguments: &[Expr], frame: &mut Frame) -> Result<i64> {
        match (builtin, arguments) {
            (Builtin::Min, [a, b]) => Ok(self.int(a, frame)?.min(self.int(b, frame)?)),
            (Builtin::Max, [a, b]) => Ok(self.int(a, frame)?.max(self.int(b, frame)?)),
            (Builtin::Abs, [n]) => builtins::as_int(self.int(n, frame)?.unsigned_abs()),
            (Builtin::Int, [test]) if test.ty == Type::Bool => self.holds(test, frame).map(i64::from),
            (Builtin::Len, [list]) => {
                self.with_value(list, frame, |_| Ok(()), |list, ()| builtins::as_int(list.list().len()))
            }
            (Builtin::Manhattan, [a, b]) => builtins::manhattan(self.cell(a, frame)?, self.cell(b, frame)?),
            (Builtin::Get, [grid, cell, default]) => self.with_value(
                grid,
                frame,
                |frame| Ok((self.cell(cell, frame)?, self.int(default, frame)?)),
                |grid, (cell, default)| Ok(grid.grid().get(cell).map_or(default, |tile| tile.int())),
            ),
            _ => self.call_builtin(builtin, arguments, frame).map(|value| value.int()),
        }
    }

    pub(super) fn holds(&self, condition: &Expr, frame: &mut Frame) -> Result<bool> {
        self.pace.charge(1)?;
        match &condition.kind {
            ExprKind::Compare(first, links) => match &links[..] {
                [(comparison, right)] if matches!((&first.ty, &right.ty), (Type::Int, Type::Int)) => {
                    Ok(operators::orders(*comparison, self.int(first, frame)?.cmp(&self.int(right, frame)?)))
                }
                [(comparison, right)] => self.link(first, *comparison, right, frame),
                _ => self.chain(first, links, frame),
            },
            ExprKind::Not(operand) => self.holds(operand, frame).map(|truth| !truth),
            ExprKind::And(left, right) => Ok(self.holds(left, frame)? && self.holds(right, frame)?),
            ExprKind::Or(left, right) => Ok(self.holds(left, frame)? || self.holds(right, frame)?),
            _ => self.any_value(condition, frame).map(|value| value.bool()),
        }
    }

    #[inline(never)]
    fn link(&self, left: &Expr, comparison: Comparison, right: &Expr, frame: &mut Frame) -> Result<bool> {
        let left = self.eval(left, frame)?;
        self.with_value(right, frame, |_| Ok(()), |right, ()| self.compare(comparison, &left, right))
    }

    #[inline(never)]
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

    #[inline]
    pub(super) fn cell(&self, expr: &Expr, frame: &mut Frame) -> Result<Cell> {
        match self.stored(expr, frame) {
            Some(value) => Ok(value.cell()),
            None => self.other_cell(expr, frame),
        }
    }

    fn other_cell(&self, expr: &Expr, frame: &mut Frame) -> Result<Cell> {
        match &expr.kind {
            ExprKind::Cell(written) => {
                let mut parts = [0; 3];
                for (part, written) in parts[3 - written.len()..].iter_mut().zip(written) {
                    *part = self.int(written, frame)?;
                }
                Ok(Cell::new(if written.len() == 3 { Dims::Three } else { Dims::Two }, parts))
            }
            ExprKind::Arithmetic(Operator::Add, left, right) => {
                let (a, b) = (self.cell(left, frame)?, self.cell(right, frame)?);
                let operands = || [(Value::Cell(a), &left.span), (Value::Cell(b), &right.span)];
                a.zip(b, i64::checked_add).ok_or_else(|| operators::failure(Operator::Add, &operands()))
            }
            _ => self.any_value(expr, frame).map(|value| value.cell()),
        }
    }
}
