//! `count`, `sum`, `max`, `min` and `each`: the objectives that take in every reachable state.

use std::ops::ControlFlow::Continue;

use hashbrown::HashSet;

use super::accumulator::RunningResult;
pub use super::histogram::DepthHistogram;
use super::{CostUnit, Finding, Job, Packing};
use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::program::{Expr, Find, LocalId};
use crate::search::{Bound, Cost, Found, Remaining, Scores, Search, Tolerance, Trace, retain_flagged};
use crate::value::Value;
use crate::vocabulary::{Family, Objective};

/// An expression that an aggregate evaluates at each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AggregateClause {
    /// `where`.
    Keep,
    /// The objective's E.
    Measure,
}

impl AggregateClause {
    pub fn of(self, find: &Find) -> Option<&Expr> {
        match self {
            Self::Keep => find.keep.as_ref(),
            Self::Measure => find.measure.as_ref(),
        }
    }
}

/// What the clauses may read of a state besides its variables.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing {
    pub distance: Cost,
    pub on_shortest: bool,
    /// `None` at a dead end.
    pub remaining: Option<Cost>,
}

/// The least of the best states so far and its number in the traversal, if the result reads it.
type Witness = Option<(State, usize)>;

/// One aggregate in progress.
struct Aggregation<'a, P: Packing> {
    job: &'a Job<'a>,
    space: &'a P,
    on_shortest: Option<HashSet<P::State>>,
    remaining: Option<Remaining<P::State>>,
    accumulator: RunningResult<'a, Witness>,
    /// States of one standing, and their numbers in the traversal.
    states: Vec<P::State>,
    numbers: Vec<usize>,
    ordinals: Vec<i64>,
}

impl Job<'_> {
    pub fn needs_only_histogram(&self) -> bool {
        let (find, findings) = (self.rules.find, &self.rules.find.findings);
        let reads_state = find.keep.iter().chain(&find.measure).any(|clause| clause.reads.state());
        let is_plain = findings.on_shortest.or(findings.remaining).is_none() && !self.is_pruned();
        find.objective.family() == Family::Aggregate && !reads_state && is_plain && self.trace() == Trace::Nothing
    }

    pub(super) fn aggregate<P: Packing>(&self, space: &P, search: &Search<P::State>) -> Found<Finding, P::State> {
        if self.needs_only_histogram() {
            let (mut histogram, mut ties) = (DepthHistogram::new(self), Ties::new(search));
            search.traverse(self.strategy, Trace::Nothing, &mut |states, _, cost| {
                histogram.add(ties.first_equal(cost), states.len() as u64);
                Ok(Continue(()))
            })?;
            return Ok(Finding::DepthHistogram(histogram));
        }
        let (findings, mut ties) = (&self.rules.find.findings, Ties::new(search));
        let mut run = Aggregation {
            job: self,
            space,
            on_shortest: findings.on_shortest.map(|_| search.on_shortest()).transpose()?,
            remaining: findings.remaining.map(|_| search.remaining()).transpose()?,
            accumulator: RunningResult::new(self.rules),
            states: Vec::new(),
            numbers: Vec::new(),
            ordinals: Vec::new(),
        };
        if !self.is_pruned() {
            let reached = search.traverse(self.strategy, self.trace(), &mut |states, first, cost| {
                Ok(run.visit(states, first, ties.first_equal(cost), None).map(Continue)?)
            })?;
            return Ok(run.finish(&|number| reached.path_to(number))?);
        }
        let bound = self.rules.find.bound.as_ref().map(|_| Bound {
            seeks_greatest: self.rules.find.objective == Objective::Max,
            may_drop: findings.distance.is_none(),
            tolerance: CostUnit::of_bound(self.rules).tolerance(),
        });
        let entered = self.with_pruning(space, |pruning| {
            search.traverse_pruned(self.strategy, pruning, bound, &mut |states, first, cost, scores| {
                Ok(run.visit(states, first, ties.first_equal(cost), bound.map(|_| scores))?)
            })
        })?;
        Ok(run.finish(&|number| entered.path_to(number))?)
    }

    /// The values of a clause at two states, if the search has it and it reads nothing of their standing.
    pub(super) fn values_of_two<P: Packing>(
        &self,
        space: &P,
        clause: AggregateClause,
        states: &[P::State; 2],
    ) -> Result<Option<[Value; 2]>> {
        let (findings, mut values) = (&self.rules.find.findings, Vec::new());
        let reads = |local: Option<LocalId>| {
            clause.of(self.rules.find).zip(local).is_some_and(|(expr, local)| expr.reads.locals.contains(&local))
        };
        if ![findings.distance, findings.on_shortest, findings.remaining].into_iter().any(reads) {
            self.read(space, clause, states, Standing::default(), &mut Vec::new(), |_, value| {
                values.push(value);
                Ok(())
            })?;
        }
        Ok(values.try_into().ok())
    }

    /// Hands over the value of a clause at each of these states, if the search has that clause.
    fn read<P: Packing>(
        &self,
        space: &P,
        clause: AggregateClause,
        states: &[P::State],
        standing: Standing,
        ordinals: &mut Vec<i64>,
        mut take: impl FnMut(usize, Value) -> Result<()>,
    ) -> Result<()> {
        let Some(expr) = clause.of(self.rules.find).filter(|_| !states.is_empty()) else { return Ok(()) };
        let findings = &self.rules.find.findings;
        let is_plain = findings.distance.or(findings.remaining).is_none() || !self.rules.has_real_costs();
        if is_plain && expr.ty.has_ordinals() && space.evaluate(clause, states, standing, ordinals) {
            let mut values = ordinals.iter().map(|&ordinal| Value::from_ordinal(ordinal, &expr.ty)).enumerate();
            return values.try_for_each(|(index, value)| take(index, value));
        }
        if !expr.reads.state() {
            let value = standing.evaluate(self.rules, expr, &[])?;
            return (0..states.len()).try_for_each(|index| take(index, value.clone()));
        }
        let value = |state| standing.evaluate(self.rules, expr, &space.unpack(state));
        states.iter().enumerate().try_for_each(|(index, state)| take(index, value(state)?))
    }
}

impl<P: Packing> Aggregation<'_, P> {
    /// Takes in a batch of newly entered states, a standing at a time.
    fn visit(
        &mut self,
        states: &[P::State],
        first: usize,
        distance: Cost,
        mut scores: Option<&mut Scores>,
    ) -> Result<()> {
        if self.on_shortest.is_none() && self.remaining.is_none() {
            self.states.clear();
            self.states.extend_from_slice(states);
            self.numbers.clear();
            self.numbers.extend(first..first + states.len());
            return self.take_in(Standing::at(distance), scores);
        }
        let standing = |state| Standing {
            distance,
            on_shortest: self.on_shortest.as_ref().is_some_and(|states| states.contains(state)),
            remaining: self.remaining.as_ref().and_then(|remaining| remaining.of(state)),
        };
        let mut sorted: Vec<_> = states.iter().map(standing).zip(first..).collect();
        sorted.sort_unstable();
        for equals in sorted.chunk_by(|a, b| a.0 == b.0) {
            self.numbers = equals.iter().map(|&(_, number)| number).collect();
            self.states = self.numbers.iter().map(|number| states[number - first].clone()).collect();
            self.take_in(equals[0].0, scores.as_deref_mut())?;
        }
        Ok(())
    }

    fn take_in(&mut self, standing: Standing, mut scores: Option<&mut Scores>) -> Result<()> {
        let Self { job, space, accumulator, states, numbers, ordinals, .. } = self;
        let (find, mut kept) = (job.rules.find, Vec::new());
        job.read(*space, AggregateClause::Keep, states, standing, ordinals, |_, keep| {
            kept.push(keep.bool());
            Ok(())
        })?;
        if find.keep.is_some() {
            retain_flagged(states, &kept);
            retain_flagged(numbers, &kept);
        }
        if find.measure.is_none() {
            return accumulator.add(None, states.len() as u64, |_| None);
        }
        let wants_witness = job.trace() != Trace::Nothing;
        job.read(*space, AggregateClause::Measure, states, standing, ordinals, |index, value| {
            if let Some(scores) = &mut scores {
                let score = if let Value::Real(real) = value { job.rules.scale.cost(real.get()) } else { value.int() };
                scores.push((numbers[index], score));
            }
            let own = || wants_witness.then(|| (space.unpack(&states[index]), numbers[index]));
            accumulator.add(Some(value), 1, |equal| equal.map_or_else(own, |equal| equal.min(own())))
        })?;
        if let Some((Value::Int(best), _)) = accumulator.best {
            job.meter.note_best(best);
        }
        Ok(())
    }

    fn finish(self, path_to: &dyn Fn(usize) -> Vec<P::State>) -> Result<Finding> {
        let Some((answer, witness)) = self.accumulator.finish()? else { return Ok(Finding::Nothing) };
        match witness.flatten() {
            Some((_, number)) if self.job.trace() == Trace::Path => {
                self.job.answer(answer, &mut path_to(number).iter().map(|state| self.space.unpack(state)))
            }
            witness => self.job.answer(answer, &mut witness.into_iter().map(|(state, _)| state)),
        }
    }
}

impl Standing {
    pub fn at(distance: Cost) -> Self {
        Self { distance, ..Self::default() }
    }

    /// `distance`, `on_shortest` and `remaining`, in a search whose costs are ints.
    pub fn ordinals(self) -> [i64; 3] {
        [self.distance, self.on_shortest.into(), CostUnit::default().value_or_infinity(self.remaining).int()]
    }

    pub fn evaluate(self, rules: &Rules, clause: &Expr, state: &[Value]) -> Result<Value> {
        let findings = &rules.find.findings;
        let locals = [
            findings.distance.map(|local| (local, CostUnit::of(rules).value(self.distance))),
            findings.on_shortest.map(|local| (local, Value::Bool(self.on_shortest))),
            findings.remaining.map(|local| (local, CostUnit::of(rules).value_or_infinity(self.remaining))),
        ];
        rules.at(clause, state, &locals.into_iter().flatten().collect::<Vec<_>>())
    }
}

/// Gives the rising costs of a traversal one value for each run of them that count as equal.
struct Ties {
    tolerance: Tolerance,
    first: Cost,
}

impl Ties {
    fn new<S>(search: &Search<S>) -> Self {
        Self { tolerance: search.tolerance, first: 0 }
    }

    fn first_equal(&mut self, cost: Cost) -> Cost {
        if cost < self.first || self.tolerance.exceeds(cost, self.first) {
            self.first = cost;
        }
        self.first
    }
}
