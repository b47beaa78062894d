//! Real costs, as fixed-point numbers. Every search adds and compares ints, so none is slowed by reals, and a sum does
//! not depend on its order. The unit is a power of ten, which makes decimal costs exact.

use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::Relaxed};

use super::Cost;

/// Real totals that differ by less than one part in this many are equal.
const PARTS: Cost = 1_000_000_000;
/// The first unit is 10⁻¹², which leaves room for totals of nine million.
const FIRST_DECIMALS: i32 = 12;
/// A unit changes by this many decimals at a time, and stays within the range of a real.
const DECIMALS_A_CHANGE: i32 = 3;
const MAX_DECIMALS: i32 = 288;
/// A tenth of the language's `inf`. Where a cost is that large, so many units stand for each such part of a number,
/// whatever the unit, and the rest of a total must stay below half as many.
const HUGE: Cost = 100_000_000_000_000_000;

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

/// What the costs of a search with reals stand for.
#[derive(Clone, Copy, Debug)]
pub struct FixedPoint {
    /// How many units make 1.
    pub factor: f64,
    /// Whether multiples of [`HUGE`] are kept apart, so that a cost of `inf` leaves the others their decimals.
    has_huge_part: bool,
}

impl FixedPoint {
    /// The part of a real that is kept apart, and the rest in units.
    #[inline]
    fn split(self, real: f64) -> (Cost, f64) {
        let parts = if self.has_huge_part { rounded(real / HUGE as f64) } else { 0 };
        (parts.saturating_mul(HUGE), (real - parts as f64 * HUGE as f64) * self.factor)
    }

    /// It saturates.
    fn limit(self, real: f64) -> Cost {
        let ((huge, rest), most) = (self.split(real), if self.has_huge_part { HUGE / 2 } else { Cost::MAX });
        huge.saturating_add(rounded(rest).clamp(-most, most))
    }

    /// A total that misses a thousandth by no more than its costs were rounded is taken for that thousandth, so that
    /// three thirds make 1.
    pub fn real(self, total: Cost) -> f64 {
        const MAX_ROUNDING: Cost = 1000;
        let huge = if self.has_huge_part { rounded(total as f64 / HUGE as f64).saturating_mul(HUGE) } else { 0 };
        let (rest, thousandth) = (total - huge, ((self.factor / 1000.0) as Cost).max(1));
        let excess = (rest.abs() % thousandth + thousandth / 2) % thousandth - thousandth / 2;
        let is_rounding = excess.abs() <= (rest.abs() / PARTS).min(thousandth / PARTS * MAX_ROUNDING);
        let rest = if is_rounding { rest.saturating_sub(excess * rest.signum()) } else { rest };
        huge as f64 + rest as f64 / self.factor
    }
}

/// The unit of the reals of one search, and what the search has shown to be wrong with it.
#[derive(Debug, Default)]
pub struct Scale {
    /// Beyond [`FIRST_DECIMALS`].
    more_decimals: AtomicI32,
    has_huge_part: AtomicBool,
    has_met_huge_cost: AtomicBool,
    /// Once a total has overflowed, the unit never gets finer again.
    has_overflowed: AtomicBool,
    seen: ScaleFindings,
}

/// What one run of a search has met.
#[derive(Debug, Default)]
struct ScaleFindings {
    huge_cost: AtomicBool,
    overflow: AtomicBool,
    /// A cost of too few units to be sure of its tolerance.
    small_cost: AtomicBool,
    /// One that has in fact been rounded by more than that.
    rounded_cost: AtomicBool,
    /// The most units of a cost, without its huge part, if those are kept apart.
    most_units: AtomicU64,
}

/// What is to be done once a search has ended.
pub enum Adjustment {
    None,
    /// The unit has changed, so the search must be run again.
    Repeat,
    /// No unit suits both the least cost and the greatest total.
    Imprecise,
}

impl Scale {
    pub fn unit(&self) -> FixedPoint {
        // Powers of ten up to 10²² are exact.
        let factor = 10f64.powi(FIRST_DECIMALS + self.more_decimals.load(Relaxed));
        FixedPoint { factor, has_huge_part: self.has_huge_part.load(Relaxed) }
    }

    /// Replaces each limit or estimate with the cost that it stands for, which saturates.
    pub fn convert(&self, conversion: CostConversion, numbers: &mut [i64]) {
        let CostConversion { from_real, to_units, is_deadline } = conversion;
        if !from_real && !to_units {
            return;
        }
        let unit = self.unit();
        for number in numbers {
            let real = if from_real { f64::from_bits(*number as u64) } else { *number as f64 };
            *number = match (to_units, is_deadline) {
                (true, true) => Tolerance::Relative.widened(unit.limit(real)),
                (true, false) => unit.limit(real),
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
        let (unit, seen, mut most_units) = (self.unit(), &self.seen, 0);
        for cost in costs {
            let real = f64::from_bits(*cost as u64);
            let (huge, units) = unit.split(real);
            let mut whole = rounded(units);
            if units.abs() >= Cost::MAX as f64 || huge.unsigned_abs() >= Cost::MAX as u64 {
                if real.abs() >= HUGE as f64 && !unit.has_huge_part { &seen.huge_cost } else { &seen.overflow }
                    .store(true, Relaxed);
            } else if huge == 0 && units != 0.0 && units.abs() < PARTS as f64 {
                whole = if whole == 0 { units.signum() as Cost } else { whole };
                seen.small_cost.store(true, Relaxed);
                if (whole as f64 - units).abs() * PARTS as f64 > units.abs() {
                    seen.rounded_cost.store(true, Relaxed);
                }
            }
            most_units = most_units.max(whole.unsigned_abs());
            *cost = huge.saturating_add(whole);
        }
        if unit.has_huge_part {
            seen.most_units.fetch_max(most_units, Relaxed);
        }
    }

    pub fn note_overflow(&self) {
        self.seen.overflow.store(true, Relaxed);
    }

    /// Changes the unit if the search that has ended, after meeting so many states, needs another.
    pub fn adjust(&self, states: u64) -> Adjustment {
        let ScaleFindings { huge_cost, overflow, small_cost, rounded_cost, most_units } = &self.seen;
        let [huge_cost, overflow, small_cost, rounded_cost] =
            [huge_cost, overflow, small_cost, rounded_cost].map(|flag| flag.swap(false, Relaxed));
        // No path has more moves than there are states.
        let may_reach_huge = most_units.swap(0, Relaxed).saturating_mul(states.max(1)) >= HUGE as u64 / 2;
        let is_first_huge_cost = huge_cost && !self.has_met_huge_cost.swap(true, Relaxed);
        let has_too_many_huge = overflow && !may_reach_huge && self.has_huge_part.load(Relaxed);
        if is_first_huge_cost || has_too_many_huge {
            self.has_huge_part.store(is_first_huge_cost, Relaxed);
            return Adjustment::Repeat;
        }
        let is_too_fine = overflow || huge_cost || may_reach_huge;
        let had_overflowed = self.has_overflowed.fetch_or(is_too_fine, Relaxed);
        let change = match (is_too_fine, small_cost && !had_overflowed) {
            (true, _) => -DECIMALS_A_CHANGE,
            (false, true) => DECIMALS_A_CHANGE,
            (false, false) => 0,
        };
        let more_decimals = self.more_decimals.load(Relaxed) + change;
        if change == 0 || (FIRST_DECIMALS + more_decimals).abs() > MAX_DECIMALS {
            return if rounded_cost { Adjustment::Imprecise } else { Adjustment::None };
        }
        self.more_decimals.store(more_decimals, Relaxed);
        Adjustment::Repeat
    }
}
