//! Words the failure of a search. A fast space tells only where it failed, and the reference evaluator tries that again.

use super::{Job, query_value};
use crate::builtins::overflow;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::{Rules, State};
use crate::search::SearchError;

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
            overflow("the total cost of a path").at(find, "in this search").with_note(in_state(&state))
        }
        SearchError::CountOverflow => overflow("the number of paths")
            .at(find, "the paths are counted here")
            .with_help("count them modulo some number, as in `modulo 1_000_000_007`"),
        SearchError::Overestimate { state, estimate, cost } => {
            let message = format!("the `estimate` overestimates: it gives {estimate} where a goal is within {cost}");
            Diagnostic::new(Code::Overestimate, message)
                .at(rules.estimate().map_or(find, |expr| &expr.span), format!("this is {estimate}"))
                .with_note(in_state(&state))
                .with_help("an estimate must never exceed the least cost to a goal: lower it, or leave it out")
        }
    })
}

/// Adds to a limit how far the search had got and what to try, unless a search within it has done so.
pub fn with_progress(error: Diagnostic, job: &Job) -> Diagnostic {
    if !error.is_limit() || !error.places().is_empty() {
        return error;
    }
    let find = job.rules.find;
    let mut remedies: Vec<_> = error.advice().into_iter().collect();
    if find.accepted.contains(&crate::vocabulary::Strategy::Astar) {
        remedies.push(match job.rules.estimate() {
            None => "guide the search with an `estimate`",
            Some(_) if error.kind() == Code::MemoryLimit => "search in little memory `using idastar`",
            Some(_) => "make the `estimate` closer",
        });
    }
    remedies.push("or leave fewer states to search, with narrower domains, `blocked` or an `if` on a move");
    let help = remedies.join("; ");
    error.at(&find.span, "this search was running").with_note(job.meter.summary()).with_help(help)
}
