//! The sizes at which a search or an engine changes its method. None of them changes a result.

use std::time::Duration;

/// Tests pass lower thresholds, so that small puzzles take the paths that are meant for large ones.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How long work stays on one thread.
    pub warm_up: Duration,
    /// How long some of the tasks on worker threads sleep first. Tasks of a few microseconds would otherwise all be
    /// taken by the first thread to wake.
    pub task_delay: Duration,
    /// The least and the greatest number of nodes in the part of an IDA* tree that is walked breadth first.
    pub top_sizes: [usize; 2],
    /// A count of paths by layers splits one of more states than this, unless many paths share them.
    pub unshared_layer: usize,
    /// A search of more states than this repays compiled code of its own.
    pub long_search: u64,
    /// Rules of more IR nodes than this are first compiled cheaply, in case their searches are short.
    pub quick_nodes: usize,
    /// A board of fewer cells is searched sooner than the bit kernels are set up.
    pub kernel_area: usize,
    /// Whether a technique of `improve` may take over from a plain search.
    pub improves: bool,
    /// The work of a search counts this many times towards proofs and tables.
    pub work_scale: u64,
    /// A table of a pattern database has at most 2 to this many entries.
    pub pattern_bits: usize,
    /// A list of fewer items has so few orders that a search without an estimate needs no pattern database.
    pub pattern_items: usize,
    /// A comprehension of fewer items is evaluated sooner one by one than in batches.
    pub batched_items: usize,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        warm_up: Duration::from_micros(1500),
        task_delay: Duration::ZERO,
        top_sizes: [1 << 14, 1 << 18],
        unshared_layer: 1 << 18,
        long_search: 1 << 18,
        quick_nodes: 2000,
        kernel_area: 1 << 12,
        improves: true,
        work_scale: 1,
        pattern_bits: 20,
        pattern_items: 12,
        batched_items: 32,
    };

    /// For puzzles that are small enough for the reference evaluator to check.
    #[cfg(test)]
    pub const SMALL: Self = Self {
        warm_up: Duration::ZERO,
        task_delay: Duration::from_micros(50),
        top_sizes: [1 << 8, 1 << 10],
        unshared_layer: 16,
        long_search: 1000,
        quick_nodes: 250,
        kernel_area: 32,
        improves: true,
        work_scale: 1024,
        pattern_bits: 9,
        pattern_items: 6,
        batched_items: 1,
    };
}

impl Default for Tuning {
    fn default() -> Self {
        Self::DEFAULT
    }
}
