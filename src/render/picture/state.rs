//! One state as a picture: its grids as grids, what stands on the board, and its other variables in words.

use super::{BoardPicture, Mark, Paint, SizeLimit, Viewport};
use crate::eval::Drawn;
use crate::render::columns::one_line;
use crate::run::inspect::{BoardMap, CellKind, StateOutline, VariableRole, cells_in};
use crate::value::{Cell, Grid, Shape, Value, quoted};

/// The most characters of one name or one value.
const LENGTH: usize = 80;
const MAX_VARIABLES: usize = 16;

#[derive(Default)]
pub struct StatePicture {
    pub heading: String,
    pub boards: Vec<BoardPicture>,
    /// `name = value`, for each variable that no board shows.
    pub lines: Vec<String>,
    /// Whether the lines are instead the text of a `draw`.
    pub is_text: bool,
}

impl StatePicture {
    /// `drawn` is what the `draw` lines give for the state. In a grid that is a variable, the tiles that differ from
    /// those of the state `before` are painted.
    pub fn of(
        state: &[Value],
        drawn: Option<&Drawn>,
        before: Option<&[Value]>,
        outline: &StateOutline,
        limit: SizeLimit,
    ) -> Self {
        if let Some(Drawn { picture: Some(whole), tiles }) = drawn {
            return Self::of_whole(whole, tiles, limit);
        }
        let (mut picture, here) = (Self::default(), outline.has(VariableRole::Walker).then(|| state[0].cell()));
        let (mut shows_walker, mut pieces) = (false, Vec::new());
        for (index, (name, role)) in outline.variables.iter().enumerate().take(MAX_VARIABLES) {
            match role {
                _ if drawn.is_some() && outline.is_drawn[index] => {}
                VariableRole::Walker => {}
                VariableRole::Pieces => pieces.push(&state[index]),
                VariableRole::Plain => picture.lines.push(binding(name, &state[index])),
                VariableRole::Grid => {
                    let grid = state[index].grid();
                    let fits = |map: &BoardMap| map.grid.shape() == grid.shape();
                    let here = here.filter(|_| outline.map.as_ref().is_some_and(fits));
                    let board = grid_picture(grid, before.map(|old| &**old[index].grid()), here, limit);
                    shows_walker |= here.is_some();
                    picture.boards.push(BoardPicture { title: one_line(name, LENGTH), ..board });
                }
            }
        }
        let tiles = drawn.map(|drawn| &drawn.tiles[..]);
        if let Some(map) = outline.map.as_ref().filter(|_| !pieces.is_empty() || tiles.is_some() || !shows_walker) {
            picture.boards.insert(0, map_picture(map, &pieces, tiles, here, limit));
        }
        if let [only] = &mut picture.boards[..] {
            only.title.clear();
        }
        picture
    }

    /// The picture of a `draw` that gives a grid or a string. A string with words in it is shown as text.
    fn of_whole(whole: &Value, tiles: &[(Cell, Value)], limit: SizeLimit) -> Self {
        let mut board = if let Value::Grid(grid) = whole {
            grid_picture(grid, None, None, limit)
        } else {
            let text: String = whole.list().iter().map(|c| c.char()).collect();
            let lines = || text.lines().take(limit.rows);
            if tiles.is_empty() && has_word(&text) {
                let lines = lines().map(|line| one_line(line, 2 * LENGTH)).collect();
                return Self { lines, is_text: true, ..Self::default() };
            }
            let cols = lines().map(|line| line.chars().count()).max().unwrap_or(0).min(2 * limit.cols);
            let padded = lines().flat_map(|line| line.chars().chain(std::iter::repeat(' ')).take(cols));
            let shape = Shape::flat(lines().count() as u32, cols as u32);
            let grid = Grid::from_values(shape, padded.map(Value::Char).collect());
            BoardPicture { is_text: true, ..grid_picture(&grid, None, None, SizeLimit { cols, ..limit }) }
        };
        board.draw(tiles);
        Self { boards: Vec::from_iter((!board.squares.is_empty()).then_some(board)), ..Self::default() }
    }

    /// A state in words alone, one variable a line.
    pub fn in_words(state: &[Value], outline: &StateOutline) -> Self {
        let lines =
            outline.variables.iter().zip(state).take(MAX_VARIABLES).map(|((name, _), value)| binding(name, value));
        Self { lines: lines.collect(), ..Self::default() }
    }

    /// Whether the states of a puzzle are better drawn than written.
    pub fn suits(outline: &StateOutline) -> bool {
        outline.has_draws || outline.has(VariableRole::Grid) || outline.has(VariableRole::Pieces)
    }
}

fn grid_picture(grid: &Grid, before: Option<&Grid>, here: Option<Cell>, limit: SizeLimit) -> BoardPicture {
    let mut board = BoardPicture::of_pieces(grid, Viewport::around(grid.shape(), here, limit));
    for (index, square) in board.squares.iter_mut().enumerate() {
        let differs = |old: &Grid| board.viewport.places(index).any(|place| old.tile(place) != grid.tile(place));
        square.paint = if before.is_some_and(differs) { Paint::Changed } else { Paint::None };
    }
    here.into_iter().for_each(|here| board.mark(here, Mark::Here));
    board
}

/// The board, under the variables that stand on it, the tiles that are drawn if there are `draw` lines, and the walker.
fn map_picture(
    map: &BoardMap,
    pieces: &[&Value],
    tiles: Option<&[(Cell, Value)]>,
    here: Option<Cell>,
    limit: SizeLimit,
) -> BoardPicture {
    let centre = here.or_else(|| pieces.iter().flat_map(|value| cells_in(value)).next());
    let mut board = BoardPicture::of_map(map, Viewport::around(map.grid.shape(), centre, limit));
    let floor = board.floor();
    // Among drawn pieces, the tile that the walker started on would look like one more.
    let is_left =
        |kind| kind == CellKind::PieceStart || kind == CellKind::Start && tiles.is_some() && map.has_start_tile;
    for (index, square) in board.squares.iter_mut().enumerate() {
        square.mark = square.mark.filter(|&mark| mark == Mark::Goal);
        if board.viewport.places(index).all(|place| is_left(map.kinds[place])) {
            floor.clone_into(&mut square.tile);
        }
    }
    board.draw(tiles.unwrap_or_default());
    for (number, value) in pieces.iter().enumerate() {
        cells_in(value).for_each(|cell| board.mark(cell, Mark::Piece(number)));
    }
    here.into_iter().for_each(|here| board.mark(here, Mark::Walker));
    board
}

/// Whether three different small letters stand in a row.
fn has_word(text: &str) -> bool {
    let chars: Vec<char> = text.chars().collect();
    chars.array_windows().any(|[a, b, c]| a != b && b != c && [a, b, c].iter().all(|c| c.is_lowercase()))
}

/// What the signs on the pictures of a puzzle stand for, if they have any.
pub fn key(outline: &StateOutline) -> Option<String> {
    let variables = outline.variables.iter().zip(&outline.is_drawn).take(MAX_VARIABLES);
    let pieces =
        variables.filter(|&((_, role), &is_drawn)| *role == VariableRole::Pieces && !is_drawn).map(|(piece, _)| piece);
    let mut signs: Vec<_> =
        pieces.enumerate().map(|(number, (name, _))| format!("{} {}", sign(number), one_line(name, LENGTH))).collect();
    if outline.has(VariableRole::Walker) && !signs.is_empty() {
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
