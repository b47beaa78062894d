//! The plain rows of a grid of chars whose size is stated.

use super::store::{TileStore, is_plain};
use super::{ExpectedGrid, StatedSize};
use crate::diagnostic::Result;
use crate::input::errors;
use crate::input::scanner::Scanner;
use crate::text::{is_all_blank, is_blank};
use crate::value::Grid;

pub fn read(scanner: &mut Scanner, expected: &ExpectedGrid, size: StatedSize) -> Result<Grid> {
    let (area, cols) = (size.shape.area(), size.shape.cols as usize);
    let mut store = TileStore::with_room(area, scanner.budget)?;
    if area == 0 {
        return Ok(Grid::new(size.shape, store.finish()));
    }
    let mut is_mid_line = !scanner.is_line_finished();
    if is_mid_line && !expected.is_ragged {
        scanner.skip_in_line(is_blank);
    }
    let least = if expected.tiles_without_blank().is_some() { b'!' } else { b' ' };
    let (mut row, mut unspaced) = (0, Vec::new());
    while row < area / cols {
        if !std::mem::take(&mut is_mid_line) && !scanner.next_line()? {
            return Err(errors::rows_ended(scanner, size, row));
        }
        expected.check_tiles(scanner)?;
        let bytes = scanner.rest();
        let bytes = if bytes.len() == cols { bytes } else { bytes.trim_ascii_end() };
        if bytes.len() == cols && is_plain(bytes, least) {
            store.push_ascii(bytes)?;
        } else if !expected.is_ragged && bytes.len() == 2 * cols - 1 && unspace(bytes, &mut unspaced) {
            store.push_ascii(&unspaced)?;
        } else if !push_irregular_row(scanner, &mut store, expected, size, row)? {
            continue;
        }
        scanner.finish_line();
        row += 1;
    }
    Ok(Grid::new(size.shape, store.finish()))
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
fn push_irregular_row(
    scanner: &mut Scanner,
    store: &mut TileStore,
    expected: &ExpectedGrid,
    size: StatedSize,
    row: usize,
) -> Result<bool> {
    let (cols, is_ragged) = (size.shape.cols as usize, expected.is_ragged);
    let place = scanner.take(scanner.rest().len())?;
    let bytes = &scanner.lines.line()[place.clone()];
    let text = String::from_utf8_lossy(bytes);
    let tiles = || text.chars().filter(|&c| !is_blank(c));
    let width = text.trim_end_matches(is_blank).chars().count();
    let may_hold_blanks = expected.tiles_without_blank().is_none();
    if may_hold_blanks && (is_ragged && width <= cols || width == cols || text.chars().count() == cols) {
        store.push_padded(text.chars(), cols)?;
    } else if is_all_blank(bytes) {
        return Ok(false);
    } else if !is_ragged && tiles().count() == cols {
        store.push_padded(tiles(), cols)?;
    } else {
        let count = if is_ragged { width } else { tiles().count() };
        return Err(errors::wrong_row(scanner, place, size, row, count));
    }
    Ok(true)
}
