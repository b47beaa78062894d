//! Runs a search on the Native space.

use std::sync::Arc;

use super::Compiled;
use super::bailout::Bailout;
use super::compiler::Compiler;
use super::error::{Lowered, LoweringError};
use super::reuse::Fingerprint;
use super::space::NativeSpace;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::reference::Obstacle;
use crate::eval::{Rules, Starts, State};
use crate::job::{Finding, Job, Packing, failure};
use crate::program::FindId;
use crate::search::SearchError;
use crate::vocabulary::{Objective, Strategy};

/// What one thread keeps of each `find` from one search to the next.
#[derive(Default)]
pub struct NativeEngine {
    compilers: foldhash::HashMap<FindId, Compiler>,
    /// The latest code of this case, and what it took from around its search.
    reusable: foldhash::HashMap<FindId, (Arc<Compiled>, Fingerprint)>,
}

/// A search that has run to its end on compiled code.
pub struct Completed {
    pub finding: Finding,
    /// Of a state.
    pub bits: u32,
    /// What the code left to the reference evaluator, if anything.
    pub delegated: Option<Obstacle>,
}

/// One try at a search.
struct SearchAttempt {
    ending: Result<std::result::Result<Finding, Bailout>>,
    /// In states.
    work: u64,
    evaluations: u64,
}

impl NativeEngine {
    pub fn end_case(&mut self) {
        self.reusable.clear();
    }

    /// Runs the search, or tells why the reference evaluator must.
    pub fn search(
        &mut self,
        job: &Job,
        starts: &Starts,
        warn: &dyn Fn(Diagnostic),
    ) -> Result<std::result::Result<Completed, Obstacle>> {
        loop {
            let compiled = match self.compiled(job, starts) {
                Ok(compiled) => compiled,
                Err(LoweringError::Limit(limit)) => return Err(limit),
                Err(LoweringError::Unsupported { what, span }) => return Ok(Err(Obstacle::Uncompiled(what, span))),
                Err(LoweringError::TooLarge) => return Ok(Err(Obstacle::Uncompiled("rules this large", None))),
            };
            let compiler = self.compilers.entry(job.id).or_default();
            let attempt = match compiled.width() {
                1 => attempt::<1>,
                2 => attempt::<2>,
                4 => attempt::<4>,
                8 => attempt::<8>,
                _ => attempt::<32>,
            };
            let SearchAttempt { ending, work, evaluations } = attempt(job, &compiled, starts, compiler);
            let delegated = compiled.delegated();
            delegated.iter().filter_map(|part| part.partial_warning(job, evaluations)).for_each(warn);
            let bailout = match ending? {
                Ok(finding) => {
                    compiler.note_search(&compiled, work, job.tuning);
                    return Ok(Ok(Completed { finding, bits: compiled.bits(), delegated }));
                }
                Err(bailout) => bailout,
            };
            job.meter.restart();
            match bailout {
                Bailout::RangeExceeded => compiler.widen(),
                Bailout::Misspeculated => compiler.give_up_speculation(),
                Bailout::Outgrown if compiled.is_quick => compiler.give_up_quick_code(),
                _ => compiler.note_search(&compiled, work, job.tuning),
            }
            if let Some(obstacle) = bailout.obstacle() {
                return Ok(Err(obstacle));
            }
            self.reusable.remove(&job.id);
        }
    }

    fn compiled(&mut self, job: &Job, starts: &Starts) -> Lowered<Arc<Compiled>> {
        if let Some((known, fingerprint)) = self.reusable.remove(&job.id)
            && known.fits(job.rules, starts)
            && known.surroundings.fingerprint(job.rules) == fingerprint
        {
            self.reusable.insert(job.id, (Arc::clone(&known), fingerprint));
            return Ok(known);
        }
        let walks_paths = job.strategy == Strategy::Idastar
            || matches!(job.rules.find.objective, Objective::Paths | Objective::Longest);
        let compiled =
            self.compilers.entry(job.id).or_default().compile(job.rules, starts, !walks_paths, job.tuning)?;
        self.reusable.insert(job.id, (Arc::clone(&compiled), compiled.surroundings.fingerprint(job.rules)));
        Ok(compiled)
    }
}

fn attempt<const N: usize>(job: &Job, compiled: &Compiled, starts: &Starts, compiler: &Compiler) -> SearchAttempt {
    let space = NativeSpace::<N>::new(compiled, job, compiler.allowance(compiled, job.tuning), &compiler.improver);
    let search = || {
        job.meter.budget.reserve(starts.states.len() * size_of::<[u64; N]>())?;
        let packed: Vec<_> = starts.states.iter().map(|state| space.packed(state)).collect();
        Ok(match job.search(&space, &packed).map_err(|error| error.map(|state| space.unpack(&state))) {
            Ok(finding) => Ok(finding),
            Err(SearchError::Abandoned) => Err(space.bailout()),
            Err(SearchError::FailedMove(state)) => Err(cause_of_fault(&state, compiled, compiler, job.rules)?),
            Err(error) => Err(failure::replayed(error, job.rules).map_or(Ok(false_alarm(compiled)), Err)?),
        })
    };
    SearchAttempt { ending: search(), work: space.work(), evaluations: space.evaluations() }
}

/// Tries the moves of a state on the reference evaluator, which fails with the user's error if there is one.
fn cause_of_fault(state: &State, compiled: &Compiled, compiler: &Compiler, rules: &Rules) -> Result<Bailout> {
    let mut moves = Vec::new();
    rules.moves(state, &mut moves, &mut ())?;
    // A proved range holds only where the code has no fault, and proving it again would not widen it.
    let all_fit = !compiler.ranges.are_guessed || moves.iter().all(|taken| compiled.layout.holds(&taken.to));
    Ok(if all_fit { false_alarm(compiled) } else { Bailout::RangeExceeded })
}

fn false_alarm(compiled: &Compiled) -> Bailout {
    if compiled.is_speculative { Bailout::Misspeculated } else { Bailout::UnconfirmedFault }
}
