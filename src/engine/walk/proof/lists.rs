//! Lists that depend on the walker's cell: loops are unrolled, but a ray is gone through once for all its cells.

use super::Verdict;
use super::prover::Prover;
use super::symbol::{Addend, FAILS, OPAQUE, Ray, START, Spot, Stretch, Symbol, scaled};
use crate::builtins::{Builtin, wanted_tiles};
use crate::program::{Expr, Loop};
use crate::value::{Cell, Value};
use crate::vocabulary::Operator;

impl Prover<'_> {
    pub fn stretches(&mut self, list: &Symbol) -> Verdict<Vec<Stretch>> {
        match list {
            Symbol::Known(Value::List(items)) => {
                self.spend(items.len())?;
                Ok(items.iter().map(Symbol::Known).map(Stretch::One).collect())
            }
            Symbol::List(stretches) => self.spend(stretches.len()).map(|()| stretches.to_vec()),
            _ => Err(OPAQUE),
        }
    }

    /// The items of a list that has no ray in it.
    pub fn items(&mut self, list: &Symbol) -> Verdict<Vec<Symbol>> {
        let item = |stretch| if let Stretch::One(item) = stretch { Ok(item) } else { Err(OPAQUE) };
        self.stretches(list)?.into_iter().map(item).collect()
    }

    pub fn ray(&mut self, step: Cell, stops: &Value) -> Verdict<Symbol> {
        Symbol::Cell(START).moved(Operator::Add, &Value::Cell(step))?;
        if step.parts() == [0; 3] {
            return Err(FAILS);
        }
        let stops = wanted_tiles(&*self.rules.scope.board().map_err(|_| FAILS)?, stops);
        let passes = self.basis.palette.iter().map(|tile| !stops.contains(tile)).chain([false]).collect();
        let ray = Ray { step, passes };
        Ok(Symbol::List([Stretch::Along { kept: ray.passes.clone(), ray, item: Symbol::Cell(Spot::OnRay) }].into()))
    }

    /// With a ray among its loops, the list may be out of order: only sums take such a list.
    pub fn comprehension(&mut self, item: &Expr, loops: &[Loop], condition: Option<&Expr>) -> Verdict<Symbol> {
        let mut stretches = Vec::new();
        self.unroll(loops, None, &mut |this, ray| {
            let outer = this.guards.len();
            let condition = condition.map(|condition| this.value(condition)).transpose()?;
            if condition.map_or(Ok(true), |condition| this.assume(condition, true))? {
                if this.guards[outer..].iter().any(|(spot, _)| ray.is_none() || *spot != Spot::OnRay) {
                    return Err(OPAQUE);
                }
                let item = this.value(item)?;
                stretches.push(match ray {
                    Some(ray) => Stretch::Along { ray: ray.clone(), kept: this.reached(Spot::OnRay), item },
                    None => Stretch::One(item),
                });
            }
            this.guards.truncate(outer);
            Ok(())
        })?;
        Ok(Symbol::List(stretches.into()))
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
        self.stretches(&list)?.into_iter().try_for_each(|stretch| match stretch {
            Stretch::One(item) => {
                self.bind(outer.local, item);
                self.unroll(inner, ray, body)
            }
            // One spot cannot stand for the cells of two rays.
            Stretch::Along { .. } if self.guards.iter().any(|(spot, _)| *spot == Spot::OnRay) => Err(OPAQUE),
            Stretch::Along { ray, kept, item } => {
                self.bind(outer.local, item);
                self.guarded(Spot::OnRay, kept, |this| this.unroll(inner, Some(&ray), body))
            }
        })
    }

    pub fn fold(&mut self, builtin: Builtin, stretches: &[Stretch]) -> Verdict<Symbol> {
        let (len, budget, one) = (self.table_len(), self.rules.scope.budget, Symbol::Known(Value::Int(1)));
        if let Ok(items) = self.items(&Symbol::List(stretches.into()))
            && items.iter().all(|item| matches!(item, Symbol::Known(_) | Symbol::Tiled(..)))
        {
            return self
                .tabulate(&items, |items| builtin.apply(&[Value::List(items.to_vec().into())], &[], budget).ok());
        }
        let mut addends = Vec::new();
        for stretch in stretches {
            let (Stretch::One(item) | Stretch::Along { item, .. }) = stretch;
            let item = match builtin {
                Builtin::Len => &one,
                Builtin::Sum | Builtin::Count => item,
                _ => return Err(OPAQUE),
            };
            if let Stretch::Along { ray, kept, .. } = stretch {
                let weights = item.weights(Spot::OnRay, len)?.into_iter().zip(kept.iter().zip(&*ray.passes));
                let weights = weights.map(|(weight, (&kept, &passes))| if kept { weight } else { passes.then_some(0) });
                addends.push(Addend { ray: Some(ray.clone()), weights: weights.collect() });
            } else {
                addends.extend(item.clone().addends(len)?);
            }
        }
        self.spend(addends.len())?;
        scaled(addends, 1).map(Symbol::Sum)
    }
}
