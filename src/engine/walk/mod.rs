//! The Walk space: searches of a lone walker with constant steps. Where no path is asked for, a large board goes to the
//! bit kernels; all else runs over a lattice.

mod bits;
mod ground;
mod kernel;
mod proof;
mod space;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use proof::Verdict;

use super::{Choice, SpaceKind};
use crate::diagnostic::{Diagnostic, Result};
use crate::job::{Finding, Job};
use crate::program::PlaceList;
use crate::search::{Cost, Trace, Within};
use crate::value::{Shape, Value};
use crate::vocabulary::{Objective, Strategy};
use ground::{Ground, Starts};
use kernel::Measure;
use proof::{Area, Proofs, Question, Tiling, has_lone_walker};

const BY_LATTICE: &str = "a lone walker takes constant steps";
const BY_BITS: &str = "a lone walker takes constant steps, from 64 cells at a time";
const BY_RUNS: &str = "a lone walker takes constant steps, so cells join a region a run at a time";

/// A search that meets fewer than one in this many cells does not repay a pass over the board.
const NARROW: u64 = 64;

/// What one thread keeps from walk to walk.
#[derive(Default)]
pub struct Walks {
    proofs: Proofs,
    tiling: Option<Tiling>,
    ground: Option<Ground>,
}

/// One search that is proved to be a walk.
struct Walk<'a> {
    job: &'a Job<'a>,
    shape: Shape,
    tiles: &'a [u8],
    ground: &'a mut Ground,
    question: &'a Question,
    measure: Option<Measure<'a>>,
}

impl Walks {
    /// Lets go of the board, so that it is not held while the next is read.
    pub fn end_case(&mut self) {
        (self.tiling, self.ground) = (None, None);
    }

    /// Runs a search if it is a walk.
    pub fn search(&mut self, job: &Job, warn: &dyn Fn(Diagnostic)) -> Result<Verdict<(Finding, Choice)>> {
        if let Err(reason) = admits(job) {
            return Ok(Err(reason));
        }
        let (rules, budget, board) = (job.rules, job.meter.budget, job.rules.scope.board()?);
        let tiling = match self.tiling.take_if(|tiling| Arc::ptr_eq(&tiling.grid, &board)) {
            Some(tiling) => Ok(tiling),
            None => {
                self.end_case();
                Tiling::new(board, budget)?
            }
        };
        let tiling = match tiling {
            Ok(tiling) => self.tiling.insert(tiling),
            Err(reason) => return Ok(Err(reason)),
        };
        let (course, question) = match self.proofs.walk(job.id, rules, tiling) {
            Ok(proved) => proved,
            Err(reason) => return Ok(Err(reason)),
        };
        let (shape, tiles) = (tiling.grid.shape(), tiling.tiles());
        let measure = match question.measure.as_ref().map(|terms| Measure::new(shape, tiles, terms, budget)) {
            Some(None) => return Ok(Err("a sum along a ray may be too large")),
            measure => measure.flatten(),
        };
        let ground = match self.ground.take_if(|ground| Arc::ptr_eq(&ground.course, &course)) {
            Some(ground) => ground,
            None => Ground::new(course, shape, budget)?,
        };
        let mut walk = Walk { job, shape, tiles, ground: self.ground.insert(ground), question: &question, measure };
        let (finding, why) = if rules.find.objective == Objective::Regions {
            (walk.regions()?, BY_RUNS)
        } else {
            let is_listed = matches!(rules.start().and_then(|start| start.list.as_ref()), Some(PlaceList::Cells(_)));
            let start = if is_listed { None } else { self.proofs.start(job.id, rules, tiling).ok() };
            walk.run(start.as_deref(), warn)?
        };
        let bits = Some(shape.area().next_power_of_two().ilog2());
        Ok(Ok((finding, Choice { space: SpaceKind::Walk, why: why.into(), bits })))
    }
}

/// Rules out the searches that need a number at each state which only compiled code works out quickly.
fn admits(job: &Job) -> Verdict<()> {
    has_lone_walker(job.rules.scope.program)?;
    if job.within == Within::Deadline {
        return Err("`within` reads the walker's place");
    }
    if job.strategy.follows_estimate() && job.rules.estimate().is_some() {
        return Err("the search follows an `estimate`");
    }
    Ok(())
}

impl Walk<'_> {
    /// What the search finds, and how.
    fn run(&mut self, start: Option<&Area>, warn: &dyn Fn(Diagnostic)) -> Result<(Finding, &'static str)> {
        let mut starts = self.starts(start)?;
        if matches!(&starts, Starts::Few(places) if places.is_empty()) {
            // The reference evaluator says why there are none.
            self.job.starts(warn)?;
        }
        if self.bound() < 0 {
            starts = Starts::Few(Vec::new());
        }
        let found = match self.by_bits(&starts)? {
            Some(Finding::Answer(answer, best)) if self.job.trace() == Trace::Path => {
                let place = self.shape.index(best[0][0].cell()).expect("the walker is on the board");
                (self.by_lattice(starts, Some((answer, place)))?, BY_BITS)
            }
            Some(finding) => (finding, BY_BITS),
            None => (self.by_lattice(starts, None)?, BY_LATTICE),
        };
        self.ground.is_narrow = self.job.meter.progress().states < self.shape.area() as u64 / NARROW;
        Ok(found)
    }

    /// The most steps that `within` allows.
    fn bound(&self) -> Cost {
        if let Within::Fixed(bound) = self.job.within { bound } else { Cost::MAX }
    }

    /// Whether all that is asked is how few steps lead to a goal.
    fn asks_fewest_steps(&self) -> bool {
        let is_least = match self.job.rules.find.objective {
            Objective::Shortest => true,
            Objective::Any => self.job.strategy == Strategy::Bfs,
            _ => false,
        };
        is_least && self.job.trace() == Trace::Nothing
    }
}

fn fewest(steps: Option<Cost>) -> Finding {
    steps.map_or(Finding::Nothing, |steps| Finding::Answer(Value::Int(steps), Vec::new()))
}
