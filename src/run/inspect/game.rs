//! A puzzle to be played by hand: the legal moves from a position, a hint, and the verdict on a list of labels.

use std::ops::ControlFlow::{Break, Continue};

use super::attempts::{Attempts, violated_within};
use super::recorder::{Rerun, RerunOptions};
use super::{Refusal, RefusalCause, Schema};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::eval::{Frame, Rules, State};
use crate::job::{Job, query_value};
use crate::program::{Find, FindId, Output, Program};
use crate::run::case::scope_of;
use crate::run::planner::{Planner, with_rules};
use crate::run::{Feed, Options, Setting, read_cases};
use crate::search::{Cost, Meter, StateQuery, Trace};
use crate::value::Case;
use crate::vocabulary::{Objective, Strategy};

pub struct Game<'a> {
    pub schema: Schema,
    /// There is at least one.
    pub starts: Vec<Position>,
    job: &'a Job<'a>,
}

#[derive(Clone, Debug)]
pub struct Position {
    pub state: State,
    /// What the moves so far have cost.
    pub cost: Cost,
}

/// A legal move: its label, and where it leads.
pub type LegalMove = (String, Position);

/// A move that was refused, and where.
type RefusedAt = (Position, Refusal);

pub enum Hint {
    /// The first move of a cheapest path to a goal, and what that path costs.
    Move {
        label: String,
        to: State,
        cost: Cost,
    },
    NoWay,
    /// How many states were tried, and why no more.
    Unknown(usize, String),
}

/// The result of playing a list of labels.
pub struct SolutionCheck {
    /// How many of them are legal, one after another.
    pub moves: usize,
    /// Where those lead: to a goal, if they can.
    pub position: Position,
    pub is_goal: bool,
    /// The next label, if there is one.
    pub illegal: Option<String>,
    /// What forbids it, if a rule has a move with that label.
    pub refusal: Option<Refusal>,
}

/// Sets up one case of a puzzle, and passes it to `body` as a game.
pub fn play<T>(
    program: &Program,
    feed: Feed,
    number: usize,
    options: &Options,
    budget: &Budget,
    body: impl FnOnce(&Game) -> Result<T>,
) -> Result<T> {
    let setting = Setting::new(program, options, budget);
    let (planner, case) = (Planner::new(&setting), case_numbered(number, program, feed, budget)?);
    let (scope, plain) = (scope_of(program, &case, options.example, &planner, budget)?, plain_search(program));
    with_rules(search_to_play(program, plain.as_ref())?, &scope, &Frame::default(), |rules| {
        let meter = Meter::new(budget);
        // No planner is handed this job, so nothing reads its id.
        let job = Job::new(FindId(0), rules, hint_strategy(rules), &meter, &setting.pool, &options.tuning)?;
        let mut starts = Vec::new();
        for state in job.starts(&|_| ())?.states {
            starts.extend(violated_within(rules, &state, 0)?.is_none().then_some(Position { state, cost: 0 }));
        }
        if starts.is_empty() {
            return Err(Diagnostic::new(Code::BadStart, "there is no state to start from")
                .at(rules.start().map_or(&rules.find.span, |start| &start.span), "no start is left of this")
                .with_help("check that `blocked` and `within` let a start through"));
        }
        body(&Game { schema: Schema::of(rules, Some(&starts[0].state))?, starts, job: &job })
    })
}

impl Game<'_> {
    pub fn has_goal(&self) -> bool {
        self.job.rules.goal().is_some()
    }

    pub fn is_goal(&self, position: &Position) -> Result<bool> {
        Ok(query_value(self.job.rules, StateQuery::Goal, &position.state)? != 0)
    }

    pub fn describe(&self, position: &Position) -> String {
        self.job.rules.describe(&position.state)
    }

    /// The legal moves with their labels, and those that are refused.
    pub fn moves(&self, from: &Position) -> Result<(Vec<LegalMove>, Vec<Refusal>)> {
        let rules = self.job.rules;
        let (Attempts { taken, mut refused }, mut legal) = (Attempts::from(&from.state, rules)?, Vec::new());
        for (label, step) in taken {
            let cost = from.cost.checked_add(step.cost).ok_or_else(|| crate::builtins::overflow("the total cost"))?;
            match violated_within(rules, &step.to, cost)? {
                Some(within) => refused.push(Refusal { label, cause: RefusalCause::Within, span: within.clone() }),
                None => legal.push((label, Position { state: step.to, cost })),
            }
        }
        Ok((legal, refused))
    }

    /// `from` must not be a goal.
    pub fn hint(&self, from: &Position, max_states: usize) -> Result<Hint> {
        let rerun = Rerun { job: self.job, starts: std::slice::from_ref(&from.state), max_states };
        let options = RerunOptions { spent: from.cost, ..RerunOptions::new(self.job.strategy) };
        let (record, found) = rerun.follow(options, |search, _| search.reach_goal(options.order, Trace::Path))?;
        Ok(match (found.flatten(), record.cut) {
            (Some((cost, states)), _) => {
                let label = Attempts::from(&from.state, self.job.rules)?.label_to(&states[1]);
                Hint::Move { label, to: states[1].clone(), cost }
            }
            (None, Some(why)) => Hint::Unknown(record.nodes.len(), why),
            (None, None) => Hint::NoWay,
        })
    }

    /// Follows the labels from every start and along every move that has them, since neither need be unique. A blank
    /// one is passed over, unless a legal move has it.
    pub fn check_solution<'l>(&self, labels: impl IntoIterator<Item = &'l str>) -> Result<SolutionCheck> {
        let (mut positions, mut moves) = (self.starts.clone(), 0);
        for label in labels.into_iter().map(str::trim) {
            let (next, refusal) = self.after(&positions, label)?;
            if !next.is_empty() {
                (positions, moves) = (next, moves + 1);
            } else if !label.is_empty() {
                let mut verdict = self.verdict(&positions, moves)?;
                if let Some((position, refusal)) = refusal.filter(|_| !verdict.is_goal) {
                    (verdict.position, verdict.refusal) = (position, Some(refusal));
                }
                return Ok(SolutionCheck { illegal: Some(label.to_owned()), ..verdict });
            }
        }
        self.verdict(&positions, moves)
    }

    /// The states that a label may lead to, cheapest first, and the first refusal of it. A path ends at its first goal.
    fn after(&self, positions: &[Position], label: &str) -> Result<(Vec<Position>, Option<RefusedAt>)> {
        let (mut next, mut refusal) = (Vec::new(), None);
        for position in positions {
            if !self.is_goal(position)? {
                let (legal, refused) = self.moves(position)?;
                self.job.meter.budget.grow(&mut next, legal.len())?;
                next.extend(legal.into_iter().filter(|(own, _)| own.trim() == label).map(|(_, to)| to));
                let own = refused.into_iter().find(|refusal| refusal.label.trim() == label);
                refusal = refusal.or(own.map(|own| (position.clone(), own)));
            }
        }
        next.sort_by_key(|position| position.cost);
        let mut known = foldhash::HashSet::default();
        next.retain(|position| known.insert(position.state.clone()));
        Ok((next, refusal))
    }

    fn verdict(&self, positions: &[Position], moves: usize) -> Result<SolutionCheck> {
        let mut goals = positions.iter().filter_map(|at| self.is_goal(at).map(|is| is.then_some(at)).transpose());
        let goal = goals.next().transpose()?;
        let position = goal.unwrap_or(&positions[0]).clone();
        Ok(SolutionCheck { moves, position, is_goal: goal.is_some(), illegal: None, refusal: None })
    }
}

fn hint_strategy(rules: &Rules) -> Strategy {
    match rules.estimate() {
        Some(_) => Strategy::Astar,
        None if rules.scope.program.has_costs() => Strategy::Dijkstra,
        None => Strategy::Bfs,
    }
}

fn case_numbered(number: usize, program: &Program, feed: Feed, budget: &Budget) -> Result<Case> {
    let mut last = Case { number: usize::from(program.input.is_none()), fields: Vec::new() };
    read_cases(program, feed, budget, &mut |case| {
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
        let reads_local =
            given.chain(places).chain(&find.within).chain(&find.modulo).any(|e| !e.reads.locals.is_empty());
        !reads_local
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
