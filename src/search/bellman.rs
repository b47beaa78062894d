//! The Bellman-Ford algorithm, which takes negative costs. Each round relaxes the moves of the states whose cost fell
//! in the last. A cycle among the parents is a negative one, and all that lies behind it has no least cost.

use super::graph::StateGraph;
use super::numbered::NumberedSearch;
use super::{BATCH, Cost, Found, Search, SearchError, State, Tolerance};

/// The cost of a state behind a negative cycle.
pub const ENDLESS: Cost = Cost::MIN;
const NO_PARENT: u32 = u32::MAX;
/// Rounding moves a cost by half a unit, so this is enough for a cycle of twice as many moves.
const MAX_SLACK: Cost = 1000;

impl<S: State> Search<'_, S> {
    /// The least cost of a goal, and a path to it. If that is [`ENDLESS`], the goal alone stands for the path.
    pub(super) fn bellman_to_goal(&self) -> Found<Option<(Cost, Vec<S>)>, S> {
        let (path, index) = self.numbered(&|search| Ok(search.bellman(true)?.cheapest_path()))?;
        Ok(path.map(|(cost, nodes)| (cost, index.states_of(&nodes))))
    }

    /// Hands over each reachable state with its least cost.
    pub fn bellman_distances(&self, visit: &mut dyn FnMut(&S, Cost)) -> Found<(), S> {
        let (Relaxation { graph, .. }, index) = self.numbered(&|search| search.bellman(false))?;
        let costs = index.states().iter().zip(&graph.nodes).filter_map(|(state, node)| Some((state, node.cost?)));
        costs.for_each(|(state, cost)| visit(state, cost));
        Ok(())
    }
}

impl NumberedSearch<'_> {
    fn bellman(&self, ends_at_goals: bool) -> Found<Relaxation, u32> {
        let graph = StateGraph::new(self, false);
        let (parents, is_queued, queue) = Default::default();
        let mut run = Relaxation { graph, parents, is_queued, queue, expanded: 0, tolerance: self.tolerance, slack: 0 };
        run.take_new_nodes(self)?;
        (0..run.graph.starts as u32).for_each(|start| run.relax(NO_PARENT, start, 0));
        let (mut round, mut unchecked) = (0, 0);
        while !run.queue.is_empty() {
            run.expand_entered(self, ends_at_goals, round)?;
            for node in std::mem::take(&mut run.queue) {
                let moves = run.relax_moves(node)?;
                self.meter.tick(0, moves, round)?;
                unchecked += moves;
            }
            // Looking for cycles takes a pass over the nodes, so it waits for as much other work.
            if unchecked >= run.parents.len() {
                run.mark_cycles();
                unchecked = 0;
            }
            round += 1;
        }
        Ok(run)
    }
}

struct Relaxation {
    graph: StateGraph,
    /// A start has none until its cost falls, and nor has an endless node.
    parents: Vec<u32>,
    is_queued: Vec<bool>,
    queue: Vec<u32>,
    /// How many of the entered nodes have their moves written out.
    expanded: usize,
    tolerance: Tolerance,
    /// A cost must fall by more than this: the tolerance of the most negative move. A cycle of real costs that add up
    /// to 0 may be negative once they are rounded.
    slack: Cost,
}

impl Relaxation {
    fn cheapest_path(&self) -> Option<(Cost, Vec<u32>)> {
        let goals = self.graph.entered.iter().filter(|&&node| self.graph.node(node).is_goal);
        let (cost, goal) = goals.filter_map(|&goal| Some((self.graph.node(goal).cost?, goal))).min()?;
        let parent = |&node: &u32| Some(self.parents[node as usize]).filter(|&parent| parent != NO_PARENT);
        let mut path: Vec<_> = std::iter::successors(Some(goal), parent).collect();
        path.reverse();
        Some((cost, path))
    }

    fn take_new_nodes(&mut self, search: &NumberedSearch) -> Found<(), u32> {
        let new: Vec<u32> = (self.parents.len() as u32..self.graph.nodes.len() as u32).collect();
        self.parents.resize(self.graph.nodes.len(), NO_PARENT);
        self.is_queued.resize(self.graph.nodes.len(), false);
        new.chunks(BATCH).try_for_each(|batch| self.graph.read_deadlines(search, batch))
    }

    fn expand_entered(&mut self, search: &NumberedSearch, ends_at_goals: bool, round: Cost) -> Found<(), u32> {
        let entered = self.graph.entered[self.expanded..].to_vec();
        self.expanded += entered.len();
        for batch in entered.chunks(BATCH) {
            if ends_at_goals {
                self.graph.read_goals(search, batch)?;
            }
            let open: Vec<u32> = batch.iter().copied().filter(|&node| !self.graph.node(node).is_goal).collect();
            self.graph.expand(search, &open)?;
            search.meter.tick(batch.len(), 0, round)?;
        }
        self.take_new_nodes(search)
    }

    /// It gives the number of moves.
    fn relax_moves(&mut self, node: u32) -> Found<usize, u32> {
        self.is_queued[node as usize] = false;
        let (cost, moves) =
            (self.graph.node(node).cost.expect("a queued node has a cost"), self.graph.edges(node).len());
        for index in 0..moves {
            let edge = self.graph.edges(node)[index];
            if cost == ENDLESS {
                self.relax(NO_PARENT, edge.to, ENDLESS);
            } else {
                let debit = edge.cost.saturating_neg().max(0);
                self.slack = self.slack.max((self.tolerance.widened(debit) - debit).min(MAX_SLACK));
                let total = cost.checked_add(edge.cost).filter(|&total| total != ENDLESS);
                self.relax(node, edge.to, total.ok_or(SearchError::CostOverflow(node))?);
            }
        }
        Ok(moves)
    }

    #[inline]
    fn relax(&mut self, parent: u32, to: u32, cost: Cost) {
        let node = &mut self.graph.nodes[to as usize];
        if cost <= node.deadline && node.cost.is_none_or(|known| cost.saturating_add(self.slack) < known) {
            self.graph.entered.extend(node.cost.replace(cost).is_none().then_some(to));
            self.parents[to as usize] = parent;
            self.queue.extend((!std::mem::replace(&mut self.is_queued[to as usize], true)).then_some(to));
        }
    }

    /// Makes one node of each cycle of parents endless. Relaxing its moves spreads that.
    fn mark_cycles(&mut self) {
        // The node from which each was first reached by following parents.
        let mut reached_from = vec![NO_PARENT; self.parents.len()];
        for origin in 0..self.parents.len() as u32 {
            let mut node = origin;
            while node != NO_PARENT && reached_from[node as usize] == NO_PARENT {
                reached_from[node as usize] = origin;
                node = self.parents[node as usize];
            }
            if node != NO_PARENT && reached_from[node as usize] == origin {
                self.relax(NO_PARENT, node, ENDLESS);
            }
        }
    }
}
