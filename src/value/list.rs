//! Lists. A range, and the cells of a grid, are never written out, so they may be far longer than memory.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Shape, Value};

#[derive(Clone, Debug)]
pub enum List {
    Items(Arc<Vec<Value>>),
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
            Self::Items(items) => items.iter().position(|item| item == value),
            Self::Range { first, len } => {
                usize::try_from(i128::from(value.int()) - i128::from(*first)).ok().filter(|index| index < len)
            }
            Self::Cells(shape) => shape.index(value.cell()),
        }
    }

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
        Self::Items(Arc::new(items))
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl Ord for List {
    fn cmp(&self, other: &Self) -> Ordering {
        self.iter().cmp(other.iter())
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
        self.iter().for_each(|item| item.hash(hasher));
    }
}
