//! One model of a picture, which the terminal and SVG both draw. All of its text is already on one line and harmless.

mod board;
mod compose;
mod frame;
mod palette;
pub mod svg;
pub mod terminal;
mod window;

pub use board::{Board, Mark, Paint, Square};
pub use compose::{caption, compose, painted, reached};
pub use frame::{Frame, key};
pub use palette::Colour;
pub use window::{Room, Window};

pub struct Picture {
    /// The question and its answer.
    pub caption: String,
    pub parts: Vec<Part>,
}

pub enum Part {
    Board(Board),
    /// States that are drawn, one after another.
    Film(Vec<Frame>),
    Table(Table),
    Note(String),
}

pub struct Table {
    /// The first is the header.
    pub rows: Vec<Vec<String>>,
    /// The columns that hold numbers.
    pub numbers: Vec<usize>,
    /// If not empty, the length of a bar from 0 to 1 for each row after the header.
    pub bars: Vec<f32>,
}
