//! One search run again under one strategy, with all that a replay shows of it.

use super::recorder::{Recorder, Rerun, RerunOptions, traverse};
use super::{LabelledPath, SearchLog, ignoring_mistakes};
use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::job::aggregate::Standing;
use crate::job::{Finding, Job, query_value};
use crate::program::Find;
use crate::search::{Cost, Found, Meter, StateQuery, Trace};
use crate::value::Value;
use crate::vocabulary::{Family, Objective, Strategy};

/// How many visits, spread evenly, can be shown besides the detailed ones.
const MAX_SAMPLED_VISITS: usize = 1_000;

#[derive(Debug)]
pub struct Replay {
    pub strategy: Strategy,
    /// The order of the log. It differs from `strategy` where the search walks every path.
    pub order: Strategy,
    /// Whether a search for the shortest path is run as `find any`, since the strategy cannot promise one.
    pub is_relaxed: bool,
    pub log: SearchLog,
    /// The way to the goal that it found, under another strategy than that which gave the answer.
    pub path: Option<LabelledPath>,
    /// The `estimate` at each detailed node, if the strategy follows one.
    pub estimates: Vec<i64>,
    /// For `max` and `min`, the objective at each visit. It is `None` where `where` drops the state.
    pub measures: Vec<Option<Value>>,
}

impl Replay {
    /// The visits that can be shown besides the detailed ones, in order. They include the last.
    pub fn sampled_visits(&self) -> impl Iterator<Item = usize> + use<> {
        evenly(self.log.visits.len(), MAX_SAMPLED_VISITS)
    }

    /// The states of the detailed nodes and of the sampled visits.
    pub(super) fn shown_states(&self) -> impl Iterator<Item = &State> {
        let nodes = (0..self.log.detailed_nodes).chain(self.sampled_visits().map(|visit| self.log.visits[visit].node));
        nodes.map(|node| &self.log.nodes[node].state)
    }
}

/// The strategies under which a search can be replayed. `own` is that which gave the answer.
pub(super) fn strategies(find: &Find, own: Strategy) -> Vec<Strategy> {
    let relaxes = |strategy| find.objective == Objective::Shortest && matches!(strategy, Strategy::Bfs | Strategy::Dfs);
    Strategy::ALL
        .iter()
        .copied()
        .filter(|&strategy| strategy == own || find.is_compared_under(strategy) || relaxes(strategy))
        .collect()
}

impl Rerun<'_> {
    /// The log of the search itself, and the way to the goal that it found. Where the search walks every path, or joins
    /// cells, it is the log of a traversal that meets the same states.
    pub fn log(&self, strategy: Strategy, is_for_replay: bool) -> Result<(SearchLog, Option<Vec<State>>)> {
        let (objective, order) = (self.job.rules.find.objective, self.order(strategy));
        let options = RerunOptions { is_for_replay, ends_at_goals: self.walks_all_paths(), ..RerunOptions::new(order) };
        let (mut log, way) = self.follow(options, |search, recorder| match objective.family() {
            Family::FirstGoal | Family::Aggregate if self.job.is_pruned() => self.pruned(order, search.meter, recorder),
            Family::FirstGoal => search.reach_goal(order, Trace::Path),
            Family::Regions => recorder.flood(search, self.job.open_places()?).map(|()| None),
            _ => traverse(search, order).map(|()| None),
        })?;
        if log.cut.is_none() && !self.walks_all_paths() && objective != Objective::Regions {
            log.states = log.entered;
        }
        Ok((log, way.flatten().map(|(_, states)| states)))
    }

    pub fn replay(&self, strategy: Strategy) -> Result<Replay> {
        let (rules, order) = (self.job.rules, self.order(strategy));
        let (mut log, way) = self.log(strategy, true)?;
        // Breadth-first search expands a batch of states before it tests what they led to. The rest of the batch
        // has no part in the result.
        let goal = way.as_ref().and_then(|way| log.nodes.iter().find(|node| way.last() == Some(&node.state)));
        if let Some(time) = goal.map(|goal| goal.met).filter(|_| order == Strategy::Bfs) {
            log.truncate(time);
            log.cut = None;
        }
        let estimate = |state| Ok(ignoring_mistakes(query_value(rules, StateQuery::Estimate, state))?.unwrap_or(0));
        let estimated = log.nodes[..log.detailed_nodes].iter().filter(|_| order.follows_estimate());
        let estimates = estimated.map(|node| estimate(&node.state)).collect::<Result<_>>()?;
        let way = way.filter(|_| strategy != self.job.strategy);
        Ok(Replay {
            strategy,
            order,
            is_relaxed: !rules.find.accepted.contains(&strategy) && strategy != self.job.strategy,
            path: way.map(|way| LabelledPath::along(way, rules)).transpose()?,
            estimates,
            measures: measures(&log, rules)?,
            log,
        })
    }

    /// Runs the search itself, and gives the path to its goal.
    fn pruned(
        &self,
        strategy: Strategy,
        meter: &Meter,
        recorder: &Recorder,
    ) -> Found<Option<(Cost, Vec<State>)>, State> {
        let Job { id, rules, pool, tuning, .. } = *self.job;
        let mut again = Job::new(id, rules, strategy, meter, pool, tuning)?;
        (again.least_trace, again.audits) = (Trace::Path, false);
        Ok(match again.search(recorder, self.starts)? {
            Finding::Answer(_, states) if rules.find.objective.is_about_paths() => Some((0, states)),
            _ => None,
        })
    }

    fn walks_all_paths(&self) -> bool {
        self.job.rules.find.objective.family() == Family::AllPaths
    }

    fn order(&self, strategy: Strategy) -> Strategy {
        if self.walks_all_paths() { self.path_order() } else { strategy }
    }
}

fn measures(log: &SearchLog, rules: &Rules) -> Result<Vec<Option<Value>>> {
    let find = rules.find;
    // `on_shortest` and `remaining` are known only once the search has ended.
    let is_watched = matches!(find.objective, Objective::Max | Objective::Min)
        && find.findings.on_shortest.or(find.findings.remaining).is_none();
    let Some(measure) = find.measure.as_ref().filter(|_| is_watched) else { return Ok(Vec::new()) };
    let at = |node: usize| {
        let node = &log.nodes[node];
        let read = |clause| ignoring_mistakes(Standing::at(node.cost).evaluate(rules, clause, &node.state));
        let is_kept = find.keep.as_ref().map(read).transpose()?.is_none_or(|keep| keep == Some(Value::Bool(true)));
        if is_kept { read(measure) } else { Ok(None) }
    };
    log.visits.iter().map(|visit| at(visit.node)).collect()
}

/// All of `0..count` or, if that is more than `max`, as many spread evenly from the first to the last.
pub fn evenly(count: usize, max: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(max.max(2)) as u64;
    (0..taken).map(move |index| (index * (count as u64 - 1) / (taken - 1).max(1)) as usize)
}
