//! How much code lowering may make. Large rules are first compiled cheaply, in case the search is short.

/// What the caller chooses.
#[derive(Clone, Copy)]
pub struct LoweringSettings {
    /// Whether what varies between cases becomes params.
    pub is_general: bool,
    /// Whether to keep the [`CaseReads`](super::CaseReads).
    pub notes_reads: bool,
    /// Whether the scalars and cells around the search become arguments, so that its next run can use the same code.
    pub passes_locals: bool,
    /// Whether the code may assume what is likely, and bail out if it is wrong.
    pub speculates: bool,
    /// Until a search has shown itself to be long, code should have no more nodes than this.
    pub quick_nodes: Option<usize>,
}

/// One attempt.
#[derive(Clone, Copy)]
pub struct Effort {
    /// How many copies of a loop's body unrolling may make, nested loops multiplied.
    pub copies: usize,
    pub max_nodes: usize,
    /// The most expressions and items that it goes through.
    pub max_work: usize,
    /// Whether an expression that is too large is left to the evaluator.
    pub delegates_large: bool,
    /// Whether the code is meant only for short searches.
    pub is_quick: bool,
}

impl Effort {
    /// With more nodes, compiling would take longer than most searches.
    pub const UNROLLED: Self =
        Self { copies: 256, max_nodes: 30_000, max_work: 300_000, delegates_large: false, is_quick: false };
    const ROLLED: Self = Self { copies: 4, delegates_large: true, ..Self::UNROLLED };

    /// The attempts, in order.
    pub fn all(settings: LoweringSettings) -> impl Iterator<Item = Self> {
        let small = settings.quick_nodes.map(|max_nodes| {
            let unrolled = Self { max_nodes, max_work: 10 * max_nodes, ..Self::UNROLLED };
            [unrolled, Self { max_nodes, max_work: max_nodes, is_quick: true, ..Self::ROLLED }]
        });
        small.into_iter().flatten().chain([Self::UNROLLED, Self::ROLLED])
    }

    /// Whether an expression of this size takes enough of the limits to be blamed for passing them.
    pub fn is_large_share(self, nodes: usize, work: usize) -> bool {
        const SHARE: usize = 8;
        nodes >= self.max_nodes / SHARE || work >= self.max_work / SHARE
    }
}
