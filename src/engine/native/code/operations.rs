//! The instructions for each opcode. One that has no short sequence of them is a call of `Opcode::apply`.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::Emitter;
use crate::engine::native::ir::{Interval, Node, Op, Opcode};

impl Emitter<'_> {
    pub fn opposite(&mut self, flag: Node) -> Value {
        if let Op::Binary(kind, a, b) = self.graph.op(flag)
            && let Some(test) = comparison(kind)
        {
            let (a, b) = (self.int(a), self.int(b));
            return self.builder.ins().icmp(test.complement(), a, b);
        }
        let flag = self.value(flag);
        self.builder.ins().bxor_imm_u(flag, 1)
    }

    pub fn binary(&mut self, kind: Opcode, a: Node, b: Node) -> Value {
        if let Opcode::Div | Opcode::Rem = kind
            && self.graph.interval(b).low > 0
        {
            return self.divided(kind, a, b);
        }
        let values = [self.value(a), self.value(b)];
        let stay_bytes =
            matches!(kind, Opcode::And | Opcode::Or | Opcode::Xor) && self.graph.is_flag(a) && self.graph.is_flag(b);
        let [a, b] = values.map(|value| match (self.is_byte(value), stay_bytes) {
            (true, false) => self.builder.ins().uextend(I64, value),
            (false, true) => self.builder.ins().ireduce(I8, value),
            _ => value,
        });
        let ins = self.builder.ins();
        match kind {
            Opcode::Add => ins.iadd(a, b),
            Opcode::Sub => ins.isub(a, b),
            Opcode::Mul => ins.imul(a, b),
            Opcode::MulHigh => ins.smulhi(a, b),
            Opcode::And => ins.band(a, b),
            Opcode::AndNot => ins.band_not(a, b),
            Opcode::Or => ins.bor(a, b),
            Opcode::Xor => ins.bxor(a, b),
            Opcode::Shl => ins.ishl(a, b),
            Opcode::Shr => ins.ushr(a, b),
            Opcode::Sar => ins.sshr(a, b),
            Opcode::RotateRight => ins.rotr(a, b),
            Opcode::Min => ins.smin(a, b),
            Opcode::Max => ins.smax(a, b),
            Opcode::MinUnsigned => ins.umin(a, b),
            Opcode::Popcount => ins.popcnt(a),
            Opcode::TrailingZeros => ins.ctz(a),
            Opcode::Bit => {
                let shifted = ins.ushr(a, b);
                self.builder.ins().band_imm_u(shifted, 1)
            }
            _ => match comparison(kind) {
                Some(test) => ins.icmp(test, a, b),
                None => self.hosted(kind, a, b),
            },
        }
    }

    /// By a positive divisor.
    fn divided(&mut self, kind: Opcode, dividend: Node, divisor: Node) -> Value {
        const HALF_WORD: Interval = Interval::new(0, u32::MAX as i64);
        let (range, a, b) = (self.graph.interval(dividend), self.int(dividend), self.int(divisor));
        let quotient = match self.graph.as_constant(divisor) {
            // For numbers of half a word, the reciprocal rounded up is exact enough.
            Some(divisor @ 2..) if range.is_within(HALF_WORD) && HALF_WORD.holds(divisor) => {
                let reciprocal = self.number((u64::MAX / divisor as u64 + 1) as i64);
                self.builder.ins().umulhi(a, reciprocal)
            }
            _ if range.low >= 0 => self.builder.ins().udiv(a, b),
            // Rounding a negative number down is dividing its complement.
            _ => {
                let sign = self.builder.ins().sshr_imm_u(a, 63);
                let magnitude = self.builder.ins().bxor(a, sign);
                let quotient = self.builder.ins().udiv(magnitude, b);
                self.builder.ins().bxor(quotient, sign)
            }
        };
        if kind == Opcode::Div {
            return quotient;
        }
        let whole = self.builder.ins().imul(quotient, b);
        self.builder.ins().isub(a, whole)
    }

    fn hosted(&mut self, kind: Opcode, a: Value, b: Value) -> Value {
        let apply: extern "C" fn(Opcode, i64, i64) -> i64 = Opcode::apply;
        let (apply, opcode) = (self.number(apply as usize as i64), self.number(kind as i64));
        self.call_host(apply, &[opcode, a, b])
    }
}

fn comparison(kind: Opcode) -> Option<IntCC> {
    match kind {
        Opcode::Eq => Some(IntCC::Equal),
        Opcode::Less => Some(IntCC::SignedLessThan),
        Opcode::LessUnsigned => Some(IntCC::UnsignedLessThan),
        _ => None,
    }
}
