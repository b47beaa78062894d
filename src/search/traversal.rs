//! What the searches that enter each reachable state once have in common: the visitor, and the record that they keep.

use std::ops::ControlFlow::{self, Break, Continue};

use super::seen::retain_flagged;
use super::space::check_count;
use super::{Cost, Found, Search, Seen, State, Within};
use crate::diagnostic::Diagnostic;
use crate::vocabulary::Strategy;

/// Is handed each batch of newly entered states, with the number of the first of them and the cost of them all.
pub type Visit<'a, S> = dyn FnMut(&[S], usize, Cost) -> Found<ControlFlow<()>, S> + 'a;

/// How much is wanted of the path to the state that a search settles on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trace {
    Nothing,
    /// Only that state.
    End,
    Path,
}

/// The states that a traversal entered, numbered in that order.
pub struct Reached<S> {
    keeps_paths: bool,
    count: usize,
    states: Vec<S>,
    /// The number of the state from which each was entered. That of a start is its own.
    parents: Vec<u32>,
}

impl<S: State> Reached<S> {
    /// The states from a start to the one with this number. The traversal must have kept paths.
    pub fn path_to(&self, number: usize) -> Vec<S> {
        let parent = |&number: &usize| Some(self.parents[number] as usize).filter(|&parent| parent != number);
        let mut path: Vec<S> = std::iter::successors(Some(number), parent).map(|n| self.states[n].clone()).collect();
        path.reverse();
        path
    }
}

/// Filters out visited and late states, records parents and calls the visitor.
pub(super) struct Traversal<'a, 'v, S> {
    search: &'a Search<'a, S>,
    seen: Box<dyn Seen<S> + 'a>,
    visit: &'a mut Visit<'v, S>,
    reached: Reached<S>,
    bounds: Vec<Cost>,
    /// The moves that have been generated since the meter was last told.
    pub moves: usize,
}

impl<S: State> Traversal<'_, '_, S> {
    pub fn keeps_paths(&self) -> bool {
        self.reached.keeps_paths
    }

    /// The number that the next state entered will have.
    pub fn count(&self) -> usize {
        self.reached.count
    }

    /// Enters those of `states` that are new and in time, and leaves only them. If paths are kept, `parents` has the
    /// number of each one's parent, or is empty for starts.
    pub fn enter(&mut self, states: &mut Vec<S>, parents: &mut Vec<u32>, cost: Cost) -> Found<ControlFlow<()>, S> {
        let Search { space, within, meter, .. } = *self.search;
        let moves = std::mem::take(&mut self.moves);
        self.seen.retain_new(states, parents, meter.budget)?;
        let mut deadlines = Ok(());
        if within != Within::Unbounded {
            // A state that is late now is late for good, so it may as well count as seen.
            deadlines = within.read(space, states, &mut self.bounds);
            let in_time: Vec<bool> = self.bounds.iter().map(|&bound| cost <= bound).collect();
            retain_flagged(states, &in_time);
            retain_flagged(parents, &in_time);
        }
        let first = self.count();
        self.record(states, parents)?;
        if !states.is_empty() && (self.visit)(states, first, cost)?.is_break() {
            // The answer is in hand, whatever the budget says now.
            let _ = meter.tick(states.len(), moves, cost);
            return Ok(Break(()));
        }
        meter.tick(states.len(), moves, cost)?;
        deadlines.map(|()| Continue(()))
    }

    fn record(&mut self, states: &[S], parents: &[u32]) -> Result<(), Diagnostic> {
        let (reached, budget) = (&mut self.reached, self.search.meter.budget);
        let numbers = reached.count..reached.count + states.len();
        reached.count = numbers.end;
        if reached.keeps_paths {
            budget.grow(&mut reached.states, states.len())?;
            reached.states.extend_from_slice(states);
            check_count(numbers.end)?;
            budget.grow(&mut reached.parents, states.len())?;
            if parents.is_empty() {
                reached.parents.extend(numbers.map(|number| number as u32));
            } else {
                reached.parents.extend_from_slice(parents);
            }
        }
        Ok(())
    }
}

impl<S: State> Search<'_, S> {
    /// Enters each reachable state once, until the visitor stops it. The costs that the visitor is told are the least
    /// ones for Dijkstra's order, count moves for breadth first, and are those of the path taken for depth first.
    pub fn traverse(&self, order: Strategy, trace: Trace, visit: &mut Visit<S>) -> Found<Reached<S>, S> {
        let reached = Reached { keeps_paths: trace == Trace::Path, count: 0, states: Vec::new(), parents: Vec::new() };
        let mut traversal =
            Traversal { search: self, seen: self.space.seen(), visit, reached, bounds: Vec::new(), moves: 0 };
        match order {
            Strategy::Bfs => self.breadth_first(&mut traversal),
            Strategy::Dfs => self.depth_first(&mut traversal),
            _ => self.cheapest_first(&mut traversal),
        }?;
        // The traversal has ended, whatever the budget says now.
        let _ = self.meter.tick(0, traversal.moves, self.meter.depth());
        Ok(traversal.reached)
    }
}
