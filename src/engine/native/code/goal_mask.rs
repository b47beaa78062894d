//! A goal of the form `word & mask == wanted`, the commonest. It needs no compiling, and is tested on vectors.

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
        if N > 2 {
            return states.iter().any(|state| self.fits(state));
        }
        // Whole states load as vectors, where one word of each would not. The other words are given a difference.
        let difference =
            |(place, word): (usize, &u64)| word & self.mask ^ self.wanted | ((place % N) ^ self.word) as u64;
        let sign_unless_zero = |difference: u64| difference | difference.wrapping_neg();
        widest(
            #[inline(always)]
            || {
                let differences = states.as_flattened().iter().enumerate().map(difference);
                differences.fold(u64::MAX, |signs, difference| signs & sign_unless_zero(difference)) >> 63 == 0
            },
        )
    }
}
