//! The built-ins that take a list an item at a time, so that a comprehension need not be built for them.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Invocation, not_finite, overflow};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::{List, Pace, Real, Value};

/// The result so far.
#[derive(Clone, Debug)]
pub enum Fold {
    /// An int or a real, as the items are.
    Sum(Value),
    Product(Value),
    Count(i64),
    Min(Option<Value>),
    Max(Option<Value>),
    Any(bool),
    All(bool),
    First(Option<Value>),
}

impl Fold {
    /// Whether an item may decide the result.
    pub fn may_break(&self) -> bool {
        matches!(self, Self::Any(_) | Self::All(_) | Self::First(_))
    }

    /// Takes one more item, and breaks if that decides the result.
    pub fn add(&mut self, item: Value) -> Result<ControlFlow<()>> {
        match (&mut *self, item) {
            (_, Value::Int(item)) => return self.add_int(item),
            (_, Value::Bool(item)) => return Ok(self.add_bool(item)),
            (Self::Sum(Value::Real(sum)), Value::Real(item)) => {
                *sum = Real::new(sum.get() + item.get()).ok_or_else(|| not_finite("the sum"))?;
            }
            (Self::Product(Value::Real(product)), Value::Real(item)) => {
                *product = Real::new(product.get() * item.get()).ok_or_else(|| not_finite("the product"))?;
            }
            (fold, item) => return Ok(fold.keep(item)),
        }
        Ok(Continue(()))
    }

    /// `add`, without a `Value` where the fold needs none.
    #[inline]
    pub fn add_int(&mut self, item: i64) -> Result<ControlFlow<()>> {
        match self {
            Self::Sum(Value::Int(sum)) => *sum = sum.checked_add(item).ok_or_else(|| overflowed(*sum, '+', item))?,
            Self::Product(Value::Int(so_far)) => {
                *so_far = so_far.checked_mul(item).ok_or_else(|| overflowed(*so_far, '*', item))?;
            }
            Self::Min(Some(Value::Int(least))) => *least = item.min(*least),
            Self::Max(Some(Value::Int(greatest))) => *greatest = item.max(*greatest),
            _ => return Ok(self.keep(Value::Int(item))),
        }
        Ok(Continue(()))
    }

    /// Likewise.
    #[inline]
    pub fn add_bool(&mut self, item: bool) -> ControlFlow<()> {
        match self {
            Self::Count(count) => *count += i64::from(item),
            Self::Any(truth) | Self::All(truth) => *truth = item,
            _ => return self.keep(Value::Bool(item)),
        }
        if matches!(self, Self::Any(true) | Self::All(false)) { Break(()) } else { Continue(()) }
    }

    /// Takes an item into `min`, `max` or `first`.
    fn keep(&mut self, item: Value) -> ControlFlow<()> {
        match self {
            Self::Min(Some(least)) if *least <= item => {}
            Self::Max(Some(greatest)) if *greatest >= item => {}
            Self::Min(kept) | Self::Max(kept) | Self::First(kept) => *kept = Some(item),
            _ => unreachable!("the checker lets no {item:?} into {self:?}"),
        }
        if let Self::First(_) = self { Break(()) } else { Continue(()) }
    }

    pub fn finish(self) -> Result<Value> {
        match self {
            Self::Sum(total) | Self::Product(total) => Ok(total),
            Self::Count(count) => Ok(Value::Int(count)),
            Self::Any(truth) | Self::All(truth) => Ok(Value::Bool(truth)),
            Self::Min(kept) => kept.ok_or_else(|| nothing("least")),
            Self::Max(kept) => kept.ok_or_else(|| nothing("greatest")),
            Self::First(kept) => kept.ok_or_else(|| nothing("first")),
        }
    }

    pub(super) fn apply(self, call: Invocation) -> Result<Value> {
        let pace = Pace::new(call.budget);
        match (&self, call.arguments) {
            // These rise, so only their ends matter.
            (Self::Min(_) | Self::Max(_), [Value::List(list @ (List::Range { .. } | List::Cells(_)))]) => {
                self.over(list.iter().take(1).chain(list.iter().next_back()), &pace)
            }
            (_, [list]) => self.over(list.list().iter(), &pace),
            (_, several) => self.over(several.iter().cloned(), &pace),
        }
    }

    fn over(mut self, items: impl Iterator<Item = Value>, pace: &Pace) -> Result<Value> {
        for item in items {
            pace.charge(1)?;
            if self.add(item)?.is_break() {
                break;
            }
        }
        self.finish()
    }
}

#[cold]
fn overflowed(a: i64, sign: char, b: i64) -> Diagnostic {
    overflow(format!("{a} {sign} {b}"))
}

/// The error for the first, last, least or greatest item of an empty list.
pub fn nothing(which: &str) -> Diagnostic {
    Diagnostic::new(Code::BadValue, format!("an empty list has no {which} item"))
        .with_help("test for that first, as in `if len(xs) > 0 then ... else ...`")
}
