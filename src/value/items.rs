//! The items of a list that cannot be stored flat: whole values, with their weight.

use std::ops::Deref;

use super::Value;
use super::index::LazyIndex;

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

    pub(super) fn set(&mut self, place: usize, value: Value) {
        self.weight = self.weight - self[place].weight() + value.weight();
        self.values[place] = value;
        self.index = LazyIndex::default();
    }
}

impl Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}
