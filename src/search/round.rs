//! One round of IDA* in one subtree: which children are worth going on to under a bound on cost plus estimate.

use super::mask_filter::MaskFilter;
use super::space::{add_cost, first_goal};
use super::subtrees::{Descent, Level, Nodes, Part, Step};
use super::transposition::TranspositionTable;
use super::{Cost, Found, Moves, Space, State, StateQuery, Within, retain_flagged};
use crate::host::cpu::widest;

/// A path longer than this is most likely going round a cycle that costs nothing, and A* takes over.
const MAX_DEPTH: usize = 2000;
/// So is one that has this many more moves than it costs.
const MAX_FREE_MOVES: usize = 64;
/// How much is remembered of the states met, in bytes: for each node of the top, and what fits a near cache of a subtree.
const TOP_MEMORY: usize = 8;
const SUBTREE_MEMORY: usize = 1 << 17;

pub(super) struct Round<S> {
    bound: Cost,
    within: Within,
    part: Part,
    /// The least cost plus estimate that was over the bound.
    pub beyond: Option<Cost>,
    pub work: usize,
    moves: Moves<S>,
    values: Vec<i64>,
    /// The moves that keep to the bound.
    promising: MaskFilter,
    recent: TranspositionTable<S>,
}

impl<S: State> Round<S> {
    pub fn new(bound: Cost, within: Within, part: Part, top_size: usize) -> Self {
        let recent = TranspositionTable::new(if part == Part::Top { TOP_MEMORY * top_size } else { SUBTREE_MEMORY });
        let (moves, values, promising) = (Moves::new(true), Vec::new(), MaskFilter::default());
        Self { bound, within, part, beyond: None, work: 0, moves, values, promising, recent }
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

    /// Lists the moves that keep to the bound, given their estimates.
    fn list_promising(&mut self, even: Option<Cost>) {
        if even.is_none() {
            for (value, &cost) in self.values.iter_mut().zip(&self.moves.costs) {
                *value = cost.saturating_add((*value).max(0));
            }
        }
        let (values, even, bound) = (&self.values[..], even.unwrap_or(0), self.bound);
        let totals = values.iter().map(|&value| even.saturating_add(value.max(0)));
        // A total beyond any cost must pass the last bound, so that the search can end.
        let most = |total: Cost| if total == Cost::MAX { total } else { total - even };
        let may_lower_beyond = if bound < even {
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
    fn adopt(&self, nodes: &Nodes<S>, children: &mut Level<S>) {
        let (Moves { to, costs, origins, .. }, count) = (&self.moves, self.promising.len());
        let Some(any) = to.first() else { return children.truncate(0) };
        children.states.resize(count, any.clone());
        children.parents.resize(count, 0);
        children.costs.resize(count.min(costs.len()), 0);
        let (earlier, first) = (&nodes.above.unwrap_or(nodes.level).states[..], nodes.range.start);
        let (to, origins, grandparents) = (&to[..], &origins[..to.len()], &nodes.level.parents[first..]);
        let (states, parents) = (&mut children.states[..count], &mut children.parents[..count]);
        let mut adopt = move |kept: usize, index: usize| {
            let (state, origin) = (to[index].clone(), origins[index]);
            let goes_on = earlier[grandparents[origin as usize] as usize] != state;
            (states[kept], parents[kept]) = (state, first as u32 + origin);
            kept + usize::from(goes_on)
        };
        let kept = if costs.is_empty() {
            self.promising.fold(0, adopt)
        } else {
            self.promising.fold(0, |kept, index| {
                children.costs[kept] = costs[index];
                adopt(kept, index)
            })
        };
        children.truncate(kept);
    }
}

impl<S: State> Descent<S> for Round<S> {
    fn step(&mut self, nodes: Nodes<S>, children: &mut Level<S>) -> Found<Step, S> {
        let (space, depth) = (nodes.space, nodes.depth);
        let states = &nodes.level.states[nodes.range.clone()];
        let costs = nodes.level.costs.get(nodes.range.clone()).unwrap_or(&[]);
        if let Some(index) = first_goal(space, states, &mut self.values)? {
            return Ok(Step::Goal(nodes.range.start + index));
        }
        if depth > MAX_DEPTH || costs.first().is_some_and(|&cost| depth.saturating_sub(MAX_FREE_MOVES) as Cost > cost) {
            return Ok(Step::GiveUp);
        }
        self.work += states.len();
        space.expand(states, &mut self.moves)?;
        let even = (!space.has_costs()).then_some(depth as Cost + 1);
        self.total_costs(states, costs)?;
        if self.within != Within::Unbounded {
            self.drop_late(space, even)?;
        }
        space.read(StateQuery::Estimate, &self.moves.to, &mut self.values)?;
        self.list_promising(even);
        widest(
            #[inline(always)]
            || self.adopt(&nodes, children),
        );
        // Which states are dropped depends on how they are packed, and only with unit costs can that not change the path
        // found. Twins have twin children, so to look at every other depth finds nearly as many for half the work.
        if let Some(cost) = even.filter(|cost| cost % 2 == 0 || self.part == Part::Top) {
            self.recent.sift(children, cost);
        }
        Ok(Step::Descend)
    }
}
