//! An expression in every row of a batch. A part that only some rows reach is evaluated for just those.

use super::operations::{abs, combined, compared, items, places_in, tiles};
use super::rows::Batch;
use super::vector::{Numbers, Selection, Vector, filled};
use super::{Batcher, EarlyEnd, OrDeclined};
use crate::builtins::{Builtin, Fold};
use crate::diagnostic::Result;
use crate::eval::operators::negate;
use crate::program::{Expr, ExprKind, LocalId};
use crate::value::{Dims, List, MAX_WIDTH, Type, Value};
use crate::vocabulary::{Comparison, Operator};

/// The most weight that the values of one vector may be made with.
const MAX_WEIGHT: usize = 1 << 20;
/// The most items that a fold or a built-in may go through for a row that might never be reached.
const MAX_SPECULATED: usize = 16;

impl Batcher<'_> {
    pub(super) fn vector(&self, expr: &Expr, batch: &Batch) -> OrDeclined<Vector> {
        self.scope.pace.charge(1 + batch.len / 16)?;
        if let ExprKind::Local(local) = expr.kind
            && let Some(vector) = batch.local(local)
        {
            return Ok(vector.clone());
        }
        if let Some(value) = self.scope.stored(expr, self.frame) {
            return Ok(Vector::same(value));
        }
        let truth = |truth| Vector::same(&Value::Bool(truth));
        match &expr.kind {
            ExprKind::Constant(id) if !self.is_speculative => Ok(Vector::same(&self.scope.constant(*id)?)),
            ExprKind::Call(function, arguments) => {
                let locals = (0..).map(LocalId).zip(self.vectors(arguments, batch)?).collect();
                self.vector(
                    &self.scope.program.functions[function.0].body,
                    &Batch { len: batch.len, locals, ..Batch::single() },
                )
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, batch),
            ExprKind::Arithmetic(operator, left, right) => self.arithmetic(*operator, left, right, batch),
            ExprKind::Negate(operand) => match self.vector(operand, batch)? {
                Vector::Ordinals(numbers, ty) => {
                    Ok(Vector::Ordinals(combined(Operator::Subtract, &Numbers::Same(0), &numbers)?, ty))
                }
                other => self.row_by_row(&[other], batch, &|values| negate(&values[0])),
            },
            ExprKind::Not(operand) => {
                Ok(Vector::Ordinals(self.vector(operand, batch)?.numbers()?.map(|truth| 1 - truth), Type::Bool))
            }
            ExprKind::Compare(first, links) => self.chain(&self.vector(first, batch)?, links, batch),
            ExprKind::And(left, right) => self.choice(left, [Arm::Known(truth(false)), Arm::Written(right)], batch),
            ExprKind::Or(left, right) => self.choice(left, [Arm::Written(right), Arm::Known(truth(true))], batch),
            ExprKind::If { condition, then, otherwise } => {
                self.choice(condition, [otherwise, then].map(|arm| Arm::Written(arm)), batch)
            }
            ExprKind::Cell(written) => {
                let mut parts = [const { Numbers::Same(0) }; 3];
                for (part, written) in parts[3 - written.len()..].iter_mut().zip(written) {
                    *part = self.vector(written, batch)?.numbers()?.clone();
                }
                Ok(Vector::Cells(parts, if written.len() == 3 { Dims::Three } else { Dims::Two }))
            }
            ExprKind::Part(cell, axis) => match self.vector(cell, batch)? {
                Vector::Cells(parts, _) => Ok(Vector::Ordinals(parts[*axis as usize].clone(), Type::Int)),
                _ => Err(EarlyEnd::Declined),
            },
            ExprKind::Extent(grid, axis) => self.row_by_row(&[self.vector(grid, batch)?], batch, &|values| {
                Ok(Value::Int(values[0].grid().shape().extents()[*axis as usize]))
            }),
            // What is known to be small needs no test of its weight.
            ExprKind::List(parts) if parts.len() <= MAX_WIDTH && parts.iter().all(|part| is_scalar(&part.ty)) => {
                self.vectors(parts, batch).map(Vector::Parts)
            }
            ExprKind::Range { from, to, inclusive } if from.ty == Type::Int => self.range(from, to, *inclusive, batch),
            ExprKind::Index(whole, index) => self.index(self.vector(whole, batch)?, self.vector(index, batch)?, batch),
            ExprKind::Convert(operand) if expr.ty == Type::Real => {
                self.row_by_row(&[self.vector(operand, batch)?], batch, &|values| {
                    Ok(Value::Real(values[0].int().into()))
                })
            }
            _ => Err(EarlyEnd::Declined),
        }
    }

    fn vectors(&self, exprs: &[Expr], batch: &Batch) -> OrDeclined<Vec<Vector>> {
        exprs.iter().map(|expr| self.vector(expr, batch)).collect()
    }

    /// An operation that has no loop of its own, on the values of each row.
    fn row_by_row(
        &self,
        operands: &[Vector],
        batch: &Batch,
        operate: &dyn Fn(&[Value]) -> Result<Value>,
    ) -> OrDeclined<Vector> {
        let (mut values, mut weight) = (Vec::new(), 0);
        Vector::of(if operands.iter().all(Vector::is_same) { 1 } else { batch.len }, |row| {
            values.clear();
            values.extend(operands.iter().map(|operand| operand.value(row)));
            let result = operate(&values)?;
            weight += result.weight();
            if weight > MAX_WEIGHT { Err(EarlyEnd::Declined) } else { Ok(result) }
        })
    }

    fn arithmetic(&self, operator: Operator, left: &Expr, right: &Expr, batch: &Batch) -> OrDeclined<Vector> {
        let operands = [self.vector(left, batch)?, self.vector(right, batch)?];
        let cells = |dims: &Dims, a: [&Numbers; 3], b: [&Numbers; 3]| {
            let along = |axis: usize| combined(operator, a[axis], b[axis]);
            Ok(Vector::Cells(
                [if *dims == Dims::Two { Numbers::Same(0) } else { along(0)? }, along(1)?, along(2)?],
                *dims,
            ))
        };
        match &operands {
            [Vector::Ordinals(a, one), Vector::Ordinals(b, other)] if one == other => {
                Ok(Vector::Ordinals(combined(operator, a, b)?, Type::Int))
            }
            [Vector::Cells(a, dims), Vector::Cells(b, _)] => cells(dims, a.each_ref(), b.each_ref()),
            [Vector::Cells(a, dims), Vector::Ordinals(n, _)] | [Vector::Ordinals(n, _), Vector::Cells(a, dims)] => {
                cells(dims, a.each_ref(), [n; 3])
            }
            _ => self.row_by_row(&operands, batch, &|values| {
                self.scope.combine(operator, [(values[0].clone(), &left.span), (values[1].clone(), &right.span)])
            }),
        }
    }

    /// The later operands of a chain are evaluated in every row, so they must be cheap, and fail in none.
    fn chain(&self, left: &Vector, links: &[(Comparison, Expr)], batch: &Batch) -> OrDeclined<Vector> {
        let [(comparison, right), later @ ..] = links else { return Ok(Vector::same(&Value::Bool(true))) };
        let right = self.vector(right, batch)?;
        let truths = match (comparison, left, &right) {
            (_, Vector::Ordinals(a, _), Vector::Ordinals(b, _)) => compared(*comparison, a, b)?,
            (Comparison::In | Comparison::NotIn, Vector::Cells(cells, _), Vector::Same(Value::Grid(grid))) => {
                places_in(grid, cells)?.map(|place| ((place >= 0) == (*comparison == Comparison::In)).into())
            }
            (_, _, Vector::Same(whole)) if !left.is_same() => {
                let holds = |row| Ok(Value::Bool(self.scope.compare(*comparison, &left.value(row), whole)?));
                Vector::of(batch.len, holds)?.numbers()?.clone()
            }
            _ => {
                let holds = |values: &[Value]| self.scope.compare(*comparison, &values[0], &values[1]).map(Value::Bool);
                self.row_by_row(&[left.clone(), right.clone()], batch, &holds)?.numbers()?.clone()
            }
        };
        if later.is_empty() {
            return Ok(Vector::Ordinals(truths, Type::Bool));
        }
        let rest = Self { is_speculative: true, ..*self }.chain(&right, later, batch)?;
        Ok(Vector::Ordinals(combined(Operator::BitAnd, &truths, rest.numbers()?)?, Type::Bool))
    }

    /// The first arm where a condition fails, and the second where it holds.
    fn choice(&self, condition: &Expr, arms: [Arm; 2], batch: &Batch) -> OrDeclined<Vector> {
        let truths = self.vector(condition, batch)?;
        let truths = truths.numbers()?;
        let rows = [false, true].map(|wanted| batch.rows_where(truths, wanted));
        let vector = |side: usize| match &arms[side] {
            Arm::Known(vector) => Ok(vector.clone()),
            Arm::Written(arm) if rows[side].len() == batch.len => self.vector(arm, batch),
            Arm::Written(arm) => {
                let is_read = |local| arm.reads.locals.contains(&local);
                self.vector(arm, &batch.select(&Selection::Listed(rows[side].clone()), rows[side].len(), is_read))
            }
        };
        if let Some(unused) = rows.iter().position(Vec::is_empty) {
            return vector(1 - unused);
        }
        let vectors = [vector(0)?, vector(1)?];
        let mut taken = [0, 0];
        let mut source = |row| {
            let side = truths.at(row) as usize;
            taken[side] += 1;
            (side, taken[side] - 1)
        };
        match &vectors {
            [Vector::Ordinals(a, ty), Vector::Ordinals(b, _)] => {
                let numbers = filled((0..batch.len).map(source).map(|(side, row)| [a, b][side].at(row)));
                Ok(Vector::Ordinals(Numbers::Each(numbers), ty.clone()))
            }
            _ => Vector::of(batch.len, |row| {
                let (side, row) = source(row);
                Ok(vectors[side].value(row))
            }),
        }
    }

    fn range(&self, from: &Expr, to: &Expr, inclusive: bool, batch: &Batch) -> OrDeclined<Vector> {
        let ends = [self.vector(from, batch)?, self.vector(to, batch)?];
        let firsts = ends[0].numbers()?;
        let gaps = combined(Operator::Subtract, ends[1].numbers()?, firsts)?;
        let lens = combined(Operator::Add, &gaps, &Numbers::Same(inclusive.into()))?;
        Vector::of(if ends.iter().all(Vector::is_same) { 1 } else { batch.len }, |row| {
            let len = usize::try_from(lens.at(row).max(0)).map_err(|_| EarlyEnd::Declined)?;
            Ok(Value::List(List::Range { first: firsts.at(row), len }))
        })
    }

    fn index(&self, whole: Vector, index: Vector, batch: &Batch) -> OrDeclined<Vector> {
        match (whole.stored(0), &index) {
            (Some(Value::Table(table)), _) if whole.is_same() => {
                Vector::of(if index.is_same() { 1 } else { batch.len }, |row| {
                    let key = index.value(row);
                    self.scope.pace.charge(key.weight())?;
                    Ok(Value::List(table.get(&key)))
                })
            }
            (Some(Value::Grid(grid)), Vector::Cells(cells, _)) if whole.is_same() => {
                tiles(grid, &places_in(grid, cells)?, None, batch.len)
            }
            (Some(Value::List(_)) | None, Vector::Ordinals(places, _)) => items(&whole, None, places, batch.len),
            _ => Err(EarlyEnd::Declined),
        }
    }

    fn builtin(&self, builtin: Builtin, arguments: &[Expr], batch: &Batch) -> OrDeclined<Vector> {
        if let (Some(fold), [only @ Expr { kind: ExprKind::Comprehension { .. }, .. }]) = (builtin.fold(), arguments) {
            return self.fold(fold, only, batch);
        }
        let ints = |numbers| Ok(Vector::Ordinals(numbers, Type::Int));
        let operands = self.vectors(arguments, batch)?;
        match (builtin, &operands[..]) {
            (Builtin::Int, [Vector::Ordinals(truths, _)]) => ints(truths.clone()),
            (Builtin::Abs, [Vector::Ordinals(numbers, _)]) => ints(abs(numbers)?),
            (Builtin::Min, [Vector::Ordinals(a, Type::Int), Vector::Ordinals(b, _)]) => {
                ints(a.zip(b, |a, b| (a.min(b), false))?)
            }
            (Builtin::Max, [Vector::Ordinals(a, Type::Int), Vector::Ordinals(b, _)]) => {
                ints(a.zip(b, |a, b| (a.max(b), false))?)
            }
            (Builtin::Manhattan, [Vector::Cells(a, _), Vector::Cells(b, _)]) => {
                let add = |sum, (a, b)| combined(Operator::Add, &sum, &abs(&combined(Operator::Subtract, a, b)?)?);
                ints(a.iter().zip(b).try_fold(Numbers::Same(0), add)?)
            }
            (Builtin::Get, [Vector::Same(grid), Vector::Cells(cells, _), defaults]) => {
                tiles(grid.grid(), &places_in(grid.grid(), cells)?, Some(defaults), batch.len)
            }
            _ if builtin.reads_types()
                || self.is_speculative && !operands.iter().all(|operand| is_light(builtin, operand)) =>
            {
                Err(EarlyEnd::Declined)
            }
            _ => self.row_by_row(&operands, batch, &|values| {
                self.scope.pace.charge(builtin.work(values))?;
                builtin.apply(values, &[], self.scope.budget)
            }),
        }
    }

    /// A fold of a comprehension, for each row.
    fn fold(&self, fold: Fold, comprehension: &Expr, batch: &Batch) -> OrDeclined<Vector> {
        let ExprKind::Comprehension { item, loops, condition } = &comprehension.kind else {
            return Err(EarlyEnd::Declined);
        };
        let batcher = Self { is_speculative: self.is_speculative || fold.may_break(), ..*self };
        if batcher.is_speculative {
            let [only] = &loops[..] else { return Err(EarlyEnd::Declined) };
            let lists = batcher.vector(&only.list, batch)?;
            let lens = (0..batch.len).map(|row| lists.stored(row).map_or(MAX_WIDTH, |list| list.list().len()));
            if lens.fold(0, usize::saturating_add) > MAX_SPECULATED * batch.len {
                return Err(EarlyEnd::Declined);
            }
        }
        let locals =
            batch.locals.iter().filter(|(local, _)| comprehension.reads.locals.contains(local)).cloned().collect();
        let origins = Numbers::Each(filled((0..batch.len).map(|row| row as i64)));
        let mut folds = vec![(fold, false); batch.len];
        batcher.expand(loops, condition.as_deref(), &Batch { len: batch.len, locals, origins }, &mut |inner| {
            let items = batcher.vector(item, inner)?;
            for row in 0..inner.len {
                let (fold, is_decided) = &mut folds[inner.origins.at(row) as usize];
                *is_decided = *is_decided || items.add_to(fold, row)?.is_break();
            }
            Ok(())
        })?;
        let mut results = folds.into_iter().map(|(fold, _)| fold.finish());
        Vector::of(batch.len, |_| Ok(results.next().ok_or(EarlyEnd::Declined)??))
    }
}

/// One side of a choice.
enum Arm<'e> {
    Known(Vector),
    Written(&'e Expr),
}

/// Whether an argument adds little to the work of a built-in.
fn is_light(builtin: Builtin, argument: &Vector) -> bool {
    let is_light = |value: &Value| builtin.work(std::slice::from_ref(value)) <= MAX_SPECULATED;
    match argument {
        Vector::Same(value) => is_light(value),
        Vector::Each(values) => values.iter().all(is_light),
        _ => true,
    }
}

fn is_scalar(ty: &Type) -> bool {
    ty.has_ordinals() || matches!(ty, Type::Cell(_) | Type::Real)
}
