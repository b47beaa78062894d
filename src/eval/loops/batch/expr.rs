//! An expression in every row of a batch. A part that only some rows reach is evaluated for just those.

use super::column::{Column, Numbers, Rows, filled};
use super::operations::{abs, combined, compared, items, places_in, tiles};
use super::rows::Batch;
use super::{Batched, Batcher, Stop};
use crate::builtins::{Builtin, Fold};
use crate::diagnostic::Result;
use crate::eval::operators::negate;
use crate::program::{Expr, ExprKind, LocalId};
use crate::value::{Dims, List, MAX_WIDTH, Type, Value};
use crate::vocabulary::{Comparison, Operator};

/// The most weight that the values of one column may be made with.
const MAX_WEIGHT: usize = 1 << 20;
/// The most items that a fold or a built-in may go through for a row that might never be reached.
const MAX_SPECULATED: usize = 16;

impl Batcher<'_> {
    pub(super) fn column(&self, expr: &Expr, batch: &Batch) -> Batched<Column> {
        self.scope.pace.charge(1 + batch.len / 16)?;
        if let ExprKind::Local(local) = expr.kind
            && let Some(column) = batch.local(local)
        {
            return Ok(column.clone());
        }
        if let Some(value) = self.scope.stored(expr, self.frame) {
            return Ok(Column::same(value));
        }
        let truth = |truth| Column::same(&Value::Bool(truth));
        match &expr.kind {
            ExprKind::Constant(id) if !self.is_speculative => Ok(Column::same(&self.scope.constant(*id)?)),
            ExprKind::Call(function, arguments) => {
                let locals = (0..).map(LocalId).zip(self.columns(arguments, batch)?).collect();
                self.column(
                    &self.scope.program.functions[function.0].body,
                    &Batch { len: batch.len, locals, ..Batch::single() },
                )
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, batch),
            ExprKind::Arithmetic(operator, left, right) => self.arithmetic(*operator, left, right, batch),
            ExprKind::Negate(operand) => match self.column(operand, batch)? {
                Column::Ordinals(numbers, ty) => {
                    Ok(Column::Ordinals(combined(Operator::Subtract, &Numbers::Same(0), &numbers)?, ty))
                }
                other => self.row_by_row(&[other], batch, |values| negate(&values[0])),
            },
            ExprKind::Not(operand) => {
                Ok(Column::Ordinals(self.column(operand, batch)?.numbers()?.map(|truth| 1 - truth), Type::Bool))
            }
            ExprKind::Compare(first, links) => self.chain(&self.column(first, batch)?, links, batch),
            ExprKind::And(left, right) => self.choice(left, [Arm::Known(truth(false)), Arm::Written(right)], batch),
            ExprKind::Or(left, right) => self.choice(left, [Arm::Written(right), Arm::Known(truth(true))], batch),
            ExprKind::If { condition, then, otherwise } => {
                self.choice(condition, [otherwise, then].map(|arm| Arm::Written(arm)), batch)
            }
            ExprKind::Cell(written) => {
                let mut parts = [const { Numbers::Same(0) }; 3];
                for (part, written) in parts[3 - written.len()..].iter_mut().zip(written) {
                    *part = self.column(written, batch)?.numbers()?.clone();
                }
                Ok(Column::Cells(parts, if written.len() == 3 { Dims::Three } else { Dims::Two }))
            }
            ExprKind::Part(cell, axis) => match self.column(cell, batch)? {
                Column::Cells(parts, _) => Ok(Column::Ordinals(parts[*axis as usize].clone(), Type::Int)),
                _ => Err(Stop::Declined),
            },
            ExprKind::Extent(grid, axis) => self.row_by_row(&[self.column(grid, batch)?], batch, |values| {
                Ok(Value::Int(values[0].grid().shape().extents()[*axis as usize]))
            }),
            // What is known to be small needs no test of its weight.
            ExprKind::List(parts) if parts.len() <= MAX_WIDTH && parts.iter().all(|part| is_scalar(&part.ty)) => {
                self.columns(parts, batch).map(Column::Parts)
            }
            ExprKind::Range { from, to, inclusive } if from.ty == Type::Int => self.range(from, to, *inclusive, batch),
            ExprKind::Index(whole, index) => self.index(self.column(whole, batch)?, self.column(index, batch)?, batch),
            ExprKind::Convert(operand) if expr.ty == Type::Real => {
                self.row_by_row(&[self.column(operand, batch)?], batch, |values| {
                    Ok(Value::Real(values[0].int().into()))
                })
            }
            _ => Err(Stop::Declined),
        }
    }

    fn columns(&self, exprs: &[Expr], batch: &Batch) -> Batched<Vec<Column>> {
        exprs.iter().map(|expr| self.column(expr, batch)).collect()
    }

    /// An operation that has no loop of its own, on the values of each row.
    fn row_by_row(
        &self,
        operands: &[Column],
        batch: &Batch,
        operate: impl Fn(&[Value]) -> Result<Value>,
    ) -> Batched<Column> {
        let (mut values, mut weight) = (Vec::new(), 0);
        Column::of(if operands.iter().all(Column::is_same) { 1 } else { batch.len }, |row| {
            values.clear();
            values.extend(operands.iter().map(|operand| operand.value(row)));
            let result = operate(&values)?;
            weight += result.weight();
            if weight > MAX_WEIGHT { Err(Stop::Declined) } else { Ok(result) }
        })
    }

    fn arithmetic(&self, operator: Operator, left: &Expr, right: &Expr, batch: &Batch) -> Batched<Column> {
        let operands = [self.column(left, batch)?, self.column(right, batch)?];
        let cells = |dims: &Dims, a: [&Numbers; 3], b: [&Numbers; 3]| {
            let along = |axis: usize| combined(operator, a[axis], b[axis]);
            Ok(Column::Cells(
                [if *dims == Dims::Two { Numbers::Same(0) } else { along(0)? }, along(1)?, along(2)?],
                *dims,
            ))
        };
        match &operands {
            [Column::Ordinals(a, one), Column::Ordinals(b, other)] if one == other => {
                Ok(Column::Ordinals(combined(operator, a, b)?, Type::Int))
            }
            [Column::Cells(a, dims), Column::Cells(b, _)] => cells(dims, a.each_ref(), b.each_ref()),
            [Column::Cells(a, dims), Column::Ordinals(n, _)] | [Column::Ordinals(n, _), Column::Cells(a, dims)] => {
                cells(dims, a.each_ref(), [n; 3])
            }
            _ => self.row_by_row(&operands, batch, |values| {
                self.scope.combine(operator, [(values[0].clone(), &left.span), (values[1].clone(), &right.span)])
            }),
        }
    }

    /// The later operands of a chain are evaluated in every row, so they must be cheap, and fail in none.
    fn chain(&self, left: &Column, links: &[(Comparison, Expr)], batch: &Batch) -> Batched<Column> {
        let [(comparison, right), later @ ..] = links else { return Ok(Column::same(&Value::Bool(true))) };
        let right = self.column(right, batch)?;
        let truths = match (comparison, left, &right) {
            (_, Column::Ordinals(a, _), Column::Ordinals(b, _)) => compared(*comparison, a, b)?,
            (Comparison::In | Comparison::NotIn, Column::Cells(cells, _), Column::Same(Value::Grid(grid))) => {
                places_in(grid, cells)?.map(|place| ((place >= 0) == (*comparison == Comparison::In)).into())
            }
            (_, _, Column::Same(whole)) if !left.is_same() => {
                let holds = |row| Ok(Value::Bool(self.scope.compare(*comparison, &left.value(row), whole)?));
                Column::of(batch.len, holds)?.numbers()?.clone()
            }
            _ => {
                let holds = |values: &[Value]| self.scope.compare(*comparison, &values[0], &values[1]).map(Value::Bool);
                self.row_by_row(&[left.clone(), right.clone()], batch, holds)?.numbers()?.clone()
            }
        };
        if later.is_empty() {
            return Ok(Column::Ordinals(truths, Type::Bool));
        }
        let rest = Self { is_speculative: true, ..*self }.chain(&right, later, batch)?;
        Ok(Column::Ordinals(combined(Operator::BitAnd, &truths, rest.numbers()?)?, Type::Bool))
    }

    /// The first arm where a condition fails, and the second where it holds.
    fn choice(&self, condition: &Expr, arms: [Arm; 2], batch: &Batch) -> Batched<Column> {
        let truths = self.column(condition, batch)?;
        let truths = truths.numbers()?;
        let rows = [false, true].map(|wanted| batch.rows_where(truths, wanted));
        let column = |side: usize| match &arms[side] {
            Arm::Known(column) => Ok(column.clone()),
            Arm::Written(arm) if rows[side].len() == batch.len => self.column(arm, batch),
            Arm::Written(arm) => {
                let is_read = |local| arm.reads.locals.contains(&local);
                self.column(arm, &batch.select(&Rows::Listed(rows[side].clone()), rows[side].len(), is_read))
            }
        };
        if let Some(unused) = rows.iter().position(Vec::is_empty) {
            return column(1 - unused);
        }
        let columns = [column(0)?, column(1)?];
        let mut taken = [0, 0];
        let mut source = |row| {
            let side = truths.at(row) as usize;
            taken[side] += 1;
            (side, taken[side] - 1)
        };
        match &columns {
            [Column::Ordinals(a, ty), Column::Ordinals(b, _)] => {
                let numbers = filled((0..batch.len).map(source).map(|(side, row)| [a, b][side].at(row)));
                Ok(Column::Ordinals(Numbers::Each(numbers), ty.clone()))
            }
            _ => Column::of(batch.len, |row| {
                let (side, row) = source(row);
                Ok(columns[side].value(row))
            }),
        }
    }

    fn range(&self, from: &Expr, to: &Expr, inclusive: bool, batch: &Batch) -> Batched<Column> {
        let ends = [self.column(from, batch)?, self.column(to, batch)?];
        let firsts = ends[0].numbers()?;
        let gaps = combined(Operator::Subtract, ends[1].numbers()?, firsts)?;
        let lens = combined(Operator::Add, &gaps, &Numbers::Same(inclusive.into()))?;
        Column::of(if ends.iter().all(Column::is_same) { 1 } else { batch.len }, |row| {
            let len = usize::try_from(lens.at(row).max(0)).map_err(|_| Stop::Declined)?;
            Ok(Value::List(List::Range { first: firsts.at(row), len }))
        })
    }

    fn index(&self, whole: Column, index: Column, batch: &Batch) -> Batched<Column> {
        match (whole.stored(0), &index) {
            (Some(Value::Table(table)), _) if whole.is_same() => {
                Column::of(if index.is_same() { 1 } else { batch.len }, |row| {
                    let key = index.value(row);
                    self.scope.pace.charge(key.weight())?;
                    Ok(Value::List(table.get(&key)))
                })
            }
            (Some(Value::Grid(grid)), Column::Cells(cells, _)) if whole.is_same() => {
                tiles(grid, &places_in(grid, cells)?, None, batch.len)
            }
            (Some(Value::List(_)) | None, Column::Ordinals(places, _)) => items(&whole, None, places, batch.len),
            _ => Err(Stop::Declined),
        }
    }

    fn builtin(&self, builtin: Builtin, arguments: &[Expr], batch: &Batch) -> Batched<Column> {
        if let (Some(fold), [only @ Expr { kind: ExprKind::Comprehension { .. }, .. }]) = (builtin.fold(), arguments) {
            return self.fold(fold, only, batch);
        }
        let ints = |numbers| Ok(Column::Ordinals(numbers, Type::Int));
        let operands = self.columns(arguments, batch)?;
        match (builtin, &operands[..]) {
            (Builtin::Int, [Column::Ordinals(truths, _)]) => ints(truths.clone()),
            (Builtin::Abs, [Column::Ordinals(numbers, _)]) => ints(abs(numbers)?),
            (Builtin::Min, [Column::Ordinals(a, Type::Int), Column::Ordinals(b, _)]) => {
                ints(a.zip(b, |a, b| (a.min(b), false))?)
            }
            (Builtin::Max, [Column::Ordinals(a, Type::Int), Column::Ordinals(b, _)]) => {
                ints(a.zip(b, |a, b| (a.max(b), false))?)
            }
            (Builtin::Manhattan, [Column::Cells(a, _), Column::Cells(b, _)]) => {
                let add = |sum, (a, b)| combined(Operator::Add, &sum, &abs(&combined(Operator::Subtract, a, b)?)?);
                ints(a.iter().zip(b).try_fold(Numbers::Same(0), add)?)
            }
            (Builtin::Get, [Column::Same(grid), Column::Cells(cells, _), defaults]) => {
                tiles(grid.grid(), &places_in(grid.grid(), cells)?, Some(defaults), batch.len)
            }
            _ if builtin.reads_types()
                || self.is_speculative && !operands.iter().all(|operand| is_light(builtin, operand)) =>
            {
                Err(Stop::Declined)
            }
            _ => self.row_by_row(&operands, batch, |values| {
                self.scope.pace.charge(builtin.work(values))?;
                builtin.apply(values, &[], self.scope.budget)
            }),
        }
    }

    /// A fold of a comprehension, for each row.
    fn fold(&self, fold: Fold, comprehension: &Expr, batch: &Batch) -> Batched<Column> {
        let ExprKind::Comprehension { item, loops, condition } = &comprehension.kind else {
            return Err(Stop::Declined);
        };
        let batcher = Self { is_speculative: self.is_speculative || fold.may_break(), ..*self };
        if batcher.is_speculative {
            let [only] = &loops[..] else { return Err(Stop::Declined) };
            let lists = batcher.column(&only.list, batch)?;
            let lens = (0..batch.len).map(|row| lists.stored(row).map_or(MAX_WIDTH, |list| list.list().len()));
            if lens.fold(0, usize::saturating_add) > MAX_SPECULATED * batch.len {
                return Err(Stop::Declined);
            }
        }
        let locals =
            batch.locals.iter().filter(|(local, _)| comprehension.reads.locals.contains(local)).cloned().collect();
        let origins = Numbers::Each(filled((0..batch.len).map(|row| row as i64)));
        let mut folds = vec![(fold, false); batch.len];
        batcher.expand(loops, condition.as_deref(), &Batch { len: batch.len, locals, origins }, &mut |inner| {
            let items = batcher.column(item, inner)?;
            for row in 0..inner.len {
                let (fold, is_decided) = &mut folds[inner.origins.at(row) as usize];
                *is_decided = *is_decided || items.add_to(fold, row)?.is_break();
            }
            Ok(())
        })?;
        let mut results = folds.into_iter().map(|(fold, _)| fold.finish());
        Column::of(batch.len, |_| Ok(results.next().ok_or(Stop::Declined)??))
    }
}

/// One side of a choice.
enum Arm<'e> {
    Known(Column),
    Written(&'e Expr),
}

/// Whether an argument adds little to the work of a built-in.
fn is_light(builtin: Builtin, argument: &Column) -> bool {
    let is_light = |value: &Value| builtin.work(std::slice::from_ref(value)) <= MAX_SPECULATED;
    match argument {
        Column::Same(value) => is_light(value),
        Column::Each(values) => values.iter().all(is_light),
        _ => true,
    }
}

fn is_scalar(ty: &Type) -> bool {
    ty.has_ordinals() || matches!(ty, Type::Cell(_) | Type::Real)
}
