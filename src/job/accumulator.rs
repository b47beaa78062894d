//! Combines the values of an aggregate's states into its answer.

use crate::builtins::{overflow, sort};
use crate::diagnostic::Result;
use crate::eval::Rules;
use crate::value::{Real, Type, Value, check_weight};
use crate::vocabulary::Objective;

/// The result so far. `W` is a witness of the best value.
pub(super) struct RunningResult<'a, W> {
    rules: &'a Rules<'a>,
    kept: u64,
    /// Wide enough that the order of the states cannot decide whether it overflows.
    sum: i128,
    real_sum: f64,
    pub best: Option<(Value, W)>,
    distinct: foldhash::HashSet<Value>,
    weight: usize,
}

impl<'a, W> RunningResult<'a, W> {
    pub fn new(rules: &'a Rules<'a>) -> Self {
        Self { rules, kept: 0, sum: 0, real_sum: 0.0, best: None, distinct: foldhash::HashSet::default(), weight: 0 }
    }

    /// Takes in this many states of one value. If it is among the best, `witness` is handed that of its equals.
    #[inline]
    pub fn add(&mut self, value: Option<Value>, states: u64, witness: impl FnOnce(Option<W>) -> W) -> Result<()> {
        self.kept += states;
        let (Some(value), objective) = (value, self.rules.find.objective) else { return Ok(()) };
        match objective {
            Objective::Sum if let Value::Real(real) = value => self.real_sum += real.get() * states as f64,
            Objective::Sum => self.sum += i128::from(value.int()) * i128::from(states),
            Objective::Each => {
                let weight = value.weight();
                if self.distinct.len() == self.distinct.capacity() {
                    // A full table is copied into one of twice the room, an eighth of which stays empty.
                    self.rules.scope.budget.reserve(self.distinct.len() * size_of::<Value>() * 5 / 2)?;
                }
                self.weight += if self.distinct.insert(value) { weight } else { 0 };
                check_weight(self.weight).map_err(|error| error.at(&self.rules.find.span, "this lists too many"))?;
            }
            _ => {
                let worse =
                    if objective == Objective::Max { std::cmp::Ordering::Less } else { std::cmp::Ordering::Greater };
                if self.best.as_ref().is_none_or(|(best, _)| value.cmp(best) != worse) {
                    let equal = self.best.take().filter(|(best, _)| *best == value).map(|(_, equal)| equal);
                    self.best = Some((value, witness(equal)));
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Option<(Value, Option<W>)>> {
        let find = self.rules.find;
        let int = |total: i128| {
            let error = |_| overflow(format!("the sum, {total},")).at(&find.span, "in this search");
            i64::try_from(total).map(Value::Int).map_err(error)
        };
        let answer = match find.objective {
            _ if self.kept == 0 => return Ok(None),
            Objective::Count => int(self.kept.into())?,
            Objective::Sum if find.answer_type == Type::Real => Value::Real(
                Real::new(self.real_sum).ok_or_else(|| overflow("the sum").at(&find.span, "in this search"))?,
            ),
            Objective::Sum => int(self.sum)?,
            Objective::Each => {
                self.rules.scope.budget.reserve(self.distinct.len() * size_of::<Value>())?;
                let mut values: Vec<_> = self.distinct.into_iter().collect();
                sort(&mut values, self.rules.scope.budget)?;
                Value::List(values.into())
            }
            _ => return Ok(self.best.map(|(best, witness)| (best, Some(witness)))),
        };
        Ok(Some((answer, None)))
    }
}
