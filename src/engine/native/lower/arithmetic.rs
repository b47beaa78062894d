//! Lowers the operators, with a fault for each failure that the intervals cannot rule out.

use super::Lowering;
use super::sym::{CellParts, Sym};
use crate::engine::native::error::Lowered;
use crate::engine::native::ir::{Interval, Node, Opcode};
use crate::value::Type;
use crate::vocabulary::Operator;

/// A power with an exponent up to this is multiplied out.
const SMALL_EXPONENT: i64 = 4;

impl Lowering<'_> {
    /// `result` is the type of the whole.
    pub(super) fn combine(&mut self, operator: Operator, left: &Sym, right: &Sym, result: &Type) -> Lowered<Sym> {
        Ok(match result {
            Type::List(_) | Type::Set(_) => self.concatenated([left, right])?,
            Type::Real => {
                let (a, b) = (self.scalar(left), self.scalar(right));
                Sym::Scalar(self.real_arithmetic(operator, a, b)?)
            }
            Type::Cell(_) => {
                let [a, b] =
                    [left, right].map(|side| if side.is_scalar() { [self.scalar(side); 3] } else { self.parts(side) });
                Sym::Cell(self.checked_parts(operator, a, b))
            }
            _ => {
                let (a, b) = (self.scalar(left), self.scalar(right));
                let value = self.checked(operator, a, b);
                if *result == Type::Char {
                    let [low, high] =
                        [(0, 0xD7FF), (0xE000, 0x10FFFF)].map(|(low, high)| self.is_between(value, low, high));
                    let is_char = self.graph.or(low, high);
                    self.fault_unless(is_char);
                }
                Sym::Scalar(value)
            }
        })
    }

    pub(super) fn checked_parts(&mut self, operator: Operator, a: CellParts, b: CellParts) -> CellParts {
        [0, 1, 2].map(|axis| self.checked(operator, a[axis], b[axis]))
    }

    pub(super) fn is_between(&mut self, value: Node, low: i64, high: i64) -> Node {
        let (above, count) = (self.graph.with(Opcode::Sub, value, low), self.graph.constant(high - low + 1));
        self.is_below(above, count)
    }

    pub(super) fn checked(&mut self, operator: Operator, a: Node, b: Node) -> Node {
        match operator {
            Operator::Add => self.unless_wrapped(Opcode::Add, a, b),
            Operator::Subtract => self.unless_wrapped(Opcode::Sub, a, b),
            Operator::Multiply => self.unless_wrapped(Opcode::Mul, a, b),
            Operator::BitAnd => self.graph.and(a, b),
            Operator::BitOr => self.graph.or(a, b),
            Operator::BitXor => self.graph.xor(a, b),
            Operator::Divide | Operator::Remainder => {
                let is_zero = self.graph.same(b, Node::ZERO);
                self.fault_if(is_zero);
                if operator == Operator::Remainder {
                    return self.graph.binary(Opcode::Rem, a, b);
                }
                let (is_least, negates) =
                    (self.graph.with(Opcode::Eq, a, i64::MIN), self.graph.with(Opcode::Eq, b, -1));
                let overflows = self.graph.and(is_least, negates);
                self.fault_if(overflows);
                self.graph.binary(Opcode::Div, a, b)
            }
            Operator::Power => self.power(a, b),
            Operator::ShiftLeft | Operator::ShiftRight => {
                let is_negative = self.graph.less(b, Node::ZERO);
                self.fault_if(is_negative);
                let by = self.graph.with(Opcode::MinUnsigned, b, 63);
                let by = if self.graph.interval(b).is_within(Interval::new(0, 63)) { b } else { by };
                if operator == Operator::ShiftRight {
                    return self.graph.binary(Opcode::Sar, a, by);
                }
                let (is_long, is_something) = (self.graph.differs(by, b), self.graph.differs(a, Node::ZERO));
                let overflows = self.graph.and(is_long, is_something);
                self.fault_if(overflows);
                self.unless_wrapped(Opcode::Shl, a, by)
            }
        }
    }

    fn power(&mut self, base: Node, exponent: Node) -> Node {
        match (self.graph.as_constant(base), self.graph.as_constant(exponent)) {
            (Some(2), _) => self.checked(Operator::ShiftLeft, Node::ONE, exponent),
            (_, Some(times @ 0..=SMALL_EXPONENT)) => {
                (0..times).fold(Node::ONE, |power, _| self.unless_wrapped(Opcode::Mul, power, base))
            }
            _ => {
                let fails = self.graph.binary(Opcode::PowerFails, base, exponent);
                self.fault_if(fails);
                self.graph.binary(Opcode::Power, base, exponent)
            }
        }
    }

    fn unless_wrapped(&mut self, kind: Opcode, a: Node, b: Node) -> Node {
        let result = self.graph.binary(kind, a, b);
        let fits = |a, b| Interval::exact(kind, a, b).is_some();
        if fits(self.graph.interval(a), self.graph.interval(b)) || fits(self.bounds(a), self.bounds(b)) {
            return result;
        }
        let graph = &mut self.graph;
        let wrapped = match kind {
            // The result must lie on the side of `a` that the sign of `b` says.
            Opcode::Add | Opcode::Sub => {
                let has_turned = if kind == Opcode::Add { graph.less(result, a) } else { graph.less(a, result) };
                let is_negative = graph.less(b, Node::ZERO);
                graph.xor(has_turned, is_negative)
            }
            Opcode::Mul => {
                let (high, sign) = (graph.binary(Opcode::MulHigh, a, b), graph.with(Opcode::Sar, result, 63));
                graph.differs(high, sign)
            }
            _ => {
                let undone = graph.binary(Opcode::Sar, result, b);
                graph.differs(undone, a)
            }
        };
        self.fault_if(wrapped);
        result
    }
}
