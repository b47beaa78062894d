//! Flood fill, which finds the reachable cells without their distances. Each block is filled before the fill spreads
//! to its neighbours.

use super::mask::{CELLS_A_UNIT, Mask, Patch, SIDE};
use super::spread::{BATCH, InnerStep, SpreadBuffers, StepTable};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::widest;
use crate::value::Pace;

/// How often each step is taken within a block before the block is spread. The rest of it is filled on a later visit.
const ROUNDS: usize = 6;

/// Takes out of `unseen`, the cells that a step may enter, the starts and all that steps lead to from them.
pub fn flood(steps: &StepTable, unseen: &mut Mask, starts: Vec<Patch>, budget: &Budget) -> Result<()> {
    widest(
        #[inline(always)]
        || fill(steps, unseen, starts, budget),
    )
}

#[inline(always)]
fn fill(steps: &StepTable, unseen: &mut Mask, starts: Vec<Patch>, budget: &Budget) -> Result<()> {
    starts.iter().for_each(|&start| unseen.remove(start));
    let (open, width) = (&mut unseen.blocks[..], unseen.layout.width);
    let (mut waiting, mut next, mut room) = (starts, Vec::new(), SpreadBuffers::new());
    let pace = Pace::new(budget);
    while !waiting.is_empty() {
        for batch in waiting.chunks_mut(BATCH) {
            fill_blocks(&steps.inner, batch, open);
            let landings = steps.spread(batch, open, width, &mut room);
            budget.grow(&mut next, landings.len())?;
            for &Patch { block, bits } in landings {
                let bits = bits & open[block];
                open[block] &= !bits;
                if bits != 0 {
                    next.push(Patch { block, bits });
                }
            }
            pace.charge((batch.len() * SIDE * SIDE).div_ceil(CELLS_A_UNIT))?;
        }
        std::mem::swap(&mut waiting, &mut next);
        next.clear();
    }
    Ok(())
}

/// Grows each patch within its block, all side by side in the lanes of vectors.
#[inline(always)]
fn fill_blocks(inner: &[InnerStep], patches: &mut [Patch], unseen: &mut [u64]) {
    let (mut bits, mut open) = ([0; BATCH], [0; BATCH]);
    for ((bits, open), patch) in bits.iter_mut().zip(&mut open).zip(&*patches) {
        (*bits, *open) = (patch.bits, unseen[patch.block]);
    }
    // Left to itself, the compiler unrolls these loops where it should make vectors of them.
    let bits = std::hint::black_box(&mut bits[..patches.len()]);
    for _ in 0..ROUNDS {
        for step in inner {
            for (bits, open) in bits.iter_mut().zip(&open) {
                *bits |= step.take(*bits) & open;
            }
        }
    }
    for (patch, &bits) in patches.iter_mut().zip(&*bits) {
        patch.bits = bits;
        unseen[patch.block] &= !bits;
    }
}
