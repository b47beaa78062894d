//! The bound on the size of one value. A value's weight counts every part of it, a shared one as often as it occurs, so
//! it also bounds the work of comparing, hashing or printing that value.

use super::{Dims, Shape};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};

/// The greatest weight of one value.
pub const MAX_ITEMS: usize = 1 << 24;
/// The most tiles in a grid of bytes. A grid of ints holds an eighth as many, and any other `MAX_ITEMS`.
pub const MAX_TILES: usize = 1 << 30;
/// How much weight a loop works through between two polls of the budget.
const POLL_INTERVAL: usize = 1 << 11;

/// Counts work, and polls the budget now and then.
pub struct Pace<'a> {
    pub(super) budget: &'a Budget,
    work: std::cell::Cell<usize>,
}

impl<'a> Pace<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { budget, work: 0.into() }
    }

    #[inline]
    pub fn charge(&self, work: usize) -> Result<()> {
        let work = self.work.get().saturating_add(work);
        self.work.set(if work < POLL_INTERVAL { work } else { 0 });
        if work < POLL_INTERVAL { Ok(()) } else { self.budget.poll() }
    }
}

/// Sorts stably, polling the budget between runs. The standard sort merges two sorted runs in linear time.
pub fn sort<T: Ord>(items: &mut [T], budget: &Budget) -> Result<()> {
    const RUN: usize = 1 << 16;
    if items.len() > RUN {
        let (front, back) = items.split_at_mut(items.len() / 2);
        sort(front, budget)?;
        sort(back, budget)?;
        budget.poll()?;
        budget.reserve(size_of_val(front))?;
    }
    items.sort();
    Ok(())
}

impl Shape {
    /// A shape of these layers, rows and columns, unless it would be too large.
    pub fn bounded(dims: Dims, extents: [usize; 3]) -> Result<Self> {
        if extents.iter().fold(1usize, |area, &extent| area.saturating_mul(extent.max(1))) > MAX_TILES {
            return Err(Diagnostic::new(Code::TooLarge, format!("a grid cannot hold more than {MAX_TILES} tiles"))
                .with_help("use a smaller grid; a `state` of the domain `cell` needs no board at all"));
        }
        let [layers, rows, cols] = extents.map(|extent| extent as u32);
        Ok(Self { layers, rows, cols, dims })
    }
}

/// Refuses a value whose parts weigh more than `MAX_ITEMS`.
#[inline]
pub fn check_weight(weight: usize) -> Result<()> {
    if weight <= MAX_ITEMS { Ok(()) } else { Err(too_large()) }
}

#[cold]
fn too_large() -> Diagnostic {
    Diagnostic::new(Code::TooLarge, format!("one value cannot hold more than {MAX_ITEMS} items, nested ones included"))
        .with_help("make it smaller; a range, or a comprehension inside `sum`, `count`, `min` or `max`, takes no room")
}
