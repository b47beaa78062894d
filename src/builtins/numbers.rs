//! The meanings of the built-ins on numbers and digits.

use std::fmt::Display;

use super::Invocation;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::{ListBuilder, Real, Value, quoted};

/// The error for a number, or a sum as it is written, that an int cannot hold.
pub fn overflow(what: impl Display) -> Diagnostic {
    Diagnostic::new(Code::Overflow, format!("overflow: {what} does not fit in an int")).with_help(
        "an int has 64 bits, so it reaches about 9.2 * 10**18 either way; keep the numbers smaller, with `%` or an `if`",
    )
}

#[inline]
pub fn as_int(count: impl TryInto<i64> + Display + Copy) -> Result<i64> {
    count.try_into().map_err(|_| overflow(count))
}

pub(super) fn from_count(count: impl TryInto<i64> + Display + Copy) -> Result<Value> {
    as_int(count).map(Value::Int)
}

pub(super) fn abs(call: Invocation) -> Result<Value> {
    match call[0] {
        Value::Real(real) => Ok(Value::Real(real.abs())),
        _ => from_count(call[0].int().unsigned_abs()),
    }
}

pub(super) fn sign(call: Invocation) -> Result<Value> {
    let zero = if let Value::Real(_) = call[0] { Value::Real(Real::ZERO) } else { Value::Int(0) };
    Ok(Value::Int(call[0].cmp(&zero) as i64))
}

pub fn gcd(a: i64, b: i64) -> u64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// The Miller-Rabin test, with witnesses that are known to decide every number of 64 bits.
pub fn is_prime(n: u64) -> bool {
    const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if let Some(&factor) = WITNESSES.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return n == factor;
    }
    if n < 41 * 41 {
        return n > 1;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(n)) as u64;
    let twos = (n - 1).trailing_zeros();
    let odd = (n - 1) >> twos;
    WITNESSES.iter().all(|&witness| {
        let bits = (0..=odd.ilog2()).rev().map(|bit| odd >> bit & 1 == 1);
        let power = bits.fold(1, |power, bit| times(times(power, power), if bit { witness } else { 1 }));
        let squares = std::iter::successors(Some(power), |&power| Some(times(power, power)));
        power == 1 || squares.take(twos as usize).any(|square| square == n - 1)
    })
}

pub(super) fn digits(call: Invocation) -> Result<Value> {
    let written = call[0].int().unsigned_abs().to_string();
    Ok(Value::List(written.bytes().map(|digit| Value::Int((digit - b'0').into())).collect()))
}

pub(super) fn int(call: Invocation) -> Result<Value> {
    let Value::List(chars) = &call[0] else { return Ok(Value::Int(call[0].bool().into())) };
    let text: String = chars.iter().map(|c| c.char()).collect();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(&text);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let shown = if text.is_empty() { "an empty string".into() } else { quoted(&call[0]) };
        return Err(Diagnostic::new(Code::BadValue, format!("{shown} is not a number"))
            .with_help("`int` takes a string of digits; test it first with `all(is_digit(c) for c in text)`"));
    }
    text.parse().map(Value::Int).map_err(|_| overflow(quoted(&call[0])))
}

pub(super) fn ints(call: Invocation) -> Result<Value> {
    let text: String = call[0].list().iter().map(|c| c.char()).collect();
    let (mut numbers, mut end) = (ListBuilder::new(call.budget), 0);
    while let Some(skipped) = text[end..].find(|c: char| c.is_ascii_digit()) {
        let start = end + skipped;
        end = text[start..].find(|c: char| !c.is_ascii_digit()).map_or(text.len(), |length| start + length);
        let has_sign = text[..start].strip_suffix('-').is_some_and(|before| !before.ends_with(char::is_alphanumeric));
        let number = &text[start - usize::from(has_sign)..end];
        numbers.push_int(number.parse().map_err(|_| overflow(quoted(&Value::string(number))))?)?;
    }
    Ok(Value::List(numbers.finish()))
}

pub(super) fn digit(call: Invocation) -> Result<Value> {
    call[0].char().to_digit(10).map(|digit| Value::Int(digit.into())).ok_or_else(|| {
        Diagnostic::new(Code::BadValue, format!("{} is not a digit", quoted(&call[0])))
            .with_help("test it first, as in `if is_digit(c) then digit(c) else 0`")
    })
}

#[cfg(test)]
mod tests {
    use super::is_prime;

    #[test]
    fn is_prime_agrees_with_trial_division() {
        for n in 0..20_000 {
            let by_division = n > 1 && (2..n).take_while(|d| d * d <= n).all(|d| n % d != 0);
            assert_eq!(is_prime(n), by_division, "{n}");
        }
    }

    #[test]
    fn is_prime_is_not_fooled_by_strong_pseudoprimes() {
        assert!(!is_prime(151 * 751 * 28_351));
        assert!(!is_prime(149_491 * 747_451 * 34_233_211));
        assert!(is_prime((1 << 61) - 1));
        assert!(is_prime((1 << 63) - 25));
    }
}
