//! What pictures, replays and reasons are made from. A search is looked into only after it has found its answer, so
//! nothing here can change a result, and the fast spaces carry no instruments.

#[cfg(feature = "cli")]
mod game;
mod record;
mod recorder;
mod route;
mod scene;
mod stage;
mod turn;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[cfg(feature = "cli")]
pub use game::{Choice, Game, Hint, Position, Verdict, play};
pub use record::{Record, Tally};
pub use route::Route;
pub use scene::{Field, Level, Meaning, Scene};
pub use stage::{Feature, Plan, Role, Stage, cells_in};
pub use turn::{Obstacle, Refusal};

use super::planner::Planner;
use crate::diagnostic::{Result, Span};
use crate::job::{Finding, Job};
use crate::program::{FindId, Output};
use crate::value::{Value, quoted};
use crate::vocabulary::Strategy;

/// The most searches that one run looks into, and the most of them for one `print`.
pub const MAX_SEARCHES: usize = 12;
pub const MAX_SEARCHES_A_PRINT: usize = 4;

/// What a caller wants to see of the searches of one run.
#[derive(Debug, Default)]
pub struct Inspection {
    wants: Wants,
    seen: AtomicUsize,
    passed_over: AtomicUsize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Wants {
    pub scene: bool,
    pub record: bool,
    /// The most states that the reference evaluator follows for either.
    pub max_states: usize,
}

impl Inspection {
    pub fn new(wants: Wants) -> Self {
        Self { wants, ..Self::default() }
    }

    /// How many searches came after the last that there was room for.
    pub fn passed_over(&self) -> usize {
        self.passed_over.load(Relaxed)
    }

    /// While this holds, cases must be solved in order, so that the same searches are seen on every run.
    pub(super) fn has_room(&self) -> bool {
        self.seen.load(Relaxed) < MAX_SEARCHES
    }
}

/// What was seen of one search.
#[derive(Debug)]
pub struct Sight {
    pub case: usize,
    pub find: Span,
    /// The objective, with its expression: `max kills`.
    pub question: String,
    pub answer: Answer,
    pub strategy: Strategy,
    pub scene: Option<Scene>,
    pub record: Option<Record>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Answer {
    Nothing,
    Quoted(String),
    /// That of `distances`, which only a picture can show.
    Everywhere,
}

/// The searches of the output that is being worked out.
#[derive(Default)]
pub(super) struct Lookout {
    /// A `find` statement shows only itself, whatever other searches it needs.
    only: Option<FindId>,
    sights: Vec<Result<Sight>>,
}

impl Planner<'_> {
    pub(super) fn look_out_for(&self, output: &Output) {
        if self.setting.options.inspection.is_some() {
            let only = if let Output::Find(id) = output { Some(*id) } else { None };
            self.lookout.replace(Some(Lookout { only, sights: Vec::new() }));
        }
    }

    pub(super) fn take_sights(&self) -> Vec<Result<Sight>> {
        self.lookout.take().map(|lookout| lookout.sights).unwrap_or_default()
    }

    /// Looks into a search that has ended, if that is wanted.
    pub(super) fn inspect(&self, job: &Job, finding: &Finding) {
        let Some(inspection) = self.setting.options.inspection else { return };
        // It stays taken meanwhile, so the searches that looking itself sets off are not seen.
        let Some(mut lookout) = self.lookout.take() else { return };
        if lookout.only.is_none_or(|id| id == job.id) {
            if inspection.has_room() && lookout.sights.len() < MAX_SEARCHES_A_PRINT {
                inspection.seen.fetch_add(1, Relaxed);
                lookout.sights.push(self.sight(job, finding, inspection.wants));
            } else {
                inspection.passed_over.fetch_add(1, Relaxed);
            }
        }
        self.lookout.replace(Some(lookout));
    }

    fn sight(&self, job: &Job, finding: &Finding, wants: Wants) -> Result<Sight> {
        let (find, starts) = (job.rules.find, job.rules.starts()?.states);
        let subject = recorder::Subject { job, starts: &starts, max_states: wants.max_states };
        let measure = find.measure.as_ref().map(|measure| format!(" {}", measure.span.text()));
        Ok(Sight {
            case: job.rules.scope.case.number,
            find: find.span.clone(),
            question: format!("{}{}", find.objective, measure.unwrap_or_default()),
            answer: answer(job, finding)?,
            strategy: job.strategy,
            scene: wants.scene.then(|| self.scene(&subject, finding)).transpose()?,
            record: wants.record.then(|| subject.replay()).transpose()?,
        })
    }
}

fn answer(job: &Job, finding: &Finding) -> Result<Answer> {
    let value = match finding {
        Finding::Nothing => None,
        Finding::Answer(value, _) => Some(value.clone()),
        Finding::Paths(count, _) => Some(Value::Int(*count)),
        Finding::Regions(count, _) => Some(Value::Int(*count as i64)),
        Finding::DepthHistogram(histogram) => histogram.answer(job.rules)?,
        Finding::Distances(_) => return Ok(Answer::Everywhere),
    };
    Ok(value.map_or(Answer::Nothing, |value| Answer::Quoted(quoted(&value))))
}

/// `None` for a mistake. A picture reads what the search had no need to, and that must raise no error.
fn unless_mistaken<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(mistake) if !mistake.is_limit() => Ok(None),
        result => result.map(Some),
    }
}
