//! All the shortest paths at once. They are made of the tight moves: those that enter a state at its least cost.

use hashbrown::HashSet;

use super::count::{Count, Counted, Counting};
use super::graph::{Edge, GraphExtent, StateGraph};
use super::numbered::NumberedSearch;
use super::paths::count_and_list_apart;
use super::{Found, Search, SearchError, State, Tolerance};

impl<S: State> Search<'_, S> {
    pub fn count_shortest_paths(&self, counting: Counting) -> Found<Counted<S>, S> {
        if counting.has_ways && counting.wants_routes {
            return count_and_list_apart(counting, &|counting| self.count_shortest_paths(counting));
        }
        let (counted, index) = self.numbered(&|search| search.count_tight_paths(counting))?;
        Ok(counted.of_states(index))
    }

    /// The states that lie on a shortest path to a goal.
    pub fn on_shortest(&self) -> Found<HashSet<S>, S> {
        let (on_path, index) = self.numbered(&|search| search.on_tight_paths())?;
        Ok(index.states().iter().zip(on_path).filter(|(_, on_path)| *on_path).map(|(state, _)| state.clone()).collect())
    }
}

impl NumberedSearch<'_> {
    fn count_tight_paths(&self, Counting { modulo, has_ways, wants_routes }: Counting) -> Found<Counted<u32>, u32> {
        let (graph, tolerance) = (self.graph(GraphExtent::Nearest, has_ways)?, self.tolerance);
        for &node in &graph.entered {
            if let Some(free) = graph.edges(node).iter().find(|edge| edge.cost == 0) {
                return Err(SearchError::FreeMove(node, free.to));
            }
        }
        let mut paths = vec![Count::NONE; graph.nodes.len()];
        for &node in graph.entered.iter().rev() {
            let onward =
                graph.tight(node, tolerance).map(|edge| paths[edge.to as usize].times(graph.ways(edge), modulo));
            let own = Count::of(graph.node(node).is_goal.into(), modulo);
            paths[node as usize] = onward.fold(own, |sum, more| sum.plus(more, modulo));
        }
        let total = graph.starts().fold(Count::NONE, |sum, start| sum.plus(paths[start as usize], modulo));
        let leads_on = |&node: &u32| paths[node as usize] != Count::NONE;
        let merged = graph.first_merged(|from, edge| graph.is_tight(from, edge, tolerance) && leads_on(&edge.to));
        let mut counted = total.finish(merged)?;
        let mut stack: Vec<(u32, usize)> = graph.starts().rev().filter(leads_on).map(|start| (start, 0)).collect();
        let mut route = Vec::new();
        while let Some((node, depth)) = stack.pop().filter(|_| wants_routes) {
            self.meter.tick(0, 1, depth as i64)?;
            route.truncate(depth);
            route.push(node);
            if graph.node(node).is_goal {
                counted.routes.push(route.clone());
            }
            let onward = graph.tight(node, tolerance).rev().map(|edge| edge.to);
            stack.extend(onward.filter(leads_on).map(|next| (next, depth + 1)));
        }
        Ok(counted)
    }

    /// Whether each node lies on one.
    fn on_tight_paths(&self) -> Found<Vec<bool>, u32> {
        let (graph, tolerance) = (self.graph(GraphExtent::Nearest, false)?, self.tolerance);
        let mut on_path: Vec<bool> = graph.nodes.iter().map(|node| node.is_goal).collect();
        // Moves that cost nothing can lead back to a state that was entered earlier, so they are followed backwards.
        let reversed = |&node: &u32| graph.tight(node, tolerance).map(move |edge| (edge.to, node));
        let mut into: Vec<(u32, u32)> = graph.entered.iter().flat_map(reversed).collect();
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
        Ok(on_path)
    }
}

impl StateGraph {
    fn tight(&self, node: u32, tolerance: Tolerance) -> impl DoubleEndedIterator<Item = &Edge> {
        self.edges(node).iter().filter(move |edge| self.is_tight(node, edge, tolerance))
    }

    /// A move that costs anything must lead to a greater cost, or moves too cheap to tell from nothing could form a
    /// cycle.
    fn is_tight(&self, from: u32, edge: &Edge, tolerance: Tolerance) -> bool {
        let (Some(before), Some(least)) = (self.node(from).cost, self.node(edge.to).cost) else { return false };
        !tolerance.exceeds(before.saturating_add(edge.cost), least) && (edge.cost == 0 || before < least)
    }
}
