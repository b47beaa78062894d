//! The longest path by depth-first branch and bound, with the most promising move first.
//!
//! When all the moves of a state have been tried, what they showed is kept as a closer bound on that state. It holds
//! for any later path to it, since a move that the present path ruled out is counted at its own bound. So where the
//! states hold no cycle, one is searched again only if that will improve the best path.

use std::cmp::Reverse;
use std::slice::from_ref;

use super::UNBOUNDED_STATES;
use crate::search::backtracking::Incumbent;
use crate::search::space::{add_cost, first_goal};
use crate::search::state_index::StateIndex;
use crate::search::{Cost, Found, Moves, Search, SearchError, State, StateQuery};

/// What the rest of a path can add at most, if nothing is known, and if the path cannot end.
const UNKNOWN: Cost = Cost::MAX;
const HOPELESS: Cost = Cost::MIN;

/// A move that is yet to be tried.
struct UntriedMove<S> {
    to: S,
    step: Cost,
    bound: Cost,
    deadline: Cost,
}

/// A state of the current path.
struct Fork {
    cost: Cost,
    /// Its own bound, and the least total that any state up to it has promised.
    bound: Cost,
    ceiling: Cost,
    /// The most that the rest of a path can add, by the moves tried so far.
    rest: Cost,
    /// How many branches belong to the states before it.
    earlier_branches: usize,
}

struct LongestSearch<'a, S> {
    search: &'a Search<'a, S>,
    to_goal: bool,
    has_bound: bool,
    index: StateIndex<S>,
    numbers: Vec<u32>,
    /// For each state that has been entered, whether it is on the path and what the rest of one can add.
    known: Vec<(bool, Cost)>,
    path: Vec<u32>,
    forks: Vec<Fork>,
    /// The most promising last.
    branches: Vec<UntriedMove<S>>,
    /// The promise and the index of each move in hand.
    order: Vec<(Cost, Reverse<usize>)>,
    best: Incumbent,
    moves: Moves<S>,
    values: [Vec<i64>; 2],
}

/// `step + rest`, where the rest may be one of the two marks.
fn joined(step: Cost, rest: Cost) -> Cost {
    if rest == UNKNOWN || rest == HOPELESS { rest } else { step.saturating_add(rest) }
}

impl<S: State> Search<'_, S> {
    /// As [`Search::longest`]. With `has_bound`, [`StateQuery::Estimate`] is the most that the rest of a path can add.
    pub fn longest_by_branch_and_bound(&self, to_goal: bool, has_bound: bool) -> Found<Option<(Cost, Vec<S>)>, S> {
        let mut run = LongestSearch {
            search: self,
            to_goal,
            has_bound,
            index: StateIndex::new(),
            numbers: Vec::new(),
            order: Vec::new(),
            known: Vec::new(),
            path: Vec::new(),
            forks: Vec::new(),
            branches: Vec::new(),
            best: Incumbent::default(),
            moves: Moves::new(true),
            values: Default::default(),
        };
        self.starts.iter().for_each(|start| run.moves.push(0, start.clone(), Some(0)));
        run.add_branches()?;
        while !run.forks.is_empty() || !run.branches.is_empty() {
            let earlier = run.forks.last().map_or(0, |fork| fork.earlier_branches);
            let has_more = run.branches.len() > earlier;
            match run.branches.pop_if(|_| has_more) {
                Some(branch) => run.try_branch(branch)?,
                None => run.retreat(),
            }
        }
        Ok(run.best.finish().map(|(cost, path)| (cost, run.index.states_of(&path))))
    }
}

impl<S: State> LongestSearch<'_, S> {
    /// Makes a branch of each of the moves in hand.
    fn add_branches(&mut self) -> Found<(), S> {
        let Search { space, within, meter, .. } = *self.search;
        let ([bounds, deadlines], moves) = (&mut self.values, &self.moves);
        within.read(space, &moves.to, deadlines)?;
        if self.has_bound {
            space.read(StateQuery::Estimate, &moves.to, bounds)?;
        } else {
            bounds.resize(moves.to.len(), UNKNOWN);
        }
        meter.budget.grow(&mut self.branches, moves.to.len())?;
        self.order.clear();
        self.order.extend((0..moves.to.len()).map(|index| (joined(moves.cost(index), bounds[index]), Reverse(index))));
        self.order.sort_unstable();
        self.branches.extend(self.order.iter().map(|&(_, Reverse(index))| UntriedMove {
            to: moves.to[index].clone(),
            step: moves.cost(index),
            bound: bounds[index],
            deadline: deadlines[index],
        }));
        Ok(())
    }

    fn try_branch(&mut self, branch: UntriedMove<S>) -> Found<(), S> {
        let (before, number) = (self.forks.last().map_or(0, |fork| fork.cost), self.index.get(&branch.to));
        if number.is_some() && number == self.path.last().copied() {
            return Ok(());
        }
        let (is_on_path, known) = number.map_or((false, UNKNOWN), |number| self.known[number as usize]);
        let (cost, rest) = (add_cost(before, branch.step, &branch.to)?, branch.bound.min(known));
        let is_trusted = number.is_some() || self.known.len() >= UNBOUNDED_STATES;
        let is_outdone = is_trusted && joined(cost, rest) <= self.best.cost.unwrap_or(HOPELESS);
        if is_on_path || is_outdone || cost > branch.deadline {
            self.learn(branch.step, rest);
            return Ok(());
        }
        self.enter(branch, cost)
    }

    fn enter(&mut self, UntriedMove { to, bound, .. }: UntriedMove<S>, cost: Cost) -> Found<(), S> {
        let Search { space, meter, .. } = *self.search;
        self.index.insert(from_ref(&to), &mut self.numbers, meter.budget)?;
        let number = self.numbers[0];
        let is_new = number as usize == self.known.len();
        self.known.extend(is_new.then_some((true, UNKNOWN)));
        self.known[number as usize].0 = true;
        self.path.push(number);
        let is_goal = self.to_goal && first_goal(space, from_ref(&to), &mut self.values[1])?.is_some();
        let may_end = is_goal || !self.to_goal;
        let ceiling = joined(cost, bound).min(self.forks.last().map_or(UNKNOWN, |fork| fork.ceiling));
        let rest = if may_end { 0 } else { HOPELESS };
        self.forks.push(Fork { cost, bound, ceiling, rest, earlier_branches: self.branches.len() });
        if may_end {
            self.check_bounds(cost, ceiling, &to)?;
            self.best.offer(&self.path, cost, meter);
        }
        self.moves.clear();
        if !is_goal {
            space.expand(from_ref(&to), &mut self.moves)?;
        }
        meter.tick(is_new.into(), self.moves.to.len(), self.path.len() as Cost - 1)?;
        self.moves.merge_if_needed(space);
        self.add_branches()
    }

    fn retreat(&mut self) {
        let (Some(fork), Some(number)) = (self.forks.pop(), self.path.pop()) else { return };
        self.best.retreat(self.path.len());
        let rest = fork.rest.min(fork.bound).min(self.known[number as usize].1);
        self.known[number as usize] = (false, rest);
        self.learn(fork.cost - self.forks.last().map_or(0, |parent| parent.cost), rest);
    }

    /// Takes note of what a move from the last state of the path can add.
    fn learn(&mut self, step: Cost, rest: Cost) {
        if let Some(fork) = self.forks.last_mut() {
            fork.rest = fork.rest.max(joined(step, rest));
        }
    }

    /// A path that ends at this cost must keep to the bound of each of its states.
    fn check_bounds(&self, cost: Cost, ceiling: Cost, end: &S) -> Found<(), S> {
        if !self.search.tolerance.exceeds(cost, ceiling) {
            return Ok(());
        }
        let depth = self.forks.partition_point(|fork| fork.ceiling > ceiling);
        let (fork, state) = (&self.forks[depth], self.index.states()[self.path[depth] as usize].clone());
        Err(SearchError::BoundFails { state, bound: fork.bound, later: end.clone(), actual: cost - fork.cost })
    }
}
