//! The states that paths can reach, numbered and with their moves written out, for the searches that come back to a
//! state many times.

use std::ops::Range;

use super::buckets::Buckets;
use super::space::add_cost;
use super::state_index::StateIndex;
use super::{BATCH, Cost, Found, Moves, Search, SearchError, State, StateQuery, Within};

pub(super) struct Graph<S> {
    pub index: StateIndex<S>,
    /// The starts come first, in order.
    pub nodes: Vec<Node>,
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
    moves: Moves<S>,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    /// Present if the node can be entered: the least cost from a start where that matters.
    pub cost: Option<Cost>,
    pub deadline: Cost,
    pub is_goal: bool,
    edges: Range<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: u32,
    /// An index into [`Graph::ways`].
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
pub(super) enum Extent {
    /// No farther than the nearest goals.
    Nearest,
    /// A path ends at its first goal, so a goal has no moves.
    UpToGoals,
    /// The moves of goals too.
    Whole,
}

impl<S: State> Graph<S> {
    /// The starts alone, none of them entered yet.
    pub fn new(search: &Search<S>, has_ways: bool) -> Found<Self, S> {
        let (mut index, starts) = (StateIndex::new(), search.starts.len());
        index.reserve(starts, search.meter.budget)?;
        search.starts.iter().for_each(|start| _ = index.insert(start));
        Ok(Self {
            index,
            nodes: vec![Node::default(); starts],
            edges: Vec::new(),
            ways: vec![1],
            merged: Vec::new(),
            entered: Vec::new(),
            starts,
            is_unfinished: false,
            moves: Moves { wants_ways: has_ways, ..Moves::new(true) },
        })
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

    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    pub fn state(&self, node: u32) -> S {
        self.index.states()[node as usize].clone()
    }

    pub fn states(&self, nodes: &[u32]) -> Vec<S> {
        nodes.iter().map(|&node| self.state(node)).collect()
    }

    /// The starts that can be entered.
    pub fn starts(&self) -> impl DoubleEndedIterator<Item = u32> {
        (0..self.starts as u32).filter(|&start| self.node(start).cost.is_some())
    }

    pub fn overflow(&self, node: u32) -> SearchError<S> {
        SearchError::CostOverflow(self.state(node))
    }

    /// The states of the first merge of two moves between different nodes that passes a test.
    pub fn first_merged(&self, passes: impl Fn(u32, &Edge) -> bool) -> Option<(S, S)> {
        let (from, edge) = self.merged.iter().find(|(from, edge)| *from != edge.to && passes(*from, edge))?;
        Some((self.state(*from), self.state(edge.to)))
    }

    pub fn read_deadlines(&mut self, search: &Search<S>, batch: &[u32]) -> Found<(), S> {
        let mut deadlines = Vec::new();
        search.within.read(search.space, &self.states(batch), &mut deadlines)?;
        batch.iter().zip(deadlines).for_each(|(&node, deadline)| self.nodes[node as usize].deadline = deadline);
        Ok(())
    }

    pub fn read_goals(&mut self, search: &Search<S>, batch: &[u32]) -> Found<(), S> {
        let mut flags = Vec::new();
        search.space.read(StateQuery::Goal, &self.states(batch), &mut flags)?;
        batch.iter().zip(flags).for_each(|(&node, flag)| self.nodes[node as usize].is_goal = flag != 0);
        Ok(())
    }

    /// Writes out the moves of these nodes, and adds a node for each new state. It gives the number of moves.
    pub fn expand(&mut self, search: &Search<S>, batch: &[u32]) -> Found<usize, S> {
        let (space, budget) = (search.space, search.meter.budget);
        space.expand(&self.states(batch), &mut self.moves)?;
        let count = self.moves.to.len();
        let merges = self.moves.merge_if_needed(space);
        if u32::try_from(self.edges.len() + count).is_err() {
            budget.reserve(usize::MAX)?;
        }
        self.index.reserve(count, budget)?;
        budget.grow(&mut self.nodes, count)?;
        budget.grow(&mut self.edges, count)?;
        for (index, (state, &origin)) in self.moves.to.iter().zip(&self.moves.origins).enumerate() {
            let mut edge = Edge::new(self.index.insert(state), self.moves.cost(index));
            if self.moves.ways(index) != 1 {
                edge.ways = self.ways.len() as u32;
                self.ways.push(self.moves.ways(index));
            }
            let (edges, end) = (&mut self.nodes[batch[origin as usize] as usize].edges, self.edges.len() as u32);
            *edges = if Range::is_empty(edges) { end } else { edges.start }..end + 1;
            self.edges.push(edge);
        }
        self.nodes.resize(self.index.states().len(), Node { deadline: Cost::MIN, ..Node::default() });
        budget.grow(&mut self.merged, merges.len())?;
        for merge in merges {
            self.merged.push((batch[merge.origin as usize], Edge::new(self.index.insert(&merge.to), merge.cost)));
        }
        Ok(count)
    }
}

impl<S: State> Search<'_, S> {
    /// Enters the states cheapest first if costs decide which of them belong to the graph, and otherwise breadth first.
    pub(super) fn graph(&self, extent: Extent, has_ways: bool) -> Found<Graph<S>, S> {
        let by_cost = extent == Extent::Nearest || self.within != Within::Unbounded;
        let (mut graph, tolerance) = (Graph::new(self, has_ways)?, self.tolerance);
        // The least cost at which each node has been queued.
        let (mut queue, mut queued) = (Buckets::new(), vec![0; graph.starts]);
        queue.extend((0..graph.starts as u32).map(|start| (0, start)));
        let (mut cheapest, mut nearest) = (Vec::new(), Cost::MAX);
        while let Some(cost) = queue.pop(&mut cheapest).filter(|&cost| !tolerance.exceeds(cost, nearest)) {
            cheapest.retain(|&node| queued[node as usize] == cost);
            let first = graph.entered.len();
            cheapest.chunks(BATCH).try_for_each(|batch| self.enter_nodes(&mut graph, batch, cost))?;
            let mut open = graph.entered[first..].to_vec();
            open.retain(|&node| extent == Extent::Whole || !graph.node(node).is_goal);
            if extent == Extent::Nearest && first + open.len() < graph.entered.len() {
                nearest = nearest.min(cost);
            }
            // Only a move that costs nothing could still lead to a nearest goal.
            if !self.space.has_costs() && (cost >= nearest || self.within.is_past(cost + 1)) {
                continue;
            }
            for batch in open.chunks(BATCH) {
                let moves = graph.expand(self, batch)?;
                self.meter.tick(0, moves, cost)?;
                let known = queued.len();
                queued.resize(graph.nodes.len(), Cost::MAX);
                let mut unqueued = known as u32;
                for (node, edge) in
                    batch.iter().flat_map(|&node| graph.edges(node).iter().map(move |edge| (node, edge)))
                {
                    if by_cost && edge.cost < 0 {
                        return Ok(Graph { is_unfinished: true, ..Graph::new(self, has_ways)? });
                    }
                    let state = &graph.index.states()[node as usize];
                    let total = add_cost(cost, if by_cost { edge.cost } else { 1 }, state)?;
                    // New nodes are numbered in the order of these edges.
                    let is_new = edge.to == unqueued;
                    unqueued += u32::from(is_new);
                    if is_new || total < queued[edge.to as usize] {
                        queued[edge.to as usize] = total;
                        queue.extend(std::iter::once((total, edge.to)));
                    }
                }
            }
        }
        Ok(graph)
    }

    fn enter_nodes(&self, graph: &mut Graph<S>, batch: &[u32], cost: Cost) -> Found<(), S> {
        graph.read_deadlines(self, batch)?;
        let in_time: Vec<u32> = batch.iter().copied().filter(|&node| cost <= graph.node(node).deadline).collect();
        in_time.iter().for_each(|&node| graph.nodes[node as usize].cost = Some(cost));
        graph.read_goals(self, &in_time)?;
        graph.entered.extend(&in_time);
        Ok(self.meter.tick(in_time.len(), 0, cost)?)
    }
}
