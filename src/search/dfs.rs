//! Depth-first search, in the order of the recursive one but on a stack of its own, so that any depth is safe.

use super::space::add_cost;
use super::traversal::Traversal;
use super::{Found, Moves, Search, State};

impl<S: State> Search<'_, S> {
    pub(super) fn depth_first(&self, traversal: &mut Traversal<S>) -> Found<(), S> {
        // Each entry is a state yet to try, the cost of getting there, and the number of its parent.
        let mut stack: Vec<_> = self.starts.iter().rev().map(|start| (start.clone(), 0, None)).collect();
        let (mut entered, mut parents) = (Vec::new(), Vec::new());
        let mut moves = Moves::new(true);
        while let Some((state, cost, parent)) = stack.pop() {
            let number = traversal.count() as u32;
            entered.clear();
            entered.push(state);
            parents.clear();
            parents.extend(parent.filter(|_| traversal.keeps_paths()));
            if traversal.enter(&mut entered, &mut parents, cost)?.is_break() {
                break;
            }
            let Some(state) = entered.first() else { continue };
            self.space.expand(&entered, &mut moves)?;
            traversal.moves += moves.to.len();
            if self.space.has_costs() {
                moves.merge_repeats();
            }
            self.meter.budget.grow(&mut stack, moves.to.len())?;
            while let Some(next) = moves.to.pop() {
                stack.push((next, add_cost(cost, moves.cost(moves.to.len()), state)?, Some(number)));
            }
        }
        Ok(())
    }
}
