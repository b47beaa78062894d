//! One search, ready for any space: which algorithm its objective takes, and what that finds.

mod accumulator;
pub mod aggregate;
pub mod conclusion;
mod costs;
pub mod failure;
mod histogram;
mod places;
mod pruning;
mod query;
mod route;
mod routes;

pub use costs::CostUnit;
pub use query::{query_conversion, query_value};
pub use route::{Labels, Route};

use std::cell::RefCell;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Rules, Starts, State};
use crate::program::{FindId, Preference};
use crate::search::{
    Cost, Counted, Counting, Dominance, Found, Meter, Search, Space, StateQuery, ThreadPool, Trace, Tuning, Within,
};
use crate::value::Value;
use crate::vocabulary::{Objective, Strategy};
use aggregate::{AggregateClause, DepthHistogram, Standing};
use routes::Routes;

/// The cost and the states of a path, if there is one.
type FoundPath<S> = Found<Option<(Cost, Vec<S>)>, S>;

/// A space whose states stand for those of the reference evaluator.
pub trait Packing: Space {
    fn unpack(&self, state: &Self::State) -> State;

    /// The place of the first variable's value in its domain: for a walker, that of its cell in reading order.
    fn place(&self, state: &Self::State) -> usize;

    /// Replaces `values` with the ordinal that an aggregate's clause has at each state, all of which have this
    /// standing. It gives `false` to leave them to the reference evaluator, as it must to raise an error.
    fn evaluate(&self, _: AggregateClause, _: &[Self::State], _: Standing, _: &mut Vec<i64>) -> bool {
        false
    }

    /// Like [`Search::reach_goal`] on this space, which may know a technique that searches less.
    fn reach_goal(&self, search: &Search<Self::State>, strategy: Strategy, trace: Trace) -> FoundPath<Self::State> {
        search.reach_goal(strategy, trace)
    }

    /// The order of `prefer`, if the space can compare its states without unpacking them.
    fn dominance(&self, _: &Preference) -> Option<Box<dyn Dominance<Self::State>>> {
        None
    }
}

/// What a search found, in terms that no space has a part in.
pub enum Finding {
    Nothing,
    /// With as much of the path to the last or best state as [`Job::trace`] asks for.
    Answer(Value, Vec<State>),
    /// With only what the result reads of such a path, which may have millions of states.
    Traced(Value, Route),
    /// A count of paths, which are listed only if `routes` is read.
    Paths(i64, Routes),
    /// The states of an aggregate whose clauses read none of them.
    DepthHistogram(DepthHistogram),
    /// The least cost of each place, or -1.
    Distances(Vec<Cost>),
    /// How many groups there are and, if the result reads more than that, each cell's index among them or -1.
    Regions(usize, Vec<i64>),
}

pub struct Job<'a> {
    pub id: FindId,
    pub rules: &'a Rules<'a>,
    pub strategy: Strategy,
    pub within: Within,
    pub meter: &'a Meter<'a>,
    pub pool: &'a ThreadPool,
    pub tuning: &'a Tuning,
    /// What a picture needs of the path, whatever the result reads. With any of it, `regions` gives its groups.
    pub least_trace: Trace,
    /// Whether it checks `same by` and `prefer`, which takes moves that are no part of the search.
    pub audits: bool,
    modulo: Option<i64>,
    warnings: RefCell<Vec<Diagnostic>>,
}

impl<'a> Job<'a> {
    pub fn new(
        id: FindId,
        rules: &'a Rules<'a>,
        strategy: Strategy,
        meter: &'a Meter<'a>,
        pool: &'a ThreadPool,
        tuning: &'a Tuning,
    ) -> Result<Self> {
        if strategy == Strategy::Bellman {
            rules.allow_negative_costs();
        }
        if rules.scope.program.has_costs() && matches!(strategy, Strategy::Dijkstra | Strategy::Astar) {
            meter.measure_costs(CostUnit::of(rules).factor());
        }
        let within = match &rules.find.within {
            None => Within::Unbounded,
            Some(deadline) if deadline.reads.state() => Within::Deadline,
            Some(_) => Within::Fixed(query_value(rules, StateQuery::Deadline, &[])?),
        };
        let modulo = rules.find.modulo.as_ref().map(|modulo| match rules.at(modulo, &[], &[])?.int() {
            amount @ 1.. => Ok(amount),
            amount => Err(Diagnostic::new(Code::BadValue, format!("paths cannot be counted modulo {amount}"))
                .at(&modulo.span, format!("this is {amount}"))
                .with_help("`modulo` takes a number of 1 or more, such as `1_000_000_007`")),
        });
        Ok(Self {
            id,
            rules,
            strategy,
            within,
            meter,
            pool,
            tuning,
            least_trace: Trace::Nothing,
            audits: true,
            modulo: modulo.transpose()?,
            warnings: RefCell::default(),
        })
    }

    /// How much of the path to the last or best state the result reads.
    pub fn trace(&self) -> Trace {
        let find = self.rules.find;
        if find.findings.path.is_some() || find.findings.trail.is_some() {
            Trace::Path
        } else if find.result.as_ref().is_some_and(|result| result.reads.state()) {
            self.least_trace.max(Trace::End)
        } else {
            self.least_trace
        }
    }

    /// Whether the result of `regions` reads more than their number.
    pub fn wants_groups(&self) -> bool {
        let findings = &self.rules.find.findings;
        findings.groups.or(findings.sizes).or(findings.region).is_some() || self.least_trace != Trace::Nothing
    }

    /// The starts, by the reference evaluator. Those of `regions` are all the states.
    pub fn starts(&self, warn: &dyn Fn(Diagnostic)) -> Result<Starts> {
        let mut starts = self.rules.starts()?;
        if self.rules.find.objective == Objective::Regions {
            return Ok(Starts { states: self.open_places()?, all_blocked: None, ..starts });
        }
        starts.all_blocked.take().into_iter().for_each(warn);
        Ok(starts)
    }

    /// The warnings that the search has earned so far.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take()
    }

    /// This job's search problem on a space.
    pub fn on<'s, S>(&'s self, space: &'s dyn Space<State = S>, starts: &'s [S]) -> Search<'s, S> {
        Search {
            space,
            starts,
            within: self.within,
            tolerance: CostUnit::of(self.rules).tolerance(),
            meter: self.meter,
            pool: self.pool,
            tuning: self.tuning,
        }
    }

    pub fn solve<P: Packing>(&self, space: &P, starts: &[P::State]) -> Result<Finding> {
        self.search(space, starts).map_err(|error| failure::worded(error.map(|state| space.unpack(&state)), self.rules))
    }

    /// Like `solve`, for a caller that has its own use for a failure.
    pub fn search<P: Packing>(&self, space: &P, starts: &[P::State]) -> Found<Finding, P::State> {
        let (search, find) = (self.on(space, starts), self.rules.find);
        let counting = Counting {
            modulo: self.modulo,
            has_ways: self.rules.scope.program.has_ways(),
            wants_routes: find.findings.routes.is_some(),
        };
        match find.objective {
            Objective::Shortest | Objective::Any => self.first_goal(space, &search),
            Objective::Longest => {
                let to_goal = self.rules.goal().is_some();
                let path = match find.bound {
                    Some(_) => search.longest_by_branch_and_bound(to_goal, true)?,
                    None => search.longest(to_goal)?,
                };
                self.along(space, path)
            }
            Objective::ShortestPaths => self.paths(space, search.count_shortest_paths(counting)?),
            Objective::Paths => self.paths(space, search.count_paths(counting)?),
            Objective::Regions => self.regions(space, &search),
            Objective::Distances => self.distances(space, &search),
            Objective::Count | Objective::Sum | Objective::Max | Objective::Min | Objective::Each => {
                self.aggregate(space, &search)
            }
        }
    }

    fn first_goal<P: Packing>(&self, space: &P, search: &Search<P::State>) -> Found<Finding, P::State> {
        if self.is_pruned() && self.strategy != Strategy::Bellman {
            let path = self.with_pruning(space, |pruning| search.reach_goal_pruned(self.strategy, pruning))?;
            return self.along(space, path);
        }
        if self.strategy != Strategy::Bfs || !space.has_costs() {
            return self.along(space, space.reach_goal(search, self.strategy, self.trace())?);
        }
        // Breadth-first search counts moves, so the cost of its path has to be added up afterwards.
        let Some((_, states)) = search.reach_goal(self.strategy, Trace::Path)? else { return Ok(Finding::Nothing) };
        let unpacked: Vec<_> = states.iter().map(|state| space.unpack(state)).collect();
        self.along(space, Some((conclusion::cost_along(self.rules, &unpacked)?, states)))
    }

    fn along<P: Packing>(&self, space: &P, path: Option<(Cost, Vec<P::State>)>) -> Found<Finding, P::State> {
        let Some((cost, states)) = path else { return Ok(Finding::Nothing) };
        Ok(self.answer(CostUnit::of(self.rules).value(cost), &mut states.iter().map(|state| space.unpack(state)))?)
    }

    /// An answer, with the path to its state. The states are kept only for a picture.
    pub fn answer(&self, answer: Value, states: &mut dyn DoubleEndedIterator<Item = State>) -> Result<Finding> {
        Ok(match self.least_trace {
            Trace::Nothing => Finding::Traced(answer, Route::along(states, self.rules)?),
            Trace::End | Trace::Path => Finding::Answer(answer, states.collect()),
        })
    }

    fn paths<P: Packing>(&self, space: &P, counted: Counted<P::State>) -> Found<Finding, P::State> {
        if let Some((from, to)) = &counted.merged {
            self.warnings.borrow_mut().extend(failure::merged_moves(
                &space.unpack(from),
                &space.unpack(to),
                self.rules,
            ));
        }
        let routes =
            Routes::along(&counted.routes, &|number| space.unpack(&counted.states[number as usize]), self.rules)?;
        Ok(counted.count.map_or(Finding::Nothing, |count| Finding::Paths(count, routes)))
    }
}
