//! A place in the input, and the numbers, words, lines and strings that are read there.

use std::ops::Range;

use super::mistakes;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::program::Field;
use crate::text::{Lines, UNDECODED, first_char, is_all_blank, is_blank, run_length};
use crate::value::{MAX_ITEMS, Value};

/// How many items are read between two polls of the budget.
const POLL_INTERVAL: usize = 1 << 12;

pub struct Scanner<'a> {
    pub lines: Lines<'a>,
    pub budget: &'a Budget,
    /// The field being read; `None` for the number of cases.
    pub field: Option<&'a Field>,
    /// Where the unread part of the current line starts, in bytes.
    pub column: usize,
    /// Where the last number lies in its line.
    pub last_number: Range<usize>,
    /// The place just after the last number.
    number_end: Option<(usize, usize)>,
    /// Whether the next field may start right after a number of this one.
    may_touch: bool,
    /// A look ahead has shown that the file does not end before this line.
    written_line: Option<(usize, bool)>,
    items: usize,
}

/// White space, or a separator.
#[inline]
pub fn parts_numbers(c: char) -> bool {
    matches!(c, ' ' | ',' | ';' | '[' | ']' | '(' | ')') || is_blank(c)
}

impl<'a> Scanner<'a> {
    pub fn new(lines: Lines<'a>, budget: &'a Budget) -> Self {
        Self {
            lines,
            budget,
            field: None,
            column: 0,
            last_number: 0..0,
            number_end: None,
            may_touch: false,
            written_line: None,
            items: 0,
        }
    }

    pub fn begin(&mut self, field: Option<&'a Field>, may_touch: bool) {
        (self.field, self.may_touch) = (field, may_touch);
    }

    /// The line and the column.
    pub fn position(&self) -> (usize, usize) {
        (self.lines.number(), self.column)
    }

    /// The unread part of the current line.
    #[inline]
    pub fn rest(&self) -> &[u8] {
        &self.lines.line()[self.column..]
    }

    pub fn finish_line(&mut self) {
        self.column = self.lines.line().len();
    }

    pub fn next_line(&mut self) -> Result<bool> {
        self.column = 0;
        self.lines.advance()
    }

    /// Polls the budget now and then, for loops that may go on without reading.
    pub fn count_item(&mut self) -> Result<()> {
        self.items += 1;
        if self.items.is_multiple_of(POLL_INTERVAL) { self.budget.poll() } else { Ok(()) }
    }

    pub fn is_after_number(&self) -> bool {
        self.number_end == Some(self.position())
    }

    /// Whether the rest of this line is blank, or only closes the number before it, as in `(3, 4)`.
    pub fn is_line_spent(&self) -> bool {
        let rest = self.rest();
        is_all_blank(rest) || self.is_after_number() && run_length(rest, parts_numbers) == rest.len()
    }

    pub fn would_wait(&self) -> bool {
        self.is_line_spent() && self.lines.would_wait()
    }

    /// Whether only white space is left or, if so asked, white space and separators. Nothing is consumed.
    pub fn is_at_end(&mut self, skip_separators: bool) -> Result<bool> {
        let skipped = |c| if skip_separators { parts_numbers(c) } else { is_blank(c) };
        // Without this memory, reading a long run of empty lines one by one would take quadratic time.
        let is_known = |(line, skipping)| self.lines.number() < line && skipping == skip_separators;
        if run_length(self.rest(), skipped) < self.rest().len() || self.written_line.is_some_and(is_known) {
            return Ok(false);
        }
        let breaks = self.lines.look_ahead(skipped)?;
        self.written_line = breaks.map(|breaks| (self.lines.number() + breaks, skip_separators));
        Ok(breaks.is_none())
    }

    /// Moves to the first thing that follows the last case, if there is any.
    pub fn skip_to_left_over(&mut self) -> Result<bool> {
        if self.is_after_number() { self.skip(parts_numbers) } else { self.skip(is_blank) }
    }

    /// Moves within this line to the next character that is not `skipped`, if there is one.
    #[inline]
    pub fn skip_in_line(&mut self, skipped: impl Fn(char) -> bool) -> bool {
        let rest = self.rest();
        let (length, all) = (run_length(rest, skipped), rest.len());
        self.column += length;
        length < all
    }

    /// Moves to the next character that is not `skipped`, if there is one.
    #[inline]
    pub fn skip(&mut self, skipped: impl Fn(char) -> bool + Copy) -> Result<bool> {
        while !self.skip_in_line(skipped) {
            if !self.next_line()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    pub fn number(&mut self) -> Result<i64> {
        if self.skip(parts_numbers)? { self.number_here() } else { Err(mistakes::ended(self, "a number")) }
    }

    /// Reads the number that starts at this very place.
    #[inline]
    pub fn number_here(&mut self) -> Result<i64> {
        let rest = self.rest();
        let sign = usize::from(matches!(rest.first(), Some(b'+' | b'-')));
        let (mut length, mut size) = (sign, 0_u64);
        while let Some(digit @ b'0'..=b'9') = rest.get(length) {
            size = size.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
            length += 1;
        }
        let is_parted = self.may_touch || first_char(&rest[length..]).is_none_or(|(c, _)| parts_numbers(c));
        if length == sign || !is_parted || self.is_after_number() {
            return Err(mistakes::not_a_number(self));
        }
        let number = if rest[0] == b'-' { 0_i64.checked_sub_unsigned(size) } else { i64::try_from(size).ok() };
        self.last_number = self.column..self.column + length;
        self.column += length;
        self.number_end = Some(self.position());
        number.ok_or_else(|| mistakes::overflow(self))
    }

    pub fn char(&mut self) -> Result<Value> {
        self.skip(is_blank)?;
        let Some((c, width)) = first_char(self.rest()) else { return Err(mistakes::ended(self, "a character")) };
        self.take(width)?;
        Ok(Value::Char(c))
    }

    pub fn word(&mut self) -> Result<Value> {
        if !self.skip(is_blank)? {
            return Err(mistakes::ended(self, "a word"));
        }
        let word = self.take(run_length(self.rest(), |c| !is_blank(c)))?;
        self.string(&String::from_utf8_lossy(&self.lines.line()[word]))
    }

    /// Blanks at the end of the line are no part of it, and empty lines at the top of the file are skipped.
    pub fn line(&mut self) -> Result<Value> {
        let is_first = self.lines.number() == 0;
        while is_all_blank(self.rest()) {
            if !self.next_line()? {
                return Err(mistakes::ended(self, "a line"));
            }
            if !is_first {
                break;
            }
        }
        let line = self.take(self.rest().len())?;
        let text = String::from_utf8_lossy(&self.lines.line()[line]);
        self.string(&text.trim_end_matches(is_blank).replace(['\u{a0}', '\u{3000}'], " "))
    }

    /// Reads a string that must stand here. A blank in it stands for any white space.
    pub fn literal(&mut self, text: &str) -> Result<()> {
        for (index, word) in text.split(is_blank).filter(|word| !word.is_empty()).enumerate() {
            loop {
                if !self.skip(is_blank)? {
                    return Err(mistakes::ended(self, &format!("`{word}`")));
                }
                match first_char(self.rest()) {
                    _ if self.rest().starts_with(word.as_bytes()) => break,
                    Some((c, width)) if index == 0 && parts_numbers(c) => self.column += width,
                    _ => return Err(mistakes::not_the_string(self, word)),
                }
            }
            self.column += word.len();
        }
        Ok(())
    }

    /// Consumes `length` bytes, which must be good text unless the field drops them, and gives their place in the line.
    pub fn take(&mut self, length: usize) -> Result<Range<usize>> {
        let bytes = &self.rest()[..length];
        if !bytes.is_ascii() && self.field.is_some_and(|field| field.span.text() != "_") {
            let good = run_length(bytes, |c| c != UNDECODED);
            if good < length {
                return Err(mistakes::undecoded(self, self.column + good));
            }
        }
        self.column += length;
        Ok(self.column - length..self.column)
    }

    fn string(&self, text: &str) -> Result<Value> {
        if text.len() > MAX_ITEMS && text.chars().count() > MAX_ITEMS {
            return Err(mistakes::too_many_items(self));
        }
        self.budget.reserve(text.len() * size_of::<Value>())?;
        Ok(Value::string(text))
    }
}
