//! The costs of a search, as the values of the language.

use crate::eval::Rules;
use crate::search::{Cost, ENDLESS, Tolerance};
use crate::value::{Type, Value};

/// `inf` in the language.
const INFINITY: i64 = 1_000_000_000_000_000_000;

pub fn value(_rules: &Rules, cost: Cost) -> Value {
    Value::Int(if cost == ENDLESS { -INFINITY } else { cost })
}

pub(super) fn of_type(_rules: &Rules, number: Cost, _ty: &Type) -> Value {
    Value::Int(number)
}

/// `None` is `inf`.
pub(super) fn value_or_infinity(rules: &Rules, cost: Option<Cost>) -> Value {
    value(rules, cost.unwrap_or(INFINITY))
}

pub(super) fn tolerance(_rules: &Rules) -> Tolerance {
    Tolerance::Exact
}
