//! Checks `same by` and `prefer` on a sample of the states that they drop. The kept state must simulate the dropped
//! one: it is as good by itself, and it has a match for each of its moves.

use std::slice::from_ref;

use super::frontier::PathLabel;
use super::{Comparison, CounterExample, Difference, Pruning};
use crate::search::space::first_goal;
use crate::search::{Cost, Found, Moves, Search, SearchError, State};
use crate::vocabulary::Pruner;

/// This many drops are all checked. After that the gap between samples grows in proportion, up to `MAX_GAP`.
const FIRST_SAMPLES: u64 = 32;
const MAX_GAP: u64 = 4096;
/// How many states after the kept one are expanded in the search for a match, before the sample is given up.
const MAX_LOOKAHEAD: usize = 32;

pub(super) struct Audit<'a, S> {
    search: &'a Search<'a, S>,
    pruning: &'a Pruning<'a, S>,
    drops: u64,
    next_sample: u64,
}

/// A state, and the total cost at which it is reached.
type Arrival<S> = (S, Cost);

impl<'a, S: State> Audit<'a, S> {
    pub fn new(search: &'a Search<'a, S>, pruning: &'a Pruning<'a, S>) -> Self {
        Self { search, pruning, drops: 0, next_sample: 0 }
    }

    #[inline]
    pub fn sample(&mut self, pruner: Pruner, kept: &S, cost: Cost, dropped: &PathLabel<S>) -> Found<(), S> {
        self.drops += u64::from(*kept != dropped.state);
        let Some(compare) = self.pruning.compare.filter(|_| self.drops > self.next_sample) else { return Ok(()) };
        self.next_sample = self.drops + (self.drops / FIRST_SAMPLES).min(MAX_GAP);
        match self.difference(pruner, compare, (kept.clone(), cost), dropped) {
            Ok(Some(difference)) => {
                let example = CounterExample { pruner, kept: kept.clone(), dropped: dropped.state.clone(), difference };
                Err(SearchError::Refuted(example.into()))
            }
            Err(SearchError::Error(limit)) if limit.is_limit() => Err(limit.into()),
            Err(SearchError::Abandoned) => Err(SearchError::Abandoned),
            // A mistake in a state that the search leaves out is no mistake of the search.
            _ => Ok(()),
        }
    }

    fn difference(
        &self,
        pruner: Pruner,
        compare: &Comparison<S>,
        kept: Arrival<S>,
        dropped: &PathLabel<S>,
    ) -> Found<Option<Difference<S>>, S> {
        if self.is_end(&kept.0)? {
            return Ok(None);
        }
        if self.is_end(&dropped.state)? {
            return Ok(Some(Difference::Goal));
        }
        if let Some(difference) = compare(&kept.0, &dropped.state)? {
            return Ok(Some(difference));
        }
        let mut unmatched = self.onward(&(dropped.state.clone(), dropped.cost))?;
        let mut reached = self.onward(&kept)?;
        self.drop_matched(&mut unmatched, &[from_ref(&kept), &reached].concat(), self.pruning.costs_matter)?;
        // A better state may need several cheap moves to match one. Of a class, no second state is ever expanded.
        let mut expanded = 0;
        while pruner == Pruner::Prefer
            && let Some(latest) = unmatched.iter().map(|&(_, cost)| cost).max()
            && let Some(arrival) = reached.pop()
        {
            if arrival.1 + Cost::from(!self.search.space.has_costs()) > latest {
                continue;
            }
            expanded += 1;
            if expanded > MAX_LOOKAHEAD || self.is_end(&arrival.0)? {
                return Ok(None);
            }
            let further = self.onward(&arrival)?;
            self.drop_matched(&mut unmatched, &further, true)?;
            reached.extend(further);
        }
        Ok(unmatched.into_iter().next().map(|(state, _)| Difference::Move(state)))
    }

    fn is_end(&self, state: &S) -> Found<bool, S> {
        Ok(self.pruning.ends_at_goals && first_goal(self.search.space, from_ref(state), &mut Vec::new())?.is_some())
    }

    /// Where the moves from a state lead in time.
    fn onward(&self, (state, cost): &Arrival<S>) -> Found<Vec<Arrival<S>>, S> {
        let (mut moves, mut deadlines) = (Moves::new(true), Vec::new());
        self.search.space.expand(from_ref(state), &mut moves)?;
        self.search.within.read(self.search.space, &moves.to, &mut deadlines)?;
        let arrivals =
            moves.to.iter().enumerate().map(|(index, to)| (to.clone(), cost.saturating_add(moves.cost(index))));
        Ok(arrivals
            .zip(deadlines)
            .filter(|((_, cost), deadline)| cost <= deadline)
            .map(|(arrival, _)| arrival)
            .collect())
    }

    /// Leaves the arrivals that none of the rivals stands for.
    fn drop_matched(&self, arrivals: &mut Vec<Arrival<S>>, rivals: &[Arrival<S>], by_cost: bool) -> Found<(), S> {
        let mut classes = Vec::new();
        if let Some(equivalence) = self.pruning.classes {
            let states: Vec<_> = rivals.iter().chain(arrivals.iter()).map(|(state, _)| state.clone()).collect();
            equivalence.classify(&states, &mut classes)?;
        }
        let mut places = rivals.len()..;
        arrivals.retain(|(state, cost)| {
            let class = places.next().and_then(|place| classes.get(place));
            !rivals.iter().enumerate().any(|(place, (rival, its_cost))| {
                let covers = || self.pruning.dominance.and_then(|order| order.last_covering(from_ref(rival), state));
                let is_in_time = !by_cost || !self.search.tolerance.exceeds(*its_cost, *cost);
                is_in_time && (class.is_some() && class == classes.get(place) || covers().is_some())
            })
        });
        Ok(())
    }
}
