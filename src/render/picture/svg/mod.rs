//! Pictures as one SVG document, on white, with nothing in it but shapes and text.

mod board;
mod figure;

use svg::Document;
use svg::node::element::{Rectangle, Title};

use super::{Colour, Part, Picture, SizeLimit, StatePicture, TextTable};
use crate::render::columns::widths;
use figure::{Figure, MONOSPACE_ADVANCE, TextStyle, rectangle};

/// Beyond this, squares would be too small to see and the file too large to open quickly.
pub const SIZE_LIMIT: SizeLimit = SizeLimit { rows: 240, cols: 240, squares: 60_000 };

/// The width within which boards are sized and sequences of states are wrapped, in pixels.
const WIDTH: f32 = 960.0;
const MARGIN: f32 = 24.0;
const STATE_SQUARE: f32 = 26.0;
const STATE_WIDTH: f32 = 220.0;
const TABLE_TEXT: f32 = 15.0;
const TABLE_ROW: f32 = 26.0;
const LONGEST_BAR: f32 = 260.0;

pub fn render(title: &str, pictures: &[Picture], note: Option<&str>) -> String {
    let heading = Figure::text(title, TextStyle::new(24.0).bold());
    let note = note.map(|note| Figure::text(note, TextStyle::REMARK));
    let body = Figure::wrapped(pictures.iter().map(picture), WIDTH, 36.0);
    let all = Figure::stacked([heading, body].into_iter().chain(note), 10.0);
    let (width, height) = ((all.width + 2.0 * MARGIN).ceil(), (all.height + 2.0 * MARGIN).ceil());
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("role", "img")
        .set("font-family", "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif")
        .add(Title::new(title))
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", Colour::PAPER.to_string()))
        .add(all.at(MARGIN, MARGIN));
    format!("{document}\n")
}

fn picture(picture: &Picture) -> Figure {
    let parts = picture.parts.iter().map(|part| match part {
        Part::Board(board) => board::draw(board, WIDTH, 48.0),
        Part::States(states) => Figure::wrapped(states.iter().map(state), WIDTH, 18.0),
        Part::Table(rows) => table(rows),
        Part::Note(note) => Figure::text(note, TextStyle::REMARK),
    });
    Figure::stacked([Figure::text(&picture.caption, TextStyle::new(18.0))].into_iter().chain(parts), 12.0)
}

fn state(state: &StatePicture) -> Figure {
    let boards = state.boards.iter().map(|board| board::draw(board, STATE_WIDTH, STATE_SQUARE));
    let lines = state.lines.iter().map(|line| Figure::text(line, TextStyle::new(12.0).monospace()));
    Figure::stacked(
        [Figure::text(&state.heading, TextStyle::new(13.0).bold())].into_iter().chain(boards).chain(lines),
        4.0,
    )
}

fn table(table: &TextTable) -> Figure {
    const PADDING: f32 = 12.0;
    let widths: Vec<f32> = widths(&table.rows)
        .iter()
        .map(|&width| width as f32 * TABLE_TEXT * MONOSPACE_ADVANCE + 2.0 * PADDING)
        .collect();
    let text_width: f32 = widths.iter().sum();
    let bar_width = if table.bars.is_empty() { 0.0 } else { LONGEST_BAR + PADDING };
    let mut block = Figure::new(text_width + bar_width, table.rows.len() as f32 * TABLE_ROW);
    for (index, row) in table.rows.iter().enumerate() {
        let (mut left, top) = (0.0, index as f32 * TABLE_ROW);
        let ground = [Colour::WALL, Colour::PAPER, Colour::FLOOR.towards(Colour::RULE, 0.25)][index.min(2 - index % 2)];
        block.add(rectangle([0.0, top, block.width, TABLE_ROW], ground));
        let lettering = TextStyle::new(TABLE_TEXT).monospace().coloured(ground.lettering());
        for (column, (text, width)) in row.iter().zip(&widths).enumerate() {
            let (x, anchor) = if table.numbers.contains(&column) {
                (left + width - PADDING, "end")
            } else {
                (left + PADDING, "start")
            };
            block.add(lettering.write(text, [x, top + TABLE_ROW / 2.0]).set("text-anchor", anchor));
            left += width;
        }
        if let Some(share) = index.checked_sub(1).and_then(|index| table.bars.get(index)) {
            let bar = [text_width, top + 4.0, (share * LONGEST_BAR).ceil(), TABLE_ROW - 8.0];
            block.add(rectangle(bar, Colour::heat(0.7)));
        }
    }
    block
}
