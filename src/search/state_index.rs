//! Gives states dense numbers, in the order in which they are first met. Each state is stored once.

use super::State;
use super::hasher::hash;
use super::space::check_count;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::{prefer_huge_pages, prefetch};

const MIN_SLOTS: usize = 16;
/// The half of a slot that holds a hash.
const TAG: u64 = !0 << 32;

pub(super) struct StateIndex<S> {
    states: Vec<S>,
    table: NumberTable,
    hashes: Vec<u64>,
}

/// An open-addressed table. A slot is 0, or has the top half of a state's hash above one more than its number. So a
/// probe seldom reads a wrong state, and growing reads none.
struct NumberTable(Vec<u64>);

impl NumberTable {
    #[inline]
    fn home(&self, hash: u64) -> usize {
        (hash >> (self.0.len().leading_zeros() + 1 + u64::BITS - usize::BITS)) as usize
    }

    /// The number that passes the test, or else the free slot for this hash.
    #[inline]
    fn find(&self, hash: u64, is_wanted: impl Fn(u32) -> bool) -> std::result::Result<u32, usize> {
        let mut index = self.home(hash);
        while let slot @ 1.. = self.0[index] {
            if (slot ^ hash) & TAG == 0 && is_wanted(slot as u32 - 1) {
                return Ok(slot as u32 - 1);
            }
            index = (index + 1) & (self.0.len() - 1);
        }
        Err(index)
    }

    /// Makes room for this many numbers in all, in at most three quarters of the slots.
    fn reserve(&mut self, count: usize, budget: &Budget) -> Result<()> {
        let wanted = count + count / 3 + 1;
        if wanted > self.0.len() {
            check_count(wanted)?;
            budget.reserve(wanted.next_power_of_two().saturating_mul(size_of::<u64>()))?;
            let old = std::mem::replace(&mut self.0, vec![0; wanted.next_power_of_two()]);
            prefer_huge_pages(&mut self.0);
            for slot in old.into_iter().filter(|&slot| slot != 0) {
                let free = self.find(slot, |_| false).expect_err("no number passes");
                self.0[free] = slot;
            }
        }
        Ok(())
    }
}

impl<S: State> StateIndex<S> {
    pub fn new() -> Self {
        Self { states: Vec::new(), table: NumberTable(vec![0; MIN_SLOTS]), hashes: Vec::new() }
    }

    pub fn states(&self) -> &[S] {
        &self.states
    }

    pub fn into_states(self) -> Vec<S> {
        self.states
    }

    pub fn states_of(&self, numbers: &[u32]) -> Vec<S> {
        numbers.iter().map(|&number| self.states[number as usize].clone()).collect()
    }

    pub fn get(&self, state: &S) -> Option<u32> {
        self.table.find(hash(state), |number| self.states[number as usize] == *state).ok()
    }

    /// Replaces `numbers` with that of each state. One that is new gets the next number.
    pub fn insert(&mut self, states: &[S], numbers: &mut Vec<u32>, budget: &Budget) -> Result<()> {
        let Self { states: known, table, hashes } = self;
        table.reserve(known.len() + states.len(), budget)?;
        budget.grow(known, states.len())?;
        hashes.clear();
        hashes.extend(states.iter().map(hash));
        hashes.iter().for_each(|&hash| prefetch(&table.0[table.home(hash)]));
        numbers.resize(states.len(), 0);
        for ((number, state), &hash) in numbers.iter_mut().zip(states).zip(&*hashes) {
            *number = table.find(hash, |number| known[number as usize] == *state).unwrap_or_else(|free| {
                known.push(state.clone());
                table.0[free] = hash & TAG | known.len() as u64;
                known.len() as u32 - 1
            });
        }
        Ok(())
    }

    /// Exchanges the states for an empty list, and forgets their numbers.
    pub fn drain_into(&mut self, states: &mut Vec<S>) {
        states.clear();
        std::mem::swap(states, &mut self.states);
        // A table that has grown too large would be slow to clear again and again.
        self.table.0.truncate((4 * states.len()).next_power_of_two().max(MIN_SLOTS));
        self.table.0.fill(0);
    }
}
