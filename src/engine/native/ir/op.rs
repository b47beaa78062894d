//! The operations, and what each means on plain numbers.

use super::{Node, TableId};
use crate::builtins::{gcd, is_prime};
use crate::eval::arithmetic;
use crate::vocabulary::Operator;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(i64),
    /// A number that differs from case to case, so that the cases can share their code.
    Param(u32),
    Field(Field),
    /// A number that is the same for a whole batch of states.
    Argument(u32),
    /// A loop's item, or a value that it carries round. After the loop, the latter keeps its last value.
    Variable(u32),
    /// An operation on one number ignores the second.
    Binary(Kind, Node, Node),
    /// The condition is 0 or 1.
    Select(Node, Node, Node),
    Load(TableId, Node),
}

/// Some bits of one word of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Field {
    pub word: u32,
    pub shift: u32,
    pub bits: u32,
}

/// Arithmetic wraps round, shifts go by their amount modulo 64, and a test gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Kind {
    Add,
    Sub,
    Mul,
    /// The upper half of the signed product.
    MulHigh,
    /// As in the language, but 0 where that fails; so too `Rem` and `Power`.
    Div,
    Rem,
    Power,
    PowerFails,
    Gcd,
    And,
    AndNot,
    Or,
    Xor,
    Shl,
    /// Fills with zeros.
    Shr,
    /// Fills with the sign.
    Sar,
    RotateRight,
    /// Whether the first has the bit that the second numbers.
    Bit,
    Min,
    Max,
    MinUnsigned,
    Eq,
    Less,
    LessUnsigned,
    Popcount,
    TrailingZeros,
    IsPrime,
}

impl Op {
    /// Roughly how many simple instructions it is worth.
    pub fn work(self) -> usize {
        match self {
            Self::Binary(Kind::IsPrime, ..) => 1000,
            Self::Binary(Kind::Power | Kind::PowerFails | Kind::Gcd, ..) => 50,
            Self::Binary(Kind::Div | Kind::Rem, ..) => 4,
            Self::Load(..) | Self::Select(..) | Self::Binary(Kind::Eq | Kind::Less | Kind::LessUnsigned, ..) => 2,
            _ => 1,
        }
    }

    pub fn operands(self) -> impl Iterator<Item = Node> {
        let (nodes, count) = match self {
            Self::Binary(_, a, b) => ([a, b, b], 2),
            Self::Select(condition, a, b) => ([condition, a, b], 3),
            Self::Load(_, index) => ([index; 3], 1),
            _ => ([Node::ZERO; 3], 0),
        };
        nodes.into_iter().take(count)
    }
}

impl Kind {
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::Min | Self::Max | Self::Eq)
    }

    /// Compiled code calls this for the operations that have no short sequence of instructions.
    #[inline]
    pub extern "C" fn apply(self, a: i64, b: i64) -> i64 {
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::MulHigh => ((i128::from(a) * i128::from(b)) >> 64) as i64,
            Self::Div => arithmetic(Operator::Divide, a, b).unwrap_or(0),
            Self::Rem => arithmetic(Operator::Remainder, a, b).unwrap_or(0),
            Self::Power => arithmetic(Operator::Power, a, b).unwrap_or(0),
            Self::PowerFails => arithmetic(Operator::Power, a, b).is_none().into(),
            Self::Gcd => gcd(a, b) as i64,
            Self::And => a & b,
            Self::AndNot => a & !b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a.wrapping_shl(b as u32),
            Self::Shr => (a as u64).wrapping_shr(b as u32) as i64,
            Self::Sar => a.wrapping_shr(b as u32),
            Self::RotateRight => a.rotate_right(b as u32),
            Self::Bit => a.wrapping_shr(b as u32) & 1,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::MinUnsigned => (a as u64).min(b as u64) as i64,
            Self::Eq => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::LessUnsigned => ((a as u64) < b as u64).into(),
            Self::Popcount => a.count_ones().into(),
            Self::TrailingZeros => a.trailing_zeros().into(),
            Self::IsPrime => u64::try_from(a).is_ok_and(is_prime).into(),
        }
    }
}
