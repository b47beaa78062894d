//! A* search. A state is opened again when a cheaper path to it is found, so the estimate need only be a lower bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::buckets::Buckets;
use super::space::{add_cost, first_goal};
use super::{Cost, Found, Moves, Path, Search, State, StateQuery, Within};
use crate::host::cpu::prefetch;

/// One path to a state. A cheaper path is a new node, so that of a node never changes.
struct PathNode<S> {
    state: S,
    cost: Cost,
    /// That of a start is the node itself.
    parent: usize,
    is_superseded: bool,
}

/// The order among nodes of one total: the greatest cost first, and then the earliest node.
type TieBreak = (Cost, Reverse<usize>);

/// The nodes that are yet to be expanded, by their total of cost and estimate.
struct OpenList {
    /// The total of the latest bucket to be taken from `later`.
    now: Cost,
    later: Buckets<TieBreak>,
    /// The rest of that bucket, with the best node last.
    bucket: Vec<TieBreak>,
    /// The nodes that have come since with a total of at most `now`. They are few, as the next is usually one of them.
    recent: BinaryHeap<(Reverse<Cost>, TieBreak)>,
}

impl OpenList {
    fn new() -> Self {
        Self { now: -1, later: Buckets::new(), bucket: Vec::new(), recent: BinaryHeap::new() }
    }

    #[inline]
    fn push(&mut self, total: Cost, cost: Cost, node: usize) {
        if total > self.now {
            self.later.push(total, (cost, Reverse(node)));
        } else {
            self.recent.push((Reverse(total), (cost, Reverse(node))));
        }
    }

    fn pop(&mut self) -> Option<usize> {
        if self.bucket.is_empty() && self.recent.is_empty() {
            self.now = self.later.pop(&mut self.bucket)?;
            self.bucket.sort_unstable();
        }
        let is_recent = self.recent.peek().copied() > self.bucket.last().map(|&order| (Reverse(self.now), order));
        let (_, Reverse(node)) = if is_recent { self.recent.pop()?.1 } else { self.bucket.pop()? };
        Some(node)
    }

    /// A node that is likely to leave soon.
    fn upcoming(&self) -> Option<usize> {
        self.bucket.last().map(|&(_, Reverse(node))| node)
    }
}

impl<S: State> Search<'_, S> {
    /// A cheapest path, or that there is none; `None` if telling would take more than `max_nodes`.
    pub(super) fn astar(&self, max_nodes: usize) -> Found<Option<Option<Path<S>>>, S> {
        let (budget, mut meter) = (self.meter.budget, self.meter.local());
        let mut nodes: Vec<PathNode<S>> = Vec::new();
        // The cost and the node of the cheapest path to each state.
        let mut cheapest: HashMap<S, (Cost, usize)> = HashMap::new();
        let mut open = OpenList::new();
        let (mut moves, mut values, mut bounds) = (Moves::new(false), Vec::new(), Vec::new());
        let (mut states, mut costs, mut parent) = (self.starts.to_vec(), vec![0; self.starts.len()], None);
        loop {
            if self.within != Within::Unbounded {
                self.within.read(self.space, &states, &mut bounds)?;
            }
            budget.grow(&mut nodes, states.len())?;
            if cheapest.capacity() - cheapest.len() < states.len() {
                budget.reserve(2 * cheapest.allocation_size())?;
            }
            let first = nodes.len();
            for (index, (state, &cost)) in states.drain(..).zip(&costs).enumerate() {
                if bounds.get(index).is_some_and(|&bound| cost > bound) {
                    continue;
                }
                let node = nodes.len();
                let known = cheapest.entry(state.clone()).or_insert((cost, node));
                if cost < known.0 {
                    nodes[known.1].is_superseded = true;
                    *known = (cost, node);
                }
                if known.1 == node {
                    nodes.push(PathNode { state, cost, parent: parent.unwrap_or(node), is_superseded: false });
                }
            }
            if first < nodes.len() {
                states.extend(nodes[first..].iter().map(|node| node.state.clone()));
                self.space.read(StateQuery::Estimate, &states, &mut values)?;
                for (index, estimate) in (first..).zip(&values) {
                    let cost = nodes[index].cost;
                    let total = cost.saturating_add(*estimate.max(&0));
                    if !self.within.is_past(total) {
                        open.push(total, cost, index);
                    }
                }
            }
            if nodes.len() > max_nodes {
                return Ok(None);
            }

            parent = std::iter::from_fn(|| open.pop()).find(|&index| !nodes[index].is_superseded);
            let Some(index) = parent else { return Ok(Some(None)) };
            open.upcoming().into_iter().for_each(|next| prefetch(&nodes[next].cost));
            let node = &nodes[index];
            let state = std::slice::from_ref(&node.state);
            if first_goal(self.space, state, &mut values)?.is_some() {
                let back = std::iter::successors(Some(index), |&at| Some(nodes[at].parent).filter(|&up| up != at));
                return Ok(Some(Some(Path::from_end(back.map(|at| (nodes[at].state.clone(), nodes[at].cost))))));
            }
            self.space.expand(state, &mut moves)?;
            meter.add(1, moves.to.len(), node.cost)?;
            costs.clear();
            for index in 0..moves.to.len() {
                costs.push(add_cost(node.cost, moves.cost(index), &node.state)?);
            }
            std::mem::swap(&mut states, &mut moves.to);
        }
    }
}
