//! `count`, `sum`, `max`, `min` and `each`: the objectives that take in every reachable state.

use std::ops::ControlFlow::Continue;

use super::{Finding, Job, Packing};
use crate::builtins::{overflow, sort};
use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::program::{Expr, Find};
use crate::search::{Cost, Found, Search, Trace};
use crate::value::{Value, check_weight};
use crate::vocabulary::{Family, Objective, Strategy};

/// An expression that an aggregate evaluates at each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause {
    /// `where`.
    Keep,
    /// The objective's E.
    Measure,
}

impl Clause {
    pub fn of(self, find: &Find) -> Option<&Expr> {
        match self {
            Self::Keep => find.keep.as_ref(),
            Self::Measure => find.measure.as_ref(),
        }
    }
}

/// How many states lie at each cost. That is all that an aggregate needs if its clauses read no state.
#[derive(Clone)]
pub struct DepthHistogram {
    strategy: Strategy,
    layers: Vec<(Cost, u64)>,
}

impl DepthHistogram {
    pub fn new(job: &Job) -> Self {
        Self { strategy: job.strategy, layers: Vec::new() }
    }

    pub fn add(&mut self, cost: Cost, states: u64) {
        // Depth first, costs come in no order, and no clause may read them.
        let cost = if self.strategy == Strategy::Dfs { 0 } else { cost };
        let known = self.layers.pop_if(|layer| layer.0 == cost).map_or(0, |(_, known)| known);
        self.layers.push((cost, known + states));
    }

    /// Whether this histogram, taken under the puzzle's own starts and rules, answers a search of the same case.
    pub fn serves(&self, job: &Job) -> bool {
        let (find, scope) = (job.rules.find, job.rules.scope);
        let is_plain = find.from.is_none() && find.within.is_none() && find.with_firsts.is_empty();
        self.strategy == job.strategy && job.needs_only_histogram() && is_plain && !scope.is_overridden()
    }

    /// The `answer`, if any state is kept.
    pub fn answer(&self, rules: &Rules) -> Result<Option<Value>> {
        let mut aggregate = Aggregate::<()>::new(rules);
        for &(distance, states) in self.layers.iter().filter(|(_, states)| *states > 0) {
            let read = |clause: Clause| clause.of(rules.find).map(|expr| at(rules, expr, &[], distance, false));
            if read(Clause::Keep).transpose()?.is_none_or(|keep| keep.bool()) {
                aggregate.add(read(Clause::Measure).transpose()?, states, |_| ())?;
            }
        }
        Ok(aggregate.finish()?.map(|(answer, _)| answer))
    }
}

/// The result so far. `W` is a witness of the best value.
struct Aggregate<'a, W> {
    rules: &'a Rules<'a>,
    kept: u64,
    /// Wide enough that the order of the states cannot decide whether it overflows.
    sum: i128,
    best: Option<(Value, W)>,
    distinct: foldhash::HashSet<Value>,
    weight: usize,
}

impl<'a, W> Aggregate<'a, W> {
    fn new(rules: &'a Rules<'a>) -> Self {
        Self { rules, kept: 0, sum: 0, best: None, distinct: foldhash::HashSet::default(), weight: 0 }
    }

    /// Takes in this many states of one value. If it is among the best, `witness` is handed that of its equals.
    #[inline]
    fn add(&mut self, value: Option<Value>, states: u64, witness: impl FnOnce(Option<W>) -> W) -> Result<()> {
        self.kept += states;
        let (Some(value), objective) = (value, self.rules.find.objective) else { return Ok(()) };
        match objective {
            Objective::Sum => self.sum += i128::from(value.int()) * i128::from(states),
            Objective::Each => {
                let weight = value.weight();
                if self.distinct.len() == self.distinct.capacity() {
                    // A full table is copied into one of twice the room, an eighth of which stays empty.
                    self.rules.scope.budget.reserve(self.distinct.len() * size_of::<Value>() * 5 / 2)?;
                }
                self.weight += if self.distinct.insert(value) { weight } else { 0 };
                check_weight(self.weight).map_err(|error| error.at(&self.rules.find.span, "this lists too many"))?;
            }
            _ => {
                let worse =
                    if objective == Objective::Max { std::cmp::Ordering::Less } else { std::cmp::Ordering::Greater };
                if self.best.as_ref().is_none_or(|(best, _)| value.cmp(best) != worse) {
                    let equal = self.best.take().filter(|(best, _)| *best == value).map(|(_, equal)| equal);
                    self.best = Some((value, witness(equal)));
                }
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Option<(Value, Option<W>)>> {
        let find = self.rules.find;
        let int = |total: i128| {
            let error = |_| overflow(format!("the sum, {total},")).at(&find.span, "in this search");
            i64::try_from(total).map(Value::Int).map_err(error)
        };
        let answer = match find.objective {
            _ if self.kept == 0 => return Ok(None),
            Objective::Count => int(self.kept.into())?,
            Objective::Sum => int(self.sum)?,
            Objective::Each => {
                self.rules.scope.budget.reserve(self.distinct.len() * size_of::<Value>())?;
                let mut values: Vec<_> = self.distinct.into_iter().collect();
                sort(&mut values, self.rules.scope.budget)?;
                Value::List(values.into())
            }
            _ => return Ok(self.best.map(|(best, witness)| (best, Some(witness)))),
        };
        Ok(Some((answer, None)))
    }
}

/// The least of the best states so far and its number in the traversal, if the result reads it.
type Witness = Option<(State, usize)>;

/// The states of a batch that share one value of `on_shortest`, with their numbers in the traversal.
struct Batch<S> {
    states: Vec<S>,
    numbers: Vec<usize>,
    distance: Cost,
    on_shortest: bool,
}

impl Job<'_> {
    pub fn needs_only_histogram(&self) -> bool {
        let find = self.rules.find;
        let reads_state = find.keep.iter().chain(&find.measure).any(|clause| clause.reads.state());
        find.objective.family() == Family::Aggregate
            && !reads_state
            && find.findings.on_shortest.is_none()
            && self.trace() == Trace::Nothing
    }

    pub fn aggregate<P: Packing>(&self, space: &P, search: &Search<P::State>) -> Found<Finding, P::State> {
        if self.needs_only_histogram() {
            let mut histogram = DepthHistogram::new(self);
            search.traverse(self.strategy, Trace::Nothing, &mut |states, _, cost| {
                histogram.add(cost, states.len() as u64);
                Ok(Continue(()))
            })?;
            return Ok(Finding::DepthHistogram(histogram));
        }
        let on_shortest = self.rules.find.findings.on_shortest.map(|_| search.on_shortest()).transpose()?;
        let (mut aggregate, mut ordinals) = (Aggregate::new(self.rules), Vec::new());
        let mut batch = Batch { states: Vec::new(), numbers: Vec::new(), distance: 0, on_shortest: false };
        let reached = search.traverse(self.strategy, self.trace(), &mut |states, first, distance| {
            for flag in [false, true].into_iter().take(1 + usize::from(on_shortest.is_some())) {
                let shares = |state| on_shortest.as_ref().is_none_or(|on_shortest| on_shortest.contains(state) == flag);
                batch.numbers.clear();
                batch
                    .numbers
                    .extend((first..).zip(states).filter(|(_, state)| shares(*state)).map(|(number, _)| number));
                batch.states.clear();
                batch.states.extend(batch.numbers.iter().map(|number| states[number - first].clone()));
                (batch.distance, batch.on_shortest) = (distance, flag);
                self.take_in(space, &mut batch, &mut ordinals, &mut aggregate)?;
            }
            Ok(Continue(()))
        })?;
        let Some((answer, witness)) = aggregate.finish()? else { return Ok(Finding::Nothing) };
        let states = match witness.flatten() {
            Some((_, number)) if self.trace() == Trace::Path => {
                reached.path_to(number).iter().map(|state| space.unpack(state)).collect()
            }
            witness => witness.into_iter().map(|(state, _)| state).collect(),
        };
        Ok(Finding::Answer(answer, states))
    }

    fn take_in<P: Packing>(
        &self,
        space: &P,
        batch: &mut Batch<P::State>,
        ordinals: &mut Vec<i64>,
        aggregate: &mut Aggregate<Witness>,
    ) -> Result<()> {
        let mut kept = Vec::new();
        self.read(space, Clause::Keep, batch, ordinals, |_, keep| {
            kept.push(keep.bool());
            Ok(())
        })?;
        if self.rules.find.keep.is_some() {
            crate::search::retain_flagged(&mut batch.states, &kept);
            crate::search::retain_flagged(&mut batch.numbers, &kept);
        }
        if self.rules.find.measure.is_none() {
            return aggregate.add(None, batch.states.len() as u64, |_| None);
        }
        let wants_witness = self.trace() != Trace::Nothing;
        self.read(space, Clause::Measure, batch, ordinals, |index, value| {
            let own = || wants_witness.then(|| (space.unpack(&batch.states[index]), batch.numbers[index]));
            aggregate.add(Some(value), 1, |equal| equal.map_or_else(own, |equal| equal.min(own())))
        })?;
        if let Some((Value::Int(best), _)) = aggregate.best {
            self.meter.note_best(best);
        }
        Ok(())
    }

    /// Hands over the value of a clause at each state of a batch, if the search has that clause.
    fn read<P: Packing>(
        &self,
        space: &P,
        clause: Clause,
        batch: &Batch<P::State>,
        ordinals: &mut Vec<i64>,
        mut take: impl FnMut(usize, Value) -> Result<()>,
    ) -> Result<()> {
        let (Some(expr), &Batch { distance, on_shortest, .. }) = (clause.of(self.rules.find), batch) else {
            return Ok(());
        };
        if expr.ty.has_ordinals() && space.survey(clause, &batch.states, distance, on_shortest, ordinals) {
            let mut values = ordinals.iter().map(|&ordinal| Value::from_ordinal(ordinal, &expr.ty)).enumerate();
            return values.try_for_each(|(index, value)| take(index, value));
        }
        if !expr.reads.state() && !batch.states.is_empty() {
            let value = at(self.rules, expr, &[], distance, on_shortest)?;
            return (0..batch.states.len()).try_for_each(|index| take(index, value.clone()));
        }
        let value = |state| at(self.rules, expr, &space.unpack(state), distance, on_shortest);
        batch.states.iter().enumerate().try_for_each(|(index, state)| take(index, value(state)?))
    }
}

pub fn at(rules: &Rules, clause: &Expr, state: &[Value], distance: Cost, on_shortest: bool) -> Result<Value> {
    let findings = &rules.find.findings;
    let known = [(findings.distance, Value::Int(distance)), (findings.on_shortest, Value::Bool(on_shortest))];
    let locals: Vec<_> = known.into_iter().filter_map(|(local, value)| Some((local?, value))).collect();
    rules.at(clause, state, &locals)
}
