//! A list in the making. It keeps to `MAX_ITEMS` and to the budget, and stays flat for as long as its items allow.

use std::mem;
use std::sync::Arc;

use super::flat::with_numbers;
use super::{Flat, FlatKind, Items, List, MAX_ITEMS, Pace, Value, check_weight};
use crate::budget::Budget;
use crate::diagnostic::Result;

pub struct ListBuilder<'a> {
    /// While there is one, the items are in `numbers`; otherwise they are in `values`.
    layout: Option<FlatKind>,
    numbers: Vec<i64>,
    values: Vec<Value>,
    weight: usize,
    /// How many items to make room for, once the first shows how they are stored.
    expected: usize,
    pace: Pace<'a>,
}

impl<'a> ListBuilder<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { layout: None, numbers: Vec::new(), values: Vec::new(), weight: 0, expected: 0, pace: Pace::new(budget) }
    }

    /// Makes room for `more` items, or refuses them before any is made.
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        check_weight(self.weight.saturating_add(more))?;
        match self.layout {
            _ if self.weight == 0 => self.expected = self.expected.max(more),
            Some(layout) => self.pace.budget.grow(&mut self.numbers, MAX_ITEMS.min(more * layout.stride()))?,
            None => self.pace.budget.grow(&mut self.values, more)?,
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, value: Value) -> Result<()> {
        if FlatKind::of(&value).is_some() { self.push_copy(&value) } else { self.push_value(value) }
    }

    /// `push`, which clones the value only if it must be kept whole.
    #[inline]
    pub fn push_copy(&mut self, value: &Value) -> Result<()> {
        match FlatKind::of(value) {
            Some(layout) if self.takes(layout) => with_numbers(value, |numbers| self.push_numbers(layout, numbers)),
            _ => self.push_value(value.clone()),
        }
    }

    #[inline]
    pub fn push_int(&mut self, n: i64) -> Result<()> {
        if self.takes(FlatKind::Ints) {
            self.push_numbers(FlatKind::Ints, &[n])
        } else {
            self.push_value(Value::Int(n))
        }
    }

    /// Adds the chars of a text to a string.
    pub fn push_text(&mut self, text: &str) -> Result<()> {
        /// Most strings are made of a few short pieces, which this holds without growing.
        const LEAST_ROOM: usize = 12;
        let length = text.chars().count();
        if length > 0 {
            self.count(length)?;
            self.layout = Some(FlatKind::Chars);
            let room = length.max(LEAST_ROOM.saturating_sub(self.numbers.len()));
            self.pace.budget.grow(&mut self.numbers, room)?;
            self.numbers.extend(text.chars().map(|c| i64::from(u32::from(c))));
        }
        Ok(())
    }

    /// Adds a list or a record of these ints, with no allocation for it.
    #[inline]
    pub fn push_row(&mut self, row: &[i64]) -> Result<()> {
        match FlatKind::of_rows(row.len()) {
            Some(layout) if self.takes(layout) => self.push_numbers(layout, row),
            _ => self.push_value(Value::List(List::ints(row.to_vec()))),
        }
    }

    pub fn extend(&mut self, mut values: impl Iterator<Item = Value>) -> Result<()> {
        self.reserve(values.size_hint().0)?;
        values.try_for_each(|value| self.push(value))
    }

    /// Adds all the items of a list.
    pub fn append(&mut self, list: &List) -> Result<()> {
        match list {
            List::Flat(flat) if !list.is_empty() && self.takes(flat.layout()) => {
                self.count(list.weight())?;
                self.store(flat.layout(), flat.numbers())
            }
            _ => self.extend(list.iter()),
        }
    }

    pub fn finish(self) -> List {
        match self.layout {
            Some(layout) => List::Flat(Flat::new(layout, self.numbers)),
            None => List::Items(Arc::new(Items::new(self.values, self.weight))),
        }
    }

    /// Whether the list stays flat with an item of this layout.
    #[inline]
    fn takes(&self, layout: FlatKind) -> bool {
        self.layout == Some(layout) || self.weight == 0
    }

    #[inline]
    fn count(&mut self, weight: usize) -> Result<()> {
        self.weight += weight;
        check_weight(self.weight)?;
        self.pace.charge(weight)
    }

    #[inline]
    fn push_numbers(&mut self, layout: FlatKind, item: &[i64]) -> Result<()> {
        self.count(layout.weight())?;
        self.store(layout, item)
    }

    #[inline]
    fn store(&mut self, layout: FlatKind, numbers: &[i64]) -> Result<()> {
        if self.numbers.capacity() - self.numbers.len() < numbers.len() {
            self.layout = Some(layout);
            let expected = MAX_ITEMS.min(self.room() * layout.stride());
            self.pace.budget.grow(&mut self.numbers, expected.max(numbers.len()))?;
        }
        match numbers {
            [number] => self.numbers.push(*number),
            _ => self.numbers.extend_from_slice(numbers),
        }
        Ok(())
    }

    fn push_value(&mut self, value: Value) -> Result<()> {
        self.count(value.weight())?;
        self.unflatten()?;
        if self.values.len() == self.values.capacity() {
            let room = self.room();
            self.pace.budget.grow(&mut self.values, room)?;
        }
        self.values.push(value);
        Ok(())
    }

    /// How many more items to make room for, at least.
    fn room(&mut self) -> usize {
        match mem::take(&mut self.expected) {
            0 => 4,
            expected => expected,
        }
    }

    /// Moves the items to `values`.
    fn unflatten(&mut self) -> Result<()> {
        let Some(layout) = self.layout.take() else { return Ok(()) };
        let room = self.numbers.capacity() / layout.stride();
        let list = List::Flat(Flat::new(layout, mem::take(&mut self.numbers)));
        self.pace.budget.grow(&mut self.values, room)?;
        self.values.extend(list.iter());
        Ok(())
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
