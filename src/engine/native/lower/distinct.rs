//! Proves that the moves of one state all lead to different states, so a count of paths need not look for repeats.
//! That is so if they are the rounds of one loop, and each adds its own item to a set that lacked it.

use super::Lowering;
use super::state::Store;
use crate::engine::native::ir::{Effect, Graph, Node, Opcode};

impl Lowering<'_> {
    /// Notes the place, less any constant, of each bit that is all that this move changes in its register.
    pub(super) fn note_added_bits(&mut self, first: &Store) {
        let graph = &self.graph;
        let added_bits = self.store.registers.iter().zip(&first.registers).filter_map(|(&new, &old)| {
            let place = graph.single_bit(graph.change(Opcode::Or, new, old)?)?;
            let mut clear = self.facts.iter().filter_map(|&fact| graph.operands_of(Opcode::Bit, graph.negated(fact)?));
            clear.any(|(bits, at)| at == place && includes(graph, bits, old, 0)).then(|| graph.split(place).0)
        });
        self.added_bits.extend(added_bits);
    }

    /// Of the effects so far, which are those of all the moves.
    pub(super) fn has_distinct_moves(&self) -> bool {
        let mut steps = Effect::all(&self.effects);
        steps.retain(|step| matches!(step, Effect::Loop(_) | Effect::Emit { .. }));
        // Places are taken modulo 64.
        matches!(steps[..], [Effect::Loop(looped), Effect::Emit { .. }]
            if self.added_bits.contains(&looped.item) && self.graph.interval(looped.item).count() <= 64)
    }
}

/// Whether `bits` has every bit that `part` has.
fn includes(graph: &Graph, bits: Node, part: Node, depth: usize) -> bool {
    const MAX_DEPTH: usize = 4;
    let halves = graph.operands_of(Opcode::Or, bits).filter(|_| depth < MAX_DEPTH);
    bits == part || halves.is_some_and(|(a, b)| [a, b].into_iter().any(|half| includes(graph, half, part, depth + 1)))
}
