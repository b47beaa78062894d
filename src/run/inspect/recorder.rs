//! The reference evaluator as a space that keeps a log. The real searches run on it, so the log has their order.

use std::cell::RefCell;
use std::ops::ControlFlow::Continue;

use super::log_builder::LogBuilder;
use super::{SearchLog, StateLimit};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Move, Rules, State};
use crate::job::{Job, Packing, failure, query_value};
use crate::search::{Cost, Found, Meter, Moves, Search, Space, StateQuery, Trace, Within};
use crate::vocabulary::{Objective, Strategy};

/// A search that has ended, to be run again on the reference evaluator.
pub(super) struct Rerun<'a> {
    pub job: &'a Job<'a>,
    pub starts: &'a [State],
    pub limit: StateLimit,
}

#[derive(Clone, Copy)]
pub(super) struct RerunOptions {
    pub order: Strategy,
    /// What has been paid before the starts.
    pub spent: Cost,
    /// Whether to log labels, and each move of the first visits.
    pub is_for_replay: bool,
    pub ends_at_goals: bool,
}

impl RerunOptions {
    pub fn new(order: Strategy) -> Self {
        Self { order, spent: 0, is_for_replay: false, ends_at_goals: false }
    }
}

impl Rerun<'_> {
    /// Depth first, as paths are listed, unless `within` needs each state to be reached at its least cost.
    pub fn path_order(&self) -> Strategy {
        if self.job.within == Within::Unbounded { Strategy::Dfs } else { Strategy::Dijkstra }
    }

    /// Runs a search on a recorder. It has no result if the log is cut.
    pub fn follow<T>(
        &self,
        options: RerunOptions,
        run: impl FnOnce(&Search<State>, &Recorder) -> Found<T, State>,
    ) -> Result<(SearchLog, Option<T>)> {
        let Job { rules, within, .. } = *self.job;
        let recorder = Recorder::new(rules, options, self.limit.states);
        self.starts
            .iter()
            .take(self.limit.states.saturating_add(1))
            .try_for_each(|start| recorder.builder.borrow_mut().start(start))?;
        let within =
            if let Within::Fixed(bound) = within { Within::Fixed(bound.saturating_sub(options.spent)) } else { within };
        let meter = Meter::new(rules.scope.budget);
        let found = run(&Search { within, meter: &meter, ..self.job.on(&recorder, self.starts) }, &recorder);
        let LogBuilder { mut log, is_full, .. } = recorder.builder.into_inner();
        let found = match found.map_err(|stop| failure::worded(stop, rules)) {
            Err(limit) if limit.is_limit() => return Err(limit),
            found => found,
        };
        log.entered = meter.progress().states as usize;
        log.cut = match &found {
            _ if is_full => Some(self.limit.reason.to_owned()),
            Err(mistake) => Some(format!("beyond them, {}", mistake.message())),
            Ok(_) => None,
        };
        Ok((log, found.ok()))
    }
}

/// Enters every state that can be reached.
pub(super) fn traverse(search: &Search<State>, order: Strategy) -> Found<(), State> {
    if order == Strategy::Bellman {
        return search.bellman_distances(&mut |_, _| {});
    }
    search.traverse(order, Trace::Nothing, &mut |_, _, _| Ok(Continue(()))).map(drop)
}

pub(super) struct Recorder<'a> {
    rules: &'a Rules<'a>,
    options: RerunOptions,
    builder: RefCell<LogBuilder<'a>>,
}

impl<'a> Recorder<'a> {
    fn new(rules: &'a Rules<'a>, options: RerunOptions, max_states: usize) -> Self {
        Self { rules, options, builder: LogBuilder::new(rules, options, max_states).into() }
    }

    /// Starts a flood fill at each open cell that no earlier one has met.
    pub fn flood(&self, search: &Search<State>, places: Vec<State>) -> Found<(), State> {
        for start in places {
            self.rules.scope.budget.poll()?;
            if !self.builder.borrow().numbers.contains_key(&start) {
                self.builder.borrow_mut().start(&start)?;
                traverse(&Search { starts: &[start], ..*search }, self.options.order)?;
            }
        }
        Ok(())
    }

    fn visit(&self, state: &State, moves: &mut Vec<Move>) -> Result<()> {
        let mut builder = self.builder.borrow_mut();
        let node = builder.begin_visit(state).ok_or_else(|| Diagnostic::new(Code::TooLarge, "the log is full"))?;
        // One flood fill may run into an earlier one, where moves go only one way.
        if self.rules.find.objective == Objective::Regions && node.visited.is_some() {
            return Ok(());
        }
        if !(self.options.ends_at_goals && query_value(self.rules, StateQuery::Goal, state)? != 0) {
            self.rules.moves(state, moves, &mut *builder)?;
        }
        builder.end_visit();
        Ok(())
    }
}

impl Packing for Recorder<'_> {
    fn unpack(&self, state: &State) -> State {
        state.clone()
    }

    fn place(&self, _: &State) -> usize {
        unreachable!("`distances` and `regions` are logged by traversals")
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
        // The paths of `longest` may be followed cheapest first, which no negative cost allows.
        let least = if self.options.order == Strategy::Dijkstra { 0 } else { Cost::MIN };
        for (origin, state) in states.iter().enumerate() {
            self.visit(state, &mut taken)?;
            taken.drain(..).for_each(|step| moves.push(origin, step.to, has_costs.then_some(step.cost.max(least))));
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
