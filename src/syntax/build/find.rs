//! A `find` with its objective and its clauses, and the `prefer` statement.

use super::Builder;
use crate::syntax::grammar::{Pair, Rule, first_part, has, last_part, optional, part, parts};
use crate::syntax::tree::{Clause, ClauseKind, Expr, ExprKind, Find, Preference};
use crate::vocabulary::{Objective, Strategy};

impl Builder<'_> {
    pub(super) fn find(&self, pair: &Pair) -> Find {
        let words = optional(pair, Rule::objective).unwrap_or_else(|| part(pair, Rule::measured_objective));
        let objective = if has(&words, Rule::shortest) && has(&words, Rule::paths) {
            Objective::ShortestPaths
        } else {
            Objective::from_word(words.as_str()).expect("the grammar and the vocabulary have the same objectives")
        };
        Find {
            objective,
            objective_span: self.span(&words),
            measure: self.operands(pair).pop(),
            clauses: parts(pair, Rule::find_clause).map(|clause| self.clause(&clause)).collect(),
            span: self.span(pair),
        }
    }

    pub(super) fn preferences(&self, pair: &Pair) -> Vec<Preference> {
        let mut preferences = Vec::new();
        for half in parts(pair, Rule::preference) {
            let wants_more = has(&half, Rule::kw_more);
            let variables = parts(&half, Rule::qualified).filter_map(|name| self.variable(&name));
            preferences.extend(variables.map(|variable| Preference { variable, wants_more }));
        }
        preferences
    }

    /// `name` or `rule.name`, as an expression.
    fn variable(&self, qualified: &Pair) -> Option<Expr> {
        let name = self.name(qualified);
        let first = Expr { kind: ExprKind::Name(name.clone()), span: name };
        let member =
            |owner: Expr, name| Expr { span: owner.span.to(&name), kind: ExprKind::Member(owner.into(), name) };
        let members = || self.names(qualified).into_iter().skip(1).fold(first, member);
        self.chain(qualified, |part| part.as_rule() == Rule::dot, ("name", "parts"), members)
    }

    fn clause(&self, pair: &Pair) -> Clause {
        let kind = match first_part(pair).as_rule() {
            Rule::kw_with => ClauseKind::With(self.bindings(pair)),
            Rule::kw_using => ClauseKind::Using(
                Strategy::from_word(last_part(pair).as_str()).expect("the parser has refused any other name"),
            ),
            Rule::kw_from => ClauseKind::From(self.operand(pair)),
            Rule::kw_to => ClauseKind::To(self.operand(pair)),
            Rule::kw_within => ClauseKind::Within(self.operand(pair)),
            Rule::kw_where => ClauseKind::Where(self.operand(pair)),
            Rule::kw_modulo => ClauseKind::Modulo(self.operand(pair)),
            Rule::kw_bound => ClauseKind::Bound(self.operand(pair)),
            Rule::kw_as => ClauseKind::As(self.operand(pair)),
            Rule::kw_else => ClauseKind::Else(self.operand(pair)),
            rule => unreachable!("{rule:?} begins no clause"),
        };
        Clause { kind, span: self.span(pair) }
    }
}
