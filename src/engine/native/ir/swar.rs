//! SWAR comparison: one subtraction tests a number against several equally wide fields of a word.

use super::{Graph, Node, Opcode};

impl Graph {
    /// Of the fields of a word that start at the bits of `ones`, the top bit of the first that holds `number` and of
    /// none before it; 0 if there is none. The number must fit a field.
    pub fn matches(&mut self, word: Node, number: Node, ones: i64, bits: u32) -> Node {
        let pattern = self.with(Opcode::Mul, number, ones);
        let differences = self.xor(word, pattern);
        // Taking 1 from a field turns its top bit on only if it is 0, or one below it has borrowed.
        let borrowed = self.with(Opcode::Sub, differences, ones);
        let zeros = self.without(borrowed, differences);
        self.with(Opcode::And, zeros, ones << (bits - 1))
    }
}
