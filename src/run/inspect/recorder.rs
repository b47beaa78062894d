//! The reference evaluator as a space that keeps a record. The real searches run on it, so the record has their order.

use std::cell::RefCell;
use std::ops::ControlFlow::Continue;

use super::attempts::{RefusalCause, label_of, violated_within};
use super::log::{Expansion, LogNode, RuleCounts, SearchLog};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Attempt, Cancellation, Move, Observer, Rules, State};
use crate::job::{Job, failure, query_value};
use crate::search::{Cost, Found, Meter, Moves, Search, Space, StateQuery, Trace, Within};
use crate::value::Value;
use crate::vocabulary::{Family, Objective, Strategy};

/// A search to look into.
pub(super) struct Rerun<'a> {
    pub job: &'a Job<'a>,
    pub starts: &'a [State],
    pub max_states: usize,
}

/// How a search is to be followed.
#[derive(Clone, Copy)]
pub(super) struct RerunOptions {
    pub order: Strategy,
    /// What has been paid before the starts.
    pub spent: Cost,
    pub keeps_labels: bool,
    pub ends_at_goals: bool,
}

impl RerunOptions {
    pub fn new(order: Strategy) -> Self {
        Self { order, spent: 0, keeps_labels: false, ends_at_goals: false }
    }
}

impl Rerun<'_> {
    /// The record of the search itself. Where that walks every path, or joins cells, it is the record of a traverse that
    /// meets the same states.
    pub fn replay(&self) -> Result<SearchLog> {
        let (job, objective) = (self.job, self.job.rules.find.objective);
        let ends_at_goals = objective.family() == Family::AllPaths;
        let order = if ends_at_goals { self.path_order() } else { job.strategy };
        let options = RerunOptions { keeps_labels: true, ends_at_goals, ..RerunOptions::new(order) };
        let followed = self.follow(options, |search, recorder| match objective.family() {
            Family::FirstGoal => search.reach_goal(order, Trace::End).map(drop),
            Family::Regions => recorder.flood(search),
            _ => traverse(search, order),
        });
        followed.map(|(record, _)| record)
    }

    /// Depth first, as paths are listed, unless `within` needs each state to be reached at its least cost.
    pub fn path_order(&self) -> Strategy {
        if self.job.within == Within::Unbounded { Strategy::Dfs } else { Strategy::Dijkstra }
    }

    /// Runs a search on a recorder. It has no result if the record is cut.
    pub fn follow<T>(
        &self,
        options: RerunOptions,
        run: impl FnOnce(&Search<State>, &Recorder) -> Found<T, State>,
    ) -> Result<(SearchLog, Option<T>)> {
        let Job { rules, within, .. } = *self.job;
        let recorder = Recorder::new(rules, options, self.max_states);
        self.starts.iter().take(self.max_states + 1).try_for_each(|start| recorder.log.borrow_mut().start(start))?;
        let within = if let Within::Fixed(bound) = within { Within::Fixed(bound - options.spent) } else { within };
        let meter = Meter::new(rules.scope.budget);
        let found = run(&Search { within, meter: &meter, ..self.job.on(&recorder, self.starts) }, &recorder);
        let LogBuilder { mut record, is_full, .. } = recorder.log.into_inner();
        let found = match found.map_err(|stop| failure::worded(stop, rules)) {
            Err(limit) if limit.is_limit() => return Err(limit),
            found => found,
        };
        record.cut = match &found {
            _ if is_full => Some("--max-observed sets that limit".to_owned()),
            Err(mistake) => Some(format!("beyond them, {}", mistake.message())),
            Ok(_) => None,
        };
        Ok((record, found.ok()))
    }
}

/// Enters every state that can be reached.
pub(super) fn traverse(search: &Search<State>, order: Strategy) -> Found<(), State> {
    search.traverse(order, Trace::Nothing, &mut |_, _, _| Ok(Continue(()))).map(drop)
}

pub(super) struct Recorder<'a> {
    rules: &'a Rules<'a>,
    options: RerunOptions,
    log: RefCell<LogBuilder<'a>>,
}

impl<'a> Recorder<'a> {
    fn new(rules: &'a Rules<'a>, options: RerunOptions, max_states: usize) -> Self {
        let counts =
            |rule: &crate::program::Rule| RuleCounts { rule: rule.span.clone(), taken: 0, cancelled: Vec::new() };
        let record =
            SearchLog { rule_counts: rules.scope.program.rules.iter().map(counts).collect(), ..SearchLog::default() };
        let numbers = foldhash::HashMap::default();
        let log = LogBuilder { rules, options, max_states, record, numbers, from: 0, visited: 0, is_full: false };
        Self { rules, options, log: log.into() }
    }

    /// Fills the board from each open cell that no earlier filling has met.
    fn flood(&self, search: &Search<State>) -> Found<(), State> {
        for cell in self.rules.scope.board()?.shape().cells() {
            let start: State = [Value::Cell(cell)].into();
            self.rules.scope.budget.poll()?;
            if !self.log.borrow().numbers.contains_key(&start) && !self.rules.is_terrain(cell)? {
                self.log.borrow_mut().start(&start)?;
                traverse(&Search { starts: &[start], ..*search }, self.options.order)?;
            }
        }
        Ok(())
    }

    fn visit(&self, state: &State, moves: &mut Vec<Move>) -> Result<()> {
        let mut log = self.log.borrow_mut();
        log.is_full |= log.record.visits.len() >= log.max_states;
        let Some(&node) = log.numbers.get(state).filter(|_| !log.is_full) else {
            log.is_full = true;
            return Err(Diagnostic::new(Code::TooLarge, "the record is full"));
        };
        // One filling may run into an earlier one, where moves go only one way.
        if self.rules.find.objective == Objective::Regions && log.record.nodes[node].visited.is_some() {
            return Ok(());
        }
        log.from = node;
        if !(self.options.ends_at_goals && query_value(self.rules, StateQuery::Goal, state)? != 0) {
            self.rules.moves(state, moves, &mut *log)?;
        }
        log.end_visit();
        Ok(())
    }
}

impl Space for Recorder<'_> {
    type State = State;

    fn has_costs(&self) -> bool {
        self.rules.scope.program.has_costs()
    }

    fn expand(&self, states: &[State], moves: &mut Moves<State>) -> Found<(), State> {
        moves.clear();
        let (mut taken, has_costs) = (Vec::new(), self.has_costs());
        for (origin, state) in states.iter().enumerate() {
            self.visit(state, &mut taken)?;
            taken.drain(..).for_each(|step| moves.push(origin, step.to, has_costs.then_some(step.cost)));
        }
        Ok(())
    }

    fn read(&self, query: StateQuery, states: &[State], values: &mut Vec<i64>) -> Found<(), State> {
        values.clear();
        let spent = if query == StateQuery::Deadline { self.options.spent } else { 0 };
        for state in states {
            values.push(query_value(self.rules, query, state)?.saturating_sub(spent));
        }
        Ok(())
    }
}

/// A record in the making.
struct LogBuilder<'a> {
    rules: &'a Rules<'a>,
    options: RerunOptions,
    max_states: usize,
    record: SearchLog,
    numbers: foldhash::HashMap<State, usize>,
    /// The node whose moves are being tried.
    from: usize,
    visited: usize,
    is_full: bool,
}

impl LogBuilder<'_> {
    fn start(&mut self, state: &State) -> Result<()> {
        let (cost, met) = (self.options.spent, self.record.visits.len());
        if violated_within(self.rules, state, cost)?.is_none() {
            self.add(LogNode { state: state.clone(), parent: None, label: String::new(), cost, met, visited: None });
        }
        Ok(())
    }

    fn add(&mut self, node: LogNode) {
        self.is_full |= self.record.nodes.len() >= self.max_states;
        if !self.is_full {
            self.numbers.insert(node.state.clone(), self.record.nodes.len());
            self.record.nodes.push(node);
        }
    }

    fn end_visit(&mut self) {
        let SearchLog { nodes, visits, .. } = &mut self.record;
        self.visited += usize::from(nodes[self.from].visited.is_none());
        nodes[self.from].visited.get_or_insert(visits.len() + 1);
        visits.push(Expansion { node: self.from, waiting: nodes.len() - self.visited });
    }

    fn counts(&mut self, attempt: &Attempt) -> Option<&mut RuleCounts> {
        self.record.nodes[self.from].visited.is_none().then(|| &mut self.record.rule_counts[attempt.rule])
    }

    /// Whether the search will come to a known state by the move at hand, rather than by the one on record.
    fn prefers(&self, known: usize, cost: Cost) -> bool {
        let node = &self.record.nodes[known];
        match self.options.order {
            Strategy::Bfs => false,
            Strategy::Dfs if node.visited.is_some() || known == self.from => false,
            Strategy::Dfs => node.parent != Some(self.from) || cost < node.cost,
            _ => cost < node.cost,
        }
    }
}

impl Observer for LogBuilder<'_> {
    fn taken(&mut self, attempt: &Attempt, taken: &Move) {
        let cost = self.record.nodes[self.from].cost.saturating_add(taken.cost);
        // A limit that is met here is met again at the next poll.
        let late = violated_within(self.rules, &taken.to, cost).unwrap_or(None);
        match (self.counts(attempt), late) {
            (Some(counts), Some(within)) => counts.cancel(RefusalCause::Within, within),
            (Some(counts), None) => counts.taken += 1,
            (None, _) => {}
        }
        let known = self.numbers.get(&taken.to).copied();
        if late.is_some() || known.is_some_and(|known| !self.prefers(known, cost)) {
            return;
        }
        let label = if self.options.keeps_labels { label_of(attempt) } else { String::new() };
        let (parent, met) = (Some(self.from), self.record.visits.len() + 1);
        match known.map(|known| &mut self.record.nodes[known]) {
            Some(node) => (node.parent, node.label, node.cost) = (parent, label, cost),
            None => self.add(LogNode { state: taken.to.clone(), parent, label, cost, met, visited: None }),
        }
    }

    fn cancelled(&mut self, attempt: &Attempt, by: Cancellation) {
        if let Some(counts) = self.counts(attempt) {
            counts.cancel(RefusalCause::Rule(by.cause), by.span);
        }
    }
}
