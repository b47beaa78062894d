//! Batches of bindings, and the loops and conditions that make one batch from another.

use super::column::{Column, Numbers, Rows, filled};
use super::operations::items;
use super::{Batched, Batcher, Stop};
use crate::program::{Expr, LocalId, Loop};

/// The most rows in a batch: few enough that its columns stay in the cache.
const MAX_ROWS: usize = 1024;
/// The first batch of a loop has this many, and each later one twice as many, so little is lost if a fold stops early.
const FIRST_ROWS: usize = 64;
/// A list with this many items left gets batches of its own, in which the outer names are the same in every row.
const LONG_LIST: usize = 128;

pub(super) struct Batch {
    /// At least 1.
    pub len: usize,
    /// The locals that are not to be read from the frame.
    pub locals: Vec<(LocalId, Column)>,
    /// For each row, the row of the batch in which the innermost comprehension stands.
    pub origins: Numbers,
}

pub(super) type Sink<'s> = &'s mut dyn FnMut(&Batch) -> Batched<()>;

impl Batch {
    pub fn single() -> Self {
        Self { len: 1, locals: Vec::new(), origins: Numbers::Same(0) }
    }

    pub fn local(&self, local: LocalId) -> Option<&Column> {
        self.locals.iter().find(|(bound, _)| *bound == local).map(|(_, column)| column)
    }

    /// Some of the rows, with the locals that are still needed.
    pub fn select(&self, rows: &Rows, len: usize, is_needed: impl Fn(LocalId) -> bool) -> Self {
        let locals = self.locals.iter().filter(|(local, _)| is_needed(*local));
        let locals = locals.map(|(local, column)| (*local, column.select(rows))).collect();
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
    pub(super) fn expand(&self, loops: &[Loop], condition: Option<&Expr>, batch: &Batch, sink: Sink) -> Batched<()> {
        if let Some(each) = loops.first() {
            let lists = match self.column(&each.list, batch)? {
                parts @ Column::Parts(_) if parts.is_same() => Column::Same(parts.value(0)),
                parts @ Column::Parts(_) => Column::Each((0..batch.len).map(|row| parts.value(row)).collect()),
                lists => lists,
            };
            return self.bind((&lists, 0), loops, condition, batch, sink);
        }
        let Some(condition) = condition else { return sink(batch) };
        let rows = batch.rows_where(self.column(condition, batch)?.numbers()?, true);
        match rows.len() {
            0 => Ok(()),
            all if all == batch.len => sink(batch),
            len => sink(&batch.select(&Rows::Listed(rows), len, |_| true)),
        }
    }

    /// `expand`, given the first loop's list in each row, and how many items of the first row's to pass over.
    pub(super) fn bind(
        &self,
        (lists, skipped): (&Column, usize),
        loops: &[Loop],
        condition: Option<&Expr>,
        batch: &Batch,
        sink: Sink,
    ) -> Batched<()> {
        let len_at = |row| lists.stored(row).map(|list| list.list().len()).filter(|&len| i64::try_from(len).is_ok());
        let (mut row, mut place) = (0, skipped);
        let mut room = batch.len.clamp(FIRST_ROWS, MAX_ROWS);
        while row < batch.len {
            let left = len_at(row).ok_or(Stop::Declined)? - place;
            let (parents, places) = if left >= LONG_LIST || batch.len == 1 {
                let (parent, first, count) = (row, place, left.min(room));
                (row, place) = if count == left { (row + 1, 0) } else { (row, place + count) };
                (Rows::One(parent), filled((first..first + count).map(|place| place as i64)))
            } else {
                let (mut parents, mut places) = (Vec::with_capacity(room), Vec::with_capacity(room));
                while row < batch.len && places.len() < room {
                    let len = len_at(row).ok_or(Stop::Declined)?;
                    let end = len.min(place + room - places.len());
                    places.extend((place..end).map(|place| place as i64));
                    parents.resize(places.len(), row as u32);
                    (row, place) = if end == len { (row + 1, 0) } else { (row, end) };
                }
                (Rows::Listed(parents), places.into())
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
