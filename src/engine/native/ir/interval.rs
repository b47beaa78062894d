//! Bounds on the value of a node. They let checks be dropped, and give the indexes for which a table is laid out.

use super::{Opcode, low_bits};

/// From `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const FLAG: Self = Self::new(0, 1);
    const SHIFTS: Self = Self::new(0, 63);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// The codes up to `most`, which is unsigned.
    pub fn up_to(most: i64) -> Self {
        if most < 0 { Self::ANY } else { Self::new(0, most) }
    }

    pub fn point(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// What is taken from a value to give its code.
    pub fn base(self) -> i64 {
        if self == Self::ANY { 0 } else { self.low }
    }

    pub fn count(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    pub fn holds(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn is_within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The least interval of the form `0..2^n` that holds this one, which is not negative.
    pub fn filled(self) -> Self {
        Self::new(0, low_bits(64 - self.high.leading_zeros()))
    }

    /// An interval that holds this one, and whose ends are 0 or next to a power of two.
    pub fn rounded(self) -> Self {
        let filled = |end: i64| Self::new(0, end.max(0)).filled().high;
        let wide = Self::new(if self.low < 0 { !filled(!self.low) } else { 0 }, filled(self.high));
        if wide.count() > 1 << 62 { Self::ANY } else { wide }
    }

    /// The results of a sum, a difference, a product, a left shift or a power, if none of them can fail or wrap round.
    pub fn exact(kind: Opcode, a: Self, b: Self) -> Option<Self> {
        match kind {
            Opcode::Add => corners(a, b, i64::checked_add),
            Opcode::Sub => corners(a, b, i64::checked_sub),
            Opcode::Mul => corners(a, b, i64::checked_mul),
            Opcode::Shl if b.is_within(Self::SHIFTS) => corners(a, b, |a, b| (i128::from(a) << b).try_into().ok()),
            Opcode::Power if a.low >= 0 && b.is_within(Self::SHIFTS) => {
                a.high.checked_pow(b.high as u32).map(|most| Self::new(0, most.max(1)))
            }
            _ => None,
        }
    }

    pub fn of(kind: Opcode, a: Self, b: Self) -> Self {
        let flag = |always: bool, never: bool| Self::new(always.into(), (!never).into());
        let by_corners = || corners(a, b, |a, b| Some(kind.apply(a, b))).unwrap_or(Self::ANY);
        let are_natural = a.low >= 0 && b.low >= 0;
        match kind {
            Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl | Opcode::Power => {
                Self::exact(kind, a, b).unwrap_or(Self::ANY)
            }
            Opcode::PowerFails => flag(false, Self::exact(Opcode::Power, a, b).is_some()),
            Opcode::Div if b.low > 0 => by_corners(),
            Opcode::Div if are_natural => Self::new(0, a.high),
            Opcode::Rem if b.low >= 0 => {
                Self::new(0, (b.high - 1).min(if a.low >= 0 { a.high } else { i64::MAX }).max(0))
            }
            Opcode::Gcd if are_natural => Self::new(0, a.high.max(b.high)),
            Opcode::And | Opcode::MinUnsigned if are_natural => Self::new(0, a.high.min(b.high)),
            Opcode::And | Opcode::AndNot | Opcode::MinUnsigned if a.low >= 0 => Self::new(0, a.high),
            Opcode::And | Opcode::MinUnsigned if b.low >= 0 => Self::new(0, b.high),
            Opcode::Or if are_natural => Self::new(a.low.max(b.low), a.hull(b).filled().high),
            Opcode::Xor if are_natural => a.hull(b).filled(),
            Opcode::Shr if a.low >= 0 && b.is_within(Self::SHIFTS) => by_corners(),
            Opcode::Shr if a.low >= 0 => Self::new(0, a.high),
            Opcode::Shr if b.is_within(Self::SHIFTS) => Self::up_to(low_bits(64 - b.low as u32)),
            Opcode::Sar if b.is_within(Self::SHIFTS) => by_corners(),
            Opcode::Min | Opcode::Max => by_corners(),
            Opcode::Eq => flag(false, a.high < b.low || b.high < a.low),
            Opcode::Less => flag(a.high < b.low, a.low >= b.high),
            Opcode::LessUnsigned if are_natural => Self::of(Opcode::Less, a, b),
            Opcode::Bit => flag(false, a.point() == Some(0)),
            Opcode::LessUnsigned | Opcode::IsPrime => Self::FLAG,
            Opcode::Popcount if a.low >= 0 => Self::new(0, a.filled().high.count_ones().into()),
            Opcode::TrailingZeros if a.low > 0 => Self::new(0, a.high.ilog2().into()),
            Opcode::Popcount | Opcode::TrailingZeros => Self::new(0, 64),
            _ => Self::ANY,
        }
    }
}

/// The results of an operation that is monotonic in each operand.
fn corners(a: Interval, b: Interval, operation: impl Fn(i64, i64) -> Option<i64>) -> Option<Interval> {
    let results =
        [operation(a.low, b.low)?, operation(a.low, b.high)?, operation(a.high, b.low)?, operation(a.high, b.high)?];
    results.into_iter().map(|result| Interval::new(result, result)).reduce(Interval::hull)
}
