//! One round of IDA* in one subtree: which children are worth going on to under a bound on cost plus estimate.

use super::recent::Recent;
use super::seen::compact;
use super::space::{add_cost, first_goal};
use super::subtrees::{Descent, Level, Nodes, Part, Step};
use super::{Cost, Found, Moves, Reading, Space, State, Within, retain_flagged};
use crate::machine::widest;

/// A path longer than this is most likely going round a cycle that costs nothing, and A* takes over.
const MOST_DEPTH: usize = 2000;
/// So is one that has this many more moves than it costs.
const MOST_FREE_MOVES: usize = 64;
/// How much is remembered of the states met, in bytes: a wide level of the top, and what fits a near cache of a subtree.
const TOP_MEMORY: usize = 1 << 20;
const SUBTREE_MEMORY: usize = 1 << 17;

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
    pub fn new(bound: Cost, within: Within, part: Part) -> Self {
        let recent = Recent::new(if part == Part::Top { TOP_MEMORY } else { SUBTREE_MEMORY });
        let (moves, values, promising) = (Moves::new(true), Vec::new(), Vec::new());
        Self { bound, within, beyond: None, work: 0, moves, values, promising, recent }
    }

    /// Makes each move's cost the total from the start.
    fn total_costs(&mut self, states: &[S], costs: &[Cost]) -> Found<(), S> {
        for (cost, &origin) in self.moves.costs.iter_mut().zip(&self.moves.origins) {
            *cost = add_cost(costs[origin as usize], *cost, &states[origin as usize])?;
        }
        Ok(())
    }

    /// Drops the moves that come too late. Here and below, `even` is the total of them all in a space without costs.
    fn drop_late(&mut self, space: &dyn Space<State = S>, even: Option<Cost>) -> Found<(), S> {
        let moves = &mut self.moves;
        self.within.read(space, &moves.to, &mut self.values)?;
        let total = |index| even.unwrap_or_else(|| moves.costs[index]);
        let in_time: Vec<_> =
            self.values.iter().enumerate().map(|(index, &deadline)| total(index) <= deadline).collect();
        retain_flagged(&mut moves.to, &in_time);
        retain_flagged(&mut moves.costs, &in_time);
        retain_flagged(&mut moves.origins, &in_time);
        Ok(())
    }

    /// Lists the moves that keep to the bound, given their estimates, without a branch on the test.
    fn list_promising(&mut self, even: Option<Cost>) {
        if even.is_none() {
            for (value, &cost) in self.values.iter_mut().zip(&self.moves.costs) {
                *value = cost.saturating_add((*value).max(0));
            }
        }
        // A total beyond any cost must pass the last bound, so that the search can end.
        let (values, even) = (&self.values[..], even.unwrap_or(0));
        let most = if self.bound == Cost::MAX { Cost::MAX } else { self.bound - even };
        if most < 0 {
            self.note_beyond(values.iter().map(|&value| even.saturating_add(value.max(0))).min());
            return self.promising.clear();
        }
        // The excess of a value that is not over wraps round, and so is not the least.
        let least_excess = widest(
            #[inline(always)]
            || values.iter().fold(u64::MAX, |least, &value| least.min(value.wrapping_sub(most).wrapping_sub(1) as u64)),
        );
        self.promising.resize(values.len(), 0);
        let (promising, mut kept) = (&mut self.promising[..], 0);
        for (index, &value) in values.iter().enumerate() {
            promising[kept] = index as u32;
            kept += usize::from(value <= most);
        }
        self.promising.truncate(kept);
        self.note_beyond((kept < values.len()).then(|| (self.bound + 1).saturating_add_unsigned(least_excess)));
    }

    fn note_beyond(&mut self, total: Option<Cost>) {
        self.beyond = self.beyond.into_iter().chain(total).min();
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
        let (Moves { to, costs, origins, .. }, indexes) =
            (&self.moves, self.promising.iter().map(|&index| index as usize));
        children.costs.clear();
        if !costs.is_empty() {
            children.costs.extend(indexes.clone().map(|index| costs[index]));
        }
        let (to, origins) = (&to[..], &origins[..to.len()]);
        children.states.clear();
        children.parents.resize(indexes.len(), 0);
        children.states.extend(indexes.zip(&mut children.parents).map(move |(index, parent)| {
            *parent = first as u32 + origins[index];
            to[index].clone()
        }));
    }
}

impl<S: State> Descent<S> for Round<S> {
    /// Paths that part above the cut and meet below it are walked twice, so it is low. The tests have small trees.
    const TOP: usize = if cfg!(test) { 1024 } else { 1 << 16 };

    fn step(&mut self, nodes: Nodes<S>, children: &mut Level<S>) -> Found<Step, S> {
        let (space, depth) = (nodes.space, nodes.depth);
        let states = &nodes.level.states[nodes.range.clone()];
        let costs = nodes.level.costs.get(nodes.range.clone()).unwrap_or(&[]);
        if let Some(index) = first_goal(space, states, &mut self.values)? {
            return Ok(Step::Goal(nodes.range.start + index));
        }
        if depth > MOST_DEPTH || costs.first().is_some_and(|&cost| depth.saturating_sub(MOST_FREE_MOVES) as Cost > cost)
        {
            return Ok(Step::GiveUp);
        }
        self.work += states.len();
        space.expand(states, &mut self.moves)?;
        let even = (!space.has_costs()).then_some(depth as Cost + 1);
        self.total_costs(states, costs)?;
        if self.within != Within::Unbounded {
            self.drop_late(space, even)?;
        }
        space.read(Reading::Estimate, &self.moves.to, &mut self.values)?;
        self.list_promising(even);
        self.drop_returns(&nodes);
        even.into_iter().for_each(|cost| self.drop_recent(cost));
        self.adopt(nodes.range.start, children);
        Ok(Step::Descend)
    }
}
