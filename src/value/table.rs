//! Tables, which map each key to the list of its values.

use super::{List, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table {
    /// In rising order.
    keys: List,
    /// The values of each key, in the order in which they were added.
    lists: Vec<List>,
    weight: usize,
}

impl Table {
    pub fn get(&self, key: &Value) -> Option<&List> {
        self.keys.position(key).map(|place| &self.lists[place])
    }

    /// In rising order.
    pub fn keys(&self) -> &List {
        &self.keys
    }

    /// Each key and its values, by rising key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Value, &List)> {
        self.keys.iter().zip(&self.lists)
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }
}

impl FromIterator<(Value, Vec<Value>)> for Table {
    /// The keys are distinct and in rising order.
    fn from_iter<I: IntoIterator<Item = (Value, Vec<Value>)>>(entries: I) -> Self {
        let (keys, lists): (Vec<_>, Vec<_>) = entries.into_iter().map(|(key, list)| (key, List::from(list))).unzip();
        debug_assert!(keys.is_sorted_by(|a, b| a < b));
        let keys = List::from(keys);
        let weight = keys.weight() + lists.iter().map(List::weight).sum::<usize>();
        Self { keys, lists, weight }
    }
}
