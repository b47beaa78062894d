//! Some of the moves of a batch, as one bit each: vectors test the moves, and only those that pass are looked at again.

use super::Cost;
use super::bits::{WORD, ones};
use crate::host::cpu::widest;

#[derive(Default)]
pub(super) struct MaskFilter(Vec<u64>);

impl MaskFilter {
    /// Lists the values up to `most`, and tells whether `more` would have let in any others.
    pub fn list(&mut self, values: &[Cost], most: Cost, more: Cost) -> bool {
        self.0.resize(values.len().div_ceil(WORD), 0);
        widest(
            #[inline(always)]
            move || {
                let mut between = 0;
                for (word, values) in self.0.iter_mut().zip(values.chunks(WORD)) {
                    let mut over = 0;
                    for (&value, &bit) in values.iter().zip(&BITS) {
                        over |= if value > most { bit } else { 0 };
                        between |= if value > most && value <= more { bit } else { 0 };
                    }
                    *word = !over & u64::MAX >> (WORD - values.len());
                }
                between != 0
            },
        )
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Goes through the indexes in order.
    #[inline(always)]
    pub fn fold<T>(&self, mut total: T, mut step: impl FnMut(T, usize) -> T) -> T {
        for (&word, first) in self.0.iter().zip((0..).step_by(WORD)) {
            for bit in ones(word) {
                total = step(total, first + bit);
            }
        }
        total
    }
}

/// Each bit of a word. A vector of them is loaded more quickly than it is shifted.
const BITS: [u64; WORD] = {
    let (mut bits, mut place) = ([0; WORD], 0);
    while place < WORD {
        bits[place] = 1 << place;
        place += 1;
    }
    bits
};
