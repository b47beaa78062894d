//! A transposition table: a cache of the states that a depth-first search has met lately. Two orders of the same few
//! moves lead to one state, and are searched close together, so even a small table cuts most repeated subtrees.

use super::hasher::rough_hash;
use super::subtrees::TreeLevel;
use super::{Cost, State};

/// The table grows as the walk does, from this size.
const MIN_BYTES: usize = 1 << 12;

/// Each state has one slot, and takes it from whichever had it.
pub(super) struct TranspositionTable<S> {
    slots: Vec<(S, Cost)>,
    max_bytes: usize,
    met: usize,
}

impl<S: State> TranspositionTable<S> {
    pub fn new(max_bytes: usize) -> Self {
        Self { slots: Vec::new(), max_bytes, met: 0 }
    }

    /// Notes the states of a level that has one cost, and drops those known to have been met at that cost or less.
    pub fn retain_new(&mut self, level: &mut TreeLevel<S>, cost: Cost) {
        let Some(any) = level.states.first() else { return };
        self.met += level.states.len();
        if 4 * self.met > self.slots.len() {
            self.grow(any);
        }
        let (states, last) = (&mut level.states[..], self.slots.len() - 1);
        let (slots, parents, mut kept) = (&mut self.slots[..=last], &mut level.parents[..states.len()], 0);
        for index in 0..states.len() {
            let state = states[index].clone();
            let slot = &mut slots[place_of(&state) & last];
            if slot.0 != state || cost < slot.1 {
                *slot = (state.clone(), cost);
                (states[kept], parents[kept]) = (state, parents[index]);
                kept += 1;
            }
        }
        level.truncate(kept);
    }

    fn grow(&mut self, any: &S) {
        let [least, most] = [MIN_BYTES, self.max_bytes.max(MIN_BYTES)]
            .map(|bytes| (bytes / size_of::<(S, Cost)>()).next_power_of_two());
        if self.slots.len() < most {
            let len = (4 * self.slots.len()).clamp(least, most);
            for (state, cost) in std::mem::replace(&mut self.slots, vec![(any.clone(), Cost::MAX); len]) {
                if cost < Cost::MAX {
                    let place = place_of(&state) & (len - 1);
                    self.slots[place] = (state, cost);
                }
            }
        }
    }
}

#[inline(always)]
fn place_of(state: &impl State) -> usize {
    (rough_hash(state) >> 32) as usize
}
