//! A small memory of the states that a depth-first walk has met lately. Two orders of the same few moves lead to one
//! state, and are walked close together, so even a table that fits a near cache cuts most repeated subtrees.

use super::mixer::hash;
use super::{Cost, State};

/// The table grows as the walk does, from the first size up to the second, in bytes.
const LEAST_BYTES: usize = 1 << 12;
const MOST_BYTES: usize = 1 << 19;

/// Each state has one slot, and takes it from whichever had it.
pub(super) struct Recent<S> {
    slots: Vec<(S, Cost)>,
    met: usize,
}

impl<S: State> Recent<S> {
    pub fn new() -> Self {
        Self { slots: Vec::new(), met: 0 }
    }

    /// Gets ready for these states. To grow is to forget.
    pub fn expect(&mut self, states: &[S]) {
        let [least, most] = [LEAST_BYTES, MOST_BYTES].map(|bytes| (bytes / size_of::<(S, Cost)>()).next_power_of_two());
        self.met += states.len();
        if let Some(any) = states.first().filter(|_| self.met > self.slots.len() && self.slots.len() < most) {
            self.slots = vec![(any.clone(), Cost::MAX); (4 * self.slots.len()).clamp(least, most)];
        }
    }

    pub fn slots(&mut self) -> Slots<'_, S> {
        Slots(&mut self.slots)
    }
}

/// The table while it keeps its size, so that a loop need not look that up again and again.
pub(super) struct Slots<'a, S>(&'a mut [(S, Cost)]);

impl<S: State> Slots<'_, S> {
    /// Notes a state, and tells whether it is not known to have been met at this cost or less.
    #[inline(always)]
    pub fn is_new(&mut self, state: &S, cost: Cost) -> bool {
        let index = (hash(state) >> 32) as usize & (self.0.len() - 1);
        let (known, least) = &mut self.0[index];
        let before = std::hint::select_unpredictable(known == state, *least, Cost::MAX);
        (*known, *least) = (state.clone(), before.min(cost));
        cost < before
    }
}
