//! Lists that are stored as bare numbers: ints, strings, and rows of ints that all have one length, such as records.
//! A row, or a short run of items, is a view of the same numbers, and takes no allocation.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::Arc;

use super::index::LazyIndex;
use super::list::HASHED_ITEMS;
use super::{List, Value};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// The most ints in a row. A longer list has storage of its own, which is small beside its numbers.
pub const MAX_WIDTH: usize = 16;
/// The most items in a view. A longer part is copied, so that it can have an index of its own.
pub(super) const MAX_VIEW: usize = 255;

/// What the numbers of a flat list stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatKind {
    Ints,
    /// Code points.
    Chars,
    /// Each item is a list of this many ints, at least one.
    Rows(u8),
}

impl FlatKind {
    /// That of a list which holds this item, if it can be flat.
    #[inline]
    pub(super) fn of(item: &Value) -> Option<Self> {
        match item {
            Value::Int(_) => Some(Self::Ints),
            Value::Char(_) => Some(Self::Chars),
            Value::List(List::Flat(row)) if row.layout == Self::Ints => Self::of_rows(row.len()),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn of_rows(width: usize) -> Option<Self> {
        (1..=MAX_WIDTH).contains(&width).then_some(Self::Rows(width as u8))
    }

    /// How many numbers an item takes.
    #[inline]
    pub fn stride(self) -> usize {
        if let Self::Rows(width) = self { width.into() } else { 1 }
    }

    /// The weight of an item.
    #[inline]
    pub(super) fn weight(self) -> usize {
        if let Self::Rows(width) = self { 1 + usize::from(width) } else { 1 }
    }
}

/// Gives `read` the numbers of an item that has a layout.
#[inline]
pub(super) fn with_numbers<T>(item: &Value, read: impl FnOnce(&[i64]) -> T) -> T {
    match item {
        Value::List(List::Flat(row)) => read(row.numbers()),
        Value::Char(c) => read(&[u32::from(*c).into()]),
        _ => read(&[item.int()]),
    }
}

#[derive(Debug)]
struct Storage {
    numbers: Vec<i64>,
    layout: FlatKind,
    /// Of the list that covers all the numbers in this layout.
    index: LazyIndex,
}

#[derive(Clone, Debug)]
pub struct Flat {
    storage: Arc<Storage>,
    /// The place of the first number.
    start: u32,
    /// In items.
    len: u32,
    layout: FlatKind,
}

impl Flat {
    pub fn new(layout: FlatKind, numbers: Vec<i64>) -> Self {
        let count = u32::try_from(numbers.len()).expect("a list is far shorter than 2^32");
        let storage = Arc::new(Storage { numbers, layout, index: LazyIndex::default() });
        Self { storage, start: 0, len: count / layout.stride() as u32, layout }
    }

    #[inline]
    pub fn layout(&self) -> FlatKind {
        self.layout
    }

    /// Item after item.
    #[inline]
    pub fn numbers(&self) -> &[i64] {
        &self.storage.numbers[self.start as usize..][..self.len() * self.layout.stride()]
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub(super) fn item(&self, place: usize) -> Value {
        let first = self.start as usize + place * self.layout.stride();
        match self.layout {
            FlatKind::Ints => Value::Int(self.storage.numbers[first]),
            FlatKind::Chars => Value::Char(char::from_u32(self.storage.numbers[first] as u32).unwrap_or_default()),
            FlatKind::Rows(width) => Value::List(List::Flat(Self {
                storage: Arc::clone(&self.storage),
                start: first as u32,
                len: width.into(),
                layout: FlatKind::Ints,
            })),
        }
    }

    /// The items at some places, which must lie within the list.
    pub(super) fn part(&self, places: Range<usize>) -> Self {
        let stride = self.layout.stride();
        if places.len() > MAX_VIEW {
            return Self::new(self.layout, self.numbers()[places.start * stride..places.end * stride].to_vec());
        }
        Self { start: self.start + (places.start * stride) as u32, len: places.len() as u32, ..self.clone() }
    }

    /// Where the numbers lie, unless this is a view of only some of them.
    pub(super) fn address(&self) -> Option<usize> {
        self.is_whole().then(|| Arc::as_ptr(&self.storage).addr())
    }

    pub(super) fn is_indexed(&self) -> bool {
        self.is_whole() && self.storage.index.is_built()
    }

    #[inline]
    pub(super) fn position(&self, value: &Value) -> Option<usize> {
        let (numbers, stride) = (self.numbers(), self.layout.stride());
        if FlatKind::of(value) != Some(self.layout) {
            // A range may equal a row.
            return (0..self.len()).position(|place| self.item(place) == *value);
        }
        with_numbers(value, |sought| match (self.is_whole(), sought) {
            (true, &[sought]) => self.storage.index.position(self.len(), |place| numbers[place], sought),
            (true, _) => self.storage.index.position(self.len(), |place| &numbers[place * stride..][..stride], sought),
            (false, [sought]) => numbers.iter().position(|number| number == sought),
            (false, _) => numbers.chunks_exact(stride).position(|row| row == sought),
        })
    }

    /// Replaces an item by one of the same layout.
    pub(super) fn set(&mut self, place: usize, value: &Value) {
        let stride = self.layout.stride();
        with_numbers(value, |new| self.numbers_mut()[place * stride..][..stride].copy_from_slice(new));
    }

    /// Replaces the items at some places by those that these numbers stand for.
    pub(super) fn splice(&mut self, places: Range<usize>, new: &[i64], budget: &Budget) -> Result<()> {
        let stride = self.layout.stride();
        let numbers = self.numbers_mut();
        budget.grow(numbers, new.len())?;
        numbers.splice(places.start * stride..places.end * stride, new.iter().copied());
        self.len = (numbers.len() / stride) as u32;
        Ok(())
    }

    /// Makes `row` a view of the row at a place, if it is a view of these numbers already. That spares counting a
    /// reference to them.
    #[inline]
    pub(super) fn move_view(&self, place: usize, row: &mut Self) -> bool {
        let FlatKind::Rows(width) = self.layout else { return false };
        let is_ours = Arc::ptr_eq(&self.storage, &row.storage);
        if is_ours {
            (row.start, row.len, row.layout) =
                (self.start + place as u32 * u32::from(width), width.into(), FlatKind::Ints);
        }
        is_ours
    }

    #[inline]
    pub(super) fn is_shared(&self) -> bool {
        !self.is_whole() || Arc::strong_count(&self.storage) > 1
    }

    /// Feeds a hasher what the items would, one by one.
    pub(super) fn hash_items(&self, hasher: &mut impl Hasher) {
        let FlatKind::Rows(width) = self.layout else {
            return self.numbers().iter().take(HASHED_ITEMS).for_each(|&number| hasher.write_i64(number));
        };
        for row in self.numbers().chunks_exact(width.into()).take(HASHED_ITEMS) {
            hasher.write_usize(row.len());
            row.iter().for_each(|&number| hasher.write_i64(number));
        }
    }

    #[inline]
    fn is_whole(&self) -> bool {
        self.layout == self.storage.layout && self.len() * self.layout.stride() == self.storage.numbers.len()
    }

    /// The numbers, copied first if another list shares them.
    fn numbers_mut(&mut self) -> &mut Vec<i64> {
        if self.is_shared() {
            *self = Self::new(self.layout, self.numbers().to_vec());
        }
        let storage = Arc::get_mut(&mut self.storage).expect("no other list shares the numbers");
        storage.index.clear();
        &mut storage.numbers
    }
}
