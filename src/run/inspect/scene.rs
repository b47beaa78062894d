//! What a picture shows of a search. A path, a best state, distances and regions come from the space that gave the
//! answer, so they agree with it at any size. States that a search only counts are enumerated again by the reference
//! evaluator.

use super::log::{LogNode, SearchLog};
use super::recorder::{Rerun, RerunOptions, traverse};
use super::{BoardMap, LabelledPath, Replay, StateOutline, ignoring_mistakes};
use crate::diagnostic::Result;
use crate::eval::{Drawn, Rules, State};
use crate::job::aggregate::Standing;
use crate::job::{CostUnit, Finding, Job};
use crate::program::Expr;
use crate::run::planner::Planner;
use crate::search::{Cost, Meter, Trace};
use crate::value::{List, Type, Value};
use crate::vocabulary::{Objective, Strategy};

#[derive(Debug)]
pub struct Scene {
    pub outline: StateOutline,
    /// That of the costs in logs. The heat map and the histogram have whole numbers.
    pub unit: CostUnit,
    pub route: Option<LabelledPath>,
    /// Whether the route only stands for the many paths that were counted.
    pub is_sample: bool,
    pub heat_map: Option<HeatMap>,
    /// The state that `max` or `min` reports.
    pub best: Option<State>,
    /// The states that count, by their least cost.
    pub histogram: Vec<DistanceCount>,
    /// Where the heat map and the histogram leave states out: how many they have, and why no more.
    pub cut: Option<(usize, String)>,
    /// What the `draw` lines give for the states that can be shown.
    pub drawings: foldhash::HashMap<State, Drawn>,
}

/// A number for each cell of the board or, without a walker, for each value of the only variable.
#[derive(Debug)]
pub struct HeatMap {
    pub quantity: Quantity,
    values: Vec<i64>,
    /// What stands in `values` where there is none.
    absent: i64,
}

#[derive(Debug)]
pub enum Quantity {
    Distance,
    /// A distance for each of these values.
    DistanceOf(List),
    /// The distance of the states that `where` keeps.
    Kept,
    /// The distance of the states on any shortest path.
    OnShortest,
    Region,
    /// The objective's expression, as written.
    Measure(String),
}

#[derive(Debug)]
pub struct DistanceCount {
    pub cost: Cost,
    pub states: usize,
    pub first: State,
}

impl HeatMap {
    pub fn at(&self, place: usize) -> Option<i64> {
        self.values.get(place).copied().filter(|&value| value != self.absent)
    }
}

impl Planner<'_> {
    pub(super) fn scene(&self, rerun: &Rerun, finding: &Finding) -> Result<Scene> {
        let (job, rules) = (rerun.job, rerun.job.rules);
        let outline = StateOutline::of(rules, rerun.starts.first())?;
        let mut scene = Scene {
            outline,
            unit: CostUnit::of(rules),
            route: None,
            is_sample: false,
            heat_map: None,
            best: None,
            histogram: Vec::new(),
            cut: None,
            drawings: Default::default(),
        };
        let whole = |quantity, values: &[i64]| {
            rules.scope.budget.reserve(size_of_val(values))?;
            Ok(Some(HeatMap { quantity, values: values.to_vec(), absent: -1 }))
        };
        match (rules.find.objective, finding) {
            (Objective::Regions, _) => {
                if let Finding::Regions(_, region) = self.search_again(job, Trace::Path)? {
                    scene.heat_map = whole(Quantity::Region, &region)?;
                }
            }
            (_, Finding::Distances(costs)) => {
                let values = rules.domains()[0].listed().filter(|_| !rules.scope.program.has_walker);
                scene.heat_map = whole(values.map_or(Quantity::Distance, Quantity::DistanceOf), costs)?;
            }
            (Objective::Shortest | Objective::Any | Objective::Longest, Finding::Answer(..) | Finding::Traced(..)) => {
                scene.route = Some(LabelledPath::along(self.way(job, finding, Trace::Path)?, rules)?);
            }
            (Objective::Max | Objective::Min, _) => {
                let is_cell_enough = scene.outline.has_lone_walker() && job.trace() != Trace::Path;
                let way = self.way(job, finding, if is_cell_enough { Trace::End } else { Trace::Path })?;
                scene.best = way.last().cloned();
                scene.route =
                    (!is_cell_enough && !way.is_empty()).then(|| LabelledPath::along(way, rules)).transpose()?;
                scene.aggregate(rerun)?;
            }
            (_, Finding::Paths(_, routes)) => scene.paths(rerun, routes.sample.as_ref())?,
            // There is no order of least costs to follow.
            _ if rules.takes_negative_costs() => {}
            _ => scene.aggregate(rerun)?,
        }
        Ok(scene)
    }

    /// As much of the path to the last or best state as is wanted, whether or not the search kept it.
    fn way(&self, job: &Job, finding: &Finding, trace: Trace) -> Result<Vec<State>> {
        Ok(match finding {
            Finding::Nothing => Vec::new(),
            Finding::Answer(_, states) if job.trace() >= trace && !states.is_empty() => states.clone(),
            _ => match self.search_again(job, trace)? {
                Finding::Answer(_, states) => states,
                _ => Vec::new(),
            },
        })
    }

    fn search_again(&self, job: &Job, trace: Trace) -> Result<Finding> {
        let meter = Meter::new(job.meter.budget);
        let mut again = Job::new(job.id, job.rules, job.strategy, &meter, job.pool, job.tuning)?;
        again.least_trace = trace;
        self.search(&again).map(|(finding, _)| finding)
    }
}

impl Scene {
    /// Evaluates the `draw` lines for the states that its pictures and these replays may show.
    pub(super) fn draw(&mut self, replays: &[Replay], rules: &Rules) -> Result<()> {
        /// In tiles. States past it are shown by their variables.
        const MAX_WEIGHT: usize = 1 << 21;
        let paths = self.route.iter().chain(replays.iter().filter_map(|replay| replay.path.as_ref()));
        let states = paths.flat_map(LabelledPath::shown_states).chain(&self.best);
        let mut weight = 0;
        for state in states.chain(replays.iter().flat_map(Replay::shown_states)) {
            if self.outline.has_draws && weight < MAX_WEIGHT && !self.drawings.contains_key(state) {
                let drawn = rules.drawn(state)?;
                weight += drawn.tiles.len() + drawn.picture.as_ref().map_or(0, Value::weight);
                self.drawings.insert(state.clone(), drawn);
            }
        }
        Ok(())
    }

    /// One of the paths that were counted and, of shortest paths, the states on any.
    fn paths(&mut self, rerun: &Rerun, listed: Option<&Vec<State>>) -> Result<()> {
        let (job, is_shortest) = (rerun.job, rerun.job.rules.find.objective == Objective::ShortestPaths);
        let order = if is_shortest { job.strategy } else { rerun.path_order() };
        let (log, way) = rerun.follow(RerunOptions::new(order), |search, _| search.reach_goal(order, Trace::Path))?;
        let Some(states) = listed.cloned().or(way.flatten().map(|(_, states)| states)) else {
            return self.aggregate(rerun);
        };
        (self.route, self.is_sample) = (Some(LabelledPath::along(states, job.rules)?), true);
        if is_shortest && log.cut.is_none() && self.outline.walker_board().is_some() {
            let (log, on_any) =
                rerun.follow(RerunOptions::new(Strategy::Dijkstra), |search, _| search.on_shortest())?;
            if let Some(on_any) = on_any.filter(|_| log.cut.is_none()) {
                let unit = self.unit;
                let nodes = log.nodes.iter().filter(|node| on_any.contains(&node.state));
                self.fill_heat_map(
                    job,
                    Quantity::OnShortest,
                    nodes.map(|node| (node, unit.rounded(node.cost))),
                    i64::min,
                )?;
            }
        }
        Ok(())
    }

    /// The states that can be reached and that `where` keeps, each with its measure or else its least cost.
    fn aggregate(&mut self, rerun: &Rerun) -> Result<()> {
        let (job, find, options) = (rerun.job, rerun.job.rules.find, RerunOptions::new(Strategy::Dijkstra));
        let (SearchLog { nodes, visits, mut cut, .. }, _) =
            rerun.follow(options, |search, _| traverse(search, options.order))?;
        let mut on_shortest = hashbrown::HashSet::new();
        if find.findings.on_shortest.is_some() {
            let (log, found) = rerun.follow(options, |search, _| search.on_shortest())?;
            (on_shortest, cut) = (found.unwrap_or_default(), cut.or(log.cut));
        }
        let (mut remaining, unit) = (None, self.unit);
        if find.findings.remaining.is_some() {
            remaining = rerun.follow(options, |search, _| search.remaining())?.1;
        }
        // Without all the states, `remaining` is not known; and states that are pruned do not count.
        if remaining.is_none() && find.findings.remaining.is_some() || job.is_pruned() {
            return Ok(());
        }
        let read = |clause: &Expr, node: &LogNode| {
            let remaining = remaining.as_ref().and_then(|remaining| remaining.of(&node.state));
            let standing = Standing { distance: node.cost, on_shortest: on_shortest.contains(&node.state), remaining };
            ignoring_mistakes(standing.evaluate(job.rules, clause, &node.state))
        };
        let merge: fn(i64, i64) -> i64 = match find.objective {
            Objective::Max => i64::max,
            Objective::Sum => i64::saturating_add,
            _ => i64::min,
        };
        let is_one_a_cell = find.objective != Objective::Each || self.outline.has_lone_walker();
        let measure = find.measure.as_ref().filter(|measure| measure.ty == Type::Int && is_one_a_cell);
        let mut kept = Vec::new();
        for node in visits.iter().map(|visit| &nodes[visit.node]) {
            if find.keep.as_ref().map_or(Ok(Some(Value::Bool(true))), |keep| read(keep, node))?
                == Some(Value::Bool(true))
            {
                let value =
                    measure.map_or(Ok(Some(Value::Int(unit.rounded(node.cost)))), |measure| read(measure, node))?;
                kept.extend(value.map(|value| (node, value.int())));
            }
        }
        let level = |level: &[(&LogNode, i64)]| {
            let (first, _) = level[0];
            DistanceCount { cost: unit.rounded(first.cost), states: level.len(), first: first.state.clone() }
        };
        self.histogram = kept.chunk_by(|a, b| unit.rounded(a.0.cost) == unit.rounded(b.0.cost)).map(level).collect();
        self.cut = cut.map(|why| (visits.len(), why));
        match measure {
            Some(measure) => self.fill_heat_map(job, Quantity::Measure(measure.span.text().to_owned()), kept, merge),
            None => self.fill_heat_map(
                job,
                if find.keep.is_some() { Quantity::Kept } else { Quantity::Distance },
                kept,
                i64::min,
            ),
        }
    }

    /// Lays the values of states out on the walker's board, if there is one.
    fn fill_heat_map<'n>(
        &mut self,
        job: &Job,
        quantity: Quantity,
        values: impl IntoIterator<Item = (&'n LogNode, i64)>,
        merge: fn(i64, i64) -> i64,
    ) -> Result<()> {
        let Some(map @ BoardMap { kinds, .. }) = self.outline.walker_board() else { return Ok(()) };
        job.meter.budget.reserve(kinds.len() * size_of::<i64>())?;
        let mut heat_map = HeatMap { quantity, values: vec![i64::MIN; kinds.len()], absent: i64::MIN };
        for (node, value) in values {
            let place = map.place(&node.state);
            heat_map.values[place] = heat_map.at(place).map_or(value, |known| merge(known, value));
        }
        self.heat_map = Some(heat_map);
        Ok(())
    }
}
