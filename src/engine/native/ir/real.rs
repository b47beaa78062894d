//! Reals as ints. The ordinal of a real is ordered as the real is, so comparing, sorting and looking up need nothing of
//! their own, and only arithmetic has to convert.

use crate::value::{Real, Value};

/// The result of an operation that gives no finite real, or no int. No real has this ordinal.
pub const FAILED: i64 = i64::MAX;

/// From the bits of a float to its ordinal, or back.
fn flipped(bits: i64) -> i64 {
    bits ^ (bits >> 63) & i64::MAX
}

pub fn ordinal(real: Real) -> i64 {
    flipped(real.get().to_bits() as i64)
}

/// Of a real, an int, a bool or a char.
pub fn ordinal_of(value: &Value) -> Option<i64> {
    if let Value::Real(real) = value { Some(ordinal(*real)) } else { value.ordinal() }
}

pub fn from_ordinal(ordinal: i64) -> Real {
    Real::new(float(ordinal)).unwrap_or(Real::ZERO)
}

fn float(ordinal: i64) -> f64 {
    f64::from_bits(flipped(ordinal) as u64)
}

pub(super) fn operate(a: i64, b: i64, operation: impl Fn(f64, f64) -> f64) -> i64 {
    Real::new(operation(float(a), float(b))).map_or(FAILED, ordinal)
}

pub(super) fn to_int(a: i64, rounding: impl Fn(f64) -> f64) -> i64 {
    let whole = rounding(float(a));
    if (i64::MIN as f64..i64::MAX as f64).contains(&whole) { whole as i64 } else { FAILED }
}
