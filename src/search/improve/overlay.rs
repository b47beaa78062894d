//! A space as the techniques see it: with its work counted, and with a hidden estimate.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::patterns::PatternDatabase;
use crate::search::{Found, Moves, SearchError, Seen, Shortcuts, Space, StateQuery};

pub(super) type SharedSpace<'a, const N: usize> = dyn Space<State = [u64; N]> + Sync + 'a;

/// How much a search has expanded. Threads may lose one another's counts, which only delays a checkpoint.
#[derive(Default)]
pub(super) struct Odometer {
    states: AtomicU64,
    /// States and moves together.
    steps: AtomicU64,
    /// The steps at which the checkpoint is next called.
    due: AtomicU64,
}

impl Odometer {
    pub fn set_due(&self, steps: u64) {
        self.due.store(steps, Relaxed);
    }

    /// Makes the next checkpoint due a quarter farther on.
    pub fn postpone(&self) {
        self.set_due(self.steps() + self.steps() / 4 + 1);
    }

    pub fn states(&self) -> u64 {
        self.states.load(Relaxed)
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    pub fn is_due(&self) -> bool {
        self.steps() >= self.due.load(Relaxed)
    }
}

pub(super) struct SupervisedSpace<'a, const N: usize> {
    pub space: &'a SharedSpace<'a, N>,
    pub odometer: &'a Odometer,
    /// It gives `false` to abandon the search.
    pub checkpoint: &'a (dyn Fn() -> bool + Sync),
    pub patterns: Option<&'a PatternDatabase>,
    /// Whether the patterns raise the space's own estimate. Otherwise they replace it, and it is never read.
    pub follows_estimate: bool,
}

impl<const N: usize> Space for SupervisedSpace<'_, N> {
    type State = [u64; N];

    fn has_costs(&self) -> bool {
        self.space.has_costs()
    }

    fn expand(&self, states: &[[u64; N]], moves: &mut Moves<[u64; N]>) -> Found<(), [u64; N]> {
        let odometer = self.odometer;
        if odometer.is_due() && !(self.checkpoint)() {
            moves.clear();
            return Err(SearchError::Abandoned);
        }
        self.space.expand(states, moves)?;
        odometer.states.store(odometer.states() + states.len() as u64, Relaxed);
        odometer.steps.store(odometer.steps() + (states.len() + moves.to.len()) as u64, Relaxed);
        Ok(())
    }

    fn read(&self, query: StateQuery, states: &[[u64; N]], values: &mut Vec<i64>) -> Found<(), [u64; N]> {
        let (StateQuery::Estimate, Some(patterns)) = (query, self.patterns) else {
            return self.space.read(query, states, values);
        };
        if self.follows_estimate {
            self.space.read(query, states, values)?;
        } else {
            values.clear();
            values.resize(states.len(), 0);
        }
        patterns.raise(states, values);
        Ok(())
    }

    fn seen(&self) -> Box<dyn Seen<[u64; N]> + '_> {
        self.space.seen()
    }

    fn shared(&self) -> Option<&(dyn Space<State = [u64; N]> + Sync)> {
        Some(self)
    }

    fn shortcuts(&self) -> &dyn Shortcuts<[u64; N]> {
        self.space.shortcuts()
    }
}
