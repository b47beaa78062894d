//! Takes every step from all the cells of a block at once, by a table, so that the number of steps does not matter.

use super::mask::{Patch, SIDE, TOP_ROW};
use crate::diagnostic::Result;
use crate::search::{Cost, Meter};
use crate::value::Cell;

/// The longest step along a row or a column.
const REACH: u64 = SIDE as u64 / 2;
/// The most patches that are spread in one call.
pub const BATCH: usize = 64;
/// Room for the landings of a batch. It is a power of two, so that masking an index shows it to be in bounds.
const ROOM: usize = (9 * BATCH).next_power_of_two();

/// The steps of a walker, as they act on a block.
pub struct StepTable {
    /// Where the steps lead from each pattern of each column.
    landings: Box<[[Landing; 256]; SIDE]>,
    /// Whether a step can land in a block that touches its own only by a corner.
    corners: bool,
    pub(super) inner: Vec<InnerStep>,
}

/// The cells reached in the same block, in those beside it, in those above and below, and in those at its corners.
/// Opposite neighbours share a word, since a step reaches only the nearer half of each.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Landing([u64; 4]);

/// One step, from the cells where it stays in its block.
#[derive(Clone, Copy)]
pub(super) struct InnerStep {
    cells: u64,
    rotation: u32,
}

/// What `StepTable::spread` writes in.
pub(super) struct SpreadBuffers {
    reached: [Landing; BATCH],
    patches: [Patch; ROOM],
}

impl StepTable {
    /// `None` if a step is too long, or leaves its layer.
    pub fn new(offsets: &[Cell]) -> Option<Self> {
        let is_short = |offset: &Cell| offset.row.unsigned_abs().max(offset.col.unsigned_abs()) <= REACH;
        if !offsets.iter().all(|offset| offset.layer == 0 && is_short(offset)) {
            return None;
        }
        let side = SIDE as i64;
        let rotation = |offset: &Cell| (offset.col * side + offset.row).rem_euclid(64) as u32;
        let mut inner: Vec<_> = offsets.iter().map(|step| InnerStep { cells: 0, rotation: rotation(step) }).collect();
        let mut landings = Box::new([[Landing::default(); 256]; SIDE]);
        for (col, patterns) in (0..).zip(landings.iter_mut()) {
            for row in 0..side {
                let mut one = Landing::default();
                for (offset, inner) in offsets.iter().zip(&mut inner) {
                    let (to_row, to_col) = (row + offset.row, col + offset.col);
                    let leaves = |to| usize::from(!(0..side).contains(&to));
                    let part = 2 * leaves(to_row) + leaves(to_col);
                    one.0[part] |= 1 << (to_col.rem_euclid(side) * side + to_row.rem_euclid(side));
                    inner.cells |= u64::from(part == 0) << (col * side + row);
                }
                for above in 0..1 << row {
                    patterns[1 << row | above] = patterns[above].union(one);
                }
            }
        }
        Some(Self { landings, corners: offsets.iter().any(|offset| offset.row != 0 && offset.col != 0), inner })
    }

    /// Counts some cells as states, and each step from each of them as a move, whether or not it lands.
    pub fn tick(&self, meter: &Meter, cells: usize, depth: Cost) -> Result<()> {
        meter.tick(cells, cells * self.inner.len(), depth)
    }

    /// The cells of `open`, whose bands are `width` blocks apart, that one step leads to from a batch of patches. A
    /// block may come more than once.
    #[inline(always)]
    pub(super) fn spread<'a>(
        &self,
        batch: &[Patch],
        open: &[u64],
        width: usize,
        room: &'a mut SpreadBuffers,
    ) -> &'a [Patch] {
        const LEFT: u64 = u32::MAX as u64;
        const TOP: u64 = 0x0f * TOP_ROW;
        // A loop of its own, since the compiler makes a vector of a landing only if it is stored whole.
        for (all, from) in room.reached.iter_mut().zip(batch) {
            let columns = self.landings.iter().zip(from.bits.to_le_bytes());
            *all = columns.fold(Landing::default(), |all, (patterns, bits)| all.union(patterns[usize::from(bits)]));
        }
        let mut count = 0;
        // Each landing is written down, and kept only if it is not empty: that takes no branch.
        let mut land = |block: usize, bits: u64| {
            room.patches[count % ROOM] = Patch { block, bits };
            count += usize::from(bits != 0);
        };
        for (&Landing([same, sides, ends, corners]), from) in room.reached.iter().zip(batch) {
            let (above, below) = (from.block - width, from.block + width);
            let around = |middle: usize| -> [u64; 3] { *open[middle - 1..].first_chunk().expect("within the margin") };
            let (upper, level, lower) = (around(above), around(from.block), around(below));
            land(above, ends & !TOP & upper[1]);
            land(from.block - 1, sides & !LEFT & level[0]);
            land(from.block, same & level[1]);
            land(from.block + 1, sides & LEFT & level[2]);
            land(below, ends & TOP & lower[1]);
            if self.corners {
                land(above - 1, corners & !TOP & !LEFT & upper[0]);
                land(above + 1, corners & !TOP & LEFT & upper[2]);
                land(below - 1, corners & TOP & !LEFT & lower[0]);
                land(below + 1, corners & TOP & LEFT & lower[2]);
            }
        }
        &room.patches[..count]
    }
}

impl Landing {
    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|part| self.0[part] | other.0[part]))
    }
}

impl InnerStep {
    #[inline(always)]
    pub fn take(self, bits: u64) -> u64 {
        (bits & self.cells).rotate_left(self.rotation)
    }
}

impl SpreadBuffers {
    pub fn new() -> Self {
        Self { reached: [Landing::default(); BATCH], patches: [Patch::default(); ROOM] }
    }
}
