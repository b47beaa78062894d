//! Builds a search's log by observing the reference evaluator's moves.

use super::attempts::{MoveName, Reason, violated_within};
use super::log::{Expansion, LogNode, LoggedMove, MoveFate, RuleCounts, SearchLog};
use super::recorder::RerunOptions;
use crate::diagnostic::Result;
use crate::eval::{Attempt, Cancellation, Move, Observer, Rules, State};
use crate::program::Rule;
use crate::search::Cost;
use crate::vocabulary::Strategy;

/// A replay lists the moves of each visit until there are this many visits, or this many nodes.
const MAX_DETAILED_VISITS: usize = 2_000;
const MAX_DETAILED_NODES: usize = 4_000;
/// The most moves that are listed for one visit, and the most refused ones among them.
const MAX_LISTED_MOVES: usize = 24;
const MAX_LISTED_REFUSALS: usize = 8;

pub(super) struct LogBuilder<'a> {
    rules: &'a Rules<'a>,
    options: RerunOptions,
    max_states: usize,
    pub log: SearchLog,
    /// The latest node of each state.
    pub numbers: foldhash::HashMap<State, usize>,
    /// The visit that is under way.
    visit: Expansion,
    is_detailed: bool,
    /// Whether the rule counts already include the state of that visit.
    is_counted: bool,
    waiting: usize,
    pub is_full: bool,
}

impl<'a> LogBuilder<'a> {
    pub fn new(rules: &'a Rules<'a>, options: RerunOptions, max_states: usize) -> Self {
        let counts = |rule: &Rule| RuleCounts { rule: rule.span.clone(), taken: 0, cancelled: Vec::new() };
        Self {
            rules,
            options,
            max_states,
            log: SearchLog {
                rule_counts: rules.scope.program.rules.iter().map(counts).collect(),
                ..SearchLog::default()
            },
            numbers: foldhash::HashMap::default(),
            visit: empty_visit(0),
            is_detailed: options.is_for_replay,
            is_counted: false,
            waiting: 0,
            is_full: false,
        }
    }

    /// A start that comes after the first visit, as those of `regions` do, joins the frontier only as it is visited.
    pub fn start(&mut self, state: &State) -> Result<()> {
        let (cost, visits) = (self.options.spent, self.log.visits.len());
        if violated_within(self.rules, state, cost)?.is_none() {
            let met = if visits == 0 { 0 } else { visits + 1 };
            let (state, label) = (state.clone(), String::new());
            self.add(LogNode { state, parent: None, label, cost, met, visited: None, replaced: None });
        }
        if self.is_detailed && self.log.nodes.len() <= MAX_DETAILED_NODES {
            self.log.detailed_nodes = self.log.nodes.len();
        }
        Ok(())
    }

    /// Gives the state's node, or `None` if the log is full.
    pub fn begin_visit(&mut self, state: &State) -> Option<&LogNode> {
        self.is_full |= self.log.visits.len() >= self.max_states || !self.numbers.contains_key(state);
        let &node = self.numbers.get(state).filter(|_| !self.is_full)?;
        self.is_detailed &= self.log.visits.len() < MAX_DETAILED_VISITS && self.log.nodes.len() < MAX_DETAILED_NODES;
        self.is_counted = self.log.nodes[node].visited.is_some();
        self.visit = empty_visit(node);
        Some(&self.log.nodes[node])
    }

    pub fn end_visit(&mut self) {
        let SearchLog { nodes, visits, .. } = &mut self.log;
        let visit = std::mem::replace(&mut self.visit, empty_visit(0));
        self.waiting -= usize::from(nodes[visit.node].visited.is_none());
        nodes[visit.node].visited.get_or_insert(visits.len() + 1);
        visits.push(Expansion { waiting: self.waiting, ..visit });
        if self.is_detailed {
            (self.log.detailed_visits, self.log.detailed_nodes) = (self.log.visits.len(), self.log.nodes.len());
        }
    }

    /// Adds the node of a state that is new.
    fn add(&mut self, node: LogNode) -> Option<usize> {
        self.is_full |= self.log.states >= self.max_states;
        self.log.states += usize::from(!self.is_full);
        (!self.is_full).then(|| self.push(node))
    }

    fn push(&mut self, node: LogNode) -> usize {
        self.numbers.insert(node.state.clone(), self.log.nodes.len());
        self.log.nodes.push(node);
        self.waiting += 1;
        self.log.nodes.len() - 1
    }

    /// Records another way to the state of a known node, and gives the node that has it.
    fn requeue(&mut self, known: usize, node: LogNode) -> usize {
        let old = &mut self.log.nodes[known];
        if !self.is_detailed && known >= self.log.detailed_nodes {
            (old.parent, old.label, old.cost) = (node.parent, node.label, node.cost);
            return known;
        }
        if old.visited.is_none() {
            old.replaced = Some(node.met);
            self.waiting -= 1;
        }
        self.push(node)
    }

    /// Whether the search will come to a known state by the move at hand, rather than by the one in the log.
    fn prefers(&self, known: usize, cost: Cost) -> bool {
        let (node, from) = (&self.log.nodes[known], self.visit.node);
        match self.options.order {
            _ if known == from => false,
            Strategy::Bfs => false,
            Strategy::Dfs => node.visited.is_none() && (node.parent != Some(from) || cost < node.cost),
            _ => cost < node.cost,
        }
    }

    fn counts(&mut self, attempt: &Attempt) -> Option<&mut RuleCounts> {
        (!self.is_counted).then(|| &mut self.log.rule_counts[attempt.rule])
    }

    fn refuse(&mut self, attempt: &Attempt, reason: Reason) {
        if let Some(counts) = self.counts(attempt) {
            counts.cancel(&reason);
        }
        if self.is_detailed {
            self.list(attempt, MoveFate::Refused(reason));
        }
    }

    fn list(&mut self, attempt: &Attempt, fate: MoveFate) {
        let (visit, is_refused) = (&mut self.visit, |fate: &MoveFate| matches!(fate, MoveFate::Refused(..)));
        let refusals = || visit.moves.iter().filter(|listed| is_refused(&listed.fate)).count();
        if visit.moves.len() >= MAX_LISTED_MOVES || is_refused(&fate) && refusals() >= MAX_LISTED_REFUSALS {
            visit.omitted += 1;
        } else {
            let name = MoveName::of(attempt);
            visit.moves.push(LoggedMove { label: name.readable().to_owned(), aim: name.aim, fate });
        }
    }
}

fn empty_visit(node: usize) -> Expansion {
    Expansion { node, waiting: 0, moves: Vec::new(), omitted: 0 }
}

impl Observer for LogBuilder<'_> {
    fn taken(&mut self, attempt: &Attempt, taken: &Move) {
        let from = self.visit.node;
        let cost = self.log.nodes[from].cost.saturating_add(taken.cost);
        // A limit that is reached here is reported at the next poll.
        if let Some(within) = violated_within(self.rules, &taken.to, cost).unwrap_or(None) {
            return self.refuse(attempt, Reason::within(within));
        }
        if let Some(counts) = self.counts(attempt) {
            counts.taken += 1;
        }
        let (keeps_labels, met) = (self.options.is_for_replay, self.log.visits.len() + 1);
        let node = || {
            let label = if keeps_labels { MoveName::of(attempt).readable().to_owned() } else { String::new() };
            LogNode { state: taken.to.clone(), parent: Some(from), label, cost, met, visited: None, replaced: None }
        };
        let fate = match self.numbers.get(&taken.to).copied() {
            None => self.add(node()).map(MoveFate::Added),
            Some(known) if self.prefers(known, cost) => Some(MoveFate::Requeued(self.requeue(known, node()))),
            Some(known) if known == from || self.log.nodes[known].visited.is_some() => {
                Some(MoveFate::AlreadyVisited(known))
            }
            Some(known) => Some(MoveFate::AlreadyWaiting(known)),
        };
        if let Some(fate) = fate.filter(|_| self.is_detailed) {
            self.list(attempt, fate);
        }
    }

    fn cancelled(&mut self, attempt: &Attempt, by: Cancellation) {
        self.refuse(attempt, Reason::of(by, self.rules));
    }
}
