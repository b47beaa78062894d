//! The plain rows of a grid of chars without a size, and how they are lined up.

use std::iter;

use super::ExpectedGrid;
use super::ambiguity::{TabbedCells, csv_separator, holds_several_rows, is_row_of_source};
use super::store::{TileStore, is_plain};
use crate::diagnostic::Result;
use crate::input::errors;
use crate::input::scanner::Scanner;
use crate::text::{is_all_blank, is_blank};
use crate::value::{Grid, MAX_TILES, Shape, Tiles};

/// The lines of a grid without a size, end to end. What its blanks mean is known only once all are read.
pub struct FreeRows {
    text: Vec<u8>,
    /// Where each line ends in `text`.
    ends: Vec<usize>,
    first_line: usize,
    /// The length of the lines, while they are all of one length and hold only ASCII tiles.
    plain_width: Option<usize>,
}

impl FreeRows {
    /// In a ragged grid without `of`, a line of blanks between two rows is a row.
    pub fn read(scanner: &mut Scanner, expected: &ExpectedGrid) -> Result<Self> {
        let is_ragged = expected.is_ragged;
        if scanner.is_line_finished() {
            scanner.finish_line();
        } else if !is_ragged {
            scanner.skip_in_line(is_blank);
        }
        while is_all_blank(scanner.rest()) {
            if !scanner.next_line()? {
                return Err(errors::ended(scanner, "a grid"));
            }
        }
        let mut rows =
            Self { text: Vec::new(), ends: Vec::new(), first_line: scanner.lines.number(), plain_width: None };
        let (mut height, tabbed) = (0, TabbedCells::new(scanner, expected));
        loop {
            if !is_all_blank(scanner.rest()) {
                height = rows.ends.len() + 1;
            }
            expected.check_tiles(scanner)?;
            tabbed.check(scanner, expected)?;
            rows.push(scanner, is_ragged)?;
            if !scanner.next_line()? || expected.has_ended(scanner, false)? {
                break;
            }
        }
        rows.ends.truncate(height);
        rows.refuse_data(scanner, expected).map(|()| rows)
    }

    /// Refuses a whole grid in one line, rows copied from a program, and a row that is no CSV where most are.
    fn refuse_data(&self, scanner: &Scanner, expected: &ExpectedGrid) -> Result<()> {
        if self.ends.len() == 1 && holds_several_rows(&self.text, expected) {
            return Err(errors::rows_in_one_line(scanner, self.first_line, &self.text[..self.ends[0]]));
        }
        let last = self.ends.len().saturating_sub(1);
        if last > 0 && self.byte_lines().take(last).all(|line| is_row_of_source(line, expected)) {
            return Err(errors::rows_of_source(scanner, self.first_line, &self.text[..self.ends[0]]));
        }
        let separators = || self.byte_lines().map(|line| csv_separator(line, expected));
        if 2 * separators().flatten().count() <= self.ends.len() {
            return Ok(());
        }
        let usual = separators().flatten().next();
        match self.byte_lines().enumerate().find(|(_, line)| csv_separator(line, expected) != usual) {
            Some((row, line)) => Err(errors::not_csv(scanner, self.first_line, row, line)),
            None => Ok(()),
        }
    }

    fn push(&mut self, scanner: &mut Scanner, is_ragged: bool) -> Result<()> {
        let length = if is_ragged { scanner.rest().len() } else { scanner.rest().trim_ascii_end().len() };
        let is_plain = is_plain(&scanner.rest()[..length], b'!');
        self.plain_width = (is_plain && (self.ends.is_empty() || self.plain_width == Some(length))).then_some(length);
        let place = if is_plain { scanner.column..scanner.column + length } else { scanner.take(length)? };
        // No tile takes more than four bytes, with a blank beside it.
        if self.text.len() + length > MAX_TILES.saturating_mul(if is_plain { 1 } else { 5 }) {
            return Err(errors::too_many_tiles(scanner, &[self.ends.len() + 1, length]));
        }
        scanner.budget.grow(&mut self.text, length)?;
        scanner.budget.grow(&mut self.ends, 1)?;
        self.text.extend_from_slice(&scanner.lines.line()[place]);
        self.ends.push(self.text.len());
        Ok(())
    }

    /// The grid of rows as they stand, the short ones padded.
    pub fn padded(self, scanner: &Scanner) -> Result<Grid> {
        if let Some(cols) = self.plain_width {
            return Ok(self.into_plain(cols));
        }
        let cols = self.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let (shape, mut store) = self.store(cols, scanner)?;
        for line in self.lines() {
            scanner.budget.poll()?;
            store.push_padded(line.chars(), cols)?;
        }
        Ok(Grid::new(shape, store.finish()))
    }

    /// The grid of rows without trailing blanks and common indentation, or without any blanks if no two tiles touch.
    pub fn aligned(self, scanner: &Scanner, expected: &ExpectedGrid) -> Result<Grid> {
        if let Some(cols) = self.plain_width {
            return Ok(self.into_plain(cols));
        }
        let indent = self.lines().map(|line| line.chars().take_while(|&c| is_blank(c)).count()).min().unwrap_or(0);
        let keeps_blanks = self.lines().any(|line| line.split(is_blank).any(|run| run.chars().nth(1).is_some()));
        let tiles = |line| tiles_of(line, indent, keeps_blanks);
        let cols = self.lines().next().map_or(0, |line| tiles(line).count());
        if self.lines().any(|line| tiles(line).count() != cols) {
            let widths = self.lines().map(|line| (line, tiles(line).count()));
            return Err(errors::uneven_rows(scanner, self.first_line, widths));
        }
        if let Some(size) = self.lines().next().filter(|line| keeps_blanks && is_size(line, self.ends.len() - 1, cols))
        {
            return Err(errors::size_as_row(scanner, self.first_line, size));
        }
        if let Some(allowed) = expected.tiles_without_blank()
            && let Some((row, line)) = self.lines().enumerate().find(|(_, line)| tiles(line).any(is_blank))
        {
            return Err(errors::blank_tile(scanner, self.first_line + row, line, allowed));
        }
        let (shape, mut store) = self.store(cols, scanner)?;
        for line in self.lines() {
            scanner.budget.poll()?;
            store.push_padded(tiles(line), cols)?;
        }
        Ok(Grid::new(shape, store.finish()))
    }

    fn into_plain(self, cols: usize) -> Grid {
        Grid::new(Shape::flat(self.ends.len() as u32, cols as u32), Tiles::Bytes(self.text))
    }

    fn store<'a>(&self, cols: usize, scanner: &Scanner<'a>) -> Result<(Shape, TileStore<'a>)> {
        let rows = self.ends.len();
        if rows.saturating_mul(cols) > MAX_TILES {
            return Err(errors::too_many_tiles(scanner, &[rows, cols]));
        }
        Ok((Shape::flat(rows as u32, cols as u32), TileStore::with_room(rows * cols, scanner.budget)?))
    }

    fn byte_lines(&self) -> impl Iterator<Item = &[u8]> + Clone {
        iter::once(&0).chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.text[start..end])
    }

    fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.byte_lines().map(|line| str::from_utf8(line).expect("the input is decoded"))
    }
}

/// Whether a line is just these two numbers, in either order.
fn is_size(line: &str, rows: usize, cols: usize) -> bool {
    let numbers = || line.split_whitespace().map(str::parse::<usize>);
    numbers().eq([Ok(rows), Ok(cols)]) || numbers().eq([Ok(cols), Ok(rows)])
}

fn tiles_of(line: &str, indent: usize, keeps_blanks: bool) -> impl Iterator<Item = char> {
    line.trim_end_matches(is_blank).chars().skip(indent).filter(move |&c| keeps_blanks || !is_blank(c))
}
