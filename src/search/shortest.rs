//! The path to the first goal that a strategy meets: a cheapest one, but for depth-first search.

use std::ops::ControlFlow::{Break, Continue};

use super::space::first_goal;
use super::{Cost, Found, Path, Search, SearchError, State, StateQuery, Trace, Within};
use crate::vocabulary::Strategy;

impl<S: State> Search<'_, S> {
    /// The cost of that path, in moves for breadth-first search, and at least those of its states that are wanted.
    pub fn reach_goal(&self, strategy: Strategy, trace: Trace) -> Found<Option<(Cost, Vec<S>)>, S> {
        let path = match strategy {
            Strategy::Astar => self.astar(usize::MAX)?.flatten(),
            Strategy::Idastar => self.idastar(trace)?,
            Strategy::Bellman => return self.bellman_to_goal(),
            _ => return self.traverse_to_goal(strategy, trace),
        };
        let Some(path) = path else { return Ok(None) };
        self.check_estimates(&path)?;
        Ok(Some((path.cost(), path.states)))
    }

    fn traverse_to_goal(&self, order: Strategy, trace: Trace) -> Found<Option<(Cost, Vec<S>)>, S> {
        if order == Strategy::Bfs
            && self.within == Within::Unbounded
            && trace == Trace::Nothing
            && let Some(fewest) = self.space.shortcuts().fewest_moves(self.starts, self.meter)
        {
            return Ok(fewest.map(|moves| (moves, Vec::new())));
        }
        let (mut goal, mut flags) = (None, Vec::new());
        let reached = self.traverse(order, trace, &mut |states, first, cost| {
            goal =
                first_goal(self.space, states, &mut flags)?.map(|index| (cost, first + index, states[index].clone()));
            Ok(if goal.is_some() { Break(()) } else { Continue(()) })
        })?;
        Ok(goal
            .map(|(cost, number, end)| (cost, if trace == Trace::Path { reached.path_to(number) } else { vec![end] })))
    }

    /// The path shows what each of its states costs at most, so an estimate above that is wrong.
    pub(super) fn check_estimates(&self, path: &Path<S>) -> Found<(), S> {
        let mut estimates = Vec::new();
        self.space.read(StateQuery::Estimate, &path.states, &mut estimates)?;
        for ((state, so_far), estimate) in path.states.iter().zip(&path.costs).zip(estimates) {
            let cost = path.cost() - so_far;
            if self.tolerance.exceeds(so_far.saturating_add(estimate), path.cost()) {
                return Err(SearchError::Overestimate { state: state.clone(), estimate, cost });
            }
        }
        Ok(())
    }
}
