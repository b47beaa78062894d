//! The table of built-in functions: for each, the doc line, the name, the usage, the forms of call and the meaning.

use super::Implementation::{Fold as Folds, Function};
use super::signature::Overload;
use super::signature::Pattern::{
    Board, Bool, Cell, CellIn, CellOrCells, Char, Grid, GridIn, Int, Item, ItemOrItems, List, Real, Set, Table, Text,
    TextOrChar,
};
use super::{Declaration, Fold, grids, lists, numbers, reals};
use crate::value::{self, Dims, Value};

macro_rules! builtins {
    ($($group:literal {$(
        #[doc = $doc:literal]
        $variant:ident $name:literal $usage:literal $([$($parameter:expr),* => $result:expr])+ = $meaning:expr;
    )*})*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin { $($(#[doc = $doc] $variant,)*)* }

        impl Builtin {
            /// In the order of the manual.
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub(super) fn entry(self) -> &'static Declaration {
                static ENTRIES: &[Declaration] = &[$($(Declaration {
                    group: $group,
                    name: $name,
                    usage: $usage,
                    doc: $doc,
                    forms: &[$(Overload { parameters: &[$($parameter),*], result: $result }),+],
                    meaning: $meaning,
                },)*)*];
                &ENTRIES[self as usize]
            }
        }
    };
}

builtins! {
    "Directions" {
        /// `'U'`, `'R'`, `'D'` or `'L'`, for one of the four `orthogonal` directions.
        Letter "letter" "letter(d)" [CellIn(Dims::Two) => Char] = Function(grids::letter);
    }
    "Grids" {
        /// The cells of the board or of `g` in reading order: all, or those that hold a tile or any tile of a string.
        Cells "cells" "cells(), cells(TILES), cells(g, TILES)"
            [Board => List(&Cell)] [Board, ItemOrItems => List(&Cell)] [Grid, ItemOrItems => List(&Cell)]
            = Function(grids::cells);
        /// The cells after `c` in steps of `d`, up to but without the first of TILES or the edge of the board.
        Ray "ray" "ray(c, d, TILES)" [Board, Cell, Cell, ItemOrItems => List(&Cell)] = Function(grids::ray);
        /// `g[c]`, or `default` if `c` is outside the grid.
        Get "get" "get(g, c, default)" [Grid, Cell, Item => Item]
            = Function(|call| Ok(call[0].grid().get(call[1].cell()).unwrap_or_else(|| call[2].clone())));
        /// The rows of a grid as lists, layer after layer.
        Rows "rows" "rows(g)" [Grid => List(&List(&Item))] = Function(grids::rows);
        /// The tiles of a grid as one list, in reading order.
        Tiles "tiles" "tiles(g)" [Grid => List(&Item)]
            = Function(|call| value::List::bounded(call[0].grid().iter(), call.budget).map(Value::List));
        /// Whether `c` is a cell of the board in its first or last row, column or, in three dimensions, layer.
        OnEdge "on_edge" "on_edge(c)" [Board, Cell => Bool] = Function(grids::on_edge);
        /// How many orthogonal steps apart two cells are.
        Manhattan "manhattan" "manhattan(a, b)" [Cell, Cell => Int] = Function(|call| grids::manhattan(call[0].cell(), call[1].cell()).map(Value::Int));
        /// The set of cells that those steps reach through the cells of `open`, from one cell or several, which are included.
        Flood "flood" "flood(from, offsets, open)" [CellOrCells, List(&Cell), List(&Cell) => Set(&Cell)] = Function(grids::flood);
        /// A grid of that size whose tiles are all `'.'`.
        Blank "blank" "blank(rows, cols), blank(layers, rows, cols)"
            [Int, Int => GridIn(Dims::Two)] [Int, Int, Int => GridIn(Dims::Three)] = Function(grids::blank);
    }
    "Lists" {
        /// How many items there are.
        Len "len" "len(xs)" [List(&Item) => Int] = Function(|call| numbers::from_count(call[0].list().len()));
        /// The items added up; 0 if there are none.
        Sum "sum" "sum(xs)" [List(&Int) => Int] = Folds(Fold::Sum(Value::Int(0)));
        /// The items multiplied together; 1 if there are none.
        Product "product" "product(xs)" [List(&Int) => Int] = Folds(Fold::Product(Value::Int(1)));
        /// The least item, or the lesser of two values.
        Min "min" "min(xs), min(a, b)" [List(&Item) => Item] [Item, Item => Item] = Folds(Fold::Min(None));
        /// The greatest item, or the greater of two values.
        Max "max" "max(xs), max(a, b)" [List(&Item) => Item] [Item, Item => Item] = Folds(Fold::Max(None));
        /// Whether some item is true. It stops at the first that is.
        Any "any" "any(bools)" [List(&Bool) => Bool] = Folds(Fold::Any(false));
        /// Whether every item is true. It stops at the first that is not.
        All "all" "all(bools)" [List(&Bool) => Bool] = Folds(Fold::All(true));
        /// How many items are true.
        Count "count" "count(bools)" [List(&Bool) => Int] = Folds(Fold::Count(0));
        /// The first item. It evaluates no other.
        First "first" "first(xs)" [List(&Item) => Item] = Folds(Fold::First(None));
        /// What `first` gives, by binary search. Once the condition holds, it must hold for the rest of the range.
        Bisect "bisect" "bisect(E for n in RANGE if CONDITION)" [List(&Item) => Item] = Folds(Fold::First(None));
        /// The last item.
        Last "last" "last(xs)" [List(&Item) => Item] = Function(lists::last);
        /// The items from last to first.
        Reverse "reverse" "reverse(xs)" [List(&Item) => List(&Item)] = Function(lists::reverse);
        /// The items in rising order.
        Sort "sort" "sort(xs)" [List(&Item) => List(&Item)] = Function(lists::sorted);
        /// The first occurrence of each item, in order.
        Distinct "distinct" "distinct(xs)" [List(&Item) => List(&Item)] = Function(lists::distinct);
        /// The index of the first item that equals `v`, or `len(xs)` if none does.
        Position "position" "position(xs, v)" [List(&Item), Item => Int] = Function(lists::position);
        /// The set of a table's keys.
        Keys "keys" "keys(t)" [Table => Set(&Item)] = Function(|call| Ok(Value::List(call[0].table().keys().clone())));
        /// The list cut into lists of `n` items, of which the last may be short.
        Chunks "chunks" "chunks(xs, n)" [List(&Item), Int => List(&List(&Item))] = Function(lists::chunks);
        /// The pieces of a string that are separated by a char, or by any char of a string. No piece is empty.
        Split "split" "split(text, seps)" [Text, TextOrChar => List(&Text)] = Function(lists::split);
        /// A string of the items as they are printed, with `sep` between them.
        Join "join" "join(xs, sep)" [List(&Item), TextOrChar => Text] = Function(|call| lists::join(call, &call[1]));
        /// A string of the items as they are printed, one a line.
        Lines "lines" "lines(xs)" [List(&Item) => Text] = Function(|call| lists::join(call, &Value::Char('\n')));
    }
    "Numbers" {
        /// `n` without its sign.
        Abs "abs" "abs(n)" [Int => Int] [Real => Real] = Function(numbers::abs);
        /// -1, 0 or 1, as `n` is negative, zero or positive.
        Sign "sign" "sign(n)" [Int => Int] [Real => Int] = Function(numbers::sign);
        /// The greatest common divisor, which is never negative; `gcd(0, 0)` is 0.
        Gcd "gcd" "gcd(a, b)" [Int, Int => Int] = Function(|call| numbers::from_count(numbers::gcd(call[0].int(), call[1].int())));
        /// Whether `n` is a prime.
        IsPrime "is_prime" "is_prime(n)" [Int => Bool]
            = Function(|call| Ok(Value::Bool(u64::try_from(call[0].int()).is_ok_and(numbers::is_prime))));
        /// How many of the 64 bits of `n` are ones.
        Popcount "popcount" "popcount(n)" [Int => Int]
            = Function(|call| numbers::from_count(call[0].int().count_ones()));
        /// The decimal digits of `n` in the order in which they are written, without its sign.
        Digits "digits" "digits(n)" [Int => List(&Int)] = Function(numbers::digits);
        /// 0 or 1 for a bool; for a string of digits, which may have a sign, the number that it spells.
        Int "int" "int(x)" [Bool => Int] [Text => Int] = Function(numbers::int);
        /// Every whole number in a string. A `-` right before one is its sign, unless it follows a digit or a letter.
        Ints "ints" "ints(text)" [Text => List(&Int)] = Function(numbers::ints);
    }
    "Reals" {
        /// An int as a real.
        Real "real" "real(n)" [Real => Real] = Function(|call| Ok(call[0].clone()));
        /// The square root.
        Sqrt "sqrt" "sqrt(x)" [Real => Real] = Function(reals::sqrt);
        /// The natural logarithm.
        Log "log" "log(x)" [Real => Real] = Function(reals::log);
        /// e to the power of `x`.
        Exp "exp" "exp(x)" [Real => Real] = Function(reals::exp);
        /// The greatest int that is at most `x`.
        Floor "floor" "floor(x)" [Int => Int] [Real => Int] = Function(|call| reals::whole(call, f64::floor));
        /// The least int that is at least `x`.
        Ceil "ceil" "ceil(x)" [Int => Int] [Real => Int] = Function(|call| reals::whole(call, f64::ceil));
        /// The nearest int. A half rounds away from zero.
        Round "round" "round(x)" [Int => Int] [Real => Int] = Function(|call| reals::whole(call, f64::round));
        /// The items added up, from first to last.
        RealSum "sum" "sum(reals)" [List(&Real) => Real] = Folds(Fold::Sum(Value::Real(value::Real::ZERO)));
        /// The items multiplied together, from first to last.
        RealProduct "product" "product(reals)" [List(&Real) => Real] = Folds(Fold::Product(Value::Real(value::Real::ONE)));
    }
    "Chars" {
        /// The number that a char from `'0'` to `'9'` stands for.
        Digit "digit" "digit(c)" [Char => Int] = Function(numbers::digit);
        /// The capital of a letter from `'a'` to `'z'`; any other char as it is.
        Upper "upper" "upper(c)" [Char => Char] = Function(|call| Ok(Value::Char(call[0].char().to_ascii_uppercase())));
        /// The small form of a letter from `'A'` to `'Z'`; any other char as it is.
        Lower "lower" "lower(c)" [Char => Char] = Function(|call| Ok(Value::Char(call[0].char().to_ascii_lowercase())));
        /// Whether `c` is a letter from `'A'` to `'Z'`.
        IsUpper "is_upper" "is_upper(c)" [Char => Bool]
            = Function(|call| Ok(Value::Bool(call[0].char().is_ascii_uppercase())));
        /// Whether `c` is a letter from `'a'` to `'z'`.
        IsLower "is_lower" "is_lower(c)" [Char => Bool]
            = Function(|call| Ok(Value::Bool(call[0].char().is_ascii_lowercase())));
        /// Whether `c` is a digit from `'0'` to `'9'`.
        IsDigit "is_digit" "is_digit(c)" [Char => Bool]
            = Function(|call| Ok(Value::Bool(call[0].char().is_ascii_digit())));
    }
}
