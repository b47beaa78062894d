//! Which strategy a search runs under.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::Rules;
use crate::program::Program;
use crate::vocabulary::{Objective, Strategy};

/// The strategy, and the reason for it.
pub(super) fn choose(rules: &Rules, forced: Option<Strategy>) -> (Strategy, &'static str) {
    let find = rules.find;
    let accepts = |strategy: &Strategy| find.accepted.contains(strategy);
    if let Some(forced) = forced.filter(accepts) {
        return (forced, "the caller asks for it");
    }
    if let Some(written) = find.using {
        return (written, "`using` asks for it");
    }
    match find.objective {
        Objective::Shortest if rules.estimate().is_some() => (Strategy::Astar, "there is an `estimate`"),
        Objective::Any => (Strategy::Dfs, "any path will do"),
        Objective::Longest | Objective::Paths => (Strategy::Dfs, "every path counts"),
        _ if !accepts(&Strategy::Bfs) => (Strategy::Dijkstra, "a move has a `cost`"),
        Objective::Shortest | Objective::ShortestPaths | Objective::Distances => (Strategy::Bfs, "every move costs 1"),
        _ => (Strategy::Bfs, "it meets each reachable state once"),
    }
}

/// Refuses a strategy that no search of the puzzle accepts.
pub(super) fn check_forced(program: &Program, forced: Option<Strategy>) -> Result<()> {
    let is_accepted = |strategy: &Strategy| program.finds.iter().any(|find| find.accepted.contains(strategy));
    let Some(forced) = forced.filter(|forced| !is_accepted(forced)) else { return Ok(()) };
    let error = Diagnostic::new(Code::BadStrategy, format!("no search of this puzzle accepts the strategy `{forced}`"));
    let Some(find) = program.finds.first() else {
        return Err(error.with_help("this puzzle has no `find`, so leave the strategy out"));
    };
    let accepted: Vec<_> = Strategy::ALL.iter().copied().filter(is_accepted).map(|name| format!("`{name}`")).collect();
    Err(error
        .at(&find.span, format!("this cannot be searched with `{forced}`"))
        .with_help(format!("choose {}, or leave the strategy out", accepted.join(" or "))))
}
