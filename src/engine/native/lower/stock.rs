//! Keeps large columns from one lowering for the next, so that many searches of one graph lay it out only once.

use std::rc::Rc;
use std::sync::Arc;

use super::Lowering;
use super::column::{Column, address};
use crate::engine::native::ir::Graph;
use crate::engine::native::refusal::Lowered;
use crate::value::Value;

/// A lighter value is laid out again about as fast as its column is copied.
const LEAST_WEIGHT: usize = 256;

/// The columns that one lowering used, by the address of their value and whether it varies.
#[derive(Default)]
pub struct Stock(hashbrown::HashMap<(usize, bool), Arc<Stocked>>);

struct Stocked {
    /// Held so that its address stays its own.
    _value: Value,
    column: Column,
    /// Holds the column's tables and nothing else.
    shelf: Graph,
}

impl Lowering<'_> {
    /// The column of a list, a grid or a table. `make` is asked only if neither this lowering nor the last has it.
    pub(super) fn stocked(
        &mut self,
        (value, varies): (Value, bool),
        make: impl FnOnce(&mut Self) -> Lowered<Column>,
    ) -> Lowered<Rc<Column>> {
        let key = address(&value).filter(|_| value.weight() >= LEAST_WEIGHT).map(|address| (address, varies));
        let recall_or_make = |this: &mut Self| {
            let Some(key) = key else { return make(this) };
            if let Some(known) = this.earlier.0.get(&key) {
                this.stock.0.insert(key, Arc::clone(known));
                return Ok(known.column.copied(&known.shelf, &mut this.graph));
            }
            let (column, mut shelf) = (make(this)?, Graph::new());
            let stocked = Stocked { _value: value.clone(), column: column.copied(&this.graph, &mut shelf), shelf };
            this.stock.0.insert(key, Arc::new(stocked));
            Ok(column)
        };
        self.remembered(|memo| &mut memo.columns, (value.clone(), varies), |this| recall_or_make(this).map(Rc::new))
    }
}

impl Column {
    /// The same column in another graph, whose tables are added in the order in which they were first made.
    fn copied(&self, from: &Graph, to: &mut Graph) -> Self {
        match self {
            Self::Empty => Self::Empty,
            Self::Rising(first) => Self::Rising(*first),
            Self::Constant(number) => Self::Constant(*number),
            Self::Scalars(table) => Self::Scalars(to.copy_table(from, *table)),
            Self::Cells(parts) => Self::Cells(parts.each_ref().map(|part| Box::new(part.copied(from, to)))),
            Self::Even(items) => Self::Even(items.iter().map(|item| item.copied(from, to)).collect()),
            Self::Uneven { start, len, items } => Self::Uneven {
                start: Box::new(start.copied(from, to)),
                len: Box::new(len.copied(from, to)),
                items: Arc::new(items.copied(from, to)),
            },
            Self::Grids(shape, tiles) => Self::Grids(*shape, Box::new(tiles.copied(from, to))),
        }
    }
}
