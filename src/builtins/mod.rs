//! The built-in functions. Each is one entry in `table`; the other files hold the meanings that take more than a line.

mod fold;
mod grids;
mod lists;
mod numbers;
mod reals;
mod signature;
mod table;

pub use crate::value::sort;
pub use fold::{Fold, nothing};
pub use grids::{manhattan, wanted_tiles};
pub use lists::sorted_set;
pub use numbers::{as_int, overflow};
#[cfg(feature = "jit")]
pub use numbers::{gcd, is_prime};
pub use reals::not_finite;
pub use signature::{Misfit, Signature};
pub use table::Builtin;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::{Type, Value};
use signature::Overload;

/// All that is known of one built-in.
struct Declaration {
    group: &'static str,
    name: &'static str,
    usage: &'static str,
    doc: &'static str,
    forms: &'static [Overload],
    meaning: Implementation,
}

enum Implementation {
    Function(fn(Invocation) -> Result<Value>),
    /// Takes the items of its one argument one by one or, given several arguments, those.
    Fold(Fold),
}

/// What a meaning is given: arguments that fit one of its forms, after the board if that form reads it.
#[derive(Clone, Copy)]
struct Invocation<'a> {
    arguments: &'a [Value],
    types: &'a [Type],
    budget: &'a Budget,
}

impl std::ops::Index<usize> for Invocation<'_> {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        &self.arguments[index]
    }
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|builtin| builtin.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// How it is called; several ways are parted by `, `.
    pub fn usage(self) -> &'static str {
        self.entry().usage
    }

    /// What it gives, in one sentence.
    pub fn doc(self) -> &'static str {
        self.entry().doc.trim()
    }

    /// Its heading in the manual.
    #[cfg_attr(not(test), allow(dead_code, reason = "a test makes the manual"))]
    pub fn group(self) -> &'static str {
        self.entry().group
    }

    /// What a call with arguments of these types takes and gives, in a puzzle with a board of that type.
    pub fn signature(self, arguments: &[Type], board: Option<&Type>) -> std::result::Result<Signature, Misfit> {
        signature::choose(self.entry().forms, arguments, board)
    }

    /// The built-in of the same name that takes these arguments. An empty list does not show whether its sum is a real.
    pub fn overload(self, arguments: &[Type]) -> Self {
        match (self, arguments.first().and_then(Type::item)) {
            (Self::Sum, Some(Type::Real)) => Self::RealSum,
            (Self::Product, Some(Type::Real)) => Self::RealProduct,
            _ => self,
        }
    }

    /// The fold that this is, if it can take its list an item at a time.
    pub fn fold(self) -> Option<Fold> {
        match &self.entry().meaning {
            Implementation::Fold(fold) => Some(fold.clone()),
            Implementation::Function(_) => None,
        }
    }

    /// Whether `apply` looks at its `types`; the others may be given none.
    pub fn reads_types(self) -> bool {
        matches!(self, Self::Join | Self::Lines)
    }

    /// At most how much weight a call works through, for a caller that paces itself.
    pub fn work(self, arguments: &[Value]) -> usize {
        match (self, arguments) {
            (Self::Len | Self::First | Self::Last | Self::Get | Self::OnEdge | Self::Flood | Self::Keys, _) => 1,
            (Self::Position, [list, item]) => list.list().look_up_work() + item.weight(),
            _ => arguments.iter().map(Value::weight).sum(),
        }
    }

    /// The result of a call. The board comes first if the signature takes it. An error has no place yet.
    pub fn apply(self, arguments: &[Value], types: &[Type], budget: &Budget) -> Result<Value> {
        let call = Invocation { arguments, types, budget };
        match &self.entry().meaning {
            Implementation::Function(function) => function(call),
            Implementation::Fold(fold) => fold.clone().apply(call),
        }
    }
}
