//! The paths that repeat no state: how many there are, and the longest. Where the states hold no cycle and there is no
//! bound, each state is evaluated once from those after it; otherwise every path is enumerated.

use std::cmp::Reverse;

use super::backtracking::Wanted;
use super::corridors::Corridors;
use super::count::{Count, Counted, Counting};
use super::graph::{GraphExtent, StateGraph};
use super::numbered::NumberedSearch;
use super::space::add_cost;
use super::{Cost, Found, Search, State, Within};

impl<S: State> Search<'_, S> {
    /// It tries the methods that need the least memory first.
    pub fn count_paths(&self, counting: Counting) -> Found<Counted<S>, S> {
        let Counting { modulo, has_ways, wants_routes } = counting;
        if has_ways && wants_routes {
            return count_and_list_apart(counting, &|counting| self.count_paths(counting));
        }
        if self.within == Within::Unbounded {
            if !has_ways && let Some((paths, merged)) = self.count_tree()? {
                let (routes, states) = if wants_routes { self.list_tree()? } else { Default::default() };
                return Ok(Counted { routes, states, ..Count::of(paths, modulo).finish(merged)? });
            }
            if !wants_routes && let Some(counted) = self.count_by_layers(counting)? {
                return Ok(counted);
            }
        }
        let (counted, index) = self.numbered(&|search| search.count_in_graph(counting))?;
        Ok(counted.of_states(index))
    }

    /// The cost and the states of a longest path, which must end at a goal if `to_goal`.
    pub fn longest(&self, to_goal: bool) -> Found<Option<(Cost, Vec<S>)>, S> {
        let in_graph = |search: &NumberedSearch| {
            let graph = search.graph(GraphExtent::UpToGoals, false)?;
            (!graph.is_unfinished).then(|| search.longest_in(graph, to_goal)).transpose()
        };
        match self.numbered(&in_graph)? {
            (Some(longest), index) => Ok(longest.map(|(cost, route)| (cost, index.states_of(&route)))),
            (None, _) => self.longest_by_branch_and_bound(to_goal, false),
        }
    }
}

impl NumberedSearch<'_> {
    fn count_in_graph(&self, Counting { modulo, has_ways, wants_routes }: Counting) -> Found<Counted<u32>, u32> {
        let mut graph = self.graph(GraphExtent::UpToGoals, has_ways)?;
        let merged = graph.first_merged(|_, edge| graph.node(edge.to).cost.is_some());
        let is_plain = self.within == Within::Unbounded && !wants_routes;
        if is_plain && let Some(order) = graph.reverse_topological_order() {
            return graph.count_without_cycles(&order, modulo).finish(merged);
        }
        if is_plain && !has_ways {
            Corridors::bypass(&mut graph, self.meter)?;
        }
        let found = self.backtrack(&graph, if wants_routes { Wanted::Routes } else { Wanted::Count }, modulo)?;
        let counted = found.iter().fold(Count::NONE, |sum, found| sum.plus(found.paths, modulo)).finish(merged)?;
        Ok(Counted { routes: found.into_iter().flat_map(|found| found.routes).collect(), ..counted })
    }

    fn longest_in(&self, mut graph: StateGraph, to_goal: bool) -> Found<Option<(Cost, Vec<u32>)>, u32> {
        let is_unbounded = self.within == Within::Unbounded;
        match graph.reverse_topological_order().filter(|_| is_unbounded) {
            Some(order) => graph.longest_without_cycles(&order, to_goal),
            None if to_goal && is_unbounded => {
                let corridors = Corridors::bypass(&mut graph, self.meter)?;
                let longest = self.backtrack_for_longest(&graph, Wanted::LongestToGoal)?;
                Ok(longest.map(|(cost, junctions)| (cost, corridors.written_out(&graph, &junctions))))
            }
            None if to_goal => self.backtrack_for_longest(&graph, Wanted::LongestToGoal),
            None => self.backtrack_for_longest(&graph, Wanted::LongestAnywhere),
        }
    }

    fn backtrack_for_longest(&self, graph: &StateGraph, wanted: Wanted) -> Found<Option<(Cost, Vec<u32>)>, u32> {
        let found = self.backtrack(graph, wanted, None)?.into_iter();
        Ok(found.filter_map(|found| found.longest.finish()).min_by_key(|&(cost, _)| Reverse(cost)))
    }
}

/// A path is listed once however many ways it has, so the list comes from a search that ignores them.
pub(super) fn count_and_list_apart<S>(
    counting: Counting,
    count: &dyn Fn(Counting) -> Found<Counted<S>, S>,
) -> Found<Counted<S>, S> {
    let counted = count(Counting { wants_routes: false, ..counting })?;
    let Counted { routes, states, .. } = count(Counting { has_ways: false, ..counting })?;
    Ok(Counted { routes, states, ..counted })
}

impl StateGraph {
    /// The nodes, each before all that lead to it; `None` if there is a cycle. A move that stays put is no cycle, since
    /// no path takes it.
    fn reverse_topological_order(&self) -> Option<Vec<u32>> {
        let onward = |node: u32| self.edges(node).iter().map(|edge| edge.to).filter(move |&to| to != node);
        let mut leading_in = vec![0u32; self.nodes.len()];
        self.entered.iter().flat_map(|&node| onward(node)).for_each(|to| leading_in[to as usize] += 1);
        let mut order: Vec<u32> = self.starts().filter(|&start| leading_in[start as usize] == 0).collect();
        let mut done = 0;
        while let Some(&node) = order.get(done) {
            done += 1;
            for to in onward(node) {
                leading_in[to as usize] -= 1;
                order.extend((leading_in[to as usize] == 0).then_some(to));
            }
        }
        order.reverse();
        (order.len() == self.nodes.len()).then_some(order)
    }

    fn count_without_cycles(&self, reverse_topological_order: &[u32], modulo: Option<i64>) -> Count {
        let mut paths = vec![Count::NONE; self.nodes.len()];
        for &node in reverse_topological_order {
            let onward = self.edges(node).iter().map(|edge| paths[edge.to as usize].times(self.ways(edge), modulo));
            let own = Count::of(self.node(node).is_goal.into(), modulo);
            paths[node as usize] = onward.fold(own, |sum, more| sum.plus(more, modulo));
        }
        self.starts().fold(Count::NONE, |sum, start| sum.plus(paths[start as usize], modulo))
    }

    fn longest_without_cycles(
        &self,
        reverse_topological_order: &[u32],
        to_goal: bool,
    ) -> Found<Option<(Cost, Vec<u32>)>, u32> {
        // For each node, the greatest cost from it and the next node on that path.
        let mut best: Vec<Option<(Cost, Option<u32>)>> = vec![None; self.nodes.len()];
        for &node in reverse_topological_order {
            let mut longest = (self.node(node).is_goal || !to_goal).then_some((0, None));
            for edge in self.edges(node) {
                let Some((rest, _)) = best[edge.to as usize] else { continue };
                let cost = add_cost(rest, edge.cost, &node)?;
                if longest.is_none_or(|(known, _)| cost > known) {
                    longest = Some((cost, Some(edge.to)));
                }
            }
            best[node as usize] = longest;
        }
        let starts = self.starts().filter_map(|start| best[start as usize].map(|(cost, _)| (cost, start)));
        let route = |start| std::iter::successors(Some(start), |&node| best[node as usize]?.1).collect();
        Ok(starts.min_by_key(|&(cost, _)| Reverse(cost)).map(|(cost, start)| (cost, route(start))))
    }
}
