//! The closed sets of words and signs that mean the same in the text of a puzzle, in its checked form and in a run.

/// Declares an enum whose variants each have one spelling.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As it is written in a puzzle.
            pub(crate) fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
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
        /// By cost plus estimate.
        Astar = "astar",
        /// Depth first under a rising bound on cost plus estimate, in little memory.
        Idastar = "idastar",
    }
}

words! {
    /// What a `find` asks for.
    Objective {
        Shortest = "shortest",
        ShortestPaths = "shortest paths",
        Any = "any",
        Longest = "longest",
        Paths = "paths",
        Count = "count",
        Sum = "sum",
        Max = "max",
        Min = "min",
        Each = "each",
        Distances = "distances",
        Regions = "regions",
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
