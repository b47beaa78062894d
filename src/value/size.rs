//! The bound on the size of one value. A value's weight counts every part of it, a shared one as often as it occurs, so
//! it also bounds the work of comparing, hashing or printing that value.

use std::sync::Arc;

use super::{Dims, Items, List, Shape, Value};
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
    budget: &'a Budget,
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

/// A list in the making, which keeps to `MAX_ITEMS` and to the budget.
pub struct ListBuilder<'a> {
    values: Vec<Value>,
    weight: usize,
    pace: Pace<'a>,
}

impl<'a> ListBuilder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { values: Vec::new(), weight: 0, pace: Pace::new(budget) }
    }

    /// Makes room for `more` items, or refuses them before any is made.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        check_weight(self.weight.saturating_add(more))?;
        self.pace.budget.grow(&mut self.values, more)
    }

    pub fn push(&mut self, value: Value) -> Result<()> {
        let weight = value.weight();
        self.weight += weight;
        check_weight(self.weight)?;
        self.pace.charge(weight)?;
        if self.values.len() == self.values.capacity() {
            self.pace.budget.grow(&mut self.values, 4)?;
        }
        self.values.push(value);
        Ok(())
    }

    pub fn extend(&mut self, mut values: impl Iterator<Item = Value>) -> Result<()> {
        self.reserve(values.size_hint().0)?;
        values.try_for_each(|value| self.push(value))
    }

    pub fn into_values(self) -> Vec<Value> {
        self.values
    }

    pub fn finish(self) -> List {
        List::Items(Arc::new(Items::new(self.values, self.weight)))
    }
}

impl List {
    /// A list of these values, unless it would be too large.
    pub fn bounded(values: impl Iterator<Item = Value>, budget: &Budget) -> Result<Self> {
        let mut list = ListBuilder::new(budget);
        list.extend(values)?;
        Ok(list.finish())
    }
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
