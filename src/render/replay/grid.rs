//! Grids and states as the page is given them.

use serde::Serialize;

use crate::render::picture::{BoardPicture, Mark, Paint, Square, StatePicture};
use crate::value::Dims;

/// The picture of one state.
#[derive(Serialize)]
pub struct StateData {
    lines: Vec<String>,
    grids: Vec<GridData>,
    #[serde(rename = "isText", skip_serializing_if = "std::ops::Not::not")]
    is_text: bool,
}

impl StateData {
    pub fn of(picture: &StatePicture) -> Self {
        let grids = picture.boards.iter().map(GridData::of).collect();
        Self { lines: picture.lines.clone(), grids, is_text: picture.is_text }
    }
}

#[derive(Serialize)]
pub struct GridData {
    title: String,
    /// Layers, rows and columns.
    size: [usize; 3],
    /// The cell of the first square, and the side of a square in cells.
    origin: Vec<usize>,
    scale: usize,
    /// For each square, one letter for what it is, one for its mark, and a digit in base 36 for its hue.
    kinds: String,
    marks: String,
    hues: String,
    /// Separated by line breaks, which no tile holds.
    tiles: String,
}

impl GridData {
    pub fn of(board: &BoardPicture) -> Self {
        let (floor, viewport) = (board.floor(), &board.viewport);
        let tiles: Vec<_> = board.squares.iter().map(|square| square.lettering(floor).unwrap_or("")).collect();
        let letters = |letter: fn(&Square) -> char| {
            board.squares.iter().map(letter).collect::<String>().trim_end_matches('.').to_owned()
        };
        let origin = [viewport.layers.start, viewport.rows.start, viewport.cols.start];
        Self {
            title: board.title.clone(),
            size: viewport.size(),
            origin: origin[usize::from(viewport.whole.dims == Dims::Two)..].to_vec(),
            scale: viewport.scale,
            kinds: letters(kind),
            marks: letters(mark),
            hues: letters(|square| square.hue.and_then(|hue| char::from_digit(hue.into(), 36)).unwrap_or('.')),
            tiles: tiles.join("\n"),
        }
    }
}

fn kind(square: &Square) -> char {
    match square.piece() {
        Some(_) if square.is_token() => 'o',
        Some(_) => 'x',
        None if square.terrain > 0.5 => '#',
        None => '.',
    }
}

fn mark(square: &Square) -> char {
    match square.mark {
        Some(Mark::Start) => 's',
        Some(Mark::Goal) => 'g',
        Some(Mark::Best) => 'b',
        Some(Mark::Walker) => 'w',
        Some(Mark::Here) => 'h',
        Some(Mark::Piece(_)) => 'p',
        None if square.paint == Paint::Changed => 'c',
        None => '.',
    }
}
