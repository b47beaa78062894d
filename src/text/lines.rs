//! The lines of a stream, one at a time, as slices of one reused buffer. The stream is asked for more only when the
//! buffer holds no whole line, so a line typed at a terminal is handed over at once.

use std::io::{self, Read};
use std::ops::Range;

use super::encoding::Utf8Stream;
use super::{first_char, is_all_blank, unreadable};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};

/// The length of one line.
const MAX_LINE_BYTES: usize = 256 << 20;
/// The least room that a read is given. The buffer stays within a core's own cache unless a line is longer.
const READ_SIZE: usize = 32 << 10;
const CTRL_Z: u8 = 0x1a;

pub struct Lines<'a> {
    name: String,
    stream: Utf8Stream<'a>,
    budget: &'a Budget,
    buffer: Vec<u8>,
    /// The current line, without its break. Before the first line and after the last, it is empty.
    line: Range<usize>,
    number: usize,
    /// The number and place of the last line before the current one that was not blank.
    earlier: (usize, Range<usize>),
    unread: Range<usize>,
    /// Whether the current line ended in `\r`, so that a `\n` which follows is part of its break.
    after_return: bool,
    ended: bool,
}

impl<'a> Lines<'a> {
    pub fn new(name: &str, stream: Box<dyn Read + 'a>, budget: &'a Budget) -> Self {
        Self {
            name: name.to_owned(),
            stream: Utf8Stream::new(stream),
            budget,
            buffer: vec![0; 2 * READ_SIZE],
            line: 0..0,
            number: 0,
            earlier: (0, 0..0),
            unread: 0..0,
            after_return: false,
            ended: false,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The current line. It may hold bytes that are not UTF-8.
    #[inline]
    pub fn line(&self) -> &[u8] {
        &self.buffer[self.line.clone()]
    }

    /// The number of the current line, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The last line so far that is not blank, with its number.
    pub fn last_written(&self) -> Option<(usize, &[u8])> {
        let (number, range) = &self.earlier;
        if is_all_blank(self.line()) {
            (*number > 0).then(|| (*number, &self.buffer[range.clone()]))
        } else {
            Some((self.number, self.line()))
        }
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if !is_all_blank(self.line()) {
            self.earlier = (self.number, self.line.clone());
        }
        self.line = 0..0;
        let mut searched = 0;
        let (length, ending) = loop {
            if self.after_return && !self.unread.is_empty() {
                self.after_return = false;
                self.unread.start += usize::from(self.buffer[self.unread.start] == b'\n');
            }
            let unread = &self.buffer[self.unread.clone()];
            if let Some(offset) = memchr::memchr3(b'\n', b'\r', 0, &unread[searched..]) {
                break (searched + offset, Some(unread[searched + offset]));
            }
            searched = unread.len();
            if !self.fill()? {
                match searched {
                    0 => return Ok(false),
                    _ => break (searched, None),
                }
            }
        };
        if ending == Some(0) {
            return Err(self.not_text());
        }
        self.line = self.unread.start..self.unread.start + length;
        self.unread.start = self.line.end + usize::from(ending.is_some());
        self.after_return = ending == Some(b'\r');
        self.number += 1;
        Ok(true)
    }

    /// Looks past the current line for a character that is not `skipped`, and gives a lower bound on the number of
    /// lines before it. Nothing is consumed.
    pub fn look_ahead(&mut self, skipped: impl Fn(char) -> bool) -> Result<Option<usize>> {
        let (mut offset, mut feeds, mut returns) = (0, 0, 0);
        loop {
            let ahead = &self.buffer[self.unread.start + offset..self.unread.end];
            let is_cut_short = ahead.len() < 4 && str::from_utf8(ahead).is_err_and(|error| error.error_len().is_none());
            match first_char(ahead) {
                Some((c, width)) if skipped(c) => {
                    offset += width;
                    feeds += usize::from(c == '\n');
                    returns += usize::from(c == '\r');
                }
                Some(_) if !is_cut_short || self.ended => return Ok(Some(feeds.max(returns).saturating_sub(1))),
                None if self.ended => return Ok(None),
                _ => _ = self.fill()?,
            }
        }
    }

    /// Whether the stream must be read again to reach more than white space.
    pub fn would_wait(&self) -> bool {
        !self.ended && self.buffer[self.unread.clone()].iter().all(u8::is_ascii_whitespace)
    }

    /// Reads more, and says whether there was any.
    fn fill(&mut self) -> Result<bool> {
        let before = self.unread.len();
        // Where the unread bytes turn into a Ctrl-Z and white space: only what follows tells whether that is the end.
        let mut ctrl_z = None;
        while !self.ended {
            let known = self.unread.len();
            self.read()?;
            let fresh = &self.buffer[self.unread.clone()][known..];
            let last = fresh.iter().rposition(|&byte| byte != CTRL_Z && !byte.is_ascii_whitespace());
            let tail = last.map_or(0, |index| index + 1);
            let found = memchr::memchr(CTRL_Z, &fresh[tail..]).map(|offset| known + tail + offset);
            ctrl_z = ctrl_z.filter(|_| last.is_none()).or(found);
            match ctrl_z {
                None => break,
                Some(length) if self.ended => self.unread.end = self.unread.start + length,
                Some(_) => {}
            }
        }
        Ok(self.unread.len() > before)
    }

    fn read(&mut self) -> Result<()> {
        self.make_room()?;
        loop {
            self.budget.poll()?;
            match self.stream.read(&mut self.buffer[self.unread.end..]) {
                Ok(count) => {
                    self.unread.end += count;
                    self.ended = count == 0;
                    return Ok(());
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(&self.name, &error)),
            }
        }
    }

    /// Moves what is still needed to the front of the buffer, and enlarges the buffer if that is not enough.
    fn make_room(&mut self) -> Result<()> {
        if self.buffer.len() - self.unread.end >= READ_SIZE {
            return Ok(());
        }
        if self.unread.len() > MAX_LINE_BYTES {
            let (line, name, limit) = (self.number + 1, &self.name, MAX_LINE_BYTES >> 20);
            return Err(Diagnostic::new(Code::TooLarge, format!("line {line} of `{name}` is longer than {limit} MB"))
                .with_help("break it into shorter lines"));
        }
        let mut front = 0;
        for range in [&mut self.earlier.1, &mut self.line, &mut self.unread] {
            self.buffer.copy_within(range.clone(), front);
            *range = front..front + range.len();
            front = range.end;
        }
        if self.buffer.len() - front < READ_SIZE.max(front) {
            let more = self.buffer.len();
            self.budget.grow(&mut self.buffer, more)?;
            self.buffer.resize(2 * more, 0);
        }
        Ok(())
    }

    fn not_text(&self) -> Diagnostic {
        let message = format!("`{}` is not a text file: line {} holds a zero byte", self.name, self.number + 1);
        Diagnostic::new(Code::NotText, message)
            .with_help("check that this is the file you meant, and save it as plain text in UTF-8")
    }
}
