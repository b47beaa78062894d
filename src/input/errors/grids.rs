//! The diagnostics for grids.

use std::ops::Range;

use super::{at_last_line, end_of_input, ended, excerpt, here, in_list, quoted, subject, undecoded, whole_line};
use crate::diagnostic::{Code, Diagnostic, Span, counted};
use crate::input::grid::{BadCell, ExpectedGrid, StatedSize, TileSet};
use crate::input::scanner::Scanner;
use crate::program::{Expr, ExprKind};
use crate::text::{UNDECODED, first_char, is_blank};
use crate::value::{MAX_TILES, Shape};

const TITLE_HELP: &str = "if this line is a title, delete it, or skip it with `_: line` at the front of `input`";
const SIZE_HELP: &str = "if this line is the size, read it: `input { rows, cols: int, maze: grid(rows, cols) }`";
const TAB_HELP: &str =
    "a tab is only a blank, so an empty cell is lost: fill it in, or save the sheet as CSV and use `else`";
const COMMA_HELP: &str = "if commas or semicolons are tiles, say so with `grid of \"TILES\"`";

#[cold]
pub fn too_many_tiles(scanner: &Scanner, extents: &[usize]) -> Diagnostic {
    let size = extents.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ");
    let message = format!("{} would have {size} tiles, and a grid holds at most {MAX_TILES}", subject(scanner));
    at_last_line(Diagnostic::new(Code::TooLarge, message), scanner)
        .with_help("check the size that the input states, and that `input` lists the fields in the file's order")
}

#[cold]
pub fn rows_ended(scanner: &Scanner, stated: StatedSize, read: usize) -> Diagnostic {
    let rows = stated.shape.layers as usize * stated.shape.rows as usize;
    let message = format!("the input ends after {read} of the {} of {}", counted(rows, "row"), subject(scanner));
    Diagnostic::new(Code::InputEnded, message)
        .at(&end_of_input(scanner), "another row should follow")
        .with_help("add the missing rows to the input, or correct the size that it states")
}

/// A row of a sized grid, at `place` in the current line, has `count` tiles.
#[cold]
pub fn wrong_row(scanner: &Scanner, place: Range<usize>, stated: StatedSize, row: usize, count: usize) -> Diagnostic {
    let Shape { rows, cols, .. } = stated.shape;
    let cols_expr = stated.written.last().expect("a size has columns");
    let is_mid_line = place.start > 0;
    let place = here(scanner, place);
    let message = format!("row {} of {} has {}, not {cols}", row + 1, subject(scanner), counted(count, "tile"));
    let help = if is_mid_line {
        "the grid starts in the middle of this line; if more comes before it, add a field for that, such as `_: int`, \
         or write `input counted` if the file starts with the number of cases"
            .to_owned()
    } else if row == 0 && count == rows as usize {
        swapped_size(stated)
    } else if let Some(hidden) = place.text().chars().find(|&c| is_invisible(c)) {
        format!("the row holds the invisible character U+{:04X}; delete it", u32::from(hidden))
    } else if count < cols as usize && place.text().matches('\t').count() + 1 == cols as usize {
        TAB_HELP.to_owned()
    } else if place.text().contains([',', ';']) || is_spaced_numbers(place.text()) {
        "a tile is one character; for a grid of numbers, write `of int` after the size".to_owned()
    } else if count < cols as usize {
        format!("give the row {cols} tiles or, to pad short rows with blanks, write `ragged` after the size")
    } else {
        format!("give the row {cols} tiles, or correct the size that the input states")
    };
    Diagnostic::new(Code::InputRow, message)
        .at(&place, counted(count, "tile"))
        .at(&cols_expr.span, format!("this is {cols}"))
        .with_help(help)
}

/// The lines of a grid without a size, each with its number of tiles, are not all of one length.
#[cold]
pub fn uneven_rows<'t>(
    scanner: &Scanner,
    first_line: usize,
    rows: impl Iterator<Item = (&'t str, usize)> + Clone,
) -> Diagnostic {
    let opening: Vec<usize> = rows.clone().take(3).map(|(_, count)| count).collect();
    // The first row is the odd one out if the next two agree with each other.
    let usual = if opening.get(1) == opening.get(2) { opening[1] } else { opening[0] };
    let (row, (line, count)) = rows.enumerate().find(|(_, (_, count))| *count != usual).expect("some row differs");
    let message = format!("row {} of {} has {}, not {usual}", row + 1, subject(scanner), counted(count, "tile"));
    let help = match row {
        0 if line.split_whitespace().all(|word| word.parse::<usize>().is_ok()) => SIZE_HELP,
        0 => TITLE_HELP,
        _ if line.contains([',', ';']) => "make the rows one length; if this is CSV, give each row equally many cells",
        _ => "make the rows one length, with an empty line after the last; to pad short rows, write `grid ragged`",
    };
    Diagnostic::new(Code::InputRow, message)
        .at(&whole_line(scanner, first_line + row, line.as_bytes()), counted(count, "tile"))
        .with_help(help)
}

/// The first line of a grid without a size has the width of a row, but states the size of the others.
#[cold]
pub fn size_as_row(scanner: &Scanner, number: usize, line: &str) -> Diagnostic {
    Diagnostic::new(Code::InputRow, format!("the first row of {} looks like the size of the others", subject(scanner)))
        .at(&whole_line(scanner, number, line.as_bytes()), "tiles, or a size?")
        .with_help(format!("{SIZE_HELP}; if it is a row of tiles, write `grid ragged`"))
}

/// Says how far a grid of ints had got, and what is wrong if it had just one for each row.
#[cold]
pub fn in_ints(error: Diagnostic, read: usize, shape: Shape) -> Diagnostic {
    let error = in_list(error, read, shape.area());
    if error.kind() != Code::InputEnded || read * shape.cols as usize != shape.area() {
        return error;
    }
    error.with_help(
        "add the rest to the input; if its digits touch, each row was read as one number: \
         leave out `of int`, and take a tile's value with `digit(...)`",
    )
}

#[cold]
pub fn uneven_ints(scanner: &Scanner, row: usize, count: usize, cols: usize) -> Diagnostic {
    let numbers = counted(count, "number");
    let message = format!("row {} of {} has {numbers}, but the first has {cols}", row + 1, subject(scanner));
    Diagnostic::new(Code::InputRow, message).at(&here(scanner, 0..scanner.column), numbers).with_help(
        "make the rows one length, with an empty line after the last; if the first line gives the size, read it: \
         `rows, cols: int`",
    )
}

/// The row that starts at this column of the current line has these two kinds of separator.
#[cold]
pub fn mixed_separators(scanner: &Scanner, start: usize, kinds: &str) -> Diagnostic {
    Diagnostic::new(Code::InputRow, format!("a row of {} has both {kinds} between its numbers", subject(scanner)))
        .at(&here(scanner, start..scanner.lines.line().len()), "decimal commas, thousands, or several rows?")
        .with_help("a grid holds whole numbers: use one separator, and give each row a line of its own")
}

#[cold]
pub fn empty_cell_between_tabs(scanner: &Scanner) -> Diagnostic {
    Diagnostic::new(Code::InputRow, format!("{} has tabs between its cells, and an empty cell", subject(scanner)))
        .at(&here(scanner, 0..scanner.lines.line().len()), "the columns no longer line up here")
        .with_help(TAB_HELP)
}

#[cold]
pub fn rows_in_one_line(scanner: &Scanner, number: usize, line: &[u8]) -> Diagnostic {
    Diagnostic::new(Code::InputRow, format!("the only line of {} looks like several rows", subject(scanner)))
        .at(&whole_line(scanner, number, line), "one row, or several?")
        .with_help("give each row a line of its own, or write just a JSON array of rows, as in `[[1,0],[0,1]]`")
}

#[cold]
pub fn rows_of_source(scanner: &Scanner, number: usize, line: &[u8]) -> Diagnostic {
    Diagnostic::new(Code::InputRow, format!("the rows of {} look like a program's source", subject(scanner)))
        .at(&whole_line(scanner, number, line), "tiles, or punctuation?")
        .with_help(format!("keep only the tiles, or write a JSON array of rows; {COMMA_HELP}"))
}

#[cold]
pub fn json_object(scanner: &Scanner) -> Diagnostic {
    Diagnostic::new(Code::InputMismatch, format!("{} needs a grid, but the input has a JSON object", subject(scanner)))
        .at(&here(scanner, scanner.column..scanner.column + 1), "it opens here")
        .with_help("keep only the array of rows, as in `[[1,0],[0,1]]`")
}

#[cold]
pub fn not_csv(scanner: &Scanner, first_line: usize, row: usize, line: &[u8]) -> Diagnostic {
    let repair = if row == 0 { TITLE_HELP } else { "give it the same separator as the others, and one tile a cell" };
    Diagnostic::new(Code::InputRow, format!("most rows of {} are CSV, but row {} differs", subject(scanner), row + 1))
        .at(&whole_line(scanner, first_line + row, line), "not like the others")
        .with_help(format!("{repair}; {COMMA_HELP}"))
}

#[cold]
pub fn number_in_parentheses(scanner: &Scanner, place: Range<usize>) -> Diagnostic {
    let place = here(scanner, place);
    let message = format!("a row of {} has {}, which may be a negative number", subject(scanner), quoted(place.text()));
    Diagnostic::new(Code::InputMismatch, message)
        .at(&place, "negative, or not?")
        .with_help("write it with a minus sign, or without the parentheses")
}

#[cold]
pub fn no_rows(scanner: &Scanner, tiles: TileSet) -> Diagnostic {
    let error = ended(scanner, "a grid");
    if scanner.lines.last_nonblank().is_none() {
        return error;
    }
    error
        .with_note(format!("no further line is made of the tiles {}", quoted(tiles.text)))
        .with_help("add the grid to the input, or list all its tiles after `of`")
}

/// The character at this column of the current line is not one of the `of` tiles.
#[cold]
pub fn stray_tile(scanner: &Scanner, column: usize, tiles: TileSet) -> Diagnostic {
    let (stray, width) = first_char(&scanner.lines.line()[column..]).expect("a character stands there");
    if stray == UNDECODED {
        return undecoded(scanner, column);
    }
    not_a_tile(scanner, stray, &here(scanner, column..column + width), tiles)
}

#[cold]
pub fn blank_tile(scanner: &Scanner, number: usize, line: &str, tiles: TileSet) -> Diagnostic {
    not_a_tile(scanner, ' ', &whole_line(scanner, number, line.as_bytes()), tiles)
}

fn not_a_tile(scanner: &Scanner, stray: char, place: &Span, tiles: TileSet) -> Diagnostic {
    let name = match stray {
        ' ' => "a blank".to_owned(),
        _ if is_invisible(stray) => format!("the invisible character U+{:04X}", u32::from(stray)),
        _ => format!("`{stray}`"),
    };
    Diagnostic::new(Code::InputRow, format!("a row of {} has {name}, which is not one of its tiles", subject(scanner)))
        .at(place, format!("the tiles are {}", quoted(tiles.text)))
        .with_help("correct the row, or add this tile after `of`; `input skip \"TEXT\"` passes over comment lines")
}

/// Where a cell of JSON or CSV stands.
pub struct CellPlace<'a> {
    /// The number of its line.
    pub number: usize,
    pub line: &'a [u8],
    pub range: Range<usize>,
    /// Its row and column in the grid, from 0.
    pub cell: (usize, usize),
}

#[cold]
pub fn bad_cell(scanner: &Scanner, expected: &ExpectedGrid, place: CellPlace, bad: BadCell) -> Diagnostic {
    let (span, name) = (excerpt(scanner, place.number, place.line, place.range), subject(scanner));
    let (row, column) = (place.cell.0 + 1, place.cell.1 + 1);
    let cell = format!("the cell in row {row}, column {column} of {name}");
    let title = if row == 1 { "; if this row is a title or a header, skip it with `_: line`" } else { "" };
    let (code, message, label, help) = match bad {
        BadCell::Limit(limit) => return limit,
        BadCell::Stray(stray) => {
            return not_a_tile(scanner, stray, &span, expected.tiles.expect("only `of` has strays"));
        }
        BadCell::Empty => {
            let sample = if expected.is_of_ints { "grid of int else 0" } else { "grid else '.'" };
            let help = format!("fill it in, or say what an empty cell stands for, as in `{sample}`{title}");
            (Code::InputMismatch, format!("{cell} is empty"), "an empty cell".to_owned(), help)
        }
        BadCell::NotAChar(text) => {
            let help = format!("give each cell one character or, for a grid of numbers, write `of int`{title}");
            (
                Code::InputRow,
                format!("{cell} is {}, but a tile is one character", quoted(&text)),
                "not a tile".into(),
                help,
            )
        }
        BadCell::NotAnInt(text) => {
            let help =
                format!("write a whole number of at most 18 digits or, for a grid of chars, leave out `of int`{title}");
            (Code::InputMismatch, format!("{cell} is {}, which is no int", quoted(&text)), "not an int".into(), help)
        }
        BadCell::Width(count, wanted) => {
            let help = match expected.size {
                Some(size) if row == 1 && count == size.shape.rows as usize => swapped_size(size),
                Some(_) => {
                    format!("give the row {}, or correct the size that the input states", counted(wanted, "cell"))
                }
                None => "give each row equally many cells".to_owned(),
            };
            let cells = counted(count, "cell");
            (Code::InputRow, format!("row {row} of {name} has {cells}, not {wanted}"), cells, help)
        }
        BadCell::Height(count, wanted) => {
            let help = format!("give it {}, or correct the size that the input states", counted(wanted, "row"));
            (Code::InputRow, format!("{name} has {}, not {wanted}", counted(count, "row")), "the last row".into(), help)
        }
    };
    Diagnostic::new(code, message).at(&span, label).with_help(help)
}

/// The scanner is where the parser stopped.
#[cold]
pub fn bad_json(scanner: &Scanner, error: &serde_json::Error) -> Diagnostic {
    let reason = error.to_string();
    let reason = reason.rsplit_once(" at line ").map_or(&*reason, |(reason, _)| reason);
    let place = match scanner.column.checked_sub(1) {
        Some(last) if !error.is_eof() => here(scanner, last..scanner.column),
        _ => end_of_input(scanner),
    };
    let help = match place.text() {
        "'" => "JSON has double quotes; in Python, print the grid with `json.dumps`",
        _ => "write one array of rows, as in `[[1,0],[0,1]]`; if brackets are tiles, say so with `grid of \"TILES\"`",
    };
    Diagnostic::new(Code::InputMismatch, format!("{} opens like JSON, but is no JSON array of rows", subject(scanner)))
        .at(&place, reason)
        .with_help(help)
}

fn swapped_size(size: StatedSize) -> String {
    let [.., rows, cols] = size.written else { unreachable!("a size has rows and columns") };
    let is_field = |expr: &Expr| matches!(expr.kind, ExprKind::Field(_));
    let (first, second) = (rows.span.text(), cols.span.text());
    let repair = if is_field(rows) && is_field(cols) {
        format!("exchange `{first}` and `{second}` where `input` reads them")
    } else {
        format!("write `{second}, {first}` as the size")
    };
    let read = format!("{} of {}", counted(size.shape.rows as usize, "row"), size.shape.cols);
    format!("rows and columns look swapped: the size was read as {read}; {repair}")
}

fn is_invisible(c: char) -> bool {
    !is_blank(c) && unicode_width::UnicodeWidthChar::width(c).unwrap_or(0) == 0
}

fn is_spaced_numbers(row: &str) -> bool {
    row.trim().contains(is_blank) && row.split_whitespace().all(|word| word.parse::<i64>().is_ok())
}
