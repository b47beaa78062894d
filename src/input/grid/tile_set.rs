//! The tiles of `grid of "TILES"`, which tell the rows of a grid from the titles and notes around it.

use crate::diagnostic::{Diagnostic, Result};
use crate::input::errors;
use crate::input::scanner::Scanner;
use crate::text::{is_blank, run_length};

#[derive(Clone, Copy)]
pub struct TileSet<'a> {
    pub text: &'a str,
    /// One bit for each ASCII tile.
    ascii: u128,
}

impl<'a> TileSet<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, ascii: text.bytes().filter(u8::is_ascii).fold(0, |bits, byte| bits | 1 << byte) }
    }

    #[inline]
    pub fn contains(self, c: char) -> bool {
        if c.is_ascii() { self.ascii >> u32::from(c) & 1 == 1 } else { self.text.contains(c) }
    }

    /// Moves to the next line that starts a grid, if there is one.
    pub fn skip_notes(self, scanner: &mut Scanner) -> Result<bool> {
        while !self.opens_json(scanner.rest()) && !self.is_row(scanner, false)? {
            if !scanner.next_line()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the rest of this line is a row, and not a title, a note or empty. One that is mostly tiles, but not all,
    /// is an error. `in_csv` says that the line before was a row of CSV.
    pub fn is_row(self, scanner: &Scanner, in_csv: bool) -> Result<bool> {
        let line = String::from_utf8_lossy(scanner.rest());
        let separator = [',', ';'].into_iter().find(|&c| !self.contains(c) && is_csv_row(&line, c, in_csv));
        let may_be_quoted = !self.contains('"') && (separator.is_some() || line.starts_with('"'));
        let is_ignored = |c: char| is_blank(c) || Some(c) == separator || c == '"' && may_be_quoted;
        let (tiles, all) = (line.chars().filter(|&c| !is_ignored(c)))
            .fold((0, 0), |(tiles, all), c| (tiles + usize::from(self.contains(c)), all + 1));
        if tiles < all && 2 * tiles > all {
            return Err(self.stray(scanner, is_ignored).expect("some character is no tile"));
        }
        Ok(tiles == all && (all > 0 || separator.is_some()))
    }

    /// Refuses a character of the rest of this line that is neither a blank nor a tile.
    pub fn check(self, scanner: &Scanner) -> Result<()> {
        self.stray(scanner, is_blank).map_or(Ok(()), Err)
    }

    fn stray(self, scanner: &Scanner, is_ignored: impl Fn(char) -> bool) -> Option<Diagnostic> {
        let length = run_length(scanner.rest(), |c| self.contains(c) || is_ignored(c));
        (length < scanner.rest().len()).then(|| errors::stray_tile(scanner, scanner.column + length, self))
    }

    fn opens_json(self, line: &[u8]) -> bool {
        let mut signs = line.iter().filter(|byte| !byte.is_ascii_whitespace());
        !self.contains('[') && signs.next() == Some(&b'[') && matches!(signs.next(), None | Some(b'[' | b'"'))
    }
}

/// Whether a line has cells of at most one character, and is not a comment such as `; .` or a rule such as `;;;;`.
fn is_csv_row(line: &str, separator: char, in_csv: bool) -> bool {
    let is_single = |cell: &str| cell.trim_matches(is_blank).trim_matches('"').chars().nth(1).is_none();
    let is_comment = || line.starts_with("; ") || line.trim_matches(|c| c == ';' || is_blank(c)).is_empty();
    line.contains(separator) && line.split(separator).all(is_single) && (in_csv || !is_comment())
}
