//! The operations that have a loop of their own over the numbers of a batch.

use super::vector::{Numbers, Selection, Vector, filled};
use super::{EarlyEnd, OrDeclined};
use crate::eval::operators::arithmetic;
use crate::value::{FlatKind, Grid, List, Tiles, Type, Value};
use crate::vocabulary::{Comparison, Operator};

pub(super) fn combined(operator: Operator, a: &Numbers, b: &Numbers) -> OrDeclined<Numbers> {
    let checked = |result: Option<i64>| (result.unwrap_or(0), result.is_none());
    match (operator, b) {
        (Operator::Add | Operator::Subtract, Numbers::Same(0)) => Ok(a.clone()),
        (Operator::Add, _) if matches!(a, Numbers::Same(0)) => Ok(b.clone()),
        // These test for overflow by the signs, which unlike the processor's flag can be vectorised.
        (Operator::Add, _) => a.zip(b, |a, b| (a.wrapping_add(b), (a ^ a.wrapping_add(b)) & !(a ^ b) < 0)),
        (Operator::Subtract, _) => a.zip(b, |a, b| (a.wrapping_sub(b), (a ^ a.wrapping_sub(b)) & (a ^ b) < 0)),
        (Operator::Multiply, _) => a.zip(b, i64::overflowing_mul),
        (Operator::BitAnd, _) => a.zip(b, |a, b| (a & b, false)),
        (Operator::Divide, &Numbers::Same(b @ 1..)) if b.count_ones() == 1 => Ok(a.map(|a| a >> b.ilog2())),
        (Operator::Remainder, &Numbers::Same(b @ 1..)) if b.count_ones() == 1 => Ok(a.map(|a| a & (b - 1))),
        (Operator::Remainder, _) => a.zip(b, |a, b| checked(arithmetic(Operator::Remainder, a, b))),
        _ => a.zip(b, |a, b| checked(arithmetic(operator, a, b))),
    }
}

/// A comparison other than `in`.
pub(super) fn compared(comparison: Comparison, a: &Numbers, b: &Numbers) -> OrDeclined<Numbers> {
    let (a, b) = if matches!(comparison, Comparison::Greater | Comparison::GreaterOrEqual) { (b, a) } else { (a, b) };
    match comparison {
        Comparison::Equal => a.zip(b, |a, b| ((a == b).into(), false)),
        Comparison::NotEqual => a.zip(b, |a, b| ((a != b).into(), false)),
        Comparison::Less | Comparison::Greater => a.zip(b, |a, b| ((a < b).into(), false)),
        _ => a.zip(b, |a, b| ((a <= b).into(), false)),
    }
}

pub(super) fn abs(numbers: &Numbers) -> OrDeclined<Numbers> {
    numbers.zip(&Numbers::Same(0), |n, _| n.overflowing_abs())
}

/// The items at some places of lists or records. `parents` tells which list each row reads, if that is not its own.
pub(super) fn items(lists: &Vector, parents: Option<&Selection>, places: &Numbers, rows: usize) -> OrDeclined<Vector> {
    let parent = |row| parents.map_or(row, |parents| parents.at(row));
    let below = |len: usize| places.zip(&Numbers::Same(0), |place, _| (place, place < 0 || place as u64 >= len as u64));
    let only = if matches!(lists, Vector::Same(_)) || matches!(parents, Some(Selection::One(_))) {
        lists.stored(parent(0))
    } else {
        None
    };
    match (lists, only.map(Value::list), places) {
        (Vector::Parts(parts), _, &Numbers::Same(place)) => below(parts.len()).map(|_| parts[place as usize].clone()),
        (Vector::Parts(parts), ..) => {
            below(parts.len())?;
            Vector::of(rows, |row| Ok(parts[places.at(row) as usize].value(row)))
        }
        (_, Some(list), &Numbers::Same(place)) => Ok(Vector::same(&item(list, place)?)),
        (_, Some(&List::Range { first, len }), _) => {
            Ok(Vector::Ordinals(below(len)?.map(|place| first.wrapping_add(place)), Type::Int))
        }
        (_, Some(list @ List::Flat(flat)), _) => {
            let (places, numbers, stride) = (below(list.len())?, flat.numbers(), flat.layout().stride());
            let part = |offset, ty| Vector::Ordinals(places.map(|place| numbers[place as usize * stride + offset]), ty);
            Ok(match flat.layout() {
                FlatKind::Ints => part(0, Type::Int),
                FlatKind::Chars => part(0, Type::Char),
                FlatKind::Rows(_) => Vector::Parts((0..stride).map(|offset| part(offset, Type::Int)).collect()),
            })
        }
        (_, Some(List::Items(values)), Numbers::Each(places)) if matches!(values.first(), Some(Value::Cell(_))) => {
            below(values.len())?;
            let along = |axis: usize| filled(places.iter().map(|&place| values[place as usize].cell().parts()[axis]));
            Ok(Vector::cells(values[0].cell().dims, along))
        }
        _ => Vector::of(rows, |row| item(lists.stored(parent(row)).ok_or(EarlyEnd::Declined)?.list(), places.at(row))),
    }
}

#[inline]
fn item(list: &List, place: i64) -> OrDeclined<Value> {
    usize::try_from(place).ok().and_then(|place| list.get(place)).ok_or(EarlyEnd::Declined)
}

/// The place of each cell in a grid, in reading order, or -1 for one outside it.
pub(super) fn places_in(grid: &Grid, cells: &[Numbers; 3]) -> OrDeclined<Numbers> {
    let mut places = Numbers::Same(0);
    for (parts, extent) in cells.iter().zip(grid.shape().extents()) {
        let further = |place: i64, part: i64| {
            let is_inside = (place >= 0) & ((part as u64) < extent as u64);
            (if is_inside { place * extent + part } else { -1 }, false)
        };
        places = places.zip(parts, further)?;
    }
    Ok(places)
}

/// The tiles at those places. Outside the grid each is the default, if there is one.
pub(super) fn tiles(grid: &Grid, places: &Numbers, defaults: Option<&Vector>, rows: usize) -> OrDeclined<Vector> {
    let or_default = |tile: Option<i64>, default| (tile.unwrap_or(default), tile.is_none() && defaults.is_none());
    let numbers = || defaults.map_or(Ok(&Numbers::Same(0)), Vector::numbers);
    match grid.tiles() {
        Tiles::Ints(ints) if !ints.is_empty() => {
            let tile = |place, default| or_default(ints.get(place as usize).copied(), default);
            Ok(Vector::Ordinals(places.zip(numbers()?, tile)?, Type::Int))
        }
        Tiles::Bytes(bytes) if !bytes.is_empty() => {
            let tile = |place, default| or_default(bytes.get(place as usize).map(|&byte| byte.into()), default);
            Ok(Vector::Ordinals(places.zip(numbers()?, tile)?, Type::Char))
        }
        _ => Vector::of(rows, |row| match usize::try_from(places.at(row)) {
            Ok(place) => Ok(grid.tile(place)),
            Err(_) => defaults.map(|defaults| defaults.value(row)).ok_or(EarlyEnd::Declined),
        }),
    }
}
