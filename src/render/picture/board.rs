//! A grid of squares, and what is painted and written on each.

use unicode_width::UnicodeWidthStr;

use super::{Colour, Viewport};
use crate::render::columns::one_line;
use crate::run::inspect::{BoardMap, CellKind, HeatMap, LabelledPath, Quantity};
use crate::value::{Cell, Grid, Value, quoted};

/// The most characters of a tile that is no char.
const TILE_LENGTH: usize = 9;

pub struct BoardPicture {
    /// What its numbers mean; may be empty.
    pub title: String,
    pub viewport: Viewport,
    pub squares: Vec<Square>,
    /// The way of the walker, one stop for each change of square.
    pub route: Vec<Waypoint>,
    /// The least and the greatest number of a heat map.
    pub range: Option<(i64, i64)>,
    /// Whether it was drawn as a string, so that a terminal gives each square one column.
    pub is_text: bool,
}

#[derive(Clone, Copy)]
pub struct Waypoint {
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
    /// Which colour its tile has, if that is a piece or one of several kinds of terrain.
    pub hue: Option<u8>,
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
            Paint::None if self.is_wall() => {
                self.hue.map_or(Colour::WALL, |hue| Colour::tile(hue).towards(Colour::INK, 0.42))
            }
            Paint::None => Colour::FLOOR.towards(Colour::WALL, (self.terrain * 8.0).round() / 8.0),
            Paint::Heat(share) => Colour::heat(share),
            Paint::Region(index) => Colour::region(index),
            Paint::Route(_) => Colour::ON_PATH,
            Paint::Changed => Colour::CHANGED,
        }
    }

    pub fn is_wall(&self) -> bool {
        self.terrain == 1.0
    }

    /// The colour of the piece on it, if it has one.
    pub fn piece(&self) -> Option<Colour> {
        self.hue.filter(|_| !self.is_wall()).map(Colour::tile)
    }

    /// Whether its piece stands alone, as a box or a peg does. Other like tiles that touch are parts of one piece.
    pub fn is_token(&self) -> bool {
        !self.tile.chars().all(|c| c.is_ascii_alphanumeric() && c != 'o' || "=-|+%~█".contains(c))
    }

    /// Shows a tile that changes from state to state: as floor, as a wall, or else as a piece.
    fn set_tile(&mut self, tile: &Value) {
        self.tile =
            if let Value::Bool(is_set) = tile { if *is_set { "*" } else { "." }.into() } else { tile_text(tile) };
        self.terrain = f32::from(self.tile == "#");
        self.hue = (![".", " ", "0", "#"].contains(&self.tile.as_str())).then(|| hue_of(&self.tile));
    }

    /// Its tile, unless that is plain floor or plain wall.
    pub fn lettering(&self, floor: &str) -> Option<&str> {
        let plain = ["", " ", if self.is_wall() { "#" } else { floor }];
        Some(self.tile.as_str()).filter(|tile| !plain.contains(tile))
    }
}

impl BoardPicture {
    pub fn blank(viewport: Viewport) -> Self {
        let squares = viewport.squares().map(|_| Square::default()).collect();
        Self { title: String::new(), viewport, squares, route: Vec::new(), range: None, is_text: false }
    }

    fn of_grid(grid: &Grid, viewport: Viewport) -> Self {
        let mut board = Self::blank(viewport);
        for (index, square) in board.squares.iter_mut().enumerate().filter(|_| board.viewport.scale == 1) {
            square.tile = board.viewport.places(index).map(|place| tile_text(&grid.tile(place))).collect();
        }
        board
    }

    /// A grid that is a state's own, with its tiles as pieces. The viewport must not be scaled down.
    pub fn of_pieces(grid: &Grid, viewport: Viewport) -> Self {
        let mut board = Self::blank(viewport);
        for (index, square) in board.squares.iter_mut().enumerate() {
            board.viewport.places(index).for_each(|place| square.set_tile(&grid.tile(place)));
        }
        board
    }

    /// Puts the tiles of `draw` lines on it. A blank stands for bare floor.
    pub fn draw(&mut self, tiles: &[(Cell, Value)]) {
        let floor = self.floor();
        for (cell, tile) in tiles {
            if let Some(square) = self.viewport.square(*cell).map(|index| &mut self.squares[index]) {
                square.set_tile(tile);
                if square.tile == " " {
                    floor.clone_into(&mut square.tile);
                }
            }
        }
    }

    /// Whether two squares hold parts of one piece, given that they touch.
    pub fn joins(&self, a: usize, b: usize) -> bool {
        let (a, b) = (&self.squares[a], &self.squares[b]);
        a.piece().is_some() && b.piece().is_some() && a.tile == b.tile && !a.is_token()
    }

    /// The tiles and the terrain, with the starts and the goals marked.
    pub fn of_map(map: &BoardMap, viewport: Viewport) -> Self {
        let mut board = Self::of_grid(&map.grid, viewport);
        for (index, square) in board.squares.iter_mut().enumerate() {
            let (mut cells, mut terrain) = (0, 0);
            for place in board.viewport.places(index) {
                cells += 1;
                match map.kinds[place] {
                    CellKind::Open | CellKind::PieceStart => {}
                    CellKind::Terrain => terrain += 1,
                    CellKind::Start => square.mark = Some(Mark::Start),
                    CellKind::Goal => square.mark = square.mark.or(Some(Mark::Goal)),
                }
            }
            square.terrain = terrain as f32 / cells as f32;
        }
        let mut walls = board.squares.iter().filter(|square| square.is_wall()).map(|square| &square.tile);
        let first = walls.next();
        if walls.any(|tile| Some(tile) != first) {
            for square in board.squares.iter_mut().filter(|square| square.is_wall() && square.tile != "#") {
                square.hue = Some(hue_of(&square.tile));
            }
        }
        board
    }

    /// A square of several cells takes the number of the first that has one.
    pub fn paint(&mut self, heat_map: &HeatMap) {
        for (index, square) in self.squares.iter_mut().enumerate() {
            square.number = self.viewport.places(index).find_map(|place| heat_map.at(place));
        }
        let numbers = self
            .viewport
            .squares()
            .flat_map(|index| self.viewport.places(index))
            .filter_map(|place| heat_map.at(place));
        let range = numbers.map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        self.range = range.filter(|_| !matches!(heat_map.quantity, Quantity::Region));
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

    pub fn trace(&mut self, route: &LabelledPath, wraps: bool) {
        let (extents, mut before) = (self.viewport.whole.extents(), None);
        for (step, cell) in route.states.iter().map(|state| state[0].cell()).enumerate() {
            let Some(index) = self.viewport.square(cell) else {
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
            self.route.push(Waypoint { square: index, step, is_leap });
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
        if let Some(index) = self.viewport.square(cell) {
            self.squares[index].mark = Some(mark);
        }
    }
}

/// Water is blue, boxes are orange, and an enemy or the piece to be freed is red. Of the other tiles, those that are
/// next to one another in the alphabet get different hues.
fn hue_of(tile: &str) -> u8 {
    /// Starts the alphabet just after red.
    const OFFSET: u32 = 5;
    match tile {
        "~" => 0,
        "$" => 1,
        "G" | "X" => 3,
        _ => {
            ((OFFSET + tile.chars().fold(0, |sum, c| 10 * (sum % 1000) + u32::from(c))) % u32::from(Colour::HUES)) as u8
        }
    }
}

fn tile_text(tile: &Value) -> String {
    let text = if let Value::Char(c) = tile { c.to_string() } else { quoted(tile) };
    let text = one_line(&text, TILE_LENGTH);
    // A combining mark would otherwise sit on its neighbour.
    if text.width() == 0 { format!("◌{text}") } else { text }
}
