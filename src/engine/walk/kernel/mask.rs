//! Sets of cells, one bit a cell, in blocks of 8×8.
//!
//! Each byte of a block is one column, with the top row in its lowest bit. So a band of eight rows is made from its
//! tiles, and read back a row at a time, by byte operations that vectorise on any processor. A margin of empty blocks
//! surrounds each layer.

use super::Lookup;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::widest;
use crate::search::bits::ones;
use crate::value::{Cell, Pace, Shape};

/// The side of a block, in cells.
pub const SIDE: usize = 8;
/// The top row of a block.
pub const TOP_ROW: u64 = 0x0101_0101_0101_0101;
/// A kernel handles about this many cells in the time of one unit of [`Pace`].
pub const CELLS_A_UNIT: usize = 128;

/// Where each cell of a board is among the blocks.
#[derive(Clone, Copy)]
pub struct BlockLayout {
    pub shape: Shape,
    /// Blocks from one band to the next.
    pub(super) width: usize,
    /// Bands from one layer to the next.
    pub(super) height: usize,
}

/// Some cells of one block.
#[derive(Clone, Copy, Default)]
pub struct Patch {
    pub(super) block: usize,
    pub(super) bits: u64,
}

pub struct Mask {
    pub(super) layout: BlockLayout,
    pub(super) blocks: Vec<u64>,
}

impl BlockLayout {
    pub fn new(shape: Shape) -> Self {
        let blocks = |cells: u32| (cells as usize).div_ceil(SIDE) + 1;
        Self { shape, width: blocks(shape.cols), height: blocks(shape.rows) }
    }

    /// The patch of a cell that is on the board.
    pub fn patch(self, cell: Cell) -> Patch {
        let [layer, row, col] = cell.parts().map(|part| part as usize);
        Patch { block: self.band(layer, row).start + col / SIDE, bits: 1 << (col % SIDE * SIDE + row % SIDE) }
    }

    /// The patches of some places in reading order, each block once.
    pub fn patches(self, places: &[usize], budget: &Budget) -> Result<Vec<Patch>> {
        let patches = places.iter().map(|&place| self.patch(self.shape.cell(place)));
        if places.len() <= 1 {
            return Ok(patches.collect());
        }
        let mut mask = Mask::empty(self, budget)?;
        patches.for_each(|patch| mask.insert(patch));
        mask.patches(budget)
    }

    /// The places in reading order of a patch's cells, in no order.
    pub fn places(self, patch: Patch) -> impl Iterator<Item = usize> {
        let (band, left) = (patch.block / self.width, (patch.block % self.width - 1) * SIDE);
        let top = band / self.height * self.shape.rows as usize + (band % self.height - 1) * SIDE;
        ones(patch.bits).map(move |bit| (top + bit % SIDE) * self.shape.cols as usize + left + bit / SIDE)
    }

    /// The blocks that hold a row.
    fn band(self, layer: usize, row: usize) -> std::ops::Range<usize> {
        let margin = (layer * self.height + 1 + row / SIDE) * self.width;
        margin + 1..margin + self.width
    }

    /// The number of blocks, with the margins.
    pub(super) fn blocks(self) -> usize {
        (self.shape.layers as usize * self.height + 1) * self.width + 1
    }

    pub(super) fn empty_blocks(self, budget: &Budget) -> Result<Vec<u64>> {
        budget.reserve(self.blocks() * size_of::<u64>())?;
        Ok(vec![0; self.blocks()])
    }
}

impl Patch {
    #[inline(always)]
    pub fn count(self) -> usize {
        self.bits.count_ones() as usize
    }
}

impl Mask {
    pub fn empty(layout: BlockLayout, budget: &Budget) -> Result<Self> {
        Ok(Self { layout, blocks: layout.empty_blocks(budget)? })
    }

    /// The cells whose tiles are wanted.
    pub fn of_tiles(layout: BlockLayout, tiles: &[u8], wanted: &Lookup<bool>, budget: &Budget) -> Result<Self> {
        let mut mask = Self::empty(layout, budget)?;
        let wanted = wanted.map(|wanted| if wanted { u8::MAX } else { 0 });
        widest(
            #[inline(always)]
            || mask.fill(tiles, &wanted, budget),
        )?;
        Ok(mask)
    }

    #[inline(always)]
    fn fill(&mut self, tiles: &[u8], wanted: &Lookup<u8>, budget: &Budget) -> Result<()> {
        let [_, rows, cols] = self.layout.shape.extents().map(|extent| extent as usize);
        let mut scratch = vec![0; 2 * cols.next_multiple_of(SIDE)];
        let (columns, flags) = scratch.split_at_mut(cols.next_multiple_of(SIDE));
        let pace = Pace::new(budget);
        for (layer, tiles) in tiles.chunks((rows * cols).max(1)).enumerate() {
            for (band, tiles) in tiles.chunks(SIDE * cols).enumerate() {
                columns.fill(0);
                for (row, tiles) in tiles.chunks(cols).enumerate() {
                    wanted.apply(tiles, &mut flags[..cols]);
                    for (column, flag) in columns.iter_mut().zip(&*flags) {
                        *column |= flag & (1 << row);
                    }
                }
                let blocks = &mut self.blocks[self.layout.band(layer, band * SIDE)];
                for (block, columns) in blocks.iter_mut().zip(columns.as_chunks().0) {
                    *block = u64::from_le_bytes(*columns);
                }
                pace.charge(tiles.len().div_ceil(CELLS_A_UNIT))?;
            }
        }
        Ok(())
    }

    pub fn try_clone(&self, budget: &Budget) -> Result<Self> {
        budget.reserve(size_of_val(&*self.blocks))?;
        Ok(Self { layout: self.layout, blocks: self.blocks.clone() })
    }

    pub fn layout(&self) -> BlockLayout {
        self.layout
    }

    pub fn insert(&mut self, patch: Patch) {
        self.blocks[patch.block] |= patch.bits;
    }

    pub fn remove(&mut self, patch: Patch) {
        self.blocks[patch.block] &= !patch.bits;
    }

    /// Whether any cell of some patches is in this set.
    #[inline(always)]
    pub fn meets(&self, patches: &[Patch]) -> bool {
        patches.iter().any(|patch| self.blocks[patch.block] & patch.bits != 0)
    }

    /// Combines two sets bit by bit. `operation` must make nothing of nothing, so that the margins stay empty.
    pub fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        for (block, &other) in self.blocks.iter_mut().zip(&other.blocks) {
            *block = operation(*block, other);
        }
    }

    pub fn count(&self) -> usize {
        widest(
            #[inline(always)]
            || self.blocks.iter().map(|block| block.count_ones() as usize).sum(),
        )
    }

    pub fn patches(&self, budget: &Budget) -> Result<Vec<Patch>> {
        let patches = self.blocks.iter().enumerate().map(|(block, &bits)| Patch { block, bits });
        let patches = patches.filter(|patch| patch.bits != 0);
        budget.reserve(patches.clone().count() * size_of::<Patch>())?;
        Ok(patches.collect())
    }

    /// The blocks that hold a row.
    #[inline(always)]
    pub(super) fn band(&self, layer: usize, row: usize) -> &[u64] {
        &self.blocks[self.layout.band(layer, row)]
    }
}
