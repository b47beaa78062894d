//! Grids. Whatever its format, a grid may be written as JSON, as CSV or as plain rows, which are tried in that order.

mod ambiguity;
mod cells;
mod csv;
mod free_rows;
mod ints;
mod json;
mod sized_rows;
mod store;
mod tile_set;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use cells::BadCell;
use free_rows::FreeRows;
pub use tile_set::TileSet;

use super::errors;
use super::field::FieldReader;
use super::scanner::Scanner;
use crate::diagnostic::Result;
use crate::format::{GridFormat, TileFormat};
use crate::program::Expr;
use crate::text::{is_all_blank, is_blank};
use crate::value::{Dims, Grid, Shape, Value};

/// A grid's format, with its expressions evaluated.
pub struct ExpectedGrid<'a> {
    pub size: Option<StatedSize<'a>>,
    pub is_of_ints: bool,
    pub is_ragged: bool,
    /// `of "TILES"`.
    pub tiles: Option<TileSet<'a>>,
    /// The ordinal of the `else` tile.
    pub empty_cell: Option<i64>,
    named_tiles: &'a BTreeSet<char>,
}

/// The size of a grid, as written in the format and as evaluated.
#[derive(Clone, Copy)]
pub struct StatedSize<'a> {
    pub written: &'a [Expr],
    pub shape: Shape,
}

impl<'a> FieldReader<'_, 'a> {
    pub fn grid(&mut self, format: &'a GridFormat<Expr>) -> Result<Value> {
        let size = (!format.size.is_empty()).then(|| self.stated_size(&format.size)).transpose()?;
        let empty_cell = format.empty_cell.as_ref().map(|tile| self.evaluate(tile).map(Value::ordinal)).transpose()?;
        let tiles = if let TileFormat::OneOf(tiles) = &format.tiles { Some(tiles.as_str()) } else { None };
        let expected = ExpectedGrid {
            size,
            is_of_ints: format.tiles == TileFormat::Ints,
            is_ragged: format.is_ragged,
            tiles: tiles.map(TileSet::new),
            empty_cell: empty_cell.flatten(),
            named_tiles: self.named_tiles,
        };
        let grid = expected.read(self.scanner)?;
        self.scanner.notes_after = tiles.filter(|_| size.is_none());
        Ok(Value::Grid(Arc::new(grid)))
    }

    fn stated_size(&mut self, written: &'a [Expr]) -> Result<StatedSize<'a>> {
        let mut extents = [1; 3];
        let unstated = extents.len() - written.len();
        for (extent, expr) in extents[unstated..].iter_mut().zip(written) {
            *extent = self.size(expr)?;
        }
        let shape = Shape::bounded(if unstated == 0 { Dims::Three } else { Dims::Two }, extents)
            .map_err(|_| errors::too_many_tiles(self.scanner, &extents[unstated..]))?;
        Ok(StatedSize { written, shape })
    }
}

impl ExpectedGrid<'_> {
    fn read(&self, scanner: &mut Scanner) -> Result<Grid> {
        let has_tiles = self.size.is_none_or(|size| size.shape.area() > 0);
        if has_tiles {
            csv::skip_separator_line(scanner)?;
        }
        if let Some(tiles) = self.tiles.filter(|_| self.size.is_none())
            && !tiles.skip_notes(scanner)?
        {
            return Err(errors::no_rows(scanner, tiles));
        }
        if has_tiles && let Some(grid) = scanner.attempt(|scanner| self.read_json_or_csv(scanner))? {
            return Ok(grid);
        }
        match (self.size, self.is_of_ints) {
            (Some(size), true) => ints::read_sized(scanner, size.shape),
            (None, true) => ints::read_free(scanner, self),
            (Some(size), false) => sized_rows::read(scanner, self, size),
            (None, false) if self.is_ragged => FreeRows::read(scanner, self)?.padded(scanner),
            (None, false) => FreeRows::read(scanner, self)?.aligned(scanner, self),
        }
    }

    fn read_json_or_csv(&self, scanner: &mut Scanner) -> Result<Option<Grid>> {
        if scanner.is_line_finished() {
            scanner.finish_line();
        } else if scanner.follows_value() {
            scanner.skip_in_line(|c| c == ',' || c == ';');
        }
        if !scanner.skip(is_blank)? {
            return Ok(None);
        }
        if scanner.peek() == Some(b'[') {
            return json::read(scanner, self);
        }
        ambiguity::refuse_json_object(scanner, self)?;
        if is_all_blank(&scanner.lines.line()[..scanner.column]) {
            scanner.column = 0;
        }
        csv::read(scanner, self)
    }

    /// Whether the puzzle takes this character for a tile, so that it is no punctuation.
    fn names(&self, c: char) -> bool {
        !self.is_of_ints && (self.named_tiles.contains(&c) || self.tiles.is_some_and(|tiles| tiles.contains(c)))
    }

    /// Whether a line has just the stated number of characters for a row of chars.
    fn has_stated_width(&self, line: &[u8]) -> bool {
        let width = || String::from_utf8_lossy(line).trim_matches(is_blank).chars().count();
        let is_cols = |cols| line.len() == cols || width() == cols;
        !self.is_of_ints && self.size.is_some_and(|size| is_cols(size.shape.cols as usize))
    }

    /// Whether the current line, which follows a row, is past the end of a grid without a size.
    fn has_ended(&self, scanner: &Scanner, in_csv: bool) -> Result<bool> {
        Ok(scanner.follows_break()
            || match self.tiles {
                Some(tiles) => !tiles.is_row(scanner, in_csv)?,
                None if self.is_ragged && !in_csv => scanner.rest().is_empty(),
                None => is_all_blank(scanner.rest()),
            })
    }

    /// Refuses a character of the rest of this line that is neither a blank nor one of the `of` tiles.
    fn check_tiles(&self, scanner: &Scanner) -> Result<()> {
        self.tiles.map_or(Ok(()), |tiles| tiles.check(scanner))
    }

    /// The `of` tiles, if a blank within a row would be a tile that they lack.
    fn tiles_without_blank(&self) -> Option<TileSet<'_>> {
        self.tiles.filter(|tiles| !self.is_ragged && !tiles.contains(' '))
    }
}
