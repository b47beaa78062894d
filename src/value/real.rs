//! Reals: finite 64-bit floating-point numbers. With no NaN and only one zero, they compare and hash as ints do.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// How many decimals a real is printed to, unless a string asks for others.
const DECIMALS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Real(f64);

impl Real {
    pub const ZERO: Self = Self(0.0);
    pub const ONE: Self = Self(1.0);

    /// `None` for an infinity or NaN.
    #[inline]
    pub fn new(number: f64) -> Option<Self> {
        // Adding zero turns -0 into 0.
        number.is_finite().then_some(Self(number + 0.0))
    }

    #[inline]
    pub fn get(self) -> f64 {
        self.0
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// With exactly this many decimals. A half rounds away from zero, and a zero has no sign.
    pub fn with_decimals(self, decimals: usize) -> String {
        let size = self.0.abs();
        // `format!` rounds a half to even. The exact halves are the odd multiples of 2^-(decimals + 1).
        let is_half = (size * 2f64.powi(decimals as i32 + 1)) % 2.0 == 1.0;
        let digits = if decimals == 0 {
            format!("{:.0}", size.round())
        } else if is_half {
            // Written out in full, such a number ends in 25 or 75.
            let exact = format!("{size:.*}", decimals + 1);
            format!("{}{}", &exact[..exact.len() - 2], if exact.ends_with("25") { '3' } else { '8' })
        } else {
            format!("{size:.decimals$}")
        };
        let has_sign = self.0 < 0.0 && digits.bytes().any(|digit| matches!(digit, b'1'..=b'9'));
        if has_sign { format!("-{digits}") } else { digits }
    }
}

impl From<i64> for Real {
    /// The nearest real.
    fn from(n: i64) -> Self {
        Self(n as f64)
    }
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.with_decimals(DECIMALS).trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Eq for Real {}

impl Ord for Real {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Real {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Real {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.to_bits());
    }
}

#[cfg(test)]
mod tests {
    use super::Real;

    #[test]
    fn halves_round_away_from_zero() {
        let cases = [(0.125, 2, "0.13"), (-0.375, 2, "-0.38"), (2.5, 0, "3"), (0.25, 1, "0.3"), (-0.004, 2, "0.00")];
        for (number, decimals, text) in cases {
            assert_eq!(Real(number).with_decimals(decimals), text);
        }
    }
}
