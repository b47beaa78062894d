//! Sets up one case of a puzzle without searching it, for a game or for its board.

use std::ops::ControlFlow::{Break, Continue};

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::eval::{Frame, Rules};
use crate::job::Job;
use crate::program::{Find, FindId, Output, Program};
use crate::run::case::scope_of;
use crate::run::planner::{Planner, with_rules};
use crate::run::{Feed, Options, Setting, read_cases};
use crate::search::Meter;
use crate::value::Case;
use crate::vocabulary::{Objective, Strategy};

/// The board of the case with this number, if the puzzle has one.
#[cfg(feature = "playground")]
pub fn board_map(
    program: &Program,
    feeds: Vec<Feed>,
    number: usize,
    options: &Options,
    budget: &Budget,
) -> Result<Option<super::BoardMap>> {
    with_job(program, feeds, number, options, budget, |job| super::BoardMap::of(job.rules))
}

/// Passes `body` the search that a player takes on, in the case with this number.
pub(super) fn with_job<T>(
    program: &Program,
    feeds: Vec<Feed>,
    number: usize,
    options: &Options,
    budget: &Budget,
    body: impl FnOnce(&Job) -> Result<T>,
) -> Result<T> {
    let setting = Setting::new(program, options, budget);
    let (planner, case) = (Planner::new(&setting), case_numbered(number, program, feeds, budget)?);
    let (scope, plain) = (scope_of(program, &case, options.example, &planner, budget)?, plain_search(program));
    with_rules(search_to_play(program, plain.as_ref())?, &scope, &Frame::default(), |rules| {
        let meter = Meter::new(budget);
        // No planner is handed this job, so nothing reads its id.
        body(&Job::new(FindId(0), rules, hint_strategy(rules), &meter, &setting.pool, &options.tuning)?)
    })
}

fn hint_strategy(rules: &Rules) -> Strategy {
    match rules.estimate() {
        _ if rules.find.using == Some(Strategy::Bellman) => Strategy::Bellman,
        Some(_) => Strategy::Astar,
        None if rules.scope.program.has_costs() => Strategy::Dijkstra,
        None => Strategy::Bfs,
    }
}

fn case_numbered(number: usize, program: &Program, feeds: Vec<Feed>, budget: &Budget) -> Result<Case> {
    let mut last = Case { number: usize::from(program.input.is_none()), fields: Vec::new() };
    read_cases(program, feeds, budget, &mut |case| {
        last = case.clone();
        Ok(if case.number == number { Break(()) } else { Continue(()) })
    })?;
    if last.number != number {
        let message = format!("there is no case {number}: the input has {}", counted(last.number, "case"));
        return Err(Diagnostic::new(Code::BadCall, message).with_help("cases are counted from 1"));
    }
    Ok(last)
}

/// A search from the puzzle's own start to its own goal, if it has a start and moves.
fn plain_search(program: &Program) -> Option<Find> {
    let rule = program.rules.first().filter(|_| program.start.is_some() || !program.has_walker)?;
    Some(Find { uses_goal: true, uses_estimate: true, ..Find::new(Objective::Shortest, rule.span.clone()) })
}

/// The first search for a goal, a statement before an expression; failing that the plain one, or any other.
fn search_to_play<'p>(program: &'p Program, plain: Option<&'p Find>) -> Result<&'p Find> {
    let stands_alone = |find: &&Find| {
        let given =
            find.with_params.iter().map(|(_, value)| value).chain(find.with_firsts.iter().map(|(_, value)| value));
        let places = find.from.iter().chain(&find.to).map(|place| &place.test);
        given.chain(places).chain(&find.within).chain(&find.modulo).all(|expr| expr.reads.locals.is_empty())
    };
    let statements = program.outputs.iter().filter_map(|output| match output {
        Output::Find(id) => Some(&program.finds[id.0]),
        Output::Print(_) => None,
    });
    let mut searches = statements.chain(&program.finds).filter(stands_alone);
    searches.clone().find(|find| find.uses_goal).or(plain).or_else(|| searches.next()).ok_or_else(|| {
        Diagnostic::new(Code::IncompleteSearch, "this puzzle cannot be played, since it has no one place to start from")
            .with_help("a game needs `moves` and, on a board, a `start`")
    })
}
