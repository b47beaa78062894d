//! Places as the protocol names them: a file by its URI, and a position by its line and its UTF-16 column.

use std::path::Path;

use gen_lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::diagnostic::Span;

const ESCAPED_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

/// The path of a file. What has none, such as a new tab, goes by its URI.
pub fn name(uri: &Uri) -> String {
    let Some(rest) = uri.0.strip_prefix("file://") else { return uri.0.clone() };
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    match path.as_bytes() {
        [b'/', _, b':', ..] if cfg!(windows) => path[1..].to_owned(),
        [b'/', ..] => path.into_owned(),
        _ => format!("//{path}"),
    }
}

/// The URI of a source, if it is a file.
pub fn uri(name: &str) -> Option<Uri> {
    let path = Path::new(name).is_absolute().then(|| name.replace(std::path::MAIN_SEPARATOR, "/"))?;
    let root = if path.starts_with('/') { "" } else { "/" };
    Some(Uri(format!("file://{root}{}", utf8_percent_encode(&path, ESCAPED_IN_A_PATH))))
}

pub fn range(span: &Span) -> Range {
    Range::new(position(&span.source.text, span.range.start), position(&span.source.text, span.range.end))
}

fn position(text: &str, offset: usize) -> Position {
    let before = &text[..offset];
    let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
    Position::new(memchr::memchr_iter(b'\n', before.as_bytes()).count() as u32, line.encode_utf16().count() as u32)
}

/// A position past the end of its line, or of the text, stands for that end.
pub fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let mut units = 0;
    let within = text[start..].chars().take_while(|&c| {
        units += c.len_utf16();
        c != '\n' && units <= position.character as usize
    });
    start + within.map(char::len_utf8).sum::<usize>()
}
