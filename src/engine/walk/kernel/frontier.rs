//! Breadth-first search, a block at a time. Only the blocks that the frontier touches are visited, so a long corridor
//! costs no more than its length.

use super::mask::{Mask, Patch};
use super::spread::{BATCH, SpreadBuffers, StepTable};
use crate::diagnostic::Result;
use crate::host::cpu::widest;
use crate::search::{Cost, Meter};

/// How many patches are spread between two ticks of the meter.
const PATCHES_A_TICK: usize = 1 << 13;

/// Shows `visit` the cells at each distance from `starts`, from 0 on, until it gives false or none are left. Each is
/// taken out of `unseen`, the cells that a step may enter. A start need not be one of those, but must come only once.
pub fn by_distance(
    steps: &StepTable,
    unseen: &mut Mask,
    starts: Vec<Patch>,
    meter: &Meter,
    visit: impl FnMut(BitFrontier<'_>) -> bool,
) -> Result<()> {
    starts.iter().for_each(|&start| unseen.remove(start));
    widest(
        #[inline(always)]
        || search(steps, unseen, starts, meter, visit),
    )
}

/// The cells at one distance.
pub struct BitFrontier<'a> {
    pub distance: Cost,
    /// How many cells there are.
    pub count: usize,
    pub patches: &'a [Patch],
}

#[inline(always)]
fn search(
    steps: &StepTable,
    unseen: &mut Mask,
    mut current: Vec<Patch>,
    meter: &Meter,
    mut visit: impl FnMut(BitFrontier<'_>) -> bool,
) -> Result<()> {
    let (budget, width) = (meter.budget, unseen.layout.width);
    let mut arriving = unseen.layout.empty_blocks(budget)?;
    // The two lists only grow. The frontier is the first `len` patches of `current`.
    let (mut len, mut next, mut room) = (current.len(), Vec::new(), SpreadBuffers::new());
    let (mut distance, mut cells) = (0, current.iter().map(|patch| patch.count()).sum());
    let (mut unticked_patches, mut unticked_cells) = (0, cells);
    while len > 0 {
        let frontier = &current[..len];
        if !visit(BitFrontier { distance, count: cells, patches: frontier }) {
            break;
        }
        let open = &mut unseen.blocks[..];
        let mut count = 0;
        for batch in frontier.chunks(BATCH) {
            let landings = steps.spread(batch, open, width, &mut room);
            if next.len() < count + landings.len() {
                budget.grow(&mut next, landings.len())?;
                next.resize(next.len() + landings.len(), Patch::default());
            }
            // Each block is written down, and kept only if nothing has landed in it before: that takes no branch.
            for &Patch { block, bits } in landings {
                let before = arriving[block];
                arriving[block] = before | bits;
                next[count].block = block;
                count += usize::from(before == 0);
            }
        }
        cells = 0;
        for patch in &mut next[..count] {
            patch.bits = std::mem::take(&mut arriving[patch.block]);
            open[patch.block] &= !patch.bits;
            cells += patch.count();
        }
        std::mem::swap(&mut current, &mut next);
        (len, distance) = (count, distance + 1);
        (unticked_patches, unticked_cells) = (unticked_patches + count, unticked_cells + cells);
        if unticked_patches >= PATCHES_A_TICK {
            unticked_patches = 0;
            steps.tick(meter, std::mem::take(&mut unticked_cells), distance)?;
        }
    }
    steps.tick(meter, unticked_cells, distance)
}
