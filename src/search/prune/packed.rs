//! Dominance among packed states, by SWAR comparison: all the fields of a word are compared in one subtraction.

use super::Dominance;
use crate::host::cpu::widest;
use crate::search::hasher::hash;

/// How many rivals are compared before a branch.
const LANES: usize = 8;

/// An unsigned field of a packed state, and which way is better. A member of a set is a field of one bit.
#[derive(Clone, Copy)]
pub struct FieldOrder {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    pub wants_more: bool,
}

pub struct PackedDominance<const N: usize> {
    /// The bits that belong to no ordered field, and so must be equal.
    equal: [u64; N],
    /// The top bit of each ordered field.
    top: [u64; N],
    /// The bits of the fields in which less is better.
    inverted: [u64; N],
}

impl<const N: usize> PackedDominance<N> {
    pub fn new(fields: &[FieldOrder]) -> Self {
        let mut masks = Self { equal: [u64::MAX; N], top: [0; N], inverted: [0; N] };
        for &FieldOrder { word, shift, bits, wants_more } in fields.iter().filter(|field| field.bits > 0) {
            let field = u64::MAX >> (u64::BITS - bits) << shift;
            masks.equal[word] &= !field;
            masks.top[word] |= 1 << (shift + bits - 1);
            masks.inverted[word] |= if wants_more { 0 } else { field };
        }
        masks
    }

    #[inline(always)]
    fn covers(&self, rival: &[u64; N], state: &[u64; N]) -> bool {
        let mut failures = 0;
        for word in 0..N {
            let (a, b, top) = (rival[word] ^ self.inverted[word], state[word] ^ self.inverted[word], self.top[word]);
            // With the top bits set on one side and clear on the other, no field borrows from the next.
            let lower_bits_suffice = (a | top).wrapping_sub(b & !top);
            let is_at_least = a & !b | !(a ^ b) & lower_bits_suffice;
            failures |= top & !is_at_least | (a ^ b) & self.equal[word];
        }
        failures == 0
    }
}

impl<const N: usize> Dominance<[u64; N]> for PackedDominance<N> {
    fn group(&self, state: &[u64; N]) -> u64 {
        hash(&std::array::from_fn::<_, N, _>(|word| state[word] & self.equal[word]))
    }

    fn last_covering(&self, rivals: &[[u64; N]], state: &[u64; N]) -> Option<usize> {
        widest(
            #[inline(always)]
            || {
                let (first, chunks) = rivals.as_rchunks::<LANES>();
                let mut end = rivals.len();
                for chunk in chunks.iter().rev() {
                    let mut is_covered = false;
                    for rival in chunk {
                        is_covered |= self.covers(rival, state);
                    }
                    if is_covered {
                        break;
                    }
                    end -= LANES;
                }
                rivals[..end.max(first.len())].iter().rposition(|rival| self.covers(rival, state))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_compare_as_their_fields_do() {
        let field = |shift, bits, wants_more| FieldOrder { word: 0, shift, bits, wants_more };
        let dominance = PackedDominance::<1>::new(&[field(0, 3, true), field(5, 2, false), field(7, 1, true)]);
        let rivals: Vec<_> = (0..256).map(|word| [word]).collect();
        for b in 0..256 {
            let covers =
                |a: u64| a & 7 >= b & 7 && a >> 3 & 3 == b >> 3 & 3 && a >> 5 & 3 <= b >> 5 & 3 && a >> 7 >= b >> 7;
            for len in (0..=256).step_by(5) {
                assert_eq!(
                    dominance.last_covering(&rivals[..len], &[b]),
                    rivals[..len].iter().rposition(|&[a]| covers(a))
                );
            }
        }
    }
}
