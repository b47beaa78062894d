//! The paths that repeat no state: how many there are, and the longest. Where the states hold no cycle and there is no
//! bound, each state is evaluated once from those after it; otherwise every path is walked.

use super::corridors::Corridors;
use super::graph::{Edge, Extent, Graph};
use super::thread_pool::Abandoned;
use super::{Cost, Found, Meter, Search, SearchError, State, Within};

/// Paths are walked breadth first until there are this many, or until they are this long. Each is then one task.
const TASKS: usize = 256;
const MAX_PREFIX: usize = 32;

/// How many paths there are.
pub struct Counted<S> {
    /// `None` if there is no path, which is not the same as a count of 0 modulo something.
    pub count: Option<i64>,
    /// Each path, by start and then by the order of the moves, if they were wanted.
    pub routes: Vec<Vec<S>>,
}

/// A number of paths, which sticks at the top of its range rather than overflow: it may never reach the answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Count(Option<u64>);

impl Count {
    pub const NONE: Self = Self(None);

    pub fn of(paths: u64, modulo: Option<i64>) -> Self {
        Self((paths > 0).then(|| modulo.map_or(paths, |modulo| paths % modulo as u64)))
    }

    pub fn plus(self, other: Self, modulo: Option<i64>) -> Self {
        let (Some(a), Some(b)) = (self.0, other.0) else { return Self(self.0.or(other.0)) };
        Self(Some(modulo.map_or(a.saturating_add(b), |modulo| (a + b) % modulo as u64)))
    }

    pub fn finish<S>(self) -> Found<Counted<S>, S> {
        let count = self.0.map(i64::try_from).transpose().map_err(|_| SearchError::CountOverflow)?;
        Ok(Counted { count, routes: Vec::new() })
    }
}

/// What the walk of some paths found.
#[derive(Default)]
struct PathSummary {
    paths: u64,
    longest: Option<(Cost, Vec<u32>)>,
    routes: Vec<Vec<u32>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Count,
    Routes,
    LongestToGoal,
    LongestAnywhere,
}

impl<S: State> Search<'_, S> {
    /// `modulo`, if given, is positive.
    pub fn count_paths(&self, modulo: Option<i64>, wants_routes: bool) -> Found<Counted<S>, S> {
        let plain = self.within == Within::Unbounded && !wants_routes;
        if self.within == Within::Unbounded
            && let Some(paths) = self.count_tree()?
        {
            let routes = if wants_routes { self.list_tree()? } else { Vec::new() };
            return Ok(Counted { routes, ..Count::of(paths, modulo).finish()? });
        }
        let mut graph = self.graph(Extent::Whole)?;
        if plain && let Some(order) = graph.reverse_topological_order() {
            let mut ways = vec![Count::NONE; graph.nodes.len()];
            for node in order {
                let own = Count::of(graph.node(node).is_goal.into(), modulo);
                ways[node as usize] =
                    graph.edges(node).iter().fold(own, |sum, edge| sum.plus(ways[edge.to as usize], modulo));
            }
            return graph.starts().fold(Count::NONE, |sum, start| sum.plus(ways[start as usize], modulo)).finish();
        }
        if plain {
            Corridors::bypass(&mut graph, self.meter)?;
        }
        let summaries = self.walk_paths(&graph, if wants_routes { Wanted::Routes } else { Wanted::Count })?;
        let mut counted = Count::of(summaries.iter().map(|summary| summary.paths).sum(), modulo).finish()?;
        let routes = summaries.into_iter().flat_map(|summary| summary.routes);
        counted.routes = routes.map(|route| graph.along(&route)).collect();
        Ok(counted)
    }

    /// The cost and the states of a longest path, which must end at a goal if `to_goal`.
    pub fn longest(&self, to_goal: bool) -> Found<Option<(Cost, Vec<S>)>, S> {
        let (mut graph, is_unbounded) = (self.graph(Extent::Whole)?, self.within == Within::Unbounded);
        let longest = match graph.reverse_topological_order().filter(|_| is_unbounded) {
            Some(order) => graph.longest_without_cycles(&order, to_goal)?,
            None if to_goal && is_unbounded => {
                let corridors = Corridors::bypass(&mut graph, self.meter)?;
                let longest = self.walk_for_longest(&graph, Wanted::LongestToGoal)?;
                longest.map(|(cost, junctions)| (cost, corridors.written_out(&graph, &junctions)))
            }
            None if to_goal => self.walk_for_longest(&graph, Wanted::LongestToGoal)?,
            None => self.walk_for_longest(&graph, Wanted::LongestAnywhere)?,
        };
        Ok(longest.map(|(cost, route)| (cost, graph.along(&route))))
    }

    fn walk_for_longest(&self, graph: &Graph<S>, wanted: Wanted) -> Found<Option<(Cost, Vec<u32>)>, S> {
        let summaries = self.walk_paths(graph, wanted)?.into_iter();
        Ok(summaries.filter_map(|summary| summary.longest).min_by_key(|&(cost, _)| -cost))
    }

    /// Walks every path, as one task for each prefix, in the order of the paths.
    fn walk_paths(&self, graph: &Graph<S>, wanted: Wanted) -> Found<Vec<PathSummary>, S> {
        let mut prefixes: Vec<Prefix> =
            graph.starts().map(|start| Prefix { path: vec![start], cost: 0, closed: false }).collect();
        for _ in 0..MAX_PREFIX {
            if prefixes.len() >= TASKS {
                break;
            }
            for prefix in std::mem::take(&mut prefixes) {
                let last = prefix.path[prefix.path.len() - 1];
                prefixes.push(Prefix { closed: true, ..prefix.clone() });
                for &edge in graph.edges(last).iter().filter(|edge| !prefix.closed && !prefix.path.contains(&edge.to)) {
                    if let Some(cost) = graph.follow(last, prefix.cost, edge)? {
                        prefixes.push(Prefix { path: [&prefix.path[..], &[edge.to]].concat(), cost, closed: false });
                    }
                }
            }
        }
        let meter = self.meter;
        let walk = |index: usize, abandoned: Abandoned| graph.walk(&prefixes[index], wanted, meter, abandoned);
        self.pool.in_order(prefixes.len(), &walk, Some(&walk))
    }
}

#[derive(Clone)]
struct Prefix {
    path: Vec<u32>,
    cost: Cost,
    closed: bool,
}

impl<S: State> Graph<S> {
    fn along(&self, route: &[u32]) -> Vec<S> {
        route.iter().map(|&node| self.state(node)).collect()
    }

    /// The total cost after a move, if that is in time.
    #[inline]
    fn follow(&self, from: u32, cost: Cost, edge: Edge) -> Found<Option<Cost>, S> {
        let total = cost.checked_add(edge.cost).ok_or_else(|| self.overflow(from))?;
        Ok((total <= self.node(edge.to).deadline).then_some(total))
    }

    fn walk(&self, prefix: &Prefix, wanted: Wanted, meter: &Meter, abandoned: Abandoned) -> Found<PathSummary, S> {
        let (mut summary, mut path) = (PathSummary::default(), prefix.path.clone());
        let mut node = path[path.len() - 1];
        summary.meet(&path, prefix.cost, self.node(node).is_goal, wanted, meter);
        if prefix.closed {
            return Ok(summary);
        }
        let mut on_path = vec![false; self.nodes.len()];
        path.iter().for_each(|&node| on_path[node as usize] = true);
        let (mut edges, mut cost, mut steps) = (self.edges(node).iter(), prefix.cost, 0);
        let mut above = Vec::new();
        loop {
            if let Some(&edge) = edges.find(|edge| !on_path[edge.to as usize]) {
                let Some(total) = self.follow(node, cost, edge)? else { continue };
                above.push((node, cost, std::mem::replace(&mut edges, self.edges(edge.to).iter())));
                (node, cost) = (edge.to, total);
                on_path[node as usize] = true;
                path.push(node);
                summary.meet(&path, cost, self.node(node).is_goal, wanted, meter);
                steps += 1;
                if steps == 1024 {
                    meter.tick(0, std::mem::take(&mut steps), path.len() as Cost)?;
                    if abandoned() {
                        break;
                    }
                }
            } else {
                on_path[node as usize] = false;
                path.pop();
                let Some(parent) = above.pop() else { break };
                (node, cost, edges) = parent;
            }
        }
        meter.tick(0, steps, path.len() as Cost)?;
        Ok(summary)
    }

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

    fn longest_without_cycles(
        &self,
        reverse_topological_order: &[u32],
        to_goal: bool,
    ) -> Found<Option<(Cost, Vec<u32>)>, S> {
        // For each node, the greatest cost from it and the next node on that path.
        let mut best: Vec<Option<(Cost, Option<u32>)>> = vec![None; self.nodes.len()];
        for &node in reverse_topological_order {
            let mut longest = (self.node(node).is_goal || !to_goal).then_some((0, None));
            for edge in self.edges(node) {
                let Some((rest, _)) = best[edge.to as usize] else { continue };
                let cost = rest.checked_add(edge.cost).ok_or_else(|| self.overflow(node))?;
                if longest.is_none_or(|(known, _)| cost > known) {
                    longest = Some((cost, Some(edge.to)));
                }
            }
            best[node as usize] = longest;
        }
        let starts = self.starts().filter_map(|start| best[start as usize].map(|(cost, _)| (cost, start)));
        let route = |start| std::iter::successors(Some(start), |&node| best[node as usize]?.1).collect();
        Ok(starts.min_by_key(|&(cost, _)| -cost).map(|(cost, start)| (cost, route(start))))
    }
}

impl PathSummary {
    #[inline]
    fn meet(&mut self, path: &[u32], cost: Cost, is_goal: bool, wanted: Wanted, meter: &Meter) {
        match wanted {
            _ if !is_goal && wanted != Wanted::LongestAnywhere => {}
            Wanted::Count => self.paths += 1,
            Wanted::Routes => {
                self.paths += 1;
                self.routes.push(path.to_vec());
            }
            Wanted::LongestToGoal | Wanted::LongestAnywhere => {
                if self.longest.as_ref().is_none_or(|&(known, _)| cost > known) {
                    self.longest = Some((cost, path.to_vec()));
                    meter.note_longest(cost);
                }
            }
        }
    }
}
