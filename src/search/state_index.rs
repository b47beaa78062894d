//! Gives states dense numbers, in the order in which they are first met. Each state is stored once.

use hashbrown::HashTable;

use super::State;
use super::hasher::hash;
use crate::budget::Budget;
use crate::diagnostic::Result;

pub(super) struct StateIndex<S> {
    states: Vec<S>,
    numbers: HashTable<u32>,
}

/// The table picks a slot by the low bits of a hash, so the best bits are moved there.
#[inline(always)]
fn slot_hash(state: &impl State) -> u64 {
    hash(state).rotate_left(32)
}

impl<S: State> StateIndex<S> {
    pub fn new() -> Self {
        Self { states: Vec::new(), numbers: HashTable::new() }
    }

    pub fn states(&self) -> &[S] {
        &self.states
    }

    pub fn get(&self, state: &S) -> Option<u32> {
        self.numbers.find(slot_hash(state), |&number| self.states[number as usize] == *state).copied()
    }

    /// Makes room for `more` states.
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<()> {
        if u32::try_from(self.states.len() + more).is_err() {
            budget.reserve(usize::MAX)?;
        }
        if self.numbers.capacity() - self.numbers.len() < more {
            budget.reserve(2 * self.numbers.allocation_size())?;
        }
        budget.grow(&mut self.states, more)
    }

    /// The number of a state. If that is the number of states before, the state is new.
    #[inline]
    pub fn insert(&mut self, state: &S) -> u32 {
        self.get(state).unwrap_or_else(|| {
            self.states.push(state.clone());
            let (states, number) = (&self.states, self.states.len() as u32 - 1);
            self.numbers.insert_unique(slot_hash(state), number, |&number| slot_hash(&states[number as usize]));
            number
        })
    }

    /// Exchanges the states for an empty list, and forgets their numbers.
    pub fn drain_into(&mut self, states: &mut Vec<S>) {
        states.clear();
        std::mem::swap(states, &mut self.states);
        self.numbers.clear();
    }
}
