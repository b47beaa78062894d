//! Lists the paths of a space that is known to hold no cycle. Only the states on a path to a goal are kept, which in a
//! search by backtracking are few of those met.

use super::state_index::StateIndex;
use super::{BATCH, Cost, Found, Moves, Search, State, StateQuery};

/// Paths from their ends backwards, each with the index of the state that it starts from.
type Tails = Vec<(usize, Vec<u32>)>;

impl<S: State> Search<'_, S> {
    /// As indexes into a list of states, by start and then by the order of the moves. `count_tree` must have ended,
    /// which bounds the depth too.
    pub(super) fn list_tree(&self) -> Found<(Vec<Vec<u32>>, Vec<S>), S> {
        let mut kept = StateIndex::new();
        let mut routes: Vec<_> = self.tails(self.starts, 0, &mut kept)?.into_iter().map(|(_, tail)| tail).collect();
        routes.iter_mut().for_each(|route| route.reverse());
        Ok((routes, kept.into_states()))
    }

    /// It adds to `kept` the states that lie on them.
    fn tails(&self, states: &[S], depth: Cost, kept: &mut StateIndex<S>) -> Found<Tails, S> {
        let (mut tails, mut flags, mut moves) = (Tails::new(), Vec::new(), Moves::new(true));
        for (batch, first) in states.chunks(BATCH).zip((0..).step_by(BATCH)) {
            self.meter.tick(0, 0, depth)?;
            self.space.read(StateQuery::Goal, batch, &mut flags)?;
            let (goals, open): (Vec<_>, Vec<_>) = (0..batch.len()).partition(|&index| flags[index] != 0);
            self.space.expand(&open.iter().map(|&index| batch[index].clone()).collect::<Vec<_>>(), &mut moves)?;
            moves.merge_if_needed(self.space);
            let mut found = self.tails(&moves.to, depth + 1, kept)?;
            found.iter_mut().for_each(|(child, _)| *child = open[moves.origins[*child] as usize]);
            found.extend(goals.into_iter().map(|index| (index, Vec::new())));
            found.sort_by_key(|&(index, _)| index);
            let (heads, mut numbers): (Vec<_>, _) =
                (found.iter().map(|tail| batch[tail.0].clone()).collect(), Vec::new());
            kept.insert(&heads, &mut numbers, self.meter.budget)?;
            for ((index, mut tail), number) in found.into_iter().zip(numbers) {
                tail.push(number);
                tails.push((first + index, tail));
            }
        }
        Ok(tails)
    }
}
