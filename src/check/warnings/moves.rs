//! Moves that are valid, but probably not what was meant.

use crate::check::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, HERE};
use crate::syntax::tree::MovesHead;
use crate::vocabulary::Operator;

impl Checker<'_> {
    /// Warns of a rule in the main file that nothing uses, since it then does nothing.
    pub fn unused_rules(&mut self) {
        let instances = || self.session.outlines.iter().flat_map(|outline| &outline.instances);
        let is_used = |name: &Span| instances().any(|it| it.home.is_some() && it.rule.name.text() == name.text());
        let names = self.outline.rules.iter().map(|rule| &rule.name);
        let unused: Vec<_> = names
            .filter(|name| name.source.used_at.is_none() && !name.text().starts_with('_') && !is_used(name))
            .collect();
        for name in unused {
            let warning = Diagnostic::new(Code::Unused, format!("the rule `{}` is never used", name.text()))
                .at(name, "this does nothing by itself")
                .with_help(format!("put it to work with `use {}`, or remove it", name.text()));
            self.report(warning);
        }
    }

    /// Warns of two used files that each move the walker, since neither's rules then bind the other's moves.
    pub fn warn_of_steps_twice(&mut self) {
        let steps = self
            .outline
            .moves
            .iter()
            .filter(|line| line.instance.is_none() && !matches!(line.written.head, MovesHead::Named(_)));
        let mut uses = steps.filter_map(|line| line.span.source.used_at.as_ref());
        let Some(first) = uses.next().filter(|_| self.program.has_walker) else { return };
        if let Some(second) = uses.find(|other| *other != first) {
            let warning = Diagnostic::new(Code::StepsTwice, "two used files each bring `moves` for the walker")
                .at(second, "the moves of this file ignore the rules of the other")
                .at(first, "and so do these")
                .with_help(
                    "write one `moves` line in the puzzle, and use rules that combine, such as `use push(\"$\")` and `use gravity`",
                );
            self.report(warning);
        }
    }

    /// Warns of an offset that is `here` plus something: a landing cell, written as a variable's next value would be.
    pub fn warn_of_position(&mut self, offsets: &Expr) {
        let is_here = |expr: &Expr| matches!(expr.kind, ExprKind::Variable(HERE));
        let is_position = |offset: &Expr| match &offset.kind {
            ExprKind::Arithmetic(Operator::Add, left, right) => is_here(left) || is_here(right),
            _ => false,
        };
        let position = match &offsets.kind {
            ExprKind::List(items) => items.iter().find(|item| is_position(item)),
            ExprKind::Comprehension { item, .. } => Some(&**item).filter(|item| is_position(item)),
            _ => Some(offsets).filter(|offset| is_position(offset)),
        };
        if let Some(position) = position.filter(|_| self.program.has_walker) {
            let warning = Diagnostic::new(Code::CellAsOffset, "`moves` takes offsets, so `here` would be added twice")
                .at(&position.span, "this looks like the landing cell")
                .with_help("write the offset alone, as in `moves right`, or name landing cells with `moves to`");
            self.report(warning);
        }
    }

    pub fn warn_of_tile(&mut self, cost: &mut Expr) {
        let Some(span) = self.tile_in(cost, &mut Vec::new()) else { return };
        let warning = Diagnostic::new(
            Code::TileInCost,
            "in a `cost`, `tile` is the tile being left, not the one being entered",
        )
        .at(&span, "this is read before the move")
        .with_help(
            "write `board[next]` for the tile being entered, or `board[here]` if you do mean the one being left",
        );
        self.report(if span.text() == "tile" { warning.with_fix(&span, "board[next]") } else { warning });
    }

    /// Where an expression reads `tile`, itself or through a definition that is not among those `seen`.
    fn tile_in(&mut self, expr: &mut Expr, seen: &mut Vec<usize>) -> Option<Span> {
        if !expr.reads.variables.contains(&HERE) {
            return None;
        }
        match expr.kind {
            // The parts of `tile` have its own span.
            ExprKind::Index(_, ref index)
                if index.span.text() == "tile" && matches!(index.kind, ExprKind::Variable(_)) =>
            {
                return Some(index.span.clone());
            }
            ExprKind::Call(function, _) if !seen.contains(&function.0) => {
                seen.push(function.0);
                let mut body = self.program.functions[function.0].body.clone();
                if self.tile_in(&mut body, seen).is_some() {
                    return Some(expr.span.clone());
                }
            }
            _ => {}
        }
        expr.kind.parts_mut().into_iter().find_map(|part| self.tile_in(part, seen))
    }
}
