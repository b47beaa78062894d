//! Lets a walk of all paths cross a corridor in one step.
//!
//! A corridor is a run of states, none a start or a goal, each of which has moves to and from at most two others. A
//! path that enters one can only go on to its far end, and cannot come to it again without repeating one of the ends.
//! So the paths to a goal are those of the smaller graph of junctions, in the same order.

use hashbrown::HashMap;

use super::graph::{Edge, StateGraph};
use super::{Cost, Found, Meter};

/// What it takes to write a path of junctions out in full.
pub(super) struct Corridors {
    is_junction: Vec<bool>,
    /// For two junctions that a corridor joins, the cost and the first move of the first of the most expensive ways
    /// between them.
    costliest: HashMap<(u32, u32), (Cost, Edge)>,
}

impl Corridors {
    /// Makes the moves of each junction lead straight to other junctions, and perhaps several to the same one. No
    /// deadline within a corridor is tested after that, so the search must have none.
    pub fn bypass(graph: &mut StateGraph, meter: &Meter) -> Found<Self, u32> {
        meter.budget.reserve(graph.nodes.len() * size_of::<Neighbours>())?;
        let mut corridors = Self { is_junction: junctions(graph), costliest: HashMap::new() };
        for from in 0..graph.nodes.len() as u32 {
            let is_junction = |node: u32| corridors.is_junction[node as usize];
            if !is_junction(from) || graph.edges(from).iter().all(|edge| is_junction(edge.to)) {
                continue;
            }
            let mut ways = Vec::new();
            for &first in graph.edges(from) {
                let way = corridors
                    .steps(graph, from, first)
                    .fold(Edge::new(from, 0), |way, step| Edge::new(step.to, way.cost + step.cost));
                if way.to != from && corridors.is_junction[way.to as usize] {
                    ways.push(way);
                    let known = corridors.costliest.entry((from, way.to)).or_insert((way.cost, first));
                    if way.cost > known.0 {
                        *known = (way.cost, first);
                    }
                }
            }
            graph.replace_edges(from, &ways);
            meter.budget.poll()?;
        }
        Ok(corridors)
    }

    /// The first of the most expensive paths that go through these junctions.
    pub fn written_out(&self, graph: &StateGraph, junctions: &[u32]) -> Vec<u32> {
        let mut path = vec![junctions[0]];
        for pair in junctions.windows(2) {
            match self.costliest.get(&(pair[0], pair[1])) {
                Some(&(_, first)) => path.extend(self.steps(graph, pair[0], first).map(|step| step.to)),
                None => path.push(pair[1]),
            }
        }
        path
    }

    /// A move from a junction and those that must follow it, up to the next junction or a dead end.
    fn steps(&self, graph: &StateGraph, from: u32, first: Edge) -> impl Iterator<Item = Edge> {
        let onward = |&(behind, step): &(u32, Edge)| {
            let edges = if self.is_junction[step.to as usize] { &[] } else { graph.edges(step.to) };
            edges.iter().find(|edge| edge.to != behind && edge.to != step.to).map(|&edge| (step.to, edge))
        };
        std::iter::successors(Some((from, first)), onward).map(|(_, step)| step)
    }
}

/// The first two states that a state has a move to or from.
type Neighbours = [Option<u32>; 2];

/// No corridor has a more expensive move, so the cost of one, which has fewer than 2³² moves, cannot overflow.
const MAX_STEP_COST: Cost = i32::MAX as Cost;

fn junctions(graph: &StateGraph) -> Vec<bool> {
    let mut is_junction: Vec<bool> = graph.nodes.iter().map(|node| node.is_goal).collect();
    is_junction[..graph.starts].fill(true);
    let mut neighbours = vec![Neighbours::default(); graph.nodes.len()];
    for from in 0..graph.nodes.len() as u32 {
        for edge in graph.edges(from).iter().filter(|edge| edge.to != from) {
            for (node, other) in [(from as usize, edge.to), (edge.to as usize, from)] {
                match neighbours[node].iter_mut().find(|place| place.is_none_or(|known| known == other)) {
                    Some(place) if (-MAX_STEP_COST..=MAX_STEP_COST).contains(&edge.cost) => *place = Some(other),
                    _ => is_junction[node] = true,
                }
            }
        }
    }
    is_junction
}
