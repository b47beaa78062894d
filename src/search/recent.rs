//! A small memory of the states that a depth-first walk has met lately. Two orders of the same few moves lead to one
//! state, and are walked close together, so even a table that fits a near cache cuts most repeated subtrees.

use super::mixer::rough_hash;
use super::{Cost, State};

/// The table grows as the walk does, from this size.
const LEAST_BYTES: usize = 1 << 12;

/// Each state has one slot, and takes it from whichever had it.
pub(super) struct Recent<S> {
    slots: Vec<(S, Cost)>,
    most_bytes: usize,
    met: usize,
    are_new: Vec<bool>,
}

impl<S: State> Recent<S> {
    pub fn new(most_bytes: usize) -> Self {
        Self { slots: Vec::new(), most_bytes, met: 0, are_new: Vec::new() }
    }

    /// Notes the states at some indexes, and tells of each whether it is not known to have been met at this cost or less.
    ///
    /// The caller sifts them afterwards. If that were done here, each look-up would wait for the one before.
    pub fn meet(&mut self, states: &[S], indexes: &[u32], cost: Cost) -> &[bool] {
        self.met += indexes.len();
        if self.met > self.slots.len() && !indexes.is_empty() {
            self.grow(&states[0]);
        }
        let slots = &mut self.slots[..];
        self.are_new.clear();
        self.are_new.extend(indexes.iter().map(move |&index| {
            let state = &states[index as usize];
            let (known, least) = &mut slots[(rough_hash(state) >> 32) as usize & (slots.len() - 1)];
            let before = std::hint::select_unpredictable(known == state, *least, Cost::MAX);
            (*known, *least) = (state.clone(), before.min(cost));
            cost < before
        }));
        &self.are_new
    }

    /// To grow is to forget.
    fn grow(&mut self, any: &S) {
        let [least, most] =
            [LEAST_BYTES, self.most_bytes].map(|bytes| (bytes / size_of::<(S, Cost)>()).next_power_of_two());
        if self.slots.len() < most {
            self.slots = vec![(any.clone(), Cost::MAX); (4 * self.slots.len()).clamp(least, most)];
        }
    }
}
