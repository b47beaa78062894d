//! One state as a picture: its grids as grids, what stands on the board, and its other variables in words.

use super::{Board, Mark, Paint, Room, Window};
use crate::render::columns::one_line;
use crate::run::inspect::{Feature, Role, Stage, cells_in};
use crate::value::{Value, quoted};

/// The most characters of one name or one value.
const LENGTH: usize = 80;
const MAX_VARIABLES: usize = 16;

#[derive(Default)]
pub struct Frame {
    pub heading: String,
    pub boards: Vec<Board>,
    /// `name = value`, for each variable that no board shows.
    pub lines: Vec<String>,
}

impl Frame {
    /// The tiles that differ from those of the state `before` are painted.
    pub fn of(state: &[Value], before: Option<&[Value]>, stage: &Stage, room: Room) -> Self {
        let (mut frame, here) = (Self::default(), stage.has(Role::Walker).then(|| state[0].cell()));
        let mut shows_walker = false;
        for (index, (name, role)) in stage.variables.iter().enumerate().take(MAX_VARIABLES) {
            if *role == Role::Grid {
                let grid = state[index].grid();
                let here = here.filter(|_| stage.plan.as_ref().is_some_and(|plan| plan.grid.shape() == grid.shape()));
                let mut board = Board::of_grid(grid, Window::around(grid.shape(), here, room));
                for (at, square) in board.squares.iter_mut().enumerate() {
                    let differs =
                        |old: &[Value]| board.window.places(at).any(|p| old[index].grid().tile(p) != grid.tile(p));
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
        if let Some(plan) = stage.plan.as_ref().filter(|_| stage.has(Role::Pieces) || !shows_walker) {
            let centre = here.or_else(|| stage.pieces(state).flat_map(cells_in).next());
            let mut board = Board::of_plan(plan, Window::around(plan.grid.shape(), centre, room));
            let floor = board.floor();
            for (index, square) in board.squares.iter_mut().enumerate() {
                square.mark = square.mark.filter(|&mark| mark == Mark::Goal);
                if board.window.places(index).all(|place| plan.features[place] == Feature::Nest) {
                    floor.clone_into(&mut square.tile);
                }
            }
            for (number, value) in stage.pieces(state).enumerate() {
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
    pub fn in_words(state: &[Value], stage: &Stage) -> Self {
        let lines =
            stage.variables.iter().zip(state).take(MAX_VARIABLES).map(|((name, _), value)| binding(name, value));
        Self { lines: lines.collect(), ..Self::default() }
    }

    /// Whether the states of a puzzle are better drawn than written.
    pub fn suits(stage: &Stage) -> bool {
        stage.has(Role::Grid) || stage.has(Role::Pieces)
    }
}

/// What the signs on the frames of a puzzle stand for, if they have any.
pub fn key(stage: &Stage) -> Option<String> {
    let pieces = stage.variables.iter().filter(|(_, role)| *role == Role::Pieces).take(MAX_VARIABLES);
    let mut signs: Vec<_> =
        pieces.enumerate().map(|(number, (name, _))| format!("{} {}", sign(number), one_line(name, LENGTH))).collect();
    if stage.has(Role::Walker) && !signs.is_empty() {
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

pub(super) fn value_text(value: &Value) -> String {
    // A list that began as a range must read like those that the moves make of it.
    let items =
        if let Value::List(list) = value { Some(Value::List(list.iter().take(LENGTH).collect())) } else { None };
    one_line(&quoted(items.as_ref().unwrap_or(value)), LENGTH)
}

fn binding(name: &str, value: &Value) -> String {
    format!("{} = {}", one_line(name, LENGTH), value_text(value))
}
