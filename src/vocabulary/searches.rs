//! The objectives and the strategies, with one table of what the other stages need to know of each. No stage keeps a
//! list of its own.

words! {
    /// The order in which a search visits states.
    #[non_exhaustive]
    Strategy {
        /// Breadth first.
        Bfs = "bfs",
        /// Depth first.
        Dfs = "dfs",
        /// Cheapest first.
        Dijkstra = "dijkstra",
        /// By cost plus `estimate`.
        Astar = "astar",
        /// Depth first under a rising bound on cost plus `estimate`, in little memory.
        Idastar = "idastar",
        /// In rounds, until no cost falls any more. It takes negative costs.
        Bellman = "bellman",
    }
}

words! {
    /// What a `find` asks for.
    Objective {
        /// The least cost from a start to a goal.
        Shortest = "shortest",
        /// How many paths to a goal have the least cost.
        ShortestPaths = "shortest paths",
        /// The cost of the first path to a goal that turns up.
        Any = "any",
        /// The greatest cost of a path that enters no state twice.
        Longest = "longest",
        /// How many paths reach a goal and enter no state twice.
        Paths = "paths",
        /// How many states can be reached.
        Count = "count",
        /// The sum of a value over the states that can be reached.
        Sum = "sum",
        /// The greatest value over the states that can be reached.
        Max = "max",
        /// The least value over the states that can be reached.
        Min = "min",
        /// The distinct values over the states that can be reached.
        Each = "each",
        /// The least cost of reaching each cell, or each value.
        Distances = "distances",
        /// How many linked groups the open cells form.
        Regions = "regions",
    }
}

impl Strategy {
    pub(crate) fn follows_estimate(self) -> bool {
        match self {
            Self::Astar | Self::Idastar => true,
            Self::Bfs | Self::Dfs | Self::Dijkstra | Self::Bellman => false,
        }
    }
}

/// The objectives of one family share an algorithm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The search ends at the first goals that it meets.
    FirstGoal,
    /// It considers every path that repeats no state.
    AllPaths,
    /// It combines a value of each reachable state.
    Aggregate,
    Distances,
    Regions,
}

/// What `as` may read besides `answer`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offers {
    AnswerOnly,
    /// The variables of one state, and `path` and `trail` to it. With no such state there is no result.
    State,
    Routes,
    /// `groups`, `sizes` and `region`.
    Groups,
}

/// A clause or a statement that lets a search leave states out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pruner {
    Bound,
    SameBy,
    Prefer,
}

/// One row of the table of objectives.
pub struct Profile {
    pub family: Family,
    pub offers: Offers,
    /// Whether the objective alone needs each state to be reached by a cheapest path.
    pub needs_least_costs: bool,
    /// Those that can answer it, the usual one first. The clauses of a search may still rule one out.
    pub strategies: &'static [Strategy],
    pub pruned_by: &'static [Pruner],
}

impl Objective {
    #[rustfmt::skip]
    pub(crate) fn profile(self) -> Profile {
        use {Family::*, Offers::*, Pruner::*, Strategy::*};
        const EVERY: &[Pruner] = &[Bound, SameBy, Prefer];
        let (family, offers, needs_least_costs, pruned_by, strategies): (_, _, _, &[_], &[_]) = match self {
            Self::Shortest      => (FirstGoal, State,      true,  EVERY,             &[Bfs, Dijkstra, Astar, Idastar, Bellman]),
            Self::ShortestPaths => (FirstGoal, Routes,     true,  &[],               &[Bfs, Dijkstra]),
            Self::Any           => (FirstGoal, State,      false, &[SameBy, Prefer], &[Dfs, Bfs]),
            Self::Longest       => (AllPaths,  State,      false, &[Bound],          &[Dfs]),
            Self::Paths         => (AllPaths,  Routes,     false, &[],               &[Dfs]),
            Self::Count
            | Self::Sum
            | Self::Each        => (Aggregate, AnswerOnly, false, &[SameBy],         &[Bfs, Dfs, Dijkstra]),
            Self::Max
            | Self::Min         => (Aggregate, State,      false, EVERY,             &[Bfs, Dfs, Dijkstra, Astar]),
            Self::Distances     => (Distances, AnswerOnly, true,  &[],               &[Bfs, Dijkstra, Bellman]),
            Self::Regions       => (Regions,   Groups,     false, &[],               &[Bfs, Dfs]),
        };
        Profile { family, offers, needs_least_costs, strategies, pruned_by }
    }

    pub(crate) fn is_pruned_by(self, pruner: Pruner) -> bool {
        self.profile().pruned_by.contains(&pruner)
    }

    pub(crate) fn family(self) -> Family {
        self.profile().family
    }

    pub(crate) fn strategies(self) -> Vec<Strategy> {
        self.profile().strategies.to_vec()
    }

    /// Whether it is about paths, each of which ends at its first goal.
    pub(crate) fn is_about_paths(self) -> bool {
        matches!(self.family(), Family::FirstGoal | Family::AllPaths)
    }
}
