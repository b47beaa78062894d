//! Lists. A range, and the cells of a grid, are never written out, so they may be far longer than memory.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::flat::with_numbers;
use super::{Flat, FlatKind, Items, Shape, Value};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// How many of its items a hash reads, which bounds the work on a list that is not written out.
pub(super) const HASHED_ITEMS: usize = 1 << 16;

/// Equal lists may be stored differently.
#[derive(Clone, Debug)]
pub enum List {
    Items(Arc<Items>),
    Flat(Flat),
    /// `len` ints, counting up from `first`.
    Range {
        first: i64,
        len: usize,
    },
    /// Every cell of a shape, in reading order.
    Cells(Shape),
}

impl List {
    /// A list or a record of ints.
    pub fn ints(numbers: Vec<i64>) -> Self {
        Self::Flat(Flat::new(FlatKind::Ints, numbers))
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Items(items) => items.len(),
            Self::Flat(flat) => flat.len(),
            Self::Range { len, .. } => *len,
            Self::Cells(shape) => shape.area(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        (index < self.len()).then(|| self.item(index))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator + Clone {
        (0..self.len()).map(|index| self.item(index))
    }

    /// Whether each item takes room, as those of a range do not.
    pub fn is_written_out(&self) -> bool {
        matches!(self, Self::Items(_) | Self::Flat(_))
    }

    /// Where the items lie, if no different list lies there while this one lives.
    pub fn address(&self) -> Option<usize> {
        match self {
            Self::Items(items) => Some(Arc::as_ptr(items).addr()),
            Self::Flat(flat) => flat.address(),
            Self::Range { .. } | Self::Cells(_) => None,
        }
    }

    /// The items at some places, which must lie within the list.
    pub fn part(&self, places: Range<usize>, budget: &Budget) -> Result<Self> {
        Ok(match self {
            Self::Flat(flat) => Self::Flat(flat.part(places)),
            Self::Range { first, .. } => {
                Self::Range { first: first.wrapping_add(places.start as i64), len: places.len() }
            }
            _ => Self::bounded(places.map(|place| self.item(place)), budget)?,
        })
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.position(value).is_some()
    }

    /// The index of the first item that equals `value`.
    #[inline]
    pub fn position(&self, value: &Value) -> Option<usize> {
        match self {
            Self::Items(items) => items.position(value),
            Self::Flat(flat) => flat.position(value),
            Self::Range { first, len } => {
                usize::try_from(i128::from(value.int()) - i128::from(*first)).ok().filter(|index| index < len)
            }
            Self::Cells(shape) => shape.index(value.cell()),
        }
    }

    /// The weight of the items. Of a list that is not written out, only those count that a hash reads.
    #[inline]
    pub fn weight(&self) -> usize {
        match self {
            Self::Items(items) => items.weight(),
            Self::Flat(flat) => flat.len() * flat.layout().weight(),
            _ => self.len().min(HASHED_ITEMS),
        }
    }

    /// At most how much weight a look-up works through, beyond that of the value sought.
    pub fn look_up_work(&self) -> usize {
        match self {
            Self::Items(items) if !items.is_indexed() => items.weight(),
            Self::Flat(flat) if !flat.is_indexed() => self.weight(),
            _ => 0,
        }
    }

    /// The item at a place of a list or a record, which must be an int.
    #[inline]
    pub fn int_at(&self, place: usize) -> i64 {
        match self {
            Self::Flat(flat) => flat.numbers()[place],
            Self::Items(items) => items[place].int(),
            _ => self.item(place).int(),
        }
    }

    /// Overwrites a value with the item at a place. That is quickest if it held another item of this list.
    #[inline]
    pub fn copy_item(&self, place: usize, into: &mut Value) {
        let is_copied = match (self, &mut *into) {
            (Self::Range { first, .. }, Value::Int(n)) => return *n = first.wrapping_add(place as i64),
            (Self::Flat(flat), Value::Int(n)) if flat.layout() == FlatKind::Ints => return *n = flat.numbers()[place],
            (Self::Flat(flat), Value::List(Self::Flat(row))) => flat.move_view(place, row),
            _ => false,
        };
        if !is_copied {
            *into = self.item(place);
        }
    }

    #[inline]
    pub(super) fn item(&self, index: usize) -> Value {
        match self {
            Self::Items(items) => items[index].clone(),
            Self::Flat(flat) => flat.item(index),
            Self::Range { first, .. } => Value::Int(first.wrapping_add(index as i64)),
            Self::Cells(shape) => Value::Cell(shape.cell(index)),
        }
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> Self {
        if let Some(layout) = items.first().and_then(FlatKind::of)
            && items.iter().all(|item| FlatKind::of(item) == Some(layout))
        {
            let mut numbers = Vec::with_capacity(items.len() * layout.stride());
            items.iter().for_each(|item| with_numbers(item, |own| numbers.extend_from_slice(own)));
            return Self::Flat(Flat::new(layout, numbers));
        }
        let weight = items.iter().map(Value::weight).sum();
        Self::Items(Arc::new(Items::new(items, weight)))
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl Ord for List {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Items(ours), Self::Items(theirs)) => ours[..].cmp(&theirs[..]),
            (Self::Flat(ours), Self::Flat(theirs)) if ours.layout() == theirs.layout() => {
                ours.numbers().cmp(theirs.numbers())
            }
            (Self::Range { .. }, Self::Range { .. }) => (self.get(0), self.len()).cmp(&(other.get(0), other.len())),
            (Self::Cells(ours), Self::Cells(theirs)) if ours == theirs => Ordering::Equal,
            _ => self.iter().cmp(other.iter()),
        }
    }
}

impl PartialOrd for List {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.cmp(other).is_eq()
    }
}

impl Eq for List {}

impl Hash for List {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_usize(self.len());
        match self {
            Self::Flat(flat) => flat.hash_items(hasher),
            Self::Items(items) => items.iter().take(HASHED_ITEMS).for_each(|item| item.hash(hasher)),
            _ => self.iter().take(HASHED_ITEMS).for_each(|item| item.hash(hasher)),
        }
    }
}
