//! What a search did, step by step: the states that it met, and what became of each move that it tried.

use super::RefusalCause;
use crate::diagnostic::Span;
use crate::eval::State;
use crate::search::Cost;

#[derive(Debug, Default)]
pub struct SearchLog {
    /// In the order in which they were met.
    pub nodes: Vec<LogNode>,
    /// One for each time that the moves of a state were tried. A time is a number of visits made.
    pub visits: Vec<Expansion>,
    /// One for each rule. A state counts only at its first visit.
    pub rule_counts: Vec<RuleCounts>,
    /// Why the record ends before the search did, if it does.
    pub cut: Option<String>,
}

#[derive(Debug)]
pub struct LogNode {
    pub state: State,
    /// With `label` and `cost`, the way by which the search got here. A start has none.
    pub parent: Option<usize>,
    pub label: String,
    pub cost: Cost,
    /// The time at which it was met.
    pub met: usize,
    /// The time at which its first visit ended.
    pub visited: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    pub node: usize,
    /// How many states had been met but not visited when it ended.
    pub waiting: usize,
}

#[derive(Debug)]
pub struct RuleCounts {
    pub rule: Span,
    pub taken: u64,
    /// Each cause with the place that sets it, and how many moves it cancelled.
    pub cancelled: Vec<(RefusalCause, Span, u64)>,
}

impl RuleCounts {
    pub(super) fn cancel(&mut self, cause: RefusalCause, span: &Span) {
        match self.cancelled.iter_mut().find(|known| known.0 == cause && known.1 == *span) {
            Some((_, _, count)) => *count += 1,
            None => self.cancelled.push((cause, span.clone(), 1)),
        }
    }
}
