//! `draw` lines.

use std::sync::Arc;

use super::advice::wrong_type;
use super::checker::Checker;
use super::convert::converted;
use super::frame::ItemFrame;
use super::unknown::Expected;
use crate::diagnostic::Span;
use crate::program::{Draw, Drawing, DrawnAt, PlaceList};
use crate::syntax::tree;
use crate::value::{Dims, Type};

impl<'a> Checker<'a> {
    pub fn drawing(&mut self) {
        let (outline, mut lines) = (self.outline, Vec::new());
        for line in &outline.draws {
            self.frame = ItemFrame::within(line.instance);
            lines.extend(self.scoped(line.span, |checker| checker.draw(line.written, line.span)));
        }
        let place = |instance: Option<usize>| instance.map_or(0, |index| index + 1);
        let mut has_lines = vec![false; outline.instances.len() + 1];
        outline.draws.iter().for_each(|line| has_lines[place(line.instance)] = true);
        let draws = |instance| has_lines[place(instance)];
        let of_rules =
            outline.states.iter().enumerate().filter(|(_, state)| state.instance.is_some() && draws(state.instance));
        let of_rules = of_rules.map(|(index, _)| self.variable_id(index)).collect();
        self.program.drawing = Drawing { lines, is_own: draws(None), of_rules };
    }

    fn draw(&mut self, written: &'a tree::Draw, span: &Span) -> Option<Draw> {
        let Some(place) = &written.place else { return self.picture(&written.value) };
        if !self.has_board() {
            return self.reject(self.no_board("`draw ... at` draws over the board", span));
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
            () => return self.reject(self.not_a_place(&place, "at", &board_tile)),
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
            let help = "say where a tile goes, as in `draw 'B' at boxes`, or write the picture out: `draw \"{a} {b}\"`";
            return self.reject(wrong_type("without `at`, `draw` takes a string or a grid", &picture).with_help(help));
        };
        Some(Draw::Picture(self.repeated(picture)))
    }
}
