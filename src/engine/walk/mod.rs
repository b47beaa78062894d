//! The Walk space: searches of a lone walker with constant steps. Where no path is asked for, a large board goes to the
//! bit-parallel kernels; all else runs over a padded array of the board, the lattice.

mod bits;
mod board;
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
use crate::vocabulary::{Objective, Offers, Strategy};
use board::{PreparedBoard, StartCells};
use kernel::Measure;
use proof::{Area, Proofs, ProvedClauses, Tiling, has_lone_walker};

const BY_LATTICE: &str = "a lone walker takes constant steps";
const BY_BITS: &str = "a lone walker takes constant steps, from 64 cells at a time";
const BY_RUNS: &str = "a lone walker takes constant steps, so cells join a region a run at a time";

/// A search that visits fewer than one in this many cells is faster on the lattice than a pass over the board.
const NARROW: u64 = 64;

/// The Walk engine, with the proofs and the board that one thread caches between searches.
#[derive(Default)]
pub struct WalkEngine {
    proofs: Proofs,
    tiling: Option<Tiling>,
    prepared: Option<PreparedBoard>,
}

/// One search that is proved to be a walk.
struct Walk<'a> {
    job: &'a Job<'a>,
    shape: Shape,
    tiles: &'a [u8],
    prepared: &'a mut PreparedBoard,
    clauses: &'a ProvedClauses,
    measure: Option<Measure<'a>>,
}

impl WalkEngine {
    /// Frees the board before the next is read.
    pub fn end_case(&mut self) {
        (self.tiling, self.prepared) = (None, None);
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
        let (model, clauses) = match self.proofs.walk(job.id, rules, tiling) {
            Ok(proved) => proved,
            Err(reason) => return Ok(Err(reason)),
        };
        if model.has_repeats && rules.find.objective.profile().offers == Offers::Routes {
            return Ok(Err("a step is listed twice, which a count of paths must warn of"));
        }
        let (shape, tiles) = (tiling.grid.shape(), tiling.tiles());
        let measure = match clauses.measure.as_ref().map(|terms| Measure::new(shape, tiles, terms, budget)) {
            Some(None) => return Ok(Err("a sum along a ray may be too large")),
            measure => measure.flatten(),
        };
        let prepared = match self.prepared.take_if(|prepared| Arc::ptr_eq(&prepared.model, &model)) {
            Some(prepared) => prepared,
            None => PreparedBoard::new(model, shape, budget)?,
        };
        let mut walk = Walk { job, shape, tiles, prepared: self.prepared.insert(prepared), clauses: &clauses, measure };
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

/// Rules out the searches that need a number at each state which only compiled code evaluates quickly.
fn admits(job: &Job) -> Verdict<()> {
    has_lone_walker(job.rules.scope.program)?;
    if job.is_pruned() || job.rules.scope.program.has_ways() || job.rules.find.findings.remaining.is_some() {
        return Err("the search prunes states, counts `ways` or reads `remaining`");
    }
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
        if matches!(&starts, StartCells::Few(places) if places.is_empty()) {
            // The reference evaluator says why there are none.
            self.job.starts(warn)?;
        }
        if self.bound() < 0 {
            starts = StartCells::Few(Vec::new());
        }
        let found = match self.by_bits(&starts)? {
            Some(Finding::Answer(answer, best)) if self.job.trace() == Trace::Path => {
                let place = self.shape.index(best[0][0].cell()).expect("the walker is on the board");
                (self.by_lattice(starts, Some((answer, place)))?, BY_BITS)
            }
            Some(finding) => (finding, BY_BITS),
            None => (self.by_lattice(starts, None)?, BY_LATTICE),
        };
        self.prepared.is_narrow = self.job.meter.progress().states < self.shape.area() as u64 / NARROW;
        Ok(found)
    }

    /// The most steps that `within` allows.
    fn bound(&self) -> Cost {
        if let Within::Fixed(bound) = self.job.within { bound } else { Cost::MAX }
    }

    /// Whether all that is asked is how few steps lead to a goal, by breadth-first search.
    fn asks_fewest_steps(&self) -> bool {
        let ends_at_goal = matches!(self.job.rules.find.objective, Objective::Shortest | Objective::Any);
        ends_at_goal && self.job.strategy == Strategy::Bfs && self.job.trace() == Trace::Nothing
    }
}

fn fewest(steps: Option<Cost>) -> Finding {
    steps.map_or(Finding::Nothing, |steps| Finding::Answer(Value::Int(steps), Vec::new()))
}
