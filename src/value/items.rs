//! The items of a list that cannot be stored flat: whole values, with their weight.

use std::mem;
use std::ops::{Deref, Range};

use super::index::LazyIndex;
use super::{List, Value};
use crate::budget::Budget;
use crate::diagnostic::Result;

#[derive(Clone, Debug)]
pub struct Items {
    values: Vec<Value>,
    weight: usize,
    index: LazyIndex,
}

impl Items {
    /// `weight` is that of all the values together.
    pub(super) fn new(values: Vec<Value>, weight: usize) -> Self {
        Self { values, weight, index: LazyIndex::default() }
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.index.is_built()
    }

    pub(super) fn position(&self, value: &Value) -> Option<usize> {
        self.index.position(self.len(), |place| &self[place], value)
    }

    /// Gives the item that was there.
    pub(super) fn replace(&mut self, place: usize, value: Value) -> Value {
        self.weight = self.weight - self[place].weight() + value.weight();
        self.index.clear();
        mem::replace(&mut self.values[place], value)
    }

    /// Replaces the items at some places by those of a list.
    pub(super) fn splice(&mut self, places: Range<usize>, new: &List, budget: &Budget) -> Result<()> {
        budget.grow(&mut self.values, new.len())?;
        self.index.clear();
        self.weight += new.weight().max(new.len());
        self.weight -= self.values.splice(places, new.iter()).map(|old| old.weight()).sum::<usize>();
        Ok(())
    }
}

impl Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}
