//! A* search. A state is opened again when a cheaper way to it turns up, so the estimate need only be a lower bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;

use super::space::{add_cost, first_goal};
use super::{Cost, Found, Moves, Path, Search, State, StateQuery};

/// One way to a state. A cheaper way is a new node, so the path of a node never changes.
struct Node<S> {
    state: S,
    cost: Cost,
    parent: Option<usize>,
}

impl<S: State> Search<'_, S> {
    /// A cheapest path, or that there is none; `None` if telling would take more than `most_nodes`.
    pub(super) fn astar(&self, most_nodes: usize) -> Found<Option<Option<Path<S>>>, S> {
        let budget = self.meter.budget;
        let mut nodes: Vec<Node<S>> = Vec::new();
        let mut least: HashMap<S, Cost> = HashMap::new();
        // By cost plus estimate; among equals, the farthest along; among those, the earliest.
        let mut open = BinaryHeap::new();
        let (mut moves, mut values, mut bounds) = (Moves::new(false), Vec::new(), Vec::new());
        let (mut states, mut costs, mut parent) = (self.starts.to_vec(), vec![0; self.starts.len()], None);
        loop {
            self.within.read(self.space, &states, &mut bounds)?;
            budget.grow(&mut nodes, states.len())?;
            if least.capacity() - least.len() < states.len() {
                budget.reserve(2 * least.allocation_size())?;
            }
            let first = nodes.len();
            for ((state, &cost), &bound) in states.drain(..).zip(&costs).zip(&bounds) {
                if cost <= bound && least.get(&state).is_none_or(|&known| cost < known) {
                    least.insert(state.clone(), cost);
                    nodes.push(Node { state, cost, parent });
                }
            }
            states.extend(nodes[first..].iter().map(|node| node.state.clone()));
            self.space.read(StateQuery::Estimate, &states, &mut values)?;
            for (index, estimate) in (first..).zip(&values) {
                let cost = nodes[index].cost;
                let total = cost.saturating_add(*estimate.max(&0));
                if !self.within.is_past(total) {
                    open.push((Reverse(total), cost, Reverse(index)));
                }
            }
            if nodes.len() > most_nodes {
                return Ok(None);
            }

            let mut cheapest = std::iter::from_fn(|| open.pop()).map(|(_, _, Reverse(index))| index);
            parent = cheapest.find(|&index| least[&nodes[index].state] == nodes[index].cost);
            let Some(node) = parent.map(|index| &nodes[index]) else { return Ok(Some(None)) };
            let state = std::slice::from_ref(&node.state);
            if first_goal(self.space, state, &mut values)?.is_some() {
                let back = std::iter::successors(Some(node), |node| node.parent.map(|index| &nodes[index]));
                return Ok(Some(Some(Path::from_end(back.map(|node| (node.state.clone(), node.cost))))));
            }
            self.space.expand(state, &mut moves)?;
            self.meter.tick(1, moves.to.len(), node.cost)?;
            costs.clear();
            for index in 0..moves.to.len() {
                costs.push(add_cost(node.cost, moves.cost(index), &node.state)?);
            }
            std::mem::swap(&mut states, &mut moves.to);
        }
    }
}
