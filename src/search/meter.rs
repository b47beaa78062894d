//! Counts a search's work and, as it grows, polls the budget.

use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::Cost;
use crate::budget::{Budget, Progress};
use crate::diagnostic::Result;

/// The budget is polled each time that the count of moves and states passes a multiple of this.
const POLL_INTERVAL: u64 = 2048;

pub struct Meter<'a> {
    pub budget: &'a Budget,
    states: AtomicU64,
    moves: AtomicU64,
    depth: AtomicI64,
    best: AtomicI64,
    technique: Mutex<Option<String>>,
    /// Set if the depths that it is told are costs: how many units of them make 1.
    cost_unit: OnceLock<f64>,
    method: OnceLock<&'static str>,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let (cost_unit, method) = Default::default();
        Self {
            budget,
            cost_unit,
            method,
            states: 0.into(),
            moves: 0.into(),
            depth: 0.into(),
            best: i64::MIN.into(),
            technique: Mutex::default(),
        }
    }

    /// Adds to the states and moves seen so far.
    pub fn tick(&self, states: usize, moves: usize, depth: Cost) -> Result<()> {
        let (states, moves) = (states as u64, moves as u64);
        let before = self.states.fetch_add(states, Relaxed) + self.moves.fetch_add(moves, Relaxed);
        self.depth.store(depth, Relaxed);
        if before / POLL_INTERVAL == (before + states + moves) / POLL_INTERVAL {
            return Ok(());
        }
        self.budget.report(self.progress())
    }

    /// Takes the depths that follow for costs, of which this many units make 1.
    pub fn measure_costs(&self, unit: f64) {
        let _ = self.cost_unit.set(unit);
    }

    /// Takes note of a way in which the search departs from its strategy.
    pub fn note_method(&self, method: &'static str) {
        let _ = self.method.set(method);
    }

    pub fn method(&self) -> Option<&'static str> {
        self.method.get().copied()
    }

    /// Takes note of the technique that took over from the plain search, or of what stood in the way of one.
    #[cfg(feature = "jit")]
    pub(super) fn note_technique(&self, remark: String) {
        *self.technique.lock().unwrap_or_else(PoisonError::into_inner) = Some(remark);
    }

    pub fn take_technique(&self) -> Option<String> {
        self.technique.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// Forgets the work of a search that is to start over.
    #[cfg(feature = "jit")]
    pub fn restart(&self) {
        self.states.store(0, Relaxed);
        self.moves.store(0, Relaxed);
    }

    pub(super) fn local(&self) -> LocalMeter<'_> {
        LocalMeter { meter: self, pending: Progress::default() }
    }

    /// How far the search has got, as a note to the limit that stopped it.
    pub fn summary(&self) -> String {
        let best = self.best().map(|best| format!("; the best so far was {best}")).unwrap_or_default();
        format!("it {}{best}", self.progress())
    }

    pub(super) fn depth(&self) -> Cost {
        self.depth.load(Relaxed)
    }

    pub fn progress(&self) -> Progress {
        let (states, moves, depth) = (self.states.load(Relaxed), self.moves.load(Relaxed), self.depth.load(Relaxed));
        let cost = self.cost_unit.get().map(|&unit| if unit == 1.0 { depth } else { (depth as f64 / unit) as Cost });
        Progress { states, moves, depth: cost.unwrap_or(depth), is_cost: cost.is_some() }
    }

    pub(super) fn note_longest(&self, cost: Cost) {
        self.best.fetch_max(cost, Relaxed);
    }

    pub fn note_best(&self, value: i64) {
        self.best.store(value, Relaxed);
    }

    /// The best answer so far, in a search that has one before it ends.
    pub fn best(&self) -> Option<i64> {
        Some(self.best.load(Relaxed)).filter(|&best| best != i64::MIN)
    }
}

/// The work that one thread has yet to add to a meter, which threads would slow one another by touching often.
pub(super) struct LocalMeter<'a> {
    meter: &'a Meter<'a>,
    pending: Progress,
}

impl LocalMeter<'_> {
    pub fn add(&mut self, states: usize, moves: usize, depth: Cost) -> Result<()> {
        let pending = &mut self.pending;
        *pending = Progress {
            states: pending.states + states as u64,
            moves: pending.moves + moves as u64,
            depth,
            is_cost: false,
        };
        if pending.states + pending.moves < 4 * POLL_INTERVAL { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        let Progress { states, moves, depth, .. } = std::mem::take(&mut self.pending);
        if states == 0 { Ok(()) } else { self.meter.tick(states as usize, moves as usize, depth) }
    }
}

impl Drop for LocalMeter<'_> {
    fn drop(&mut self) {
        // A limit that has been reached by now is met again at the next poll.
        let _ = self.flush();
    }
}
