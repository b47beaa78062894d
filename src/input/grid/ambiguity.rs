//! Text that can be read as plain rows, but most likely stands for another grid than those give. It is refused.

use memchr::{memchr, memchr_iter, memchr2, memmem};

use super::ExpectedGrid;
use crate::diagnostic::Result;
use crate::input::errors;
use crate::input::scanner::Scanner;
use crate::text::{first_char, is_all_blank, is_blank};

/// Refuses a `{"name":` at the scanner's position.
pub fn refuse_json_object(scanner: &mut Scanner, expected: &ExpectedGrid) -> Result<()> {
    let has_key = |ahead: &mut Scanner| {
        ahead.column += 1;
        Ok(ahead.skip(is_blank)? && ahead.peek() == Some(b'"') && memmem::find(ahead.rest(), b"\":").is_some())
    };
    let is_brace = scanner.peek() == Some(b'{') && !expected.names('{') && !expected.has_stated_width(scanner.rest());
    if is_brace && scanner.look_ahead(has_key)? { Err(errors::json_object(scanner)) } else { Ok(()) }
}

/// Whether a line has several rows as a program's source writes them: `(1,0), (0,1)` or `"S.", "#G"`.
pub fn holds_several_rows(line: &[u8], expected: &ExpectedGrid) -> bool {
    !expected.names(',')
        && memchr_iter(b',', line).any(|comma| {
            let around = line[..comma].trim_ascii_end().last().zip(line[comma + 1..].trim_ascii_start().first());
            matches!(around, Some((b']', b'[') | (b'}', b'{') | (b')', b'(')))
                || !expected.is_of_ints && matches!(around, Some((b'"', b'"') | (b'\'', b'\'')))
        })
}

/// Whether a line is one row as a program's source writes it, with the comma after it: `{1,0},` or `'S.#',`.
pub fn is_row_of_source(line: &[u8], expected: &ExpectedGrid) -> bool {
    let is_enclosed =
        matches!(line.trim_ascii(), [b'{', .., b'}', b','] | [b'(', .., b')', b','] | [b'\'', .., b'\'', b',']);
    is_enclosed && !expected.names(',')
}

/// The separator of a row that is CSV beyond chance: three cells or more, each of one character.
pub fn csv_separator(row: &[u8], expected: &ExpectedGrid) -> Option<u8> {
    let row = row.trim_ascii();
    let separator = *row.get(first_char(row)?.1).filter(|&&byte| matches!(byte, b',' | b';'))?;
    let cells = || row.strip_suffix(&[separator]).unwrap_or(row).split(|&byte| byte == separator);
    let is_tile = |cell: &[u8]| !is_all_blank(cell) && is_short(cell);
    (!expected.names(separator.into()) && cells().all(is_tile) && cells().count() >= 3).then_some(separator)
}

/// The two kinds of separator between the `count` numbers of a row, if one of them may end a row or lie within a
/// number, as in `1 0; 0 1`, `1,5;2,5` and `1,000 2,000`.
pub fn mixed_separators(row: &[u8], count: usize) -> Option<&'static str> {
    memchr2(b',', b';', row)?;
    let row = &row[row.iter().position(u8::is_ascii_digit)?..=row.iter().rposition(u8::is_ascii_digit)?];
    let [commas, semicolons] = [b',', b';'].map(|separator| memchr_iter(separator, row).count());
    let has_thousands = || row.split(|byte| !byte.is_ascii_digit()).skip(1).any(|digits| digits.len() == 3);
    let are_grouped = || memchr2(b'(', b'[', row).is_some();
    match (commas, semicolons) {
        (1.., 1..) => Some("commas and semicolons"),
        (0, 0) => None,
        _ if count <= commas + semicolons + 1 => None,
        (0, _) => Some("blanks and semicolons"),
        _ => (!are_grouped() && (memchr(b'\t', row).is_some() || has_thousands())).then_some("blanks and commas"),
    }
}

/// Which cells of a grid's first row are empty, if tabs part them as in text that is copied from a spreadsheet. A tab
/// is only a blank, so an empty cell would shift the rest of its row.
pub struct TabbedCells(Option<Vec<bool>>);

impl TabbedCells {
    /// The scanner is at the first row.
    pub fn new(scanner: &Scanner, expected: &ExpectedGrid) -> Self {
        Self(empty_cells(scanner.lines.line(), expected).map(Iterator::collect))
    }

    /// Refuses the current row if it has as many cells as the first and others are empty, or has one that `else` is
    /// for.
    pub fn check(&self, scanner: &Scanner, expected: &ExpectedGrid) -> Result<()> {
        let line = scanner.lines.line();
        let Some(first) = &self.0 else { return Ok(()) };
        let Some(cells) = empty_cells(line, expected) else { return Ok(()) };
        let is_shifted = memchr_iter(b'\t', line).count() + 1 == first.len() && cells.ne(first.iter().copied());
        let has_gap = expected.empty_cell.is_some() && memmem::find(line.trim_ascii(), b"\t\t").is_some();
        if is_shifted || has_gap { Err(errors::empty_cell_between_tabs(scanner)) } else { Ok(()) }
    }
}

/// Whether each cell of a line is empty, if it has cells with tabs between them.
fn empty_cells(line: &[u8], expected: &ExpectedGrid) -> Option<impl Iterator<Item = bool>> {
    let cells = move || line.split(|&byte| byte == b'\t');
    let is_tabbed = !expected.is_ragged && memchr(b'\t', line).is_some() && !is_all_blank(line);
    (is_tabbed && (expected.is_of_ints || cells().all(is_short))).then(|| cells().map(is_all_blank))
}

/// Whether a cell has at most one character, blanks apart.
fn is_short(cell: &[u8]) -> bool {
    let cell = cell.trim_ascii();
    first_char(cell).is_none_or(|(_, width)| width == cell.len())
}
