//! Gathers the characters that a puzzle names as tiles. The input reader takes none of them for the punctuation of CSV.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::checker::Checker;
use crate::builtins::Builtin;
use crate::program::{ConstantId, Expr, ExprKind};
use crate::value::{Type, Value};
use crate::vocabulary::Comparison;

impl Checker<'_> {
    /// Notes each char literal of an expression, and the characters of each string that is used as a list of tiles.
    pub fn note_named_tiles(&mut self, expr: &mut Expr) {
        if self.session.outlines[0].input.is_none() {
            return;
        }
        let program = &mut self.program;
        let mut finder = Finder { tiles: &mut program.named_tiles, seen: HashSet::default(), pending: Vec::new() };
        finder.visit(expr, false);
        while let Some(constant) = finder.pending.pop() {
            finder.visit(&mut program.constants[constant.0].value, true);
        }
    }
}

struct Finder<'a> {
    tiles: &'a mut BTreeSet<char>,
    /// The constants that are used as lists of tiles, and those of them that are yet to be visited.
    seen: HashSet<usize>,
    pending: Vec<ConstantId>,
}

impl Finder<'_> {
    fn visit(&mut self, expr: &mut Expr, is_used_as_tiles: bool) {
        let is_string = expr.ty.item() == Some(&Type::Char);
        let is_tiles = is_used_as_tiles && is_string;
        let takes_tiles = match &expr.kind {
            ExprKind::Literal(Value::Char(tile)) => return self.tiles.extend([*tile]),
            ExprKind::Literal(Value::List(tiles)) if is_tiles => {
                return self.tiles.extend(tiles.iter().map(|tile| tile.char()));
            }
            &ExprKind::Constant(constant) if is_tiles && self.seen.insert(constant.0) => {
                return self.pending.push(constant);
            }
            ExprKind::Compare(first, links) => {
                first.ty == Type::Char && matches!(links[0].0, Comparison::In | Comparison::NotIn)
            }
            ExprKind::Builtin(Builtin::Cells | Builtin::Ray, _) => true,
            // A function that gives a string is taken to make text, and any other to look for the tiles that it is
            // given.
            ExprKind::Call(..) | ExprKind::RememberedCall(..) => is_tiles || !is_string,
            _ => is_tiles,
        };
        expr.kind.parts_mut().into_iter().for_each(|part| self.visit(part, takes_tiles));
    }
}
