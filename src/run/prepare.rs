//! Finds the mistakes that need values but no input, by setting up each search without running it.

use std::sync::Arc;
use std::time::Duration;

use super::case::scope_of;
use super::planner::with_rules;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Frame, Rules, Scope, Solver, lints};
use crate::program::{Expr, Find, FindId, First, Output, Program};
use crate::value::{Case, Value};
use crate::vocabulary::Objective;

/// What takes longer than this to evaluate is left for a run to find.
const PATIENCE: Duration = Duration::from_secs(1);

/// Gives up on whatever needs a search, as on anything else that takes too long.
struct NoSearch;

impl Solver for NoSearch {
    fn solve(&self, _: FindId, _: &Scope, _: &Frame) -> Result<Value> {
        Err(Diagnostic::new(Code::TimeLimit, "this needs a search"))
    }
}

pub fn prepare(program: &Program, budget: &Budget) -> Vec<Diagnostic> {
    let mut brief = Budget::new(Some(PATIENCE), budget.max_memory);
    brief.interrupt = Arc::clone(&budget.interrupt);
    let case = Case { number: 1, fields: Vec::new() };
    let mut found = Vec::new();
    match scope_of(program, &case, None, &NoSearch, &brief) {
        Ok(scope) => examine(&scope, &mut found),
        Err(error) => found.push(error),
    }
    let mut distinct: Vec<Diagnostic> = Vec::new();
    for mistake in found.into_iter().filter(|mistake| !mistake.is_limit()) {
        if !distinct.iter().any(|known| known.message() == mistake.message() && known.places() == mistake.places()) {
            distinct.push(mistake);
        }
    }
    distinct
}

fn examine(scope: &Scope, found: &mut Vec<Diagnostic>) {
    let program = scope.program;
    let has_fixed_board = program.board.as_ref().is_some_and(|board| !board.value.reads.input);
    if has_fixed_board {
        found.extend(scope.board().err());
    }
    found.extend(lints(scope));
    for output in &program.outputs {
        match output {
            Output::Print(expr) if !expr.reads.input => found.extend(scope.eval(expr, &mut Frame::default()).err()),
            Output::Find(id) => found.extend(set_up(&program.finds[id.0], scope).unwrap_or_else(Some)),
            _ => {}
        }
    }
}

/// Evaluates as much of a search's starts as reads no input, and gives the warning that they earn.
fn set_up(find: &Find, scope: &Scope) -> Result<Option<Diagnostic>> {
    let given = find.with_params.iter().map(|(_, value)| value).chain(find.with_firsts.iter().map(|(_, value)| value));
    let program = scope.program.puzzle(find.puzzle);
    let start = find.from.as_ref().or(program.start.as_ref());
    if program.board.as_ref().is_some_and(|board| board.value.reads.input) {
        return Ok(None);
    }
    if find.objective == Objective::Regions || given.chain(start.map(|start| &start.test)).any(|e| e.reads.input) {
        return Ok(None);
    }
    with_rules(find, scope, &Frame::default(), |rules: &Rules| {
        let blocked = program.terrain.iter().chain(&program.filters).map(|line| &line.test);
        let firsts = program.variables.iter().flat_map(|variable| &variable.first);
        let mut rest = blocked.chain(firsts.map(|(First::One(value) | First::Each(value))| value));
        if rest.any(|expr: &Expr| expr.reads.input)
            || !program.settling.is_empty() && scope.program.input.is_some()
            || program.variables.iter().any(|v| program.domain_reads(&v.domain).input)
        {
            return if program.has_walker { rules.start_cells().map(|_| None) } else { Ok(None) };
        }
        Ok(rules.starts()?.all_blocked)
    })
}
