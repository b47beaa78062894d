//! Builds a grid from the cells of JSON or CSV, one at a time.

use super::ExpectedGrid;
use super::store::TileStore;
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::text::is_blank;
use crate::value::{Dims, Grid, Shape, Tiles};

/// Why a cell or a row cannot be part of the grid. The caller knows where it stands.
pub enum BadCell {
    Empty,
    NotAChar(String),
    NotAnInt(String),
    /// A tile that `of` does not list.
    Stray(char),
    /// A row has this many cells, and should have that many.
    Width(usize, usize),
    /// The grid, or one of its layers, has this many rows, and should have that many.
    Height(usize, usize),
    Limit(Diagnostic),
}

pub struct Cells<'a> {
    expected: &'a ExpectedGrid<'a>,
    budget: &'a Budget,
    /// The ordinals of the tiles.
    tiles: Vec<i64>,
    /// Where each finished row ends in `tiles`.
    row_ends: Vec<usize>,
}

impl<'a> Cells<'a> {
    pub fn new(expected: &'a ExpectedGrid, budget: &'a Budget) -> Self {
        Self { expected, budget, tiles: Vec::new(), row_ends: Vec::new() }
    }

    /// The row and the column of the next cell, from 0.
    pub fn next_cell(&self) -> (usize, usize) {
        (self.row_ends.len(), self.tiles.len() - self.row_ends.last().unwrap_or(&0))
    }

    #[inline]
    pub fn push_int(&mut self, number: i64) -> Result<(), BadCell> {
        if self.expected.is_of_ints { self.push(number) } else { self.push_text(&number.to_string()) }
    }

    pub fn push_text(&mut self, text: &str) -> Result<(), BadCell> {
        let mut chars = text.chars();
        let tile = match (chars.next(), chars.next()) {
            (None, _) => self.expected.empty_cell.ok_or(BadCell::Empty)?,
            _ if self.expected.is_of_ints => text.parse().map_err(|_| BadCell::NotAnInt(text.to_owned()))?,
            (Some(c), None) => self.allowed(if is_blank(c) { ' ' } else { c })?,
            _ => return Err(BadCell::NotAChar(text.to_owned())),
        };
        self.push(tile)
    }

    /// Adds each character as a cell.
    pub fn push_chars(&mut self, row: &str) -> Result<(), BadCell> {
        row.chars().try_for_each(|c| self.push_text(c.encode_utf8(&mut [0; 4])))
    }

    fn allowed(&self, tile: char) -> Result<i64, BadCell> {
        let is_padding = tile == ' ' && self.expected.is_ragged;
        let is_allowed = is_padding || self.expected.tiles.is_none_or(|tiles| tiles.contains(tile));
        if is_allowed { Ok(u32::from(tile).into()) } else { Err(BadCell::Stray(tile)) }
    }

    #[inline]
    fn push(&mut self, tile: i64) -> Result<(), BadCell> {
        self.budget.grow(&mut self.tiles, 1).map_err(BadCell::Limit)?;
        self.tiles.push(tile);
        Ok(())
    }

    pub fn end_row(&mut self) -> Result<(), BadCell> {
        let (_, width) = self.next_cell();
        let wanted = match self.expected.size {
            Some(size) => Some(size.shape.cols as usize).filter(|&cols| !self.expected.is_ragged || width > cols),
            None => self.row_ends.first().copied().filter(|_| !self.expected.is_ragged),
        };
        if let Some(wanted) = wanted.filter(|&wanted| wanted != width) {
            return Err(BadCell::Width(width, wanted));
        }
        self.budget.grow(&mut self.row_ends, 1).map_err(BadCell::Limit)?;
        self.row_ends.push(self.tiles.len());
        Ok(())
    }

    /// Checks the number of rows in a layer.
    pub fn end_layer(&self, rows: usize) -> Result<(), BadCell> {
        let wanted = self.expected.size.map_or(rows, |size| size.shape.rows as usize);
        if rows == wanted { Ok(()) } else { Err(BadCell::Height(rows, wanted)) }
    }

    /// Checks the number of rows in all the layers.
    pub fn check_height(&self) -> Result<(), BadCell> {
        let rows = self.row_ends.len();
        let wanted = self.expected.size.map_or(rows, |size| size.shape.area() / size.shape.cols as usize);
        if rows == wanted { Ok(()) } else { Err(BadCell::Height(rows, wanted)) }
    }

    /// The grid, once `check_height` has passed.
    pub fn finish(self) -> Result<Grid, Diagnostic> {
        let starts = [0].into_iter().chain(self.row_ends.iter().copied());
        let rows = starts.zip(&self.row_ends).map(|(start, &end)| &self.tiles[start..end]);
        let extents = || [1, self.row_ends.len(), rows.clone().map(<[_]>::len).max().unwrap_or(0)];
        let shape = self.expected.size.map_or_else(|| Shape::bounded(Dims::Two, extents()), |size| Ok(size.shape))?;
        if self.expected.is_of_ints {
            return Ok(Grid::new(shape, Tiles::Ints(self.tiles)));
        }
        let mut store = TileStore::with_room(shape.area(), self.budget)?;
        for row in rows {
            self.budget.poll()?;
            store.push_padded(row.iter().filter_map(|&tile| char::from_u32(tile as u32)), shape.cols as usize)?;
        }
        Ok(Grid::new(shape, store.finish()))
    }
}
