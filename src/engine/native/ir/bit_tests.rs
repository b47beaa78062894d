//! Joins tests that several bits of one word are clear into one test against a mask, as when a piece needs free cells.

use super::{Graph, Node, Op, Opcode};

/// A flag that holds unless `condition` does and `word` has the bit at `place`.
#[derive(Clone, Copy)]
pub(super) struct ClearBit {
    pub condition: Node,
    pub word: Node,
    pub place: Node,
}

impl Graph {
    pub(super) fn as_clear_bit(&self, flag: Node) -> Option<ClearBit> {
        let is_set = self.negated(flag)?;
        let (a, b) = self.operands_of(Opcode::And, is_set).unwrap_or((Node::TRUE, is_set));
        [(a, b), (b, a)].into_iter().find_map(|(condition, bit)| {
            let (word, place) = self.operands_of(Opcode::Bit, bit).filter(|_| self.is_flag(condition))?;
            Some(ClearBit { condition, word, place })
        })
    }

    /// One flag for each word that the tests read. All of those hold just when all the tests do.
    pub(super) fn join_clear_bits(&mut self, tests: &[ClearBit]) -> Vec<Node> {
        const MAX_WORDS: usize = 8;
        let mut masks: Vec<(Node, Node)> = Vec::new();
        for &test in tests {
            let (mut waiting, mut choices) = (vec![(test.condition, test.word)], 0);
            while let Some((condition, word)) = waiting.pop() {
                // A set of several words picks one of them.
                if let Op::Select(is_first, first, second) = self.op(word)
                    && choices < MAX_WORDS
                {
                    let is_second = self.not(is_first);
                    waiting.extend([(self.and(condition, is_first), first), (self.and(condition, is_second), second)]);
                    choices += 1;
                    continue;
                }
                let bit = self.shl(condition, test.place);
                let mask =
                    masks.extract_if(.., |(known, _)| *known == word).next().map_or(Node::ZERO, |(_, mask)| mask);
                masks.push((word, self.or(mask, bit)));
            }
        }
        let test = |(word, mask)| {
            let shared = self.and(word, mask);
            self.same(shared, Node::ZERO)
        };
        masks.into_iter().map(test).collect()
    }
}
