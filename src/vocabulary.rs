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

mod searches;

pub use searches::{Family, Objective, Offers, Profile, Pruner, Strategy};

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
