//! Sets of the states that a search has entered.

mod dense;
mod permutation;
mod table;

pub use dense::Numbering;
pub use permutation::Permutation;

use super::State;
use crate::budget::Budget;
use crate::diagnostic::Result;

pub trait Seen<S> {
    /// Adds `states` to the set and keeps, in order, those that it lacked. `tags` is empty, or is sifted with them.
    fn retain_new(&mut self, states: &mut Vec<S>, tags: &mut Vec<u32>, budget: &Budget) -> Result<()>;
}

/// A set that can be asked about states without adding them.
pub trait Members<S>: Seen<S> + Send {
    /// The index of the first of `states` that is in the set.
    #[cfg(feature = "jit")]
    fn first_member(&mut self, states: &[S]) -> Option<usize>;
}

/// An empty set of states that are packed into `N` words, which `numbering` may map to a modest range.
pub fn seen_words<const N: usize>(numbering: Option<Numbering>) -> Box<dyn Members<[u64; N]>> {
    match numbering {
        Some(numbering) => Box::new(dense::Dense::new(numbering)),
        None => Box::new(table::PackedSet::default()),
    }
}

/// The set for states of any type.
pub(super) struct Hashed<S>(hashbrown::HashSet<S>);

impl<S> Default for Hashed<S> {
    fn default() -> Self {
        Self(hashbrown::HashSet::new())
    }
}

impl<S: State> Seen<S> for Hashed<S> {
    fn retain_new(&mut self, states: &mut Vec<S>, tags: &mut Vec<u32>, budget: &Budget) -> Result<()> {
        if self.0.capacity() - self.0.len() < states.len() {
            budget.reserve(2 * self.0.allocation_size())?;
        }
        let fresh: Vec<bool> = states.iter().map(|state| self.0.insert(state.clone())).collect();
        retain_flagged(states, &fresh);
        retain_flagged(tags, &fresh);
        Ok(())
    }
}

pub fn retain_flagged<T>(items: &mut Vec<T>, flags: &[bool]) {
    let mut flags = flags.iter();
    items.retain(|_| flags.next() == Some(&true));
}

/// Keeps the states that pass, without a branch on the test: whether a state is new cannot be predicted.
#[inline(always)]
fn compact<S: Copy>(states: &mut Vec<S>, tags: &mut Vec<u32>, mut passes: impl FnMut(usize, S) -> bool) {
    let mut kept = 0;
    let slots = states.as_mut_slice();
    if tags.is_empty() {
        for index in 0..slots.len() {
            let state = slots[index];
            slots[kept] = state;
            kept += usize::from(passes(index, state));
        }
    } else {
        for index in 0..slots.len() {
            let state = slots[index];
            (slots[kept], tags[kept]) = (state, tags[index]);
            kept += usize::from(passes(index, state));
        }
    }
    states.truncate(kept);
    tags.truncate(kept);
}
