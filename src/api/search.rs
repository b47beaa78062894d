//! The language's searches, on a caller's own space.

use std::fmt;
use std::ops::ControlFlow::Continue;

use hashbrown::HashSet;

use super::space::{Batched, clamped};
use super::{Options, Space};
use crate::builtins::overflow;
use crate::diagnostic::{Code, Diagnostic, listed};
use crate::host::stack::with_stack;
use crate::search::{self, Cost, Counting, Found, Meter, SearchError, ThreadPool, Tolerance, Trace, Tuning, Within};
use crate::vocabulary::Objective;
use crate::vocabulary::Strategy::{self, Astar, Bellman, Bfs, Dfs, Dijkstra};

/// A search of a [`Space`] from some starts. Each method that runs it gives what the word of the same name does in the
/// language, and breaks ties as that does.
///
/// # Errors
/// Each of them fails on a limit of the [`Options`], on a strategy that it does not accept, and when a total passes
/// `i64::MAX`. Where the space has costs, `bfs` is accepted only by [`count`](Self::count). None accepts `bellman`,
/// since no cost is negative.
#[must_use]
pub struct Search<'a, S: Space> {
    space: &'a S,
    starts: Vec<S::State>,
    within: Within,
    options: Options,
}

/// A path from a start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route<S> {
    cost: u64,
    states: Vec<S>,
}

impl<S> Route<S> {
    /// The total cost of its moves.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// Its states, the start first.
    pub fn states(&self) -> &[S] {
        &self.states
    }

    fn new((cost, states): (Cost, Vec<S>)) -> Self {
        Self { cost: cost.unsigned_abs(), states }
    }
}

impl<'a, S: Space> Search<'a, S> {
    /// A search from these states, with the default options.
    pub fn new(space: &'a S, starts: impl IntoIterator<Item = S::State>) -> Self {
        let mut known = HashSet::new();
        let starts = starts.into_iter().filter(|start| known.insert(start.clone())).collect();
        Self { space, starts, within: Within::Unbounded, options: Options::new() }
    }

    /// Runs under these limits and choices.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Enters a state only at a total cost of at most this.
    pub fn within(self, cost: u64) -> Self {
        Self { within: Within::Fixed(clamped(cost)), ..self }
    }

    /// A cheapest path to a goal. It accepts `bfs`, `dijkstra`, `astar` and `idastar`.
    pub fn shortest(&self) -> Result<Option<Route<S::State>>, Diagnostic> {
        let is_guided = self.starts.iter().any(|start| self.space.estimate(start).is_some());
        let mut accepted = Objective::Shortest.strategies();
        accepted.sort_by_key(|&strategy| !(is_guided && strategy == Astar));
        self.route("shortest", &accepted)
    }

    /// The first path to a goal that the search meets. It accepts `bfs` and, without a bound, `dfs`; under a bound,
    /// also `dijkstra`.
    pub fn any(&self) -> Result<Option<Route<S::State>>, Diagnostic> {
        let accepted = if self.within == Within::Unbounded { Objective::Any.strategies() } else { vec![Bfs, Dijkstra] };
        self.route("any", &accepted)
    }

    /// A most expensive path to a goal that repeats no state. It accepts `dfs`.
    pub fn longest(&self) -> Result<Option<Route<S::State>>, Diagnostic> {
        self.choose("longest", &Objective::Longest.strategies(), true)?;
        Ok(self.run(|search| search.longest(true))?.map(Route::new))
    }

    /// How many paths reach a goal and repeat no state. It accepts `dfs`.
    pub fn paths(&self) -> Result<u64, Diagnostic> {
        self.choose("paths", &Objective::Paths.strategies(), true)?;
        Ok(self.run(|search| search.count_paths(Counting::default()))?.count.map_or(0, i64::unsigned_abs))
    }

    /// How many paths to a goal have the least cost. It accepts `bfs` and `dijkstra`, and fails on a move of cost 0.
    pub fn shortest_paths(&self) -> Result<u64, Diagnostic> {
        self.choose("shortest_paths", &Objective::ShortestPaths.strategies(), true)?;
        Ok(self.run(|search| search.count_shortest_paths(Counting::default()))?.count.map_or(0, i64::unsigned_abs))
    }

    /// How many states are reachable, past goals too. It accepts `bfs`, `dijkstra` and, without a bound, `dfs`.
    pub fn count(&self) -> Result<u64, Diagnostic> {
        let is_bounded = self.within != Within::Unbounded;
        let mut accepted = Objective::Count.strategies();
        accepted.retain(|&strategy| !is_bounded || strategy != Dfs);
        let order = self.choose("count", &accepted, is_bounded)?;
        self.run(|search| {
            let mut count = 0;
            search.traverse(order, Trace::Nothing, &mut |states, _, _| {
                count += states.len() as u64;
                Ok(Continue(()))
            })?;
            Ok(count)
        })
    }

    /// Each reachable state with its least cost, the nearest first. It accepts `bfs` and `dijkstra`.
    pub fn distances(&self) -> Result<Vec<(S::State, u64)>, Diagnostic> {
        let order = self.choose("distances", &Objective::Distances.strategies(), true)?;
        self.run(|search| {
            let mut reached = Vec::new();
            search.traverse(order, Trace::Nothing, &mut |states, _, cost| {
                search.meter.budget.grow(&mut reached, states.len())?;
                reached.extend(states.iter().map(|state| (state.clone(), cost.unsigned_abs())));
                Ok(Continue(()))
            })?;
            Ok(reached)
        })
    }

    /// Each reachable state from which a goal can be reached, with the least cost of that. It ignores
    /// [`within`](Self::within) and the strategy.
    pub fn remaining(&self) -> Result<Vec<(S::State, u64)>, Diagnostic> {
        self.run(|search| {
            let remaining = search.remaining()?;
            search.meter.budget.reserve(remaining.all().len() * size_of::<(S::State, u64)>())?;
            Ok(remaining.all().filter_map(|(state, cost)| Some((state.clone(), cost?.unsigned_abs()))).collect())
        })
    }

    fn route(&self, name: &str, accepted: &[Strategy]) -> Result<Option<Route<S::State>>, Diagnostic> {
        let strategy = self.choose(name, accepted, true)?;
        Ok(self.run(|search| search.reach_goal(strategy, Trace::Path))?.map(Route::new))
    }

    /// The strategy of the options, or else the first that is accepted.
    fn choose(&self, name: &str, offered: &[Strategy], costs_matter: bool) -> Result<Strategy, Diagnostic> {
        let refuses_bfs = costs_matter && self.space.has_costs();
        // No cost of a caller's space is negative.
        let is_accepted = |&strategy: &Strategy| strategy != Bellman && (strategy != Bfs || !refuses_bfs);
        let accepted: Vec<_> = offered.iter().copied().filter(is_accepted).collect();
        match self.options.strategy {
            None => Ok(accepted[0]),
            Some(forced) if accepted.contains(&forced) => Ok(forced),
            Some(forced) => {
                let names: Vec<_> = accepted.iter().map(|strategy| format!("`{strategy}`")).collect();
                Err(Diagnostic::new(Code::BadStrategy, format!("`{name}` cannot search this space with `{forced}`"))
                    .with_help(format!("choose {}, or leave the strategy out", listed(&names, "or"))))
            }
        }
    }

    fn run<T: Send>(
        &self,
        find: impl FnOnce(&search::Search<S::State>) -> Found<T, S::State> + Send,
    ) -> Result<T, Diagnostic> {
        with_stack(|| {
            let tuning = &Tuning::DEFAULT;
            let (budget, pool) = (self.options.budget(), ThreadPool::new(self.options.threads, tuning));
            let (space, meter) = (Batched(self.space), Meter::new(&budget));
            let search = search::Search {
                space: &space,
                starts: &self.starts,
                within: self.within,
                meter: &meter,
                pool: &pool,
                tolerance: Tolerance::Exact,
                tuning,
            };
            budget.poll()?;
            find(&search).map_err(|error| worded(error, &meter))
        })
    }
}

impl<S: Space> fmt::Debug for Search<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("options", &self.options).finish_non_exhaustive()
    }
}

fn worded<S>(error: SearchError<S>, meter: &Meter) -> Diagnostic {
    match error {
        SearchError::Error(limit) if limit.is_limit() => limit.with_note(meter.summary()),
        SearchError::Error(error) => error,
        SearchError::Abandoned | SearchError::FailedMove(_) | SearchError::FailedQuery(..) => {
            unreachable!("a caller's space words its own failures")
        }
        SearchError::BoundFails { .. } | SearchError::Refuted(_) => unreachable!("a caller's search prunes nothing"),
        SearchError::FreeMove(..) => {
            Diagnostic::new(Code::BadCost, "shortest paths cannot be counted when a move costs 0")
                .with_help("give every move a cost of 1 or more")
        }
        SearchError::CostOverflow(_) => overflow("the total cost of a path"),
        SearchError::CountOverflow => overflow("the number of paths"),
        SearchError::Overestimate { estimate, cost, .. } => {
            Diagnostic::new(Code::Overestimate, format!("`estimate` gives {estimate} where a goal is within {cost}"))
                .with_help("an estimate must never exceed the least cost to a goal: lower it, or leave it out")
        }
    }
}
