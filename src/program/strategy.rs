//! Why a search refuses a strategy, whether `using` or the caller asks for it.

use super::Find;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::vocabulary::Strategy::{self, Astar, Bellman, Bfs, Dfs};
use crate::vocabulary::{Family, Objective};

/// What in the rest of a puzzle may rule a strategy out.
#[derive(Clone, Copy)]
pub struct Hindrances<'a> {
    /// The first `cost` of a move.
    pub cost: Option<&'a Span>,
    pub has_same_by: bool,
}

pub struct StrategyRefusal<'a> {
    message: String,
    cost: Option<&'a Span>,
}

impl StrategyRefusal<'_> {
    /// It lacks its help.
    pub fn diagnostic(self, at: &Span, label: &str) -> Diagnostic {
        let error = Diagnostic::new(Code::BadStrategy, self.message).at(at, label);
        self.cost.into_iter().fold(error, |error, cost| error.at(cost, "this move has a cost"))
    }
}

impl Find {
    pub fn refusal<'a>(&self, strategy: Strategy, hindrances: Hindrances<'a>) -> Option<StrategyRefusal<'a>> {
        let (objective, need) = (self.objective, self.need_of_least_costs(hindrances));
        let is_aggregate = objective.family() == Family::Aggregate;
        let is_offered = objective.profile().strategies.contains(&strategy);
        let message = match (strategy, need) {
            (Dfs, _) if !is_offered => {
                format!("`find {objective}` cannot use `dfs`, which does not reach states by their cheapest paths")
            }
            _ if !is_offered && objective.family() == Family::AllPaths => {
                format!("`find {objective}` cannot use `{strategy}`, which keeps only one path to each state")
            }
            _ if !is_offered && strategy.follows_estimate() => {
                format!("`find {objective}` cannot use `{strategy}`, which looks for one cheapest path to a goal")
            }
            _ if !is_offered => format!("`find {objective}` cannot use `{strategy}`"),
            _ if self.using == Some(Bellman)
                && strategy != Bellman
                && objective.profile().strategies.contains(&Bellman) =>
            {
                format!("`{strategy}` does not take negative costs, for which this search is `using bellman`")
            }
            (Bfs, Some(_)) if hindrances.cost.is_some() => {
                let message = "`bfs` counts moves, so it cannot find least costs when a move has a `cost`".into();
                return Some(StrategyRefusal { message, cost: hindrances.cost });
            }
            (Astar, _) if is_aggregate && self.bound.is_none() => {
                format!("`find {objective}` can use `astar` only with a `bound`")
            }
            (Dfs | Astar, Some(need)) if is_aggregate => {
                format!("`{strategy}` does not reach states by their cheapest paths, which {need} needs")
            }
            (Bellman, _)
                if self.using.is_some_and(|using| using != Bellman)
                    || self.using.is_none() && hindrances.cost.is_none() =>
            {
                "`bellman` is for searches whose moves may have a negative `cost`".into()
            }
            _ => return None,
        };
        Some(StrategyRefusal { message, cost: None })
    }

    /// Whether a comparison of strategies takes this one in. `bellman` visits every state, and there may be no end of
    /// them.
    pub fn is_compared_under(&self, strategy: Strategy) -> bool {
        self.accepted.contains(&strategy) && (strategy != Bellman || self.using == Some(Bellman))
    }

    /// The end of a help that names an objective which would take this strategy, if there is a likely one.
    pub fn other_objective(&self, strategy: Strategy) -> &'static str {
        match (self.objective, strategy) {
            (Objective::Shortest, Dfs) => "; if any path will do, `find any` searches depth first",
            (Objective::Any, _) => "; for a cheapest path, write `find shortest`",
            _ => "",
        }
    }

    /// What needs each state to be reached by a cheapest path, if anything does.
    pub fn need_of_least_costs(&self, hindrances: Hindrances) -> Option<&'static str> {
        let (findings, profile) = (&self.findings, self.objective.profile());
        match profile.family {
            _ if profile.needs_least_costs => Some("the objective"),
            Family::FirstGoal | Family::AllPaths | Family::Distances | Family::Regions => None,
            Family::Aggregate => (findings.distance.map(|_| "`distance`"))
                .or(findings.on_shortest.map(|_| "`on_shortest`"))
                .or(findings.path.map(|_| "`path`"))
                .or(findings.trail.map(|_| "`trail`"))
                .or(self.within.as_ref().map(|_| "`within`"))
                .or((hindrances.has_same_by && self.bound.is_none()).then_some("`same by`")),
        }
    }
}
