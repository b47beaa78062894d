//! The meanings of the built-ins on reals.

use std::fmt::Display;

use super::{Invocation, overflow};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::{Real, Value, quoted};

/// The error for an operation, as it is written, that gives an infinity or NaN.
pub fn not_finite(what: impl Display) -> Diagnostic {
    Diagnostic::new(Code::Overflow, format!("{what} gives no real"))
        .with_help("a real reaches about 1.8 * 10**308 either way, and a negative one has only whole powers")
}

pub(super) fn sqrt(call: Invocation) -> Result<Value> {
    Real::new(call[0].real().get().sqrt()).map(Value::Real).ok_or_else(|| {
        Diagnostic::new(Code::BadValue, format!("{} has no square root", quoted(&call[0])))
            .with_help("`sqrt` takes 0 or more; if rounding may take the number below that, write `sqrt(max(x, 0))`")
    })
}

pub(super) fn log(call: Invocation) -> Result<Value> {
    Real::new(call[0].real().get().ln()).map(Value::Real).ok_or_else(|| {
        Diagnostic::new(Code::BadValue, format!("{} has no logarithm", quoted(&call[0])))
            .with_help("`log` takes a number above 0; rule the others out with an `if`")
    })
}

pub(super) fn exp(call: Invocation) -> Result<Value> {
    Real::new(call[0].real().get().exp())
        .map(Value::Real)
        .ok_or_else(|| not_finite(format!("exp({})", quoted(&call[0]))))
}

/// The int that `round` makes of a real. An int stays as it is, though a real might not hold it.
pub(super) fn whole(call: Invocation, round: fn(f64) -> f64) -> Result<Value> {
    let Value::Real(real) = call[0] else { return Ok(call[0].clone()) };
    let rounded = round(real.get());
    let fits = (i64::MIN as f64..-(i64::MIN as f64)).contains(&rounded);
    if fits { Ok(Value::Int(rounded as i64)) } else { Err(overflow(quoted(&call[0]))) }
}
