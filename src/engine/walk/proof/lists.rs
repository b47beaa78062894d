//! Lists that depend on the walker's cell: loops are unrolled, but a ray is gone through once for all its cells.

use super::Verdict;
use super::prover::Prover;
use super::symbol::{Addend, FAILS, OPAQUE, Ray, START, Segment, SymbolicCell, SymbolicValue, scaled};
use crate::builtins::{Builtin, wanted_tiles};
use crate::program::{Expr, Loop};
use crate::value::{Cell, Value};
use crate::vocabulary::Operator;

impl Prover<'_> {
    pub fn segments(&mut self, list: &SymbolicValue) -> Verdict<Vec<Segment>> {
        match list {
            SymbolicValue::Known(Value::List(items)) => {
                self.spend(items.len())?;
                Ok(items.iter().map(SymbolicValue::Known).map(Segment::One).collect())
            }
            SymbolicValue::List(segments) => self.spend(segments.len()).map(|()| segments.to_vec()),
            _ => Err(OPAQUE),
        }
    }

    /// The items of a list that has no ray in it.
    pub fn items(&mut self, list: &SymbolicValue) -> Verdict<Vec<SymbolicValue>> {
        let item = |segment| if let Segment::One(item) = segment { Ok(item) } else { Err(OPAQUE) };
        self.segments(list)?.into_iter().map(item).collect()
    }

    pub fn ray(&mut self, step: Cell, stops: &Value) -> Verdict<SymbolicValue> {
        SymbolicValue::Cell(START).moved(Operator::Add, &Value::Cell(step))?;
        if step.parts() == [0; 3] {
            return Err(FAILS);
        }
        let stops = wanted_tiles(&*self.rules.scope.board().map_err(|_| FAILS)?, stops);
        let passes = self.dependencies.palette.iter().map(|tile| !stops.contains(tile)).chain([false]).collect();
        let (ray, item) = (Ray { step, passes }, SymbolicValue::Cell(SymbolicCell::OnRay));
        Ok(SymbolicValue::List([Segment::Along { kept: ray.passes.clone(), ray, item }].into()))
    }

    /// With a ray among its loops, the list may be out of order: only sums take such a list.
    pub fn comprehension(&mut self, item: &Expr, loops: &[Loop], condition: Option<&Expr>) -> Verdict<SymbolicValue> {
        let mut segments = Vec::new();
        self.unroll(loops, None, &mut |this, ray| {
            let outer = this.guards.len();
            let condition = condition.map(|condition| this.value(condition)).transpose()?;
            if condition.map_or(Ok(true), |condition| this.assume(condition, true))? {
                if this.guards[outer..].iter().any(|(at, _)| ray.is_none() || *at != SymbolicCell::OnRay) {
                    return Err(OPAQUE);
                }
                let item = this.value(item)?;
                segments.push(match ray {
                    Some(ray) => Segment::Along { ray: ray.clone(), kept: this.reached(SymbolicCell::OnRay), item },
                    None => Segment::One(item),
                });
            }
            this.guards.truncate(outer);
            Ok(())
        })?;
        Ok(SymbolicValue::List(segments.into()))
    }

    /// Runs `body` for each binding of the loops' names, telling it of the ray that one of them goes along.
    pub fn unroll(
        &mut self,
        loops: &[Loop],
        ray: Option<&Ray>,
        body: &mut dyn FnMut(&mut Self, Option<&Ray>) -> Verdict<()>,
    ) -> Verdict<()> {
        let Some((outer, inner)) = loops.split_first() else { return body(self, ray) };
        let list = self.value(&outer.list)?;
        self.segments(&list)?.into_iter().try_for_each(|segment| match segment {
            Segment::One(item) => {
                self.bind(outer.local, item);
                self.unroll(inner, ray, body)
            }
            // One symbolic cell cannot stand for the cells of two rays.
            Segment::Along { .. } if self.guards.iter().any(|(at, _)| *at == SymbolicCell::OnRay) => Err(OPAQUE),
            Segment::Along { ray, kept, item } => {
                self.bind(outer.local, item);
                self.guarded(SymbolicCell::OnRay, kept, |this| this.unroll(inner, Some(&ray), body))
            }
        })
    }

    pub fn fold(&mut self, builtin: Builtin, segments: &[Segment]) -> Verdict<SymbolicValue> {
        let (len, budget, one) = (self.table_len(), self.rules.scope.budget, SymbolicValue::Known(Value::Int(1)));
        if let Ok(items) = self.items(&SymbolicValue::List(segments.into()))
            && items.iter().all(|item| matches!(item, SymbolicValue::Known(_) | SymbolicValue::Tiled(..)))
        {
            let apply = |items: &[Value]| builtin.apply(&[Value::List(items.to_vec().into())], &[], budget).ok();
            return self.tabulate(&items, &apply);
        }
        let mut addends = Vec::new();
        for segment in segments {
            let (Segment::One(item) | Segment::Along { item, .. }) = segment;
            let item = match builtin {
                Builtin::Len => &one,
                Builtin::Sum | Builtin::Count => item,
                _ => return Err(OPAQUE),
            };
            if let Segment::Along { ray, kept, .. } = segment {
                let weights = item.weights(SymbolicCell::OnRay, len)?.into_iter().zip(kept.iter().zip(&*ray.passes));
                let weights = weights.map(|(weight, (&kept, &passes))| if kept { weight } else { passes.then_some(0) });
                addends.push(Addend { ray: Some(ray.clone()), weights: weights.collect() });
            } else {
                addends.extend(item.clone().addends(len)?);
            }
        }
        self.spend(addends.len())?;
        scaled(addends, 1).map(SymbolicValue::Sum)
    }
}
