//! Follows a byte order mark. UTF-16 is turned into UTF-8; anything else passes through without a copy.

use std::io::{self, Cursor, Read};

use encoding_rs::{Decoder, Encoding, UTF_8};

const MARKS: [&[u8]; 3] = [b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"];
/// How many bytes of UTF-16 are decoded at a time.
const CHUNK: usize = 16 << 10;

pub struct Utf8Stream<'a> {
    stream: Box<dyn Read + 'a>,
    state: State,
    /// Text that is ready to be handed over.
    ready: Cursor<Vec<u8>>,
}

enum State {
    /// The bytes so far may yet be a mark.
    Opening(Vec<u8>),
    Utf8,
    Utf16(Decoder),
    /// A terminal would wait again if it were asked again.
    Ended,
}

impl<'a> Utf8Stream<'a> {
    pub fn new(stream: Box<dyn Read + 'a>) -> Self {
        Self { stream, state: State::Opening(Vec::new()), ready: Cursor::default() }
    }

    /// Takes in the next bytes; none mark the end.
    fn accept(&mut self, bytes: &[u8]) {
        let is_last = bytes.is_empty();
        let text = match &mut self.state {
            State::Opening(opening) => {
                opening.extend_from_slice(bytes);
                if !is_last && MARKS.iter().any(|mark| mark.len() > opening.len() && mark.starts_with(opening)) {
                    return;
                }
                let (encoding, mark) = Encoding::for_bom(opening).unwrap_or((UTF_8, 0));
                let rest = opening.split_off(mark);
                if encoding == UTF_8 {
                    self.state = State::Utf8;
                    rest
                } else {
                    let mut decoder = encoding.new_decoder_without_bom_handling();
                    let text = transcode(&mut decoder, &rest, is_last);
                    self.state = State::Utf16(decoder);
                    text
                }
            }
            State::Utf16(decoder) => transcode(decoder, bytes, is_last),
            State::Utf8 | State::Ended => bytes.to_vec(),
        };
        self.ready = Cursor::new(text);
        if is_last {
            self.state = State::Ended;
        }
    }
}

impl Read for Utf8Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (self.ready.read(buffer)?, &self.state) {
                (0, State::Utf8) => return self.stream.read(buffer),
                (0, State::Opening(_) | State::Utf16(_)) => {
                    let room = buffer.len().min(CHUNK);
                    let count = self.stream.read(&mut buffer[..room])?;
                    self.accept(&buffer[..count]);
                }
                (count, _) => return Ok(count),
            }
        }
    }
}

fn transcode(decoder: &mut Decoder, bytes: &[u8], is_last: bool) -> Vec<u8> {
    let mut text = vec![0; decoder.max_utf8_buffer_length(bytes.len()).expect("a chunk is small")];
    let (_, _, written, _) = decoder.decode_to_utf8(bytes, &mut text, is_last);
    text.truncate(written);
    text
}
