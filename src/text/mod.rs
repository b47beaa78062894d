//! Bytes to text, for puzzles and inputs alike. However a file was saved, what comes out is UTF-8 lines with no byte
//! order mark, no carriage return and no final Ctrl-Z. A byte that is not UTF-8 becomes [`UNDECODED`], which is
//! harmless in a comment; code that would give it a meaning must refuse it.

mod decoded;
mod embedded;
mod lines;

use std::io::{self, Read};

pub(crate) use embedded::embedded;
pub use embedded::with_plain_line_ends;
pub use lines::Lines;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};

/// What stands for a byte that is not UTF-8.
pub const UNDECODED: char = char::REPLACEMENT_CHARACTER;

/// The size of one puzzle file.
pub const MAX_PUZZLE_BYTES: usize = 16 << 20;

/// A stream of bytes, and what messages call it.
pub struct Feed<'a> {
    pub name: &'a str,
    pub stream: Box<dyn Read + 'a>,
}

/// The whole text of a puzzle file, each line ending in `\n`.
pub fn decode(name: &str, stream: impl Read, budget: &Budget) -> Result<String> {
    // UTF-16 takes two bytes for each one of the text, so a stream that is cut short here is still found too large.
    let stream = stream.take(2 * MAX_PUZZLE_BYTES as u64 + 64);
    let mut lines = Lines::new([Feed { name, stream: Box::new(stream) }], budget);
    let mut text = String::new();
    while lines.advance()? {
        text.push_str(&String::from_utf8_lossy(lines.line()));
        text.push('\n');
        if text.len() > MAX_PUZZLE_BYTES {
            let message = format!("`{name}` is larger than {} MB, the most for a puzzle", MAX_PUZZLE_BYTES >> 20);
            return Err(Diagnostic::new(Code::TooLarge, message)
                .with_help("keep large data in a file of its own, and read it with `input { ... }`"));
        }
    }
    Ok(text)
}

/// The whole text of some files, each line ending in `\n`.
pub fn read_all<'a>(feeds: impl IntoIterator<Item = Feed<'a>>, budget: &'a Budget) -> Result<Vec<u8>> {
    let (mut lines, mut text) = (Lines::new(feeds, budget), Vec::new());
    while lines.advance()? {
        budget.grow(&mut text, lines.line().len() + 1)?;
        text.extend_from_slice(lines.line());
        text.push(b'\n');
    }
    Ok(text)
}

/// White space of any kind, or a byte order mark left where two files were joined.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// The character that `bytes` start with, and how many of them it takes.
#[inline]
pub fn first_char(bytes: &[u8]) -> Option<(char, usize)> {
    match *bytes.first()? {
        byte if byte.is_ascii() => Some((byte.into(), 1)),
        _ => {
            let chunk = bytes[..bytes.len().min(4)].utf8_chunks().next()?;
            Some(chunk.valid().chars().next().map_or((UNDECODED, chunk.invalid().len()), |c| (c, c.len_utf8())))
        }
    }
}

/// How many bytes the leading characters that pass `test` take.
#[inline]
pub fn run_length(bytes: &[u8], test: impl Fn(char) -> bool) -> usize {
    let mut length = 0;
    while let Some((_, width)) = first_char(&bytes[length..]).filter(|&(c, _)| test(c)) {
        length += width;
    }
    length
}

pub fn is_all_blank(bytes: &[u8]) -> bool {
    run_length(bytes, is_blank) == bytes.len()
}

/// Says why a file cannot be opened or read.
pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let (reason, help) = match error.kind() {
        io::ErrorKind::NotFound => ("there is no such file".to_owned(), "check the spelling, and the folder it is in"),
        io::ErrorKind::IsADirectory => ("it is a folder, not a file".to_owned(), "name one of the files in it"),
        io::ErrorKind::NotADirectory => ("a file stands where a folder is needed".to_owned(), "check the path"),
        io::ErrorKind::PermissionDenied => ("permission is denied".to_owned(), "check who may read the file"),
        _ => (error.to_string(), "check that the path names a text file"),
    };
    Diagnostic::new(Code::UnreadableFile, format!("cannot read `{name}`: {reason}")).with_help(help)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands over one byte a call, so that every boundary between two reads is tried.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            Read::take(&mut self.0, 1).read(buffer)
        }
    }

    fn decoded(bytes: &[u8]) -> std::result::Result<String, Code> {
        let whole = decode("file", bytes, &Budget::default());
        assert_eq!(whole, decode("file", Trickle(bytes), &Budget::default()));
        whole.map_err(|error| error.kind())
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "a é\n\n墙 🐄\n";
        let utf16 = |bytes: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect::<Vec<_>>()
        };
        let forms = [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{clean}").into_bytes(),
            clean.trim_end().into(),
            format!("{clean}\x1a").into_bytes(),
            format!("{}\x1a\r\n", clean.trim_end()).into_bytes(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for form in forms {
            assert_eq!(decoded(&form).as_deref(), Ok(clean), "{form:?}");
        }
    }

    #[test]
    fn each_of_several_files_is_decoded_and_numbered_by_itself() {
        let files: [(_, &[u8]); 3] = [("a", b"1\r\n2\x1a"), ("empty", b""), ("b", b"\xff\xfe3\0\n\x004\0")];
        let budget = Budget::default();
        let mut lines = Lines::new(files.map(|(name, bytes)| Feed { name, stream: Box::new(Trickle(bytes)) }), &budget);
        let mut read = Vec::new();
        while lines.advance().expect("text") {
            read.push((lines.locate(lines.number()), lines.line()[0]));
        }
        assert_eq!(read, [(("a", 1), b'1'), (("a", 2), b'2'), (("b", 1), b'3'), (("b", 2), b'4')]);
    }

    #[test]
    fn a_rewind_returns_to_its_line_however_much_was_read() {
        let (text, budget) = ((0..200_000).map(|n| format!("{n}\n")).collect::<String>(), Budget::default());
        let mut lines = Lines::new([Feed { name: "file", stream: Box::new(text.as_bytes()) }], &budget);
        let advance = |lines: &mut Lines, count| (0..count).for_each(|_| assert_eq!(lines.advance(), Ok(true)));
        advance(&mut lines, 50_000);
        lines.mark();
        advance(&mut lines, 100_000);
        lines.rewind();
        assert_eq!((lines.number(), lines.line()), (50_000, &b"49999"[..]));
        advance(&mut lines, 150_000);
        assert_eq!(lines.line(), b"199999");
    }

    #[test]
    fn a_short_first_line_is_handed_over_without_another_read() {
        struct Blocked;
        impl Read for Blocked {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::WouldBlock.into())
            }
        }
        let budget = Budget::default();
        let mut lines =
            Lines::new([Feed { name: "pipe", stream: Box::new(Read::chain(&b"7\n"[..], Blocked)) }], &budget);
        assert_eq!(lines.advance(), Ok(true));
        assert_eq!(lines.line(), b"7");
    }

    #[test]
    fn a_ctrl_z_before_the_end_stays() {
        assert_eq!(decoded(b"a\x1a\nb").as_deref(), Ok("a\x1a\nb\n"));
    }

    #[test]
    fn bytes_that_are_not_utf8_are_marked() {
        assert_eq!(decoded(b"# caf\xe9\n\xef").as_deref(), Ok("# caf\u{fffd}\n\u{fffd}\n"));
    }

    #[test]
    fn binary_and_endless_files_are_refused() {
        assert_eq!(decoded(b"\x7fELF\x02\x01\x00"), Err(Code::NotText));
        let endless = |byte| decode("file", io::repeat(byte), &Budget::default()).map_err(|error| error.kind());
        assert_eq!(endless(0), Err(Code::NotText));
        assert_eq!(endless(b'a'), Err(Code::TooLarge));
    }
}
