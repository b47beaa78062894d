//! The values that a state variable may take, with every bound evaluated.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::collections::part_at;
use super::{Frame, Scope, placed};
use crate::diagnostic::Result;
use crate::program;
use crate::value::{List, MAX_ITEMS, Shape, Value, check_weight, quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    Int,
    Bool,
    Char,
    /// Any cell.
    Plane,
    Board(Shape),
    OneOf(List),
    List(Box<Domain>, usize),
    /// A list whose length is in a range.
    Varying(Box<Domain>, Range<usize>),
    Record(Vec<(Arc<str>, Domain)>),
    Set(Box<Domain>),
    Grid(Box<Domain>, Shape),
}

impl Domain {
    pub fn contains(&self, value: &Value) -> bool {
        match self {
            Self::Int | Self::Bool | Self::Char | Self::Plane => true,
            Self::Board(shape) => shape.index(value.cell()).is_some(),
            Self::OneOf(list) => list.contains(value),
            Self::List(item, len) => value.list().len() == *len && value.list().iter().all(|part| item.contains(&part)),
            Self::Varying(item, lengths) => {
                lengths.contains(&value.list().len()) && value.list().iter().all(|part| item.contains(&part))
            }
            Self::Record(fields) => {
                fields.iter().zip(value.list().iter()).all(|((_, field), part)| field.contains(&part))
            }
            Self::Set(item) => value.list().iter().all(|part| item.contains(&part)),
            Self::Grid(tile, shape) => {
                value.grid().shape() == *shape && value.grid().iter().all(|part| tile.contains(&part))
            }
        }
    }

    /// The values in order, if they are those of a list or of the board.
    pub fn listed(&self) -> Option<List> {
        match self {
            Self::OneOf(list) => Some(list.clone()),
            Self::Board(shape) => Some(List::Cells(*shape)),
            _ => None,
        }
    }

    /// Whether a value is still in the domain now that the part at these places has changed.
    pub(super) fn still_contains(&self, value: &Value, places: &[usize]) -> bool {
        match (self, places) {
            (Self::List(part, _) | Self::Varying(part, _) | Self::Grid(part, _), [place, deeper @ ..]) => {
                part.still_contains(&part_at(value, *place), deeper)
            }
            (Self::Record(fields), [place, deeper @ ..]) => {
                fields[*place].1.still_contains(&part_at(value, *place), deeper)
            }
            _ => self.contains(value),
        }
    }

    /// How many items a value has at least, nested ones included.
    fn least_items(&self) -> usize {
        if let Self::List(item, len) = self { item.least_items().saturating_mul(*len).max(1) } else { 1 }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int => f.write_str("int"),
            Self::Bool => f.write_str("bool"),
            Self::Char => f.write_str("char"),
            Self::Plane => f.write_str("cell"),
            Self::Board(shape) => write!(f, "cell (of a board of {shape})"),
            Self::OneOf(list) => f.write_str(&quoted(&Value::List(list.clone()))),
            Self::List(item, len) => write!(f, "[{item}; {len}]"),
            Self::Varying(item, lengths) => write!(f, "[{item}; {}..={}]", lengths.start, lengths.end as i64 - 1),
            Self::Record(fields) => {
                let fields: Vec<_> = fields.iter().map(|(name, field)| format!("{name}: {field}")).collect();
                write!(f, "{{ {} }}", fields.join(", "))
            }
            Self::Set(item) => write!(f, "set of {item}"),
            Self::Grid(tile, shape) => write!(f, "grid of {tile} (of {shape})"),
        }
    }
}

impl Scope<'_> {
    /// A grid takes its size from `first`, the variable's first value; without one, it has no cells.
    pub(super) fn domain(&self, written: &program::Domain, first: Option<Value>) -> Result<Domain> {
        let first_item = || first.as_ref().and_then(|list| list.list().get(0));
        Ok(match written {
            program::Domain::Int => Domain::Int,
            program::Domain::Bool => Domain::Bool,
            program::Domain::Char => Domain::Char,
            program::Domain::Cell if self.program.board.is_none() => Domain::Plane,
            program::Domain::Cell => Domain::Board(self.borrow_board()?.shape()),
            program::Domain::OneOf(list) => Domain::OneOf(self.eval(list, &mut Frame::default())?.list().clone()),
            program::Domain::List(item, len) => {
                let item = Box::new(self.domain(item, first_item())?);
                let domain = Domain::List(item, self.length(len, &mut Frame::default())?);
                check_weight(domain.least_items()).map_err(|error| placed(error, &len.span))?;
                domain
            }
            program::Domain::Varying(item, lengths) => {
                let lengths = self.eval(lengths, &mut Frame::default())?;
                let (first_length, count) = (lengths.list().get(0).map_or(0, |n| n.int()), lengths.list().len());
                // No list is longer than `MAX_ITEMS`, whatever its domain allows.
                let clamped = |length: i128| length.clamp(0, MAX_ITEMS as i128 + 1) as usize;
                let (least, end) = (clamped(first_length.into()), clamped(i128::from(first_length) + count as i128));
                Domain::Varying(Box::new(self.domain(item, first_item())?), least..end)
            }
            program::Domain::Record(fields) => {
                let fields = fields.iter().enumerate().map(|(place, (name, field))| {
                    Ok((name.clone(), self.domain(field, first.as_ref().and_then(|first| first.list().get(place)))?))
                });
                Domain::Record(fields.collect::<Result<_>>()?)
            }
            program::Domain::Set(item) => Domain::Set(Box::new(self.domain(item, first_item())?)),
            program::Domain::Grid(tile) => {
                let grid = first.as_ref().map(Value::grid);
                let tile = self.domain(tile, grid.and_then(|grid| grid.iter().next()))?;
                Domain::Grid(Box::new(tile), grid.map_or(Shape::flat(0, 0), |grid| grid.shape()))
            }
        })
    }
}
