//! `same by` and `prefer` for any space, by the reference evaluator and by the values of unpacked states.

use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::aggregate::AggregateClause;
use super::{Job, Packing};
use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::program::{Expr, Preference, Variable};
use crate::search::{Classes, Difference, Dominance, Found, Pruning};
use crate::value::{Type, Value};
use crate::vocabulary::{Family, Objective, Pruner};

impl<'a> Job<'a> {
    fn same_by(&self) -> Option<&'a Expr> {
        let is_obeyed = self.rules.find.uses_pruning && self.rules.find.objective.is_pruned_by(Pruner::SameBy);
        self.rules.scope.program.same_by.as_ref().filter(|_| is_obeyed)
    }

    fn prefer(&self) -> Option<&'a Preference> {
        let is_obeyed = self.rules.find.uses_pruning && self.rules.find.objective.is_pruned_by(Pruner::Prefer);
        self.rules.scope.program.prefer.as_ref().filter(|_| is_obeyed)
    }

    /// Whether it leaves states out on the author's word. The `bound` of `shortest` is only its estimate.
    pub fn is_pruned(&self) -> bool {
        let find = self.rules.find;
        self.same_by().is_some()
            || self.prefer().is_some()
            || find.bound.is_some() && find.objective != Objective::Shortest
    }

    pub(super) fn with_pruning<P: Packing, T>(&self, space: &P, search: impl FnOnce(&Pruning<P::State>) -> T) -> T {
        let (rules, find) = (self.rules, self.rules.find);
        let classes = self.same_by().map(|key| ClassesByValue { space, rules, key, numbers: RefCell::default() });
        let dominance = self.prefer().map(|preference| {
            let by_value =
                || Box::new(DominanceByValue::new(space, preference, &rules.scope.program.variables)) as Box<_>;
            let packed: Option<Box<dyn Dominance<P::State> + '_>> = space.dominance(preference);
            packed.unwrap_or_else(by_value)
        });
        let compare = |kept: &P::State, dropped: &P::State| Ok(self.difference(space, [kept, dropped])?);
        let is_aggregate = find.objective.family() == Family::Aggregate;
        search(&Pruning {
            classes: classes.as_ref().map(|classes| classes as _),
            dominance: dominance.as_deref(),
            compare: self.audits.then_some(&compare),
            costs_matter: find.objective == Objective::Shortest
                || find.within.is_some()
                || find.findings.distance.is_some(),
            ends_at_goals: !is_aggregate,
        })
    }

    /// How the clauses of an aggregate tell a dropped state from the kept one. A clause that reads more than the state
    /// is let be.
    fn difference<P: Packing>(&self, space: &P, states: [&P::State; 2]) -> Result<Option<Difference<P::State>>> {
        let (find, states) = (self.rules.find, states.map(Clone::clone));
        let values = |clause: AggregateClause| self.values_of_two(space, clause, &states);
        let seeks_best = find.objective.is_pruned_by(Pruner::Prefer);
        if find.keep.is_some() {
            match values(AggregateClause::Keep)?.map(|values| values.map(|value| value.bool())) {
                Some([true, true]) => {}
                Some([kept, dropped]) if kept != dropped && (dropped || !seeks_best) => {
                    return Ok(Some(Difference::Keep));
                }
                _ => return Ok(None),
            }
        }
        let differs = values(AggregateClause::Measure)?.is_some_and(|[kept, dropped]| match find.objective {
            Objective::Max => kept < dropped,
            Objective::Min => kept > dropped,
            _ => kept != dropped,
        });
        Ok(differs.then_some(Difference::Measure))
    }
}

struct ClassesByValue<'a, P> {
    space: &'a P,
    rules: &'a Rules<'a>,
    key: &'a Expr,
    numbers: RefCell<HashMap<Value, u32>>,
}

impl<P: Packing> Classes<P::State> for ClassesByValue<'_, P> {
    fn classify(&self, states: &[P::State], classes: &mut Vec<u32>) -> Found<(), P::State> {
        let mut numbers = self.numbers.borrow_mut();
        if numbers.capacity() - numbers.len() < states.len() {
            self.rules.scope.budget.reserve(3 * (numbers.len() + states.len()) * size_of::<(Value, u32)>())?;
        }
        classes.clear();
        for state in states {
            let (key, fresh) = (self.rules.at(self.key, &self.space.unpack(state), &[])?, numbers.len() as u32);
            classes.push(*numbers.entry(key).or_insert(fresh));
        }
        Ok(())
    }
}

struct DominanceByValue<'a, P> {
    space: &'a P,
    /// For each variable, its type and whether more of it is better, if it is preferred at all.
    orders: Vec<Option<(&'a Type, bool)>>,
}

impl<'a, P: Packing> DominanceByValue<'a, P> {
    fn new(space: &'a P, preference: &Preference, variables: &'a [Variable]) -> Self {
        let mut orders = vec![None; variables.len()];
        preference
            .variables
            .iter()
            .for_each(|&(id, wants_more)| orders[id.0] = Some((&variables[id.0].ty, wants_more)));
        Self { space, orders }
    }

    fn covers(&self, rival: &State, state: &State) -> bool {
        self.orders.iter().zip(rival.iter().zip(state.iter())).all(|(order, (a, b))| match *order {
            None => a == b,
            Some((ty, true)) => is_at_least(a, b, ty),
            Some((ty, false)) => is_at_least(b, a, ty),
        })
    }
}

impl<P: Packing> Dominance<P::State> for DominanceByValue<'_, P> {
    fn group(&self, state: &P::State) -> u64 {
        let (state, mut hasher) = (self.space.unpack(state), FixedState::default().build_hasher());
        state
            .iter()
            .zip(&self.orders)
            .filter(|(_, order)| order.is_none())
            .for_each(|(value, _)| value.hash(&mut hasher));
        hasher.finish()
    }

    fn last_covering(&self, rivals: &[P::State], state: &P::State) -> Option<usize> {
        let state = self.space.unpack(state);
        rivals.iter().rposition(|rival| self.covers(&self.space.unpack(rival), &state))
    }
}

/// Whether `a` is a superset of `b`, or has the same shape and at least as much in each part.
fn is_at_least(a: &Value, b: &Value, ty: &Type) -> bool {
    match (a, b, ty) {
        (Value::List(a), Value::List(b), Type::Set(_)) => b.iter().all(|member| a.contains(&member)),
        (Value::List(a), Value::List(b), Type::Record(fields)) => {
            a.iter().zip(b.iter()).zip(fields.iter()).all(|((a, b), (_, ty))| is_at_least(&a, &b, ty))
        }
        (Value::List(a), Value::List(b), Type::List(item)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| is_at_least(&a, &b, item))
        }
        (Value::Grid(a), Value::Grid(b), Type::Grid(_, tile)) => {
            a.shape() == b.shape()
                && (0..a.shape().area()).all(|place| is_at_least(&a.tile(place), &b.tile(place), tile))
        }
        (Value::Cell(a), Value::Cell(b), _) => a.parts().into_iter().zip(b.parts()).all(|(a, b)| a >= b),
        _ => a >= b,
    }
}
