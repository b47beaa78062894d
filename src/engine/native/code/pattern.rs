//! The commonest goal: some bits of the state are as wanted. It needs no compiling, and is tested on vectors.

use std::array::from_fn;

use crate::engine::native::ir::{Graph, Kind, Op, Step, low_bits};
use crate::host::cpu::widest;

#[derive(Clone, Copy)]
pub struct Pattern {
    word: usize,
    mask: u64,
    wanted: u64,
}

impl Pattern {
    /// `None` for a reading of any other kind.
    pub fn of(graph: &Graph, steps: &[Step]) -> Option<Self> {
        let [Step::Emit { words, .. }] = steps else { return None };
        let (bits, wanted) = graph.operands_of(Kind::Eq, words[0])?;
        let (bits, mask) = match graph.operands_of(Kind::And, bits) {
            Some((bits, mask)) => (bits, graph.as_constant(mask)?),
            None => (bits, -1),
        };
        let Op::Field(field) = graph.op(bits) else { return None };
        let (mask, wanted) = ((mask & low_bits(field.bits)) as u64, graph.as_constant(wanted)? as u64);
        (wanted & !mask == 0).then(|| Self {
            word: field.word as usize,
            mask: mask << field.shift,
            wanted: wanted << field.shift,
        })
    }

    pub fn fits<const N: usize>(self, state: &[u64; N]) -> bool {
        state[self.word] & self.mask == self.wanted
    }

    pub fn fits_any<const N: usize>(self, states: &[[u64; N]]) -> bool {
        const LANES: usize = 4;
        if N > LANES {
            return states.iter().any(|state| self.fits(state));
        }
        // Whole states load as vectors, where one word of each would not. The other words are given a test that fails.
        let tests: [_; LANES] = from_fn(|lane| if lane % N == self.word { (self.mask, self.wanted) } else { (0, 1) });
        let (vectors, rest) = states.as_flattened().as_chunks::<LANES>();
        let found = widest(
            #[inline(always)]
            || {
                let mut found = [0u64; LANES];
                for words in vectors {
                    found = from_fn(|lane| {
                        found[lane] | u64::from(words[lane] & tests[lane].0 == tests[lane].1).wrapping_neg()
                    });
                }
                found
            },
        );
        found != [0; LANES] || rest.iter().zip(tests).any(|(word, (mask, wanted))| word & mask == wanted)
    }
}
