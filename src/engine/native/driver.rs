//! Runs a search on the Native space.

use std::sync::Arc;

use super::{Compiled, Compiler, Entry, Native, Refusal};
use crate::diagnostic::Result;
use crate::engine::reference::Obstacle;
use crate::eval::{Starts, State};
use crate::job::aggregate::Clause;
use crate::job::{Finding, Job, Packing, failure};
use crate::program::FindId;
use crate::search::Cost;
use crate::vocabulary::{Objective, Strategy};

/// What one thread keeps of each `find` from one search to the next.
#[derive(Default)]
pub struct Natives {
    compilers: foldhash::HashMap<FindId, Compiler>,
    /// Those of this case whose rules are the same each time that they run.
    settled: foldhash::HashMap<FindId, Arc<Compiled>>,
}

impl Natives {
    pub fn end_case(&mut self) {
        self.settled.clear();
    }

    /// What the search finds and the bits of a state, or why the reference evaluator must run it.
    pub fn search(&mut self, job: &Job, starts: &Starts) -> Result<std::result::Result<(Finding, u32), Obstacle>> {
        let compiled = match self.compiled(job, starts) {
            Ok(compiled) => compiled,
            Err(Refusal::Limit(limit)) => return Err(limit),
            Err(Refusal::Unsupported { what, span }) => return Ok(Err(Obstacle::Uncompiled(what, span))),
        };
        let (finding, is_long) = match compiled.width() {
            1 => search::<1>(job, &compiled, starts),
            2 => search::<2>(job, &compiled, starts),
            4 => search::<4>(job, &compiled, starts),
            8 => search::<8>(job, &compiled, starts),
            _ => search::<32>(job, &compiled, starts),
        }?;
        let (compiler, is_outgrown) = (self.compilers.entry(job.id).or_default(), compiled.is_general && is_long);
        if finding.is_none() && (is_outgrown || compiled.is_guessed) && !compiled.was_refused() {
            if is_outgrown {
                compiler.note_search(true)
            } else {
                compiler.widen()
            }
            self.settled.remove(&job.id);
            job.meter.restart();
            return self.search(job, starts);
        }
        compiler.note_search(is_long);
        Ok(finding.map(|finding| (finding, compiled.bits())).ok_or_else(|| match compiled.was_refused() {
            true => Obstacle::NoExecutableMemory,
            false => Obstacle::Uncompiled("a move that this search met, whose numbers or loops are too large", None),
        }))
    }

    fn compiled(&mut self, job: &Job, starts: &Starts) -> std::result::Result<Arc<Compiled>, Refusal> {
        let (find, scope) = (job.rules.find, job.rules.scope);
        let clauses =
            [&find.within, &find.keep, &find.measure].into_iter().flatten().chain(find.to.iter().map(|to| &to.test));
        let own = [find.findings.distance, find.findings.on_shortest];
        let reads_outer = clauses.flat_map(|clause| &clause.reads.locals).any(|&local| !own.contains(&Some(local)));
        let is_settled = !reads_outer && find.with_firsts.is_empty() && !scope.is_overridden();
        if let Some(known) = self.settled.get(&job.id).filter(|known| is_settled && known.suits(starts)) {
            return Ok(Arc::clone(known));
        }
        let walks_paths =
            job.strategy == Strategy::Idastar || matches!(find.objective, Objective::Paths | Objective::Longest);
        let compiled = Arc::new(self.compilers.entry(job.id).or_default().compile(job.rules, starts, !walks_paths)?);
        if is_settled {
            self.settled.insert(job.id, Arc::clone(&compiled));
        }
        Ok(compiled)
    }
}

/// What is found, or `None` if the code failed where the reference evaluator does not; and whether the search was long.
fn search<const N: usize>(job: &Job, compiled: &Compiled, starts: &Starts) -> Result<(Option<Finding>, bool)> {
    let space = Native::<N>::new(compiled, job.meter);
    job.meter.budget.reserve(starts.states.len() * size_of::<[u64; N]>())?;
    let packed: Vec<_> = starts.states.iter().map(|state| space.packed(state)).collect();
    let finding = match job.search(&space, &packed) {
        Ok(finding) => Ok(Some(finding)),
        Err(failure) => failure::replayed(failure.map(|state| space.unpacked(&state)), job.rules).map_or(Ok(None), Err),
    };
    Ok((finding?, space.is_long()))
}

impl<const N: usize> Packing for Native<'_, N> {
    fn unpack(&self, state: &[u64; N]) -> State {
        self.unpacked(state)
    }

    fn place(&self, state: &[u64; N]) -> usize {
        self.place_of(state)
    }

    fn survey(
        &self,
        clause: Clause,
        states: &[[u64; N]],
        distance: Cost,
        on_shortest: bool,
        values: &mut Vec<i64>,
    ) -> bool {
        let entry = if clause == Clause::Keep { Entry::Keep } else { Entry::Measure };
        self.clause(entry, states, [distance, on_shortest.into()], values)
    }
}
