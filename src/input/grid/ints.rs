//! Grids of ints that are written as plain numbers.

use std::ops::Range;

use super::ExpectedGrid;
use super::ambiguity::{TabbedCells, holds_several_rows, mixed_separators};
use crate::diagnostic::Result;
use crate::input::errors;
use crate::input::scanner::{Scanner, is_separator};
use crate::value::{Grid, MAX_TILES, Shape, Tiles};

/// The lines count for nothing.
pub fn read_sized(scanner: &mut Scanner, shape: Shape) -> Result<Grid> {
    let mut ints = Vec::with_capacity(shape.area().min(1 << 12));
    while ints.len() < shape.area() {
        scanner.budget.grow(&mut ints, 1)?;
        ints.push(scanner.number().map_err(|error| errors::in_ints(error, ints.len(), shape))?);
    }
    Ok(Grid::new(shape, Tiles::Ints(ints)))
}

/// A line of separators alone, such as a closing bracket, counts as empty.
pub fn read_free(scanner: &mut Scanner, expected: &ExpectedGrid) -> Result<Grid> {
    if !scanner.skip(is_separator)? {
        return Err(errors::ended(scanner, "a grid"));
    }
    let tabbed = TabbedCells::new(scanner, expected);
    let rows_in_line = holds_several_rows(scanner.rest(), expected)
        .then(|| errors::rows_in_one_line(scanner, scanner.lines.number(), scanner.lines.line()));
    let (mut ints, mut rows, mut cols) = (Vec::new(), 0, 0);
    loop {
        let (before, start) = (ints.len(), scanner.column);
        while scanner.skip_in_line(is_separator) {
            scanner.budget.grow(&mut ints, 1)?;
            ints.push(scanner.number_here()?);
        }
        if let Some(place) = number_in_parentheses(scanner.lines.line()).filter(|_| ints.len() - before > 1) {
            return Err(errors::number_in_parentheses(scanner, place));
        }
        if let Some(kinds) = mixed_separators(&scanner.lines.line()[start..], ints.len() - before) {
            return Err(errors::mixed_separators(scanner, start, kinds));
        }
        tabbed.check(scanner, expected)?;
        match ints.len() - before {
            0 => break,
            count if rows == 0 || count == cols => (rows, cols) = (rows + 1, count),
            count => return Err(errors::uneven_ints(scanner, rows, count, cols)),
        }
        if ints.len() > MAX_TILES {
            return Err(errors::too_many_tiles(scanner, &[rows, cols]));
        }
        if !scanner.next_line()? || scanner.follows_break() {
            break;
        }
    }
    if let Some(error) = rows_in_line.filter(|_| rows == 1) {
        return Err(error);
    }
    Ok(Grid::new(Shape::flat(rows as u32, cols as u32), Tiles::Ints(ints)))
}

/// The place of a `(5)`, which is how a spreadsheet's accounting format writes -5.
fn number_in_parentheses(line: &[u8]) -> Option<Range<usize>> {
    memchr::memchr_iter(b'(', line).find_map(|open| {
        let close = open + 1 + line[open + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        (close > open + 1 && line.get(close) == Some(&b')')).then(|| open..close + 1)
    })
}
