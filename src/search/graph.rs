//! The states that paths can reach, numbered and with their moves written out, for the searches that come back to a
//! state many times. A path ends at its first goal, so a goal has no moves here.

use std::ops::Range;

use hashbrown::HashMap;

use super::buckets::Buckets;
use super::space::add_cost;
use super::{BATCH, Cost, Found, Moves, Search, SearchError, State, StateQuery};

pub(super) struct Graph<S> {
    pub states: Vec<S>,
    /// The starts come first, in order.
    pub nodes: Vec<Node>,
    edges: Vec<Edge>,
    /// The nodes that can be entered, cheapest first.
    pub entered: Vec<u32>,
    pub starts: usize,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    /// The least cost from a start, if the node can be entered.
    pub cost: Option<Cost>,
    pub deadline: Cost,
    pub is_goal: bool,
    edges: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub to: u32,
    pub cost: Cost,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    /// No farther than the nearest goals.
    NearestGoals,
}

impl<S: State> Graph<S> {
    /// In the order of the moves, and one for each state that they lead to until corridors are bypassed.
    pub fn edges(&self, node: u32) -> &[Edge] {
        &self.edges[self.node(node).edges.clone()]
    }

    /// There may be no more of them than the node has now.
    pub fn replace_edges(&mut self, node: u32, edges: &[Edge]) {
        let places = &mut self.nodes[node as usize].edges;
        self.edges[places.clone()][..edges.len()].copy_from_slice(edges);
        places.end = places.start + edges.len();
    }

    pub fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    pub fn state(&self, node: u32) -> S {
        self.states[node as usize].clone()
    }

    /// The starts that can be entered.
    pub fn starts(&self) -> impl DoubleEndedIterator<Item = u32> {
        (0..self.starts as u32).filter(|&start| self.node(start).cost.is_some())
    }

    pub fn overflow(&self, node: u32) -> SearchError<S> {
        SearchError::CostOverflow(self.state(node))
    }
}

impl<S: State> Search<'_, S> {
    pub(super) fn graph(&self, extent: Extent) -> Found<Graph<S>, S> {
        let (states, starts) = (self.starts.to_vec(), self.starts.len());
        let mut builder = Builder {
            search: self,
            numbers: states.iter().cloned().zip(0..).collect(),
            graph: Graph {
                states,
                nodes: vec![Node::default(); starts],
                edges: Vec::new(),
                entered: Vec::new(),
                starts,
            },
            queue: Buckets::new(),
            queued: vec![Some(0); starts],
            moves: Moves::new(true),
        };
        builder.queue.extend((0..starts as u32).map(|start| (0, start)));
        let (mut cheapest, mut nearest) = (Vec::new(), Cost::MAX);
        while let Some(cost) = builder.queue.pop(&mut cheapest).filter(|&cost| cost <= nearest) {
            cheapest.retain(|&node| builder.queued[node as usize] == Some(cost));
            let first = builder.graph.entered.len();
            cheapest.chunks(BATCH).try_for_each(|batch| builder.enter(batch, cost))?;
            let graph = &builder.graph;
            let open: Vec<u32> =
                graph.entered[first..].iter().copied().filter(|&node| !graph.node(node).is_goal).collect();
            if extent == Extent::NearestGoals && first + open.len() < graph.entered.len() {
                nearest = cost;
            }
            // Only a move that costs nothing could still lead to a nearest goal.
            if self.space.has_costs() || cost < nearest && !self.within.is_past(cost + 1) {
                open.chunks(BATCH).try_for_each(|batch| builder.expand(batch, cost))?;
            }
        }
        Ok(builder.graph)
    }
}

struct Builder<'a, S> {
    search: &'a Search<'a, S>,
    graph: Graph<S>,
    numbers: HashMap<S, u32>,
    queue: Buckets<u32>,
    /// The least cost at which each node has been queued.
    queued: Vec<Option<Cost>>,
    moves: Moves<S>,
}

impl<S: State> Builder<'_, S> {
    fn states(&self, nodes: &[u32]) -> Vec<S> {
        nodes.iter().map(|&node| self.graph.state(node)).collect()
    }

    fn enter(&mut self, batch: &[u32], cost: Cost) -> Found<(), S> {
        let Search { space, within, meter, .. } = *self.search;
        let (mut values, first) = (Vec::new(), self.graph.entered.len());
        within.read(space, &self.states(batch), &mut values)?;
        for (&node, &deadline) in batch.iter().zip(&values) {
            self.graph.nodes[node as usize].deadline = deadline;
            if cost <= deadline {
                self.graph.nodes[node as usize].cost = Some(cost);
                self.graph.entered.push(node);
            }
        }
        space.read(StateQuery::Goal, &self.states(&self.graph.entered[first..]), &mut values)?;
        for (&node, &flag) in self.graph.entered[first..].iter().zip(&values) {
            self.graph.nodes[node as usize].is_goal = flag != 0;
        }
        Ok(meter.tick(values.len(), 0, cost)?)
    }

    fn expand(&mut self, batch: &[u32], cost: Cost) -> Found<(), S> {
        let Search { space, meter, .. } = *self.search;
        let states = self.states(batch);
        space.expand(&states, &mut self.moves)?;
        self.moves.merge_repeats();
        self.make_room(self.moves.to.len())?;
        let graph = &mut self.graph;
        for (index, (state, &origin)) in self.moves.to.iter().zip(&self.moves.origins).enumerate() {
            let to = *self.numbers.entry(state.clone()).or_insert_with(|| {
                graph.states.push(state.clone());
                graph.nodes.push(Node { deadline: Cost::MIN, ..Node::default() });
                self.queued.push(None);
                graph.states.len() as u32 - 1
            });
            let edges = &mut graph.nodes[batch[origin as usize] as usize].edges;
            let first = if Range::is_empty(edges) { graph.edges.len() } else { edges.start };
            graph.edges.push(Edge { to, cost: self.moves.cost(index) });
            *edges = first..graph.edges.len();
            let total = add_cost(cost, self.moves.cost(index), &states[origin as usize])?;
            if self.queued[to as usize].is_none_or(|queued| total < queued) {
                self.queued[to as usize] = Some(total);
                self.queue.extend(std::iter::once((total, to)));
            }
        }
        Ok(meter.tick(0, self.moves.to.len(), cost)?)
    }

    fn make_room(&mut self, more: usize) -> Found<(), S> {
        let budget = self.search.meter.budget;
        if u32::try_from(self.graph.states.len() + more).is_err() {
            budget.reserve(usize::MAX)?;
        }
        if self.numbers.capacity() - self.numbers.len() < more {
            budget.reserve(2 * self.numbers.allocation_size())?;
        }
        budget.grow(&mut self.graph.states, more)?;
        budget.grow(&mut self.graph.nodes, more)?;
        Ok(budget.grow(&mut self.graph.edges, more)?)
    }
}
