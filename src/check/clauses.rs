//! Which clauses each objective takes, and what to write when it is given another.

use super::checker::Checker;
use super::duplicate::twice;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::tree::{Binding, Clause, ClauseKind, Expr, Find};
use crate::vocabulary::{Family, Objective, Offers, Profile, Pruner, Strategy};

/// The clauses of a search that its objective takes, each at most once.
#[derive(Default)]
pub struct Clauses<'a> {
    pub from: Option<&'a Expr>,
    pub to: Option<&'a Expr>,
    pub with: &'a [Binding],
    pub within: Option<&'a Expr>,
    pub keep: Option<&'a Expr>,
    pub modulo: Option<&'a Expr>,
    pub bound: Option<&'a Expr>,
    pub using: Option<(Strategy, &'a Span)>,
    pub result: Option<&'a Expr>,
    pub otherwise: Option<&'a Expr>,
    /// Whether one was refused, so that the objective itself may be the mistake.
    pub has_misfit: bool,
}

impl<'a> Checker<'a> {
    pub fn clauses(&mut self, find: &'a Find) -> Clauses<'a> {
        let mut clauses = Clauses::default();
        let mut seen: Vec<&Clause> = Vec::new();
        for clause in &find.clauses {
            let keyword = clause.span.keyword();
            let word = keyword.text();
            if let Some(first) = seen.iter().find(|earlier| earlier.span.keyword().text() == word) {
                let help = match clause.kind {
                    ClauseKind::With(_) => "list all the values in one: `with a = 1, b = 2`",
                    ClauseKind::Where(_) => "write one `where`, and join its conditions with `and`",
                    ClauseKind::Within(_) => "write one `within`, with the `min` of the two",
                    ClauseKind::From(_) | ClauseKind::To(_) => "give several places as one list, string or condition",
                    _ => "remove one of the two, or write a second `find`",
                };
                self.report(twice(&format!("the clause `{word}`"), &clause.span, &first.span).with_help(help));
                continue;
            }
            seen.push(clause);
            if let Some(help) = instead(find.objective, &clause.kind) {
                let mistake = Diagnostic::new(Code::BadClause, format!("`find {}` takes no `{word}`", find.objective))
                    .at(&clause.span, "this clause does not fit")
                    .at(&find.objective_span, "this objective");
                self.report(mistake.with_help(help));
                clauses.has_misfit = true;
                continue;
            }
            match &clause.kind {
                ClauseKind::From(place) => clauses.from = Some(place),
                ClauseKind::To(place) => clauses.to = Some(place),
                ClauseKind::With(bindings) => clauses.with = bindings,
                ClauseKind::Within(limit) => clauses.within = Some(limit),
                ClauseKind::Where(condition) => clauses.keep = Some(condition),
                ClauseKind::Modulo(modulus) => clauses.modulo = Some(modulus),
                ClauseKind::Bound(bound) => clauses.bound = Some(bound),
                ClauseKind::Using(strategy) => clauses.using = Some((*strategy, &clause.span)),
                ClauseKind::As(result) => clauses.result = Some(result),
                ClauseKind::Else(otherwise) => clauses.otherwise = Some(otherwise),
            }
        }
        clauses
    }
}

/// What to write instead of a clause, if the objective does not take it.
fn instead(objective: Objective, clause: &ClauseKind) -> Option<&'static str> {
    let Profile { family, offers, pruned_by, .. } = objective.profile();
    Some(match (clause, family) {
        (ClauseKind::From(_) | ClauseKind::Within(_), Family::Regions) => {
            "regions cover the whole board; for the cells that one place reaches, write `find count from ...`"
        }
        (ClauseKind::To(_) | ClauseKind::Where(_), Family::Regions) => {
            "leave cells out with `blocked`, or count some of the groups: `as count(n > 1 for n in sizes)`"
        }
        (ClauseKind::To(_), _) if objective == Objective::Count => {
            "`count` searches on past goals: keep some states with `where`, or count the ways there with `find paths to ...`"
        }
        (ClauseKind::To(_), Family::Aggregate) => {
            "this objective searches on past goals: keep some states with `where`, as in `where tile == 'E'`"
        }
        (ClauseKind::To(_), Family::Distances) => {
            "write `find shortest to ...` for one distance, or pick it out with `as answer[c]`"
        }
        (ClauseKind::Where(_), Family::Distances) => {
            "leave states out with `blocked`, or write `find each distance where ...`"
        }
        (ClauseKind::Where(_), Family::FirstGoal | Family::AllPaths) => {
            "write `to CONDITION` for where a path ends, or `blocked CONDITION` for states to keep out of"
        }
        (ClauseKind::Within(_), _) if objective == Objective::Any => {
            "write `find shortest within ...`, which finds a path whenever one is cheap enough"
        }
        (ClauseKind::Modulo(_), _) if offers != Offers::Routes => {
            "`modulo` is for `find paths` and `find shortest paths`; here, write `as answer % m`"
        }
        (ClauseKind::Bound(_), _) if objective == Objective::Any => {
            "a `bound` guides the search for a best path: write `find shortest bound ...`"
        }
        (ClauseKind::Bound(_), _) if !pruned_by.contains(&Pruner::Bound) => {
            "`bound` is for `shortest`, `longest`, `max` and `min`; to limit the cost of a path, write `within`"
        }
        _ => return None,
    })
}
