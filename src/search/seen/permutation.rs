//! Numbers states by the rank of a permutation in them. Many are ranked side by side, an item in each byte of a vector.

use crate::host::cpu::widest;

/// The number of a state in which the run is no permutation. A numbering has a multiple of three states, and at most
/// 2³² of them, so it never comes to this one.
pub(super) const UNNUMBERED: u32 = u32::MAX;
const LANES: usize = 64;

/// A run of `len` items of `bits` bits each, from bit `shift` up, that is likely to hold each of `0..len` once.
#[derive(Clone, Copy, Debug)]
pub struct Permutation {
    pub shift: u32,
    pub bits: u32,
    pub len: u32,
}

impl Permutation {
    /// The ranks of any longer one do not fit a number.
    pub(super) const LONGEST: u32 = 12;

    /// Replaces `numbers` with that of each state: what lies outside the run, then the run's rank.
    pub(super) fn number<const N: usize>(self, states: &[[u64; N]], numbers: &mut Vec<u32>) {
        numbers.clear();
        for states in states.chunks(LANES) {
            let mut words = [0; LANES];
            words.iter_mut().zip(states).for_each(|(word, state)| *word = state[0]);
            numbers.extend_from_slice(&self.number_lanes(&words)[..states.len()]);
        }
    }

    fn number_lanes(self, words: &[u64; LANES]) -> [u32; LANES] {
        let Self { shift, bits, len } = self;
        widest(
            #[inline(always)]
            || {
                let mut columns = [[0; LANES]; Self::LONGEST as usize];
                let (columns, ones) = (&mut columns[..len as usize], u8::MAX >> (8 - bits));
                for (column, place) in columns.iter_mut().zip(0..) {
                    for lane in 0..LANES {
                        column[lane] = (words[lane] >> (shift + bits * place)) as u8 & ones;
                    }
                }
                let (mut numbers, mut flaws) = ([0; LANES], [false; LANES]);
                for lane in 0..LANES {
                    numbers[lane] =
                        ((words[lane] >> (shift + bits * len)) << shift | words[lane] & ((1 << shift) - 1)) as u32;
                }
                for (place, column) in columns.iter().enumerate() {
                    let mut smaller = [0; LANES];
                    for later in &columns[place + 1..] {
                        for lane in 0..LANES {
                            smaller[lane] += u8::from((later[lane] as i8) < column[lane] as i8);
                            flaws[lane] |= later[lane] == column[lane];
                        }
                    }
                    for lane in 0..LANES {
                        numbers[lane] =
                            numbers[lane].wrapping_mul(len - place as u32).wrapping_add(smaller[lane].into());
                        flaws[lane] |= column[lane] >= len as u8;
                    }
                }
                for lane in 0..LANES {
                    numbers[lane] = if flaws[lane] { UNNUMBERED } else { numbers[lane] };
                }
                numbers
            },
        )
    }
}
