//! Caches large columns from one lowering for the next, so that many searches of one graph lay it out only once.

use std::rc::Rc;
use std::sync::Arc;

use super::Lowering;
use super::column::{Column, address};
use super::lookup::PlaceIndex;
use crate::engine::native::error::Lowered;
use crate::engine::native::ir::Graph;
use crate::value::Value;

/// A lighter value is laid out again about as fast as its column is copied.
const MIN_WEIGHT: usize = 256;

/// What one lowering laid out, by the address of its value and whether that varies.
#[derive(Default)]
pub struct ColumnCache {
    columns: Entries<Column>,
    indexes: Entries<PlaceIndex>,
}

type Maker<'m, L, T> = dyn Fn(&mut L) -> Lowered<T> + 'm;
type Entries<T> = hashbrown::HashMap<(usize, bool), Arc<Cached<T>>>;

pub struct Cached<T> {
    /// Held so that its address stays its own.
    _value: Value,
    content: T,
    /// Holds the content's tables and nothing else.
    tables: Graph,
}

pub trait Cacheable: Sized {
    fn entries(cache: &mut ColumnCache) -> &mut Entries<Self>;

    /// The same in another graph, whose tables are added in the order in which they were first made.
    fn copied(&self, from: &Graph, to: &mut Graph) -> Self;
}

impl Lowering<'_> {
    /// The column of a list, a grid or a table. `make` is asked only if neither this lowering nor an earlier one has
    /// it.
    pub(super) fn cached_column(&mut self, key: (Value, bool), make: &Maker<Self, Column>) -> Lowered<Rc<Column>> {
        self.remembered(|memo| &mut memo.columns, key.clone(), |this| this.cached(key, make).map(Rc::new))
    }

    pub(super) fn cached<T: Cacheable>(&mut self, (value, varies): (Value, bool), make: &Maker<Self, T>) -> Lowered<T> {
        let Some(address) = address(&value).filter(|_| value.weight() >= MIN_WEIGHT) else { return make(self) };
        let known = T::entries(&mut self.earlier.borrow_mut()).get(&(address, varies)).cloned();
        let (content, cached) = match known {
            Some(known) => (known.content.copied(&known.tables, &mut self.graph), known),
            None => {
                let (content, mut tables) = (make(self)?, Graph::new());
                let copy = content.copied(&self.graph, &mut tables);
                (content, Arc::new(Cached { _value: value, content: copy, tables }))
            }
        };
        // The next attempt at these same rules finds it in `earlier`.
        for cache in [&mut self.column_cache, &mut self.earlier.borrow_mut()] {
            T::entries(cache).insert((address, varies), Arc::clone(&cached));
        }
        Ok(content)
    }
}

impl Cacheable for PlaceIndex {
    fn entries(cache: &mut ColumnCache) -> &mut Entries<Self> {
        &mut cache.indexes
    }

    fn copied(&self, from: &Graph, to: &mut Graph) -> Self {
        match self {
            Self::Boxed { bounds, places } => Self::Boxed { bounds: bounds.clone(), places: places.copied(from, to) },
            Self::Hashed { hashes, places, count } => {
                Self::Hashed { hashes: hashes.copied(from, to), places: places.copied(from, to), count: *count }
            }
        }
    }
}

impl Cacheable for Column {
    fn entries(cache: &mut ColumnCache) -> &mut Entries<Self> {
        &mut cache.columns
    }

    fn copied(&self, from: &Graph, to: &mut Graph) -> Self {
        match self {
            Self::Empty => Self::Empty,
            Self::Heap(ty) => Self::Heap(ty.clone()),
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
