//! One state as a picture: its grids as grids, what stands on the board, and its other variables in words.

use super::{BoardPicture, Mark, Paint, SizeLimit, Viewport};
use crate::render::columns::one_line;
use crate::run::inspect::{CellKind, Role, Schema, cells_in};
use crate::value::{Value, quoted};

/// The most characters of one name or one value.
const LENGTH: usize = 80;
const MAX_VARIABLES: usize = 16;

#[derive(Default)]
pub struct StatePicture {
    pub heading: String,
    pub boards: Vec<BoardPicture>,
    /// `name = value`, for each variable that no board shows.
    pub lines: Vec<String>,
}

impl StatePicture {
    /// The tiles that differ from those of the state `before` are painted.
    pub fn of(state: &[Value], before: Option<&[Value]>, schema: &Schema, limit: SizeLimit) -> Self {
        let (mut frame, here) = (Self::default(), schema.has(Role::Walker).then(|| state[0].cell()));
        let mut shows_walker = false;
        for (index, (name, role)) in schema.variables.iter().enumerate().take(MAX_VARIABLES) {
            if *role == Role::Grid {
                let grid = state[index].grid();
                let here = here.filter(|_| schema.map.as_ref().is_some_and(|map| map.grid.shape() == grid.shape()));
                let mut board = BoardPicture::of_pieces(grid, Viewport::around(grid.shape(), here, limit));
                for (at, square) in board.squares.iter_mut().enumerate() {
                    let differs =
                        |old: &[Value]| board.viewport.places(at).any(|p| old[index].grid().tile(p) != grid.tile(p));
                    square.paint = if before.is_some_and(differs) { Paint::Changed } else { Paint::None };
                }
                here.into_iter().for_each(|here| board.mark(here, Mark::Here));
                shows_walker |= here.is_some();
                board.title = one_line(name, LENGTH);
                frame.boards.push(board);
            } else if *role == Role::Plain {
                frame.lines.push(binding(name, &state[index]));
            }
        }
        if let Some(map) = schema.map.as_ref().filter(|_| schema.has(Role::Pieces) || !shows_walker) {
            let centre = here.or_else(|| schema.pieces(state).flat_map(cells_in).next());
            let mut board = BoardPicture::of_map(map, Viewport::around(map.grid.shape(), centre, limit));
            let floor = board.floor();
            for (index, square) in board.squares.iter_mut().enumerate() {
                square.mark = square.mark.filter(|&mark| mark == Mark::Goal);
                if board.viewport.places(index).all(|place| map.kinds[place] == CellKind::PieceStart) {
                    floor.clone_into(&mut square.tile);
                }
            }
            for (number, value) in schema.pieces(state).enumerate() {
                cells_in(value).for_each(|cell| board.mark(cell, Mark::Piece(number)));
            }
            here.into_iter().for_each(|here| board.mark(here, Mark::Walker));
            frame.boards.insert(0, board);
        }
        if let [only] = &mut frame.boards[..] {
            only.title.clear();
        }
        frame
    }

    /// A state in words alone, one variable a line.
    pub fn in_words(state: &[Value], schema: &Schema) -> Self {
        let lines =
            schema.variables.iter().zip(state).take(MAX_VARIABLES).map(|((name, _), value)| binding(name, value));
        Self { lines: lines.collect(), ..Self::default() }
    }

    /// Whether the states of a puzzle are better drawn than written.
    pub fn suits(schema: &Schema) -> bool {
        schema.has(Role::Grid) || schema.has(Role::Pieces)
    }
}

/// What the signs on the frames of a puzzle stand for, if they have any.
pub fn key(schema: &Schema) -> Option<String> {
    let pieces = schema.variables.iter().filter(|(_, role)| *role == Role::Pieces).take(MAX_VARIABLES);
    let mut signs: Vec<_> =
        pieces.enumerate().map(|(number, (name, _))| format!("{} {}", sign(number), one_line(name, LENGTH))).collect();
    if schema.has(Role::Walker) && !signs.is_empty() {
        signs.insert(0, format!("{WALKER} here"));
    }
    (!signs.is_empty()).then(|| signs.join(", "))
}

pub const WALKER: char = '●';

/// That of the nth variable that stands on the board.
pub fn sign(number: usize) -> char {
    const SIGNS: [char; 4] = ['■', '◆', '▲', '▼'];
    SIGNS[number % SIGNS.len()]
}

pub fn value_text(value: &Value) -> String {
    // A list that began as a range must read like those that the moves make of it.
    let items =
        if let Value::List(list) = value { Some(Value::List(list.iter().take(LENGTH).collect())) } else { None };
    one_line(&quoted(items.as_ref().unwrap_or(value)), LENGTH)
}

fn binding(name: &str, value: &Value) -> String {
    format!("{} = {}", one_line(name, LENGTH), value_text(value))
}
