//! Changes to a list. They are made in place, unless the list is shared or not written out: then it is copied first.

use std::ops::Range;
use std::sync::Arc;

use super::{FlatKind, List, ListBuilder, Value, check_weight};
use crate::budget::Budget;
use crate::diagnostic::Result;

impl List {
    #[inline]
    pub(super) fn is_shared(&self) -> bool {
        match self {
            Self::Items(items) => Arc::strong_count(items) > 1,
            Self::Flat(flat) => flat.is_shared(),
            Self::Range { .. } | Self::Cells(_) => true,
        }
    }

    /// The item at a place, which the caller must `set` again. Meanwhile the list does not share it.
    #[inline]
    pub fn take(&mut self, place: usize) -> Value {
        match self {
            Self::Items(items) => Arc::make_mut(items).replace(place, Value::Bool(false)),
            _ => self.item(place),
        }
    }

    #[inline]
    pub fn set(&mut self, place: usize, value: Value, budget: &Budget) -> Result<()> {
        match self {
            Self::Items(items) => drop(Arc::make_mut(items).replace(place, value)),
            Self::Flat(flat) if FlatKind::of(&value) == Some(flat.layout()) => flat.set(place, &value),
            _ => *self = self.with_item(place, &value, budget)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn with_item(&self, place: usize, value: &Value, budget: &Budget) -> Result<Self> {
        Self::bounded((0..self.len()).map(|at| if at == place { value.clone() } else { self.item(at) }), budget)
    }

    pub fn append(&mut self, more: &Self, budget: &Budget) -> Result<()> {
        self.splice(self.len()..self.len(), more, budget)
    }

    /// Puts an item into a set, or leaves it out.
    pub fn include(&mut self, item: Value, is_included: bool, budget: &Budget) -> Result<()> {
        let (mut place, mut end) = (0, self.len());
        while place < end {
            let middle = place + (end - place) / 2;
            if self.item(middle) < item { place = middle + 1 } else { end = middle }
        }
        match (self.get(place).is_some_and(|found| found == item), is_included) {
            (false, true) => self.splice(place..place, &vec![item].into(), budget),
            (true, false) => self.splice(place..place + 1, &Self::Range { first: 0, len: 0 }, budget),
            _ => Ok(()),
        }
    }

    /// Replaces the items at some places by those of another list.
    fn splice(&mut self, places: Range<usize>, new: &Self, budget: &Budget) -> Result<()> {
        check_weight(self.weight().saturating_add(new.weight().max(new.len())))?;
        match (&mut *self, new) {
            (Self::Flat(flat), Self::Flat(new)) if flat.layout() == new.layout() => {
                flat.splice(places, new.numbers(), budget)
            }
            (Self::Flat(flat), _) if new.is_empty() => flat.splice(places, &[], budget),
            (Self::Items(items), _) if !items.is_empty() => Arc::make_mut(items).splice(places, new, budget),
            _ => {
                let mut list = ListBuilder::new(budget);
                for part in [&self.part(0..places.start, budget)?, new, &self.part(places.end..self.len(), budget)?] {
                    list.append(part)?;
                }
                *self = list.finish();
                Ok(())
            }
        }
    }
}
