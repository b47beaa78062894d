//! The plain data that every other part shares. Values are immutable to their holders and cheap to clone.
//! A value does not know its type: a string is a list of chars, a set is a list in rising order without repeats,
//! and a record is the list of its fields.

mod builder;
mod cell;
mod edit;
mod flat;
mod grid;
mod index;
mod items;
mod list;
mod print;
mod quote;
mod real;
mod size;
mod table;
mod table_builder;
mod types;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use builder::ListBuilder;
pub use cell::{Axis, Cell, Dims, Shape};
pub use flat::{Flat, FlatKind, MAX_WIDTH};
pub use grid::{Grid, Tiles};
pub use items::Items;
pub use list::List;
pub use print::{Padding, padded, printed};
pub use quote::{quoted, quoted_as};
pub use real::Real;
pub use size::{MAX_ITEMS, MAX_TILES, Pace, check_weight, sort};
pub use table::Table;
pub use table_builder::TableBuilder;
pub use types::Type;

/// One case of the input.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// From 1.
    pub number: usize,
    /// One value for each field of the `input`, in order.
    pub fields: Vec<Value>,
}

/// Values of one type compare as the language says; those of different types are never compared.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Int(i64),
    Real(Real),
    Bool(bool),
    Char(char),
    Cell(Cell),
    List(List),
    Grid(Arc<Grid>),
    Table(Arc<Table>),
}

/// A list hashes alike however it is stored, so an int or a char adds nothing but its number.
impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Int(n) => hasher.write_i64(*n),
            Self::Char(c) => hasher.write_i64(u32::from(*c).into()),
            Self::Real(real) => real.hash(hasher),
            Self::Bool(truth) => truth.hash(hasher),
            Self::Cell(cell) => cell.parts().into_iter().for_each(|part| hasher.write_i64(part)),
            Self::List(list) => list.hash(hasher),
            Self::Grid(grid) => grid.hash(hasher),
            Self::Table(table) => table.hash(hasher),
        }
    }
}

/// The accessors panic on another variant, which the checker rules out.
impl Value {
    pub fn string(text: &str) -> Self {
        Self::List(List::Flat(Flat::new(FlatKind::Chars, text.chars().map(|c| u32::from(c).into()).collect())))
    }

    #[inline]
    pub fn int(&self) -> i64 {
        let Self::Int(n) = self else { self.mistyped("an int") };
        *n
    }

    #[inline]
    pub fn real(&self) -> Real {
        let Self::Real(real) = self else { self.mistyped("a real") };
        *real
    }

    #[inline]
    pub fn bool(&self) -> bool {
        let Self::Bool(b) = self else { self.mistyped("a bool") };
        *b
    }

    pub fn char(&self) -> char {
        let Self::Char(c) = self else { self.mistyped("a char") };
        *c
    }

    #[inline]
    pub fn cell(&self) -> Cell {
        let Self::Cell(cell) = self else { self.mistyped("a cell") };
        *cell
    }

    #[inline]
    pub fn list(&self) -> &List {
        let Self::List(list) = self else { self.mistyped("a list") };
        list
    }

    /// A list as it is, and any other value as a list of one.
    pub fn into_list(self) -> List {
        if let Self::List(list) = self { list } else { vec![self].into() }
    }

    pub fn grid(&self) -> &Arc<Grid> {
        let Self::Grid(grid) = self else { self.mistyped("a grid") };
        grid
    }

    pub fn table(&self) -> &Arc<Table> {
        let Self::Table(table) = self else { self.mistyped("a table") };
        table
    }

    /// An int as itself, a bool as 0 or 1, a char as its code point.
    pub fn ordinal(&self) -> Option<i64> {
        match *self {
            Self::Int(n) => Some(n),
            Self::Bool(b) => Some(b.into()),
            Self::Char(c) => Some(u32::from(c).into()),
            _ => None,
        }
    }

    /// The value of this type that has this ordinal.
    pub fn from_ordinal(ordinal: i64, ty: &Type) -> Self {
        match ty {
            Type::Bool => Self::Bool(ordinal != 0),
            Type::Char => Self::Char(char::from_u32(ordinal as u32).expect("the ordinal of a char is a code point")),
            _ => Self::Int(ordinal),
        }
    }

    /// One for the value itself, and the weight of its parts.
    #[inline]
    pub fn weight(&self) -> usize {
        1 + match self {
            Self::List(list) => list.weight(),
            Self::Grid(grid) => grid.weight(),
            Self::Table(table) => table.weight(),
            _ => 0,
        }
    }

    /// Whether changing a part of it would copy it.
    #[inline]
    pub fn is_shared(&self) -> bool {
        match self {
            Self::List(list) => list.is_shared(),
            Self::Grid(grid) => Arc::strong_count(grid) > 1,
            _ => false,
        }
    }

    /// How many bytes that copy takes. Its parts stay shared.
    pub fn copy_size(&self) -> usize {
        match self {
            Self::List(List::Items(items)) => size_of_val(&items[..]),
            Self::List(List::Flat(flat)) => size_of_val(flat.numbers()),
            Self::Grid(grid) => match grid.tiles() {
                Tiles::Bytes(bytes) => bytes.len(),
                Tiles::Ints(ints) => size_of_val(&ints[..]),
                Tiles::Values(values) => size_of_val(&values[..]),
            },
            _ => 0,
        }
    }

    #[cold]
    fn mistyped(&self, wanted: &str) -> ! {
        unreachable!("the checker promised {wanted}, not {self:?}")
    }
}

/// The distinct ones among a few values, in rising order.
pub fn distinct(mut values: Vec<Value>) -> Vec<Value> {
    values.sort();
    values.dedup();
    values
}
