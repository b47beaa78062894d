//! Which strategies a search accepts, and why it refuses the others.

use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span, listed};
use crate::program::Find;
use crate::vocabulary::Objective;
use crate::vocabulary::Strategy::{self, Bfs, Dfs};

impl Checker<'_> {
    /// The strategies that a search accepts. One that its `using` names and that is not among them is reported.
    pub fn strategies(&mut self, find: &Find, using: Option<(Strategy, &Span)>) -> Vec<Strategy> {
        let offered = find.objective.strategies();
        let need = need_of_least_costs(find);
        let cost = self.outline.moves.iter().find_map(|(moves, _)| moves.cost.as_ref());
        let is_accepted = |strategy: &Strategy| match strategy {
            Bfs => need.is_none() || cost.is_none(),
            Dfs => need.is_none(),
            _ => true,
        };
        let accepted: Vec<_> = offered.iter().copied().filter(is_accepted).collect();
        let Some((strategy, span)) = using.filter(|(strategy, _)| !accepted.contains(strategy)) else {
            return accepted;
        };
        let refusal =
            |message: String| Diagnostic::new(Code::BadStrategy, message).at(span, "this strategy is refused");
        let mistake = match (strategy, need, cost) {
            (Bfs, _, Some(cost)) if offered.contains(&Bfs) => {
                refusal("`bfs` counts moves, so it cannot find least costs when a move has a `cost`".into())
                    .at(&cost.span, "this move has a cost")
            }
            (Dfs, Some(need), _) if offered.contains(&Dfs) => {
                refusal(format!("`dfs` does not reach states by their cheapest paths, which {need} needs"))
            }
            _ => refusal(format!("`find {}` cannot use `{strategy}`", find.objective)),
        };
        let choices: Vec<_> = accepted.iter().map(|strategy| format!("`using {strategy}`")).collect();
        let help = format!("write {}, or leave `using` out", listed(&choices, "or"));
        self.report(mistake.with_help(help).with_fix(span, format!("using {}", accepted[0])));
        accepted
    }
}

/// What in a search needs each state to be reached by a cheapest path, if anything does.
fn need_of_least_costs(find: &Find) -> Option<&'static str> {
    let findings = &find.findings;
    match find.objective {
        Objective::Shortest | Objective::ShortestPaths | Objective::Distances => Some("the objective"),
        Objective::Any | Objective::Longest | Objective::Paths | Objective::Regions => None,
        _ => (findings.distance.map(|_| "`distance`"))
            .or(findings.on_shortest.map(|_| "`on_shortest`"))
            .or(findings.path.map(|_| "`path`"))
            .or(findings.trail.map(|_| "`trail`"))
            .or(find.within.as_ref().map(|_| "`within`")),
    }
}
