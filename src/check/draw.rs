//! `draw` lines.

use std::sync::Arc;

use super::advice::a;
use super::checker::Checker;
use super::convert::converted;
use super::frame::Frame;
use super::unknown::Expected;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Draw, Drawing, DrawnAt, PlaceList};
use crate::syntax::tree;
use crate::value::{Dims, Type};

impl<'a> Checker<'a> {
    pub fn drawing(&mut self) {
        let (outline, mut lines) = (self.outline, Vec::new());
        for line in &outline.draws {
            self.frame = Frame::within(line.instance);
            lines.extend(self.scoped(line.span, |checker| checker.draw(line.written, line.span)));
        }
        let draws = |instance: Option<usize>| outline.draws.iter().any(|line| line.instance == instance);
        let of_rules =
            outline.states.iter().enumerate().filter(|(_, state)| state.instance.is_some() && draws(state.instance));
        let of_rules = of_rules.map(|(index, _)| self.variable_id(index)).collect();
        self.program.drawing = Drawing { lines, is_own: draws(None), of_rules };
    }

    fn draw(&mut self, written: &'a tree::Draw, span: &Span) -> Option<Draw> {
        let Some(place) = &written.place else { return self.picture(&written.value) };
        if !self.has_board() {
            self.report(self.no_board("`draw ... at` draws over the board", span));
            return None;
        }
        let (cell, board_tile) = self.board_types(span);
        let loops = self.rule_loops(&written.loops);
        let condition = written.condition.as_ref().map(|condition| self.condition(condition, "the `if` of `draw`"));
        let condition = condition.map(|condition| self.repeated(condition));
        let mut tile = self.expr(&written.value);
        if tile.ty != Type::Int && tile.ty.unify(&board_tile).is_none() {
            tile = self.expect(tile, &Type::Char, "the tile that `draw` puts at a place");
        }
        let place = self.expr_for(place, Expected::Place);
        let place = self.repeated(place);
        let lists =
            |item: &Type| [Some(&place.ty), place.ty.item()].into_iter().flatten().any(|ty| ty.unify(item).is_some());
        let at = match () {
            () if place.ty == Type::Bool => DrawnAt::Condition(place),
            () if lists(&cell) => DrawnAt::Listed(PlaceList::Cells(place)),
            () if lists(&board_tile) => DrawnAt::Listed(PlaceList::Tiles(place)),
            () => {
                self.report(self.not_a_place(&place, "at", &board_tile));
                return None;
            }
        };
        Some(Draw::Tile { tile: self.repeated(tile), at: Box::new(at), loops, condition: condition.map(Box::new) })
    }

    fn picture(&mut self, written: &'a tree::Expr) -> Option<Draw> {
        let picture = self.expr(written);
        let rows = Type::Grid(Dims::Two, Arc::new(Type::Unknown));
        let picture = if matches!(picture.ty, Type::Grid(..)) || picture.ty.unify(&Type::string()).is_some() {
            picture
        } else if converted(&picture.ty, &rows).is_some() {
            self.convert(picture, &rows)
        } else {
            let found = a(&picture.ty);
            let message = format!("without `at`, `draw` takes a string or a grid, but this is {found}");
            let help = "say where a tile goes, as in `draw 'B' at boxes`, or write the picture out: `draw \"{a} {b}\"`";
            self.report(
                Diagnostic::new(Code::TypeMismatch, message)
                    .at(&picture.span, format!("this is {found}"))
                    .with_help(help),
            );
            return None;
        };
        Some(Draw::Picture(self.repeated(picture)))
    }
}
