//! Places as the protocol names them: a file by its URI, and a position by its line and its UTF-16 column.

use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path};

use fluent_uri::Iri;
use fluent_uri::pct_enc::{EStr, EString, encoder};
use serde_json::{Value, json};

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

/// The path of a file. What has none, such as a new tab, goes by its URI.
pub fn name(uri: &str) -> String {
    path(uri).unwrap_or_else(|| uri.to_owned())
}

fn path(uri: &str) -> Option<String> {
    let iri = Iri::parse(uri).ok().filter(|iri| iri.scheme().as_str().eq_ignore_ascii_case("file"))?.normalize();
    let host = EStr::<encoder::IRegName>::new(iri.authority().map_or("", |authority| authority.host()))?;
    let (host, path) = (host.decode().to_string_lossy(), iri.path().decode().to_string_lossy());
    Some(match (&*host, path.as_bytes()) {
        ("" | "localhost", [b'/', _, b':', ..]) if cfg!(windows) => path[1..].to_owned(),
        ("" | "localhost", _) => path.to_string(),
        _ => format!("//{host}{path}"),
    })
}

/// The URI of a source, with no `..` in it, if the source is a file.
pub fn uri(name: &str) -> Option<String> {
    let mut path = EString::<encoder::Path>::new();
    path.encode_str::<encoder::Path>(&Path::new(name).is_absolute().then(|| name.replace(MAIN_SEPARATOR, "/"))?);
    // A UNC path begins with its host, and any other has an empty one.
    let slashes = match path.as_str().as_bytes() {
        [b'/', b'/', ..] => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    let uri = fluent_uri::Uri::parse(format!("file:{slashes}{path}")).ok()?;
    Some(uri.normalize().into_string())
}

pub fn range(text: &str, bytes: &Range<usize>) -> Value {
    let start = advance(Position::default(), &text[..bytes.start]);
    let json = |Position { line, character }| json!({ "line": line, "character": character });
    json!({ "start": json(start), "end": json(advance(start, &text[bytes.clone()])) })
}

/// The edit that replaces some bytes of a text.
pub fn edit(text: &str, bytes: &Range<usize>, replacement: &str) -> Value {
    json!({ "range": range(text, bytes), "newText": replacement })
}

/// The position at the end of a text that begins at `start`.
pub fn advance(Position { line, character }: Position, text: &str) -> Position {
    let width = |line: &str| line.encode_utf16().count();
    match text.rsplit_once('\n') {
        Some((above, last)) => Position { line: line + 1 + above.matches('\n').count(), character: width(last) },
        None => Position { line, character: character + width(text) },
    }
}

/// A position past the end of its line, or of the text, stands for that end.
pub fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line).map(str::len).sum();
    let mut units = 0;
    let within = text[start..].chars().take_while(|&c| {
        units += c.len_utf16();
        c != '\n' && units <= position.character
    });
    start + within.map(char::len_utf8).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unc_address_keeps_its_host_both_ways() {
        let path = name("file://wsl%24/share/my%20rules/a.puzzle");
        assert_eq!(path, "//wsl$/share/my rules/a.puzzle");
        assert_eq!(uri(&format!("{path}/../100%.puzzle")).unwrap(), "file://wsl$/share/my%20rules/100%25.puzzle");
    }
}
