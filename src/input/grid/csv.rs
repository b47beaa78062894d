//! A grid that a spreadsheet saved, with commas or semicolons between its cells.

use std::borrow::Cow;
use std::ops::Range;

use csv::{ByteRecord, ReaderBuilder};

use super::ExpectedGrid;
use super::ambiguity::is_row_of_source;
use super::cells::{BadCell, Cells};
use crate::diagnostic::Result;
use crate::input::errors::{self, CellPlace};
use crate::input::scanner::Scanner;
use crate::text::{is_all_blank, is_blank};
use crate::value::Grid;

/// About how much memory a parsed cell takes, and a parsed row besides.
const CELL_BYTES: usize = 16;
const ROW_BYTES: usize = 128;

/// Passes over the `sep=;` with which a file tells Excel its separator.
pub fn skip_separator_line(scanner: &mut Scanner) -> Result<()> {
    let skipped = scanner.attempt(|scanner| {
        let is_there = scanner.skip(is_blank)? && matches!(scanner.rest().trim_ascii_end(), b"sep=," | b"sep=;");
        Ok(is_there.then(|| scanner.finish_line()))
    });
    skipped.map(drop)
}

/// Reads the rows that start at the scanner's position. `None` if they are to be read as plain rows.
pub fn read(scanner: &mut Scanner, expected: &ExpectedGrid) -> Result<Option<Grid>> {
    let Some(separator) = separator(scanner, expected) else { return Ok(None) };
    // Plain numbers already may have separators and quotes. Only an empty cell makes a difference.
    if expected.is_of_ints && !scanner.look_ahead(|ahead| has_empty_cell(ahead, expected, separator))? {
        return Ok(None);
    }
    let mut block = Block { separator, text: Vec::new(), lines: Vec::new() };
    each_row(scanner, expected, |scanner| block.push(scanner))?;
    if block.has_stated_width(expected) {
        return Ok(None);
    }
    let records = block.parse(scanner)?;
    let Some(width) = width(&records, expected).filter(|_| records.len() == block.lines.len()) else { return Ok(None) };
    let mut cells = Cells::new(expected, scanner.budget);
    let refusal = |row, cells: &Cells, bad: BadCell| {
        errors::bad_cell(scanner, expected, block.place(row, cells.next_cell().1, &bad), bad)
    };
    for (row, record) in records.iter().enumerate() {
        scanner.budget.poll()?;
        let mut texts = record.iter().take(width).map(|cell| text_of(cell, expected));
        let pushed = match width {
            1 if !expected.is_of_ints && !record[0].is_empty() => texts.try_for_each(|text| cells.push_chars(&text)),
            _ => texts.try_for_each(|text| cells.push_text(&text)),
        };
        pushed.and_then(|()| cells.end_row()).map_err(|bad| refusal(row, &cells, bad))?;
    }
    cells.check_height().map_err(|bad| refusal(records.len() - 1, &cells, bad))?;
    cells.finish().map(Some)
}

/// The separator that the first row suggests, unless it cannot start CSV.
fn separator(scanner: &Scanner, expected: &ExpectedGrid) -> Option<u8> {
    let row = scanner.rest();
    memchr::memchr3(b',', b';', b'"', row)?;
    let count = |byte: u8| {
        let unquoted = row.split(|&byte| byte == b'"').step_by(2);
        if expected.names(byte.into()) { 0 } else { unquoted.map(|part| memchr::memchr_iter(byte, part).count()).sum() }
    };
    let (count, separator) = (count(b','), b',').max((count(b';'), b';'));
    let may_be_csv = if expected.is_of_ints {
        let fits = |cols: usize| count + 1 == cols || count == cols;
        count > 0
            && scanner.column == 0
            && !row.contains(&b'[')
            && expected.size.is_none_or(|size| fits(size.shape.cols as usize))
    } else {
        let is_one_quoted_cell = matches!(row.trim_ascii(), [b'"', inside @ .., b'"'] if !inside.contains(&b'"'));
        let is_string_of_source = count == 1 && is_row_of_source(row, expected);
        (count > 0 && !is_string_of_source || is_one_quoted_cell && !expected.names('"'))
            && (expected.empty_cell.is_some() || !expected.has_stated_width(row))
    };
    may_be_csv.then_some(separator)
}

/// Visits each line of the grid, and leaves the scanner after it.
fn each_row(
    scanner: &mut Scanner,
    expected: &ExpectedGrid,
    mut visit: impl FnMut(&mut Scanner) -> Result<()>,
) -> Result<()> {
    let mut rows_left = expected.size.map(|size| size.shape.area() / size.shape.cols as usize);
    loop {
        if !is_all_blank(scanner.rest()) {
            visit(scanner)?;
            scanner.finish_line();
            rows_left = rows_left.map(|rows| rows - 1);
        }
        if rows_left == Some(0) || !scanner.next_line()? || rows_left.is_none() && expected.has_ended(scanner, true)? {
            return Ok(());
        }
    }
}

fn has_empty_cell(scanner: &mut Scanner, expected: &ExpectedGrid, separator: u8) -> Result<bool> {
    let mut found = false;
    each_row(scanner, expected, |scanner| {
        let row = scanner.rest();
        // Each cell that is not empty has a run of digits. Counting without branches lets both loops be vectorised.
        let ends_run = |(byte, next): (&u8, &u8)| u32::from(byte.is_ascii_digit() & !next.is_ascii_digit());
        let runs =
            row.iter().zip(&row[1..]).map(ends_run).sum::<u32>() + u32::from(row[row.len() - 1].is_ascii_digit());
        found |= runs as usize <= memchr::memchr_iter(separator, row).count();
        Ok(())
    })?;
    Ok(found)
}

/// How many cells of each record belong to the grid. `None` if the records are not what a spreadsheet would save.
fn width(records: &[ByteRecord], expected: &ExpectedGrid) -> Option<usize> {
    let texts = || records.iter().flatten().map(|cell| text_of(cell, expected));
    let is_empty = |cell: &[u8]| text_of(cell, expected).is_empty();
    let is_numeric = |text: Cow<str>| text.is_empty() || text.parse::<i64>().is_ok();
    let widest = records.iter().map(ByteRecord::len).max()?;
    let is_even = records.iter().all(|record| record.len() == widest);
    let has_spare_column = is_even
        && widest > 1
        && records.iter().all(|record| is_empty(&record[widest - 1]))
        && expected.size.map_or(expected.empty_cell.is_none(), |size| widest > size.shape.cols as usize);
    let width = widest - usize::from(has_spare_column);
    let is_csv = if expected.is_of_ints {
        let has_gap = |record: &ByteRecord| record.iter().rev().skip(1).any(is_empty);
        texts().all(is_numeric) && (is_even || records.iter().any(has_gap))
    } else {
        let (all, long) = (texts().count(), texts().filter(|text| text.chars().nth(1).is_some()).count());
        if is_even {
            width == 1 || 2 * long < all || texts().all(|text| is_datum(&text))
        } else {
            expected.is_ragged && long == 0
        }
    };
    is_csv.then_some(width)
}

/// Whether a cell is a tile, a number or a word, and so no stretch of a map that has commas for tiles.
fn is_datum(text: &str) -> bool {
    let is_quoted = text.len() > 2 && text.starts_with('\'') && text.ends_with('\'');
    text.chars().nth(1).is_none() || text.chars().all(char::is_alphanumeric) || text.parse::<f64>().is_ok() || is_quoted
}

/// A cell without the blanks around it. Among chars, a cell of blanks is a blank tile, unless `else` is for it.
fn text_of<'c>(cell: &'c [u8], expected: &ExpectedGrid) -> Cow<'c, str> {
    let Ok(text) = str::from_utf8(cell) else { return String::from_utf8_lossy(cell) };
    let is_blank_a_tile = !expected.is_of_ints && (expected.empty_cell.is_none() || expected.names(' '));
    Cow::Borrowed(match text.trim_matches(is_blank) {
        "" if is_blank_a_tile && !text.is_empty() => " ",
        // After a blank, a quote is no CSV syntax.
        trimmed => trimmed.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(trimmed),
    })
}

/// The lines of the grid.
struct Block {
    separator: u8,
    text: Vec<u8>,
    /// The number of each line, and its place in `text`.
    lines: Vec<(usize, Range<usize>)>,
}

impl Block {
    fn push(&mut self, scanner: &mut Scanner) -> Result<()> {
        let place = scanner.take(scanner.rest().trim_ascii_end().len())?;
        scanner.budget.grow(&mut self.text, place.len() + 1)?;
        scanner.budget.grow(&mut self.lines, 1)?;
        self.lines.push((scanner.lines.number(), self.text.len()..self.text.len() + place.len()));
        self.text.extend_from_slice(&scanner.lines.line()[place]);
        self.text.push(b'\n');
        Ok(())
    }

    /// Whether the lines are as wide as the format states, which makes the separator a tile. With `else`, a row such
    /// as `,,S` may be that wide by chance.
    fn has_stated_width(&self, expected: &ExpectedGrid) -> bool {
        let is_stated = |(_, line): &(_, Range<_>)| expected.has_stated_width(&self.text[line.clone()]);
        if expected.empty_cell.is_some() { self.lines.iter().all(is_stated) } else { self.lines.iter().any(is_stated) }
    }

    fn parse(&self, scanner: &Scanner) -> Result<Vec<ByteRecord>> {
        let cells = memchr::memchr_iter(self.separator, &self.text).count();
        scanner.budget.reserve(2 * self.text.len() + CELL_BYTES * cells + ROW_BYTES * self.lines.len())?;
        let reader =
            ReaderBuilder::new().has_headers(false).flexible(true).delimiter(self.separator).from_reader(&*self.text);
        let polled =
            |record: csv::Result<_>| scanner.budget.poll().map(|()| record.expect("any bytes are flexible CSV"));
        reader.into_byte_records().map(polled).collect()
    }

    fn place(&self, row: usize, column: usize, bad: &BadCell) -> CellPlace<'_> {
        let (number, range) = self.lines[row].clone();
        let line = &self.text[range];
        let mut is_quoted = false;
        let mut cells = line.split(|&byte| {
            is_quoted ^= byte == b'"';
            byte == self.separator && !is_quoted
        });
        let start: usize = cells.by_ref().take(column).map(|cell| cell.len() + 1).sum();
        let range = match (bad, cells.next()) {
            (BadCell::Width(..) | BadCell::Height(..), _) | (_, None) => 0..line.len(),
            (_, Some(cell)) => start..start + cell.len(),
        };
        CellPlace { number, line, range, cell: (row, column) }
    }
}
