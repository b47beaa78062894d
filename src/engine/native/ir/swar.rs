//! SWAR comparison: one subtraction tests a number against several equally wide fields of a word.

use super::{BitField, Graph, Interval, Node, Op, Opcode, low_bits};

/// Fewer tests than this are as quick one by one.
const WORTH_JOINING: usize = 3;

/// Tests that agree in all of this are of fields that do not overlap.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FieldShape {
    number: Node,
    word: u32,
    bits: u32,
    alignment: u32,
}

impl Graph {
    /// Flags that each stand for the conjunction of some of these, with those that they stand for.
    pub(super) fn join_inequalities(&mut self, flags: impl Iterator<Item = Node>) -> Vec<(Node, Vec<Node>)> {
        let mut tests: Vec<_> = flags.flat_map(|flag| self.as_inequalities(flag)).collect();
        tests.sort_unstable();
        let join = |alike: &[(FieldShape, u32, Node)]| {
            let ones = alike.iter().fold(0, |ones, &(_, shift, _)| ones | 1 << shift);
            let FieldShape { number, word, bits, .. } = alike[0].0;
            let word = self.field(BitField { word, shift: 0, bits: 64 }, -1);
            let matches = self.matches(word, number, ones, bits);
            (self.with(Opcode::Eq, matches, 0), alike.iter().map(|&(.., flag)| flag).collect())
        };
        tests.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() >= WORTH_JOINING).map(join).collect()
    }

    /// The ways to read a flag as "this field is not that number", each with the field's shift. A test against a constant
    /// is left to become part of a table.
    fn as_inequalities(&self, flag: Node) -> impl Iterator<Item = (FieldShape, u32, Node)> {
        let sides = self.negated(flag).and_then(|same| self.operands_of(Opcode::Eq, same));
        sides.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).filter_map(move |(item, number)| {
            let Op::Field(BitField { word, shift, bits }) = self.op(item) else { return None };
            let fits = self.interval(number).is_within(Interval::new(0, low_bits(bits)));
            let likeness = FieldShape { number, word, bits, alignment: shift % bits };
            (fits && self.as_constant(number).is_none()).then_some((likeness, shift, flag))
        })
    }

    /// Of the fields of a word that start at the bits of `ones`, the top bit of the first that holds `number` and of none
    /// before it; 0 if there is none. The number must fit a field.
    pub fn matches(&mut self, word: Node, number: Node, ones: i64, bits: u32) -> Node {
        let pattern = self.with(Opcode::Mul, number, ones);
        let differences = self.xor(word, pattern);
        // Taking 1 from a field turns its top bit on only if it is 0, or one below it has borrowed.
        let borrowed = self.with(Opcode::Sub, differences, ones);
        let zeros = self.without(borrowed, differences);
        self.with(Opcode::And, zeros, ones << (bits - 1))
    }
}
