//! Real costs, as fixed-point numbers. Every search adds and compares ints, so none is slowed by reals, and a sum does
//! not depend on its order. The unit is a power of ten, which makes decimal costs exact.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

use super::Cost;

/// Real totals that differ by less than one part in this many are equal.
const PARTS: Cost = 1_000_000_000;
/// The first unit is 10⁻¹², which leaves room for totals of nine million.
const FIRST_DECIMALS: i32 = 12;
/// A unit changes by this many decimals at a time, and stays within the range of a real.
const DECIMALS_A_CHANGE: i32 = 3;
const MAX_DECIMALS: i32 = 288;

/// How totals are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tolerance {
    Exact,
    /// For reals, which have been rounded.
    Relative,
}

impl Tolerance {
    /// The greatest total that counts as equal to this one.
    #[inline]
    pub fn widened(self, total: Cost) -> Cost {
        match self {
            Self::Exact => total,
            Self::Relative => total.saturating_add((total / PARTS).abs()),
        }
    }

    #[inline]
    pub fn exceeds(self, total: Cost, limit: Cost) -> bool {
        total > self.widened(limit)
    }
}

/// How the numbers that a space computes for a query become costs.
#[derive(Clone, Copy, Debug)]
pub struct CostConversion {
    /// Whether they are the bits of reals, rather than ints.
    pub from_real: bool,
    /// Whether they are set against reals, rather than ints.
    pub to_units: bool,
    /// Whether a total that ties with one must pass it.
    pub is_deadline: bool,
}

/// Adding a half before truncating needs no call to the maths library.
fn rounded(units: f64) -> Cost {
    (units + 0.5f64.copysign(units)) as Cost
}

/// The unit of the reals of one search, and what the search has shown to be wrong with it.
#[derive(Debug)]
pub struct Scale {
    decimals: AtomicI32,
    is_too_fine: AtomicBool,
    is_too_coarse: AtomicBool,
    /// Once a total has overflowed, the unit never gets finer again.
    has_overflowed: AtomicBool,
}

impl Default for Scale {
    fn default() -> Self {
        let [is_too_fine, is_too_coarse, has_overflowed] = Default::default();
        Self { decimals: FIRST_DECIMALS.into(), is_too_fine, is_too_coarse, has_overflowed }
    }
}

impl Scale {
    /// How many units make 1.
    pub fn factor(&self) -> f64 {
        // Powers of ten up to 10²² are exact.
        10f64.powi(self.decimals.load(Relaxed))
    }

    /// Replaces each limit or estimate with the cost that it stands for, which saturates.
    pub fn convert(&self, conversion: CostConversion, numbers: &mut [i64]) {
        let CostConversion { from_real, to_units, is_deadline } = conversion;
        if !from_real && !to_units {
            return;
        }
        let factor = self.factor();
        for number in numbers {
            let real = if from_real { f64::from_bits(*number as u64) } else { *number as f64 };
            *number = match (to_units, is_deadline) {
                (true, true) => Tolerance::Relative.widened(rounded(real * factor)),
                (true, false) => rounded(real * factor),
                (false, _) => (real + real.abs() / PARTS as f64).floor() as Cost,
            };
        }
    }

    /// The cost of a move. Only 0 rounds to 0.
    pub fn cost(&self, real: f64) -> Cost {
        let mut costs = [real.to_bits() as i64];
        self.convert_costs(&mut costs);
        costs[0]
    }

    /// Replaces the bits of each real with its units, as [`Scale::cost`] does.
    pub fn convert_costs(&self, costs: &mut [i64]) {
        let factor = self.factor();
        for cost in costs {
            let units = f64::from_bits(*cost as u64) * factor;
            *cost = rounded(units);
            if units.abs() >= Cost::MAX as f64 {
                self.note_overflow();
            } else if units != 0.0 && units.abs() < PARTS as f64 {
                self.is_too_coarse.store(true, Relaxed);
                *cost = if *cost == 0 { units.signum() as Cost } else { *cost };
            }
        }
    }

    pub fn note_overflow(&self) {
        self.is_too_fine.store(true, Relaxed);
    }

    /// Changes the unit if the search that has ended needs another, and tells whether it must then be run again.
    pub fn adjust(&self) -> bool {
        let (is_too_fine, is_too_coarse) =
            (self.is_too_fine.swap(false, Relaxed), self.is_too_coarse.swap(false, Relaxed));
        let has_overflowed = self.has_overflowed.fetch_or(is_too_fine, Relaxed);
        let change = match (is_too_fine, is_too_coarse && !has_overflowed) {
            (true, _) => -DECIMALS_A_CHANGE,
            (false, true) => DECIMALS_A_CHANGE,
            (false, false) => return false,
        };
        let decimals = self.decimals.load(Relaxed) + change;
        let is_possible = decimals.abs() <= MAX_DECIMALS;
        if is_possible {
            self.decimals.store(decimals, Relaxed);
        }
        is_possible
    }
}
