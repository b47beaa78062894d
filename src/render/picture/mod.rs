//! One model of a picture, which the terminal and SVG both draw. All of its text is already on one line and harmless.

mod board;
mod compose;
mod palette;
mod state;
pub mod svg;
pub mod terminal;
mod viewport;

pub use board::{BoardPicture, Mark, Paint, Square};
pub use compose::{caption, compose, painted, reached};
pub use palette::Colour;
pub use state::{StatePicture, key, value_text};
pub use viewport::{SizeLimit, Viewport};

pub struct Picture {
    /// The question and its answer.
    pub caption: String,
    pub parts: Vec<Part>,
}

pub enum Part {
    Board(BoardPicture),
    /// States that are drawn, one after another.
    States(Vec<StatePicture>),
    Table(TextTable),
    Note(String),
}

pub struct TextTable {
    /// The first is the header.
    pub rows: Vec<Vec<String>>,
    /// The columns that hold numbers.
    pub numbers: Vec<usize>,
    /// If not empty, the length of a bar from 0 to 1 for each row after the header.
    pub bars: Vec<f32>,
}
