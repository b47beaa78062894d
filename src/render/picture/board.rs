//! A grid of squares, and what is painted and written on each.

use unicode_width::UnicodeWidthStr;

use super::{Colour, Window};
use crate::render::columns::one_line;
use crate::run::inspect::{Feature, Field, Meaning, Plan, Route};
use crate::value::{Cell, Grid, Value, quoted};

/// The most characters of a tile that is no char.
const TILE_LENGTH: usize = 9;

pub struct Board {
    /// What its numbers mean; may be empty.
    pub title: String,
    pub window: Window,
    pub squares: Vec<Square>,
    /// The way of the walker, one stop for each change of square.
    pub route: Vec<Stop>,
    /// The least and the greatest number of a heat map.
    pub range: Option<(i64, i64)>,
}

#[derive(Clone, Copy)]
pub struct Stop {
    pub square: usize,
    pub step: usize,
    /// Whether no straight line leads here: the walker has come round an edge, or from another layer.
    pub is_leap: bool,
}

#[derive(Clone, Default)]
pub struct Square {
    /// Empty if it stands for several cells.
    pub tile: String,
    /// The share of its cells that are terrain.
    pub terrain: f32,
    pub paint: Paint,
    pub number: Option<i64>,
    /// Whether the route comes back to it. Its number is that of the first time.
    pub is_revisited: bool,
    pub mark: Option<Mark>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Paint {
    #[default]
    None,
    /// From 0 to 1.
    Heat(f32),
    Region(usize),
    /// How far along the route, from 0 to 1.
    Route(f32),
    Changed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Start,
    Goal,
    Best,
    Walker,
    /// The walker, on a grid whose tile must still be read.
    Here,
    /// One of the nth variable that stands on the board.
    Piece(usize),
}

impl Square {
    pub fn fill(&self) -> Colour {
        match self.paint {
            Paint::None => Colour::FLOOR.towards(Colour::WALL, (self.terrain * 8.0).round() / 8.0),
            Paint::Heat(share) => Colour::heat(share),
            Paint::Region(index) => Colour::region(index),
            Paint::Route(_) => Colour::TRODDEN,
            Paint::Changed => Colour::CHANGED,
        }
    }

    pub fn is_wall(&self) -> bool {
        self.terrain == 1.0
    }

    /// Its tile, unless that says no more than its colour does.
    pub fn lettering(&self, floor: &str) -> Option<&str> {
        let plain = ["", " ", if self.is_wall() { "#" } else { floor }];
        Some(self.tile.as_str()).filter(|tile| !plain.contains(tile))
    }
}

impl Board {
    pub fn blank(window: Window) -> Self {
        let squares = window.squares().map(|_| Square::default()).collect();
        Self { title: String::new(), window, squares, route: Vec::new(), range: None }
    }

    pub fn of_grid(grid: &Grid, window: Window) -> Self {
        let mut board = Self::blank(window);
        for (index, square) in board.squares.iter_mut().enumerate().filter(|_| board.window.scale == 1) {
            square.tile = board.window.places(index).map(|place| tile_text(&grid.tile(place))).collect();
        }
        board
    }

    /// The tiles and the terrain, with the starts and the goals marked.
    pub fn of_plan(plan: &Plan, window: Window) -> Self {
        let mut board = Self::of_grid(&plan.grid, window);
        for (index, square) in board.squares.iter_mut().enumerate() {
            let (mut cells, mut terrain) = (0, 0);
            for place in board.window.places(index) {
                cells += 1;
                match plan.features[place] {
                    Feature::Open | Feature::Nest => {}
                    Feature::Terrain => terrain += 1,
                    Feature::Start => square.mark = Some(Mark::Start),
                    Feature::Goal => square.mark = square.mark.or(Some(Mark::Goal)),
                }
            }
            square.terrain = terrain as f32 / cells as f32;
        }
        board
    }

    /// A square of several cells takes the number of the first that has one.
    pub fn paint(&mut self, field: &Field) {
        for (index, square) in self.squares.iter_mut().enumerate() {
            square.number = self.window.places(index).find_map(|place| field.at(place));
        }
        let numbers =
            self.window.squares().flat_map(|index| self.window.places(index)).filter_map(|place| field.at(place));
        let range = numbers.map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.range = range.filter(|_| !matches!(field.meaning, Meaning::Region));
        for square in &mut self.squares {
            square.paint = match (square.number, self.range) {
                (None, _) => Paint::None,
                (Some(number), None) => Paint::Region(number as usize),
                (Some(number), Some((low, high))) => {
                    Paint::Heat(number.abs_diff(low) as f32 / high.abs_diff(low).max(1) as f32)
                }
            };
        }
    }

    pub fn trace(&mut self, route: &Route, wraps: bool) {
        let (extents, mut before) = (self.window.whole.extents(), None);
        for (step, cell) in route.states.iter().map(|state| state[0].cell()).enumerate() {
            let Some(index) = self.window.square(cell) else {
                before = None;
                continue;
            };
            let is_leap = before.replace(cell).is_none_or(|before| {
                let goes_round = |axis: usize| 2 * (before.parts()[axis] - cell.parts()[axis]).abs() > extents[axis];
                before.layer != cell.layer || wraps && (goes_round(1) || goes_round(2))
            });
            if self.route.last().is_some_and(|stop| stop.square == index) {
                continue;
            }
            self.route.push(Stop { square: index, step, is_leap });
            let square = &mut self.squares[index];
            square.is_revisited = square.number.is_some();
            if !square.is_revisited {
                (square.number, square.paint) =
                    (Some(step as i64), Paint::Route(step as f32 / route.steps().max(1) as f32));
            }
        }
    }

    /// The tile of a bare cell. Where there are blanks, a dot means something.
    pub fn floor(&self) -> &'static str {
        if self.squares.iter().any(|square| square.tile == " ") { " " } else { "." }
    }

    /// Whether some of its tiles could be taken for its numbers.
    pub fn has_clash(&self) -> bool {
        let has_digits = |square: &Square| square.tile.bytes().any(|byte| byte.is_ascii_digit());
        self.squares.iter().any(|square| square.number.is_some()) && self.squares.iter().any(has_digits)
    }

    pub fn mark(&mut self, cell: Cell, mark: Mark) {
        if let Some(index) = self.window.square(cell) {
            self.squares[index].mark = Some(mark);
        }
    }
}

fn tile_text(tile: &Value) -> String {
    let text = if let Value::Char(c) = tile { c.to_string() } else { quoted(tile) };
    let text = one_line(&text, TILE_LENGTH);
    // A combining mark would otherwise sit on its neighbour.
    if text.width() == 0 { format!("◌{text}") } else { text }
}
