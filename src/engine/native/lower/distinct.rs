//! Proves that the moves of one state all lead to different states, which spares a count of paths looking for repeats.
//! That is so if they are the rounds of one loop, and each adds its own item to a set that lacked it.

use super::Lowering;
use super::state::Store;
use crate::engine::native::ir::{Graph, Kind, Node, Step};

impl Lowering<'_> {
    /// Notes the place, less any constant, of each bit that is all that this move changes in its register.
    pub(super) fn note_told(&mut self, first: &Store) {
        let graph = &self.graph;
        let told = self.store.registers.iter().zip(&first.registers).filter_map(|(&new, &old)| {
            let place = graph.single_bit(graph.change(Kind::Or, new, old)?)?;
            let mut clear = self.facts.iter().filter_map(|&fact| graph.operands_of(Kind::Bit, graph.negated(fact)?));
            clear.any(|(bits, at)| at == place && includes(graph, bits, old, 0)).then(|| graph.split(place).0)
        });
        self.told.extend(told);
    }

    /// Of the steps so far, which are those of all the moves.
    pub(super) fn has_distinct_moves(&self) -> bool {
        let mut steps = Step::all(&self.steps);
        steps.retain(|step| matches!(step, Step::Loop(_) | Step::Emit { .. }));
        // Places are taken modulo 64.
        matches!(steps[..], [Step::Loop(looped), Step::Emit { .. }]
            if self.told.contains(&looped.item) && self.graph.interval(looped.item).count() <= 64)
    }
}

/// Whether `bits` has every bit that `part` has.
fn includes(graph: &Graph, bits: Node, part: Node, depth: usize) -> bool {
    const MAX_DEPTH: usize = 4;
    let halves = graph.operands_of(Kind::Or, bits).filter(|_| depth < MAX_DEPTH);
    bits == part || halves.is_some_and(|(a, b)| [a, b].into_iter().any(|half| includes(graph, half, part, depth + 1)))
}
