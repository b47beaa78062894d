//! Compiled rules as a space, whose states are `N` words.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Compiled;
use super::analysis::IrAnalysis;
use super::bailout::Bailout;
use super::callbacks::Callbacks;
use super::code::{Environment, Sink, Stop};
use super::dominance::ordered_fields;
use super::reuse::ARGUMENTS;
use super::routine::EntryPoint;
use crate::eval::State;
use crate::job::aggregate::{AggregateClause, Standing};
use crate::job::{Job, Packing, query_conversion};
use crate::program::Preference;
use crate::search::improve::Improver;
use crate::search::{
    Cost, CostConversion, Dominance, Found, Meter, Moves, PackedDominance, Scale, Search, SearchError, Seen, Shortcuts,
    Space, StateQuery, Trace, seen_words,
};
use crate::value::Value;
use crate::vocabulary::Strategy;

/// One evaluation by a callback takes about as long as this many states.
const STATES_AN_EVALUATION: u64 = 8;

/// The evaluator belongs to one thread, so a space with callbacks is not shared.
pub(super) struct NativeSpace<'a, const N: usize> {
    code: CompiledSpace<'a, N>,
    callbacks: Option<Callbacks<'a>>,
    improver: &'a RefCell<Improver>,
}

/// All of the space but its callbacks.
struct CompiledSpace<'a, const N: usize> {
    compiled: &'a Compiled,
    meter: &'a Meter<'a>,
    arguments: [i64; ARGUMENTS],
    /// The code gives a real as its bits, and the searches take it in units of this.
    scale: &'a Scale,
    has_real_costs: bool,
    estimates: CostConversion,
    deadlines: CostConversion,
    /// After this many states, the search has outgrown the code.
    allowance: u64,
    /// The states of a search that was compiled whole, which is quick however many they are.
    exempt_states: AtomicU64,
    bailout: OnceLock<Bailout>,
}

impl<'a, const N: usize> NativeSpace<'a, N> {
    pub fn new(compiled: &'a Compiled, job: &Job<'a>, allowance: u64, improver: &'a RefCell<Improver>) -> Self {
        assert_eq!(compiled.width(), N, "a space has the width of its layout");
        let max_evaluations = if compiled.is_quick { allowance / STATES_AN_EVALUATION } else { u64::MAX };
        let has_sites = !compiled.calls.sites.is_empty();
        let callbacks = has_sites.then(|| Callbacks::new(&compiled.calls, job.rules.scope, max_evaluations));
        let arguments = compiled.surroundings.arguments(job.rules);
        Self {
            code: CompiledSpace {
                compiled,
                meter: job.meter,
                arguments,
                scale: &job.rules.scale,
                has_real_costs: job.rules.has_real_costs(),
                estimates: query_conversion(job.rules, StateQuery::Estimate),
                deadlines: query_conversion(job.rules, StateQuery::Deadline),
                allowance,
                exempt_states: 0.into(),
                bailout: OnceLock::new(),
            },
            callbacks,
            improver,
        }
    }

    /// How often the evaluator has run for want of native code.
    pub fn evaluations(&self) -> u64 {
        self.callbacks.as_ref().map_or(0, Callbacks::evaluations)
    }

    /// What the search has done, in states.
    pub fn work(&self) -> u64 {
        let evaluations = if self.code.compiled.is_quick { self.evaluations() } else { 0 };
        self.code.meter.progress().states.saturating_sub(self.code.exempt_states.load(Relaxed))
            + evaluations * STATES_AN_EVALUATION
    }

    /// The reason for a [`SearchError::Abandoned`].
    pub fn bailout(&self) -> Bailout {
        self.code.bailout.get().expect("a search is abandoned only for a reason").clone()
    }

    pub fn packed(&self, state: &[Value]) -> [u64; N] {
        let mut words = [0; N];
        self.code.compiled.layout.pack(state, &mut words);
        words
    }
}

impl<const N: usize> CompiledSpace<'_, N> {
    fn environment<'e>(&'e self, callbacks: Option<&'e Callbacks<'e>>) -> Environment<'e> {
        Environment { arguments: self.arguments, callbacks, budget: self.meter.budget }
    }

    fn error(&self, stop: Stop, at: impl FnOnce(usize) -> SearchError<[u64; N]>) -> SearchError<[u64; N]> {
        match stop {
            Stop::Limit(limit) => limit.into(),
            Stop::Fault(index) => at(index),
            Stop::Bailout(bailout) => {
                self.bailout.get_or_init(|| bailout);
                SearchError::Abandoned
            }
        }
    }

    fn expand_with(
        &self,
        states: &[[u64; N]],
        moves: &mut Moves<[u64; N]>,
        callbacks: Option<&Callbacks>,
    ) -> Found<(), [u64; N]> {
        let ran = if self.allowance != u64::MAX && self.meter.progress().states > self.allowance {
            moves.clear();
            Err(Stop::Bailout(Bailout::Outgrown))
        } else {
            self.compiled.instance.run(EntryPoint::Moves, states, Sink::Moves(moves), self.environment(callbacks))
        };
        if self.has_real_costs {
            self.scale.convert_costs(&mut moves.costs);
        }
        ran.map_err(|stop| self.error(stop, |index| SearchError::FailedMove(states[index])))
    }

    fn read_with(
        &self,
        query: StateQuery,
        states: &[[u64; N]],
        values: &mut Vec<i64>,
        callbacks: Option<&Callbacks>,
    ) -> Found<(), [u64; N]> {
        let entry = match query {
            StateQuery::Goal => EntryPoint::Goal,
            StateQuery::Estimate => EntryPoint::Estimate,
            StateQuery::Deadline => EntryPoint::Deadline,
        };
        if !self.compiled.instance.has(entry) {
            values.clear();
            values.resize(states.len(), 0);
            return Ok(());
        }
        let ran = self.compiled.instance.run(entry, states, Sink::Values(values), self.environment(callbacks));
        match query {
            StateQuery::Goal => {}
            StateQuery::Estimate => self.scale.convert(self.estimates, values),
            StateQuery::Deadline => self.scale.convert(self.deadlines, values),
        }
        ran.map_err(|stop| self.error(stop, |index| SearchError::FailedQuery(states[index], query)))
    }
}

impl<const N: usize> Space for CompiledSpace<'_, N> {
    type State = [u64; N];

    fn has_costs(&self) -> bool {
        self.compiled.has_costs
    }

    fn expand(&self, states: &[[u64; N]], moves: &mut Moves<[u64; N]>) -> Found<(), [u64; N]> {
        self.expand_with(states, moves, None)
    }

    fn read(&self, query: StateQuery, states: &[[u64; N]], values: &mut Vec<i64>) -> Found<(), [u64; N]> {
        self.read_with(query, states, values, None)
    }

    fn seen(&self) -> Box<dyn Seen<[u64; N]> + '_> {
        seen_words(self.compiled.layout.numbering())
    }

    fn shared(&self) -> Option<&(dyn Space<State = [u64; N]> + Sync)> {
        Some(self)
    }

    fn shortcuts(&self) -> &dyn Shortcuts<[u64; N]> {
        self
    }
}

impl<const N: usize> Shortcuts<[u64; N]> for CompiledSpace<'_, N> {
    fn may_hold_goal(&self, states: &[[u64; N]]) -> bool {
        self.compiled.instance.may_hold_goal(states)
    }

    fn has_distinct_moves(&self) -> bool {
        self.compiled.instance.has_distinct_moves()
    }

    fn fewest_moves(&self, starts: &[[u64; N]], meter: &Meter) -> Option<Option<Cost>> {
        let outcome = self.compiled.instance.bfs(starts.as_flattened(), self.arguments)?;
        self.exempt_states.store(outcome.states as u64, Relaxed);
        // The answer is known, whatever the budget says now.
        let _ = meter.tick(outcome.states, outcome.states.saturating_sub(starts.len()), outcome.depth);
        Some(outcome.has_goal.then_some(outcome.depth))
    }
}

impl<const N: usize> Space for NativeSpace<'_, N> {
    type State = [u64; N];

    fn has_costs(&self) -> bool {
        self.code.has_costs()
    }

    fn expand(&self, states: &[[u64; N]], moves: &mut Moves<[u64; N]>) -> Found<(), [u64; N]> {
        self.code.expand_with(states, moves, self.callbacks.as_ref())
    }

    fn read(&self, query: StateQuery, states: &[[u64; N]], values: &mut Vec<i64>) -> Found<(), [u64; N]> {
        self.code.read_with(query, states, values, self.callbacks.as_ref())
    }

    fn shortcuts(&self) -> &dyn Shortcuts<[u64; N]> {
        &self.code
    }

    fn seen(&self) -> Box<dyn Seen<[u64; N]> + '_> {
        self.code.seen()
    }

    fn shared(&self) -> Option<&(dyn Space<State = [u64; N]> + Sync)> {
        self.code.shared().filter(|_| self.callbacks.is_none())
    }
}

impl<const N: usize> Packing for NativeSpace<'_, N> {
    fn unpack(&self, state: &[u64; N]) -> State {
        self.code.compiled.layout.unpack(state)
    }

    fn reach_goal(
        &self,
        search: &Search<[u64; N]>,
        strategy: Strategy,
        trace: Trace,
    ) -> Found<Option<(Cost, Vec<[u64; N]>)>, [u64; N]> {
        let rules = IrAnalysis::new(self.code.compiled, self.code.arguments);
        self.improver.borrow_mut().reach_goal(&rules, search, strategy, trace)
    }

    fn place(&self, state: &[u64; N]) -> usize {
        self.code.compiled.layout.place(state)
    }

    fn dominance(&self, preference: &Preference) -> Option<Box<dyn Dominance<[u64; N]>>> {
        Some(Box::new(PackedDominance::new(&ordered_fields(&self.code.compiled.layout, preference)?)))
    }

    fn evaluate(
        &self,
        clause: AggregateClause,
        states: &[[u64; N]],
        standing: Standing,
        values: &mut Vec<i64>,
    ) -> bool {
        let entry = if clause == AggregateClause::Keep { EntryPoint::Keep } else { EntryPoint::Measure };
        let (instance, mut environment) =
            (&self.code.compiled.instance, self.code.environment(self.callbacks.as_ref()));
        environment.arguments[..3].copy_from_slice(&standing.ordinals());
        instance.has(entry) && instance.run(entry, states, Sink::Values(values), environment).is_ok()
    }
}
