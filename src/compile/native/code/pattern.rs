//! The commonest goal: some bits of the state are as wanted. It needs no compiling, and is tested on vectors.

use crate::compile::native::ir::{Graph, Kind, Op, Step, low_bits};
use crate::machine::widest;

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

    /// Replaces `flags` with 1 for each state that fits, and 0 for each other.
    pub fn read<const N: usize>(self, states: &[[u64; N]], flags: &mut Vec<i64>) {
        let (Self { word, mask, wanted }, mut masks, mut all_wanted) = (self, [0; N], [0; N]);
        (masks[word], all_wanted[word]) = (mask, wanted);
        flags.resize(states.len(), 0);
        widest(
            #[inline(always)]
            || {
                for (flag, state) in flags.iter_mut().zip(states) {
                    // Whole states load as vectors, where one word of each would not.
                    let differences = match N {
                        ..=2 => (0..N).fold(0, |any, word| any | state[word] & masks[word] ^ all_wanted[word]),
                        _ => state[word] & mask ^ wanted,
                    };
                    *flag = (differences == 0).into();
                }
            },
        );
    }
}
