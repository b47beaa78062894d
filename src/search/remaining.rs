//! The least cost from every reachable state to a goal, by one Dijkstra's search backwards from all the goals.

use super::buckets::Buckets;
use super::graph::{Edge, GraphExtent, StateGraph};
use super::numbered::NumberedSearch;
use super::space::add_cost;
use super::state_index::StateIndex;
use super::{Cost, Found, Search, State, Within};

pub struct Remaining<S> {
    index: StateIndex<S>,
    costs: Vec<Option<Cost>>,
}

impl<S: State> Remaining<S> {
    /// Each reachable state with its cost, those with the fewest moves from a start first.
    pub fn all(&self) -> impl ExactSizeIterator<Item = (&S, Option<Cost>)> {
        self.index.states().iter().zip(self.costs.iter().copied())
    }

    /// `None` at a dead end.
    pub fn of(&self, state: &S) -> Option<Cost> {
        self.costs[self.index.get(state)? as usize]
    }
}

impl<S: State> Search<'_, S> {
    /// It ignores `within`.
    pub fn remaining(&self) -> Found<Remaining<S>, S> {
        let (costs, index) =
            Search { within: Within::Unbounded, ..*self }.numbered(&|search| search.costs_to_goals())?;
        Ok(Remaining { index, costs })
    }
}

impl NumberedSearch<'_> {
    fn costs_to_goals(&self) -> Found<Vec<Option<Cost>>, u32> {
        let graph = self.graph(GraphExtent::Whole, false)?;
        let (firsts, reversed) = self.reversed(&graph)?;
        let mut costs: Vec<_> = graph.nodes.iter().map(|node| node.is_goal.then_some(0)).collect();
        let (mut queue, mut cheapest) = (Buckets::new(), Vec::new());
        queue.extend(graph.entered.iter().filter(|&&node| graph.node(node).is_goal).map(|&goal| (0, goal)));
        while let Some(cost) = queue.pop(&mut cheapest) {
            for node in cheapest.iter().map(|&node| node as usize) {
                let into = if costs[node] == Some(cost) { &reversed[firsts[node]..firsts[node + 1]] } else { &[] };
                for edge in into {
                    let total = add_cost(cost, edge.cost, &edge.to)?;
                    if costs[edge.to as usize].is_none_or(|known| total < known) {
                        costs[edge.to as usize] = Some(total);
                        queue.push(total, edge.to);
                    }
                }
                self.meter.tick(0, into.len(), cost)?;
            }
        }
        Ok(costs)
    }

    /// The edges turned round and sorted by the node that they now leave, and where each node's edges begin.
    fn reversed(&self, graph: &StateGraph) -> Found<(Vec<usize>, Vec<Edge>), u32> {
        let edges = || graph.entered.iter().flat_map(|&from| graph.edges(from).iter().map(move |edge| (from, edge)));
        let mut firsts = vec![0; graph.nodes.len() + 1];
        edges().for_each(|(_, edge)| firsts[edge.to as usize] += 1);
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);
        self.meter.budget.reserve(firsts[graph.nodes.len()] * size_of::<Edge>())?;
        let mut reversed = vec![Edge::new(0, 0); firsts[graph.nodes.len()]];
        for (from, edge) in edges() {
            firsts[edge.to as usize] -= 1;
            reversed[firsts[edge.to as usize]] = Edge::new(from, edge.cost);
        }
        Ok((firsts, reversed))
    }
}
