//! One round of IDA* in one subtree: which children are worth going on to under a bound on cost plus estimate.

use super::mask_filter::MaskFilter;
use super::space::{add_cost, first_goal};
use super::subtrees::{NextStep, Nodes, TreeLevel, TreePart, TreeVisitor};
use super::transposition::TranspositionTable;
use super::{Cost, Found, Moves, Space, State, StateQuery, Within, retain_flagged};
use crate::host::cpu::widest;

/// A path longer than this is most likely going round a cycle that costs nothing, and A* takes over.
const MAX_DEPTH: usize = 2000;
/// So is one that has this many more moves than it costs.
const MAX_FREE_MOVES: usize = 64;
/// How much is remembered of the states met, in bytes: for each node of the top, and what fits a near cache of a
/// subtree.
const TOP_MEMORY: usize = 8;
const SUBTREE_MEMORY: usize = 1 << 17;

pub(super) struct Round<S> {
    bound: Cost,
    within: Within,
    part: TreePart,
    /// The least cost plus estimate that was over the bound.
    pub beyond: Option<Cost>,
    pub work: usize,
    moves: Moves<S>,
    values: Vec<i64>,
    /// The moves that keep to the bound.
    promising: MaskFilter,
    transpositions: TranspositionTable<S>,
}

impl<S: State> Round<S> {
    pub fn new(bound: Cost, within: Within, part: TreePart, top_size: usize) -> Self {
        let transpositions =
            TranspositionTable::new(if part == TreePart::Top { TOP_MEMORY * top_size } else { SUBTREE_MEMORY });
        let (moves, values, promising) = (Moves::new(true), Vec::new(), MaskFilter::default());
        Self { bound, within, part, beyond: None, work: 0, moves, values, promising, transpositions }
    }

    /// Makes each move's cost the total from the start.
    fn total_costs(&mut self, states: &[S], costs: &[Cost]) -> Found<(), S> {
        for (cost, &origin) in self.moves.costs.iter_mut().zip(&self.moves.origins) {
            *cost = add_cost(costs[origin as usize], *cost, &states[origin as usize])?;
        }
        Ok(())
    }

    /// Drops the moves that come too late. Here and below, `shared_cost` is the total of them all in a space without
    /// costs.
    fn drop_late(&mut self, space: &dyn Space<State = S>, shared_cost: Option<Cost>) -> Found<(), S> {
        let moves = &mut self.moves;
        self.within.read(space, &moves.to, &mut self.values)?;
        let total = |index| shared_cost.unwrap_or_else(|| moves.costs[index]);
        let in_time: Vec<_> =
            self.values.iter().enumerate().map(|(index, &deadline)| total(index) <= deadline).collect();
        retain_flagged(&mut moves.to, &in_time);
        retain_flagged(&mut moves.costs, &in_time);
        retain_flagged(&mut moves.origins, &in_time);
        Ok(())
    }

    /// Lists the moves that keep to the bound, given their estimates.
    fn list_promising(&mut self, shared_cost: Option<Cost>) {
        if shared_cost.is_none() {
            for (value, &cost) in self.values.iter_mut().zip(&self.moves.costs) {
                *value = cost.saturating_add((*value).max(0));
            }
        }
        let (values, shared_cost, bound) = (&self.values[..], shared_cost.unwrap_or(0), self.bound);
        let totals = values.iter().map(|&value| shared_cost.saturating_add(value.max(0)));
        // A total beyond any cost must pass the last bound, so that the search can end.
        let most = |total: Cost| if total == Cost::MAX { total } else { total - shared_cost };
        let may_lower_beyond = if bound < shared_cost {
            self.promising.clear();
            true
        } else {
            let under_beyond = most(self.beyond.map_or(Cost::MAX, |beyond| beyond - 1));
            self.promising.list(values, most(bound), under_beyond)
        };
        if may_lower_beyond {
            self.beyond = totals.filter(|&total| total > bound).chain(self.beyond).min();
        }
    }

    /// Makes children of the promising moves that do not go straight back, without a branch on that test.
    #[inline(always)]
    fn make_children(&self, nodes: &Nodes<S>, children: &mut TreeLevel<S>) {
        let (Moves { to, costs, origins, .. }, count) = (&self.moves, self.promising.len());
        let Some(any) = to.first() else { return children.truncate(0) };
        children.states.resize(count, any.clone());
        children.parents.resize(count, 0);
        children.costs.resize(count.min(costs.len()), 0);
        let (earlier, first) = (&nodes.above.unwrap_or(nodes.level).states[..], nodes.range.start);
        let (to, origins, grandparents) = (&to[..], &origins[..to.len()], &nodes.level.parents[first..]);
        let (states, parents) = (&mut children.states[..count], &mut children.parents[..count]);
        let mut make_children = move |kept: usize, index: usize| {
            let (state, origin) = (to[index].clone(), origins[index]);
            let goes_on = earlier[grandparents[origin as usize] as usize] != state;
            (states[kept], parents[kept]) = (state, first as u32 + origin);
            kept + usize::from(goes_on)
        };
        let kept = if costs.is_empty() {
            self.promising.fold(0, make_children)
        } else {
            self.promising.fold(0, |kept, index| {
                children.costs[kept] = costs[index];
                make_children(kept, index)
            })
        };
        children.truncate(kept);
    }
}

impl<S: State> TreeVisitor<S> for Round<S> {
    fn step(&mut self, nodes: Nodes<S>, children: &mut TreeLevel<S>) -> Found<NextStep, S> {
        let (space, depth) = (nodes.space, nodes.depth);
        let states = &nodes.level.states[nodes.range.clone()];
        let costs = nodes.level.costs.get(nodes.range.clone()).unwrap_or(&[]);
        if let Some(index) = first_goal(space, states, &mut self.values)? {
            return Ok(NextStep::Goal(nodes.range.start + index));
        }
        if depth > MAX_DEPTH || costs.first().is_some_and(|&cost| depth.saturating_sub(MAX_FREE_MOVES) as Cost > cost) {
            return Ok(NextStep::GiveUp);
        }
        self.work += states.len();
        space.expand(states, &mut self.moves)?;
        let shared_cost = (!space.has_costs()).then_some(depth as Cost + 1);
        self.total_costs(states, costs)?;
        if self.within != Within::Unbounded {
            self.drop_late(space, shared_cost)?;
        }
        space.read(StateQuery::Estimate, &self.moves.to, &mut self.values)?;
        self.list_promising(shared_cost);
        widest(
            #[inline(always)]
            || self.make_children(&nodes, children),
        );
        // Which states are dropped depends on how they are packed, and only with unit costs can that not change the
        // path found. Transpositions have the same children, so to look at every other depth finds nearly as many for
        // half the work.
        if let Some(cost) = shared_cost.filter(|cost| cost % 2 == 0 || self.part == TreePart::Top) {
            self.transpositions.retain_new(children, cost);
        }
        Ok(NextStep::Descend)
    }
}
