//! The lines of one or more streams, one at a time, as slices of one reused buffer. A stream is asked for more only
//! when the buffer holds no whole line, so a line typed at a terminal is handed over at once.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use super::decoded::Decoded;
use super::{Feed, is_all_blank, unreadable};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};

/// The length of one line, and of the lines that are kept for a rewind.
const MAX_BUFFERED_BYTES: usize = 256 << 20;
/// The least room that a read is given. The buffer stays within a core's own cache unless a line is longer.
const READ_SIZE: usize = 32 << 10;
const CTRL_Z: u8 = 0x1a;

pub struct Lines<'a> {
    names: Vec<&'a str>,
    /// Those that have not ended.
    streams: VecDeque<Decoded<'a>>,
    /// Where in the buffer each later file starts, until its first line is reached.
    file_offsets: VecDeque<usize>,
    /// The number of the first line of each file but the first, once it is reached.
    first_lines: Vec<usize>,
    budget: &'a Budget,
    buffer: Vec<u8>,
    filled: usize,
    cursor: LineCursor,
    /// The places that a rewind may return to, oldest first.
    marks: Vec<LineCursor>,
}

/// A place in the buffer.
#[derive(Clone, Default)]
struct LineCursor {
    /// The current line, without its break. Before the first line and after the last, it is empty.
    line: Range<usize>,
    /// Counted from 1, through all the files.
    number: usize,
    /// The last line before the current one that was not blank, and its number.
    previous: Range<usize>,
    previous_number: usize,
    /// Where the unread bytes start.
    next: usize,
    /// Whether the current line ended in `\r`, so that a `\n` which follows is part of its break.
    after_return: bool,
    is_past_end: bool,
}

impl<'a> Lines<'a> {
    /// There must be a feed. No line runs on from one to the next.
    pub fn new(feeds: impl IntoIterator<Item = Feed<'a>>, budget: &'a Budget) -> Self {
        let (names, streams) = feeds.into_iter().map(|feed| (feed.name, Decoded::new(feed.stream))).unzip();
        Self {
            names,
            streams,
            file_offsets: VecDeque::new(),
            first_lines: Vec::new(),
            budget,
            buffer: vec![0; 2 * READ_SIZE],
            filled: 0,
            cursor: LineCursor::default(),
            marks: Vec::new(),
        }
    }

    /// The current line. It may hold bytes that are not UTF-8.
    #[inline]
    pub fn line(&self) -> &[u8] {
        &self.buffer[self.cursor.line.clone()]
    }

    /// The number of the current line, from 1 and through all the files.
    pub fn number(&self) -> usize {
        self.cursor.number
    }

    /// Like `number`, but the end of the last file counts as a line of its own.
    #[inline]
    pub fn ordinal(&self) -> usize {
        self.cursor.number + usize::from(self.cursor.is_past_end)
    }

    /// The name of the file that holds a line, and the line's number in that file.
    pub fn locate(&self, number: usize) -> (&'a str, usize) {
        let file = self.first_lines.partition_point(|&first| first <= number);
        let first = file.checked_sub(1).map_or(1, |index| self.first_lines[index]);
        (self.names[file], number + 1 - first)
    }

    /// Whether the current line is the first of a file that follows another.
    pub fn starts_later_file(&self) -> bool {
        self.first_lines.binary_search(&self.cursor.number).is_ok()
    }

    /// The last line so far that is not blank, with its number.
    pub fn last_nonblank(&self) -> Option<(usize, &[u8])> {
        let LineCursor { number, previous, previous_number, .. } = &self.cursor;
        if is_all_blank(self.line()) {
            (*previous_number > 0).then(|| (*previous_number, &self.buffer[previous.clone()]))
        } else {
            Some((*number, self.line()))
        }
    }

    /// Moves to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool> {
        if !is_all_blank(self.line()) {
            (self.cursor.previous, self.cursor.previous_number) = (self.cursor.line.clone(), self.cursor.number);
        }
        self.cursor.line = self.cursor.next..self.cursor.next;
        let mut searched = 0;
        let (length, ending) = loop {
            if self.cursor.after_return && !self.unread().is_empty() {
                self.cursor.after_return = false;
                self.cursor.next += usize::from(self.unread()[0] == b'\n');
            }
            let unread = self.unread();
            if let Some(offset) = memchr::memchr3(b'\n', b'\r', 0, &unread[searched..]) {
                break (searched + offset, Some(unread[searched + offset]));
            }
            searched = unread.len();
            if !self.fill()? {
                match searched {
                    0 => {
                        self.cursor.is_past_end = true;
                        return Ok(false);
                    }
                    _ => break (searched, None),
                }
            }
        };
        self.note_new_files();
        if ending == Some(0) {
            return Err(self.not_text());
        }
        let cursor = &mut self.cursor;
        cursor.line = cursor.next..cursor.next + length;
        cursor.next = cursor.line.end + usize::from(ending.is_some());
        cursor.after_return = ending == Some(b'\r');
        cursor.number += 1;
        Ok(true)
    }

    /// Keeps the current line and all later ones in the buffer, until the matching `unmark` or `rewind`.
    pub fn mark(&mut self) {
        self.marks.push(self.cursor.clone());
    }

    pub fn unmark(&mut self) {
        self.marks.pop();
    }

    /// Returns to the latest mark.
    pub fn rewind(&mut self) {
        self.cursor = self.marks.pop().expect("a rewind follows a mark");
    }

    /// Whether a stream must be read again to reach a line that is not `ignored`.
    pub fn would_wait(&self, ignored: impl Fn(&[u8]) -> bool) -> bool {
        !self.streams.is_empty() && self.unread().split(|&byte| byte == b'\n' || byte == b'\r').all(ignored)
    }

    #[inline]
    fn unread(&self) -> &[u8] {
        &self.buffer[self.cursor.next..self.filled]
    }

    /// Records the files that start with the next line.
    #[inline]
    fn note_new_files(&mut self) {
        while self.file_offsets.front().is_some_and(|&offset| offset <= self.cursor.next) {
            self.file_offsets.pop_front();
            self.first_lines.push(self.cursor.number + 1);
        }
    }

    /// Reads more, and says whether there was any.
    fn fill(&mut self) -> Result<bool> {
        let before = self.unread().len();
        // Where the unread bytes turn into a Ctrl-Z and white space. It is dropped if the file ends there.
        let mut ctrl_z = None;
        while !self.streams.is_empty() && (ctrl_z.is_some() || self.unread().len() == before) {
            let known = self.unread().len();
            if self.read()? == 0 {
                self.filled = self.cursor.next + ctrl_z.take().unwrap_or(known);
                self.end_file();
                continue;
            }
            let fresh = &self.unread()[known..];
            let last = fresh.iter().rposition(|&byte| byte != CTRL_Z && !byte.is_ascii_whitespace());
            let tail = last.map_or(0, |index| index + 1);
            let found = memchr::memchr(CTRL_Z, &fresh[tail..]).map(|offset| known + tail + offset);
            ctrl_z = ctrl_z.filter(|_| last.is_none()).or(found);
        }
        Ok(self.unread().len() > before)
    }

    fn end_file(&mut self) {
        self.streams.pop_front();
        if self.streams.is_empty() {
            return;
        }
        if self.unread().last().is_some_and(|&byte| byte != b'\n') {
            self.buffer[self.filled] = b'\n';
            self.filled += 1;
        }
        self.file_offsets.push_back(self.filled);
    }

    fn read(&mut self) -> Result<usize> {
        self.make_room()?;
        loop {
            self.budget.poll()?;
            match self.streams[0].read(&mut self.buffer[self.filled..]) {
                Ok(count) => {
                    self.filled += count;
                    return Ok(count);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(self.names[self.names.len() - self.streams.len()], &error)),
            }
        }
    }

    /// Compacts the buffer, and enlarges it if that frees too little.
    fn make_room(&mut self) -> Result<()> {
        if self.buffer.len() - self.filled >= READ_SIZE {
            return Ok(());
        }
        if self.filled - self.oldest().next > MAX_BUFFERED_BYTES {
            self.note_new_files();
            return Err(self.too_large());
        }
        self.compact();
        if self.buffer.len() - self.filled < READ_SIZE.max(self.filled) {
            let more = self.buffer.len();
            self.budget.grow(&mut self.buffer, more)?;
            self.buffer.resize(2 * more, 0);
        }
        Ok(())
    }

    fn oldest(&self) -> &LineCursor {
        self.marks.first().unwrap_or(&self.cursor)
    }

    /// Moves to the front of the buffer what the oldest cursor needs: its previous line, and all from its own line on.
    fn compact(&mut self) {
        let LineCursor { previous, previous_number, line, .. } = self.oldest().clone();
        self.buffer.copy_within(previous.clone(), 0);
        self.buffer.copy_within(line.start..self.filled, previous.len());
        let shift = line.start - previous.len();
        let shifted = |range: &Range<usize>| range.start - shift..range.end - shift;
        for cursor in self.marks.iter_mut().chain([&mut self.cursor]) {
            let is_at_front = cursor.previous_number == previous_number;
            cursor.previous = if is_at_front { 0..previous.len() } else { shifted(&cursor.previous) };
            cursor.line = shifted(&cursor.line);
            cursor.next -= shift;
        }
        self.file_offsets.iter_mut().for_each(|offset| *offset = offset.saturating_sub(shift));
        self.filled -= shift;
    }

    fn too_large(&self) -> Diagnostic {
        let limit = MAX_BUFFERED_BYTES >> 20;
        if self.unread().len() > MAX_BUFFERED_BYTES / 2 {
            let (name, line) = self.locate(self.cursor.number + 1);
            return Diagnostic::new(Code::TooLarge, format!("line {line} of `{name}` is longer than {limit} MB"))
                .with_help("break it into shorter lines");
        }
        let (name, line) = self.locate(self.oldest().number.max(1));
        let message = format!("more than {limit} MB from line {line} of `{name}` must be held to tell what it is");
        Diagnostic::new(Code::TooLarge, message).with_help("write so large a grid as plain rows, not as JSON or CSV")
    }

    fn not_text(&self) -> Diagnostic {
        let (name, line) = self.locate(self.cursor.number + 1);
        Diagnostic::new(Code::NotText, format!("`{name}` is not a text file: line {line} holds a zero byte"))
            .with_help("check that this is the file you meant, and save it as plain text in UTF-8")
    }
}
