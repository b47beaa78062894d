//! Adds up the tiles along rays, for every cell of a flat board at once.
//!
//! The sum from a cell is the next tile plus the sum from that one, so a direction takes one scan, a row at a time.
//! Rays that point down are scanned from the bottom, twice: first to note their sums at the foot of each strip of rows,
//! then strip by strip. So no table as large as the board is needed.

use super::lookup::Lookup;
use super::mask::{CELLS_A_UNIT, Mask, SIDE};
use super::scan::{Scan, ScanSum};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::widest;
use crate::value::{Cell, Pace, Shape};

/// The rows of a strip.
const STRIP: usize = 64;
/// The most rows that one step of a ray may cross.
const MAX_RISE: i64 = 8;

/// One part of a sum that is computed at each cell.
pub enum Term {
    /// The weight of the cell's own tile.
    Tile(Lookup<i32>),
    /// The weights of the tiles after the cell, up to the edge or the first that stops the ray.
    Ray { step: Cell, weights: Lookup<i32>, stops: Lookup<bool> },
}

/// How the sums at many cells are combined.
#[derive(Clone, Copy)]
pub enum Reduction {
    Total,
    Max,
    Min,
}

pub struct Reduced {
    pub value: i64,
    /// For `Max` and `Min` of any cells, the first place in reading order that has the value.
    pub place: Option<usize>,
}

/// A sum of terms over the tiles of a board. It fits an `i32` at every cell.
pub struct Measure<'a> {
    shape: Shape,
    tiles: &'a [u8],
    terms: &'a [Term],
    budget: &'a Budget,
}

impl<'a> Measure<'a> {
    /// `None` if the sum may be too large. No ray may stand still, nor take a step of more than 2^30 along an axis.
    pub fn new(shape: Shape, tiles: &'a [u8], terms: &'a [Term], budget: &'a Budget) -> Option<Self> {
        let longest = shape.extents().into_iter().max()?;
        let bound = terms.iter().try_fold(0_i64, |bound, term| {
            let heaviest = term.weights().values().map(|weight| i64::from(weight).abs()).max()?;
            bound.checked_add(if let Term::Tile(_) = term { heaviest } else { heaviest * longest })
        })?;
        (bound < i32::MAX.into()).then_some(Self { shape, tiles, terms, budget })
    }

    /// The sum at one place in reading order, by walking its rays.
    pub fn at(&self, place: usize) -> i64 {
        let cell = self.shape.cell(place);
        let value = |term: &Term| match term {
            Term::Tile(weights) => weights.get(self.tiles[place]),
            Term::Ray { step, weights, stops } => {
                let (mut len, mut stride) = (i64::MAX, 0);
                for ((from, by), extent) in cell.parts().into_iter().zip(step.parts()).zip(self.shape.extents()) {
                    let room = if by < 0 { from } else { extent - 1 - from };
                    len = room.checked_div(by.abs()).map_or(len, |steps| steps.min(len));
                    stride = stride * extent + by;
                }
                let tiles = (1..=len).map(|steps| self.tiles[(place as i64 + steps * stride) as usize]);
                tiles.take_while(|&tile| !stops.get(tile)).map(|tile| weights.get(tile)).sum()
            }
        };
        self.terms.iter().map(value).sum::<i32>().into()
    }

    pub fn has_rays(&self) -> bool {
        self.terms.iter().any(|term| matches!(term, Term::Ray { .. }))
    }

    /// Whether `reduce` may be called: the board is flat, and no ray is too steep.
    pub fn can_scan(&self) -> bool {
        let is_gentle =
            |term: &Term| !matches!(term, Term::Ray { step, .. } if step.layer != 0 || step.row.abs() > MAX_RISE);
        self.shape.layers == 1 && self.terms.iter().all(is_gentle)
    }

    /// Combines the sums at some cells. It tries sums of one byte, of which most fit a vector, and starts again if one
    /// of them fills it.
    pub fn reduce(&self, reduction: Reduction, cells: &Mask) -> Result<Reduced> {
        let narrow = self.terms.iter().all(|term| term.weights().values().all(|weight| u8::try_from(weight).is_ok()));
        if narrow && let Some(reduced) = self.scan::<u8>(reduction, cells)? {
            return Ok(reduced);
        }
        Ok(self.scan::<i32>(reduction, cells)?.expect("a measure fits an i32"))
    }

    /// `None` if a sum may have saturated.
    fn scan<T: ScanSum>(&self, reduction: Reduction, cells: &Mask) -> Result<Option<Reduced>> {
        let (rows, cols) = (self.shape.rows as usize, self.shape.cols as usize);
        let rows_kept = self.terms.iter().map(|term| 4 + term.step().0.unsigned_abs() * (1 + rows / STRIP));
        self.budget.reserve((rows_kept.sum::<usize>() + rows.min(STRIP)) * cols * size_of::<T>())?;
        let scans = self.terms.iter().map(|term| Scan::<T>::new(term, cols));
        let (mut downward, mut others): (Vec<_>, Vec<_>) = scans.partition(|scan| scan.rise > 0);
        let mut sums = vec![T::default(); rows.min(STRIP) * cols];
        let mut columns = vec![[0; SIDE]; cols.div_ceil(SIDE)];
        let pace = Pace::new(self.budget);
        let tiles = |row: usize| &self.tiles[row * cols..][..cols];

        let (mut feet, mut reduced) = (Vec::new(), Reduced { value: 0, place: None });
        for row in (STRIP.min(rows)..rows).rev() {
            for scan in &mut downward {
                if (row + 1) % STRIP == 0 || row + 1 == rows {
                    feet.push(scan.behind.clone());
                }
                scan.add_row(row, tiles(row), &mut sums[..cols]);
                pace.charge(cols.div_ceil(CELLS_A_UNIT))?;
            }
            sums[..cols].fill(T::default());
        }
        for top in (0..rows).step_by(STRIP) {
            let strip = top..rows.min(top + STRIP);
            sums.fill(T::default());
            for scan in downward.iter_mut().rev() {
                if top > 0 {
                    scan.behind = feet.pop().expect("each strip but the first has its foot noted");
                }
                for row in strip.clone().rev() {
                    scan.add_row(row, tiles(row), &mut sums[(row - top) * cols..][..cols]);
                }
            }
            for (row, sums) in strip.zip(sums.chunks_mut(cols)) {
                for scan in &mut others {
                    scan.add_row(row, tiles(row), sums);
                }
                if row % SIDE == 0 {
                    columns.iter_mut().zip(cells.band(0, row)).for_each(|(bytes, block)| *bytes = block.to_le_bytes());
                }
                let line = SumRow { first: row * cols, sums, columns: columns.as_flattened(), bit: 1 << (row % SIDE) };
                let fits = widest(
                    #[inline(always)]
                    || reduced.add(reduction, &line),
                );
                if !fits {
                    return Ok(None);
                }
                pace.charge((cols * self.terms.len()).div_ceil(CELLS_A_UNIT))?;
            }
        }
        Ok(Some(reduced))
    }
}

impl Term {
    pub(super) fn weights(&self) -> &Lookup<i32> {
        let (Self::Tile(weights) | Self::Ray { weights, .. }) = self;
        weights
    }

    /// Rows down and columns across; neither for a cell's own tile.
    pub(super) fn step(&self) -> (isize, isize) {
        match self {
            Self::Tile(_) => (0, 0),
            Self::Ray { step, .. } => (step.row as isize, step.col as isize),
        }
    }
}

/// The sums of one row, and which of them count: those whose column has `bit`.
struct SumRow<'a, T> {
    /// The place in reading order of its first cell.
    first: usize,
    sums: &'a [T],
    columns: &'a [u8],
    bit: u8,
}

impl<T: ScanSum> SumRow<'_, T> {
    /// The sums, with `otherwise` for those that do not count.
    #[inline(always)]
    fn or(&self, otherwise: T) -> impl Iterator<Item = T> {
        let bit = self.bit;
        self.sums.iter().zip(self.columns).map(move |(&sum, column)| if column & bit != 0 { sum } else { otherwise })
    }
}

impl Reduced {
    /// Takes in a row, unless one of its sums may have saturated.
    #[inline(always)]
    fn add<T: ScanSum>(&mut self, reduction: Reduction, line: &SumRow<'_, T>) -> bool {
        let greatest = line.or(T::LEAST).fold(T::LEAST, T::max);
        let (best, is_better) = match reduction {
            _ if greatest == T::FULL => return false,
            Reduction::Total => {
                self.value += line.or(T::default()).map(T::into).sum::<i64>();
                return true;
            }
            Reduction::Max => (greatest, greatest.into() > self.value),
            Reduction::Min => {
                let least = line.or(T::FULL).fold(T::FULL, T::min);
                (least, least.into() < self.value)
            }
        };
        if (is_better || self.place.is_none())
            && best != T::FULL
            && let Some(col) = line.or(T::FULL).position(|sum| sum == best)
        {
            *self = Self { value: best.into(), place: Some(line.first + col) };
        }
        true
    }
}
