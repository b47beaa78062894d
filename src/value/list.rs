//! Lists. A range, and the cells of a grid, are never written out, so they may be far longer than memory.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Items, Shape, Value};

/// How many of its items a hash reads, which bounds the work on a list that is not written out.
pub(super) const HASHED_ITEMS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub enum List {
    Items(Arc<Items>),
    /// `len` ints, counting up from `first`.
    Range {
        first: i64,
        len: usize,
    },
    /// Every cell of a shape, in reading order.
    Cells(Shape),
}

impl List {
    pub fn len(&self) -> usize {
        match self {
            Self::Items(items) => items.len(),
            Self::Range { len, .. } => *len,
            Self::Cells(shape) => shape.area(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, index: usize) -> Option<Value> {
        (index < self.len()).then(|| self.item(index))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len()).map(|index| self.item(index))
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.position(value).is_some()
    }

    /// The index of the first item that equals `value`.
    pub fn position(&self, value: &Value) -> Option<usize> {
        match self {
            Self::Items(items) => items.position(value),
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
            _ => self.len().min(HASHED_ITEMS),
        }
    }

    /// At most how much weight a look-up works through, beyond that of the value sought.
    pub fn look_up_work(&self) -> usize {
        match self {
            Self::Items(items) if !items.is_indexed() => items.weight(),
            _ => 0,
        }
    }

    /// Replaces one item, in a copy if the list is shared or not written out.
    pub fn set(&mut self, index: usize, value: Value) {
        if let Self::Items(items) = self {
            Arc::make_mut(items).set(index, value);
        } else {
            *self = self.iter().collect();
            self.set(index, value);
        }
    }

    #[inline]
    fn item(&self, index: usize) -> Value {
        match self {
            Self::Items(items) => items[index].clone(),
            Self::Range { first, .. } => Value::Int(first.wrapping_add(index as i64)),
            Self::Cells(shape) => Value::Cell(shape.cell(index)),
        }
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> Self {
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
        self.len().hash(hasher);
        match self {
            Self::Items(items) => items.iter().take(HASHED_ITEMS).for_each(|item| item.hash(hasher)),
            _ => self.iter().take(HASHED_ITEMS).for_each(|item| item.hash(hasher)),
        }
    }
}
