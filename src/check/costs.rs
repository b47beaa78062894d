//! A move's `cost`, and the `estimate` that is measured against it.

use super::checker::Checker;
use super::demand::Item;
use crate::diagnostic::Span;
use crate::program::Expr;
use crate::syntax::tree;
use crate::value::Type;

impl<'a> Checker<'a> {
    pub fn cost(&mut self, written: &'a tree::Expr) -> Expr {
        self.typed(written, &Type::Int, "a `cost`")
    }

    pub fn estimate(&mut self, at: &Span) {
        self.depend_on(Item::Estimate, at, |checker| {
            let estimate = checker.outline.estimate.map(|written| checker.typed(written, &Type::Int, "an `estimate`"));
            checker.program.estimate = estimate.map(|estimate| checker.repeated(estimate));
        });
    }
}
