//! Tables of numbers, and the one block of memory that holds them and the params while compiled code runs.
//!
//! A table is laid out over every index that a load's interval allows, so no load can leave it.

use std::sync::Arc;

use super::{Graph, Interval, Kind, Node, Op};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// Tables that differ between cases have room for at least this many entries, so that small ones share their code.
const LEAST_ROOM: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TableId(u32);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Table {
    /// Unsigned if they are one or two bytes wide, else signed; in the machine's byte order.
    entries: Arc<[u8]>,
    width: usize,
    values: Interval,
    /// Whether the entries belong to one case rather than to the code.
    varies: bool,
    /// How many entries there may be.
    room: i64,
    /// The indexes that are laid out. Beyond the entries they hold the least value.
    extent: Interval,
}

/// What a graph held of one case.
pub struct CaseData {
    params: Vec<i64>,
    entries: Vec<Arc<[u8]>>,
}

/// The params, eight bytes each, and then the tables.
pub struct Arena(Vec<u8>);

impl Table {
    pub fn varies(&self) -> bool {
        self.varies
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
        (self.extent.count() as usize * self.width).next_multiple_of(8)
    }
}

fn append(bytes: &mut Vec<u8>, width: usize, values: impl Iterator<Item = i64>) {
    match width {
        1 => bytes.extend(values.map(|value| value as u8)),
        2 => bytes.extend(values.flat_map(|value| (value as u16).to_ne_bytes())),
        4 => bytes.extend(values.flat_map(|value| (value as i32).to_ne_bytes())),
        _ => bytes.extend(values.flat_map(i64::to_ne_bytes)),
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
        let mut entries = Vec::with_capacity(values.len() * width);
        append(&mut entries, width, values);
        self.add_table(entries.into(), width, if varies { class } else { exact }, varies)
    }

    /// A table that is the same in every case, made more quickly than `table` makes it.
    pub fn table_of_bytes(&mut self, entries: &[u8]) -> TableId {
        let most = entries.iter().fold(0, |most, &entry| entry.max(most));
        self.add_table(entries.into(), 1, Interval::new(0, most.into()), false)
    }

    /// A table with the entries of one in another graph, which must still hold its case's data.
    pub fn copy_table(&mut self, from: &Self, id: TableId) -> TableId {
        let Table { entries, width, values, varies, .. } = from.table_of(id);
        self.add_table(Arc::clone(entries), *width, *values, *varies)
    }

    fn add_table(&mut self, entries: Arc<[u8]>, width: usize, values: Interval, varies: bool) -> TableId {
        let len = entries.len() / width;
        let room = if varies { len.next_power_of_two().max(LEAST_ROOM) } else { len.max(1) } as i64;
        self.tables.push(Table { entries, width, values, varies, room, extent: Interval::new(0, room - 1) });
        TableId(self.tables.len() as u32 - 1)
    }

    /// The entry at an index, or some value of the table's interval for an index that is out of range.
    pub fn load(&mut self, id: TableId, mut index: Node) -> Node {
        let (table, indexes) = (&self.tables[id.0 as usize], self.interval(index));
        if let Some(index) = self.as_constant(index).filter(|_| !table.varies) {
            return self.constant(table.get(index));
        }
        let (margin, last, values) = (table.room / 2 + 256, table.room - 1, table.values);
        if !indexes.is_within(Interval::new(-margin, last + margin)) {
            index = self.with(Kind::MinUnsigned, index, last);
        }
        let indexes = self.interval(index);
        let extent = &mut self.tables[id.0 as usize].extent;
        *extent = extent.hull(indexes);
        self.node(Op::Load(id, index), values)
    }

    pub(super) fn table_of(&self, id: TableId) -> &Table {
        &self.tables[id.0 as usize]
    }

    /// The size of a table's entries, and the indexes that it has in the arena.
    pub fn shape_of(&self, id: TableId) -> (usize, Interval) {
        (self.table_of(id).width, self.table_of(id).extent)
    }

    /// Where the entry 0 of a table lies in the arena, in bytes.
    pub fn offset_of(&self, id: TableId) -> i64 {
        let before: usize = self.tables[..id.0 as usize].iter().map(Table::bytes).sum();
        let table = self.table_of(id);
        (self.params.len() * 8 + before) as i64 - table.extent.low * table.width as i64
    }

    /// How many params there are, if no table varies.
    pub fn only_params(&self) -> Option<usize> {
        self.tables.iter().all(|table| !table.varies).then_some(self.params.len())
    }

    /// Leaves a graph that is equal to that of any case which can share its code.
    pub fn take_case_data(&mut self) -> CaseData {
        let varying = self.tables.iter_mut().filter(|table| table.varies);
        CaseData {
            params: self.params.clone(),
            entries: varying.map(|table| std::mem::take(&mut table.entries)).collect(),
        }
    }

    pub fn arena_size(&self) -> usize {
        self.params.len() * 8 + self.tables.iter().map(Table::bytes).sum::<usize>()
    }

    /// The data must have been taken from this graph, an equal one, or one that has grown into this.
    pub fn arena(&self, data: &CaseData, budget: &Budget) -> Result<Arena> {
        assert_eq!(data.params.len(), self.params.len(), "the data are those of this graph");
        let mut bytes = Vec::new();
        budget.grow(&mut bytes, self.arena_size())?;
        append(&mut bytes, 8, data.params.iter().copied());
        let mut varying = data.entries.iter();
        for table in &self.tables {
            let entries = table.varies.then(|| varying.next()).flatten().unwrap_or(&table.entries);
            let end = bytes.len() + table.bytes();
            append(&mut bytes, table.width, std::iter::repeat_n(table.values.low, -table.extent.low as usize));
            bytes.extend_from_slice(entries);
            let rest = (end - bytes.len()) / table.width;
            append(&mut bytes, table.width, std::iter::repeat_n(table.values.low, rest));
        }
        Ok(Arena(bytes))
    }
}

impl CaseData {
    pub fn of_params(params: Vec<i64>) -> Self {
        Self { params, entries: Vec::new() }
    }
}

impl Arena {
    pub fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr()
    }
}
