//! Sets up each search, and hands it to the fastest space that is proved to fit it.

mod negative_costs;

use std::borrow::Cow;
use std::cell::RefCell;

use foldhash::HashMap;

use super::inspect::Collector;
use super::{Engine, Setting, Stats, strategy};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::engine::reference::{Obstacle, Reference};
use crate::engine::walk::{Verdict, WalkEngine};
use crate::engine::{Choice, SpaceKind};
use crate::eval::{Frame, Rules, Scope, Solver};
use crate::job::aggregate::DepthHistogram;
use crate::job::conclusion::{Conclusion, conclude};
use crate::job::{Finding, Job, failure};
use crate::program::{Expr, FILE, Find, FindId, PuzzleId};
use crate::search::{Adjustment, Meter};
use crate::value::Value;
use crate::vocabulary::Family;

/// One thread's planner, with what it keeps from one search for the next.
pub(super) struct Planner<'a> {
    pub setting: &'a Setting<'a>,
    pub collector: RefCell<Option<Collector>>,
    warnings: RefCell<Vec<Diagnostic>>,
    /// Those of the searches that stand in expressions.
    inner_stats: RefCell<Option<Stats>>,
    /// Each space that the output in hand has used, and why.
    spaces: RefCell<Vec<(SpaceKind, Cow<'static, str>)>>,
    /// The searches of this case that have been tested for stopping short of a negative cost.
    probed: RefCell<Vec<FindId>>,
    /// That of the last plain aggregate of this case, and how it was taken.
    histogram: RefCell<Option<(DepthHistogram, Choice)>>,
    /// A search borrows them for as long as it runs, so one within it starts afresh.
    walks: RefCell<HashMap<PuzzleId, WalkEngine>>,
    #[cfg(feature = "jit")]
    natives: RefCell<crate::engine::native::NativeEngine>,
}

impl<'a> Planner<'a> {
    pub fn new(setting: &'a Setting<'a>) -> Self {
        Self {
            setting,
            collector: RefCell::default(),
            warnings: RefCell::default(),
            inner_stats: RefCell::default(),
            spaces: RefCell::default(),
            probed: RefCell::default(),
            histogram: RefCell::default(),
            walks: RefCell::default(),
            #[cfg(feature = "jit")]
            natives: RefCell::default(),
        }
    }

    pub fn begin_case(&self) {
        self.histogram.take();
        self.probed.borrow_mut().clear();
        self.warnings.take();
    }

    pub fn end_case(&self) {
        self.walks.borrow_mut().values_mut().for_each(WalkEngine::end_case);
        #[cfg(feature = "jit")]
        self.natives.borrow_mut().end_case();
    }

    pub fn warn(&self, warning: Diagnostic) {
        let mut warnings = self.warnings.borrow_mut();
        if !warnings.iter().any(|known| known.places() == warning.places()) {
            warnings.push(warning);
        }
    }

    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.warnings.take()
    }

    pub fn take_inner_stats(&self) -> Option<Stats> {
        self.spaces.borrow_mut().clear();
        self.inner_stats.take()
    }

    pub fn find<'p>(&self, id: FindId, scope: &Scope<'p>, frame: &Frame) -> Result<(Conclusion<'p>, Stats)> {
        let (find, started) = (&scope.program.finds[id.0], scope.budget.clock.elapsed());
        with_rules(find, scope, frame, |rules| {
            loop {
                let (strategy, why_strategy) = strategy::choose(rules, self.setting.options.strategy);
                let meter = Meter::new(scope.budget);
                let job = Job::new(id, rules, strategy, &meter, &self.setting.pool, &self.setting.options.tuning)?;
                let job = self.keeping_path(job);
                let answered = self.answer(&job);
                match rules.scale.adjust(meter.progress().states) {
                    _ if answered.as_ref().is_err_and(Diagnostic::is_limit) => {}
                    Adjustment::Repeat => continue,
                    Adjustment::Imprecise => self.warn(failure::rounded_costs(rules)),
                    Adjustment::None => {}
                }
                let (finding, choice) = answered.map_err(|error| failure::with_progress(error, &job))?;
                let why_strategy = meter.method().unwrap_or(why_strategy);
                let (Choice { space, why: why_space, bits }, progress) = (choice, meter.progress());
                let (states, moves, time) = (progress.states, progress.moves, scope.budget.clock.elapsed() - started);
                let stats = Stats {
                    strategy,
                    why_strategy,
                    space,
                    why_space,
                    technique: meter.take_technique(),
                    bits,
                    states,
                    moves,
                    time,
                };
                self.inspect(&job, &finding);
                self.warn_about(&job, &finding)?;
                let conclusion = conclude(find, rules, finding)?;
                break Ok((conclusion, self.with_other_spaces(stats)));
            }
        })
    }

    fn warn_about(&self, job: &Job, finding: &Finding) -> Result<()> {
        job.take_warnings().into_iter().for_each(|warning| self.warn(warning));
        let profile = job.rules.find.objective.profile();
        let ends_early = profile.family == Family::FirstGoal && profile.needs_least_costs;
        let may_be_wrong = ends_early && !job.rules.takes_negative_costs() && !matches!(finding, Finding::Nothing);
        if may_be_wrong && !self.probed.borrow().contains(&job.id) {
            self.probed.borrow_mut().push(job.id);
            negative_costs::warning(job.rules)?.into_iter().for_each(|warning| self.warn(warning));
        }
        Ok(())
    }

    /// Adds to the figures of a search the other spaces that its output has used.
    fn with_other_spaces(&self, mut stats: Stats) -> Stats {
        let mut spaces = self.spaces.borrow_mut();
        if spaces.iter().all(|(space, _)| *space != stats.space) {
            spaces.push((stats.space, stats.why_space.clone()));
        }
        for (space, why) in spaces.iter().filter(|(space, _)| *space != stats.space) {
            stats.why_space = format!("{}; another search ran on {space}: {why}", stats.why_space).into();
        }
        stats
    }

    /// Answers from the histogram of an earlier search if it can, and otherwise searches.
    fn answer(&self, job: &Job) -> Result<(Finding, Choice)> {
        if job.rules.find.puzzle != FILE {
            return self.search(job);
        }
        let known = self.histogram.borrow().clone().filter(|(histogram, _)| histogram.serves(job));
        if let Some((histogram, choice)) = known {
            let why = "an earlier search has counted these states".into();
            return Ok((Finding::DepthHistogram(histogram), Choice { why, ..choice }));
        }
        let (finding, choice) = self.search(job)?;
        if let Finding::DepthHistogram(histogram) = &finding
            && histogram.serves(job)
        {
            self.histogram.replace(Some((histogram.clone(), choice.clone())));
        }
        Ok((finding, choice))
    }

    pub fn search(&self, job: &Job) -> Result<(Finding, Choice)> {
        let is_fastest = self.setting.options.engine == Engine::Fastest;
        let no_walk = match is_fastest.then(|| self.walk(job)).transpose()? {
            Some(Ok(found)) => return Ok(found),
            Some(Err(reason)) => Some(reason),
            None => None,
        };
        let starts = job.starts(&|warning| self.warn(warning))?;
        let obstacle = match no_walk {
            None => Obstacle::Chosen("the caller asks for it"),
            #[cfg(not(feature = "jit"))]
            Some(_) => Obstacle::Chosen("it is no walk, and this build has no compiler"),
            #[cfg(feature = "jit")]
            Some(reason) => {
                let mut natives = self.natives.take();
                let found = natives.search(job, &starts, &|warning| self.warn(warning));
                self.natives.replace(natives);
                match found? {
                    Ok(completed) => {
                        let but =
                            completed.delegated.map(|part| format!("; but {}", part.reason())).unwrap_or_default();
                        let why = format!("the rules compile, and it is no walk, as {reason}{but}").into();
                        let (finding, bits) = (completed.finding, completed.bits);
                        return Ok((finding, Choice { space: SpaceKind::Native, why, bits: Some(bits) }));
                    }
                    Err(obstacle) => obstacle,
                }
            }
        };
        let (clock, named) =
            (&job.meter.budget.clock, |reason| format!("it ran on the slow reference evaluator: {reason}"));
        let started = clock.elapsed();
        let finding = job.solve(&Reference::new(job.rules, &starts.domains), &starts.states);
        let is_timed_out = finding.as_ref().is_err_and(|error| error.kind() == Code::TimeLimit);
        obstacle
            .warning(job, clock.elapsed() - started, is_timed_out)
            .into_iter()
            .for_each(|warning| self.warn(warning));
        let finding =
            finding.map_err(|error| if is_timed_out { error.with_note(named(obstacle.reason())) } else { error });
        Ok((finding?, Choice { space: SpaceKind::Reference, why: obstacle.reason(), bits: None }))
    }

    /// Runs a search on the Walk space, or tells why it is no walk.
    fn walk(&self, job: &Job) -> Result<Verdict<(Finding, Choice)>> {
        let puzzle = job.rules.find.puzzle;
        let mut walks = self.walks.borrow_mut().remove(&puzzle).unwrap_or_default();
        let found = walks.search(job, &|warning| self.warn(warning));
        self.walks.borrow_mut().insert(puzzle, walks);
        found
    }
}

impl Solver for Planner<'_> {
    fn solve(&self, id: FindId, scope: &Scope, frame: &Frame) -> Result<Value> {
        let (conclusion, stats) = self.find(id, scope, frame)?;
        self.inner_stats.replace(Some(stats.after(self.inner_stats.take())));
        conclusion.result.map(|(value, _)| value).ok_or_else(|| {
            Diagnostic::new(Code::NoResult, "this search found nothing, so the expression has no value")
                .at(&scope.program.finds[id.0].span, "no result")
                .with_help("say what stands for nothing with `else`, as in `else -1` or `else inf`")
        })
    }
}

/// Evaluates the `with` of a search, and lends the rules that result.
pub(super) fn with_rules<T>(
    find: &Find,
    scope: &Scope,
    frame: &Frame,
    body: impl FnOnce(&Rules) -> Result<T>,
) -> Result<T> {
    fn values<Id: Copy>(given: &[(Id, Expr)], scope: &Scope, frame: &Frame) -> Result<Vec<(Id, Value)>> {
        given.iter().map(|(id, value)| Ok((*id, scope.eval(value, &mut frame.clone())?))).collect()
    }
    let (params, firsts) = (values(&find.with_params, scope, frame)?, values(&find.with_firsts, scope, frame)?);
    let of_puzzle = (find.puzzle != scope.program.id).then(|| scope.of_puzzle(find.puzzle));
    let scope = of_puzzle.as_ref().unwrap_or(scope);
    let inner = (!params.is_empty()).then(|| scope.with_params(params));
    match &inner {
        Some(inner) => body(&Rules::new(inner, find, frame, firsts)?),
        None => body(&Rules::new(scope, find, frame, firsts)?),
    }
}
