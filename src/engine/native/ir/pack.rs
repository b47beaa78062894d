//! Packs small numbers side by side into a word. Those that are bit fields of one word, and all move by the same
//! distance, are moved together by one shift and one mask.

use super::{BitField, Graph, Node, Op, Opcode, low_bits};

/// The word that some bits come from, and how far up they move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Displacement {
    word: Node,
    distance: i64,
    is_negated: bool,
}

impl Graph {
    /// The first code is lowest. Each must fit in `bits` bits, and all in a word.
    pub fn pack(&mut self, codes: &[Node], bits: u32) -> Node {
        let (mut fields, mut terms) = (Vec::new(), Vec::new());
        for (&code, place) in codes.iter().zip((0..).map(|index| index * i64::from(bits))) {
            let negated = self.negated(code).filter(|_| bits == 1);
            match self.as_bits(negated.unwrap_or(code)) {
                Some((word, shift, width)) => {
                    let displacement = Displacement { word, distance: place - shift, is_negated: negated.is_some() };
                    fields.push((displacement, low_bits(width.min(bits)) << place, code, place));
                }
                None => terms.push(self.with(Opcode::Shl, code, place)),
            }
        }
        fields.sort_unstable();
        for same in fields.chunk_by(|a, b| a.0 == b.0) {
            if let [(_, _, code, place)] = *same {
                terms.push(self.with(Opcode::Shl, code, place));
                continue;
            }
            let Displacement { word, distance, is_negated } = same[0].0;
            let mask = same.iter().fold(0, |mask, field| mask | field.1);
            let moved = self.with(if distance < 0 { Opcode::Shr } else { Opcode::Shl }, word, distance.abs());
            let kept = self.with(Opcode::And, moved, mask);
            terms.push(self.with(Opcode::Xor, kept, if is_negated { mask } else { 0 }));
        }
        self.join(Opcode::Or, Node::ZERO, terms)
    }

    /// A node as some bits of a word: that word, their shift and their number.
    fn as_bits(&mut self, node: Node) -> Option<(Node, i64, u32)> {
        let shifted = |node| {
            let (word, by) = self.operands_of(Opcode::Shr, node)?;
            Some((word, self.as_constant(by)? & 63))
        };
        match self.op(node) {
            Op::Field(field) => {
                Some((self.field(BitField { shift: 0, bits: 64, ..field }, -1), field.shift.into(), field.bits))
            }
            Op::Binary(Opcode::And, bits, mask) => {
                let mask = self.as_constant(mask).filter(|&mask| mask == low_bits(mask.count_ones()))?;
                let (word, shift) = shifted(bits).unwrap_or((bits, 0));
                Some((word, shift, mask.count_ones()))
            }
            _ => shifted(node).map(|(word, shift)| (word, shift, 64 - shift as u32)),
        }
    }
}
