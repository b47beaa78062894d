//! A stream as UTF-8. `encoding_rs_io` does the same, but reads three bytes before it gives any, and so would leave a
//! first line such as `8` unanswered at a terminal.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Decoder, UTF_8};

const CHUNK_BYTES: usize = 32 << 10;

pub struct Decoded<'a> {
    bytes: BufReader<Box<dyn Read + 'a>>,
    /// `None` once the stream has ended.
    decoder: Option<Decoder>,
}

impl<'a> Decoded<'a> {
    pub fn new(stream: Box<dyn Read + 'a>) -> Self {
        Self { bytes: BufReader::with_capacity(CHUNK_BYTES, stream), decoder: Some(UTF_8.new_decoder()) }
    }

    /// Like `Read::read`, into room for several characters.
    pub fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        let mut written = 0;
        while let (0, Some(decoder)) = (written, &mut self.decoder) {
            let bytes = self.bytes.fill_buf()?;
            let is_last = bytes.is_empty();
            let (_, read, count, _) = decoder.decode_to_utf8(bytes, text, is_last);
            self.bytes.consume(read);
            written = count;
            self.decoder.take_if(|_| is_last);
        }
        Ok(written)
    }
}
