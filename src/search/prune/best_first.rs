//! The search for a goal and the traversal, with pruning, in the order of any strategy. Under A*, a traversal with a
//! bound is best-first branch and bound: it takes the states that promise the best score first.

use super::frontier::{PathLabel, PrunedFrontier, ancestors};
use super::{Pruning, UNBOUNDED_STATES};
use crate::search::space::first_goal;
use crate::search::{Cost, Found, Path, Search, SearchError, State, StateQuery, Tolerance};
use crate::vocabulary::Strategy;

/// How to take [`StateQuery::Estimate`] as the best value of a state or of any after it.
#[derive(Clone, Copy)]
pub struct Bound {
    pub seeks_greatest: bool,
    /// If the value depends on the least cost of a state, hopeless states must still be expanded: without them, others
    /// would be reached at too great a cost. The bound then only tells when to stop.
    pub may_drop: bool,
    pub tolerance: Tolerance,
}

impl Bound {
    /// A value as a score, of which more is better, or the reverse.
    fn oriented(self, value: Cost) -> Cost {
        if self.seeks_greatest { value } else { !value }
    }
}

/// The values of some states of a batch, each with the state's number.
pub type Scores = Vec<(usize, Cost)>;

/// Is handed each batch of newly entered states, the number of the first and its cost. Under a bound, it adds the value
/// of each that counts.
type ScoringVisit<'a, S> = dyn FnMut(&[S], usize, Cost, &mut Scores) -> Found<(), S> + 'a;

/// The states that a traversal entered, numbered in that order.
pub struct Entered<S>(Vec<PathLabel<S>>);

impl<S: State> Entered<S> {
    pub fn path_to(&self, number: usize) -> Vec<S> {
        Path::from_end(ancestors(&self.0, number).map(|label| (label.state.clone(), label.cost))).states
    }
}

impl<S: State> Search<'_, S> {
    /// As [`Search::reach_goal`]. IDA* remembers too few states to prune, but the A* trials that end it do.
    pub fn reach_goal_pruned(&self, strategy: Strategy, pruning: &Pruning<S>) -> Found<Option<(Cost, Vec<S>)>, S> {
        let path = match strategy {
            Strategy::Idastar => {
                self.idastar_with(&|max_states| self.path_to_goal(Strategy::Astar, pruning, max_states))?
            }
            _ => self.path_to_goal(strategy, pruning, usize::MAX)?.flatten(),
        };
        if let Some(path) = path.as_ref().filter(|_| strategy.follows_estimate()) {
            self.check_estimates(path)?;
        }
        Ok(path.map(|path| (path.cost(), path.states)))
    }

    /// The path to the first goal, or that there is none; `None` if telling would take more than `max_states`.
    fn path_to_goal(
        &self,
        order: Strategy,
        pruning: &Pruning<S>,
        max_states: usize,
    ) -> Found<Option<Option<Path<S>>>, S> {
        let is_guided = order == Strategy::Astar;
        let (mut frontier, mut values) = (PrunedFrontier::new(self, order, pruning, is_guided), Vec::new());
        let mut labels = frontier.starts()?;
        while frontier.entered.len() <= max_states {
            self.read_estimates(is_guided, &labels, &mut values)?;
            let ranked = labels.into_iter().zip(&values).map(|(label, estimate)| {
                let rank = label.cost.saturating_add(*estimate.max(&0));
                (label, rank)
            });
            frontier.push(ranked.filter(|&(_, rank)| !self.within.is_past(rank)));
            if !frontier.advance(None)? {
                return Ok(Some(None));
            }
            if let Some(index) = first_goal(self.space, &frontier.states, &mut values)? {
                return Ok(Some(Some(frontier.path_to(frontier.batch.start + index))));
            }
            labels = frontier.successors()?;
        }
        Ok(None)
    }

    /// As [`Search::traverse`], but it enters only the states that the pruning leaves and that may improve on the best.
    pub fn traverse_pruned(
        &self,
        order: Strategy,
        pruning: &Pruning<S>,
        bound: Option<Bound>,
        visit: &mut ScoringVisit<S>,
    ) -> Found<Entered<S>, S> {
        let mut frontier = PrunedFrontier::new(self, order, pruning, false);
        let (mut labels, mut values, mut scores) = (frontier.starts()?, Vec::new(), Scores::new());
        let (mut best, mut next_review) = (None, UNBOUNDED_STATES);
        loop {
            self.read_estimates(bound.is_some(), &labels, &mut values)?;
            for (label, &value) in labels.iter_mut().zip(&values) {
                label.limit = bound.map_or(label.limit, |bound| label.limit.min(bound.oriented(value)));
            }
            let is_trusted = frontier.batch.end >= UNBOUNDED_STATES;
            let floor = best.filter(|_| is_trusted && bound.is_some_and(|bound| bound.may_drop));
            frontier.push(labels.into_iter().filter(|label| Some(label.limit) > floor).map(|label| {
                let rank = !label.limit;
                (label, rank)
            }));
            // A review passes over the whole queue, so it waits for as much other work.
            if floor != best && frontier.batch.end >= next_review {
                if frontier.waiting().all(|label| Some(label.limit) <= best) {
                    break;
                }
                next_review = frontier.batch.end + frontier.waiting().count();
            }
            if !frontier.advance(floor)? {
                break;
            }
            scores.clear();
            visit(&frontier.states, frontier.batch.start, frontier.entered[frontier.batch.start].cost, &mut scores)?;
            if let Some(bound) = bound {
                scores.iter().try_for_each(|&(number, value)| check_bound(&frontier, bound, number, value))?;
                best = best.max(scores.iter().map(|&(_, value)| bound.oriented(value)).max());
            }
            labels = frontier.successors()?;
        }
        Ok(Entered(frontier.entered))
    }

    /// Replaces `values` with the estimate of each label, or with zeros if those are not wanted.
    fn read_estimates(&self, is_wanted: bool, labels: &[PathLabel<S>], values: &mut Vec<i64>) -> Found<(), S> {
        values.clear();
        if !is_wanted {
            values.resize(labels.len(), 0);
            return Ok(());
        }
        let states: Vec<_> = labels.iter().map(|label| label.state.clone()).collect();
        self.space.read(StateQuery::Estimate, &states, values)
    }
}

/// A state's value must keep to the bound of every state on the path to it.
fn check_bound<S: State>(frontier: &PrunedFrontier<S>, bound: Bound, number: usize, value: Cost) -> Found<(), S> {
    let label = &frontier.entered[number];
    if !bound.tolerance.exceeds(bound.oriented(value), label.limit) {
        return Ok(());
    }
    let source = frontier.ancestors(number).take_while(|earlier| earlier.limit == label.limit).last().unwrap_or(label);
    let (state, later) = (source.state.clone(), label.state.clone());
    Err(SearchError::BoundFails { state, bound: bound.oriented(label.limit), later, actual: value })
}
