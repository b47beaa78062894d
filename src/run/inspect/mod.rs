//! The data behind pictures, replays, `--why` and `play`. A search is inspected only after it has found its answer, so
//! nothing here can change an answer, and the fast engines need no instrumentation.

mod attempts;
mod game;
mod log;
mod log_builder;
mod outline;
mod path;
mod recorder;
mod replay;
mod scene;
mod setup;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub use attempts::{MoveName, Reason, Refusal, RefusalCause};
pub use game::{Game, GameState, Hint, LegalMove, SolutionCheck, play};
pub use log::{LoggedMove, MoveFate, RuleCounts, SearchLog};
pub use outline::{BoardMap, CellKind, StateOutline, VariableRole, cells_in};
pub use path::LabelledPath;
pub use replay::{Replay, evenly};
pub use scene::{DistanceCount, HeatMap, Quantity, Scene};
#[cfg(feature = "playground")]
pub use setup::board_map;

use super::planner::Planner;
use crate::diagnostic::{Result, Span};
use crate::job::{Finding, Job};
use crate::program::{FindId, Output};
use crate::search::Trace;
use crate::value::{Value, quoted};
use crate::vocabulary::{Family, Objective, Strategy};

/// The most searches that one run inspects, and the most of them for one `print`.
pub const MAX_SEARCHES: usize = 12;
pub const MAX_SEARCHES_A_PRINT: usize = 4;

/// What to gather about the searches of one run, and how many have been inspected.
#[derive(Debug)]
pub struct Inspection {
    options: InspectionOptions,
    seen: AtomicUsize,
    skipped: AtomicUsize,
}

#[derive(Clone, Debug)]
pub struct InspectionOptions {
    pub scene: bool,
    pub log: bool,
    /// Replay each search under those of these strategies that suit it or, if none does, under its own.
    pub replays: Option<Vec<Strategy>>,
    pub limit: StateLimit,
    /// Whether a search for a path keeps it at once. That spares a second search, but the first needs more memory.
    pub keeps_paths: bool,
}

/// The most states that the reference evaluator follows.
#[derive(Clone, Copy, Debug)]
pub struct StateLimit {
    pub states: usize,
    /// What the front end's user is told when it is reached.
    pub reason: &'static str,
}

impl Inspection {
    pub fn new(options: InspectionOptions) -> Self {
        Self { options, seen: 0.into(), skipped: 0.into() }
    }

    /// How many searches were not inspected because a limit on their number was reached.
    pub fn skipped(&self) -> usize {
        self.skipped.load(Relaxed)
    }

    /// While this holds, cases must be solved in order, so that the same searches are seen on every run.
    pub(super) fn has_room(&self) -> bool {
        self.seen.load(Relaxed) < MAX_SEARCHES
    }
}

/// What was gathered about one search.
#[derive(Debug)]
pub struct Observation {
    pub case: usize,
    pub find: Span,
    /// The objective, with its expression: `max kills`.
    pub question: String,
    pub answer: Answer,
    pub objective: Objective,
    /// The strategy that gave the answer, and all under which the search can be replayed.
    pub strategy: Strategy,
    pub strategies: Vec<Strategy>,
    pub scene: Option<Scene>,
    pub log: Option<SearchLog>,
    pub replays: Vec<Replay>,
}

impl Observation {
    /// Whether the search ends at the first goal that it reaches.
    pub fn seeks_goal(&self) -> bool {
        self.objective.family() == Family::FirstGoal
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Nothing,
    Quoted(String),
    /// That of `distances`, which only a picture can show.
    Everywhere,
}

/// Gathers the observations of the `find` or `print` that is being evaluated.
#[derive(Default)]
pub(super) struct Collector {
    /// A `find` statement shows only itself, whatever other searches it needs.
    only: Option<FindId>,
    observations: Vec<Result<Observation>>,
}

impl Collector {
    fn wants(&self, job: &Job) -> bool {
        self.only.is_none_or(|id| id == job.id)
    }

    fn has_room(&self, inspection: &Inspection) -> bool {
        inspection.has_room() && self.observations.len() < MAX_SEARCHES_A_PRINT
    }
}

impl Planner<'_> {
    pub(super) fn collect_for(&self, output: &Output) {
        if self.setting.options.inspection.is_some() {
            let only = if let Output::Find(id) = output { Some(*id) } else { None };
            self.collector.replace(Some(Collector { only, observations: Vec::new() }));
        }
    }

    pub(super) fn take_observations(&self) -> Vec<Result<Observation>> {
        self.collector.take().map(|collector| collector.observations).unwrap_or_default()
    }

    /// Has a search keep its path, if its picture will need that and the inspection allows it.
    pub(super) fn keeping_path<'j>(&self, mut job: Job<'j>) -> Job<'j> {
        if let Some(inspection) = self.setting.options.inspection.filter(|it| it.options.keeps_paths)
            && self.collector.borrow().as_ref().is_some_and(|it| it.wants(&job) && it.has_room(inspection))
            && matches!(job.rules.find.objective, Objective::Shortest | Objective::Any | Objective::Longest)
        {
            job.least_trace = Trace::Path;
        }
        job
    }

    /// Inspects a search that has ended, if that is wanted.
    pub(super) fn inspect(&self, job: &Job, finding: &Finding) {
        let Some(inspection) = self.setting.options.inspection else { return };
        // It stays taken meanwhile, so that searches started by the inspection itself are not collected.
        let Some(mut collector) = self.collector.take() else { return };
        if collector.wants(job) {
            if collector.has_room(inspection) {
                inspection.seen.fetch_add(1, Relaxed);
                collector.observations.push(self.observation(job, finding, &inspection.options));
            } else {
                inspection.skipped.fetch_add(1, Relaxed);
            }
        }
        self.collector.replace(Some(collector));
    }

    fn observation(&self, job: &Job, finding: &Finding, options: &InspectionOptions) -> Result<Observation> {
        let (find, starts) = (job.rules.find, job.rules.starts()?.states);
        let rerun = recorder::Rerun { job, starts: &starts, limit: options.limit };
        let strategies = replay::strategies(find, job.strategy);
        let replayed = options.replays.as_ref().map_or_else(Vec::new, |wanted| {
            let suited: Vec<_> = wanted.iter().copied().filter(|strategy| strategies.contains(strategy)).collect();
            if suited.is_empty() { vec![job.strategy] } else { suited }
        });
        let mut scene = options.scene.then(|| self.scene(&rerun, finding)).transpose()?;
        let replays: Vec<_> = replayed.into_iter().map(|strategy| rerun.replay(strategy)).collect::<Result<_>>()?;
        scene.iter_mut().try_for_each(|scene| scene.draw(&replays, job.rules))?;
        let measure = find.measure.as_ref().map(|measure| format!(" {}", measure.span.text()));
        Ok(Observation {
            case: job.rules.scope.case.number,
            find: find.span.clone(),
            question: format!("{}{}", find.objective, measure.unwrap_or_default()),
            answer: answer(job, finding)?,
            objective: find.objective,
            strategy: job.strategy,
            strategies,
            scene,
            log: options.log.then(|| rerun.log(job.strategy, false)).transpose()?.map(|(log, _)| log),
            replays,
        })
    }
}

fn answer(job: &Job, finding: &Finding) -> Result<Answer> {
    let value = match finding {
        Finding::Nothing => None,
        Finding::Answer(..) if job.rules.find.objective.family() == Family::Distances => return Ok(Answer::Everywhere),
        Finding::Answer(value, _) | Finding::Traced(value, _) => Some(value.clone()),
        Finding::Paths(count, _) => Some(Value::Int(*count)),
        Finding::Regions(count, _) => Some(Value::Int(*count as i64)),
        Finding::DepthHistogram(histogram) => histogram.answer(job.rules)?,
        Finding::Distances(_) => return Ok(Answer::Everywhere),
    };
    Ok(value.map_or(Answer::Nothing, |value| Answer::Quoted(quoted(&value))))
}

/// `None` for a mistake. A picture reads what the search had no need to, and that must raise no error.
fn ignoring_mistakes<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(mistake) if !mistake.is_limit() => Ok(None),
        result => result.map(Some),
    }
}
