//! The items of a written-out list, with their weight and, once they are searched often enough, an index.

use std::hash::BuildHasher;
use std::ops::Deref;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::Value;

/// A shorter list is scanned about as fast as a value is hashed.
const INDEXED_LENGTH: usize = 16;
/// Building an index costs about as much as this many scans.
const SCANS_BEFORE_INDEX: u32 = 8;

#[derive(Debug)]
pub struct Items {
    values: Vec<Value>,
    weight: usize,
    scans: AtomicU32,
    /// The first place of each distinct value.
    index: OnceLock<Box<HashTable<usize>>>,
}

impl Items {
    /// `weight` is that of all the values together.
    pub(super) fn new(values: Vec<Value>, weight: usize) -> Self {
        Self { values, weight, scans: AtomicU32::new(0), index: OnceLock::new() }
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.index.get().is_some()
    }

    pub(super) fn position(&self, value: &Value) -> Option<usize> {
        let index = match self.index.get() {
            Some(index) => index,
            None if self.len() < INDEXED_LENGTH || self.scans.fetch_add(1, Relaxed) < SCANS_BEFORE_INDEX => {
                return self.iter().position(|item| item == value);
            }
            None => self.index.get_or_init(|| Box::new(self.first_places())),
        };
        index.find(hash(value), |&place| self[place] == *value).copied()
    }

    pub(super) fn set(&mut self, place: usize, value: Value) {
        self.weight = self.weight - self[place].weight() + value.weight();
        self.values[place] = value;
        self.scans = AtomicU32::new(0);
        self.index = OnceLock::new();
    }

    fn first_places(&self) -> HashTable<usize> {
        let mut index = HashTable::with_capacity(self.len());
        for (place, value) in self.iter().enumerate() {
            index.entry(hash(value), |&known| self[known] == *value, |&known| hash(&self[known])).or_insert(place);
        }
        index
    }
}

fn hash(value: &Value) -> u64 {
    FixedState::default().hash_one(value)
}

impl Clone for Items {
    fn clone(&self) -> Self {
        Self::new(self.values.clone(), self.weight)
    }
}

impl Deref for Items {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.values
    }
}
