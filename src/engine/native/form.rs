//! How the values of a domain are written as atoms, which are codes of a few bits. A strand is a row of atoms of one
//! size. Most domains take one strand; a record takes those of each field, and a list of varying length one more.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::error::{Lowered, unsupported};
use super::ir::{Interval, low_bits};
use super::universe::{MAX_MEMBERS, TOO_MANY_MEMBERS, Universe};
use crate::eval::Domain;
use crate::value::{Cell, Dims, Grid, List, Shape, Type, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Atom(Codec),
    /// A cell of the endless plane: an atom for each part.
    Plane(Dims),
    List(Arc<Form>, usize),
    Grid(Arc<Form>, Shape),
    Set(Universe),
    Record(Vec<Form>),
    /// Its length, and then room for the most items. Those past the end are zeros.
    Varying(Arc<Form>, RangeInclusive<usize>),
}

/// One strand of a form.
pub struct Strand {
    pub atoms: usize,
    pub bits: u32,
    /// That of every atom, unless they are parts of a set or of a cell.
    pub codec: Option<Codec>,
    /// Its places in `Layout::registers`.
    pub registers: Range<usize>,
}

impl Strand {
    pub fn atoms_a_register(&self) -> usize {
        (64 / self.bits.max(1)) as usize
    }
}

/// The code of one atom. Where it `varies`, the code is shared with cases whose domain differs.
#[derive(Clone, Debug, PartialEq)]
pub enum Codec {
    /// Any int, less the least that a state holds. A move that ends outside this range fails.
    Int(Interval),
    /// Any code point.
    Char,
    /// The value's first place in a list.
    Listed(List, bool),
    /// Layer, row and column side by side, with so many bits for each.
    Board(Shape, [u32; 3], bool),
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
            Self::Char => bits_for(char::MAX as usize),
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
            Self::Char => Some(value.char().into()),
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
            Self::Char => Value::from_ordinal(code as i64, &Type::Char),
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
        Ok(match domain {
            Domain::Int => Self::Atom(Codec::Int(Interval::ANY)),
            Domain::Char => Self::Atom(Codec::Char),
            Domain::Varying(item, lens) => Self::Varying(inner(item)?, lens.start..=lens.end.saturating_sub(1)),
            Domain::Record(fields) => {
                let Type::Record(types) = ty else { return unsupported("a variable of this type") };
                let forms = fields.iter().zip(types.iter()).map(|((_, field), (_, ty))| Self::new(field, ty, varies));
                Self::Record(forms.collect::<Lowered<_>>()?)
            }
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
            Domain::Set(member) => match all_values(member) {
                Some(members) => Self::Set(Universe::new(members, varies)?),
                None => return unsupported(TOO_MANY_MEMBERS),
            },
        })
    }

    /// Their `registers` are left for the layout to fill in.
    pub fn strands(&self) -> Vec<Strand> {
        let one = |atoms, bits, codec| vec![Strand { atoms, bits, codec, registers: 0..0 }];
        let repeated = |form: &Self, count: usize| {
            let strands = form.strands().into_iter();
            strands.map(move |strand| Strand { atoms: strand.atoms.saturating_mul(count), ..strand })
        };
        match self {
            Self::Atom(codec) => one(1, codec.bits(), Some(codec.clone())),
            Self::Plane(dims) => one(plane_atoms(*dims), 64, None),
            Self::List(item, len) => repeated(item, *len).collect(),
            Self::Grid(tile, shape) => repeated(tile, shape.area()).collect(),
            Self::Set(universe) => one(universe.words(), universe.word_bits(), None),
            Self::Record(fields) => fields.iter().flat_map(Self::strands).collect(),
            Self::Varying(item, lens) => {
                let len = Codec::Listed(List::Range { first: 0, len: lens.end().saturating_add(1) }, false);
                one(1, len.bits(), Some(len)).into_iter().chain(repeated(item, *lens.end())).collect()
            }
        }
    }

    pub fn strand_count(&self) -> usize {
        match self {
            Self::Atom(_) | Self::Plane(_) | Self::Set(_) => 1,
            Self::List(part, _) | Self::Grid(part, _) => part.strand_count(),
            Self::Record(fields) => fields.iter().map(Self::strand_count).sum(),
            Self::Varying(item, _) => 1 + item.strand_count(),
        }
    }

    /// Appends the atoms of a value to each of its strands, which come first in `codes`. It must lie in the domain.
    pub fn encode(&self, value: &Value, codes: &mut [Vec<u64>]) {
        match self {
            Self::Atom(codec) => codes[0].push(codec.encode(value).expect("a state lies in its domains")),
            Self::Plane(dims) => {
                codes[0].extend(value.cell().parts()[3 - plane_atoms(*dims)..].iter().map(|&part| part as u64));
            }
            Self::List(item, _) => value.list().iter().for_each(|part| item.encode(&part, codes)),
            Self::Grid(tile, _) => value.grid().iter().for_each(|part| tile.encode(&part, codes)),
            Self::Set(universe) => codes[0].extend(universe.encode(value.list()).0),
            Self::Record(fields) => {
                let mut first = 0;
                for (field, part) in fields.iter().zip(value.list().iter()) {
                    field.encode(&part, &mut codes[first..]);
                    first += field.strand_count();
                }
            }
            Self::Varying(item, lens) => {
                codes[0].push(value.list().len() as u64);
                value.list().iter().for_each(|part| item.encode(&part, &mut codes[1..]));
                for (codes, strand) in codes[1..].iter_mut().zip(item.strands()) {
                    codes.resize(codes.len() + (lens.end() - value.list().len()) * strand.atoms, 0);
                }
            }
        }
    }

    /// Takes the atoms of a value from each of its strands, which come first in `codes`.
    pub fn decode(&self, codes: &mut [impl Iterator<Item = u64>]) -> Value {
        match self {
            Self::Atom(codec) => codec.decode(codes[0].next().unwrap_or(0)),
            Self::Plane(dims) => {
                let mut parts = [0; 3];
                parts[3 - plane_atoms(*dims)..]
                    .iter_mut()
                    .zip(&mut codes[0])
                    .for_each(|(part, code)| *part = code as i64);
                Value::Cell(Cell::new(*dims, parts))
            }
            Self::List(item, len) => Value::List((0..*len).map(|_| item.decode(codes)).collect()),
            Self::Grid(tile, shape) => Value::Grid(Arc::new(Grid::from_values(
                *shape,
                (0..shape.area()).map(|_| tile.decode(codes)).collect(),
            ))),
            Self::Set(universe) => {
                let masks: Vec<_> = codes[0].by_ref().take(universe.words()).collect();
                universe.decode(|word| masks[word])
            }
            Self::Record(fields) => {
                let mut first = 0;
                let decode = |field: &Self| {
                    let value = field.decode(&mut codes[first..]);
                    first += field.strand_count();
                    value
                };
                Value::List(fields.iter().map(decode).collect())
            }
            Self::Varying(item, lens) => {
                let len = codes[0].next().unwrap_or(0) as usize;
                let items = (0..len).map(|_| item.decode(&mut codes[1..])).collect();
                for (codes, strand) in codes[1..].iter_mut().zip(item.strands()) {
                    codes.take((lens.end() - len) * strand.atoms).for_each(drop);
                }
                Value::List(items)
            }
        }
    }
}

pub fn plane_atoms(dims: Dims) -> usize {
    2 + usize::from(dims == Dims::Three)
}

fn flags() -> List {
    vec![Value::Bool(false), Value::Bool(true)].into()
}

/// The values of a domain, if they are few enough to be the members of a set.
fn all_values(domain: &Domain) -> Option<List> {
    let parts: Vec<_> = match domain {
        Domain::Bool => return Some(flags()),
        Domain::Record(fields) => fields.iter().map(|(_, field)| all_values(field)).collect::<Option<_>>()?,
        Domain::List(item, len) if *len <= MAX_MEMBERS => vec![all_values(item)?; *len],
        _ => return domain.listed(),
    };
    let rows = parts.iter().try_fold(vec![Vec::new()], |rows: Vec<Vec<Value>>, values| {
        let longer = rows.iter().flat_map(|row| values.iter().map(move |value| [&row[..], &[value]].concat()));
        (rows.len().saturating_mul(values.len()) <= MAX_MEMBERS).then(|| longer.collect())
    })?;
    Some(rows.into_iter().map(|row| Value::List(row.into())).collect())
}
