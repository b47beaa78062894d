//! What a search did, step by step: the states that it met, and what became of each move that it tried.

use super::Reason;
use crate::diagnostic::Span;
use crate::eval::State;
use crate::search::Cost;
use crate::value::Cell;

#[derive(Debug, Default)]
pub struct SearchLog {
    /// In the order in which they were met.
    pub nodes: Vec<LogNode>,
    /// How many distinct states the nodes have.
    pub states: usize,
    /// The states that the search entered, as its statistics count them. That leaves out those still in its queue.
    pub entered: usize,
    /// One for each time that the moves of a state were tried. A time is a number of visits made.
    pub visits: Vec<Expansion>,
    /// How many of the first visits list their moves, and how many nodes there were after the last of those.
    pub detailed_visits: usize,
    pub detailed_nodes: usize,
    /// One for each rule. A state counts only at its first visit.
    pub rule_counts: Vec<RuleCounts>,
    /// Why the log ends before the search did, if it does.
    pub cut: Option<String>,
}

/// One entry of the frontier: a state, and one way to it.
#[derive(Debug)]
pub struct LogNode {
    pub state: State,
    /// With `label` and `cost`, the move by which the search got here. A start has none.
    pub parent: Option<usize>,
    pub label: String,
    pub cost: Cost,
    /// The time at which it joined the frontier.
    pub met: usize,
    /// The time at which its first visit ended.
    pub visited: Option<usize>,
    /// The time at which another way to its state took its place. Only a detailed node is replaced; a later one is
    /// changed in place, which keeps the log to about one node for each state.
    pub replaced: Option<usize>,
}

#[derive(Debug)]
pub struct Expansion {
    pub node: usize,
    /// The size of the frontier when it ended.
    pub waiting: usize,
    /// The first of its moves, if it is detailed, and how many more there were.
    pub moves: Vec<LoggedMove>,
    pub omitted: usize,
}

#[derive(Debug)]
pub struct LoggedMove {
    pub label: String,
    pub aim: Option<Cell>,
    pub fate: MoveFate,
}

/// Each number is that of the node that the move leads to.
#[derive(Debug)]
pub enum MoveFate {
    Added(usize),
    /// The state was known, but this way is cheaper or, depth first, is tried sooner.
    Requeued(usize),
    AlreadyWaiting(usize),
    AlreadyVisited(usize),
    Refused(Reason),
}

#[derive(Debug)]
pub struct RuleCounts {
    pub rule: Span,
    pub taken: u64,
    /// Each reason, and how many moves it cancelled.
    pub cancelled: Vec<(Reason, u64)>,
}

impl RuleCounts {
    pub(super) fn cancel(&mut self, reason: &Reason) {
        match self.cancelled.iter_mut().find(|(known, _)| known == reason) {
            Some((_, count)) => *count += 1,
            None => self.cancelled.push((reason.clone(), 1)),
        }
    }
}

impl SearchLog {
    /// Forgets all that happened after a time. No node may have been replaced.
    pub(super) fn truncate(&mut self, time: usize) {
        self.visits.truncate(time);
        self.nodes.retain(|node| node.met <= time);
        self.nodes.iter_mut().for_each(|node| node.visited = node.visited.filter(|&visited| visited <= time));
        self.states = self.nodes.len();
        self.detailed_visits = self.detailed_visits.min(time);
        self.detailed_nodes = self.detailed_nodes.min(self.nodes.len());
    }
}
