//! Known values as tables, for code that picks one of them by a number of the state.

use std::mem::{Discriminant, discriminant};
use std::rc::Rc;
use std::sync::Arc;

use super::Lowering;
use super::lists::MAX_ITEMS;
use super::lookup::Indexed;
use super::sym::{CellParts, Sym};
use crate::engine::native::callbacks::heap_width;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Node, Opcode, TableId, real};
use crate::engine::native::universe::Universe;
use crate::program::ExprKind;
use crate::value::{Dims, Flat, FlatKind, Grid, List, Shape, Tiles, Type, Value};

/// Lists of one length up to this are stored item by item, so that code can unroll over them.
const SHORT: usize = 16;
/// The most rows that are copied to a table.
const MAX_ROWS: usize = 1 << 26;

/// A row for each of some values of one type.
pub enum Column {
    Empty,
    /// Each is its row plus this.
    Rising(i64),
    Scalars(TableId),
    Cells([Box<Column>; 3]),
    /// The same number in every row.
    Constant(i64),
    /// Lists of one length.
    Even(Vec<Column>),
    /// Where each list starts among all their items, and how long it is.
    Uneven {
        start: Box<Column>,
        len: Box<Column>,
        items: Arc<Column>,
    },
    Grids(Shape, Box<Column>),
    /// The values of this type in the heap of the callbacks.
    Heap(Type),
}

/// What has been made of known values, by their address. Each is held, so that its address stays its own.
#[derive(Default)]
pub struct LoweringMemo {
    pub columns: ByAddress<Rc<Column>>,
    pub place_indexes: ByAddress<Rc<Indexed>>,
    pub universes: ByAddress<Universe>,
    pub extents: ByAddress<CellParts>,
    /// By the address of a grid, the table from each tile to its cells.
    pub by_tile: ByAddress<Value>,
    /// The param of each int of the case, so that a name that is read twice is one node.
    pub params: Vec<(ExprKind, Node)>,
}

pub type ByAddress<T> = hashbrown::HashMap<(usize, bool), (Value, T)>;

/// Where a value lies, if it is one that is shared rather than copied.
pub(super) fn address(value: &Value) -> Option<usize> {
    match value {
        Value::List(list) => list.address(),
        Value::Grid(grid) => Some(Arc::as_ptr(grid).addr()),
        Value::Table(table) => Some(Arc::as_ptr(table).addr()),
        _ => None,
    }
}

fn is_mixed(mut kinds: impl Iterator<Item = Discriminant<Value>>) -> bool {
    kinds.next().is_some_and(|first| kinds.any(|kind| kind != first))
}

impl Lowering<'_> {
    /// What `make` gives for a list, a grid or a table, which it is asked only once.
    pub(super) fn remembered<T: Clone>(
        &mut self,
        memory: fn(&mut LoweringMemo) -> &mut ByAddress<T>,
        (value, varies): (Value, bool),
        make: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let Some(address) = address(&value) else { return make(self) };
        if let Some((_, known)) = memory(&mut self.memo).get(&(address, varies)) {
            return Ok(known.clone());
        }
        let made = make(self)?;
        memory(&mut self.memo).insert((address, varies), (value, made.clone()));
        Ok(made)
    }

    pub(super) fn column_of_list(&mut self, list: &List, varies: bool) -> Lowered<Rc<Column>> {
        self.cached_column((Value::List(list.clone()), varies), &|this| match list {
            List::Items(items) => this.column(items, varies),
            List::Flat(flat) => this.column_of_flat(flat, varies),
            _ => unsupported("a look-up in this list"),
        })
    }

    pub(super) fn column_of_flat(&mut self, flat: &Flat, varies: bool) -> Lowered<Column> {
        let numbers = flat.numbers();
        self.reserve_rows(numbers.len())?;
        Ok(match flat.layout() {
            _ if numbers.is_empty() => Column::Empty,
            FlatKind::Ints | FlatKind::Chars => self.numbers_column(numbers.iter().copied(), varies),
            FlatKind::Rows(width) => {
                let nth = |place| numbers.chunks_exact(width.into()).map(move |row| row[place]);
                Column::Even((0..width.into()).map(|place: usize| self.numbers_column(nth(place), varies)).collect())
            }
        })
    }

    pub(super) fn column_of_grid(&mut self, grid: &Arc<Grid>, varies: bool) -> Lowered<Rc<Column>> {
        self.cached_column((Value::Grid(Arc::clone(grid)), varies), &|this| {
            this.reserve_rows(grid.shape().area())?;
            Ok(match grid.tiles() {
                Tiles::Bytes(bytes) => Column::Scalars(this.graph.table(bytes.iter().map(|&byte| byte.into()), varies)),
                Tiles::Ints(ints) => Column::Scalars(this.graph.table(ints.iter().copied(), varies)),
                Tiles::Values(values) => this.column(values, varies)?,
            })
        })
    }

    pub(super) fn column(&mut self, values: &[Value], varies: bool) -> Lowered<Column> {
        self.reserve_rows(values.len())?;
        Ok(match values.first() {
            None => Column::Empty,
            Some(_) if is_mixed(values.iter().map(discriminant)) => {
                return unsupported("a look-up in records this wide");
            }
            Some(Value::Cell(first)) => {
                let part = |axis: usize| {
                    let numbers = values.iter().map(move |cell| cell.cell().parts()[axis]);
                    Box::new(self.numbers_column(numbers, varies && (axis > 0 || first.dims == Dims::Three)))
                };
                Column::Cells([0, 1, 2].map(part))
            }
            Some(Value::List(_)) => self.column_of_lists(values, varies)?,
            Some(Value::Grid(first)) if values.iter().all(|grid| grid.grid().shape() == first.shape()) => {
                self.reserve_rows(values.len().saturating_mul(first.shape().area()))?;
                let tiles: Vec<_> = values.iter().map(|grid| Value::List(grid.grid().iter().collect())).collect();
                Column::Grids(first.shape(), Box::new(self.column(&tiles, varies)?))
            }
            Some(Value::Grid(_) | Value::Table(_)) => return unsupported("a look-up in a list of these"),
            Some(_) => self.numbers_column(values.iter().map(|value| real::ordinal_of(value).unwrap_or(0)), varies),
        })
    }

    fn column_of_lists(&mut self, lists: &[Value], varies: bool) -> Lowered<Column> {
        let lens = lists.iter().map(|list| list.list().len());
        let first_len = lists[0].list().len();
        // The fields of a record may differ in type, and must then be stored one by one.
        let is_record = is_mixed(lists[0].list().iter().take(MAX_ITEMS).map(|item| discriminant(&item)));
        if (first_len <= SHORT || is_record) && lens.clone().all(|len| len == first_len) {
            let nth = |place| lists.iter().filter_map(|list| list.list().get(place)).collect::<Vec<_>>();
            let columns = (0..first_len).map(|place| self.column(&nth(place), varies));
            return columns.collect::<Lowered<_>>().map(Column::Even);
        }
        let total = lens.clone().fold(0, usize::saturating_add);
        self.reserve_rows(total)?;
        self.rules.scope.budget.reserve(total * size_of::<Value>())?;
        let starts: Vec<_> = lens.clone().scan(0, |end, len| Some(std::mem::replace(end, *end + len as i64))).collect();
        let items: Vec<_> = lists.iter().flat_map(|list| list.list().iter()).collect();
        Ok(Column::Uneven {
            start: Box::new(self.numbers_column(starts.into_iter(), varies)),
            len: Box::new(self.numbers_column(lens.map(|len| len as i64), varies)),
            items: Arc::new(self.column(&items, varies)?),
        })
    }

    pub(super) fn numbers_column(
        &mut self,
        numbers: impl ExactSizeIterator<Item = i64> + Clone,
        varies: bool,
    ) -> Column {
        let first = numbers.clone().next().unwrap_or(0);
        if !varies && numbers.clone().all(|number| number == first) {
            Column::Constant(first)
        } else if !varies && numbers.clone().zip(0..).all(|(number, row)| number.checked_sub(row) == Some(first)) {
            Column::Rising(first)
        } else {
            Column::Scalars(self.graph.table(numbers, varies))
        }
    }

    fn reserve_rows(&mut self, rows: usize) -> Lowered<()> {
        if rows > MAX_ROWS {
            return unsupported("a look-up in a value this large");
        }
        if rows > SHORT * SHORT {
            self.rules.scope.budget.poll()?;
        }
        Ok(self.rules.scope.budget.reserve(rows)?)
    }

    /// The value in a row; anything, if there is no such row.
    pub(super) fn row(&mut self, column: &Column, row: Node) -> Sym {
        match column {
            Column::Empty => Sym::Void,
            Column::Rising(first) => Sym::Scalar(self.graph.with(Opcode::Add, row, *first)),
            Column::Scalars(table) => Sym::Scalar(self.graph.load(*table, row)),
            Column::Constant(number) => Sym::Scalar(self.graph.constant(*number)),
            Column::Cells(parts) => Sym::Cell([0, 1, 2].map(|axis| self.number_in_row(&parts[axis], row))),
            Column::Even(items) => Sym::list(items.iter().map(|item| self.row(item, row)).collect::<Vec<_>>()),
            Column::Uneven { start, len, items } => {
                let (start, len) = (self.number_in_row(start, row), self.number_in_row(len, row));
                Sym::Stored { column: Arc::clone(items), start, len: self.graph.with(Opcode::Max, len, 0) }
            }
            Column::Heap(ty) => {
                let address = self.graph.with(Opcode::Mul, row, heap_width(ty).unwrap_or(0) as i64);
                self.in_heap(ty, address)
            }
            Column::Grids(shape, tiles) => Sym::Grid(*shape, Rc::new(self.row(tiles, row))),
        }
    }

    pub(super) fn number_in_row(&mut self, column: &Column, row: Node) -> Node {
        let number = self.row(column, row);
        self.scalar(&number)
    }
}
