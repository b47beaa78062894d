//! Batches of bindings, and the loops and conditions that make one batch from another.

use super::operations::items;
use super::vector::{Numbers, Selection, Vector, filled};
use super::{Batcher, EarlyEnd, OrDeclined};
use crate::program::{Expr, LocalId, Loop};

/// The most rows in a batch: few enough that its vectors stay in the cache.
const MAX_ROWS: usize = 1024;
/// The first batch of a loop has this many, and each later one twice as many, so little is lost if a fold stops early.
const FIRST_ROWS: usize = 64;
/// A list with this many items left gets batches of its own, in which the outer names are the same in every row.
const LONG_LIST: usize = 128;

pub(super) struct Batch {
    /// At least 1.
    pub len: usize,
    /// The locals that are not to be read from the frame.
    pub locals: Vec<(LocalId, Vector)>,
    /// For each row, the row of the batch in which the innermost comprehension stands.
    pub origins: Numbers,
}

pub(super) type BatchSink<'s> = &'s mut dyn FnMut(&Batch) -> OrDeclined<()>;

impl Batch {
    pub fn single() -> Self {
        Self { len: 1, locals: Vec::new(), origins: Numbers::Same(0) }
    }

    pub fn local(&self, local: LocalId) -> Option<&Vector> {
        self.locals.iter().find(|(bound, _)| *bound == local).map(|(_, vector)| vector)
    }

    /// Some of the rows, with the locals that are still needed.
    pub fn select(&self, rows: &Selection, len: usize, is_needed: impl Fn(LocalId) -> bool) -> Self {
        let locals = self.locals.iter().filter(|(local, _)| is_needed(*local));
        let locals = locals.map(|(local, vector)| (*local, vector.select(rows))).collect();
        Self { len, locals, origins: self.origins.select(rows) }
    }

    /// The rows in which a condition is as wanted.
    pub fn rows_where(&self, truths: &Numbers, wanted: bool) -> Vec<u32> {
        let (mut rows, mut count) = (vec![0; self.len], 0);
        for row in 0..self.len {
            rows[count] = row as u32;
            count += usize::from(truths.at(row) == i64::from(wanted));
        }
        rows.truncate(count);
        rows
    }
}

impl Batcher<'_> {
    /// Hands over the bindings that loops add to those of a batch, in order.
    pub(super) fn expand(
        &self,
        loops: &[Loop],
        condition: Option<&Expr>,
        batch: &Batch,
        sink: BatchSink,
    ) -> OrDeclined<()> {
        if let Some(each) = loops.first() {
            let lists = match self.vector(&each.list, batch)? {
                parts @ Vector::Parts(_) if parts.is_same() => Vector::Same(parts.value(0)),
                parts @ Vector::Parts(_) => Vector::Each((0..batch.len).map(|row| parts.value(row)).collect()),
                lists => lists,
            };
            return self.bind((&lists, 0), loops, condition, batch, sink);
        }
        let Some(condition) = condition else { return sink(batch) };
        let rows = batch.rows_where(self.vector(condition, batch)?.numbers()?, true);
        match rows.len() {
            0 => Ok(()),
            all if all == batch.len => sink(batch),
            len => sink(&batch.select(&Selection::Listed(rows), len, |_| true)),
        }
    }

    /// `expand`, given the first loop's list in each row, and how many items of the first row's to pass over.
    pub(super) fn bind(
        &self,
        (lists, skipped): (&Vector, usize),
        loops: &[Loop],
        condition: Option<&Expr>,
        batch: &Batch,
        sink: BatchSink,
    ) -> OrDeclined<()> {
        let len_at = |row| lists.stored(row).map(|list| list.list().len()).filter(|&len| i64::try_from(len).is_ok());
        let (mut row, mut place) = (0, skipped);
        let mut room = batch.len.clamp(FIRST_ROWS, MAX_ROWS);
        while row < batch.len {
            let left = len_at(row).ok_or(EarlyEnd::Declined)? - place;
            let (parents, places) = if left >= LONG_LIST || batch.len == 1 {
                let (parent, first, count) = (row, place, left.min(room));
                (row, place) = if count == left { (row + 1, 0) } else { (row, place + count) };
                (Selection::One(parent), filled((first..first + count).map(|place| place as i64)))
            } else {
                let (mut parents, mut places) = (Vec::with_capacity(room), Vec::with_capacity(room));
                while row < batch.len && places.len() < room {
                    let len = len_at(row).ok_or(EarlyEnd::Declined)?;
                    let end = len.min(place + room - places.len());
                    places.extend((place..end).map(|place| place as i64));
                    parents.resize(places.len(), row as u32);
                    (row, place) = if end == len { (row + 1, 0) } else { (row, end) };
                }
                (Selection::Listed(parents), places.into())
            };
            room = MAX_ROWS.min(2 * room);
            self.scope.pace.charge(1 + places.len())?;
            if !places.is_empty() {
                let mut inner = batch.select(&parents, places.len(), |_| true);
                inner.locals.push((loops[0].local, items(lists, Some(&parents), &Numbers::Each(places), inner.len)?));
                self.expand(&loops[1..], condition, &inner, sink)?;
            }
        }
        Ok(())
    }
}
