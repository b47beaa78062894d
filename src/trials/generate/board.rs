//! Boards, in each way that one can be given, and the tiles, cells and directions that go with them.

use super::Writer;
use super::kind::{Kind, Sight};

/// The floor, the wall, the start, the goal, and then the rest.
const CHARS: [&str; 8] = [".", "#", "S", "E", "a", "b", "1", "2"];
const INTS: [&str; 8] = ["1", "0", "7", "8", "2", "3", "4", "5"];

/// The tiles of a board, by layer and row.
type Layers = Vec<Vec<Vec<&'static str>>>;

impl Writer {
    /// Adds a board whose rows and columns in each case are given by `size`, and gives the most cells that it has.
    pub(super) fn board(&mut self, size: fn(&mut Self) -> [usize; 2]) -> usize {
        let has_ints = self.chance(20);
        let (walls, wrap) = (self.pick(&[0, 10, 20, 20, 35]), if self.chance(12) { " wrap" } else { "" });
        let mut area = 0;
        let mut layers = |writer: &mut Self| {
            let layers = writer.layers(size, has_ints, walls);
            area = area.max(layers.iter().flatten().flatten().count());
            layers
        };
        if self.cases.len() > 1 || self.chance(40) {
            let extents = if self.has_layers { "depth, height, width" } else { "height, width" };
            let of = if has_ints { " of int" } else { self.pick(&["", "", " ragged"]) };
            let of = if self.has_layers && !has_ints { "" } else { of };
            self.field(&format!("{extents}: int, land: grid({extents}){of}"), |writer, _| {
                let layers = layers(writer);
                let extents = [layers.len(), layers[0].len(), layers[0][0].len()].map(|extent| extent.to_string());
                let header = extents[usize::from(!writer.has_layers)..].join(" ");
                format!("{header}\n{}", text(&layers, if has_ints { " " } else { "" }))
            });
            if !wrap.is_empty() {
                self.lines.push(format!("grid land{wrap}"));
            }
        } else {
            let layers = layers(self);
            let literal =
                if has_ints { self.nested(&layers) } else { format!("\"\"\"\n{}\n\"\"\"", text(&layers, "")) };
            self.lines.push(format!("grid {literal}{wrap}"));
        }
        let tile = if has_ints { Kind::range(0, 8) } else { Kind::Char };
        self.declare("board", Kind::Grid(Box::new(tile.clone())), Sight::Constants);
        self.tile = Some(tile);
        area
    }

    fn layers(&mut self, size: fn(&mut Self) -> [usize; 2], has_ints: bool, walls: u32) -> Layers {
        let mut tiles = if has_ints { INTS } else { CHARS };
        if !has_ints && self.chance(8) {
            // A grid with this tile is not stored as bytes.
            tiles[7] = "★";
        }
        let ([rows, cols], depth) = (size(self), if self.has_layers { self.rng.usize(2..=3) } else { 1 });
        let mut tile = || match self.roll(5) {
            _ if self.chance(walls) => tiles[1],
            0 => self.pick(&tiles[4..]),
            _ => tiles[0],
        };
        let mut flat: Vec<_> = (0..depth * rows * cols).map(|_| tile()).collect();
        for mark in [tiles[3], tiles[2]] {
            for _ in 0..self.pick(&[1, 1, 1, 2]) {
                let place = self.roll(flat.len());
                flat[place] = mark;
            }
        }
        flat.chunks(rows * cols).map(|layer| layer.chunks(cols).map(<[_]>::to_vec).collect()).collect()
    }

    fn nested(&self, layers: &Layers) -> String {
        let listed = |items: Vec<String>| format!("[{}]", items.join(", "));
        let rows = |layer: &Vec<Vec<&str>>| listed(layer.iter().map(|row| format!("[{}]", row.join(", "))).collect());
        if self.has_layers { listed(layers.iter().map(rows).collect()) } else { rows(&layers[0]) }
    }

    /// The tile at a place of `CHARS` or `INTS`, as it is written.
    pub(super) fn tile_at(&self, place: usize) -> String {
        if let Some(Kind::Char) = self.tile { format!("'{}'", CHARS[place]) } else { INTS[place].into() }
    }

    pub(super) fn some_tile(&mut self) -> String {
        let place = self.pick(&[0, 1, 1, 1, 3, 4, 5, 6]);
        self.tile_at(place)
    }

    pub(super) fn some_tiles(&mut self) -> String {
        if let Some(Kind::Char) = self.tile {
            self.one_of(&["\"#a\"", "\"ab\"", "\"E1★\""])
        } else {
            self.fill("[$tile, $tile]")
        }
    }

    /// A cell of the puzzle's dimensions. `part` is given the name of each extent.
    pub(super) fn cell_of(&mut self, mut part: impl FnMut(&mut Self, &str) -> String) -> String {
        let extents = ["layers", "rows", "cols"].into_iter().skip(usize::from(!self.has_layers));
        format!("({})", extents.map(|extent| part(self, extent)).collect::<Vec<_>>().join(", "))
    }

    /// A cell inside a grid, but for a deliberate mistake.
    pub(super) fn spot(&mut self, grid: &str) -> String {
        if self.makes_mistake() {
            return self.deeper(|writer| writer.expr(&Kind::Cell));
        }
        let is_inside = |text: &str| ["here", "next"].contains(&text);
        match self.name_where(|name| is_inside(&name.text) && name.kind.has_type_of(&Kind::Cell)) {
            Some(name) if grid == "board" && self.tile.is_some() && self.chance(75) => name.text,
            _ if self.chance(25) => {
                let (cell, corner) = (self.deeper(|writer| writer.expr(&Kind::Cell)), self.cell_of(|_, _| "0".into()));
                format!("(if {cell} in {grid} then {cell} else {corner})")
            }
            _ => self.cell_of(|writer, extent| {
                let part = writer.deeper(|writer| writer.one_of(&["0", "(@ - 1)", "(@ / 2)", "($int % @)"]));
                part.replace('@', &format!("{grid}.{extent}"))
            }),
        }
    }

    /// A step that goes somewhere.
    pub(super) fn direction(&mut self) -> String {
        if self.has_layers {
            return self.one_of(&["(1, 0, 0)", "(0, -1, 0)", "(0, 0, 1)", "(-1, 1, 0)", "(0, 1, -2)"]);
        }
        self.one_of(&["up", "right", "down", "left", "right", "down", "(1, 1)", "(-1, 2)", "(0, -2)"])
    }

    pub(super) fn directions(&mut self) -> String {
        match self.roll(8) {
            0 => self.fill("[$dir, $dir]"),
            _ if self.has_layers => "orthogonal3".into(),
            1..5 => "orthogonal".into(),
            _ => self.one_of(&["king", "king", "diagonal", "knight", "hex", "leaper(1, 3)"]),
        }
    }
}

fn text(layers: &Layers, between_tiles: &str) -> String {
    let rows = |layer: &Vec<Vec<&str>>| layer.iter().map(|row| row.join(between_tiles)).collect::<Vec<_>>().join("\n");
    layers.iter().map(rows).collect::<Vec<_>>().join("\n\n")
}
