//! How the values of a domain are written as a row of atoms.

use std::sync::Arc;

use super::ir::{Interval, low_bits};
use super::refusal::{Lowered, unsupported};
use crate::eval::Domain;
use crate::value::{Cell, Dims, Grid, List, Shape, Type, Value};

/// The greatest universe of a set.
const MAX_MEMBERS: usize = 2048;

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Atom(Codec),
    /// A cell of the endless plane: an atom for each part.
    Plane(Dims),
    List(Arc<Form>, usize),
    Grid(Arc<Form>, Shape),
    Set(Universe),
}

/// The code of one atom. Where it `varies`, the code is shared with cases whose domain differs.
#[derive(Clone, Debug, PartialEq)]
pub enum Codec {
    /// Any int, less the least that a state holds. A move that ends outside this range fails.
    Int(Interval),
    /// The value's first place in a list.
    Listed(List, bool),
    /// Layer, row and column side by side, with so many bits for each.
    Board(Shape, [u32; 3], bool),
}

/// What a set may hold: a bit for each, 64 to an atom.
#[derive(Clone, Debug, PartialEq)]
pub struct Universe {
    /// In rising order.
    pub members: List,
    pub varies: bool,
    /// How many bits there are, which may be more than the members.
    pub room: usize,
}

/// The size that cases with a size like this one all leave room for.
pub fn size_class(size: usize) -> usize {
    size.checked_next_power_of_two().unwrap_or(size).max(32)
}

fn bits_for(count: usize) -> u32 {
    usize::BITS - count.saturating_sub(1).leading_zeros()
}

impl Codec {
    pub fn bits(&self) -> u32 {
        match self {
            Self::Int(range) => 64 - range.high.abs_diff(range.low).leading_zeros(),
            Self::Listed(values, _) => bits_for(values.len()),
            Self::Board(_, bits, _) => bits.iter().sum(),
        }
    }

    /// The greatest code, as an unsigned number.
    pub fn most(&self) -> i64 {
        match self {
            Self::Int(range) => range.high.wrapping_sub(range.low),
            Self::Listed(values, false) => values.len().saturating_sub(1) as i64,
            Self::Board(shape, bits, false) => joined(shape.extents().map(|extent| (extent - 1).max(0)), *bits),
            _ => low_bits(self.bits()),
        }
    }

    /// The place in the domain of the value with this code.
    pub fn place(&self, code: u64) -> usize {
        match self {
            Self::Board(shape, ..) => shape.index(self.decode(code).cell()).unwrap_or(0),
            _ => code as usize,
        }
    }

    fn encode(&self, value: &Value) -> Option<u64> {
        match self {
            Self::Int(range) => range.holds(value.int()).then(|| value.int().wrapping_sub(range.base()) as u64),
            Self::Listed(values, _) => values.position(value).map(|place| place as u64),
            Self::Board(shape, bits, _) => {
                shape.index(value.cell()).map(|_| joined(value.cell().parts(), *bits) as u64)
            }
        }
    }

    #[inline]
    fn decode(&self, code: u64) -> Value {
        match self {
            Self::Int(range) => Value::Int((code as i64).wrapping_add(range.base())),
            Self::Listed(values, _) => values.get(code as usize).expect("a state holds only codes of its domains"),
            Self::Board(shape, [_, rows, cols], _) => {
                let code = code as i64;
                Value::Cell(Cell::new(
                    shape.dims,
                    [code >> (rows + cols), code >> cols & low_bits(*rows), code & low_bits(*cols)],
                ))
            }
        }
    }
}

fn joined(parts: [i64; 3], bits: [u32; 3]) -> i64 {
    parts.into_iter().zip(bits).fold(0, |code, (part, bits)| code << bits | part)
}

impl Form {
    pub fn new(domain: &Domain, ty: &Type, varies: bool) -> Lowered<Self> {
        let inner = |domain| match ty {
            Type::List(item) | Type::Grid(_, item) => Self::new(domain, item, varies).map(Arc::new),
            _ => unsupported("a variable of this type"),
        };
        let flags = || List::from(vec![Value::Bool(false), Value::Bool(true)]);
        Ok(match domain {
            Domain::Int => Self::Atom(Codec::Int(Interval::ANY)),
            Domain::Bool => Self::Atom(Codec::Listed(flags(), false)),
            Domain::OneOf(values) => Self::Atom(Codec::Listed(values.clone(), varies)),
            Domain::Plane => Self::Plane(if *ty == Type::Cell(Dims::Three) { Dims::Three } else { Dims::Two }),
            Domain::Board(shape) => {
                let mut bits =
                    shape.extents().map(|n| bits_for(if varies { size_class(n as usize) } else { n as usize }));
                bits[0] *= u32::from(shape.dims == Dims::Three);
                Self::Atom(Codec::Board(*shape, bits, varies))
            }
            Domain::List(item, len) => Self::List(inner(item)?, *len),
            Domain::Grid(tile, shape) => Self::Grid(inner(tile)?, *shape),
            Domain::Char | Domain::Varying(..) | Domain::Record(_) => return unsupported("a variable of this type"),
            Domain::Set(member) => {
                let listed = if **member == Domain::Bool { Some(flags()) } else { member.listed() };
                let Some(mut members) = listed.filter(|members| members.len() <= MAX_MEMBERS) else {
                    return unsupported("a set with more than 2048 possible members");
                };
                if members.is_written_out() {
                    members = std::collections::BTreeSet::from_iter(members.iter()).into_iter().collect();
                }
                let room = if varies { members.len().next_power_of_two() } else { members.len() };
                Self::Set(Universe { members, varies, room })
            }
        })
    }

    pub fn atoms(&self) -> usize {
        match self {
            Self::Atom(_) => 1,
            Self::Plane(dims) => 2 + usize::from(*dims == Dims::Three),
            Self::List(item, len) => item.atoms().saturating_mul(*len),
            Self::Grid(tile, shape) => tile.atoms().saturating_mul(shape.area()),
            Self::Set(universe) => universe.room.div_ceil(64).max(1),
        }
    }

    pub fn atom_bits(&self) -> u32 {
        match self {
            Self::Atom(codec) => codec.bits(),
            Self::Plane(_) => 64,
            Self::List(part, _) | Self::Grid(part, _) => part.atom_bits(),
            Self::Set(universe) => universe.room.min(64) as u32,
        }
    }

    /// That of every atom, unless they are parts of a set or of a cell.
    pub fn codec(&self) -> Option<&Codec> {
        match self {
            Self::Atom(codec) => Some(codec),
            Self::List(part, _) | Self::Grid(part, _) => part.codec(),
            Self::Plane(_) | Self::Set(_) => None,
        }
    }

    /// Appends the atoms of a value; `None` if it is outside the domain.
    pub fn encode(&self, value: &Value, codes: &mut Vec<u64>) -> Option<()> {
        match self {
            Self::Atom(codec) => codes.push(codec.encode(value)?),
            Self::Plane(_) => codes.extend(value.cell().parts()[3 - self.atoms()..].iter().map(|&part| part as u64)),
            Self::List(item, len) if value.list().len() == *len => {
                value.list().iter().try_for_each(|part| item.encode(&part, codes))?;
            }
            Self::Grid(tile, shape) if value.grid().shape() == *shape => {
                value.grid().iter().try_for_each(|part| tile.encode(&part, codes))?;
            }
            Self::List(..) | Self::Grid(..) => return None,
            Self::Set(universe) => {
                let first = codes.len();
                codes.resize(first + self.atoms(), 0);
                for member in value.list().iter() {
                    let place = universe.members.position(&member)?;
                    codes[first + place / 64] |= 1 << (place % 64);
                }
            }
        }
        Some(())
    }

    pub fn decode(&self, codes: &mut dyn Iterator<Item = u64>) -> Value {
        match self {
            Self::Atom(codec) => codec.decode(codes.next().unwrap_or(0)),
            Self::Plane(dims) => {
                let mut parts = [0; 3];
                parts[3 - self.atoms()..].iter_mut().zip(codes).for_each(|(part, code)| *part = code as i64);
                Value::Cell(Cell::new(*dims, parts))
            }
            Self::List(item, len) => Value::List((0..*len).map(|_| item.decode(codes)).collect()),
            Self::Grid(tile, shape) => Value::Grid(Arc::new(Grid::from_values(
                *shape,
                (0..shape.area()).map(|_| tile.decode(codes)).collect(),
            ))),
            Self::Set(universe) => {
                let masks: Vec<_> = codes.take(self.atoms()).collect();
                let places = (0..universe.members.len()).filter(|place| masks[place / 64] >> (place % 64) & 1 == 1);
                Value::List(places.filter_map(|place| universe.members.get(place)).collect())
            }
        }
    }
}
