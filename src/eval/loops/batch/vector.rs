//! The values of one expression in the rows of a batch.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::{EarlyEnd, OrDeclined};
use crate::builtins::Fold;
use crate::diagnostic::Result;
use crate::value::{Cell, Dims, Flat, FlatKind, List, ListBuilder, MAX_WIDTH, Type, Value};

/// A number for each row.
#[derive(Clone)]
pub enum Numbers {
    Same(i64),
    Each(Rc<[i64]>),
}

impl Numbers {
    #[inline]
    pub fn at(&self, row: usize) -> i64 {
        match self {
            Self::Same(number) => *number,
            Self::Each(numbers) => numbers[row],
        }
    }

    /// Combines the numbers of each row. `combine` also tells whether that has failed, which declines the batch.
    #[inline]
    pub(super) fn zip(&self, other: &Self, combine: impl Fn(i64, i64) -> (i64, bool)) -> OrDeclined<Self> {
        let mut has_failed = false;
        let mut result = |a, b| {
            let (number, fails) = combine(a, b);
            has_failed |= fails;
            number
        };
        let numbers = match (self, other) {
            (&Self::Same(a), &Self::Same(b)) => Self::Same(result(a, b)),
            (Self::Each(a), &Self::Same(b)) => Self::Each(filled(a.iter().map(|&a| result(a, b)))),
            (&Self::Same(a), Self::Each(b)) => Self::Each(filled(b.iter().map(|&b| result(a, b)))),
            (Self::Each(a), Self::Each(b)) => Self::Each(filled(a.iter().zip(&**b).map(|(&a, &b)| result(a, b)))),
        };
        if has_failed { Err(EarlyEnd::Declined) } else { Ok(numbers) }
    }

    #[inline]
    pub(super) fn map(&self, change: impl Fn(i64) -> i64) -> Self {
        match self {
            Self::Same(number) => Self::Same(change(*number)),
            Self::Each(numbers) => Self::Each(filled(numbers.iter().map(|&number| change(number)))),
        }
    }

    pub(super) fn select(&self, rows: &Selection) -> Self {
        match rows {
            Selection::One(row) => Self::Same(self.at(*row)),
            Selection::Listed(_) if matches!(self, Self::Same(_)) => self.clone(),
            Selection::Listed(rows) => Self::Each(filled(rows.iter().map(|&row| self.at(row as usize)))),
        }
    }
}

/// The numbers in one allocation. Unlike `collect`, this leaves the loop in the caller, where it is vectorised.
#[inline(always)]
pub(super) fn filled(numbers: impl ExactSizeIterator<Item = i64>) -> Rc<[i64]> {
    let mut all: Rc<[i64]> = std::iter::repeat_n(0, numbers.len()).collect();
    for (slot, number) in Rc::make_mut(&mut all).iter_mut().zip(numbers) {
        *slot = number;
    }
    all
}

/// For each row of a batch, the row of another that it comes from.
pub(super) enum Selection {
    One(usize),
    Listed(Vec<u32>),
}

impl Selection {
    #[inline]
    pub fn at(&self, row: usize) -> usize {
        match self {
            Self::One(only) => *only,
            Self::Listed(rows) => rows[row] as usize,
        }
    }
}

#[derive(Clone)]
pub enum Vector {
    /// Ints, bools or chars, as the type says.
    Ordinals(Numbers, Type),
    Cells([Numbers; 3], Dims),
    /// The fields of a record, or the items of a list that is equally long in every row.
    Parts(Vec<Vector>),
    /// A value of any other type.
    Same(Value),
    Each(Rc<[Value]>),
}

impl Vector {
    pub(super) fn same(value: &Value) -> Self {
        match *value {
            Value::Int(n) => Self::Ordinals(Numbers::Same(n), Type::Int),
            Value::Bool(truth) => Self::Ordinals(Numbers::Same(truth.into()), Type::Bool),
            Value::Char(c) => Self::Ordinals(Numbers::Same(u32::from(c).into()), Type::Char),
            Value::Cell(cell) => Self::Cells(cell.parts().map(Numbers::Same), cell.dims),
            _ => Self::Same(value.clone()),
        }
    }

    /// The vector whose value in each of `rows` rows, at least one, is what `value` gives.
    #[inline]
    pub(super) fn of(rows: usize, mut value: impl FnMut(usize) -> OrDeclined<Value>) -> OrDeclined<Self> {
        let first = value(0)?;
        let rest = (1..rows).map(value);
        Ok(match Self::same(&first) {
            only if rows == 1 => only,
            Self::Ordinals(first, ty) => {
                let mut numbers = Vec::with_capacity(rows);
                numbers.push(first.at(0));
                for value in rest {
                    numbers.push(value?.ordinal().ok_or(EarlyEnd::Declined)?);
                }
                Self::Ordinals(Numbers::Each(numbers.into()), ty)
            }
            Self::Cells(_, dims) => {
                let mut cells = Vec::with_capacity(rows);
                cells.push(first.cell().parts());
                for value in rest {
                    cells.push(value?.cell().parts());
                }
                Self::cells(dims, |axis| filled(cells.iter().map(|parts| parts[axis])))
            }
            _ => Self::Each([Ok(first)].into_iter().chain(rest).collect::<OrDeclined<Vec<_>>>()?.into()),
        })
    }

    /// Cells, from their parts along each axis that they have.
    pub(super) fn cells(dims: Dims, along: impl Fn(usize) -> Rc<[i64]>) -> Self {
        let part = |axis| if axis == 0 && dims == Dims::Two { Numbers::Same(0) } else { Numbers::Each(along(axis)) };
        Self::Cells([0, 1, 2].map(part), dims)
    }

    pub fn ordinals(&self) -> Option<(&Numbers, &Type)> {
        if let Self::Ordinals(numbers, ty) = self { Some((numbers, ty)) } else { None }
    }

    pub(super) fn numbers(&self) -> OrDeclined<&Numbers> {
        self.ordinals().map(|(numbers, _)| numbers).ok_or(EarlyEnd::Declined)
    }

    /// Whether it is known to be the same in every row.
    pub(super) fn is_same(&self) -> bool {
        let is_same = |numbers: &Numbers| matches!(numbers, Numbers::Same(_));
        match self {
            Self::Ordinals(numbers, _) => is_same(numbers),
            Self::Cells(parts, _) => parts.iter().all(is_same),
            Self::Parts(parts) => parts.iter().all(Self::is_same),
            Self::Same(_) => true,
            Self::Each(_) => false,
        }
    }

    #[inline]
    pub fn value(&self, row: usize) -> Value {
        match self {
            Self::Ordinals(numbers, ty) => Value::from_ordinal(numbers.at(row), ty),
            Self::Cells([layers, rows, cols], dims) => {
                Value::Cell(Cell::new(*dims, [layers.at(row), rows.at(row), cols.at(row)]))
            }
            Self::Parts(parts) => Value::List(parts.iter().map(|part| part.value(row)).collect()),
            Self::Same(value) => value.clone(),
            Self::Each(values) => values[row].clone(),
        }
    }

    /// The value in a row, if the vector holds whole values.
    #[inline]
    pub(super) fn stored(&self, row: usize) -> Option<&Value> {
        match self {
            Self::Same(value) => Some(value),
            Self::Each(values) => Some(&values[row]),
            _ => None,
        }
    }

    pub(super) fn select(&self, rows: &Selection) -> Self {
        match (self, rows) {
            (Self::Ordinals(numbers, ty), _) => Self::Ordinals(numbers.select(rows), ty.clone()),
            (Self::Cells(parts, dims), _) => Self::Cells(parts.each_ref().map(|part| part.select(rows)), *dims),
            (Self::Parts(parts), _) => Self::Parts(parts.iter().map(|part| part.select(rows)).collect()),
            (Self::Same(_), _) => self.clone(),
            (Self::Each(values), Selection::One(row)) => Self::Same(values[*row].clone()),
            (Self::Each(values), Selection::Listed(rows)) => {
                Self::Each(rows.iter().map(|&row| values[row as usize].clone()).collect())
            }
        }
    }

    /// Gives a fold the value in a row.
    #[inline]
    pub fn add_to(&self, fold: &mut Fold, row: usize) -> Result<ControlFlow<()>> {
        match self {
            Self::Ordinals(numbers, Type::Int) => fold.add_int(numbers.at(row)),
            Self::Ordinals(truths, Type::Bool) => Ok(fold.add_bool(truths.at(row) != 0)),
            _ => fold.add(self.value(row)),
        }
    }

    /// Adds the values of the first `rows` rows to a list.
    pub fn append_to(&self, list: &mut ListBuilder, rows: usize) -> Result<()> {
        let is_int = |part: &Self| matches!(part, Self::Ordinals(_, Type::Int));
        let (parts, layout) = match self {
            Self::Ordinals(_, Type::Int) => (std::slice::from_ref(self), FlatKind::Ints),
            Self::Parts(parts) if (1..=MAX_WIDTH).contains(&parts.len()) && parts.iter().all(is_int) => {
                (&parts[..], FlatKind::Rows(parts.len() as u8))
            }
            _ => return (0..rows).try_for_each(|row| list.push(self.value(row))),
        };
        let mut numbers = vec![0; rows * parts.len()];
        for (place, (part, _)) in parts.iter().filter_map(Self::ordinals).enumerate() {
            numbers.chunks_exact_mut(parts.len()).enumerate().for_each(|(row, item)| item[place] = part.at(row));
        }
        list.append(&List::Flat(Flat::new(layout, numbers)))
    }
}
