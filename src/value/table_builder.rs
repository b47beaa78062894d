//! A table in the making. Its entries are grouped at the end by one counting sort, which keeps their order.

use foldhash::HashMap;

use super::{Flat, Items, List, ListBuilder, Pace, Table, Value, check_weight, sort};
use crate::budget::Budget;
use crate::diagnostic::Result;

pub struct TableBuilder<'a> {
    /// For each entry: its key if that is an int, and otherwise the key's number in `others`.
    keys: Vec<i64>,
    /// The keys that are no ints, numbered as they were met.
    others: HashMap<Value, u32>,
    weight_of_others: usize,
    /// One for each key that is pushed.
    pub values: ListBuilder<'a>,
    pace: Pace<'a>,
}

impl<'a> TableBuilder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        let (values, pace) = (ListBuilder::new(budget), Pace::new(budget));
        Self { keys: Vec::new(), others: HashMap::default(), weight_of_others: 0, values, pace }
    }

    /// Makes room for so many entries.
    pub fn reserve(&mut self, entries: usize) -> Result<()> {
        self.values.reserve(entries)?;
        self.pace.budget.grow(&mut self.keys, entries)
    }

    #[inline]
    pub fn push_key(&mut self, key: Value) -> Result<()> {
        let key = if let Value::Int(n) = key { n } else { self.number_of(key)? };
        self.pace.budget.grow(&mut self.keys, 1)?;
        self.keys.push(key);
        Ok(())
    }

    fn number_of(&mut self, key: Value) -> Result<i64> {
        let (weight, next) = (key.weight(), self.others.len() as u32);
        self.pace.charge(weight)?;
        self.pace.budget.grow_table::<(Value, u32)>(self.others.len(), self.others.capacity())?;
        let number = *self.others.entry(key).or_insert(next);
        if number == next {
            self.weight_of_others += weight;
            check_weight(self.weight_of_others)?;
        }
        Ok(number.into())
    }

    pub fn finish(self) -> Result<Table> {
        let Self { keys: mut places, others, values, pace, .. } = self;
        let (budget, values) = (pace.budget, values.finish());
        let keys =
            if others.is_empty() { rank_ints(&mut places, budget)? } else { rank(&mut places, others, budget)?.into() };
        let mut starts = vec![0_u32; keys.len() + 1];
        places.iter().for_each(|&place| starts[place as usize] += 1);
        let table = if let List::Flat(flat) = values {
            // What is needed while the grouped copy is made is first narrowed, which lowers the peak of memory.
            let (layout, narrow_places) = (flat.layout(), Vec::from_iter(places.iter().map(|&place| place as u32)));
            drop(places);
            budget.reserve(size_of_val(flat.numbers()))?;
            let grouped = if flat.numbers().iter().all(|&number| i32::try_from(number).is_ok()) {
                let narrow = Vec::from_iter(flat.numbers().iter().map(|&number| number as i32));
                drop(flat);
                grouped(&narrow, layout.stride(), &narrow_places, &mut starts, &pace)?
            } else {
                grouped(flat.numbers(), layout.stride(), &narrow_places, &mut starts, &pace)?
            };
            Table::of_runs(keys, starts, Flat::new(layout, grouped))
        } else {
            budget.reserve(values.len() * size_of::<Value>() + keys.len() * size_of::<(List, Items)>())?;
            let mut lists: Vec<_> = starts[..keys.len()].iter().map(|&len| Vec::with_capacity(len as usize)).collect();
            for (&place, item) in places.iter().zip(values.iter()) {
                pace.charge(1)?;
                lists[place as usize].push(item);
            }
            Table::of_lists(keys, lists.into_iter().map(List::from).collect())
        };
        check_weight(table.weight())?;
        Ok(table)
    }
}

/// Items of `stride` numbers each, by the places of their keys. Each key's count is replaced by the start of its run.
fn grouped<N: Copy + Into<i64>>(
    numbers: &[N],
    stride: usize,
    places: &[u32],
    starts: &mut [u32],
    pace: &Pace,
) -> Result<Vec<i64>> {
    // Each start begins as the end of its run, and comes down as the run is filled from the back.
    (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
    let mut grouped = vec![0; numbers.len()];
    for (&place, item) in places.iter().zip(numbers.chunks_exact(stride)).rev() {
        pace.charge(1)?;
        let start = &mut starts[place as usize];
        *start -= 1;
        grouped[*start as usize * stride..].iter_mut().zip(item).for_each(|(slot, &number)| *slot = number.into());
    }
    Ok(grouped)
}

/// The distinct keys in rising order. Each entry's key is replaced by its place among them.
fn rank_ints(keys: &mut [i64], budget: &Budget) -> Result<List> {
    let (Some(&least), Some(&greatest)) = (keys.iter().min(), keys.iter().max()) else { return Ok(Vec::new().into()) };
    budget.reserve(2 * size_of_val(keys))?;
    if greatest.abs_diff(least) / 4 >= keys.len() as u64 {
        let mut numbers = HashMap::default();
        let pace = Pace::new(budget);
        for key in keys.iter_mut() {
            pace.charge(1)?;
            budget.grow_table::<(i64, u32)>(numbers.len(), numbers.capacity())?;
            let next = numbers.len() as u32;
            *key = (*numbers.entry(*key).or_insert(next)).into();
        }
        return rank(keys, numbers, budget).map(List::ints);
    }
    // They lie close together, so they are sorted by marking each in an array.
    let mut places = vec![u32::MAX; greatest.abs_diff(least) as usize + 1];
    keys.iter().for_each(|key| places[key.abs_diff(least) as usize] = 0);
    let mut distinct = Vec::new();
    for (offset, place) in places.iter_mut().enumerate().filter(|(_, place)| **place == 0) {
        *place = distinct.len() as u32;
        distinct.push(least + offset as i64);
    }
    keys.iter_mut().for_each(|key| *key = places[key.abs_diff(least) as usize].into());
    let has_gap = distinct.len() < places.len();
    Ok(if has_gap { List::ints(distinct) } else { List::Range { first: least, len: distinct.len() } })
}

/// The keys in rising order. Each entry holds the number of its key, which is replaced by that key's place.
fn rank<K: Ord>(entries: &mut [i64], numbers: HashMap<K, u32>, budget: &Budget) -> Result<Vec<K>> {
    budget.reserve(numbers.len() * size_of::<(K, u32)>())?;
    let mut keys = Vec::from_iter(numbers);
    sort(&mut keys, budget)?;
    let mut places = vec![0; keys.len()];
    keys.iter().zip(0..).for_each(|((_, number), place)| places[*number as usize] = place);
    entries.iter_mut().for_each(|entry| *entry = places[*entry as usize]);
    Ok(keys.into_iter().map(|(key, _)| key).collect())
}
