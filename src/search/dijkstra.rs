//! Dijkstra's search. A state is queued once for each move into it and entered the first time that it leaves the
//! queue, so no table of costs is kept. Ties leave in the order in which they came, as in breadth-first search.

use super::buckets::Buckets;
use super::space::add_cost;
use super::traversal::Traversal;
use super::{BATCH, Cost, Found, Moves, Search, State};

impl<S: State> Search<'_, S> {
    pub(super) fn cheapest_first(&self, traversal: &mut Traversal<S>) -> Found<(), S> {
        let mut queue = Queue {
            states: Buckets::new(),
            parents: Buckets::new(),
            moves: Moves::of_traversal(traversal.keeps_paths()),
        };
        let (mut cheapest, mut their_parents) = (self.starts.to_vec(), Vec::new());
        let (mut batch, mut parents) = (Vec::new(), Vec::new());
        let mut cost = 0;
        loop {
            // Many are repeats, so more than a batch is taken.
            for (index, states) in cheapest.chunks(2 * BATCH).enumerate() {
                batch.clear();
                batch.extend_from_slice(states);
                parents.clear();
                parents.extend(their_parents.iter().skip(index * 2 * BATCH).take(states.len()));
                let first = traversal.count();
                if traversal.enter(&mut batch, &mut parents, cost)?.is_break() {
                    return Ok(());
                }
                traversal.moves += self.queue_moves(&batch, first, cost, &mut queue)?;
            }
            queue.parents.pop(&mut their_parents);
            match queue.states.pop(&mut cheapest) {
                Some(next) if !self.within.is_past(next) => cost = next,
                _ => return Ok(()),
            }
        }
    }

    /// It gives the number of moves.
    fn queue_moves(&self, batch: &[S], first: usize, cost: Cost, queue: &mut Queue<S>) -> Found<usize, S> {
        let moves = &mut queue.moves;
        if batch.is_empty() {
            return Ok(0);
        }
        self.space.expand(batch, moves)?;
        moves.costs.resize(moves.to.len(), 1);
        if moves.costs.iter().fold(0, |any, step| any | cost.wrapping_add(*step)) < 0 {
            (moves.wants_origins, moves.scanned) = (true, None);
            self.space.expand(batch, moves)?;
            for (index, &origin) in moves.origins.iter().enumerate() {
                add_cost(cost, moves.cost(index), &batch[origin as usize])?;
            }
        }
        if moves.wants_origins {
            moves.origins.iter_mut().for_each(|origin| *origin += first as u32);
            queue.parents.push_steps(&moves.costs, &moves.origins);
        }
        queue.states.push_steps(&moves.costs, &moves.to);
        Ok(moves.costs.len())
    }
}

/// The two queues are filled and emptied in step, but that of the parents only if paths are kept.
struct Queue<S> {
    states: Buckets<S>,
    parents: Buckets<u32>,
    moves: Moves<S>,
}
