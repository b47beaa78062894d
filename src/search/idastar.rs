//! Iterative-deepening A*: walks the tree of paths under a rising bound on cost plus estimate, remembering few states.
//!
//! It never steps straight back, but may go round longer cycles for as long as the bound lets it. So that it ends on every
//! small space, solvable or not, A* is tried between rounds with a thousandth of the work done so far.

use std::hint::select_unpredictable;

use super::recent::Recent;
use super::space::{add_cost, first_goal};
use super::subtrees::{Descent, Ending, Level, Nodes, Step};
use super::{Cost, Found, Moves, Path, Reading, Search, Space, State, Within};

const WORK_A_TRIAL_NODE: usize = 1024;
const MOST_TRIAL_NODES: usize = 1 << 20;
/// A path longer than this is most likely going round a cycle that costs nothing, and A* takes over.
const MOST_DEPTH: usize = 2000;
/// So is one that has this many more moves than it costs.
const MOST_FREE_MOVES: usize = 64;

impl<S: State> Search<'_, S> {
    pub(super) fn idastar(&self) -> Found<Option<Path<S>>, S> {
        let (mut bound, mut work, mut tried) = (0, 0, 0);
        loop {
            let within = self.within;
            let begin = || Round::new(bound, within);
            let count = self.starts.len();
            let mut roots = Level { states: self.starts.to_vec(), costs: vec![0; count], parents: vec![0; count] };
            let mut first = begin();
            first.prune(self.space, &mut roots)?;
            let rounds = match self.walk_tree(roots, &begin, |round| (round.work, round.beyond)) {
                Ok(rounds) => rounds,
                Err(Ending::Goal(path)) => return Ok(Some(path)),
                Err(Ending::GaveUp) => return Ok(self.astar(usize::MAX)?.flatten()),
                Err(Ending::Halt(halt)) => return Err(halt),
            };
            work += rounds.iter().map(|&(work, _)| work).sum::<usize>();
            let beyond = rounds.iter().fold(first.beyond, |least, &(_, beyond)| least.min(beyond));
            let Ok(next) = Cost::try_from(beyond) else { return Ok(None) };
            bound = next;
            let trial = (work / WORK_A_TRIAL_NODE).min(MOST_TRIAL_NODES);
            if trial > 2 * tried {
                tried = trial;
                if let Some(answer) = self.astar(trial)? {
                    return Ok(answer);
                }
            }
        }
    }
}

/// The walk of one subtree under one bound.
struct Round<S> {
    bound: Cost,
    within: Within,
    /// The least cost plus estimate that was over the bound; above any cost if none was.
    beyond: u64,
    work: usize,
    moves: Moves<S>,
    values: Vec<i64>,
    recent: Recent<S>,
}

impl<S: State> Round<S> {
    fn new(bound: Cost, within: Within) -> Self {
        Self {
            bound,
            within,
            beyond: u64::MAX,
            work: 0,
            moves: Moves::new(true),
            values: Vec::new(),
            recent: Recent::new(),
        }
    }

    /// Drops the nodes that are late or over the bound.
    fn prune(&mut self, space: &dyn Space<State = S>, nodes: &mut Level<S>) -> Found<(), S> {
        if self.within != Within::Unbounded {
            self.within.read(space, &nodes.states, &mut self.values)?;
            keep(nodes, &self.values, |_, cost, deadline| cost <= deadline);
        }
        space.read(Reading::Estimate, &nodes.states, &mut self.values)?;
        let (bound, mut beyond) = (self.bound as u64, self.beyond);
        keep(nodes, &self.values, |_, cost, estimate| {
            let total = (cost as u64 + estimate.max(0) as u64).min(Cost::MAX as u64);
            beyond = beyond.min(select_unpredictable(total > bound, total, u64::MAX));
            total <= bound
        });
        self.beyond = beyond;
        // What is remembered depends on how states are packed. With unit costs, that cannot change the path found.
        if !space.has_costs() {
            self.recent.expect(&nodes.states);
            keep(nodes, &self.values[..nodes.states.len()], |state, cost, _| self.recent.is_new(state, cost));
        }
        Ok(())
    }
}

impl<S: State> Descent<S> for Round<S> {
    fn step(&mut self, nodes: Nodes<S>, children: &mut Level<S>) -> Found<Step, S> {
        let Nodes { space, level, range, above, depth } = nodes;
        let states = &level.states[range.clone()];
        if let Some(index) = first_goal(space, states, &mut self.values)? {
            return Ok(Step::Goal(range.start + index));
        }
        if depth > MOST_DEPTH || depth.saturating_sub(MOST_FREE_MOVES) as Cost > level.costs[range.start] {
            return Ok(Step::GiveUp);
        }
        self.work += states.len();
        space.expand(states, &mut self.moves)?;
        let moves = &mut self.moves;
        moves.costs.resize(moves.to.len(), 1);
        let count = moves.to.len();
        let (to, costs, origins) = (&mut moves.to[..], &mut moves.costs[..count], &mut moves.origins[..count]);
        let mut kept = 0;
        for index in 0..count {
            let (next, origin) = (to[index].clone(), range.start + origins[index] as usize);
            let goes_back = above.is_some_and(|above| above.states[level.parents[origin] as usize] == next);
            let cost = add_cost(level.costs[origin], costs[index], &level.states[origin])?;
            (to[kept], costs[kept], origins[kept]) = (next, cost, origin as u32);
            kept += usize::from(!goes_back);
        }
        std::mem::swap(&mut children.states, &mut moves.to);
        std::mem::swap(&mut children.costs, &mut moves.costs);
        std::mem::swap(&mut children.parents, &mut moves.origins);
        truncate(children, kept);
        self.prune(space, children).map(|()| Step::Descend)
    }
}

/// Keeps the nodes whose cost and value pass, without a branch on the test.
#[inline(always)]
fn keep<S: State>(nodes: &mut Level<S>, values: &[i64], mut passes: impl FnMut(&S, Cost, i64) -> bool) {
    let count = values.len();
    let (states, costs, parents) = (&mut nodes.states[..count], &mut nodes.costs[..count], &mut nodes.parents[..count]);
    let mut kept = 0;
    for (index, &value) in values.iter().enumerate() {
        let (state, cost) = (states[index].clone(), costs[index]);
        let is_kept = passes(&state, cost, value);
        (states[kept], costs[kept], parents[kept]) = (state, cost, parents[index]);
        kept += usize::from(is_kept);
    }
    truncate(nodes, kept);
}

fn truncate<S>(nodes: &mut Level<S>, len: usize) {
    nodes.states.truncate(len);
    nodes.costs.truncate(len);
    nodes.parents.truncate(len);
}
