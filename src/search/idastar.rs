//! Iterative-deepening A*: walks the tree of paths under a rising bound on cost plus estimate, remembering few states.
//!
//! It never steps straight back, but may go round longer cycles for as long as the bound lets it. So that it ends on
//! every small space, solvable or not, A* is tried between rounds with a thousandth of the work done so far.

use super::round::Round;
use super::subtrees::{TreeLevel, WalkStop};
use super::{Found, Path, Search, State, Trace, Within, retain_flagged};
use crate::vocabulary::Strategy;

const WORK_A_TRIAL_NODE: usize = 1024;
const MAX_TRIAL_NODES: usize = 1 << 20;

/// Gives a cheapest path or that there is none, unless telling would take more than so many nodes.
type Astar<'a, S> = dyn Fn(usize) -> Found<Option<Option<Path<S>>>, S> + 'a;

impl<S: State> Search<'_, S> {
    pub(super) fn idastar(&self, trace: Trace) -> Found<Option<Path<S>>, S> {
        self.idastar_with(&|max_nodes| self.astar_to_first(max_nodes, trace))
    }

    /// Like [`Search::astar`], but if every move costs 1 and any of the path is wanted, it is the first of the
    /// cheapest, as that of a round is. Breadth-first search finds it among the states whose estimates allow the cost.
    pub(super) fn astar_to_first(&self, max_nodes: usize, trace: Trace) -> Found<Option<Option<Path<S>>>, S> {
        let found = self.astar(max_nodes)?;
        let Some(Some(path)) = &found else { return Ok(found) };
        if trace == Trace::Nothing || self.space.has_costs() || self.within == Within::Deadline {
            return Ok(found);
        }
        let pruned = Search { within: Within::Estimated(path.cost()), ..*self };
        // Only an estimate that is too high can hide every cheapest path.
        let Some((cost, states)) = pruned.reach_goal(Strategy::Bfs, Trace::Path)? else { return Ok(found) };
        Ok(Some(Some(Path { states, costs: (0..=cost).collect() })))
    }

    pub(super) fn idastar_with(&self, astar: &Astar<S>) -> Found<Option<Path<S>>, S> {
        let (mut starts, mut deadlines, within) = (self.starts.to_vec(), Vec::new(), self.within);
        within.read(self.space, &starts, &mut deadlines)?;
        retain_flagged(&mut starts, &deadlines.iter().map(|&deadline| deadline >= 0).collect::<Vec<_>>());
        let (mut bound, mut work, mut tried) = (0, 0, 0);
        loop {
            // A root is its own parent.
            let (costs, parents) = (vec![0; starts.len()], (0..starts.len() as u32).collect());
            let roots = TreeLevel { states: starts.clone(), costs, parents };
            // Paths that part in the top of the tree and meet below it are walked twice, so the top grows with the
            // work.
            let top_size = (work / 2).clamp(self.tuning.top_sizes[0], self.tuning.top_sizes[1]);
            let begin = |part| Round::new(bound, within, part, top_size);
            let rounds = match self.walk_tree(roots, top_size, &begin, |round| (round.work, round.beyond)) {
                Ok(rounds) => rounds,
                Err(WalkStop::Goal(path)) => return Ok(Some(path)),
                Err(WalkStop::GaveUp) => {
                    self.meter
                        .note_method("A* took over, as the paths grew too long or went round moves that cost nothing");
                    return Ok(astar(usize::MAX)?.flatten());
                }
                Err(WalkStop::Failed(error)) => return Err(error),
            };
            work += rounds.iter().map(|&(work, _)| work).sum::<usize>();
            let next = rounds.iter().filter_map(|&(_, beyond)| beyond).min();
            let Some(next) = next.filter(|&next| !within.is_past(next)) else { return Ok(None) };
            bound = next;
            let trial = (work / WORK_A_TRIAL_NODE).min(MAX_TRIAL_NODES);
            if trial > 2 * tried {
                tried = trial;
                if let Some(answer) = astar(trial)? {
                    self.meter.note_method("A* ended it, in one of the small trials between rounds");
                    return Ok(answer);
                }
            }
        }
    }
}
