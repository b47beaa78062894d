//! Words the failure of a search. A fast space tells only where it failed, and the reference evaluator tries that
//! again.

use super::{CostUnit, Job, query_value};
use crate::builtins::overflow;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::{Rules, State};
use crate::program::Expr;
use crate::search::{CounterExample, Difference, SearchError};
use crate::vocabulary::{Objective, Pruner, Strategy};

pub fn worded(error: SearchError<State>, rules: &Rules) -> Diagnostic {
    replayed(error, rules).expect("only compiled code fails where the reference evaluator does not")
}

/// `None` if the reference evaluator meets no error where the space failed.
pub fn replayed(error: SearchError<State>, rules: &Rules) -> Option<Diagnostic> {
    let find = &rules.find.span;
    let in_state = |state: &State| format!("in the state {}", rules.describe(state));
    Some(match error {
        SearchError::Error(error) => error,
        SearchError::Abandoned => return None,
        SearchError::FailedMove(state) => rules.moves(&state, &mut Vec::new(), &mut ()).err()?,
        SearchError::FailedQuery(state, query) => query_value(rules, query, &state).err()?,
        SearchError::FreeMove(from, to) => {
            let mut moves = Vec::new();
            let _ = rules.moves(&from, &mut moves, &mut ());
            let free = moves.iter().find(|step| step.to == to && step.cost == 0);
            let cost = free.and_then(|step| rules.scope.program.rules[step.rule].cost.as_ref());
            Diagnostic::new(Code::BadCost, "`shortest paths` cannot count paths when a move has a cost of 0")
                .at(cost.map_or(find, |cost| &cost.span), "this is 0")
                .at(find, "the paths are counted here")
                .with_note(format!("{}, moving to {}", in_state(&from), rules.describe(&to)))
                .with_help("give every move a cost of 1 or more, or rule this one out with `if`")
        }
        SearchError::CostOverflow(state) => {
            if rules.has_real_costs() {
                rules.scale.note_overflow();
            }
            overflow("the total cost of a path").at(find, "in this search").with_note(in_state(&state))
        }
        SearchError::CountOverflow => overflow("the number of paths")
            .at(find, "the paths are counted here")
            .with_help("count them modulo some number, as in `modulo 1_000_000_007`"),
        SearchError::Overestimate { state, estimate, cost } => {
            let [estimate, cost] = [estimate, cost].map(|cost| CostUnit::of(rules).text(cost));
            let (name, one) =
                if rules.find.bound.is_some() { ("bound", "a bound") } else { ("estimate", "an estimate") };
            let message = format!("the `{name}` overestimates: it gives {estimate} where a goal is within {cost}");
            Diagnostic::new(Code::Overestimate, message)
                .at(rules.estimate().map_or(find, |expr| &expr.span), format!("this is {estimate}"))
                .with_note(in_state(&state))
                .with_help(format!("{one} must never exceed the least cost to a goal: lower it, or leave it out"))
        }
        SearchError::BoundFails { state, bound, later, actual } => {
            let written = rules.find.bound.as_ref().expect("only a search with a `bound` checks one");
            let [bound, actual] = [bound, actual].map(|number| CostUnit::of_bound(rules).text(number));
            let (found, help) = match rules.find.objective {
                Objective::Longest => {
                    ("the rest of a path adds", "at least the most that the rest of a path can add: raise it")
                }
                Objective::Max => {
                    ("the objective reaches", "at least the objective in this state and all after it: raise it")
                }
                _ => ("the objective falls to", "at most the objective in this state and all after it: lower it"),
            };
            let there = if later == state {
                "that same state".into()
            } else {
                format!("the later state {}", rules.describe(&later))
            };
            Diagnostic::new(Code::BadBound, format!("the `bound` fails: it gives {bound} where {found} {actual}"))
                .at(&written.span, format!("this is {bound}"))
                .with_note(in_state(&state))
                .with_note(format!("it is passed in {there}"))
                .with_help(format!("the bound of `find {}` must be {help}, or leave it out", rules.find.objective))
        }
        SearchError::Refuted(example) => refuted(&example, rules),
    })
}

fn refuted(example: &CounterExample<State>, rules: &Rules) -> Diagnostic {
    let (program, find) = (rules.scope.program, rules.find);
    let (message, claim, label, help) = if example.pruner == Pruner::SameBy {
        (
            "`same by` counts two states as one, but they differ",
            program.same_by.as_ref().map(|key| &key.span),
            "this has one value in both",
            "give `same by` all that the moves and the search depend on, or leave it out",
        )
    } else {
        (
            "`prefer` drops a state for one that is not as good",
            program.prefer.as_ref().map(|preference| &preference.span),
            "this prefers the kept state",
            "name a variable only if more of it, or less, never does harm: not to the goal, the objective, a move or a cost",
        )
    };
    let error = Diagnostic::new(Code::BadPruning, message).at(claim.unwrap_or(&find.span), label);
    let error = error
        .with_note(format!("the kept state is {}", rules.describe(&example.kept)))
        .with_note(format!("the dropped state is {}", rules.describe(&example.dropped)))
        .with_help(help);
    let at = |clause: Option<&Expr>, label| error.clone().at(clause.map_or(&find.span, |clause| &clause.span), label);
    match &example.difference {
        Difference::Goal => at(rules.goal().map(|goal| &goal.test), "only the dropped state is a goal"),
        Difference::Keep => at(find.keep.as_ref(), "this holds in only one of them"),
        Difference::Measure => at(find.measure.as_ref(), "this differs between them"),
        Difference::Move(to) => at(None, "in this search").with_note(format!(
            "the dropped state can move to {}, and the kept one has no move as good",
            rules.describe(to)
        )),
    }
}

/// The warning for a count that has taken several moves between two states for one.
pub(super) fn merged_moves(from: &State, to: &State, rules: &Rules) -> Option<Diagnostic> {
    let mut moves = Vec::new();
    rules.moves(from, &mut moves, &mut ()).ok()?;
    moves.retain(|taken| taken.to == *to && taken.ways == 0);
    let message =
        format!("`find {}` counts {} moves between the same two states as one", rules.find.objective, moves.len());
    moves.dedup_by_key(|taken| taken.rule);
    let label = if moves.len() == 1 { "these moves lead to one state" } else { "this is one of them" };
    let spans = moves.iter().take(2).map(|taken| &rules.scope.program.rules[taken.rule].span);
    let warning = spans.fold(Diagnostic::new(Code::MergedMoves, message), |warning, span| warning.at(span, label));
    Some(
        warning
            .at(&rules.find.span, "paths differ by their states")
            .with_note(format!("from the state {} to {}", rules.describe(from), rules.describe(to)))
            .with_help("to count each move, give it `ways 1`; to count them as one without this warning, rule the repeat out with `if` or `distinct`"),
    )
}

/// Adds to a limit how far the search had got and what to try, unless a search within it has done so.
pub fn with_progress(error: Diagnostic, job: &Job) -> Diagnostic {
    if !error.is_limit() || !error.places().is_empty() {
        return error;
    }
    let find = job.rules.find;
    let mut remedies: Vec<_> = error.advice().into_iter().collect();
    if find.objective != Objective::Shortest && find.objective.is_pruned_by(Pruner::Bound) {
        remedies.push(if find.bound.is_some() { "make the `bound` closer" } else { "give the search a `bound`" });
    } else if find.accepted.contains(&Strategy::Astar) {
        remedies.push(match job.rules.estimate() {
            None if find.to.is_some() || !find.with_params.is_empty() || !find.with_firsts.is_empty() => {
                "guide the search with a `bound`"
            }
            None => "guide the search with an `estimate`",
            Some(_) if error.kind() == Code::MemoryLimit && job.strategy != Strategy::Idastar => {
                "search in little memory `using idastar`"
            }
            Some(_) if find.bound.is_some() => "make the `bound` closer",
            Some(_) => "make the `estimate` closer",
        });
    }
    remedies.push("or leave fewer states to search, with narrower domains, `blocked` or an `if` on a move");
    let help = remedies.join("; ");
    error.at(&find.span, "this search was running").with_note(job.meter.summary()).with_help(help)
}

pub fn rounded_costs(rules: &Rules) -> Diagnostic {
    let unit = 1.0 / rules.scale.unit().factor;
    Diagnostic::new(Code::RoundedCost, "the real costs of this search differ too much in size to be added exactly")
        .at(&rules.find.span, format!("each is rounded to a multiple of {unit:.0e}"))
        .with_help("rule a move out with `if`, rather than with a huge cost; or give it a cost of just `inf`")
}
