//! Grids: the shape that the format states, and the rows or numbers that fill it.

use std::sync::Arc;

use super::field::FieldReader;
use super::mistakes::{self, Stated};
use super::rows::{FreeRows, TileStore, is_plain};
use super::scanner::{Scanner, parts_numbers};
use crate::diagnostic::Result;
use crate::program::Expr;
use crate::text::{is_all_blank, is_blank};
use crate::value::{Dims, Grid, MAX_TILES, Shape, Tiles, Value};
use crate::vocabulary::RowFormat;

impl<'a> FieldReader<'_, 'a> {
    pub fn grid(&mut self, size: &'a [Expr], format: RowFormat) -> Result<Value> {
        let grid = if size.is_empty() {
            match format {
                RowFormat::Tiles => FreeRows::read(self.scanner, false)?.aligned(self.scanner)?,
                RowFormat::Ragged => FreeRows::read(self.scanner, true)?.padded(self.scanner)?,
                RowFormat::Ints => free_ints(self.scanner)?,
            }
        } else {
            let stated = Stated { size, shape: self.shape(size)? };
            let tiles = match format {
                RowFormat::Ints => sized_ints(self.scanner, stated.shape)?,
                _ => sized_tiles(self.scanner, &stated, format == RowFormat::Ragged)?,
            };
            Grid::new(stated.shape, tiles)
        };
        Ok(Value::Grid(Arc::new(grid)))
    }

    fn shape(&mut self, size: &'a [Expr]) -> Result<Shape> {
        let mut extents = [1; 3];
        let unstated = extents.len() - size.len();
        for (extent, expr) in extents[unstated..].iter_mut().zip(size) {
            *extent = self.size(expr)?;
        }
        Shape::bounded(if unstated == 0 { Dims::Three } else { Dims::Two }, extents)
            .map_err(|_| mistakes::too_many_tiles(self.scanner, &extents[unstated..]))
    }
}

fn sized_ints(scanner: &mut Scanner, shape: Shape) -> Result<Tiles> {
    let mut ints = Vec::with_capacity(shape.area().min(1 << 12));
    while ints.len() < shape.area() {
        scanner.budget.grow(&mut ints, 1)?;
        ints.push(scanner.number().map_err(|error| mistakes::in_ints(error, ints.len(), shape))?);
    }
    Ok(Tiles::Ints(ints))
}

/// A line of separators alone, such as a closing bracket, counts as empty.
fn free_ints(scanner: &mut Scanner) -> Result<Grid> {
    if !scanner.skip(parts_numbers)? {
        return Err(mistakes::ended(scanner, "a grid"));
    }
    let (mut ints, mut rows, mut cols) = (Vec::new(), 0, 0);
    loop {
        let before = ints.len();
        while scanner.skip_in_line(parts_numbers) {
            scanner.budget.grow(&mut ints, 1)?;
            ints.push(scanner.number_here()?);
        }
        match ints.len() - before {
            0 => break,
            count if rows == 0 || count == cols => (rows, cols) = (rows + 1, count),
            count => return Err(mistakes::uneven_ints(scanner, rows, count, cols)),
        }
        if ints.len() > MAX_TILES {
            return Err(mistakes::too_many_tiles(scanner, &[rows, cols]));
        }
        scanner.next_line()?;
    }
    Ok(Grid::new(Shape::flat(rows as u32, cols as u32), Tiles::Ints(ints)))
}

fn sized_tiles(scanner: &mut Scanner, stated: &Stated, is_ragged: bool) -> Result<Tiles> {
    let (area, cols) = (stated.shape.area(), stated.shape.cols as usize);
    let mut store = TileStore::with_room(area, scanner.budget)?;
    if area == 0 {
        return Ok(store.finish());
    }
    let mut is_mid_line = !scanner.is_line_spent();
    if is_mid_line && !is_ragged {
        scanner.skip_in_line(is_blank);
    }
    let (mut row, mut spare) = (0, Vec::new());
    while row < area / cols {
        if !std::mem::take(&mut is_mid_line) && !scanner.next_line()? {
            return Err(mistakes::rows_ended(scanner, stated, row));
        }
        let bytes = scanner.rest();
        let bytes = if bytes.len() == cols { bytes } else { bytes.trim_ascii_end() };
        if bytes.len() == cols && is_plain(bytes, b' ') {
            store.push_ascii(bytes)?;
        } else if !is_ragged && bytes.len() == 2 * cols - 1 && unspace(bytes, &mut spare) {
            store.push_ascii(&spare)?;
        } else if !push_loose_row(scanner, &mut store, stated, row, is_ragged)? {
            continue;
        }
        scanner.finish_line();
        row += 1;
    }
    Ok(store.finish())
}

/// Gathers every other byte, and says whether those are ASCII tiles with one space between each two.
fn unspace(bytes: &[u8], tiles: &mut Vec<u8>) -> bool {
    let (pairs, last) = bytes.as_chunks::<2>();
    tiles.clear();
    tiles.extend(pairs.iter().map(|&[tile, _]| tile));
    tiles.extend_from_slice(last);
    pairs.iter().fold(0, |other, &[_, gap]| other | (gap ^ b' ')) == 0 && is_plain(tiles, b'!')
}

/// Reads the rest of the line as a row that is not just its tiles in ASCII. False if it is an empty line to skip.
fn push_loose_row(
    scanner: &mut Scanner,
    store: &mut TileStore,
    stated: &Stated,
    row: usize,
    is_ragged: bool,
) -> Result<bool> {
    let cols = stated.shape.cols as usize;
    let place = scanner.take(scanner.rest().len())?;
    let bytes = &scanner.lines.line()[place.clone()];
    let text = String::from_utf8_lossy(bytes);
    let tiles = || text.chars().filter(|&c| !is_blank(c));
    let written = text.trim_end_matches(is_blank).chars().count();
    if is_ragged && written <= cols || written == cols || text.chars().count() == cols {
        store.push_padded(text.chars(), cols)?;
    } else if is_all_blank(bytes) {
        return Ok(false);
    } else if !is_ragged && tiles().count() == cols {
        store.push_padded(tiles(), cols)?;
    } else {
        let count = if is_ragged { written } else { tiles().count() };
        return Err(mistakes::wrong_row(scanner, place, stated, row, count));
    }
    Ok(true)
}
