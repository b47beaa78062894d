//! Lowers the built-ins that take a list an item at a time, without building that list.

use super::Lowering;
use super::loops::Body;
use super::sym::Sym;
use crate::builtins::Fold;
use crate::engine::native::ir::{Kind, Node};
use crate::engine::native::refusal::Lowered;
use crate::program::{Expr, ExprKind};
use crate::value::Type;
use crate::vocabulary::Operator;

/// What a loop carries from one item to the next.
#[derive(Clone)]
pub struct Tally {
    pub flag: Node,
    pub values: Vec<Sym>,
    /// Whether no item is reached once the flag holds.
    pub stops: bool,
}

impl Tally {
    pub fn new(values: Vec<Sym>) -> Self {
        Self { flag: Node::FALSE, values, stops: false }
    }

    pub fn stopping(self) -> Self {
        Self { stops: true, ..self }
    }
}

impl<'a> Lowering<'a> {
    /// The tally's flag says that an item has decided `any` or `all`, or that there is a best or first one.
    pub(super) fn folded(&mut self, fold: &Fold, arguments: &[Expr], result: &Type) -> Lowered<Sym> {
        let first = match (fold, result) {
            (Fold::Min(_) | Fold::Max(_), _) if result.has_ordinals() => return self.extreme(fold, arguments),
            (Fold::Product(_), _) => Sym::Scalar(Node::ONE),
            (_, Type::Cell(_)) => Sym::Cell([Node::ZERO; 3]),
            _ if result.has_ordinals() => Sym::Scalar(Node::ZERO),
            _ => Sym::Void,
        };
        let is_written = matches!(arguments, [Expr { kind: ExprKind::Comprehension { .. }, .. }]);
        let stops = is_written && matches!(fold, Fold::Any(_) | Fold::All(_) | Fold::First(_));
        let tally = Tally { stops, ..Tally::new(vec![first]) };
        let mut tally = self.each_argument(arguments, tally, &mut |this, item, present, tally| {
            this.take(fold, &item, present, tally)
        })?;
        Ok(match fold {
            Fold::Any(_) => Sym::Scalar(tally.flag),
            Fold::All(_) => Sym::Scalar(self.graph.not(tally.flag)),
            Fold::Sum(_) | Fold::Product(_) | Fold::Count(_) => tally.values.swap_remove(0),
            Fold::Min(_) | Fold::Max(_) | Fold::First(_) => {
                self.fault_unless(tally.flag);
                tally.values.swap_remove(0)
            }
        })
    }

    /// Goes through the items of the one argument, or else through the arguments.
    fn each_argument(&mut self, arguments: &[Expr], tally: Tally, body: &mut Body<'_, 'a>) -> Lowered<Tally> {
        match arguments {
            [list] => self.stream(list, Node::TRUE, tally, body),
            several => {
                self.all_of(several)?.into_iter().try_fold(tally, |tally, item| body(self, item, Node::TRUE, tally))
            }
        }
    }

    /// The least or greatest scalar. An absent item stands as the worst of all ints, so that the chain can be regrouped,
    /// and the result is then capped by the worst that a real item can be, which gives it back a tight interval.
    fn extreme(&mut self, fold: &Fold, arguments: &[Expr]) -> Lowered<Sym> {
        let is_min = matches!(fold, Fold::Min(_));
        let (better, worse, worst) =
            if is_min { (Kind::Min, Kind::Max, i64::MAX) } else { (Kind::Max, Kind::Min, i64::MIN) };
        let [worst, best] = [worst, !worst].map(|end| self.graph.constant(end));
        let tally = Tally::new(vec![Sym::Scalar(worst), Sym::Scalar(best)]);
        let tally = self.each_argument(arguments, tally, &mut |this, item, present, tally| {
            let (item, so_far, cap) =
                (this.scalar(&item), this.scalar(&tally.values[0]), this.scalar(&tally.values[1]));
            let (term, range) = (this.graph.select(present, item, worst), this.graph.interval(item));
            let cap = this.graph.with(worse, cap, if is_min { range.high } else { range.low });
            let values = [this.graph.binary(better, so_far, term), cap].map(Sym::Scalar).into();
            Ok(Tally { flag: this.graph.or(tally.flag, present), values, ..tally })
        })?;
        self.fault_unless(tally.flag);
        let (extreme, cap) = (self.scalar(&tally.values[0]), self.scalar(&tally.values[1]));
        Ok(Sym::Scalar(self.graph.binary(better, extreme, cap)))
    }

    fn take(&mut self, fold: &Fold, item: &Sym, present: Node, mut tally: Tally) -> Lowered<Tally> {
        let so_far = tally.values[0].clone();
        match fold {
            Fold::Sum(_) | Fold::Product(_) => {
                let (operator, nothing) =
                    if let Fold::Sum(_) = fold { (Operator::Add, Node::ZERO) } else { (Operator::Multiply, Node::ONE) };
                let (so_far, item) = (self.scalar(&so_far), self.scalar(item));
                let term = self.graph.select(present, item, nothing);
                tally.values[0] = Sym::Scalar(self.checked(operator, so_far, term));
            }
            Fold::Count(_) => {
                let (so_far, holds) = (self.scalar(&so_far), self.flag(item));
                let counts = self.graph.and(present, holds);
                tally.values[0] = Sym::Scalar(self.graph.add(so_far, counts));
            }
            Fold::Any(_) => {
                let holds = self.flag(item);
                let decides = self.graph.and(present, holds);
                tally.flag = self.graph.or(tally.flag, decides);
            }
            // Kept as the opposite of a conjunction, which later passes know how to take apart.
            Fold::All(_) => {
                let (so_far, holds) = (self.graph.not(tally.flag), self.flag(item));
                let passes = self.graph.implies(present, holds);
                let all = self.graph.and(so_far, passes);
                tally.flag = self.graph.not(all);
            }
            Fold::Min(_) | Fold::Max(_) | Fold::First(_) => {
                tally.values[0] = self.better(fold, item, present, &tally)?;
                tally.flag = self.graph.or(tally.flag, present);
            }
        }
        Ok(tally)
    }

    fn better(&mut self, fold: &Fold, item: &Sym, present: Node, tally: &Tally) -> Lowered<Sym> {
        let best = &tally.values[0];
        let beats = match fold {
            _ if tally.flag == Node::FALSE => return Ok(item.clone()),
            Fold::First(_) => return self.either(tally.flag, best, item),
            Fold::Min(_) => self.less(item, best)?,
            _ => self.less(best, item)?,
        };
        let is_better = self.graph.implies(tally.flag, beats);
        let replaces = self.graph.and(present, is_better);
        self.either(replaces, item, best)
    }
}
