//! A picture as lines of a terminal. Colour only adds to it: whatever a colour says, a character says too.

use anstyle::Style;

use super::state::{WALKER, sign};
use super::{BoardPicture, Colour, Mark, Paint, Part, Picture, SizeLimit, Square, StatePicture, TextTable};
use crate::render::columns::{aligned, flush_right, padded, width};
use crate::render::style::{REMARK, STRONG};

const GAP: &str = "   ";
const LONGEST_BAR: usize = 30;
/// A terminal scrolls, so a board may have this many rows however few the screen has.
const MIN_ROWS: usize = 50;

type ScreenLines = Vec<String>;

/// A terminal, with its size in characters.
#[derive(Clone, Copy)]
pub struct Screen {
    pub cols: usize,
    pub rows: usize,
    /// Without it no square is painted, so that no line ends in blanks.
    pub has_colour: bool,
}

impl Screen {
    /// A square takes at least two columns, which makes it about square and holds a wide character.
    pub fn size_limit(self) -> SizeLimit {
        let (rows, cols) = (self.rows.max(MIN_ROWS), (self.cols / 2).max(1));
        SizeLimit { rows, cols, squares: 16 * rows * cols }
    }
}

/// Each line ends in a line break.
pub fn render(picture: &Picture, screen: Screen) -> String {
    let mut lines = vec![format!("{STRONG}{}{STRONG:#}", picture.caption)];
    for part in &picture.parts {
        lines.extend(match part {
            Part::Board(board) => board_lines(board, screen),
            Part::States(states) => abreast(states.iter().map(|state| state_lines(state, screen)), screen.cols),
            Part::Table(table) => table_lines(table, screen.cols),
            Part::Note(note) => vec![remark(note)],
        });
    }
    joined(&lines) + "\n"
}

pub fn render_state(state: &StatePicture, screen: Screen) -> String {
    joined(&state_lines(state, screen))
}

fn joined(lines: &[String]) -> String {
    lines.iter().flat_map(|line| [line.trim_end_matches(' '), "\n"]).collect()
}

fn remark(text: &str) -> String {
    format!("{REMARK}{text}{REMARK:#}")
}

fn state_lines(state: &StatePicture, screen: Screen) -> ScreenLines {
    let heading = (!state.heading.is_empty()).then(|| format!("{STRONG}{}{STRONG:#}", state.heading));
    let boards = state.boards.iter().flat_map(|board| board_lines(board, screen));
    heading.into_iter().chain(boards).chain(state.lines.iter().cloned()).collect()
}

fn table_lines(table: &TextTable, cols: usize) -> ScreenLines {
    let mut lines = aligned(&table.rows, &table.numbers);
    let longest = cols.saturating_sub(width(&lines[0]) + 1).clamp(8, LONGEST_BAR);
    for (line, share) in lines[1..].iter_mut().zip(&table.bars) {
        *line += &format!(" {}", remark(&"█".repeat((share * longest as f32).ceil() as usize)));
    }
    lines[0] = remark(&lines[0]);
    lines
}

/// Blocks side by side, as many to a band as fit.
fn abreast(blocks: impl Iterator<Item = ScreenLines>, cols: usize) -> ScreenLines {
    let blocks: Vec<ScreenLines> = blocks.collect();
    let widest = blocks.iter().flatten().map(|line| width(line)).max().unwrap_or(0);
    let mut lines = Vec::new();
    for band in blocks.chunks(((cols + GAP.len()) / (widest + GAP.len())).max(1)) {
        lines.extend((!lines.is_empty()).then(String::new));
        for row in 0..band.iter().map(Vec::len).max().unwrap_or(0) {
            let parts: ScreenLines =
                band.iter().map(|block| padded(block.get(row).map_or("", |line| line), widest)).collect();
            lines.push(parts.join(GAP).trim_end_matches(' ').to_owned());
        }
    }
    lines
}

fn board_lines(board: &BoardPicture, Screen { cols, has_colour, .. }: Screen) -> ScreenLines {
    let (viewport, [layers, rows, across]) = (&board.viewport, board.viewport.size());
    let clashes = board.has_clash();
    let mut texts: ScreenLines = board.squares.iter().map(|square| in_full(square, board, clashes)).collect();
    let mut side = texts.iter().map(|text| width(text)).max().unwrap_or(0);
    if board.is_text {
        (texts, side) = (board.squares.iter().map(|square| square.tile.clone()).collect(), 1);
    }
    let is_brief = viewport.scale > 1 || side * across > cols;
    if is_brief {
        (texts, side) = (board.squares.iter().map(|square| in_brief(square, board, clashes)).collect(), 2);
    }
    let mut styles = foldhash::HashMap::default();
    let mut drawn = board.squares.iter().zip(&texts).map(|(square, text)| {
        let style = colour(square)
            .filter(|_| has_colour)
            .map_or(Style::new(), |own| *styles.entry(own).or_insert_with(|| own.as_background()));
        format!("{style}{}{style:#}", flush_right(text, side))
    });
    let layer = |layer| {
        let heading = viewport.heading(layer).map(|heading| remark(&heading));
        heading.into_iter().chain((0..rows).map(|_| drawn.by_ref().take(across).collect())).collect()
    };
    let mut lines = ScreenLines::from_iter((!board.title.is_empty()).then(|| remark(&board.title)));
    lines.extend(abreast((0..layers).map(layer), cols));
    let is_revisited = !is_brief && board.squares.iter().any(|square| square.is_revisited);
    let digits = is_brief.then(|| digit_note(board)).flatten();
    let notes = viewport
        .remark()
        .into_iter()
        .chain(digits)
        .chain(is_revisited.then(|| "+ marks a cell that is passed again".into()));
    lines.extend(notes.map(|note| remark(&note)));
    lines
}

fn colour(square: &Square) -> Option<Colour> {
    match (square.mark, square.paint) {
        (Some(Mark::Start), _) => Some(Colour::START),
        (Some(Mark::Goal | Mark::Best), _) => Some(Colour::GOAL),
        (Some(Mark::Walker | Mark::Here), _) => Some(Colour::ROUTE),
        (Some(Mark::Piece(number)), _) => Some(Colour::piece(number)),
        (None, Paint::None) => square.piece().or(square.is_wall().then(|| square.fill())),
        (None, _) => Some(square.fill()),
    }
}

/// A square's number or tile, and one more column. `clashes` tells that some tiles could be taken for numbers.
fn in_full(square: &Square, board: &BoardPicture, clashes: bool) -> String {
    let is_step = matches!(square.paint, Paint::Route(_));
    let text = square.number.map_or_else(|| square.tile.clone(), |number| number.to_string());
    match square.mark {
        Some(Mark::Walker) => format!("{WALKER} "),
        Some(Mark::Piece(number)) => format!("{} ", sign(number)),
        Some(Mark::Best | Mark::Here) => format!("[{text}]"),
        _ if is_step && clashes => format!("[{text}{}", if square.is_revisited { '+' } else { ']' }),
        _ if square.is_revisited => text + "+",
        _ if square.number.is_none() && clashes && board.route.is_empty() => bare(square),
        _ => text + " ",
    }
}

/// A square in two columns.
fn in_brief(square: &Square, board: &BoardPicture, clashes: bool) -> String {
    let digit = match (square.paint, square.number) {
        (Paint::Route(_), Some(step)) if board.viewport.scale == 1 => Some(step % 10),
        (Paint::Route(share) | Paint::Heat(share), _) => Some(((share * 10.0) as i64).min(9)),
        (_, number) => number.map(|number| number % 10),
    };
    match (square.mark, digit) {
        (Some(Mark::Walker | Mark::Here), _) => format!("{WALKER} "),
        (Some(Mark::Piece(number)), _) => format!("{} ", sign(number)),
        (Some(Mark::Best), _) => "[]".into(),
        (_, Some(digit)) => format!("{digit} "),
        _ if board.viewport.scale > 1 => ["  ", "░░", "▒▒", "██"][(square.terrain * 3.0).round() as usize].into(),
        _ if clashes || width(&square.tile) > 2 => bare(square),
        _ => padded(&square.tile, 2),
    }
}

/// A square whose tile has no room, or would be misread.
fn bare(square: &Square) -> String {
    if square.is_wall() { "# " } else { ". " }.into()
}

/// What the digits of a board in brief stand for.
fn digit_note(board: &BoardPicture) -> Option<String> {
    let quantity = board.squares.iter().find_map(|square| match (square.paint, board.range) {
        (Paint::Route(_), _) if board.viewport.scale == 1 => Some("the last of a step's number".to_owned()),
        (Paint::Route(_), _) => Some("a tenth of the path".to_owned()),
        (Paint::Heat(_), Some((low, high))) => Some(format!("a tenth of the way from {low} to {high}")),
        (Paint::Region(_), _) => Some("the last of a region's number".to_owned()),
        _ => None,
    });
    quantity.map(|quantity| format!("a digit is {quantity}"))
}
