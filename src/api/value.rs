//! Values as a caller sees them: plain Rust data, which says its own type.

use std::hash::{Hash, Hasher};
use std::mem;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::{self, Dims, Grid, Type};

/// A value is dropped, compared and cloned by recursion, on the caller's stack.
const MAX_DEPTH: usize = 64;

/// A value of the language.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An int.
    Int(i64),
    /// A bool.
    Bool(bool),
    /// A char.
    Char(char),
    /// A cell: its row and column, from 0 at the top left.
    Cell(i64, i64),
    /// A cell with a layer: its layer, row and column.
    Cell3(i64, i64, i64),
    /// A list or a set of chars.
    String(String),
    /// Any other list, a set in rising order, or the layers of a 3-D grid.
    List(Vec<Value>),
    /// The rows of a flat grid.
    Grid(Vec<Vec<Value>>),
    /// The keys of a table, each with the list of its values.
    Table(Vec<(Value, Value)>),
    /// A real. No puzzle gives an infinity or NaN.
    Real(f64),
    /// The name and value of each field of a record, in order.
    Record(Vec<(String, Value)>),
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        mem::discriminant(self).hash(hasher);
        match self {
            Self::Int(n) => n.hash(hasher),
            Self::Bool(truth) => truth.hash(hasher),
            Self::Char(c) => c.hash(hasher),
            Self::Cell(row, col) => (row, col).hash(hasher),
            Self::Cell3(layer, row, col) => (layer, row, col).hash(hasher),
            Self::String(text) => text.hash(hasher),
            Self::List(items) => items.hash(hasher),
            Self::Grid(rows) => rows.hash(hasher),
            Self::Table(entries) => entries.hash(hasher),
            Self::Real(number) => value::Real::new(*number).hash(hasher),
            Self::Record(fields) => fields.hash(hasher),
        }
    }
}

impl Value {
    /// The int, if it is one.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(n) = self { Some(*n) } else { None }
    }

    /// The real, if it is one.
    pub fn as_real(&self) -> Option<f64> {
        if let Self::Real(number) = self { Some(*number) } else { None }
    }

    pub(super) fn new(value: &value::Value, ty: &Type, budget: &Budget) -> Result<Self> {
        budget.reserve(value.weight().saturating_mul(size_of::<Self>()))?;
        Conversion { budget, depth: 0 }.value(value, ty)
    }
}

#[derive(Clone, Copy)]
struct Conversion<'a> {
    budget: &'a Budget,
    depth: usize,
}

impl Conversion<'_> {
    fn value(self, value: &value::Value, ty: &Type) -> Result<Value> {
        use value::Value as Own;
        if self.depth > MAX_DEPTH {
            return Err(Diagnostic::new(Code::TooDeep, format!("the answer is nested more than {MAX_DEPTH} deep"))
                .with_help("give it as text, as in `print \"{value}\"`"));
        }
        let inner = Self { depth: self.depth + 1, ..self };
        Ok(match (value, ty) {
            (Own::Int(n), _) => Value::Int(*n),
            (Own::Real(real), _) => Value::Real(real.get()),
            (Own::Bool(b), _) => Value::Bool(*b),
            (Own::Char(c), _) => Value::Char(*c),
            (Own::Cell(cell), _) if cell.dims == Dims::Two => Value::Cell(cell.row, cell.col),
            (Own::Cell(cell), _) => Value::Cell3(cell.layer, cell.row, cell.col),
            (Own::List(values), Type::Record(fields)) => {
                let fields = fields.iter().zip(values.iter());
                let fields = fields.map(|((name, ty), value)| Ok((name.to_string(), inner.value(&value, ty)?)));
                Value::Record(fields.collect::<Result<_>>()?)
            }
            (Own::List(list), _) => match ty.item().unwrap_or(&Type::Unknown) {
                Type::Char => Value::String(list.iter().map(|item| item.char()).collect()),
                item => Value::List(inner.items(list.iter(), item)?),
            },
            (Own::Grid(grid), Type::Grid(Dims::Two, tile)) => inner.layer(grid, 0, tile)?,
            (Own::Grid(grid), Type::Grid(Dims::Three, tile)) => {
                let layers = (0..grid.shape().layers as usize).map(|layer| inner.layer(grid, layer, tile));
                Value::List(layers.collect::<Result<_>>()?)
            }
            (Own::Table(table), Type::Table(key_type, item)) => {
                let list_type = Type::List(item.clone());
                let entries = table
                    .iter()
                    .map(|(key, list)| Ok((inner.value(&key, key_type)?, inner.value(&Own::List(list), &list_type)?)));
                Value::Table(entries.collect::<Result<_>>()?)
            }
            (Own::Grid(_) | Own::Table(_), _) => unreachable!("the checker gave {value:?} the type {ty}"),
        })
    }

    fn layer(self, grid: &Grid, layer: usize, tile: &Type) -> Result<Value> {
        let [_, rows, cols] = grid.shape().extents().map(|extent| extent as usize);
        let row = |line: usize| self.items((line * cols..(line + 1) * cols).map(|index| grid.tile(index)), tile);
        (layer * rows..(layer + 1) * rows).map(row).collect::<Result<_>>().map(Value::Grid)
    }

    fn items(self, items: impl ExactSizeIterator<Item = value::Value>, ty: &Type) -> Result<Vec<Value>> {
        self.budget.poll()?;
        let mut values = Vec::new();
        self.budget.grow(&mut values, items.len())?;
        for item in items {
            values.push(self.value(&item, ty)?);
        }
        Ok(values)
    }
}
