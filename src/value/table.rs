//! Tables, which map each key to the list of its values. Flat values lie in one list, key after key, as the edges of a
//! graph do in compressed sparse rows.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use foldhash::HashMap;

use super::flat::MAX_VIEW;
use super::{Flat, List, Value};

#[derive(Clone, Debug)]
pub struct Table {
    /// In rising order. Ints without a gap are a range, so a look-up among them is a subtraction.
    keys: List,
    /// The values of each key, in the order in which they were added.
    lists: Lists,
    weight: usize,
}

#[derive(Clone, Debug)]
enum Lists {
    Separate(Vec<List>),
    Runs {
        /// Where the values of each key start, and then where the last end.
        starts: Vec<u32>,
        values: Flat,
        /// A copy of each run that is too long for a view, by the place of its key.
        long: HashMap<usize, Flat>,
    },
}

impl Table {
    /// `starts` has one item more than `keys`, which are distinct and in rising order.
    pub(super) fn of_runs(keys: List, starts: Vec<u32>, values: Flat) -> Self {
        let runs = starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize).enumerate();
        let long = runs.filter(|(_, run)| run.len() > MAX_VIEW).map(|(place, run)| (place, values.part(run))).collect();
        let weight = weight_of_keys(&keys) + values.len() * values.layout().weight();
        Self { keys, lists: Lists::Runs { starts, values, long }, weight }
    }

    /// One list for each of `keys`, which are distinct and in rising order.
    pub(super) fn of_lists(keys: List, lists: Vec<List>) -> Self {
        let weight = weight_of_keys(&keys) + lists.iter().map(List::weight).sum::<usize>();
        Self { keys, lists: Lists::Separate(lists), weight }
    }

    /// The values of a key, which are none if it is no key.
    #[inline]
    pub fn get(&self, key: &Value) -> List {
        match (self.keys.position(key), &self.lists) {
            (Some(place), _) => self.list(place),
            (None, Lists::Runs { values, .. }) => List::Flat(values.part(0..0)),
            (None, Lists::Separate(_)) => Vec::new().into(),
        }
    }

    /// In rising order.
    pub fn keys(&self) -> &List {
        &self.keys
    }

    /// Each key and its values, by rising key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Value, List)> {
        self.keys.iter().enumerate().map(|(place, key)| (key, self.list(place)))
    }

    /// If the values are flat: where those of each key start, then where the last end; and all of them.
    #[cfg(feature = "jit")]
    pub fn runs(&self) -> Option<(&[u32], &Flat)> {
        if let Lists::Runs { starts, values, .. } = &self.lists { Some((starts, values)) } else { None }
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }

    #[inline]
    fn list(&self, place: usize) -> List {
        match &self.lists {
            Lists::Separate(lists) => lists[place].clone(),
            Lists::Runs { starts, values, long } => {
                let run = starts[place] as usize..starts[place + 1] as usize;
                List::Flat(if run.len() > MAX_VIEW { long[&place].clone() } else { values.part(run) })
            }
        }
    }
}

fn weight_of_keys(keys: &List) -> usize {
    keys.weight().max(keys.len())
}

impl FromIterator<(Value, Vec<Value>)> for Table {
    /// The keys are distinct and in rising order.
    fn from_iter<I: IntoIterator<Item = (Value, Vec<Value>)>>(entries: I) -> Self {
        let (keys, lists): (Vec<_>, Vec<_>) = entries.into_iter().map(|(key, list)| (key, List::from(list))).unzip();
        debug_assert!(keys.is_sorted_by(|a, b| a < b));
        Self::of_lists(keys.into(), lists)
    }
}

impl Ord for Table {
    fn cmp(&self, other: &Self) -> Ordering {
        self.keys.cmp(&other.keys).then_with(|| self.iter().cmp(other.iter()))
    }
}

impl PartialOrd for Table {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.iter().for_each(|entry| entry.hash(hasher));
    }
}
