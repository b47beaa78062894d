//! Which strategies a search accepts.

use super::checker::Checker;
use crate::diagnostic::{Span, listed};
use crate::program::{Find, Hindrances};
use crate::vocabulary::Strategy;

impl Checker<'_> {
    /// The strategies that a search accepts. One that its `using` names and that is not among them is reported.
    pub fn strategies(&mut self, find: &Find, using: Option<(Strategy, &Span)>) -> Vec<Strategy> {
        let hindrances = Hindrances { cost: self.first_cost(), has_same_by: self.outline.same_by.is_some() };
        let is_accepted = |&strategy: &Strategy| find.refusal(strategy, hindrances).is_none();
        let accepted: Vec<_> = find.objective.strategies().into_iter().filter(is_accepted).collect();
        if let Some((strategy, span)) = using
            && let Some(refusal) = find.refusal(strategy, hindrances)
        {
            let choices: Vec<_> = accepted.iter().map(|strategy| format!("`using {strategy}`")).collect();
            let help =
                format!("write {}, or leave `using` out{}", listed(&choices, "or"), find.other_objective(strategy));
            let mistake = refusal.diagnostic(span, "this strategy is refused");
            self.report(mistake.with_help(help).with_fix(span, format!("using {}", accepted[0])));
        }
        accepted
    }
}
