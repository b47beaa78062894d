//! What a picture shows of a search. A path, a best state, distances and regions come from the space that gave the
//! answer, so they agree with it at any size. What a search only counts is met again by the reference evaluator.

use super::record::{Node, Record};
use super::recorder::{Manner, Subject, traverse};
use super::{Plan, Route, Stage, unless_mistaken};
use crate::diagnostic::Result;
use crate::eval::State;
use crate::job::aggregate;
use crate::job::{Finding, Job};
use crate::program::Expr;
use crate::run::planner::Planner;
use crate::search::{Cost, Meter, Trace};
use crate::value::{List, Type, Value};
use crate::vocabulary::{Objective, Strategy};

#[derive(Debug)]
pub struct Scene {
    pub stage: Stage,
    pub route: Option<Route>,
    /// Whether the route only stands for the many paths that were counted.
    pub is_sample: bool,
    pub field: Option<Field>,
    /// The state that `max` or `min` reports.
    pub best: Option<State>,
    /// The states that count, by their least cost.
    pub levels: Vec<Level>,
    /// Where the field and the levels leave states out: how many they have, and why no more.
    pub cut: Option<(usize, String)>,
}

/// A number for each cell of the board or, without a walker, for each value of the only variable.
#[derive(Debug)]
pub struct Field {
    pub meaning: Meaning,
    values: Vec<i64>,
    /// What stands in `values` where there is none.
    absent: i64,
}

#[derive(Debug)]
pub enum Meaning {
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
pub struct Level {
    pub cost: Cost,
    pub states: usize,
    pub first: State,
}

impl Field {
    pub fn at(&self, place: usize) -> Option<i64> {
        self.values.get(place).copied().filter(|&value| value != self.absent)
    }
}

impl Planner<'_> {
    pub(super) fn scene(&self, subject: &Subject, finding: &Finding) -> Result<Scene> {
        let (job, rules) = (subject.job, subject.job.rules);
        let stage = Stage::of(rules, subject.starts.first())?;
        let mut scene =
            Scene { stage, route: None, is_sample: false, field: None, best: None, levels: Vec::new(), cut: None };
        let whole = |meaning, values: &[i64]| {
            rules.scope.budget.reserve(size_of_val(values))?;
            Ok(Some(Field { meaning, values: values.to_vec(), absent: -1 }))
        };
        match (rules.find.objective, finding) {
            (Objective::Regions, _) => {
                if let Finding::Regions(_, region) = self.search_again(job, Trace::Path)? {
                    scene.field = whole(Meaning::Region, &region)?;
                }
            }
            (_, Finding::Distances(costs)) => {
                let values = rules.domains()[0].listed().filter(|_| !rules.scope.program.has_walker);
                scene.field = whole(values.map_or(Meaning::Distance, Meaning::DistanceOf), costs)?;
            }
            (Objective::Shortest | Objective::Any | Objective::Longest, Finding::Answer(..)) => {
                scene.route = Some(Route::along(self.way(job, finding, Trace::Path)?, rules)?);
            }
            (Objective::Max | Objective::Min, _) => {
                let is_cell_enough = scene.stage.has_lone_walker() && job.trace() != Trace::Path;
                let way = self.way(job, finding, if is_cell_enough { Trace::End } else { Trace::Path })?;
                scene.best = way.last().cloned();
                scene.route = (!is_cell_enough && !way.is_empty()).then(|| Route::along(way, rules)).transpose()?;
                scene.survey(subject)?;
            }
            (_, Finding::Paths(_, routes)) => scene.paths(subject, routes.sample.as_ref())?,
            _ => scene.survey(subject)?,
        }
        Ok(scene)
    }

    /// As much of the path to the last or best state as is wanted, whether or not the search kept it.
    fn way(&self, job: &Job, finding: &Finding, trace: Trace) -> Result<Vec<State>> {
        let is_kept =
            job.trace() >= trace || job.rules.find.objective == Objective::Longest || job.strategy.follows_estimate();
        Ok(match finding {
            Finding::Nothing => Vec::new(),
            Finding::Answer(_, states) if is_kept && !states.is_empty() => states.clone(),
            _ => match self.search_again(job, trace)? {
                Finding::Answer(_, states) => states,
                _ => Vec::new(),
            },
        })
    }

    fn search_again(&self, job: &Job, trace: Trace) -> Result<Finding> {
        let meter = Meter::new(job.meter.budget);
        let mut again = Job::new(job.id, job.rules, job.strategy, &meter, job.pool)?;
        again.least_trace = trace;
        self.search(&again).map(|(finding, _)| finding)
    }
}

impl Scene {
    /// One of the paths that were counted and, of shortest paths, the states on any.
    fn paths(&mut self, subject: &Subject, listed: Option<&Vec<State>>) -> Result<()> {
        let (job, is_shortest) = (subject.job, subject.job.rules.find.objective == Objective::ShortestPaths);
        let order = if is_shortest { job.strategy } else { subject.path_order() };
        let (record, way) = subject.follow(Manner::new(order), |search, _| search.reach_goal(order, Trace::Path))?;
        let Some(states) = listed.cloned().or(way.flatten().map(|(_, states)| states)) else {
            return self.survey(subject);
        };
        (self.route, self.is_sample) = (Some(Route::along(states, job.rules)?), true);
        if is_shortest && record.cut.is_none() && self.stage.walked().is_some() {
            let (record, on_any) = subject.follow(Manner::new(Strategy::Dijkstra), |search, _| search.on_shortest())?;
            if let Some(on_any) = on_any.filter(|_| record.cut.is_none()) {
                let nodes = record.nodes.iter().filter(|node| on_any.contains(&node.state));
                self.spread(job, Meaning::OnShortest, nodes.map(|node| (node, node.cost)), i64::min)?;
            }
        }
        Ok(())
    }

    /// The states that can be reached and that `where` keeps, each with its measure or else its least cost.
    fn survey(&mut self, subject: &Subject) -> Result<()> {
        let (job, find, manner) = (subject.job, subject.job.rules.find, Manner::new(Strategy::Dijkstra));
        let (Record { nodes, visits, mut cut, .. }, _) =
            subject.follow(manner, |search, _| traverse(search, manner.order))?;
        let mut on_shortest = hashbrown::HashSet::new();
        if find.findings.on_shortest.is_some() {
            let (record, found) = subject.follow(manner, |search, _| search.on_shortest())?;
            (on_shortest, cut) = (found.unwrap_or_default(), cut.or(record.cut));
        }
        let read = |clause: &Expr, node: &Node| {
            unless_mistaken(aggregate::at(job.rules, clause, &node.state, node.cost, on_shortest.contains(&node.state)))
        };
        let merge: fn(i64, i64) -> i64 = match find.objective {
            Objective::Max => i64::max,
            Objective::Sum => i64::saturating_add,
            _ => i64::min,
        };
        let is_one_a_cell = find.objective != Objective::Each || self.stage.has_lone_walker();
        let measure = find.measure.as_ref().filter(|measure| measure.ty == Type::Int && is_one_a_cell);
        let mut kept = Vec::new();
        for node in visits.iter().map(|visit| &nodes[visit.node]) {
            if find.keep.as_ref().map_or(Ok(Some(Value::Bool(true))), |keep| read(keep, node))?
                == Some(Value::Bool(true))
            {
                let value = measure.map_or(Ok(Some(Value::Int(node.cost))), |measure| read(measure, node))?;
                kept.extend(value.map(|value| (node, value.int())));
            }
        }
        let level = |level: &[(&Node, i64)]| {
            let (first, _) = level[0];
            Level { cost: first.cost, states: level.len(), first: first.state.clone() }
        };
        self.levels = kept.chunk_by(|a, b| a.0.cost == b.0.cost).map(level).collect();
        self.cut = cut.map(|why| (visits.len(), why));
        match measure {
            Some(measure) => self.spread(job, Meaning::Measure(measure.span.text().to_owned()), kept, merge),
            None => {
                self.spread(job, if find.keep.is_some() { Meaning::Kept } else { Meaning::Distance }, kept, i64::min)
            }
        }
    }

    /// Lays the values of states out on the walker's board, if there is one.
    fn spread<'n>(
        &mut self,
        job: &Job,
        meaning: Meaning,
        values: impl IntoIterator<Item = (&'n Node, i64)>,
        merge: fn(i64, i64) -> i64,
    ) -> Result<()> {
        let Some(plan @ Plan { features, .. }) = self.stage.walked() else { return Ok(()) };
        job.meter.budget.reserve(features.len() * size_of::<i64>())?;
        let mut field = Field { meaning, values: vec![i64::MIN; features.len()], absent: i64::MIN };
        for (node, value) in values {
            let place = plan.place(&node.state);
            field.values[place] = field.at(place).map_or(value, |known| merge(known, value));
        }
        self.field = Some(field);
        Ok(())
    }
}
