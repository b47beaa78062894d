//! A grid that is a JSON array of rows. serde_json reads straight from the scanner, so it stops at the closing bracket
//! or at the first thing that no grid holds. It never goes deeper than the grid's own dimensions.

use std::fmt;
use std::io::{self, Read};

use serde::de::{self, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use super::ExpectedGrid;
use super::cells::{BadCell, Cells};
use crate::diagnostic::Diagnostic;
use crate::input::errors::{self, CellPlace};
use crate::input::scanner::{Scanner, is_separator};
use crate::text::{first_char, is_blank};
use crate::value::{Dims, Grid};

/// How much of a line is copied for the parser at a time.
const CHUNK_BYTES: usize = 256;

/// Reads the array that opens at the scanner's position. `None` if it is to be read as plain rows.
pub fn read(scanner: &mut Scanner, expected: &ExpectedGrid) -> Result<Option<Grid>, Diagnostic> {
    let are_brackets_tiles = expected.names('[') || expected.names(']') || expected.has_stated_width(scanner.rest());
    let opens_as_data = is_data(scanner.rest(), expected);
    let dimensions = if expected.size.is_some_and(|size| size.shape.dims == Dims::Three) { 3 } else { 2 };
    let mut sink = CellSink { cells: Cells::new(expected, scanner.budget), refused: None };
    let mut bytes = Bytes { scanner, chunk: Vec::new(), used: 0, has_ended_line: false, error: None };
    let parsed =
        Level { sink: &mut sink, dimensions }.deserialize(&mut serde_json::Deserializer::from_reader(&mut bytes));
    bytes.finish()?;
    let CellSink { cells, refused } = sink;
    let runs_on = first_char(scanner.rest()).is_some_and(|(c, _)| !is_separator(c));
    let bad = match (parsed, refused) {
        (_, Some(BadCell::Limit(limit))) => return Err(limit),
        (Ok(()), _) if runs_on && !opens_as_data => return Ok(None),
        (Ok(()), _) => cells.check_height().err(),
        (Err(_), _) if are_brackets_tiles => return Ok(None),
        (Err(_), Some(bad)) => Some(bad),
        (Err(error), None) => {
            let is_data = opens_as_data || !expected.is_of_ints && is_data(scanner.lines.line(), expected);
            return if is_data { Err(errors::bad_json(scanner, &error)) } else { Ok(None) };
        }
    };
    if let Some(bad) = bad {
        return Err(errors::bad_cell(scanner, expected, place(scanner, &cells), bad));
    }
    scanner.bracket_end = Some(scanner.position());
    cells.finish().map(Some)
}

/// Whether a line that is not valid JSON would be misread as a plain row: for chars, if it has commas or quotes; for
/// ints without a size, if it holds several rows.
fn is_data(line: &[u8], expected: &ExpectedGrid) -> bool {
    if expected.is_of_ints {
        let after_row = memchr::memchr(b']', line).map(|end| &line[end..]);
        expected.size.is_none() && after_row.is_some_and(|rest| rest.iter().any(u8::is_ascii_digit))
    } else {
        memchr::memchr3(b',', b'"', b'\'', line).is_some()
    }
}

/// The cell that has just been read. The parser may have gone one character past it.
fn place<'s>(scanner: &'s Scanner, cells: &Cells) -> CellPlace<'s> {
    let line = scanner.lines.line();
    let is_part = |byte: &u8| !b",[] ".contains(byte);
    let end = line[..scanner.column].iter().rposition(is_part).map_or(0, |last| last + 1);
    let start = line[..end].iter().rposition(|byte| !is_part(byte)).map_or(0, |before| before + 1);
    CellPlace { number: scanner.lines.number(), line, range: start..end, cell: cells.next_cell() }
}

/// The scanner's input from its position on, a byte at a time. Each kind of blank becomes a space.
struct Bytes<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    /// A copy of the part of the line just before the scanner's position, and how much of it has been handed over.
    chunk: Vec<u8>,
    used: usize,
    /// Whether the break of the current line has been handed over.
    has_ended_line: bool,
    error: Option<Diagnostic>,
}

impl Bytes<'_, '_> {
    /// Gives the next byte, and copies the ASCII that follows it.
    #[cold]
    fn refill(&mut self) -> Result<Option<u8>, Diagnostic> {
        self.scanner.count_item()?;
        while self.scanner.rest().is_empty() {
            self.has_ended_line = !self.has_ended_line;
            if self.has_ended_line {
                return Ok(Some(b'\n'));
            }
            if !self.scanner.next_line()? {
                return Ok(None);
            }
        }
        let rest = self.scanner.rest();
        let (byte, width) = match first_char(rest) {
            Some((c, width)) if !c.is_ascii() && is_blank(c) => (b' ', width),
            _ => (rest[0], 1),
        };
        let ahead = &rest[width..rest.len().min(CHUNK_BYTES)];
        let ascii =
            if ahead.is_ascii() { ahead.len() } else { ahead.iter().take_while(|byte| byte.is_ascii()).count() };
        self.chunk.clear();
        self.chunk.extend_from_slice(&ahead[..ascii]);
        (self.used, self.scanner.column) = (0, self.scanner.column + width + ascii);
        Ok(Some(byte))
    }

    /// Leaves the scanner just after the last byte that was handed over.
    fn finish(self) -> Result<(), Diagnostic> {
        self.scanner.column -= self.chunk.len() - self.used;
        self.error.map_or(Ok(()), Err)
    }
}

impl Read for Bytes<'_, '_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let (Some(slot), Some(&byte)) = (buffer.first_mut(), self.chunk.get(self.used)) {
            (*slot, self.used) = (byte, self.used + 1);
            return Ok(1);
        }
        let byte = self.refill().map_err(|error| {
            self.error = Some(error);
            io::ErrorKind::Other
        });
        byte?.as_slice().read(buffer)
    }
}

struct CellSink<'a> {
    cells: Cells<'a>,
    /// Why the parser was stopped.
    refused: Option<BadCell>,
}

impl CellSink<'_> {
    #[inline]
    fn add<E: de::Error>(&mut self, add: impl FnOnce(&mut Cells) -> Result<(), BadCell>) -> Result<(), E> {
        add(&mut self.cells).map_err(|bad| {
            self.refused = Some(bad);
            E::custom("refused")
        })
    }
}

/// A cell, a row, a layer or a stack of layers: a value of 0 to 3 dimensions.
struct Level<'b, 'a> {
    sink: &'b mut CellSink<'a>,
    dimensions: usize,
}

impl Level<'_, '_> {
    #[inline]
    fn cell<E: de::Error>(self, add: impl FnOnce(&mut Cells) -> Result<(), BadCell>) -> Result<(), E> {
        if self.dimensions == 0 { self.sink.add(add) } else { Err(E::custom("a row is an array or a string")) }
    }
}

impl<'de> DeserializeSeed<'de> for Level<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Level<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["a tile", "a row", "an array of rows", "an array of layers"][self.dimensions])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let Some(dimensions) = self.dimensions.checked_sub(1) else {
            return Err(de::Error::custom("an array stands where a tile should"));
        };
        let mut count = 0;
        while items.next_element_seed(Level { sink: self.sink, dimensions })?.is_some() {
            count += 1;
        }
        match self.dimensions {
            _ if count == 0 => Err(de::Error::custom("an array is empty")),
            1 => self.sink.add(|cells| cells.end_row()),
            2 => self.sink.add(|cells| cells.end_layer(count)),
            _ => Ok(()),
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        match self.dimensions {
            1 if text.is_empty() => Err(E::custom("a row is empty")),
            1 => self.sink.add(|cells| cells.push_chars(text).and_then(|()| cells.end_row())),
            _ => self.cell(|cells| cells.push_text(text)),
        }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<(), E> {
        self.cell(|cells| cells.push_int(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<(), E> {
        match i64::try_from(number) {
            Ok(number) => self.visit_i64(number),
            Err(_) => self.cell(|cells| cells.push_text(&number.to_string())),
        }
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<(), E> {
        self.cell(|cells| cells.push_text(&format!("{number:?}")))
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<(), E> {
        self.cell(|cells| cells.push_text(&value.to_string()))
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.cell(|cells| cells.push_text(""))
    }
}
