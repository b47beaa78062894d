//! The board and its walker: the `grid` statement, and the names `board`, `here` and `tile`.

use std::sync::Arc;

use super::advice::wrong_type;
use super::checker::Checker;
use super::convert::tile_of_lists;
use super::demand::Item;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::program::{Board, Constant, Domain, Expr, ExprKind, FILE, HERE, Reads, Variable};
use crate::syntax::tree;
use crate::value::{Dims, Type};

impl<'a> Checker<'a> {
    pub fn has_board(&self) -> bool {
        self.outline.has_board() || self.assumptions.walker.is_some()
    }

    /// The board, where it is needed.
    pub fn board(&mut self, at: &Span) -> Expr {
        if !self.has_board() {
            return self.refuse(self.no_board("`board` is the puzzle's grid", at), at);
        }
        match self.demand((Item::Board, Vec::new()), at, |checker| (None, checker.check_board())) {
            Some(known) => {
                let own = self.program.board.as_ref().filter(|board| !board.is_of_file);
                let kind = own.map_or(ExprKind::Board, |board| board.value.kind.clone());
                Self::leaf(kind, known.ty.clone(), at, known.uses.reads.clone())
            }
            None => Self::stub(at),
        }
    }

    /// The types of the board's cells and of its tiles.
    pub fn board_types(&mut self, at: &Span) -> (Type, Type) {
        match self.board(at).ty {
            Type::Grid(dims, tile) => (Type::Cell(dims), Type::clone(&tile)),
            _ => (Type::Unknown, Type::Unknown),
        }
    }

    pub fn here(&mut self, at: &Span) -> Expr {
        if !self.program.has_walker {
            return self.refuse(self.no_board("`here` is the walker's cell", at), at);
        }
        let reads = Reads { variables: vec![HERE], ..Reads::default() };
        Self::leaf(ExprKind::Variable(HERE), self.board_types(at).0, at, reads)
    }

    pub fn tile(&mut self, at: &Span) -> Expr {
        if !self.program.has_walker {
            return self.refuse(self.no_board("`tile` is what the walker stands on", at), at);
        }
        let (board, here, ty) = (self.board(at), self.here(at), self.board_types(at).1);
        self.node(ExprKind::Index(Box::new(board), Box::new(here)), ty, at)
    }

    /// The mistake of needing a board, or a walker on it, for the reason given.
    pub fn no_board(&self, reason: &str, at: &Span) -> Diagnostic {
        let (lack, help) = if self.outline.has_board() && self.outline.id != FILE && self.outline.grid.is_none() {
            (
                "walker",
                "on the file's board, an inner puzzle gets its walker from `start`, or from a search with `from`",
            )
        } else if self.outline.has_board() && self.outline.id == FILE && self.session.outlines.len() > 1 {
            ("walker", "if this is for an inner puzzle, move it into that one's braces; else add a `start` line")
        } else if self.outline.has_board() {
            ("walker", "a board gets its walker from a `start` or a `moves` line: add one, such as `start (0, 0)`")
        } else {
            (
                "board",
                "add one, as in `grid blank(8, 8)` or `grid \"\"\"...\"\"\"`, or read one with `input { maze: grid }`",
            )
        };
        Diagnostic::new(Code::NoBoard, format!("{reason}, but this puzzle has no {lack}"))
            .at(at, format!("this needs a {lack}"))
            .with_help(help)
    }

    fn check_board(&mut self) -> Type {
        let outline = self.outline;
        let (value, wrap) = match (outline.grid, outline.board_field(), self.assumptions.walker) {
            (Some((written, wrap)), ..) => (self.written_board(written), wrap),
            _ if outline.id != FILE => self.board_of_file(),
            (None, Some(_), _) if outline.has_broken("grid") => (Self::stub(self.session.span), false),
            (_, Some(index), _) => (self.field(index, outline.fields[index].name), false),
            (.., dims) => {
                let ty = Type::Grid(dims.unwrap_or(Dims::Two), Arc::new(Type::Unknown));
                (Expr { ty, ..Self::stub(self.session.span) }, false)
            }
        };
        let is_of_file = outline.id == FILE || outline.grid.is_none();
        let mut value = self.once(value);
        if !is_of_file {
            let constant =
                self.add_constant(Constant { is_param: false, value: value.clone() }, self.frame.uses.extent);
            value.kind = ExprKind::Constant(constant);
        }
        let (ty, span) = (value.ty.clone(), value.span.clone());
        if let (true, &Type::Grid(dims, _)) = (self.program.has_walker, &ty) {
            let here = Variable { name: "here".into(), ty: Type::Cell(dims), domain: Domain::Cell, first: None, span };
            self.program.variables.push(here);
        }
        self.extents.board = self.frame.uses.extent;
        self.program.board = Some(Board { value, wrap, is_of_file });
        ty
    }

    /// The value of the file's board, and whether it wraps.
    fn board_of_file(&mut self) -> (Expr, bool) {
        let at = self.outline.name.unwrap_or(self.session.span);
        self.in_puzzle(FILE, |checker| {
            let named = checker.board(at);
            checker.program.board.as_ref().map_or((named, false), |board| (board.value.clone(), board.wrap))
        })
    }

    fn written_board(&mut self, written: &'a tree::Expr) -> Expr {
        let value = self.expr(written);
        let value = self.stateless(value, "the board", "for tiles that change, declare `state g: grid of ... = board`");
        let has_layers =
            matches!(&written.kind, tree::ExprKind::String(text) if text.trim_matches('\n').contains("\n\n"));
        let grid = |dims: Dims, tile: &Type| Type::Grid(dims, Arc::new(tile.clone()));
        let ty = match (&value.ty, tile_of_lists(&value.ty, Dims::Three), tile_of_lists(&value.ty, Dims::Two)) {
            (Type::Grid(..) | Type::Unknown, ..) => return value,
            (ty, ..) if *ty == Type::string() => grid(if has_layers { Dims::Three } else { Dims::Two }, &Type::Char),
            (Type::List(_), Some(tile), Some(row)) if *row != Type::Unknown => grid(Dims::Three, tile),
            (Type::List(_), _, Some(tile)) => grid(Dims::Two, tile),
            (ty, ..) => {
                let help = match ty {
                    Type::Cell(_) | Type::Int => "for an empty board of some size, write `grid blank(rows, cols)`",
                    Type::List(_) => {
                        "cut a flat list into rows with `chunks(xs, cols)`, or make it one row with `[xs]`"
                    }
                    _ => "write the rows between `\"\"\"` and `\"\"\"`, one a line",
                };
                let mistake = wrong_type("the board must be a string, a list of rows or a grid", &value);
                return self.refuse(mistake.with_help(help), &value.span);
            }
        };
        self.convert(value, &ty)
    }
}
