//! SVG groups with their sizes, and the two ways in which they are laid out: stacked, and wrapped like words.

use svg::Node;
use svg::node::element::{Group, Rectangle, Text};

use crate::render::columns::width;
use crate::render::picture::Colour;

/// The width of a character as a share of its size. The reader's fonts are unknown, so the second errs on the wide
/// side.
pub const MONOSPACE_ADVANCE: f32 = 0.61;
const ADVANCE: f32 = 0.58;

pub struct Figure {
    group: Group,
    pub width: f32,
    pub height: f32,
}

impl Figure {
    pub fn new(width: f32, height: f32) -> Self {
        Self { group: Group::new(), width, height }
    }

    pub fn text(text: &str, lettering: TextStyle) -> Self {
        let advance = if lettering.is_monospace || lettering.is_bold { MONOSPACE_ADVANCE } else { ADVANCE };
        let mut block = Self::new(width(text) as f32 * lettering.size * advance, (lettering.size * 1.3).round());
        block.add(lettering.write(text, [0.0, block.height / 2.0]));
        block
    }

    pub fn stacked(blocks: impl IntoIterator<Item = Self>, gap: f32) -> Self {
        Self::wrapped(blocks, 0.0, gap)
    }

    /// In columns of one width, as many as fit.
    pub fn wrapped(blocks: impl IntoIterator<Item = Self>, width: f32, gap: f32) -> Self {
        let blocks: Vec<Self> = blocks.into_iter().collect();
        let pitch = (blocks.iter().map(|block| block.width).fold(0.0, f32::max) + gap).ceil();
        let (mut all, mut top, columns) = (Self::new(0.0, 0.0), 0.0, (((width + gap) / pitch) as usize).max(1));
        for (index, block) in blocks.into_iter().enumerate() {
            if index > 0 && index % columns == 0 {
                top = all.height + gap;
            }
            let left = (index % columns) as f32 * pitch;
            (all.width, all.height) = (all.width.max(left + block.width), all.height.max(top + block.height));
            all.add(block.at(left, top));
        }
        all
    }

    pub fn add(&mut self, node: impl Into<Box<dyn Node>>) {
        self.group.append(node);
    }

    pub fn at(self, x: f32, y: f32) -> Group {
        if [x, y] == [0.0; 2] { self.group } else { self.group.set("transform", format!("translate({x} {y})")) }
    }
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    size: f32,
    colour: Colour,
    is_bold: bool,
    is_monospace: bool,
}

impl TextStyle {
    pub const REMARK: Self = Self::new(14.0).coloured(Colour::FAINT);

    pub const fn new(size: f32) -> Self {
        Self { size, colour: Colour::INK, is_bold: false, is_monospace: false }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }

    pub fn monospace(self) -> Self {
        Self { is_monospace: true, ..self }
    }

    /// `y` is the middle of the line. The baseline is computed here, since slide programs ignore `dominant-baseline`.
    pub fn write(self, text: &str, [x, y]: [f32; 2]) -> Text {
        let mut text = Text::new(text).set("x", rounded(x)).set("y", rounded(y + 0.35 * self.size));
        text = text.set("font-size", rounded(self.size)).set("fill", self.colour.to_string());
        if self.is_bold {
            text = text.set("font-weight", 600);
        }
        if self.is_monospace { text.set("font-family", "ui-monospace, Consolas, monospace") } else { text }
    }
}

pub fn rectangle([x, y, width, height]: [f32; 4], fill: Colour) -> Rectangle {
    let placed = Rectangle::new().set("x", rounded(x)).set("y", rounded(y));
    placed.set("width", rounded(width)).set("height", rounded(height)).set("fill", fill.to_string())
}

pub fn rounded(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}
