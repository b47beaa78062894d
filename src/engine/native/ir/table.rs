//! Tables of numbers, and the one block of memory that holds them while compiled code runs.
//!
//! A table is laid out over every index that a load's interval allows. Compiled code masks each index to the next power
//! of two, and the block ends in enough padding for that, so no load can leave it even if an interval is wrong.

use std::sync::Arc;

use super::{Graph, Interval, Node, Op, Opcode};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// Tables that differ between cases have room for at least this many entries, so that small ones share their code.
const MIN_ROOM: usize = 1024;
/// With this many bytes after the last table, an index of one byte needs no mask.
const MIN_PADDING: usize = 2048;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableId(u32);

#[derive(Clone, PartialEq)]
pub struct LookupTable {
    /// Unsigned if they are one or two bytes wide, else signed; in the machine's byte order.
    entries: Arc<[u8]>,
    width: usize,
    values: Interval,
    /// Whether the entries belong to one case rather than to the code.
    varies: bool,
    /// How many entries there may be.
    room: i64,
    /// The indexes that are laid out, if anything loads from it. Beyond the entries they hold the least value.
    extent: Option<Interval>,
}

/// What a graph held of one case.
#[derive(Clone)]
pub struct CaseData {
    pub params: Vec<i64>,
    entries: Vec<Arc<[u8]>>,
}

/// The tables, one after another.
pub struct Arena {
    bytes: Vec<u8>,
    /// Those of the tables that vary.
    entries: Vec<Arc<[u8]>>,
}

impl TableId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl LookupTable {
    pub fn varies(&self) -> bool {
        self.varies
    }

    /// Like `==`, but at once for tables that share their entries.
    pub fn is_same(&self, other: &Self) -> bool {
        (self.width, self.values) == (other.width, other.values)
            && (Arc::ptr_eq(&self.entries, &other.entries) || self.entries == other.entries)
    }

    pub fn get(&self, index: i64) -> i64 {
        let start = usize::try_from(index).ok().and_then(|index| index.checked_mul(self.width));
        match start.and_then(|start| self.entries.get(start..)?.get(..self.width)) {
            Some(&[byte]) => byte.into(),
            Some(&[a, b]) => u16::from_ne_bytes([a, b]).into(),
            Some(&[a, b, c, d]) => i32::from_ne_bytes([a, b, c, d]).into(),
            Some(bytes) => bytes.try_into().map_or(0, i64::from_ne_bytes),
            None => self.values.low,
        }
    }

    fn bytes(&self) -> usize {
        self.extent.map_or(0, |extent| (extent.count() as usize * self.width).next_multiple_of(8))
    }
}

fn store(bytes: &mut [u8], width: usize, values: impl Iterator<Item = i64>) {
    fn each<const N: usize>(bytes: &mut [u8], entries: impl Iterator<Item = [u8; N]>) {
        bytes.as_chunks_mut().0.iter_mut().zip(entries).for_each(|(place, entry)| *place = entry);
    }
    match width {
        1 => each(bytes, values.map(|value| [value as u8])),
        2 => each(bytes, values.map(|value| (value as u16).to_ne_bytes())),
        4 => each(bytes, values.map(|value| (value as i32).to_ne_bytes())),
        _ => each(bytes, values.map(i64::to_ne_bytes)),
    }
}

impl Graph {
    /// A table of these values. If they vary between cases, only their rough size shapes the code.
    pub fn table(&mut self, values: impl ExactSizeIterator<Item = i64> + Clone, varies: bool) -> TableId {
        const CLASSES: [(usize, Interval); 4] = [
            (1, Interval::new(0, 255)),
            (2, Interval::new(0, 65_535)),
            (4, Interval::new(i32::MIN as i64, i32::MAX as i64)),
            (8, Interval::ANY),
        ];
        let exact = values.clone().map(|value| Interval::new(value, value)).reduce(Interval::hull);
        let exact = exact.unwrap_or(Interval::new(0, 0));
        let (width, class) = CLASSES.into_iter().find(|(_, class)| exact.is_within(*class)).unwrap_or(CLASSES[3]);
        let mut entries = vec![0; values.len() * width];
        store(&mut entries, width, values);
        self.add_table(entries.into(), width, if varies { class } else { exact }, varies)
    }

    /// A table that is the same in every case, made more quickly than `table` makes it.
    pub fn table_of_bytes(&mut self, entries: &[u8]) -> TableId {
        let most = entries.iter().fold(0, |most, &entry| entry.max(most));
        self.add_table(entries.into(), 1, Interval::new(0, most.into()), false)
    }

    /// A table with the entries of one in another graph, which must still hold its case's data.
    pub fn copy_table(&mut self, from: &Self, id: TableId) -> TableId {
        let LookupTable { entries, width, values, varies, .. } = from.table_of(id);
        self.add_table(Arc::clone(entries), *width, *values, *varies)
    }

    fn add_table(&mut self, entries: Arc<[u8]>, width: usize, values: Interval, varies: bool) -> TableId {
        let len = entries.len() / width;
        let room = if varies { len.next_power_of_two().max(MIN_ROOM) } else { len.max(1) } as i64;
        self.tables.push(LookupTable { entries, width, values, varies, room, extent: None });
        TableId(self.tables.len() as u32 - 1)
    }

    /// The entry at an index, or some value of the table's interval for an index that is out of range.
    pub fn load(&mut self, id: TableId, mut index: Node) -> Node {
        let (table, indexes) = (&self.tables[id.index()], self.interval(index));
        if let Some(index) = self.as_constant(index).filter(|_| !table.varies) {
            return self.constant(table.get(index));
        }
        let (margin, last, values) = (table.room / 2 + 256, table.room - 1, table.values);
        if !indexes.is_within(Interval::new(-margin, last + margin)) {
            index = self.with(Opcode::MinUnsigned, index, last);
        }
        let indexes = self.interval(index);
        let extent = &mut self.tables[id.index()].extent;
        *extent = Some(extent.unwrap_or(Interval::new(0, last)).hull(indexes));
        self.indexes.insert(index);
        self.node(Op::Load(id, index), values)
    }

    /// A table with the entries that it has in one case.
    pub fn table_in(&self, id: TableId, data: &CaseData) -> LookupTable {
        let (table, before) = (self.table_of(id), self.tables[..id.index()].iter().filter(|table| table.varies));
        let entries = if table.varies { &data.entries[before.count()] } else { &table.entries };
        LookupTable { entries: Arc::clone(entries), ..*table }
    }

    pub(super) fn table_of(&self, id: TableId) -> &LookupTable {
        &self.tables[id.index()]
    }

    /// The size of a table's entries, in bytes.
    pub fn width_of(&self, id: TableId) -> usize {
        self.table_of(id).width
    }

    /// Where the entry 0 of each table lies in the arena, in bytes.
    pub fn offsets(&self) -> Vec<i64> {
        let offset = |end: &mut i64, table: &LookupTable| {
            let start = std::mem::replace(end, *end + table.bytes() as i64);
            Some(start - table.extent.map_or(0, |extent| extent.low) * table.width as i64)
        };
        self.tables.iter().scan(0, offset).collect()
    }

    pub fn param_count(&self) -> usize {
        self.params.len()
    }

    /// How many params there are, if no table varies.
    pub fn only_params(&self) -> Option<usize> {
        self.tables.iter().all(|table| !table.varies).then_some(self.params.len())
    }

    /// Leaves a graph that is equal to that of any case which can share its code.
    pub fn take_case_data(&mut self) -> CaseData {
        let varying = self.tables.iter_mut().filter(|table| table.varies);
        let entries = varying.map(|table| std::mem::take(&mut table.entries)).collect();
        CaseData { params: self.params.clone(), entries }
    }

    pub fn arena_size(&self) -> usize {
        let sizes = self.tables.iter().map(LookupTable::bytes);
        sizes.clone().sum::<usize>() + sizes.fold(MIN_PADDING, usize::max)
    }

    /// The data must have been taken from this graph, an equal one, or one that has grown into this.
    pub fn arena(&self, data: &CaseData, budget: &Budget) -> Result<Arena> {
        budget.reserve(self.arena_size())?;
        // The padding is never written, so the system gives it no pages.
        let mut bytes = vec![0; self.arena_size()];
        let mut rest = &mut bytes[..];
        let mut varying = data.entries.iter();
        for table in &self.tables {
            let entries = table.varies.then(|| varying.next()).flatten().unwrap_or(&table.entries);
            let Some(extent) = table.extent else { continue };
            let own = rest.split_off_mut(..table.bytes()).expect("the arena has room for every table");
            let (before, own) = own.split_at_mut(-extent.low as usize * table.width);
            let (filled, after) = own.split_at_mut(entries.len());
            filled.copy_from_slice(entries);
            for margin in [before, after].into_iter().filter(|_| table.values.low != 0) {
                store(margin, table.width, std::iter::repeat(table.values.low));
            }
        }
        Ok(Arena { bytes, entries: data.entries.clone() })
    }
}

impl CaseData {
    pub fn of_params(params: Vec<i64>) -> Self {
        Self { params, entries: Vec::new() }
    }
}

impl Arena {
    pub fn as_ptr(&self) -> *const u8 {
        self.bytes.as_ptr()
    }

    /// Whether it was laid out from the same tables, given that the graph is the same.
    pub fn holds(&self, data: &CaseData) -> bool {
        self.entries.iter().zip(&data.entries).all(|(ours, theirs)| Arc::ptr_eq(ours, theirs) || ours == theirs)
    }
}
