//! The built-ins that take a list an item at a time, so that a comprehension need not be built for them.

use std::ops::ControlFlow;

use super::{Call, overflow};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::{List, Pace, Value};

/// The result so far.
#[derive(Clone, Debug)]
pub enum Fold {
    Sum(i64),
    Product(i64),
    Count(i64),
    Min(Option<Value>),
    Max(Option<Value>),
    Any(bool),
    All(bool),
    First(Option<Value>),
}

impl Fold {
    /// Takes one more item, and breaks if that decides the result.
    pub fn add(&mut self, item: Value) -> Result<ControlFlow<()>> {
        match self {
            Self::Sum(sum) => {
                *sum = sum.checked_add(item.int()).ok_or_else(|| overflow(format!("{sum} + {}", item.int())))?;
            }
            Self::Product(so_far) => {
                let product = so_far.checked_mul(item.int());
                *so_far = product.ok_or_else(|| overflow(format!("{so_far} * {}", item.int())))?;
            }
            Self::Count(count) => *count += i64::from(item.bool()),
            Self::Min(Some(least)) if *least <= item => {}
            Self::Max(Some(greatest)) if *greatest >= item => {}
            Self::Min(kept) | Self::Max(kept) | Self::First(kept) => *kept = Some(item),
            Self::Any(truth) | Self::All(truth) => *truth = item.bool(),
        }
        let is_decided = matches!(self, Self::Any(true) | Self::All(false) | Self::First(_));
        Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    pub fn finish(self) -> Result<Value> {
        match self {
            Self::Sum(n) | Self::Product(n) | Self::Count(n) => Ok(Value::Int(n)),
            Self::Any(truth) | Self::All(truth) => Ok(Value::Bool(truth)),
            Self::Min(kept) => kept.ok_or_else(|| nothing("least")),
            Self::Max(kept) => kept.ok_or_else(|| nothing("greatest")),
            Self::First(kept) => kept.ok_or_else(|| nothing("first")),
        }
    }

    pub(super) fn apply(self, call: Call) -> Result<Value> {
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

pub(super) fn nothing(which: &str) -> Diagnostic {
    Diagnostic::new(Code::BadValue, format!("an empty list has no {which} item"))
        .with_help("test for that first, as in `if len(xs) > 0 then ... else ...`")
}
