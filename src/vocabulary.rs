//! The closed sets of words and signs that mean the same in the text of a puzzle, in its checked form and in a run.

/// Declares an enum whose variants each have one spelling.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[doc = $variant_doc:literal])? $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[doc = $variant_doc])? $variant,)* }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As it is written in a puzzle.
            pub(crate) fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }

            /// Its doc line, which the editor shows.
            #[allow(dead_code, reason = "operators have none")]
            pub(crate) fn doc(self) -> &'static str {
                match self { $(Self::$variant => concat!($($variant_doc)?).trim(),)* }
            }

            pub(crate) fn from_word(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.word() == word)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.word())
            }
        }
    };
}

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

/// What the other stages need to know of a strategy. None of them keeps a list of its own.
struct Duties {
    /// Those that it can answer, though the clauses of a search may still rule it out.
    objectives: &'static [Objective],
    follows_estimate: bool,
}

impl Strategy {
    fn duties(self) -> Duties {
        use Objective::*;
        let blind = |objectives| Duties { objectives, follows_estimate: false };
        match self {
            Self::Bfs => blind(&[Shortest, ShortestPaths, Any, Count, Sum, Max, Min, Each, Distances, Regions]),
            Self::Dfs => blind(&[Any, Longest, Paths, Count, Sum, Max, Min, Each, Regions]),
            Self::Dijkstra => blind(&[Shortest, ShortestPaths, Count, Sum, Max, Min, Each, Distances]),
            Self::Astar | Self::Idastar => Duties { objectives: &[Shortest], follows_estimate: true },
        }
    }

    pub(crate) fn follows_estimate(self) -> bool {
        self.duties().follows_estimate
    }
}

impl Objective {
    /// The strategies that can answer it, with the usual one first.
    pub(crate) fn strategies(self) -> Vec<Strategy> {
        let serves = |strategy: &Strategy| strategy.duties().objectives.contains(&self);
        let mut strategies: Vec<_> = Strategy::ALL.iter().copied().filter(serves).collect();
        strategies.sort_by_key(|&strategy| (self, strategy) != (Self::Any, Strategy::Dfs));
        strategies
    }
}

words! {
    Operator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        Remainder = "%",
        Power = "**",
        BitAnd = "&",
        BitOr = "|",
        BitXor = "^",
        ShiftLeft = "<<",
        ShiftRight = ">>",
    }
}

words! {
    Comparison {
        Equal = "==",
        NotEqual = "!=",
        Less = "<",
        LessOrEqual = "<=",
        Greater = ">",
        GreaterOrEqual = ">=",
        In = "in",
        NotIn = "not in",
    }
}

/// How many cases an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cases {
    One,
    Repeat,
    Counted,
}

/// The side of its field on which a `{E:<5}` stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// The type of an `input` field. `E` is an expression, before checking or after.
#[derive(Clone, Debug)]
pub enum Format<E> {
    Int,
    /// An int that must be in the range that `E` gives.
    Range(E),
    Cell {
        xy: bool,
        from_one: bool,
    },
    Char,
    Word,
    Line,
    /// Without a length, to the end of the file.
    List {
        item: Box<Self>,
        len: Option<E>,
    },
    /// `size` is empty, or rows and columns, or layers, rows and columns.
    Grid {
        size: Vec<E>,
        rows: RowFormat,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowFormat {
    Tiles,
    Ragged,
    Ints,
}
