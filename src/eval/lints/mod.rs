//! Warnings that need values: places that name a tile or a cell which the board lacks, and goals out of reach.

mod goals;

use super::{Frame, Scope};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::{Board, Expr, Place, PlaceList};
use crate::value::{Grid, Type, Value, distinct, quoted};

/// The warnings for one case. A goal is checked on any board, and `blocked` only on one that reads no input, since it
/// is no mistake for an input to have no walls. What cannot be evaluated is passed over: it may never be reached.
pub fn lints(scope: &Scope) -> Vec<Diagnostic> {
    let of_puzzle = |scope: &Scope| [absent_places(scope), goals::unreachable_goals(scope)].concat();
    let inner = scope.program.inner.iter().flat_map(|inner| of_puzzle(&scope.of_puzzle(inner.id)));
    of_puzzle(scope).into_iter().chain(inner).collect()
}

fn absent_places(scope: &Scope) -> Vec<Diagnostic> {
    let program = scope.program;
    let is_read = |board: &&Board| board.value.reads.fields <= scope.case.fields.len();
    let Some(board) = program.board.as_ref().filter(is_read) else { return Vec::new() };
    let searches = program.finds.iter().filter(|find| find.puzzle == program.id && find.with_params.is_empty());
    let goals = program.goal.iter().chain(searches.filter_map(|find| find.to.as_ref()));
    let blocked = program.terrain.iter().filter(|_| !board.value.reads.input);
    let goals = goals.filter_map(|place| absent(scope, place, "goal", "so no path ends there"));
    let goals = goals.chain(program.goal.iter().filter_map(|goal| outside(scope, goal)));
    goals.chain(blocked.filter_map(|place| absent(scope, place, "blocked tile", "so this blocks nothing"))).collect()
}

/// The value of an expression that needs no state, and no input that this case lacks, as one that is only checked does.
fn settled(scope: &Scope, expr: &Expr) -> Option<Value> {
    let reads = &expr.reads;
    let is_known = !reads.state() && reads.locals.is_empty() && reads.fields <= scope.case.fields.len();
    is_known.then(|| scope.eval(expr, &mut Frame::default()).ok())?
}

fn absent(scope: &Scope, place: &Place, role: &str, consequence: &str) -> Option<Diagnostic> {
    let Some(PlaceList::Tiles(tiles)) = &place.list else { return None };
    let (value, board) = (settled(scope, tiles)?, scope.borrow_board().ok()?);
    if board.shape().area() == 0 || board.holds_any(&scope.tile_list(tiles, &value)) {
        return None;
    }
    let warning = Diagnostic::new(Code::AbsentTile, format!("the {role} {} is nowhere on the board", quoted(&value)))
        .at(&tiles.span, format!("no cell holds this, {consequence}"))
        .with_note(tiles_note(board))
        .with_help("name a tile that the board has; capitals and small letters differ");
    Some(warning)
}

/// The warning for a goal that is one cell, beyond the edge.
fn outside(scope: &Scope, goal: &Place) -> Option<Diagnostic> {
    let Some(PlaceList::Cells(cells)) = &goal.list else { return None };
    if !matches!(cells.ty, Type::Cell(_)) {
        return None;
    }
    let (cell, shape) = (settled(scope, cells)?.cell(), scope.borrow_board().ok()?.shape());
    shape.index(cell).is_none().then(|| {
        Diagnostic::new(Code::AbsentTile, format!("the goal {cell} is outside the board of {shape}"))
            .at(&cells.span, "no path ends there")
            .with_help(
                "cells count from 0, so the last is `(board.rows - 1, board.cols - 1)`; \
                 `cell xy` and `cell from 1` read other input",
            )
    })
}

/// Lists the tiles of a board, or of the start of a large one.
pub(super) fn tiles_note(board: &Grid) -> String {
    const SAMPLE: usize = 1 << 12;
    let tiles = quoted(&Value::List(distinct(board.iter().take(SAMPLE).collect()).into()));
    match board.shape().area() {
        0 => "the board has no cells".into(),
        1..=SAMPLE => format!("the board's tiles are {tiles}"),
        _ => format!("among the board's tiles are {tiles}"),
    }
}
