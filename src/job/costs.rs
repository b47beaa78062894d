//! The costs of a search, as the values of the language. Real costs are searched as whole numbers of a small unit.

use crate::eval::Rules;
use crate::search::{Cost, ENDLESS, FixedPoint, Tolerance};
use crate::value::{Real, Type, Value, quoted};

/// `inf` in the language.
const INFINITY: i64 = 1_000_000_000_000_000_000;

/// What the costs of one search stand for.
#[derive(Clone, Copy, Debug, Default)]
pub struct CostUnit {
    /// `None` for ints.
    real: Option<FixedPoint>,
}

impl CostUnit {
    pub fn of(rules: &Rules) -> Self {
        Self::new(rules, rules.has_real_costs())
    }

    /// That of the objective of `max` or `min`, which is set against its `bound`.
    pub(super) fn of_bound(rules: &Rules) -> Self {
        rules.find.measure.as_ref().map_or(Self::of(rules), |measure| Self::new(rules, measure.ty == Type::Real))
    }

    fn new(rules: &Rules, is_real: bool) -> Self {
        Self { real: is_real.then(|| rules.scale.unit()) }
    }

    pub fn is_real(self) -> bool {
        self.real.is_some()
    }

    /// How many units make 1.
    pub fn factor(self) -> f64 {
        self.real.map_or(1.0, |unit| unit.factor)
    }

    pub fn value(self, cost: Cost) -> Value {
        match self.real {
            _ if cost == ENDLESS => self.whole(-INFINITY),
            None => Value::Int(cost),
            Some(unit) => Value::Real(Real::new(unit.real(cost)).expect("a unit keeps every total finite")),
        }
    }

    /// `None` is `inf`.
    pub(super) fn value_or_infinity(self, cost: Option<Cost>) -> Value {
        cost.map_or(self.whole(INFINITY), |cost| self.value(cost))
    }

    /// An int, as a value of the costs' type.
    pub(super) fn whole(self, number: i64) -> Value {
        if self.is_real() { Value::Real(number.into()) } else { Value::Int(number) }
    }

    /// The nearest whole number.
    pub fn rounded(self, cost: Cost) -> i64 {
        self.real.map_or(cost, |unit| unit.real(cost).round() as i64)
    }

    pub fn text(self, cost: Cost) -> String {
        quoted(&self.value(cost))
    }

    pub(super) fn tolerance(self) -> Tolerance {
        if self.is_real() { Tolerance::Relative } else { Tolerance::Exact }
    }
}
