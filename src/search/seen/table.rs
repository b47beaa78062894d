//! An open-addressed set of packed states, with nothing in a slot but the state.

use super::{Members, Seen, compact};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::{prefer_huge_pages, prefetch};
use crate::search::hasher::hash;

/// Beyond this many bytes a table is out of the nearer caches, and a batch's slots are fetched before they are needed.
const CACHED: usize = 1 << 19;
/// Beyond this many it is out of them all. Many moves lead to a state that was met just before, so a copy of the latest
/// few is looked at first.
const FAR: usize = 1 << 23;
const LATEST: usize = FAR >> 10;

/// A slot of all zeros is free, so a new table needs no filling.
#[derive(Default)]
pub(super) struct PackedSet<const N: usize> {
    words: Vec<u64>,
    /// A hash shifted right by this is a slot.
    shift: u32,
    len: usize,
    has_zero: bool,
    /// Empty until the table is far. Each is a member.
    latest: Vec<[u64; N]>,
}

impl<const N: usize> PackedSet<N> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn states(&self) -> impl Iterator<Item = [u64; N]> {
        let stored = self.words.as_chunks().0.iter().copied().filter(|&state| state != [0; N]);
        stored.chain(self.has_zero.then_some([0; N]))
    }

    /// Makes room for `more` states, keeping the table at most two thirds full.
    pub fn reserve(&mut self, more: usize, budget: &Budget) -> Result<()> {
        let wanted = (self.len + more) * 3 / 2 + 1;
        if wanted > self.words.len() / N {
            let slots = wanted.next_power_of_two().max(64);
            budget.reserve(slots * size_of::<[u64; N]>())?;
            let mut larger = Self { words: vec![0; slots * N], shift: 64 - slots.ilog2(), ..Self::default() };
            prefer_huge_pages(&mut larger.words);
            if let Some(member) = self.states().next().filter(|_| size_of_val(larger.words.as_slice()) > FAR) {
                larger.latest = vec![member; LATEST];
            }
            let old = std::mem::replace(self, larger);
            for (count, state) in old.states().enumerate() {
                self.insert(state);
                if count % (1 << 16) == 0 {
                    budget.poll()?;
                }
            }
        }
        Ok(())
    }

    /// Whether the state is new. There must be room for it.
    #[inline]
    pub fn insert(&mut self, state: [u64; N]) -> bool {
        if state == [0; N] {
            return !std::mem::replace(&mut self.has_zero, true);
        }
        let mut index = self.home(state);
        let slots = self.words.as_chunks_mut().0;
        while slots[index] != state {
            if slots[index] == [0; N] {
                slots[index] = state;
                self.len += 1;
                return true;
            }
            index = (index + 1) & (slots.len() - 1);
        }
        false
    }

    #[cfg(feature = "jit")]
    #[inline]
    pub fn contains(&self, state: [u64; N]) -> bool {
        if state == [0; N] || self.len == 0 {
            return state == [0; N] && self.has_zero;
        }
        let (slots, mut index) = (self.words.as_chunks().0, self.home(state));
        while slots[index] != state && slots[index] != [0; N] {
            index = (index + 1) & (slots.len() - 1);
        }
        slots[index] == state
    }

    #[inline]
    fn home(&self, state: [u64; N]) -> usize {
        (hash(&state) >> self.shift) as usize
    }
}

impl<const N: usize> Seen<[u64; N]> for PackedSet<N> {
    fn retain_new(&mut self, states: &mut Vec<[u64; N]>, tags: &mut Vec<u32>, budget: &Budget) -> Result<()> {
        self.reserve(states.len(), budget)?;
        if let Some(latest) = self.latest.first_chunk_mut::<LATEST>() {
            compact(states, tags, |_, state| {
                std::mem::replace(&mut latest[(hash(&state) >> (64 - LATEST.ilog2())) as usize], state) != state
            });
        }
        if size_of_val(self.words.as_slice()) > CACHED {
            states.iter().for_each(|&state| prefetch(&self.words[self.home(state) * N]));
        }
        compact(states, tags, |_, state| self.insert(state));
        Ok(())
    }
}

impl<const N: usize> Members<[u64; N]> for PackedSet<N> {
    #[cfg(feature = "jit")]
    fn first_member(&mut self, states: &[[u64; N]]) -> Option<usize> {
        /// How many states ahead a slot is fetched.
        const AHEAD: usize = 24;
        if size_of_val(self.words.as_slice()) <= CACHED {
            return states.iter().position(|&state| self.contains(state));
        }
        let fetch = |&state: &[u64; N]| prefetch(&self.words[self.home(state) * N]);
        states.iter().take(AHEAD).for_each(fetch);
        (0..states.len()).find(|&index| {
            states.get(index + AHEAD).into_iter().for_each(fetch);
            self.contains(states[index])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_beyond_the_caches_still_keeps_only_new_states() {
        let (mut table, budget) = (PackedSet::<32>::default(), Budget::default());
        for first in (0..60_000).step_by(100) {
            // Each batch has half of the states that the last one added, and 100 new ones.
            let mut states: Vec<_> = (u64::saturating_sub(first, 50)..first + 100).map(|number| [number; 32]).collect();
            table.retain_new(&mut states, &mut Vec::new(), &budget).unwrap();
            assert!(states.iter().map(|state| state[0]).eq(first..first + 100));
        }
        assert!(!table.latest.is_empty());
    }
}
