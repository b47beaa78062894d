//! A position in the input, and the ways to move it: skipping, looking ahead and backtracking. Comment lines are
//! passed over here, so no other part sees them.

use std::ops::Range;

use super::brackets::Brackets;
use super::errors;
use super::grid::TileSet;
use super::lead::Lead;
use crate::budget::Budget;
use crate::diagnostic::{Result, Span};
use crate::text::{Lines, UNDECODED, is_all_blank, is_blank, run_length};

/// How many items are read between two polls of the budget.
const POLL_INTERVAL: usize = 1 << 12;

/// A line's number, and a byte offset in it.
pub type InputPosition = (usize, usize);

pub struct Scanner<'a> {
    pub lines: Lines<'a>,
    pub budget: &'a Budget,
    /// The name of the field being read; `None` for the number of cases.
    pub field: Option<&'a Span>,
    /// Whether the next field may start right after a number of this one.
    pub may_touch: bool,
    /// Where the unread part of the current line starts, in bytes.
    pub column: usize,
    /// Where the last number lies in its line.
    pub last_number: Range<usize>,
    /// The position just after the last number.
    pub number_end: Option<InputPosition>,
    /// The position just after the last bracket that closed a list or a grid.
    pub bracket_end: Option<InputPosition>,
    pub brackets: Brackets,
    /// The tiles of the grid that was read last, if notes may follow it.
    pub notes_after: Option<&'a str>,
    /// The field whose list ran to the end of the input, though another follows it.
    pub took_the_rest: Option<&'a Span>,
    comments: &'a [String],
    /// The number of the line after the last comment.
    after_comment: usize,
    /// A lookahead has shown that this line is not blank.
    nonblank_line: usize,
    items: usize,
}

/// White space, or what may stand between numbers.
#[inline]
pub fn is_separator(c: char) -> bool {
    matches!(c, ' ' | ',' | ';' | '[' | ']' | '(' | ')') || is_blank(c)
}

impl<'a> Scanner<'a> {
    pub fn new(lines: Lines<'a>, comments: &'a [String], budget: &'a Budget) -> Self {
        Self {
            lines,
            budget,
            field: None,
            may_touch: false,
            column: 0,
            last_number: 0..0,
            number_end: None,
            bracket_end: None,
            brackets: Brackets::default(),
            notes_after: None,
            took_the_rest: None,
            comments,
            after_comment: 0,
            nonblank_line: 0,
            items: 0,
        }
    }

    pub fn begin(&mut self, field: Option<&'a Span>, may_touch: bool) {
        (self.field, self.may_touch, self.notes_after) = (field, may_touch, None);
    }

    /// Whether the value being read is for a field `_`.
    pub fn is_discarding(&self) -> bool {
        self.field.is_some_and(|name| name.text() == "_")
    }

    #[inline]
    pub fn position(&self) -> InputPosition {
        (self.lines.ordinal(), self.column)
    }

    /// The unread part of the current line.
    #[inline]
    pub fn rest(&self) -> &[u8] {
        &self.lines.line()[self.column..]
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    pub fn finish_line(&mut self) {
        self.column = self.lines.line().len();
    }

    /// Moves to the next line that is no comment, if there is one.
    pub fn next_line(&mut self) -> Result<bool> {
        self.column = 0;
        while self.lines.advance()? {
            if !self.is_comment(self.lines.line()) {
                return Ok(true);
            }
            self.after_comment = self.lines.number() + 1;
        }
        Ok(false)
    }

    #[inline]
    fn is_comment(&self, line: &[u8]) -> bool {
        self.comments
            .iter()
            .map(String::as_bytes)
            .any(|prefix| line.starts_with(prefix) || line[run_length(line, is_blank)..].starts_with(prefix))
    }

    /// Whether a comment or the end of a file comes right before the current line.
    pub fn follows_break(&self) -> bool {
        self.after_comment == self.lines.number() || self.lines.starts_later_file()
    }

    /// Runs `read`, and goes back to the present position if it gives `None`.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let saved = (self.column, self.after_comment, self.number_end, self.brackets);
        self.lines.mark();
        let result = read(self);
        if let Ok(None) = result {
            self.lines.rewind();
            (self.column, self.after_comment, self.number_end, self.brackets) = saved;
        } else {
            self.lines.unmark();
        }
        result
    }

    /// Runs a test that may read on, and goes back to the present position.
    pub fn look_ahead(&mut self, test: impl FnOnce(&mut Self) -> Result<bool>) -> Result<bool> {
        let mut holds = false;
        self.attempt(|scanner| test(scanner).map(|found| holds = found).map(|()| None::<()>))?;
        Ok(holds)
    }

    /// Polls the budget now and then, for loops that may go on without reading.
    #[inline]
    pub fn count_item(&mut self) -> Result<()> {
        self.items += 1;
        if self.items.is_multiple_of(POLL_INTERVAL) { self.budget.poll() } else { Ok(()) }
    }

    #[inline]
    pub fn follows_number(&self) -> bool {
        self.number_end == Some(self.position())
    }

    /// Whether a number or a closing bracket has just been read, so that separators may come next.
    pub fn follows_value(&self) -> bool {
        self.follows_number() || self.bracket_end == Some(self.position())
    }

    /// Whether the rest of this line is blank, or only closes the value before it, as in `(3, 4)`.
    pub fn is_line_finished(&self) -> bool {
        let rest = self.rest();
        is_all_blank(rest) || self.follows_value() && run_length(rest, is_separator) == rest.len()
    }

    pub fn would_wait(&self) -> bool {
        self.is_line_finished() && self.lines.would_wait(|line| is_all_blank(line) || self.is_comment(line))
    }

    /// Whether the input has nothing more for a format with this lead. Only what that format ignores is consumed.
    #[inline]
    pub fn is_at_end(&mut self, lead: Lead) -> Result<bool> {
        if self.bracket_end == Some(self.position()) {
            self.skip_in_line(|c| c == ',' || c == ';');
        }
        if let Some(tiles) = self.notes_after.take()
            && self.attempt(|scanner| Ok((!TileSet::new(tiles).skip_notes(scanner)?).then_some(())))?.is_some()
        {
            return Ok(true);
        }
        let has_more = match lead {
            Lead::Notes(tiles) => TileSet::new(tiles).skip_notes(self)?,
            // Without `nonblank_line`, reading a long run of empty lines one by one would take quadratic time.
            Lead::Lines if self.lines.number() < self.nonblank_line => true,
            _ if run_length(self.rest(), |c| lead.skips(c)) < self.rest().len() => true,
            Lead::Lines => self.has_more_ahead(lead)?,
            _ => self.skip(is_blank)? && (!lead.skips(self.rest()[0].into()) || self.has_more_ahead(lead)?),
        };
        Ok(!has_more)
    }

    /// Whether a character that `lead` does not skip is still to come. If none is, all is consumed.
    fn has_more_ahead(&mut self, lead: Lead) -> Result<bool> {
        let end = self.attempt(|scanner| {
            let has_more = scanner.skip(|c| lead.skips(c))?;
            scanner.nonblank_line = if has_more { scanner.lines.number() } else { 0 };
            Ok((!has_more).then_some(()))
        })?;
        Ok(end.is_none())
    }

    /// Moves to the first thing that follows the last case, if there is any.
    pub fn skip_to_left_over(&mut self) -> Result<bool> {
        match self.notes_after {
            Some(tiles) => Ok(TileSet::new(tiles).skip_notes(self)? && self.skip(is_blank)?),
            None if self.follows_value() => self.skip(is_separator),
            None => self.skip(is_blank),
        }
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

    /// Consumes `length` bytes, which must be UTF-8 unless the field is `_`, and gives their place in the line.
    pub fn take(&mut self, length: usize) -> Result<Range<usize>> {
        let bytes = &self.rest()[..length];
        if !bytes.is_ascii() && !self.is_discarding() {
            let good = run_length(bytes, |c| c != UNDECODED);
            if good < length {
                return Err(errors::undecoded(self, self.column + good));
            }
        }
        self.column += length;
        Ok(self.column - length..self.column)
    }
}
