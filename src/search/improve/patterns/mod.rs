//! Pattern databases: an estimate for rules that only rearrange the distinct items of a list.
//!
//! The items are split into patterns in the order of their places at the goal. In a sliding puzzle the patterns' tables
//! are added, on the state and on its mirror image; in any other, the greatest entry is taken.

mod mirror;
mod model;
mod table;

pub(super) use model::Arrangement;
pub use model::{ItemField, PermutationModel};
pub(super) use table::place_bits;

use super::analysis::Work;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::widest;
use model::inverse;
use table::UNSOLVABLE;

/// How many indexes are computed together, in one vector.
const LANES: usize = 8;
/// How many states are looked up together, so that their cache misses overlap.
const LOOKUP_BATCH: usize = 64;
/// The work of one move while a table is filled.
const MOVE_WORK: Work = 16;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Indexes([u32; LANES]);

pub(super) struct PatternDatabase {
    fields: Vec<ItemField>,
    tables: Vec<Vec<u8>>,
    /// The estimate is the greatest of some sums, whose terms follow one another here.
    terms: Vec<SumTerm>,
    /// For each `LANES` of terms, by place and then by the code of its item: what that adds to each term's index.
    weights: Vec<Vec<Indexes>>,
    pub is_additive: bool,
    pub table_bits: usize,
}

struct SumTerm {
    table: usize,
    ends_sum: bool,
}

/// The indexes of the items of each pattern. No table has more than 2 to the `table_bits` entries.
fn patterns(model: &PermutationModel, goal: &Arrangement, table_bits: usize) -> Vec<Vec<u8>> {
    let is_tracked = |item: &u8| Some(model.items[usize::from(*item)]) != model.blank;
    let tracked: Vec<_> = goal.items.iter().copied().filter(is_tracked).collect();
    tracked.chunks((table_bits / place_bits(model)).max(1)).map(Vec::from).collect()
}

impl PatternDatabase {
    /// About what it costs to build.
    pub fn price(model: &PermutationModel, goal: &Arrangement, table_bits: usize) -> Work {
        let moves = model.moves().count() as Work;
        let price = |pattern: &Vec<u8>| {
            let placements: Work = (0..pattern.len()).map(|item| (model.fields.len() - item) as Work).product();
            let each =
                if model.is_sliding { pattern.len() as Work * moves / model.fields.len() as Work } else { moves };
            placements * each * MOVE_WORK
        };
        patterns(model, goal, table_bits).iter().map(price).sum()
    }

    /// There must be a goal.
    pub fn build(model: &PermutationModel, goals: &[Arrangement], table_bits: usize, budget: &Budget) -> Result<Self> {
        let (goal, is_additive) = (&goals[0], model.is_sliding);
        let patterns = patterns(model, goal, table_bits);
        let tables =
            patterns.iter().map(|pattern| table::build(model, pattern, goals, budget)).collect::<Result<_>>()?;
        let identity: Vec<_> = (0..model.fields.len() as u8).collect();
        let mirror = (is_additive && goals.len() == 1).then(|| mirror::find(model, goal.control)).flatten();
        let (homes, codes) = (inverse(&goal.items), 1 << model.fields[0].bits);
        let (mut terms, mut weights) = (Vec::new(), Vec::new());
        for view in [identity].into_iter().chain(mirror) {
            for (table, pattern) in patterns.iter().enumerate() {
                let (block, lane) = (terms.len() / LANES, terms.len() % LANES);
                weights.resize_with(block + 1, || vec![Indexes::default(); view.len() * codes]);
                for (&code, &home) in model.items.iter().zip(&homes) {
                    // In the view, an item stands for the one whose home is the image of its own.
                    let image = goal.items[usize::from(view[usize::from(home)])];
                    let Some(slot) = pattern.iter().position(|&item| item == image) else { continue };
                    for (place, &seen_at) in view.iter().enumerate() {
                        weights[block][place * codes + code as usize].0[lane] =
                            u32::from(seen_at) << (slot * place_bits(model));
                    }
                }
                terms.push(SumTerm { table, ends_sum: !is_additive || table + 1 == patterns.len() });
            }
        }
        Ok(Self { fields: model.fields.clone(), tables, terms, weights, is_additive, table_bits })
    }

    pub fn table_count(&self) -> usize {
        self.tables.len()
    }

    /// Whether some table shows that no goal can be reached from a state of the model.
    pub fn rules_out<const N: usize>(&self, state: &[u64; N]) -> bool {
        self.weights.iter().zip(self.terms.chunks(LANES)).any(|(weights, terms)| {
            let [indexes] = self.indexes_of(weights, &[*state]);
            terms.iter().zip(indexes.0).any(|(term, index)| self.tables[term.table][index as usize] == UNSOLVABLE)
        })
    }

    /// Raises the estimate of each state of the model to this one's.
    pub fn raise<const N: usize>(&self, states: &[[u64; N]], estimates: &mut [i64]) {
        widest(
            #[inline(always)]
            || {
                for (states, estimates) in states.chunks(LOOKUP_BATCH).zip(estimates.chunks_mut(LOOKUP_BATCH)) {
                    self.raise_batch(states, estimates);
                }
            },
        );
    }

    #[inline(always)]
    fn raise_batch<const N: usize>(&self, states: &[[u64; N]], estimates: &mut [i64]) {
        let (mut indexes, mut sums) = ([Indexes::default(); LOOKUP_BATCH], [0_u32; LOOKUP_BATCH]);
        let (indexes, sums) = (&mut indexes[..states.len()], &mut sums[..states.len()]);
        for (weights, terms) in self.weights.iter().zip(self.terms.chunks(LANES)) {
            self.add_up(weights, states, indexes);
            for (lane, term) in terms.iter().enumerate() {
                let table = &self.tables[term.table][..];
                for (sum, indexes) in sums.iter_mut().zip(&*indexes) {
                    *sum += u32::from(table[indexes.0[lane % LANES] as usize]);
                }
                if term.ends_sum {
                    for (estimate, sum) in estimates.iter_mut().zip(&mut *sums) {
                        *estimate = i64::from(std::mem::take(sum)).max(*estimate);
                    }
                }
            }
        }
    }

    /// Computes the indexes of each state, for one block of terms.
    #[inline(always)]
    fn add_up<const N: usize>(&self, weights: &[Indexes], states: &[[u64; N]], indexes: &mut [Indexes]) {
        // The sums of a few states at a time stay in registers.
        const TOGETHER: usize = 4;
        let (groups, rest) = states.as_chunks::<TOGETHER>();
        let (for_groups, for_rest) = indexes.as_chunks_mut::<TOGETHER>();
        for (indexes, states) in for_groups.iter_mut().zip(groups) {
            *indexes = self.indexes_of(weights, states);
        }
        for (indexes, state) in for_rest.iter_mut().zip(rest) {
            [*indexes] = self.indexes_of(weights, std::array::from_ref(state));
        }
    }

    #[inline(always)]
    fn indexes_of<const N: usize, const K: usize>(&self, weights: &[Indexes], states: &[[u64; N]; K]) -> [Indexes; K] {
        let (mask, mut sums) = (usize::from(self.fields[0].mask() as u8), [Indexes::default(); K]);
        for (field, weights) in self.fields.iter().zip(weights.chunks_exact(mask + 1)) {
            for (sum, state) in sums.iter_mut().zip(states) {
                let weight = &weights[(state[field.word % N] >> field.shift) as usize & mask].0;
                for (sum, weight) in sum.0.iter_mut().zip(weight) {
                    *sum += weight;
                }
            }
        }
        sums
    }
}
