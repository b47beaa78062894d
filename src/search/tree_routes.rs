//! Lists the paths of a space that is known to hold no cycle. Only the states on a path to a goal are kept, which in a
//! search by backtracking are few of those met.

use super::{BATCH, Cost, Found, Moves, Search, State, StateQuery};

/// Paths from their ends backwards, each with the index of the state that it starts from.
type Tails<S> = Vec<(usize, Vec<S>)>;

impl<S: State> Search<'_, S> {
    /// By start and then by the order of the moves. `count_tree` must have ended, which bounds the depth too.
    pub(super) fn list_tree(&self) -> Found<Vec<Vec<S>>, S> {
        let mut routes: Vec<_> = self.tails(self.starts, 0)?.into_iter().map(|(_, tail)| tail).collect();
        routes.iter_mut().for_each(|route| route.reverse());
        Ok(routes)
    }

    fn tails(&self, states: &[S], depth: Cost) -> Found<Tails<S>, S> {
        let (mut tails, mut flags, mut moves) = (Tails::new(), Vec::new(), Moves::new(true));
        for (batch, first) in states.chunks(BATCH).zip((0..).step_by(BATCH)) {
            self.meter.tick(0, 0, depth)?;
            self.space.read(StateQuery::Goal, batch, &mut flags)?;
            let (goals, open): (Vec<_>, Vec<_>) =
                (first..first + batch.len()).partition(|&index| flags[index - first] != 0);
            tails.extend(goals.into_iter().map(|index| (index, vec![states[index].clone()])));
            self.space.expand(&open.iter().map(|&index| states[index].clone()).collect::<Vec<_>>(), &mut moves)?;
            moves.merge_if_needed(self.space);
            for (child, mut tail) in self.tails(&moves.to, depth + 1)? {
                let index = open[moves.origins[child] as usize];
                tail.push(states[index].clone());
                tails.push((index, tail));
            }
        }
        tails.sort_by_key(|&(index, _)| index);
        Ok(tails)
    }
}
