//! Compiles one `find` as often as it is run, doing as little of the work again as it can.
//!
//! The first code serves for as long as the rules read the same values. Once they do not, what varies between cases is
//! lowered to params and tables, so that the routine comes out equal to an earlier one and its code is used again. If
//! only a few numbers vary, it is not even lowered again.
//! Such general code can be several times slower, so a search that grows long on it starts over on code of its own.
//! Likewise, large rules start on quick code, which is small and slow, until their searches have done some work.

use std::cell::RefCell;
use std::sync::Arc;

use super::Compiled;
use super::callbacks::CallSites;
use super::code::{BoundCode, MachineCode};
use super::error::{Lowered, LoweringError};
use super::ir::CaseData;
use super::layout::Layout;
use super::lower::{CaseReads, ColumnCache, Lowering, LoweringSettings, ParamSources};
use super::ranges::Ranges;
use super::routine::Routine;
use crate::eval::{Frame, Rules, Starts};
use crate::search::Tuning;
use crate::search::improve::Improver;

/// How many routines keep their code.
const MAX_CACHED: usize = 128;
/// After a long search, this many more are specialised in case they are long too.
const SPECIALISED: usize = 16;
/// A search that does this fraction of the work of a long one repays lowering, though not compiling. So the next is
/// specialised too, until that has needed new code a few times.
const MEDIUM_SHARE: u64 = 8;
const MAX_NEW_SPECIALISATIONS: usize = 3;
/// Quick code may do this fraction of the work of a long search, over all its searches.
const QUICK_SHARE: u64 = 16;

#[derive(Default)]
pub(super) struct Compiler {
    /// The latest first.
    known: Vec<(Arc<Routine>, Arc<MachineCode>)>,
    pub ranges: Ranges,
    /// How many more searches get code of their own. `None` until the first has ended, which does too.
    to_specialise: Option<usize>,
    /// The work that searches have done on quick code, in states.
    quick_work: u64,
    /// How often specialising for a later case has needed new code.
    new_specialisations: usize,
    has_misspeculated: bool,
    latest: Option<Arc<Compiled>>,
    /// All that the latest routine needs of a case, if that is only some numbers.
    param_sources: Option<ParamSources>,
    /// What the latest lowering read, until that has differed between two searches.
    case_reads: Option<CaseReads>,
    rules_vary: bool,
    column_cache: RefCell<ColumnCache>,
    pub improver: RefCell<Improver>,
}

impl Compiler {
    /// Only a search that stores its states gains from narrow ones, and so `may_guess` the ranges of `int` variables.
    pub fn compile(
        &mut self,
        rules: &Rules,
        starts: &Starts,
        may_guess: bool,
        tuning: &Tuning,
    ) -> Lowered<Arc<Compiled>> {
        if let Some((reads, latest)) = self.case_reads.as_ref().zip(self.latest.as_ref()) {
            if latest.fits(rules, starts) && reads.are_same_for(rules) {
                return Ok(Arc::clone(latest));
            }
            (self.case_reads, self.rules_vary) = (None, true);
        }
        let compiled = match self.with_new_params(rules, starts) {
            Some(compiled) => compiled,
            None => self.lower(rules, starts, may_guess, tuning),
        };
        Ok(Arc::clone(self.latest.insert(Arc::new(compiled?))))
    }

    /// After how much work, in states, a search has outgrown this code.
    pub fn allowance(&self, compiled: &Compiled, tuning: &Tuning) -> u64 {
        match compiled {
            Compiled { is_quick: true, .. } => self.quick_allowance(tuning),
            Compiled { is_general: true, .. } => tuning.long_search,
            _ => u64::MAX,
        }
    }

    fn quick_allowance(&self, tuning: &Tuning) -> u64 {
        (tuning.long_search / QUICK_SHARE).saturating_sub(self.quick_work)
    }

    /// Records a search that has ended, or has outgrown general code.
    pub fn note_search(&mut self, compiled: &Compiled, work: u64, tuning: &Tuning) {
        let is_long = work > tuning.long_search;
        self.quick_work = self.quick_work.saturating_add(if compiled.is_quick { work } else { 0 });
        let is_medium = work > tuning.long_search / MEDIUM_SHARE && self.new_specialisations < MAX_NEW_SPECIALISATIONS;
        let left = self.to_specialise.unwrap_or(0).saturating_sub(1).max(is_medium.into());
        self.to_specialise = Some(if is_long { SPECIALISED } else { left });
        self.param_sources.take_if(|_| is_long || is_medium);
    }

    pub fn give_up_quick_code(&mut self) {
        self.quick_work = u64::MAX;
        self.discard_code();
    }

    pub fn give_up_speculation(&mut self) {
        self.has_misspeculated = true;
        self.discard_code();
    }

    /// Gives up the guessed ranges, since a search has left one.
    pub fn widen(&mut self) {
        self.ranges.widen();
        self.discard_code();
    }

    fn discard_code(&mut self) {
        (self.param_sources, self.case_reads) = (None, None);
    }

    /// The latest code, if it serves once its params are evaluated again.
    fn with_new_params(&self, rules: &Rules, starts: &Starts) -> Option<Lowered<Compiled>> {
        let (sources, latest) = (self.param_sources.as_ref()?, self.latest.as_ref()?);
        if !latest.fits(rules, starts) {
            return None;
        }
        let params = sources.iter().map(|(expr, interval)| {
            Some(rules.scope.eval(expr, &mut Frame::default()).ok()?.int()).filter(|&value| interval.holds(value))
        });
        let data = CaseData::of_params(params.collect::<Option<_>>()?);
        let instance =
            BoundCode::new(&self.known[0].1, data.clone(), Some(latest.instance.clone()), rules.scope.budget);
        let (layout, surroundings) = (Arc::clone(&latest.layout), latest.surroundings.clone());
        Some(instance.map(|instance| Compiled {
            routine: Arc::clone(&latest.routine),
            data: Arc::new(data),
            layout,
            instance,
            calls: CallSites::default(),
            surroundings,
            ..**latest
        }))
    }

    fn lower(&mut self, rules: &Rules, starts: &Starts, may_guess: bool, tuning: &Tuning) -> Lowered<Compiled> {
        let earlier = self.latest.take().map(|latest| latest.instance.clone());
        let mut settings = LoweringSettings {
            is_general: self.rules_vary && self.to_specialise == Some(0),
            notes_reads: !self.rules_vary,
            speculates: !self.has_misspeculated,
            passes_locals: self.to_specialise.is_some(),
            quick_nodes: (self.quick_allowance(tuning) > 0).then_some(tuning.quick_nodes),
        };
        let mut lower = |settings: LoweringSettings| {
            self.ranges.narrowest(starts, may_guess, |ranges| {
                let layout = Layout::new(rules.scope.program, &starts.domains, ranges, settings.is_general)?;
                Ok((Lowering::lower(rules, &layout, settings, &self.column_cache)?, layout))
            })
        };
        let (mut lowered, layout) = lower(settings).or_else(|error| match error {
            LoweringError::Unsupported { .. } | LoweringError::TooLarge if settings.is_general => {
                settings.is_general = false;
                lower(settings)
            }
            error => Err(error),
        })?;
        (self.rules_vary, self.case_reads) = (lowered.case_reads.is_none(), lowered.case_reads);
        let data = lowered.routine.graph.take_case_data();
        match self.known.iter().position(|(known, _)| **known == lowered.routine) {
            Some(place) => self.known[..=place].rotate_right(1),
            None => {
                self.new_specialisations += usize::from(!settings.is_general && self.to_specialise.is_some());
                let code = MachineCode::new(lowered.routine.clone(), cfg!(debug_assertions));
                self.known.truncate(MAX_CACHED - 1);
                self.known.insert(0, (Arc::new(lowered.routine), Arc::new(code)));
            }
        }
        (self.param_sources, self.column_cache) = (lowered.param_sources, lowered.column_cache.into());
        Ok(Compiled {
            routine: Arc::clone(&self.known[0].0),
            layout: Arc::new(layout),
            instance: BoundCode::new(&self.known[0].1, data.clone(), earlier, rules.scope.budget)?,
            data: Arc::new(data),
            has_costs: rules.scope.program.has_costs(),
            is_general: settings.is_general,
            is_quick: lowered.is_quick,
            is_speculative: lowered.is_speculative,
            calls: lowered.calls,
            surroundings: lowered.surroundings,
        })
    }
}
