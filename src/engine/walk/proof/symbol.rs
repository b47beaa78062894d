//! What is known of a value while the walker's cell is not.

use std::rc::Rc;

use super::Verdict;
use crate::eval::arithmetic;
use crate::value::{Axis, Cell, List, Value};
use crate::vocabulary::Operator;

/// Why a proof fails when an expression is none of the forms below.
pub const OPAQUE: &str = "an expression depends on more of the walker's place than one tile";
pub const FAILS: &str = "an expression may fail";

/// No offset is longer than this, so that adding one to a cell cannot overflow.
const MAX_OFFSET: u64 = 1 << 30;
/// No tile adds more than this to a sum along a ray, so that no part of such a sum can overflow.
const MAX_WEIGHT: u64 = 1 << 16;

/// Layers, rows and columns from where the walker stood before the move.
pub type Offset = [i64; 3];

/// A cell that depends on the walker's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SymbolicCell {
    Near(Offset),
    /// Each cell in turn of the ray that is being looped over.
    OnRay,
}

pub const START: SymbolicCell = SymbolicCell::Near([0; 3]);

/// An entry for each tile of the palette, and a last one for a cell that is off the board.
pub type TileTable<T> = Rc<[T]>;

#[derive(Clone)]
pub enum SymbolicValue {
    Known(Value),
    Board,
    Cell(SymbolicCell),
    /// One part of the walker's cell, plus a number.
    Part(Axis, i64),
    /// A function of the tile at a symbolic cell. It has no value where it is not reached, or fails.
    Tiled(SymbolicCell, TileTable<Option<Value>>),
    /// Whether the walker's cell is in a list.
    Among(List),
    List(Rc<[Segment]>),
    Sum(Vec<Addend>),
}

/// Part of a list.
#[derive(Clone)]
pub enum Segment {
    One(SymbolicValue),
    /// The item at each cell of a ray whose tile is kept.
    Along {
        ray: Ray,
        kept: TileTable<bool>,
        item: SymbolicValue,
    },
}

/// It starts at the walker's cell.
#[derive(Clone)]
pub struct Ray {
    pub step: Cell,
    pub passes: TileTable<bool>,
}

/// The weights of the tiles along a ray or, without one, that of the walker's own.
#[derive(Clone)]
pub struct Addend {
    pub ray: Option<Ray>,
    pub weights: Vec<Option<i64>>,
}

impl SymbolicValue {
    pub fn known(self) -> Verdict<Value> {
        if let Self::Known(value) = self { Ok(value) } else { Err(OPAQUE) }
    }

    /// This as a function of the tile at a symbolic cell, in a table of `len` entries.
    pub fn table(&self, at: SymbolicCell, len: usize) -> Verdict<TileTable<Option<Value>>> {
        match self {
            Self::Known(value) => Ok(vec![Some(value.clone()); len].into()),
            Self::Tiled(own, values) if *own == at => Ok(values.clone()),
            _ => Err(OPAQUE),
        }
    }

    /// Like `table`, of the ordinals.
    pub fn weights(&self, at: SymbolicCell, len: usize) -> Verdict<Vec<Option<i64>>> {
        let weight = |value: &Option<Value>| value.as_ref().map(|value| value.ordinal().ok_or(OPAQUE)).transpose();
        self.table(at, len)?.iter().map(weight).collect()
    }

    /// This int, bool or char as a sum.
    pub fn addends(self, len: usize) -> Verdict<Vec<Addend>> {
        if let Self::Sum(addends) = self {
            return Ok(addends);
        }
        Ok(vec![Addend { ray: None, weights: self.weights(START, len)? }])
    }

    /// The cell, or the part of one, that results from adding or subtracting a known value.
    pub fn moved(&self, operator: Operator, by: &Value) -> Verdict<Self> {
        let shifted = |part: i64, by: i64| {
            let moved = matches!(operator, Operator::Add | Operator::Subtract).then(|| arithmetic(operator, part, by));
            moved.flatten().filter(|moved| moved.unsigned_abs() <= MAX_OFFSET).ok_or(OPAQUE)
        };
        match (self, by) {
            (Self::Cell(SymbolicCell::Near(offset)), Value::Cell(by)) => {
                let [layer, row, col] = [0, 1, 2].map(|axis| shifted(offset[axis], by.parts()[axis]));
                Ok(Self::Cell(SymbolicCell::Near([layer?, row?, col?])))
            }
            (Self::Part(axis, part), Value::Int(by)) => Ok(Self::Part(*axis, shifted(*part, *by)?)),
            _ => Err(OPAQUE),
        }
    }
}

/// Multiplies a sum, or only checks its weights if the factor is 1.
pub fn scaled(mut addends: Vec<Addend>, factor: i64) -> Verdict<Vec<Addend>> {
    for weight in addends.iter_mut().flat_map(|addend| &mut addend.weights).flatten() {
        let product = weight.checked_mul(factor).filter(|product| product.unsigned_abs() <= MAX_WEIGHT);
        *weight = product.ok_or("a sum along a ray may be too large")?;
    }
    Ok(addends)
}
