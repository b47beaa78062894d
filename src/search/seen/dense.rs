//! One bit for each possible state, where the states of a space can be numbered within a modest range.

use super::permutation::{Permutation, UNNUMBERED};
use super::table::PackedSet;
use super::{Members, Seen, compact};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::prefetch;

/// No numbering has more states than this: half a gigabyte, of which only the pages touched are ever real.
const MAX_STATES: u64 = 1 << 32;
/// The bits are allocated once a search has met one state for this many of them. Until then it uses a hash table, so
/// that a small search in a large space clears no large block.
const BITS_A_STATE: u64 = 8192;
/// Up to this many bits are quicker to clear than a hash table is to fill.
const FEW_BITS: u64 = 1 << 18;

/// How the states of a one-word space are numbered.
#[derive(Clone, Copy, Debug)]
pub struct Numbering {
    count: u64,
    permutation: Option<Permutation>,
}

impl Numbering {
    /// For states below `count`. If that is too many, a permutation may stand as its rank; a state in which the run
    /// turns out to be no permutation goes to a hash table.
    pub fn new(count: u128, permutation: Option<Permutation>) -> Option<Self> {
        let plain = u64::try_from(count).ok().map(|count| Self { count, permutation: None });
        let ranked =
            permutation.filter(|run| run.len <= Permutation::LONGEST && run.bits <= 8 && count <= 1 << 63).map(|run| {
                let rest = (count.div_ceil(1 << (run.shift + run.bits * run.len)) as u64) << run.shift;
                Self { count: rest.saturating_mul((1..=u64::from(run.len)).product()), permutation }
            });
        let cached = plain.filter(|plain| plain.count <= 1 << 27);
        [cached, ranked, plain].into_iter().flatten().find(|numbering| numbering.count <= MAX_STATES)
    }
}

pub(super) struct Dense<const N: usize> {
    numbering: Numbering,
    /// Empty until they are allocated.
    bits: Vec<u64>,
    others: PackedSet<N>,
    numbers: Vec<u32>,
}

impl<const N: usize> Dense<N> {
    pub fn new(numbering: Numbering) -> Self {
        Self { numbering, bits: Vec::new(), others: PackedSet::default(), numbers: Vec::new() }
    }

    fn allocate_bits_if_worthwhile(&mut self, budget: &Budget) -> Result<()> {
        let count = self.numbering.count;
        let bytes = (count / 8) as usize;
        // Under a tight memory limit the hash table may yet do.
        if count <= FEW_BITS || self.others.len() as u64 >= count / BITS_A_STATE && budget.reserve(bytes).is_ok() {
            self.bits = vec![0; count.div_ceil(64).max(1) as usize];
            let mut met = std::mem::take(&mut self.others).states().collect();
            self.retain_new(&mut met, &mut Vec::new(), budget)?;
        }
        Ok(())
    }
}

impl<const N: usize> Seen<[u64; N]> for Dense<N> {
    fn retain_new(&mut self, states: &mut Vec<[u64; N]>, tags: &mut Vec<u32>, budget: &Budget) -> Result<()> {
        if self.bits.is_empty() {
            self.allocate_bits_if_worthwhile(budget)?;
        }
        let bits = self.bits.as_mut_slice();
        match self.numbering.permutation {
            _ if bits.is_empty() => self.others.retain_new(states, tags, budget)?,
            None => {
                // Most moves lead to old states. Sifting those out first spares a store that later loads might wait
                // for.
                compact(states, tags, |_, state| bits[(state[0] / 64) as usize] & 1 << (state[0] % 64) == 0);
                compact(states, tags, |_, state| set(bits, state[0]));
            }
            Some(run) => {
                run.number(states, &mut self.numbers);
                let numbers = &self.numbers[..states.len()];
                if numbers.contains(&UNNUMBERED) {
                    self.others.reserve(states.len(), budget)?;
                    compact(states, tags, |index, state| match numbers[index] {
                        UNNUMBERED => self.others.insert(state),
                        number => set(bits, number.into()),
                    });
                } else {
                    // The words are asked for first, so that no store waits for one.
                    numbers.iter().for_each(|&number| prefetch(&bits[number as usize / 64]));
                    compact(states, tags, |index, _| set(bits, numbers[index].into()));
                }
            }
        }
        Ok(())
    }
}

impl<const N: usize> Members<[u64; N]> for Dense<N> {
    #[cfg(feature = "jit")]
    fn first_member(&mut self, states: &[[u64; N]]) -> Option<usize> {
        let has = |number: u64| self.bits[(number / 64) as usize] >> (number % 64) & 1 == 1;
        match self.numbering.permutation {
            _ if self.bits.is_empty() => self.others.first_member(states),
            None => states.iter().position(|state| has(state[0])),
            Some(run) => {
                run.number(states, &mut self.numbers);
                states.iter().zip(&self.numbers).position(|(&state, &number)| match number {
                    UNNUMBERED => self.others.contains(state),
                    number => has(number.into()),
                })
            }
        }
    }
}

/// Sets a bit, and tells whether it was clear.
#[inline(always)]
fn set(bits: &mut [u64], index: u64) -> bool {
    let word = &mut bits[(index / 64) as usize];
    let before = *word;
    *word |= 1 << (index % 64);
    *word != before
}
