//! Which strategy a search runs under.

use crate::diagnostic::{Code, Diagnostic, Result, listed};
use crate::eval::Rules;
use crate::program::Program;
use crate::vocabulary::{Family, Strategy};

/// The strategy, and the reason for it.
pub(super) fn choose(rules: &Rules, forced: Option<Strategy>) -> (Strategy, &'static str) {
    let find = rules.find;
    let accepts = |strategy: &Strategy| find.accepted.contains(strategy);
    if find.objective.family() == Family::Regions {
        let strategy = forced.filter(accepts).or(find.using).unwrap_or(find.accepted[0]);
        return (strategy, "only a replay follows it, since regions are joined by union-find");
    }
    if let Some(forced) = forced.filter(accepts) {
        return (forced, "the caller asks for it");
    }
    if let Some(written) = find.using {
        return (written, "`using` asks for it");
    }
    let usual = find.accepted[0];
    match find.objective.family() {
        _ if find.bound.is_some() && accepts(&Strategy::Astar) => (Strategy::Astar, "there is a `bound`"),
        _ if rules.estimate().is_some() && accepts(&Strategy::Astar) => (Strategy::Astar, "there is an `estimate`"),
        Family::AllPaths if find.bound.is_some() => (usual, "there is a `bound`"),
        Family::AllPaths => (usual, "every path counts"),
        _ if usual == Strategy::Dfs => (usual, "any path will do"),
        _ if usual == Strategy::Dijkstra => (usual, "a move has a `cost`"),
        Family::FirstGoal | Family::Distances => (usual, "every move costs 1"),
        Family::Aggregate | Family::Regions => (usual, "it meets each reachable state once"),
    }
}

/// Refuses a strategy that no search of the puzzle accepts.
pub(super) fn check_forced(program: &Program, forced: Option<Strategy>) -> Result<()> {
    let is_accepted = |strategy: &Strategy| program.finds.iter().any(|find| find.accepted.contains(strategy));
    let Some(forced) = forced.filter(|forced| !is_accepted(forced)) else { return Ok(()) };
    let refused = program.finds.iter().find_map(|find| Some((find, find.refusal(forced, program.hindrances())?)));
    let Some((find, refusal)) = refused else {
        return Err(Diagnostic::new(
            Code::BadStrategy,
            format!("no search of this puzzle accepts the strategy `{forced}`"),
        )
        .with_help("this puzzle has no `find`, so leave the strategy out"));
    };
    let accepted: Vec<_> = Strategy::ALL.iter().copied().filter(is_accepted).map(|name| format!("`{name}`")).collect();
    let help = format!("choose {}, or leave the strategy out{}", listed(&accepted, "or"), find.other_objective(forced));
    Err(refusal.diagnostic(&find.span, &format!("this cannot be searched with `{forced}`")).with_help(help))
}
