//! The `draw` lines of a puzzle and of the rules that it uses.

use super::{Expr, Loop, PlaceList, VariableId};

#[derive(Debug, Default)]
pub struct Drawing {
    /// Later lines cover earlier ones. Each has a frame of its own.
    pub lines: Vec<Draw>,
    /// Whether the puzzle itself has a line, and not only its rules.
    pub is_own: bool,
    /// The variables of the rules that have lines, which those lines stand for.
    pub of_rules: Vec<VariableId>,
}

#[derive(Debug)]
pub enum Draw {
    /// A string or a grid.
    Picture(Expr),
    /// A char, or a tile of the board.
    Tile { tile: Expr, at: Box<DrawnAt>, loops: Vec<Loop>, condition: Option<Box<Expr>> },
}

#[derive(Debug)]
pub enum DrawnAt {
    Listed(PlaceList),
    /// Each cell at which this holds, with `here` standing for that cell.
    Condition(Expr),
}
