//! A move's `cost`, and the numbers that are measured against it. If any cost is a real, all are.

use super::checker::Checker;
use super::demand::Item;
use crate::diagnostic::Span;
use crate::program::Expr;
use crate::syntax::tree;
use crate::value::{Type, Value};

impl<'a> Checker<'a> {
    pub fn cost(&mut self, written: &'a tree::Expr) -> Expr {
        self.int_or_real(written, "a `cost`")
    }

    pub fn estimate(&mut self, at: &Span) {
        self.depend_on(Item::Estimate, at, |checker| {
            let estimate = checker.outline.estimate.map(|written| checker.int_or_real(written, "an `estimate`"));
            checker.program.estimate = estimate.map(|estimate| checker.repeated(estimate));
        });
    }

    pub fn int_or_real(&mut self, written: &'a tree::Expr, role: &str) -> Expr {
        let number = self.expr(written);
        if number.ty == Type::Real { number } else { self.expect(number, &Type::Int, role) }
    }

    /// The type of the total cost of a path, for which the moves are checked first.
    pub fn cost_type(&mut self, find: &Span) -> Type {
        // A search that the moves depend on is reported later, with the reason.
        if self.first_cost().is_some() && !self.demands.is_open(Item::Moves) {
            self.rules_of_searches(find);
        }
        if self.has_real_costs() { Type::Real } else { Type::Int }
    }

    /// The first `cost` of a move or of a hook.
    pub fn first_cost(&self) -> Option<&'a Span> {
        let of_moves = self.outline.moves.iter().map(|moves| &moves.written.cost);
        of_moves.chain(self.outline.hooks.iter().map(|hook| &hook.written.cost)).flatten().next().map(|cost| &cost.span)
    }

    /// Gives every rule a real cost if one has.
    pub fn unify_costs(&mut self) {
        if !self.has_real_costs() {
            return;
        }
        let mut rules = std::mem::take(&mut self.program.rules);
        for rule in &mut rules {
            let cost = rule.cost.take().unwrap_or_else(|| Self::literal(Value::Int(1), Type::Int, &rule.span));
            rule.cost = Some(self.convert(cost, &Type::Real));
        }
        self.program.rules = rules;
    }

    fn has_real_costs(&self) -> bool {
        self.program.rules.iter().flat_map(|rule| &rule.cost).any(|cost| cost.ty == Type::Real)
    }
}
