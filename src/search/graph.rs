//! The states that paths can reach, with their moves written out, for the searches that come back to a
//! state many times.

use std::ops::Range;

use super::buckets::Buckets;
use super::numbered::NumberedSearch;
use super::space::{add_cost, check_count};
use super::{BATCH, Cost, Found, Moves, StateQuery, Within};

pub(super) struct StateGraph {
    /// The starts come first, in order.
    pub nodes: Vec<GraphNode>,
    edges: Vec<Edge>,
    /// The number of times that an edge may count. The first is 1.
    ways: Vec<i64>,
    /// Each move without `ways` that was dropped for a parallel one, with the node that it leaves.
    pub merged: Vec<(u32, Edge)>,
    /// The nodes that can be entered, cheapest first where that matters.
    pub entered: Vec<u32>,
    pub starts: usize,
    /// Whether it was left unfinished, since a move with a negative cost leaves no order of least costs.
    pub is_unfinished: bool,
    moves: Moves<u32>,
}

#[derive(Clone, Default)]
pub(super) struct GraphNode {
    /// Present if the node can be entered: the least cost from a start where that matters.
    pub cost: Option<Cost>,
    pub deadline: Cost,
    pub is_goal: bool,
    edges: Range<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: u32,
    /// An index into [`StateGraph::ways`].
    ways: u32,
    pub cost: Cost,
}

impl Edge {
    /// An edge that counts once.
    pub fn new(to: u32, cost: Cost) -> Self {
        Self { to, ways: 0, cost }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum GraphExtent {
    /// No farther than the nearest goals.
    Nearest,
    /// A path ends at its first goal, so a goal has no moves.
    UpToGoals,
    /// The moves of goals too.
    Whole,
}

impl StateGraph {
    /// The starts alone, none of them entered yet.
    pub fn new(search: &NumberedSearch, has_ways: bool) -> Self {
        let starts = search.starts.len();
        Self {
            nodes: vec![GraphNode::default(); starts],
            edges: Vec::new(),
            ways: vec![1],
            merged: Vec::new(),
            entered: Vec::new(),
            starts,
            is_unfinished: false,
            moves: Moves { wants_ways: has_ways, ..Moves::new(true) },
        }
    }

    /// In the order of the moves. Without `ways`, there is one for each state that they lead to until corridors are
    /// bypassed.
    pub fn edges(&self, node: u32) -> &[Edge] {
        let Range { start, end } = self.node(node).edges;
        &self.edges[start as usize..end as usize]
    }

    /// There may be no more of them than the node has now.
    pub fn replace_edges(&mut self, node: u32, edges: &[Edge]) {
        let places = &mut self.nodes[node as usize].edges;
        self.edges[places.start as usize..places.end as usize][..edges.len()].copy_from_slice(edges);
        places.end = places.start + edges.len() as u32;
    }

    #[inline]
    pub fn ways(&self, edge: &Edge) -> i64 {
        self.ways[edge.ways as usize]
    }

    pub fn node(&self, node: u32) -> &GraphNode {
        &self.nodes[node as usize]
    }

    /// The starts that can be entered.
    pub fn starts(&self) -> impl DoubleEndedIterator<Item = u32> {
        (0..self.starts as u32).filter(|&start| self.node(start).cost.is_some())
    }

    /// The nodes of the first merge of two moves between different nodes that passes a test.
    pub fn first_merged(&self, passes: impl Fn(u32, &Edge) -> bool) -> Option<(u32, u32)> {
        let (from, edge) = self.merged.iter().find(|(from, edge)| *from != edge.to && passes(*from, edge))?;
        Some((*from, edge.to))
    }

    pub fn read_deadlines(&mut self, search: &NumberedSearch, batch: &[u32]) -> Found<(), u32> {
        let mut deadlines = Vec::new();
        search.within.read(search.space, batch, &mut deadlines)?;
        batch.iter().zip(deadlines).for_each(|(&node, deadline)| self.nodes[node as usize].deadline = deadline);
        Ok(())
    }

    pub fn read_goals(&mut self, search: &NumberedSearch, batch: &[u32]) -> Found<(), u32> {
        let mut flags = Vec::new();
        search.space.read(StateQuery::Goal, batch, &mut flags)?;
        batch.iter().zip(flags).for_each(|(&node, flag)| self.nodes[node as usize].is_goal = flag != 0);
        Ok(())
    }

    /// Writes out the moves of these nodes, and adds a node for each new state. It gives the number of moves.
    pub fn expand(&mut self, search: &NumberedSearch, batch: &[u32]) -> Found<usize, u32> {
        let (space, budget) = (search.space, search.meter.budget);
        space.expand(batch, &mut self.moves)?;
        let count = self.moves.to.len();
        let merges = self.moves.merge_if_needed(space);
        check_count(self.edges.len() + count)?;
        budget.grow(&mut self.nodes, count)?;
        budget.grow(&mut self.edges, count)?;
        for (index, (&to, &origin)) in self.moves.to.iter().zip(&self.moves.origins).enumerate() {
            let mut edge = Edge::new(to, self.moves.cost(index));
            if self.moves.ways(index) != 1 {
                edge.ways = self.ways.len() as u32;
                self.ways.push(self.moves.ways(index));
            }
            let (edges, end) = (&mut self.nodes[batch[origin as usize] as usize].edges, self.edges.len() as u32);
            *edges = if Range::is_empty(edges) { end } else { edges.start }..end + 1;
            self.edges.push(edge);
        }
        let known = self.moves.to.iter().fold(self.nodes.len(), |known, &to| known.max(to as usize + 1));
        self.nodes.resize(known, GraphNode { deadline: Cost::MIN, ..GraphNode::default() });
        budget.grow(&mut self.merged, merges.len())?;
        for merge in merges {
            self.merged.push((batch[merge.origin as usize], Edge::new(merge.to, merge.cost)));
        }
        Ok(count)
    }
}

impl NumberedSearch<'_> {
    /// Enters the states cheapest first if costs decide which of them belong to the graph, and otherwise breadth first.
    pub(super) fn graph(&self, extent: GraphExtent, has_ways: bool) -> Found<StateGraph, u32> {
        let by_cost = extent == GraphExtent::Nearest || self.within != Within::Unbounded;
        let (mut graph, tolerance) = (StateGraph::new(self, has_ways), self.tolerance);
        // The least cost at which each node has been queued.
        let (mut queue, mut queued) = (Buckets::new(), vec![0; graph.starts]);
        queue.extend((0..graph.starts as u32).map(|start| (0, start)));
        let (mut cheapest, mut nearest) = (Vec::new(), Cost::MAX);
        while let Some(cost) = queue.pop(&mut cheapest).filter(|&cost| !tolerance.exceeds(cost, nearest)) {
            cheapest.retain(|&node| queued[node as usize] == cost as u64);
            let first = graph.entered.len();
            cheapest.chunks(BATCH).try_for_each(|batch| self.enter_nodes(&mut graph, batch, cost))?;
            let mut open = graph.entered[first..].to_vec();
            open.retain(|&node| extent == GraphExtent::Whole || !graph.node(node).is_goal);
            if extent == GraphExtent::Nearest && first + open.len() < graph.entered.len() {
                nearest = nearest.min(cost);
            }
            // Only a move that costs nothing could still lead to a nearest goal.
            if !self.space.has_costs() && (cost >= nearest || self.within.is_past(cost + 1)) {
                continue;
            }
            for batch in open.chunks(BATCH) {
                let moves = graph.expand(self, batch)?;
                self.meter.tick(0, moves, cost)?;
                queued.resize(graph.nodes.len(), u64::MAX);
                for (node, edge) in
                    batch.iter().flat_map(|&node| graph.edges(node).iter().map(move |edge| (node, edge)))
                {
                    if by_cost && edge.cost < 0 {
                        return Ok(StateGraph { is_unfinished: true, ..StateGraph::new(self, has_ways) });
                    }
                    let total = add_cost(cost, if by_cost { edge.cost } else { 1 }, &node)?;
                    if (total as u64) < queued[edge.to as usize] {
                        queued[edge.to as usize] = total as u64;
                        queue.push(total, edge.to);
                    }
                }
            }
        }
        Ok(graph)
    }

    fn enter_nodes(&self, graph: &mut StateGraph, batch: &[u32], cost: Cost) -> Found<(), u32> {
        graph.read_deadlines(self, batch)?;
        let in_time: Vec<u32> = batch.iter().copied().filter(|&node| cost <= graph.node(node).deadline).collect();
        in_time.iter().for_each(|&node| graph.nodes[node as usize].cost = Some(cost));
        graph.read_goals(self, &in_time)?;
        graph.entered.extend(&in_time);
        Ok(self.meter.tick(in_time.len(), 0, cost)?)
    }
}
