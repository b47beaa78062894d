//! One search, ready for any space: which algorithm its objective takes, and what that finds.

pub mod aggregate;
pub mod conclusion;
pub mod failure;
mod query;
mod routes;

pub use query::query_value;

use std::ops::ControlFlow::Continue;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Rules, Starts, State};
use crate::program::FindId;
use crate::search::{Cost, Counted, Found, Meter, Search, Space, ThreadPool, Trace, Tuning, Within};
use crate::value::{Value, check_weight};
use crate::vocabulary::{Objective, Strategy};
use aggregate::{Clause, DepthHistogram};
use routes::Routes;

/// A space whose states stand for those of the reference evaluator.
pub trait Packing: Space {
    fn unpack(&self, state: &Self::State) -> State;

    /// The place of the first variable's value in its domain: for a walker, that of its cell in reading order.
    fn place(&self, state: &Self::State) -> usize;

    /// Replaces `values` with the ordinal that an aggregate's clause has at each state, all of which have this `distance`
    /// and `on_shortest`. It gives `false` to leave them to the reference evaluator, as it must to raise an error.
    fn survey(&self, _: Clause, _: &[Self::State], _distance: Cost, _on_shortest: bool, _: &mut Vec<i64>) -> bool {
        false
    }
}

/// What a search found, in terms that no space has a part in.
pub enum Finding {
    Nothing,
    /// With as much of the path to the last or best state as [`Job::trace`] asks for.
    Answer(Value, Vec<State>),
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
    modulo: Option<i64>,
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
        let within = match &rules.find.within {
            None => Within::Unbounded,
            Some(deadline) if deadline.reads.state() => Within::Deadline,
            Some(bound) => Within::Fixed(rules.at(bound, &[], &[])?.int()),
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
            modulo: modulo.transpose()?,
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

    /// The starts, by the reference evaluator. Those of `regions` are all the open cells.
    pub fn starts(&self, warn: &dyn Fn(Diagnostic)) -> Result<Starts> {
        let (mut starts, scope) = (self.rules.starts()?, self.rules.scope);
        starts.all_blocked.take().into_iter().for_each(warn);
        if self.rules.find.objective == Objective::Regions {
            for (index, cell) in scope.board()?.shape().cells().enumerate() {
                if index % 1024 == 0 {
                    scope.budget.poll()?;
                }
                if !self.rules.is_terrain(cell)? {
                    scope.budget.grow(&mut starts.states, 1)?;
                    starts.states.push([Value::Cell(cell)].into());
                }
            }
        }
        Ok(starts)
    }

    /// This job's search problem on a space.
    pub fn on<'s, S>(&'s self, space: &'s dyn Space<State = S>, starts: &'s [S]) -> Search<'s, S> {
        Search { space, starts, within: self.within, meter: self.meter, pool: self.pool, tuning: self.tuning }
    }

    pub fn solve<P: Packing>(&self, space: &P, starts: &[P::State]) -> Result<Finding> {
        self.search(space, starts).map_err(|error| failure::worded(error.map(|state| space.unpack(&state)), self.rules))
    }

    /// Like `solve`, for a caller that has its own use for a failure.
    pub fn search<P: Packing>(&self, space: &P, starts: &[P::State]) -> Found<Finding, P::State> {
        let search = self.on(space, starts);
        let (find, trace) = (self.rules.find, self.trace());
        let unpacked = |states: &[P::State]| states.iter().map(|state| space.unpack(state)).collect::<Vec<_>>();
        let way = |way: Option<(Cost, Vec<P::State>)>| {
            way.map_or(Finding::Nothing, |(cost, states)| Finding::Answer(Value::Int(cost), unpacked(&states)))
        };
        let paths = |Counted { count, routes }: Counted<P::State>| {
            let routes = Routes::along(&routes, space, self.rules)?;
            Ok(count.map_or(Finding::Nothing, |count| Finding::Paths(count, routes)))
        };
        let wants_routes = find.findings.routes.is_some();
        match find.objective {
            // Breadth-first search counts moves, so the cost of its path has to be added up afterwards.
            Objective::Any if self.strategy == Strategy::Bfs && space.has_costs() => {
                let Some((_, states)) = search.reach_goal(self.strategy, Trace::Path)? else {
                    return Ok(Finding::Nothing);
                };
                let states = unpacked(&states);
                Ok(Finding::Answer(Value::Int(conclusion::cost_along(self.rules, &states)?), states))
            }
            Objective::Shortest | Objective::Any => search.reach_goal(self.strategy, trace).map(way),
            Objective::Longest => search.longest(self.rules.goal().is_some()).map(way),
            Objective::ShortestPaths => paths(search.count_shortest_paths(self.modulo, wants_routes)?),
            Objective::Paths => paths(search.count_paths(self.modulo, wants_routes)?),
            Objective::Regions => self.regions(space, &search),
            Objective::Distances => self.distances(space, &search),
            Objective::Count | Objective::Sum | Objective::Max | Objective::Min | Objective::Each => {
                self.aggregate(space, &search)
            }
        }
    }

    fn regions<P: Packing>(&self, space: &P, search: &Search<P::State>) -> Found<Finding, P::State> {
        let area = self.rules.scope.board()?.shape().area();
        let leaders = search.regions(area, &|state| space.place(state))?;
        self.meter.budget.reserve(area * size_of::<i64>())?;
        let (mut count, mut region) = (0, vec![-1; area]);
        for place in search.starts.iter().map(|state| space.place(state)) {
            let leader = leaders[place] as usize;
            region[place] = if leader == place { count as i64 } else { region[leader] };
            count += usize::from(leader == place);
        }
        Ok(Finding::Regions(count, region))
    }

    fn distances<P: Packing>(&self, space: &P, search: &Search<P::State>) -> Found<Finding, P::State> {
        let places = self.places()?;
        self.meter.budget.reserve(places * size_of::<Cost>())?;
        let mut costs = vec![-1; places];
        search.traverse(self.strategy, Trace::Nothing, &mut |states, _, cost| {
            for state in states {
                let least = &mut costs[space.place(state)];
                *least = if *least < 0 { cost } else { *least };
            }
            Ok(Continue(()))
        })?;
        Ok(Finding::Distances(costs))
    }

    /// How many values the first variable has.
    fn places(&self) -> Result<usize> {
        if self.rules.scope.program.has_walker {
            return Ok(self.rules.scope.board()?.shape().area());
        }
        let places = self.rules.domains()[0].listed().map_or(usize::MAX, |values| values.len());
        check_weight(places).map_err(|error| error.at(&self.rules.find.span, "this lists a cost for every value"))?;
        Ok(places)
    }
}
