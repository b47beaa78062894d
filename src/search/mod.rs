//! The searches, each written once over [`Space`]. They know nothing of the language.
//!
//! Every search takes the same steps in the same order on any space and with any number of threads, so spaces that
//! agree on their moves agree on the path found and on the failure met.

mod astar;
mod backtracking;
mod bellman;
mod bfs;
pub mod bits;
mod buckets;
mod corridors;
mod count;
mod dfs;
mod dijkstra;
mod graph;
mod hasher;
mod idastar;
#[cfg(feature = "jit")]
pub mod improve;
mod layered_count;
mod mask_filter;
mod meter;
mod moves;
mod numbered;
mod paths;
mod prune;
mod regions;
mod remaining;
mod round;
mod scale;
mod scanned;
mod seen;
mod shortest;
mod shortest_paths;
mod space;
mod state_index;
mod subtrees;
#[cfg(test)]
mod tests;
mod thread_pool;
mod transposition;
mod traversal;
mod tree_count;
mod tree_routes;
mod tuning;

pub use bellman::ENDLESS;
pub use count::{Counted, Counting};
pub use meter::Meter;
pub use moves::Moves;
pub use prune::{Bound, Classes, CounterExample, Difference, Dominance, FieldOrder, PackedDominance, Pruning, Scores};
pub use remaining::Remaining;
pub use scale::{Adjustment, CostConversion, FixedPoint, Scale, Tolerance};
#[cfg(feature = "jit")]
pub use scanned::{ListKey, ScannedLists};
pub use seen::{Numbering, Permutation, Seen, retain_flagged, seen_words};
pub use space::{Cost, Found, SearchError, Shortcuts, Space, State, StateQuery};
pub use thread_pool::{Abandoned, EndedTasks, Slots, ThreadPool, Workers};
pub use traversal::Trace;
pub use tuning::Tuning;

/// How many states a space is handed at once: enough to hide the call, few enough to stay in the first cache.
pub const BATCH: usize = 256;

/// One search problem. Each algorithm is a method, in a file of its own.
pub struct Search<'a, S> {
    pub space: &'a dyn Space<State = S>,
    /// In order and distinct.
    pub starts: &'a [S],
    pub within: Within,
    pub tolerance: Tolerance,
    pub meter: &'a Meter<'a>,
    pub pool: &'a ThreadPool,
    pub tuning: &'a Tuning,
}

/// The greatest total cost at which a state may be entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Within {
    Unbounded,
    Fixed(Cost),
    /// Each state has its own, as [`StateQuery::Deadline`].
    Deadline,
    /// This, less the estimate of each state.
    Estimated(Cost),
}

/// A path from a start, with the total cost at each of its states.
#[derive(Clone, Debug)]
pub struct Path<S> {
    pub states: Vec<S>,
    pub costs: Vec<Cost>,
}

impl<S> Path<S> {
    pub fn cost(&self) -> Cost {
        self.costs.last().copied().unwrap_or(0)
    }

    /// The path whose steps are given from its end back to its start.
    fn from_end(steps: impl Iterator<Item = (S, Cost)>) -> Self {
        let (mut states, mut costs): (Vec<_>, Vec<_>) = steps.unzip();
        states.reverse();
        costs.reverse();
        Self { states, costs }
    }
}

impl Within {
    /// The bound on each of `states`.
    fn read<S: State>(self, space: &dyn Space<State = S>, states: &[S], bounds: &mut Vec<Cost>) -> Found<(), S> {
        let bound = match self {
            Self::Deadline => return space.read(StateQuery::Deadline, states, bounds),
            Self::Estimated(bound) => {
                let read = space.read(StateQuery::Estimate, states, bounds);
                bounds.iter_mut().for_each(|estimate| *estimate = bound - (*estimate).max(0));
                return read;
            }
            Self::Fixed(bound) => bound,
            Self::Unbounded => Cost::MAX,
        };
        bounds.clear();
        bounds.resize(states.len(), bound);
        Ok(())
    }

    /// Whether no state at all may be entered at this cost.
    fn is_past(self, cost: Cost) -> bool {
        matches!(self, Self::Fixed(bound) if cost > bound)
    }
}
