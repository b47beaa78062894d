//! How a value is spread over a fixed row of numbers: to be carried round a loop, or handed to the evaluator.

use std::sync::Arc;

use super::ir::real;
use super::universe::Universe;
use crate::value::{Cell, Grid, Shape, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Schema {
    /// No value is known yet.
    Void,
    Scalar,
    /// Without a layer, that is 0 and takes no number.
    Cell {
        has_layer: bool,
    },
    Set(Universe),
    /// A list of a fixed length, or a record.
    Fixed(Vec<Schema>),
    /// So many places, each a flag that it holds an item, and then that item.
    Sparse(Box<Schema>, usize),
    /// A grid, with the list of its tiles.
    Grid(Shape, Box<Schema>),
}

impl Schema {
    /// A list whose length changes gets at least this many places.
    const MIN_ROOM: usize = 16;

    /// One that holds the values of both. Unless it `may_grow`, a sparse list keeps its room.
    pub fn join(&self, other: &Self, may_grow: bool) -> Self {
        let join = |a: &Self, b: &Self| a.join(b, may_grow);
        match (self, other) {
            (Self::Void, only) | (only, Self::Void) => only.clone(),
            (Self::Cell { has_layer: a }, Self::Cell { has_layer: b }) => Self::Cell { has_layer: a | b },
            (Self::Set(universe), _) | (_, Self::Set(universe)) => Self::Set(universe.clone()),
            (Self::Fixed(ours), Self::Fixed(theirs)) if ours.len() == theirs.len() => {
                Self::Fixed(ours.iter().zip(theirs).map(|(a, b)| join(a, b)).collect())
            }
            (Self::Grid(shape, ours), Self::Grid(_, theirs)) => Self::Grid(*shape, Box::new(join(ours, theirs))),
            (Self::Fixed(_) | Self::Sparse(..), _) => {
                let ((ours, our_room), (theirs, their_room)) = (self.items(), other.items());
                let item = ours.iter().chain(theirs).fold(Self::Void, |all, item| join(&all, item));
                let keeps_room = matches!(self, Self::Sparse(..)) && (!may_grow || their_room <= our_room);
                let room = if keeps_room { our_room } else { our_room.max(their_room).max(Self::MIN_ROOM) };
                Self::Sparse(Box::new(item), room)
            }
            _ => self.clone(),
        }
    }

    fn items(&self) -> (&[Self], usize) {
        match self {
            Self::Fixed(items) => (items, items.len()),
            Self::Sparse(item, room) => (std::slice::from_ref(item), *room),
            _ => (&[], 0),
        }
    }

    /// How many numbers a value takes.
    pub fn width(&self) -> usize {
        match self {
            Self::Void => 0,
            Self::Scalar => 1,
            Self::Cell { has_layer } => 2 + usize::from(*has_layer),
            Self::Set(universe) => universe.words(),
            Self::Fixed(items) => items.iter().map(Self::width).sum(),
            Self::Sparse(item, room) => (1 + item.width()) * room,
            Self::Grid(_, tiles) => tiles.width(),
        }
    }

    /// The value of this type that exactly `width` numbers stand for.
    pub fn decode(&self, numbers: &[i64], ty: &Type) -> Value {
        let part = |place: usize| match ty {
            Type::Record(fields) => &fields[place].1,
            _ => ty.item().unwrap_or(&Type::Unknown),
        };
        match (self, ty) {
            (Self::Scalar, Type::Real) => Value::Real(real::from_ordinal(numbers[0])),
            (Self::Scalar, _) => Value::from_ordinal(numbers[0], ty),
            (Self::Cell { .. }, Type::Cell(dims)) => {
                let mut parts = [0; 3];
                parts[3 - numbers.len()..].copy_from_slice(numbers);
                Value::Cell(Cell::new(*dims, parts))
            }
            (Self::Set(universe), _) => universe.decode(|word| numbers[word] as u64),
            (Self::Fixed(items), _) => {
                let mut rest = numbers;
                let decode = |(place, item): (usize, &Self)| {
                    item.decode(rest.split_off(..item.width()).expect("the widths add up"), part(place))
                };
                Value::List(items.iter().enumerate().map(decode).collect())
            }
            (Self::Sparse(item, _), _) => {
                let filled = numbers.chunks(1 + item.width()).filter(|place| place[0] != 0);
                Value::List(filled.map(|place| item.decode(&place[1..], part(0))).collect())
            }
            (Self::Grid(shape, tiles), Type::Grid(_, tile)) => {
                let tiles = tiles.decode(numbers, &Type::List(Arc::clone(tile)));
                Value::Grid(Arc::new(Grid::from_values(*shape, tiles.list().iter().collect())))
            }
            // Only code that is never reached has such a value.
            _ => Value::Bool(false),
        }
    }
}
