//! Lowers arithmetic on reals, which are held as their ordinals.

use super::Lowering;
use crate::builtins::Builtin;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Node, Opcode, real};
use crate::vocabulary::Operator;

impl Lowering<'_> {
    pub(super) fn real_arithmetic(&mut self, operator: Operator, a: Node, b: Node) -> Lowered<Node> {
        let opcode = match operator {
            Operator::Add => Opcode::RealAdd,
            Operator::Subtract => Opcode::RealSub,
            Operator::Multiply => Opcode::RealMul,
            Operator::Divide => Opcode::RealDiv,
            _ => return unsupported("this operation on reals"),
        };
        Ok(self.unless_failed(opcode, a, b))
    }

    /// A built-in whose one argument is a real.
    pub(super) fn of_real(&mut self, builtin: Builtin, x: Node) -> Lowered<Node> {
        let opcode = match builtin {
            Builtin::Real => return Ok(x),
            Builtin::Abs => {
                let opposite = self.graph.binary(Opcode::RealSub, Node::ZERO, x);
                return Ok(self.graph.binary(Opcode::Max, x, opposite));
            }
            Builtin::Sqrt => Opcode::RealSqrt,
            Builtin::Floor => Opcode::Floor,
            Builtin::Ceil => Opcode::Ceil,
            Builtin::Round => Opcode::Round,
            _ => return unsupported("this function of a real"),
        };
        Ok(self.unless_failed(opcode, x, Node::ZERO))
    }

    /// The bits of the float, which is how a search takes a real.
    pub(super) fn float_bits(&mut self, ordinal: Node) -> Node {
        let sign = self.graph.with(Opcode::Sar, ordinal, 63);
        let flipped = self.graph.with(Opcode::And, sign, i64::MAX);
        self.graph.xor(ordinal, flipped)
    }

    fn unless_failed(&mut self, opcode: Opcode, a: Node, b: Node) -> Node {
        let result = self.graph.binary(opcode, a, b);
        let has_failed = self.graph.with(Opcode::Eq, result, real::FAILED);
        self.fault_if(has_failed);
        result
    }
}
