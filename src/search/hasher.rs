//! A hash for states that are a word or a few: one wide multiplication each, and the same on every run.

use std::hash::{Hash, Hasher};

const ODD: u64 = 0x9E37_79B9_7F4A_7C15;

/// Its upper bits are the best.
#[inline(always)]
pub(super) fn hash(state: &impl Hash) -> u64 {
    rough_hash(state).wrapping_mul(ODD)
}

/// For a table in which two states with one slot cost little.
#[inline(always)]
pub(super) fn rough_hash(state: &impl Hash) -> u64 {
    let mut mixer = WordHasher(0);
    state.hash(&mut mixer);
    mixer.finish()
}

struct WordHasher(u64);

impl Hasher for WordHasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|&word| self.write_u64(u64::from_ne_bytes(word)));
        rest.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * u128::from(ODD);
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
