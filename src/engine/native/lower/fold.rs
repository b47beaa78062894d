//! Lowers the built-ins that take a list an item at a time, without building that list.

use super::Lowering;
use super::loops::Body;
use super::ordered::Ordered;
use super::sym::Sym;
use crate::builtins::Fold;
use crate::engine::native::error::Lowered;
use crate::engine::native::ir::{Node, Opcode};
use crate::program::{Expr, ExprKind};
use crate::value::{Type, Value};
use crate::vocabulary::Operator;

/// What a loop carries from one item to the next.
#[derive(Clone)]
pub struct Accumulator {
    pub flag: Node,
    pub values: Vec<Sym>,
    /// Whether no item is reached once the flag holds.
    pub stops: bool,
}

impl Accumulator {
    pub fn new(values: Vec<Sym>) -> Self {
        Self { flag: Node::FALSE, values, stops: false }
    }

    pub fn stopping(self) -> Self {
        Self { stops: true, ..self }
    }
}

impl<'a> Lowering<'a> {
    /// The accumulator's flag says that an item has decided `any` or `all`, or that there is a best or first one.
    pub(super) fn folded(&mut self, fold: &Fold, arguments: &[Expr], result: &Type) -> Lowered<Sym> {
        match (fold, arguments) {
            (Fold::First(_), [Expr { kind: ExprKind::Ordered { item, loops, condition, by }, .. }]) => {
                return self.argmin(Ordered { item, loops, condition: condition.as_deref(), by });
            }
            (Fold::First(_), [list]) | (Fold::Min(_), [list @ Expr { ty: Type::Set(_), .. }]) => {
                if let Some(first) = self.first_present(list)? {
                    return Ok(first);
                }
            }
            _ => {}
        }
        let first = match (fold, result) {
            (Fold::Product(_), Type::Real) => Sym::Scalar(self.graph.unary(Opcode::ToReal, Node::ONE)),
            (Fold::Sum(_), Type::Real) => Sym::Scalar(Node::ZERO),
            (Fold::Min(_) | Fold::Max(_), _) if result.has_ordinals() => return self.extreme(fold, arguments),
            (Fold::Product(_), _) => Sym::Scalar(Node::ONE),
            (_, Type::Cell(_)) => Sym::Cell([Node::ZERO; 3]),
            _ if result.has_ordinals() => Sym::Scalar(Node::ZERO),
            _ => Sym::Void,
        };
        let is_written = matches!(arguments, [Expr { kind: ExprKind::Comprehension { .. }, .. }]);
        let stops = is_written && matches!(fold, Fold::Any(_) | Fold::All(_) | Fold::First(_));
        let acc = Accumulator { stops, ..Accumulator::new(vec![first]) };
        let mut acc =
            self.each_argument(arguments, acc, &mut |this, item, present, acc| this.take(fold, &item, present, acc))?;
        Ok(match fold {
            Fold::Any(_) => Sym::Scalar(acc.flag),
            Fold::All(_) => Sym::Scalar(self.graph.not(acc.flag)),
            Fold::Sum(_) | Fold::Product(_) | Fold::Count(_) => acc.values.swap_remove(0),
            Fold::Min(_) | Fold::Max(_) | Fold::First(_) => {
                self.fault_unless(acc.flag);
                acc.values.swap_remove(0)
            }
        })
    }

    /// Goes through the items of the one argument, or else through the arguments.
    fn each_argument(&mut self, arguments: &[Expr], acc: Accumulator, body: &mut Body<'_, 'a>) -> Lowered<Accumulator> {
        match arguments {
            [list] => self.stream(list, Node::TRUE, acc, body),
            several => self.all_of(several)?.into_iter().try_fold(acc, |acc, item| body(self, item, Node::TRUE, acc)),
        }
    }

    /// The least or greatest scalar. An absent item stands as the worst of all ints, so that the chain can be
    /// regrouped, and the result is then capped by the worst that a real item can be, which gives it back a tight
    /// interval.
    fn extreme(&mut self, fold: &Fold, arguments: &[Expr]) -> Lowered<Sym> {
        let is_min = matches!(fold, Fold::Min(_));
        let (better, worse, worst) =
            if is_min { (Opcode::Min, Opcode::Max, i64::MAX) } else { (Opcode::Max, Opcode::Min, i64::MIN) };
        let [worst, best] = [worst, !worst].map(|end| self.graph.constant(end));
        let acc = Accumulator::new(vec![Sym::Scalar(worst), Sym::Scalar(best)]);
        let acc = self.each_argument(arguments, acc, &mut |this, item, present, acc| {
            let (item, so_far, cap) = (this.scalar(&item), this.scalar(&acc.values[0]), this.scalar(&acc.values[1]));
            let (term, range) = (this.graph.select(present, item, worst), this.graph.interval(item));
            let cap = this.graph.with(worse, cap, if is_min { range.high } else { range.low });
            let values = [this.graph.binary(better, so_far, term), cap].map(Sym::Scalar).into();
            Ok(Accumulator { flag: this.graph.or(acc.flag, present), values, ..acc })
        })?;
        self.fault_unless(acc.flag);
        let (extreme, cap) = (self.scalar(&acc.values[0]), self.scalar(&acc.values[1]));
        Ok(Sym::Scalar(self.graph.binary(better, extreme, cap)))
    }

    fn take(&mut self, fold: &Fold, item: &Sym, present: Node, mut acc: Accumulator) -> Lowered<Accumulator> {
        let so_far = acc.values[0].clone();
        match fold {
            Fold::Sum(Value::Real(_)) | Fold::Product(Value::Real(_)) => {
                let operator = if let Fold::Sum(_) = fold { Operator::Add } else { Operator::Multiply };
                let more = self.combine(operator, &so_far, item, &Type::Real)?;
                acc.values[0] = self.either(present, &more, &so_far)?;
            }
            Fold::Sum(_) | Fold::Product(_) => {
                let (operator, nothing) =
                    if let Fold::Sum(_) = fold { (Operator::Add, Node::ZERO) } else { (Operator::Multiply, Node::ONE) };
                let (so_far, item) = (self.scalar(&so_far), self.scalar(item));
                let term = self.graph.select(present, item, nothing);
                acc.values[0] = Sym::Scalar(self.checked(operator, so_far, term));
            }
            Fold::Count(_) => {
                let (so_far, holds) = (self.scalar(&so_far), self.flag(item));
                let counts = self.graph.and(present, holds);
                acc.values[0] = Sym::Scalar(self.graph.add(so_far, counts));
            }
            Fold::Any(_) => {
                let holds = self.flag(item);
                let decides = self.graph.and(present, holds);
                acc.flag = self.graph.or(acc.flag, decides);
            }
            // Kept as the opposite of a conjunction, which later passes know how to take apart.
            Fold::All(_) => {
                let (so_far, holds) = (self.graph.not(acc.flag), self.flag(item));
                let passes = self.graph.implies(present, holds);
                let all = self.graph.and(so_far, passes);
                acc.flag = self.graph.not(all);
            }
            Fold::Min(_) | Fold::Max(_) | Fold::First(_) => {
                acc.values[0] = self.better(fold, item, present, &acc)?;
                acc.flag = self.graph.or(acc.flag, present);
            }
        }
        Ok(acc)
    }

    fn better(&mut self, fold: &Fold, item: &Sym, present: Node, acc: &Accumulator) -> Lowered<Sym> {
        let best = &acc.values[0];
        let beats = match fold {
            _ if acc.flag == Node::FALSE => return Ok(item.clone()),
            Fold::First(_) => return self.either(acc.flag, best, item),
            Fold::Min(_) => self.less(item, best)?,
            _ => self.less(best, item)?,
        };
        let is_better = self.graph.implies(acc.flag, beats);
        let replaces = self.graph.and(present, is_better);
        self.either(replaces, item, best)
    }
}
