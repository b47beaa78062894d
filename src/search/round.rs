//! One round of IDA* in one subtree: which children are worth going on to under a bound on cost plus estimate.

use super::recent::Recent;
use super::seen::compact;
use super::space::{add_cost, first_goal};
use super::subtrees::{Descent, Level, Nodes, Step};
use super::{Cost, Found, Moves, Reading, Space, State, Within, retain_flagged};
use crate::machine::widest;

/// A path longer than this is most likely going round a cycle that costs nothing, and A* takes over.
const MOST_DEPTH: usize = 2000;
/// So is one that has this many more moves than it costs.
const MOST_FREE_MOVES: usize = 64;

pub(super) struct Round<S> {
    bound: Cost,
    within: Within,
    /// The least cost plus estimate that was over the bound.
    pub beyond: Option<Cost>,
    pub work: usize,
    moves: Moves<S>,
    values: Vec<i64>,
    /// The indexes of the moves that keep to the bound.
    promising: Vec<u32>,
    recent: Recent<S>,
}

impl<S: State> Round<S> {
    pub fn new(bound: Cost, within: Within) -> Self {
        let (moves, values, promising, recent) = (Moves::new(true), Vec::new(), Vec::new(), Recent::new());
        Self { bound, within, beyond: None, work: 0, moves, values, promising, recent }
    }

    /// Makes each move's cost the total from the start, and drops those that come too late.
    fn total_costs(&mut self, space: &dyn Space<State = S>, states: &[S], costs: &[Cost]) -> Found<(), S> {
        let moves = &mut self.moves;
        if space.has_costs() {
            for (cost, &origin) in moves.costs.iter_mut().zip(&moves.origins) {
                *cost = add_cost(costs[origin as usize], *cost, &states[origin as usize])?;
            }
        } else {
            // A space without costs need not touch them, so those of the last batch may still be there.
            moves.costs.clear();
            moves.costs.resize(moves.to.len(), costs[0] + 1);
        }
        if self.within != Within::Unbounded {
            self.within.read(space, &moves.to, &mut self.values)?;
            let in_time: Vec<_> =
                moves.costs.iter().zip(&self.values).map(|(cost, deadline)| cost <= deadline).collect();
            retain_flagged(&mut moves.to, &in_time);
            retain_flagged(&mut moves.costs, &in_time);
            retain_flagged(&mut moves.origins, &in_time);
        }
        Ok(())
    }

    /// Lists the moves that keep to the bound, given their estimates, without a branch on the test.
    fn list_promising(&mut self) {
        // A total beyond any cost must pass the last bound, so that the search can end.
        let limit = if self.bound == Cost::MAX { u64::MAX } else { self.bound as u64 + 1 };
        let (values, costs) = (&mut self.values[..], &self.moves.costs[..]);
        let least_excess = widest(
            #[inline(always)]
            || {
                let mut least_excess = u64::MAX;
                for (value, &cost) in values.iter_mut().zip(costs) {
                    let total = cost as u64 + (*value).max(0) as u64;
                    least_excess = least_excess.min(total.wrapping_sub(limit));
                    *value = (total < limit).into();
                }
                least_excess
            },
        );
        self.promising.resize(values.len(), 0);
        let (promising, mut kept) = (&mut self.promising[..], 0);
        for (index, &is_under) in values.iter().enumerate() {
            promising[kept] = index as u32;
            kept += is_under as usize;
        }
        self.promising.truncate(kept);
        // The excess of a total under the limit has wrapped round, and does so again here.
        let beyond = least_excess.checked_add(limit).map(|total| total.min(Cost::MAX as u64) as Cost);
        self.beyond = self.beyond.into_iter().chain(beyond).min();
    }

    /// Drops the promising moves that go straight back.
    fn drop_returns(&mut self, nodes: &Nodes<S>) {
        let (earlier, parents) =
            (&nodes.above.unwrap_or(nodes.level).states[..], &nodes.level.parents[nodes.range.clone()]);
        let (to, origins) = (&self.moves.to[..], &self.moves.origins[..self.moves.to.len()]);
        compact(&mut self.promising, &mut Vec::new(), |_, index| {
            earlier[parents[origins[index as usize] as usize] as usize] != to[index as usize]
        });
    }

    /// Drops those that lead to a state met lately. Which these are depends on how states are packed, and only with
    /// unit costs can that not change the path found.
    fn drop_recent(&mut self, cost: Cost) {
        let are_new = self.recent.meet(&self.moves.to, &self.promising, cost);
        compact(&mut self.promising, &mut Vec::new(), |place, _| are_new[place]);
    }

    fn adopt(&self, first: usize, children: &mut Level<S>) {
        let (Moves { to, costs, origins, .. }, count) = (&self.moves, self.promising.len());
        let (costs, origins) = (&costs[..to.len()], &origins[..to.len()]);
        children.states.clear();
        children.costs.resize(count, 0);
        children.parents.resize(count, 0);
        let rows = self.promising.iter().zip(children.costs.iter_mut().zip(&mut children.parents));
        children.states.extend(rows.map(move |(&index, (cost, parent))| {
            (*cost, *parent) = (costs[index as usize], first as u32 + origins[index as usize]);
            to[index as usize].clone()
        }));
    }
}

impl<S: State> Descent<S> for Round<S> {
    /// Paths that part above the cut and meet below it are walked twice, so it is low. The tests have small trees.
    const WIDE: usize = if cfg!(test) { 256 } else { 1 << 14 };

    fn step(&mut self, nodes: Nodes<S>, children: &mut Level<S>) -> Found<Step, S> {
        let (space, depth) = (nodes.space, nodes.depth);
        let (states, costs) = (&nodes.level.states[nodes.range.clone()], &nodes.level.costs[nodes.range.clone()]);
        if let Some(index) = first_goal(space, states, &mut self.values)? {
            return Ok(Step::Goal(nodes.range.start + index));
        }
        if depth > MOST_DEPTH || depth.saturating_sub(MOST_FREE_MOVES) as Cost > costs[0] {
            return Ok(Step::GiveUp);
        }
        self.work += states.len();
        space.expand(states, &mut self.moves)?;
        self.total_costs(space, states, costs)?;
        space.read(Reading::Estimate, &self.moves.to, &mut self.values)?;
        self.list_promising();
        self.drop_returns(&nodes);
        if !space.has_costs() {
            self.drop_recent(costs[0] + 1);
        }
        self.adopt(nodes.range.start, children);
        Ok(Step::Descend)
    }
}
