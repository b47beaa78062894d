//! A goal of the form `word & mask == wanted`, the commonest. It needs no compiling, and is tested on vectors.

use std::array::from_fn;

use crate::engine::native::ir::{Effect, Graph, Op, Opcode, low_bits};
use crate::host::cpu::widest;

#[derive(Clone, Copy)]
pub struct GoalMask {
    word: usize,
    mask: u64,
    wanted: u64,
}

impl GoalMask {
    /// `None` for a query of any other kind.
    pub fn of(graph: &Graph, effects: &[Effect]) -> Option<Self> {
        let [Effect::Emit { words, .. }] = effects else { return None };
        let (bits, wanted) = graph.operands_of(Opcode::Eq, words[0])?;
        let (bits, mask) = match graph.operands_of(Opcode::And, bits) {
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
        const VECTOR_WORDS: usize = 4;
        if N > VECTOR_WORDS {
            return states.iter().any(|state| self.fits(state));
        }
        // Whole states load as vectors, where one word of each would not. The other words are given a test that fails.
        let tests: [_; VECTOR_WORDS] =
            from_fn(|place| if place % N == self.word { (self.mask, self.wanted) } else { (0, 1) });
        let (vectors, rest) = states.as_flattened().as_chunks::<VECTOR_WORDS>();
        let found = widest(
            #[inline(always)]
            || {
                let mut found = [0u64; VECTOR_WORDS];
                for words in vectors {
                    found = from_fn(|place| {
                        found[place] | u64::from(words[place] & tests[place].0 == tests[place].1).wrapping_neg()
                    });
                }
                found
            },
        );
        found != [0; VECTOR_WORDS] || rest.iter().zip(tests).any(|(word, (mask, wanted))| word & mask == wanted)
    }
}
