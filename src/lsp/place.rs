//! Places as the protocol names them: a file by its URI, and a position by its line and its UTF-16 column.

use std::path::{MAIN_SEPARATOR, Path};

use fluent_uri::Iri;
use fluent_uri::pct_enc::{EStr, EString, encoder};
use gen_lsp_types::{Position, Range, Uri};

/// The path of a file. What has none, such as a new tab, goes by its URI.
pub fn name(uri: &Uri) -> String {
    path(&uri.0).unwrap_or_else(|| uri.0.clone())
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
pub fn uri(name: &str) -> Option<Uri> {
    let mut path = EString::<encoder::Path>::new();
    path.encode_str::<encoder::Path>(&Path::new(name).is_absolute().then(|| name.replace(MAIN_SEPARATOR, "/"))?);
    // A UNC path begins with its host, and any other has an empty one.
    let slashes = match path.as_str().as_bytes() {
        [b'/', b'/', ..] => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    let uri = fluent_uri::Uri::parse(format!("file:{slashes}{path}")).ok()?;
    Some(Uri(uri.normalize().into_string()))
}

pub fn range(text: &str, bytes: &std::ops::Range<usize>) -> Range {
    let start = advance(Position::new(0, 0), &text[..bytes.start]);
    Range::new(start, advance(start, &text[bytes.clone()]))
}

/// The position at the end of a text that begins at `start`.
pub fn advance(start: Position, text: &str) -> Position {
    let width = |line: &str| line.encode_utf16().count() as u32;
    match text.rsplit_once('\n') {
        Some((above, last)) => Position::new(start.line + 1 + above.matches('\n').count() as u32, width(last)),
        None => Position::new(start.line, start.character + width(text)),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_unc_address_keeps_its_host_both_ways() {
        let path = name(&Uri("file://wsl%24/share/my%20rules/a.puzzle".into()));
        assert_eq!(path, "//wsl$/share/my rules/a.puzzle");
        assert_eq!(uri(&format!("{path}/../100%.puzzle")).unwrap().0, "file://wsl$/share/my%20rules/100%25.puzzle");
    }
}
