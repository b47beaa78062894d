//! Breadth-first search, a layer at a time. States are entered by start and then by the order of the moves, so the
//! first goal met ends the first of the paths with the fewest moves.

use super::traversal::Traversal;
use super::{BATCH, Found, Moves, Search, State};

impl<S: State> Search<'_, S> {
    pub(super) fn breadth_first(&self, traversal: &mut Traversal<S>) -> Found<(), S> {
        let mut layer = self.starts.to_vec();
        if traversal.enter(&mut layer, &mut Vec::new(), 0)?.is_break() {
            return Ok(());
        }
        let mut next = Vec::new();
        let mut moves = Moves::of_traversal(traversal.keeps_paths());
        let mut depth = 1;
        while !layer.is_empty() && !self.within.is_past(depth) {
            let numbers = (traversal.count() - layer.len()..).step_by(BATCH);
            for (batch, first) in layer.chunks(BATCH).zip(numbers) {
                let expanded = self.space.expand(batch, &mut moves);
                traversal.moves += moves.to.len();
                if moves.wants_origins {
                    moves.origins.iter_mut().for_each(|origin| *origin += first as u32);
                } else {
                    moves.origins.clear();
                }
                if traversal.enter(&mut moves.to, &mut moves.origins, depth)?.is_break() {
                    return Ok(());
                }
                expanded?;
                self.meter.budget.grow(&mut next, moves.to.len())?;
                next.append(&mut moves.to);
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
            depth += 1;
        }
        Ok(())
    }
}
