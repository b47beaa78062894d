//! The operations, and what each means on plain numbers.

use super::{Node, TableId, real};
use crate::builtins::{gcd, is_prime};
use crate::eval::arithmetic;
use crate::vocabulary::Operator;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(i64),
    /// A number that differs from case to case, so that the cases can share their code.
    Param(u32),
    Field(BitField),
    /// A number that is the same for a whole batch of states.
    Argument(u32),
    /// The result of a callback, a loop's item, or a value that a loop carries round and keeps after its end.
    Variable(u32),
    /// An operation on one number ignores the second.
    Binary(Opcode, Node, Node),
    /// The condition is 0 or 1.
    Select(Node, Node, Node),
    Load(TableId, Node),
    /// The word at an address of the heap in which callbacks leave their answers, or any word if there is none there.
    Fetch(Node),
}

/// Some bits of one word of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BitField {
    pub word: u32,
    pub shift: u32,
    pub bits: u32,
}

impl BitField {
    /// The layer, row and column of a cell that is packed here, with so many bits for each.
    pub fn cell_parts(self, [layers, rows, cols]: [u32; 3]) -> [Self; 3] {
        [(rows + cols, layers), (cols, rows), (0, cols)].map(|(up, bits)| Self { shift: self.shift + up, bits, ..self })
    }
}

/// Arithmetic wraps round, shifts go by their amount modulo 64, and a test gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Opcode {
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
    /// These take and give the ordinals of reals, or `real::FAILED`.
    RealAdd,
    RealSub,
    RealMul,
    RealDiv,
    RealSqrt,
    ToReal,
    Floor,
    Ceil,
    Round,
}

impl Op {
    /// Roughly how many simple instructions it is worth.
    pub fn work(self) -> usize {
        match self {
            Self::Binary(Opcode::IsPrime, ..) => 1000,
            Self::Binary(Opcode::Power | Opcode::PowerFails | Opcode::Gcd, ..) => 50,
            Self::Binary(Opcode::Div | Opcode::Rem, ..) => 4,
            Self::Load(..)
            | Self::Fetch(_)
            | Self::Select(..)
            | Self::Binary(Opcode::Eq | Opcode::Less | Opcode::LessUnsigned, ..) => 2,
            _ => 1,
        }
    }

    pub fn operands(self) -> impl Iterator<Item = Node> {
        let (nodes, count) = match self {
            Self::Binary(_, a, b) => ([a, b, b], 2),
            Self::Select(condition, a, b) => ([condition, a, b], 3),
            Self::Load(_, index) | Self::Fetch(index) => ([index; 3], 1),
            _ => ([Node::ZERO; 3], 0),
        };
        nodes.into_iter().take(count)
    }
}

impl Opcode {
    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::Min | Self::Max | Self::Eq)
    }

    /// Compiled code calls this for the operations that have no short sequence of instructions. It passes the opcode in
    /// a whole register.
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
            Self::RealAdd => real::operate(a, b, |a, b| a + b),
            Self::RealSub => real::operate(a, b, |a, b| a - b),
            Self::RealMul => real::operate(a, b, |a, b| a * b),
            Self::RealDiv => real::operate(a, b, |a, b| a / b),
            Self::RealSqrt => real::operate(a, b, |a, _| a.sqrt()),
            Self::ToReal => real::ordinal(a.into()),
            Self::Floor => real::to_int(a, f64::floor),
            Self::Ceil => real::to_int(a, f64::ceil),
            Self::Round => real::to_int(a, f64::round),
        }
    }
}
