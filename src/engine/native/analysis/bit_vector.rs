//! The IR's operations as circuits over 64 bits.

use std::array::from_fn;

use super::circuit::{Bit, Circuit};
use crate::engine::native::ir::{Interval, Opcode};
use crate::search::improve::{Proved, Unproved, Work};

/// An operation without a circuit of its own is tabulated, if its operands have at most this many unknown bits.
const MAX_TABULATED_BITS: usize = 18;
/// The work of one operation on words, besides that of its gates.
const WORD_WORK: Work = 200;
/// That of one row of a table.
const ROW_WORK: Work = 20;

/// The lowest bit comes first.
pub type BitVector = [Bit; 64];

pub fn constant(value: i64) -> BitVector {
    from_fn(|bit| Bit::of(value >> bit & 1 == 1))
}

pub fn as_constant(word: &BitVector) -> Option<i64> {
    word.iter().rev().try_fold(0, |value, bit| Some(value << 1 | i64::from(bit.constant()?)))
}

/// Some bits of a word, as a number.
pub fn slice(word: &BitVector, shift: u32, bits: u32) -> BitVector {
    from_fn(|bit| word.get(shift as usize + bit).copied().filter(|_| bit < bits as usize).unwrap_or(Bit::FALSE))
}

/// A word whose value is known to lie in an interval, with its upper bits replaced by the sign that they equal.
pub fn narrowed(mut word: BitVector, interval: Interval) -> BitVector {
    let width = |value: i64| 64 - (if value < 0 { !value } else { value }).leading_zeros() as usize;
    let width = width(interval.low).max(width(interval.high));
    let sign = if interval.low >= 0 { Bit::FALSE } else { word[width] };
    word[width..].fill(sign);
    word
}

fn flag(bit: Bit) -> BitVector {
    from_fn(|index| if index == 0 { bit } else { Bit::FALSE })
}

impl Circuit<'_> {
    pub fn apply(&mut self, opcode: Opcode, a: &BitVector, b: &BitVector) -> Proved<BitVector> {
        self.charge(WORD_WORK)?;
        if let (Some(a), Some(b)) = (as_constant(a), as_constant(b)) {
            return Ok(constant(opcode.apply(a, b)));
        }
        let or_zero = |word: &BitVector, bit: usize| word.get(bit).copied().unwrap_or(Bit::FALSE);
        Ok(match opcode {
            Opcode::Add => self.add(a, b, Bit::FALSE),
            Opcode::Sub => self.add(a, &b.map(|bit| !bit), Bit::TRUE),
            Opcode::Mul => self.multiply(a, b)?,
            Opcode::And => from_fn(|bit| self.and(a[bit], b[bit])),
            Opcode::AndNot => from_fn(|bit| self.and(a[bit], !b[bit])),
            Opcode::Or => from_fn(|bit| self.or(a[bit], b[bit])),
            Opcode::Xor => from_fn(|bit| self.xor(a[bit], b[bit])),
            Opcode::Shl => self.shift(a, b, |word, bit, by| or_zero(word, bit.wrapping_sub(by))),
            Opcode::Shr => self.shift(a, b, |word, bit, by| or_zero(word, bit + by)),
            Opcode::Sar => self.shift(a, b, |word, bit, by| word[(bit + by).min(63)]),
            Opcode::RotateRight => self.shift(a, b, |word, bit, by| word[(bit + by) % 64]),
            Opcode::Bit => flag(self.apply(Opcode::Shr, a, b)?[0]),
            Opcode::Eq => flag(self.equal(a, b)),
            Opcode::Less => flag(self.less(a, b, true)),
            Opcode::LessUnsigned => flag(self.less(a, b, false)),
            Opcode::Min | Opcode::Max | Opcode::MinUnsigned => {
                let is_less = self.less(a, b, opcode != Opcode::MinUnsigned);
                self.select(is_less.negated_if(opcode == Opcode::Max), a, b)
            }
            Opcode::Popcount => a
                .iter()
                .filter(|&&bit| bit != Bit::FALSE)
                .fold(constant(0), |count, &bit| narrowed(self.add(&count, &constant(0), bit), Interval::new(0, 64))),
            Opcode::TrailingZeros => {
                (0..64).rev().fold(constant(64), |later, bit| self.select(a[bit], &constant(bit as i64), &later))
            }
            _ => self.tabulate([a, b], &|[a, b]| opcode.apply(a, b))?,
        })
    }

    pub fn select(&mut self, condition: Bit, then: &BitVector, otherwise: &BitVector) -> BitVector {
        match condition.constant() {
            Some(holds) => *[otherwise, then][usize::from(holds)],
            None => from_fn(|bit| self.mux(condition, then[bit], otherwise[bit])),
        }
    }

    pub fn equal(&mut self, a: &[Bit], b: &[Bit]) -> Bit {
        if a.iter().zip(b).any(|(&a, &b)| a == !b) {
            return Bit::FALSE;
        }
        a.iter().zip(b).fold(Bit::TRUE, |so_far, (&a, &b)| {
            let differs = self.xor(a, b);
            self.and(so_far, !differs)
        })
    }

    pub fn less(&mut self, a: &BitVector, b: &BitVector, is_signed: bool) -> Bit {
        (0..64).fold(Bit::FALSE, |below, bit| {
            let differs = self.xor(a[bit], b[bit]);
            self.mux(differs, if is_signed && bit == 63 { a[bit] } else { b[bit] }, below)
        })
    }

    fn add(&mut self, a: &BitVector, b: &BitVector, mut carry: Bit) -> BitVector {
        from_fn(|bit| {
            let (low, high) = (a[bit].min(b[bit]), a[bit].max(b[bit]));
            let differs = self.xor(low, high);
            let sum = self.xor(differs, carry);
            carry = match carry.constant() {
                Some(false) => self.and(low, high),
                Some(true) => self.or(low, high),
                None => self.mux(differs, carry, low),
            };
            sum
        })
    }

    fn multiply(&mut self, a: &BitVector, b: &BitVector) -> Proved<BitVector> {
        let terms = |word: &BitVector| word.iter().filter(|&&bit| bit != Bit::FALSE).count();
        let (many, few) = if terms(a) < terms(b) { (b, a) } else { (a, b) };
        (0..64).filter(|&by| few[by] != Bit::FALSE).try_fold(constant(0), |sum, by| {
            self.charge(WORD_WORK)?;
            let term = from_fn(|bit| if bit < by { Bit::FALSE } else { self.and(many[bit - by], few[by]) });
            Ok(self.add(&sum, &term, Bit::FALSE))
        })
    }

    /// A barrel shifter. `moved` gives one bit of a word that is shifted by a constant.
    fn shift(
        &mut self,
        word: &BitVector,
        by: &BitVector,
        moved: impl Fn(&BitVector, usize, usize) -> Bit,
    ) -> BitVector {
        let stages = (0..6).filter(|&stage| by[stage] != Bit::FALSE);
        stages.fold(*word, |word, stage| self.select(by[stage], &from_fn(|bit| moved(&word, bit, 1 << stage)), &word))
    }

    /// Any function of two words, as a tree of multiplexers over their unknown bits.
    pub fn tabulate(&mut self, operands: [&BitVector; 2], function: &dyn Fn([i64; 2]) -> i64) -> Proved<BitVector> {
        let bits = operands.iter().flat_map(|word| word.iter());
        let mut unknown: Vec<_> = bits.map(|bit| bit.positive()).filter(|&bit| bit != Bit::FALSE).collect();
        unknown.sort_unstable();
        unknown.dedup();
        if unknown.len() > MAX_TABULATED_BITS {
            return Err(Unproved::Never("the rules have arithmetic or a table that is too large to prove anything of"));
        }
        self.charge(WORD_WORK + (ROW_WORK << unknown.len()))?;
        let mask = |word: &BitVector, test: &dyn Fn(Bit) -> bool| {
            word.iter().rev().fold(0, |mask, &bit| mask << 1 | i64::from(test(bit)))
        };
        // The operands under each assignment. The first unknown bit changes fastest.
        let mut rows = vec![operands.map(|word| mask(word, &Bit::is_negated))];
        for &input in &unknown {
            let flips = operands.map(|word| mask(word, &|bit| bit.positive() == input));
            let flipped: Vec<_> = rows.iter().map(|row| from_fn(|index| row[index] ^ flips[index])).collect();
            rows.extend(flipped);
        }
        let values: Vec<_> = rows.into_iter().map(function).collect();
        let varying = values.iter().fold(0, |varying, value| varying | value ^ values[0]);
        let mut word = constant(values[0]);
        for bit in (0..64).filter(|bit| varying >> bit & 1 == 1) {
            let mut tree: Vec<_> = values.iter().map(|value| Bit::of(value >> bit & 1 == 1)).collect();
            for &input in &unknown {
                tree = tree.chunks(2).map(|pair| self.mux(input, pair[1], pair[0])).collect();
            }
            word[bit] = tree[0];
            self.charge(values.len() as Work)?;
        }
        Ok(word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;
    use crate::search::improve::Allowance;

    #[test]
    fn each_circuit_computes_its_operation() {
        use Opcode::*;
        let wide = [Add, Sub, Mul, And, AndNot, Or, Xor, Shl, Shr, Sar, RotateRight, Bit, Min, Max, MinUnsigned];
        let wide = wide.into_iter().chain([Eq, Less, LessUnsigned, Popcount, TrailingZeros]).map(|opcode| (opcode, 63));
        let (budget, mut rng) = (Budget::default(), fastrand::Rng::with_seed(1));
        for (opcode, bits) in wide.chain([MulHigh, Div, Rem, Power, Gcd].map(|opcode| (opcode, 3))) {
            for _ in 0..12 {
                let mut circuit = Circuit::new(Allowance { work: Work::MAX - 1, budget: &budget });
                let mut given = Vec::new();
                let [(a, a_bits), (b, b_bits)] = [0; 2].map(|_| {
                    let bits = rng.u32(0..=bits);
                    let interval = Interval::new(-1 << bits, !(-1 << bits));
                    let (value, is_known) = (rng.i64(interval.low..=interval.high), [rng.u64(..), 0][rng.usize(..2)]);
                    let unknown = |bit: usize| is_known >> bit & 1 == 0;
                    let word = from_fn(|bit| if unknown(bit) { circuit.input() } else { constant(value)[bit] });
                    let word = narrowed(word, interval);
                    given.push(circuit.equal(&word, &constant(value)));
                    (value, word)
                });
                let result = circuit.apply(opcode, &a_bits, &b_bits).ok().unwrap();
                let is_right = circuit.equal(&result, &constant(opcode.apply(a, b)));
                let can_be = |circuit: &mut Circuit, bit| circuit.is_satisfiable(&[given[0], given[1], bit]).ok();
                let answers = [can_be(&mut circuit, is_right), can_be(&mut circuit, !is_right)];
                assert_eq!(answers, [Some(true), Some(false)], "{opcode:?} of {a} and {b}");
            }
        }
    }
}
