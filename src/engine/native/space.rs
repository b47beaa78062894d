//! Compiled rules as a space, whose states are `N` words.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::code::Output;
use super::{Compiled, Entry};
use crate::eval::State;
use crate::host::cpu::widest;
use crate::search::{Cost, Found, Meter, Moves, SearchError, Seen, Space, StateQuery, seen_words};
use crate::value::Value;

/// A search of more states than this repays code of its own. The tests have small searches.
const LONG: u64 = if cfg!(test) { 1000 } else { 1 << 18 };

pub struct Native<'a, const N: usize> {
    compiled: &'a Compiled,
    meter: &'a Meter<'a>,
    is_long: AtomicBool,
}

impl<'a, const N: usize> Native<'a, N> {
    pub fn new(compiled: &'a Compiled, meter: &'a Meter<'a>) -> Self {
        assert_eq!(compiled.width(), N, "a space has the width of its layout");
        Self { compiled, meter, is_long: false.into() }
    }

    /// Whether the search has grown long. One that is compiled whole never does.
    pub fn is_long(&self) -> bool {
        self.is_long.load(Relaxed)
    }

    pub fn packed(&self, state: &[Value]) -> [u64; N] {
        let mut words = [0; N];
        self.compiled.layout.pack(state, &mut words);
        words
    }

    pub fn unpacked(&self, state: &[u64; N]) -> State {
        self.compiled.layout.unpack(state)
    }

    /// The place of the first variable's value in its domain.
    pub fn place_of(&self, state: &[u64; N]) -> usize {
        self.compiled.layout.place(state)
    }

    /// Whether a survey's clause is compiled, and has left its value at each state in `values`.
    pub fn clause(&self, entry: Entry, states: &[[u64; N]], arguments: [i64; 2], values: &mut Vec<i64>) -> bool {
        let machine = &self.compiled.machine;
        machine.has(entry)
            && matches!(machine.run(entry, states, arguments, Output::Values(values), self.meter.budget), Ok(None))
    }
}

impl<const N: usize> Space for Native<'_, N> {
    type State = [u64; N];

    fn has_costs(&self) -> bool {
        self.compiled.has_costs
    }

    fn expand(&self, states: &[[u64; N]], moves: &mut Moves<[u64; N]>) -> Found<(), [u64; N]> {
        if !self.is_long() && self.meter.progress().states > LONG {
            self.is_long.store(true, Relaxed);
        }
        if let Some(&first) = states.first().filter(|_| self.compiled.is_general && self.is_long()) {
            moves.clear();
            return Err(SearchError::FailedMove(first));
        }
        let failed =
            self.compiled.machine.run(Entry::Moves, states, [0; 2], Output::Moves(moves), self.meter.budget)?;
        failed.map_or(Ok(()), |index| Err(SearchError::FailedMove(states[index])))
    }

    fn read(&self, query: StateQuery, states: &[[u64; N]], values: &mut Vec<i64>) -> Found<(), [u64; N]> {
        let entry = match query {
            StateQuery::Goal => Entry::Goal,
            StateQuery::Estimate => Entry::Estimate,
            StateQuery::Deadline => Entry::Deadline,
        };
        if !self.compiled.machine.has(entry) {
            values.clear();
            values.resize(states.len(), 0);
            return Ok(());
        }
        let failed = self.compiled.machine.run(entry, states, [0; 2], Output::Values(values), self.meter.budget)?;
        failed.map_or(Ok(()), |index| Err(SearchError::FailedQuery(states[index], query)))
    }

    fn may_hold_goal(&self, states: &[[u64; N]]) -> bool {
        self.compiled.machine.may_hold_goal(states)
    }

    fn has_distinct_moves(&self) -> bool {
        self.compiled.machine.has_distinct_moves()
    }

    /// Moves that put one value after another in one place lead to rising states, which is quickly seen.
    fn may_repeat(&self, moves: &Moves<[u64; N]>) -> bool {
        let (Some(to), Some(origins)) = (moves.to.get(1..), moves.origins.get(1..)) else { return false };
        let pairs = || moves.to.iter().zip(to).zip(moves.origins.iter().zip(origins));
        widest(
            #[inline(always)]
            || {
                (0..N.min(2)).all(
                    #[inline(always)]
                    |word| {
                        let mut falls = false;
                        for ((a, b), (ours, theirs)) in pairs() {
                            falls |= (ours == theirs) & (a[word] >= b[word]);
                        }
                        falls
                    },
                )
            },
        )
    }

    fn seen(&self) -> Box<dyn Seen<[u64; N]> + '_> {
        seen_words(self.compiled.layout.numbering())
    }

    fn shared(&self) -> Option<&(dyn Space<State = [u64; N]> + Sync)> {
        Some(self)
    }

    fn fewest_moves(&self, starts: &[[u64; N]], meter: &Meter) -> Option<Option<Cost>> {
        let swept = self.compiled.machine.sweep(starts.as_flattened())?;
        // The answer is in hand, whatever the budget says now.
        let _ = meter.tick(swept.states, swept.states.saturating_sub(starts.len()), swept.depth);
        Some(swept.has_goal.then_some(swept.depth))
    }
}
