//! A stream as UTF-8. The decoder follows a byte order mark, and waits for no more bytes than it needs to tell.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, UTF_8};

/// How many bytes are decoded at a time. A larger read bypasses the buffer.
const CHUNK_BYTES: usize = 16 << 10;

pub struct Decoded<'a> {
    bytes: BufReader<Box<dyn Read + 'a>>,
    /// `None` once the rest of the stream needs no conversion, which spares a large input a copy.
    decoder: Option<Decoder>,
}

impl<'a> Decoded<'a> {
    pub fn new(stream: Box<dyn Read + 'a>) -> Self {
        Self { bytes: BufReader::with_capacity(CHUNK_BYTES, stream), decoder: Some(UTF_8.new_decoder()) }
    }

    /// Like `Read::read`, into room for several characters.
    pub fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.bytes.fill_buf()?;
            let is_last = bytes.is_empty();
            let (_, read, written, _) = decoder.decode_to_utf8(bytes, text, is_last);
            self.bytes.consume(read);
            // The second test holds for UTF-8, past its mark and between two characters.
            if is_last || decoder.latin1_byte_compatible_up_to(&[]).is_some() {
                self.decoder = None;
            }
            if is_last || written > 0 {
                return Ok(written);
            }
        }
        self.bytes.read(text)
    }
}
