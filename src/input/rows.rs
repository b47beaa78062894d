//! Rows of tiles: where they are gathered, and how those of a grid without a size are lined up.

use std::iter;

use super::mistakes;
use super::scanner::Scanner;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::prefer_huge_pages;
use crate::text::{is_all_blank, is_blank};
use crate::value::{Grid, MAX_TILES, Shape, Tiles, Value};

/// Whether every byte is printable ASCII from `least` up. It has no early exit, so that it is vectorised.
#[inline]
pub fn is_plain(bytes: &[u8], least: u8) -> bool {
    bytes.iter().fold(0, |most, byte| byte.wrapping_sub(least).max(most)) <= b'~' - least
}

/// Tiles as bytes, until one needs more.
pub struct TileStore<'a> {
    bytes: Vec<u8>,
    wide: Option<Vec<Value>>,
    budget: &'a Budget,
}

impl<'a> TileStore<'a> {
    pub fn with_room(area: usize, budget: &'a Budget) -> Result<Self> {
        let mut bytes = Vec::new();
        budget.grow(&mut bytes, area)?;
        // A virtual machine may have handed its idle huge pages back to its host, and fetching one again costs more
        // than small pages do. For memory that is written once, that loss is worth risking only on a few.
        if area <= 32 << 20 {
            prefer_huge_pages(bytes.spare_capacity_mut());
        }
        Ok(Self { bytes, wide: None, budget })
    }

    #[inline]
    pub fn push_ascii(&mut self, row: &[u8]) -> Result<()> {
        if self.wide.is_some() {
            return self.push_padded(row.iter().map(|&byte| byte.into()), row.len());
        }
        self.bytes.extend_from_slice(row);
        Ok(())
    }

    /// Adds a row, cut or padded to `cols`. Every kind of blank becomes a space.
    pub fn push_padded(&mut self, row: impl Iterator<Item = char>, cols: usize) -> Result<()> {
        for tile in row.map(|c| if is_blank(c) { ' ' } else { c }).chain(iter::repeat(' ')).take(cols) {
            match (&mut self.wide, u8::try_from(tile)) {
                (Some(wide), _) => wide.push(Value::Char(tile)),
                (None, Ok(byte)) => self.bytes.push(byte),
                (None, Err(_)) => {
                    let mut wide = Vec::new();
                    self.budget.grow(&mut wide, self.bytes.capacity())?;
                    wide.extend(self.bytes.iter().map(|&byte| byte.into()).chain([tile]).map(Value::Char));
                    self.wide = Some(wide);
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Tiles {
        self.wide.map_or(Tiles::Bytes(self.bytes), Tiles::Values)
    }
}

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
    /// Reads up to an empty line. In a ragged grid, a line of blanks between two rows is a row.
    pub fn read(scanner: &mut Scanner, is_ragged: bool) -> Result<Self> {
        if scanner.is_line_spent() {
            scanner.finish_line();
        } else if !is_ragged {
            scanner.skip_in_line(is_blank);
        }
        while is_all_blank(scanner.rest()) {
            if !scanner.next_line()? {
                return Err(mistakes::ended(scanner, "a grid"));
            }
        }
        let mut rows =
            Self { text: Vec::new(), ends: Vec::new(), first_line: scanner.lines.number(), plain_width: None };
        let mut written = 0;
        while !scanner.rest().is_empty() {
            let is_written = !is_all_blank(scanner.rest());
            if !is_written && !is_ragged {
                break;
            }
            rows.push(scanner, is_ragged)?;
            if is_written {
                written = rows.ends.len();
            }
            scanner.next_line()?;
        }
        rows.ends.truncate(written);
        Ok(rows)
    }

    fn push(&mut self, scanner: &mut Scanner, is_ragged: bool) -> Result<()> {
        let length = if is_ragged { scanner.rest().len() } else { scanner.rest().trim_ascii_end().len() };
        let is_plain = is_plain(&scanner.rest()[..length], b'!');
        self.plain_width = (is_plain && (self.ends.is_empty() || self.plain_width == Some(length))).then_some(length);
        let place = if is_plain { scanner.column..scanner.column + length } else { scanner.take(length)? };
        // No tile takes more than four bytes, with a blank beside it.
        if self.text.len() + length > MAX_TILES.saturating_mul(if is_plain { 1 } else { 5 }) {
            return Err(mistakes::too_many_tiles(scanner, &[self.ends.len() + 1, length]));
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
    pub fn aligned(self, scanner: &Scanner) -> Result<Grid> {
        if let Some(cols) = self.plain_width {
            return Ok(self.into_plain(cols));
        }
        let indent = self.lines().map(|line| line.chars().take_while(|&c| is_blank(c)).count()).min().unwrap_or(0);
        let keeps_blanks = self.lines().any(|line| line.split(is_blank).any(|run| run.chars().nth(1).is_some()));
        let tiles = |line| tiles_of(line, indent, keeps_blanks);
        let cols = self.lines().next().map_or(0, |line| tiles(line).count());
        if self.lines().any(|line| tiles(line).count() != cols) {
            let widths = self.lines().map(|line| (line, tiles(line).count()));
            return Err(mistakes::uneven_rows(scanner, self.first_line, widths));
        }
        if let Some(size) = self.lines().next().filter(|line| keeps_blanks && states(line, self.ends.len() - 1, cols)) {
            return Err(mistakes::size_as_row(scanner, self.first_line, size));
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
            return Err(mistakes::too_many_tiles(scanner, &[rows, cols]));
        }
        Ok((Shape::flat(rows as u32, cols as u32), TileStore::with_room(rows * cols, scanner.budget)?))
    }

    /// A line is cut where it stops being UTF-8, which only a field that drops its value gets this far with.
    fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        iter::once(&0)
            .chain(&self.ends)
            .zip(&self.ends)
            .map(|(&start, &end)| self.text[start..end].utf8_chunks().next().map_or("", |chunk| chunk.valid()))
    }
}

/// Whether a line is just these two numbers, in either order.
fn states(line: &str, rows: usize, cols: usize) -> bool {
    let numbers = || line.split_whitespace().map(str::parse::<usize>);
    numbers().eq([Ok(rows), Ok(cols)]) || numbers().eq([Ok(cols), Ok(rows)])
}

fn tiles_of(line: &str, indent: usize, keeps_blanks: bool) -> impl Iterator<Item = char> {
    line.trim_end_matches(is_blank).chars().skip(indent).filter(move |&c| keeps_blanks || !is_blank(c))
}
