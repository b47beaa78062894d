//! Rules that are valid, but probably not what was meant.

use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Expr, ExprKind, HERE};
use crate::vocabulary::Operator;

impl Checker<'_> {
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
