//! All the shortest paths at once. They are made of the tight moves: those that enter a state at its least cost.

use hashbrown::HashSet;

use super::graph::{Extent, Graph};
use super::paths::{Count, Counted};
use super::{Found, Search, SearchError, State};

impl<S: State> Search<'_, S> {
    pub fn count_shortest_paths(&self, modulo: Option<i64>, wants_routes: bool) -> Found<Counted<S>, S> {
        let graph = self.graph(Extent::NearestGoals)?;
        for &node in &graph.entered {
            if let Some(free) = graph.edges(node).iter().find(|edge| edge.cost == 0) {
                return Err(SearchError::FreeMove(graph.state(node), graph.state(free.to)));
            }
        }
        let mut ways = vec![Count::NONE; graph.nodes.len()];
        for &node in graph.entered.iter().rev() {
            let own = if graph.node(node).is_goal { Count::of(1, modulo) } else { Count::NONE };
            ways[node as usize] = graph.tight(node).fold(own, |sum, next| sum.plus(ways[next as usize], modulo));
        }
        let total = graph.starts().fold(Count::NONE, |sum, start| sum.plus(ways[start as usize], modulo));
        let leads_on = |&node: &u32| ways[node as usize] != Count::NONE;
        let mut counted = total.finish()?;
        let mut stack: Vec<(u32, usize)> = graph.starts().rev().filter(leads_on).map(|start| (start, 0)).collect();
        let mut route = Vec::new();
        while let Some((node, depth)) = stack.pop().filter(|_| wants_routes) {
            self.meter.tick(0, 1, depth as i64)?;
            route.truncate(depth);
            route.push(graph.state(node));
            if graph.node(node).is_goal {
                counted.routes.push(route.clone());
            }
            stack.extend(graph.tight(node).rev().filter(leads_on).map(|next| (next, depth + 1)));
        }
        Ok(counted)
    }

    /// The states that lie on a shortest path to a goal.
    pub fn on_shortest(&self) -> Found<HashSet<S>, S> {
        let graph = self.graph(Extent::NearestGoals)?;
        let mut on_path: Vec<bool> = graph.nodes.iter().map(|node| node.is_goal).collect();
        // Moves that cost nothing can lead back to a state that was entered earlier, so they are followed backwards.
        let mut into: Vec<(u32, u32)> =
            graph.entered.iter().flat_map(|&node| graph.tight(node).map(move |next| (next, node))).collect();
        into.sort_unstable();
        let mut waiting: Vec<u32> = graph.entered.iter().copied().filter(|&node| on_path[node as usize]).collect();
        while let Some(node) = waiting.pop() {
            self.meter.tick(0, 1, 0)?;
            let first = into.partition_point(|&(to, _)| to < node);
            for &(_, from) in into[first..].iter().take_while(|&&(to, _)| to == node) {
                if !std::mem::replace(&mut on_path[from as usize], true) {
                    waiting.push(from);
                }
            }
        }
        Ok(graph.states.into_iter().zip(on_path).filter_map(|(state, on_path)| on_path.then_some(state)).collect())
    }
}

impl<S: State> Graph<S> {
    fn tight(&self, node: u32) -> impl DoubleEndedIterator<Item = u32> {
        let cost = self.node(node).cost;
        let edges = self.edges(node).iter();
        edges.filter(move |edge| self.node(edge.to).cost == cost.map(|cost| cost + edge.cost)).map(|edge| edge.to)
    }
}
