//! Arithmetic and comparison. Nothing wraps round: a result that its type cannot hold is an error.

use std::cmp::Ordering;

use super::{Frame, Scope};
use crate::builtins::{not_finite, overflow, sorted_set};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::program::Expr;
use crate::value::{List, ListBuilder, Real, Value, check_weight, quoted};
use crate::vocabulary::{Comparison, Operator};

/// An operator on two ints; `None` for an overflow, a division by zero, or a negative exponent or shift.
#[inline(always)]
pub fn arithmetic(operator: Operator, a: i64, b: i64) -> Option<i64> {
    // Whether rounding towards zero has rounded up.
    let is_rounded_up = || a.wrapping_rem(b) != 0 && (a < 0) != (b < 0);
    // Many processors divide 32 bits several times faster than 64.
    let are_small = || (a | b) as u64 <= u32::MAX.into();
    match operator {
        Operator::Divide if are_small() => (a as u32).checked_div(b as u32).map(i64::from),
        Operator::Remainder if are_small() => (a as u32).checked_rem(b as u32).map(i64::from),
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => a.checked_div(b).map(|quotient| quotient - i64::from(is_rounded_up())),
        Operator::Remainder => (b != 0).then(|| a.wrapping_rem(b) + if is_rounded_up() { b } else { 0 }),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::BitXor => Some(a ^ b),
        Operator::Power | Operator::ShiftLeft | Operator::ShiftRight if b < 0 => None,
        // Beyond 64, only the exponent's parity matters: any base but -1, 0 and 1 overflows.
        Operator::Power => a.checked_pow(b.min(64 + b % 2) as u32),
        Operator::ShiftLeft => i64::try_from(i128::from(a) << b.min(64)).ok(),
        Operator::ShiftRight => Some(a >> b.min(63)),
    }
}

/// An operator on two reals; `None` if the result is not finite.
fn real_arithmetic(operator: Operator, a: f64, b: f64) -> Option<Real> {
    Real::new(match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a / b,
        // As for ints, it has the sign of the right side.
        Operator::Remainder => a % b + if a % b != 0.0 && (a < 0.0) != (b < 0.0) { b } else { 0.0 },
        Operator::Power => a.powf(b),
        _ => unreachable!("the checker lets no real stand beside `{operator}`"),
    })
}

/// Whether a comparison other than `in` holds of two values that are in this order.
#[inline(always)]
pub(super) fn orders(comparison: Comparison, ordering: Ordering) -> bool {
    match comparison {
        Comparison::Equal => ordering.is_eq(),
        Comparison::NotEqual => ordering.is_ne(),
        Comparison::Less => ordering.is_lt(),
        Comparison::LessOrEqual => ordering.is_le(),
        Comparison::Greater => ordering.is_gt(),
        Comparison::GreaterOrEqual => ordering.is_ge(),
        Comparison::In | Comparison::NotIn => unreachable!("`in` is no order"),
    }
}

#[inline(never)]
pub(super) fn negate(value: &Value) -> Result<Value> {
    let negated = match value {
        Value::Cell(cell) => cell.zip(*cell, |part, _| part.checked_neg()).map(Value::Cell),
        Value::Real(real) => Real::new(-real.get()).map(Value::Real),
        _ => value.int().checked_neg().map(Value::Int),
    };
    negated.ok_or_else(|| overflow(format!("the negative of {}", quoted(value))))
}

impl Scope<'_> {
    #[inline(never)]
    pub(super) fn operation(&self, operator: Operator, left: &Expr, right: &Expr, frame: &mut Frame) -> Result<Value> {
        self.combine(operator, [(self.eval(left, frame)?, &left.span), (self.eval(right, frame)?, &right.span)])
    }

    /// An operator on two values, each with the place where it is written.
    pub fn combine(&self, operator: Operator, operands: [(Value, &Span); 2]) -> Result<Value> {
        let on_ints = |a, b| arithmetic(operator, a, b);
        let code = |c: &char| i64::from(u32::from(*c));
        let result = match (&operands[0].0, &operands[1].0) {
            (Value::Int(a), Value::Int(b)) => on_ints(*a, *b).map(Value::Int),
            (Value::Real(a), Value::Real(b)) => real_arithmetic(operator, a.get(), b.get()).map(Value::Real),
            (Value::Cell(a), Value::Cell(b)) => a.zip(*b, on_ints).map(Value::Cell),
            (Value::Cell(cell), Value::Int(n)) | (Value::Int(n), Value::Cell(cell)) => {
                cell.zip(*cell, |part, _| on_ints(part, *n)).map(Value::Cell)
            }
            (Value::Char(a), Value::Char(b)) => on_ints(code(a), code(b)).map(Value::Int),
            (Value::Char(c), Value::Int(n)) | (Value::Int(n), Value::Char(c)) => {
                on_ints(code(c), *n).and_then(|code| char::from_u32(code.try_into().ok()?)).map(Value::Char)
            }
            (a, b) => return self.joined(a.list(), b.list()).map(Value::List),
        };
        result.ok_or_else(|| failure(operator, &operands))
    }

    #[inline(never)]
    pub(super) fn set_algebra(
        &self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        frame: &mut Frame,
    ) -> Result<Value> {
        let (left, right) = (self.eval(left, frame)?, self.eval(right, frame)?);
        let (a, b) = (left.list(), right.list());
        let items = match operator {
            Operator::BitOr => self.joined(a, b)?,
            Operator::BitAnd if a.len() > b.len() => self.filtered(b, a, true)?,
            _ => self.filtered(a, b, operator == Operator::BitAnd)?,
        };
        sorted_set(&items, self.budget).map(Value::List)
    }

    /// The items of a list that are in another, or those that are not.
    fn filtered(&self, list: &List, other: &List, are_in: bool) -> Result<List> {
        let mut kept = ListBuilder::new(self.budget);
        for item in list.iter() {
            self.pace.charge(item.weight() + other.look_up_work())?;
            if other.contains(&item) == are_in {
                kept.push(item)?;
            }
        }
        Ok(kept.finish())
    }

    fn joined(&self, front: &List, back: &List) -> Result<List> {
        check_weight(front.weight() + back.weight())?;
        self.pace.charge(front.len().saturating_add(back.len()))?;
        let mut joined = ListBuilder::new(self.budget);
        joined.reserve(front.len().saturating_add(back.len()))?;
        joined.append(front)?;
        joined.append(back)?;
        Ok(joined.finish())
    }

    #[inline]
    pub fn compare(&self, comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
        self.pace.charge(left.weight())?;
        Ok(match comparison {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            Comparison::In => self.is_in(left, right)?,
            Comparison::NotIn => !self.is_in(left, right)?,
            _ => orders(comparison, left.cmp(right)),
        })
    }

    fn is_in(&self, part: &Value, whole: &Value) -> Result<bool> {
        Ok(match whole {
            Value::Grid(grid) => grid.shape().index(part.cell()).is_some(),
            Value::Table(table) => table.keys().contains(part),
            _ => {
                self.pace.charge(whole.list().look_up_work())?;
                whole.list().contains(part)
            }
        })
    }
}

#[cold]
pub(super) fn int_failure(operator: Operator, operands: [(i64, &Span); 2]) -> Diagnostic {
    failure(operator, &operands.map(|(n, span)| (Value::Int(n), span)))
}

#[cold]
pub(super) fn failure(
    operator: Operator,
    [(left, left_span), (right, right_span)]: &[(Value, &Span); 2],
) -> Diagnostic {
    let written = format!("{} {operator} {}", quoted(left), quoted(right));
    let right_text = right_span.text();
    let error = match (operator, left, right) {
        (Operator::Divide | Operator::Remainder, ..)
            if matches!(right, Value::Int(0)) || *right == Value::Real(Real::ZERO) =>
        {
            Diagnostic::new(Code::DivisionByZero, format!("{written} divides by zero")).with_help(
                match right_text.len() {
                    ..30 if right_text != "0" => format!("rule that out first, as in `{right_text} != 0 and ...`"),
                    _ => "make sure that the divisor is not 0".into(),
                },
            )
        }
        (Operator::Power, _, Value::Int(..0)) => {
            Diagnostic::new(Code::BadValue, format!("{written} has a negative exponent"))
                .with_help("a power of an int is an int; for a fraction, make the base a real, as in `2.0 ** n`")
        }
        (Operator::ShiftLeft | Operator::ShiftRight, _, Value::Int(..0)) => {
            Diagnostic::new(Code::BadValue, format!("{written} shifts by a negative amount"))
                .with_help("a shift must be by 0 or more; `<<` and `>>` go opposite ways")
        }
        (_, Value::Char(_), _) | (_, _, Value::Char(_)) => {
            Diagnostic::new(Code::Overflow, format!("{written} is not a char"))
                .with_help("keep it within the alphabet, as in `'a' + (c - 'a' + n) % 26`")
        }
        (_, Value::Real(_), _) => not_finite(written),
        _ => overflow(written),
    };
    [(left, left_span), (right, right_span)]
        .into_iter()
        .fold(error, |error, (value, span)| error.at(span, format!("this is {}", quoted(value))))
}

#[cfg(test)]
mod tests {
    use super::arithmetic;
    use crate::vocabulary::Operator::{Divide, Power, Remainder, ShiftLeft, ShiftRight};

    #[test]
    fn arithmetic_holds_at_the_ends_of_the_ints() {
        let cases = [
            (Divide, i64::MIN, -1, None),
            (Divide, i64::MIN, i64::MAX, Some(-2)),
            (Remainder, i64::MIN, -1, Some(0)),
            (Remainder, i64::MIN, i64::MAX, Some(i64::MAX - 1)),
            (Power, -2, 63, Some(i64::MIN)),
            (Power, 2, 63, None),
            (Power, -1, i64::MAX, Some(-1)),
            (Power, -1, i64::MAX - 1, Some(1)),
            (Power, 0, 0, Some(1)),
            (ShiftLeft, -1, 63, Some(i64::MIN)),
            (ShiftLeft, 1, 63, None),
            (ShiftLeft, -1, 64, None),
            (ShiftLeft, i64::MIN, 64, None),
            (ShiftLeft, 0, i64::MAX, Some(0)),
            (ShiftRight, -5, 64, Some(-1)),
            (ShiftRight, 5, i64::MAX, Some(0)),
        ];
        for (operator, a, b, expected) in cases {
            assert_eq!(arithmetic(operator, a, b), expected, "{a} {operator} {b}");
        }
    }
}
