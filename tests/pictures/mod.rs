//! Pictures, replays and reasons: `--show`, `--svg`, `--html`, `--why`, `compare` and `play`.

mod compare;
mod draw;
mod files;
mod library;
mod play;
mod replay;
mod show;
mod why;

use std::fs;

use serde_json::Value;

use crate::call::Output;

const MAZE: &str = "\
input { maze: grid }
start 'S'
goal 'G'
blocked '#'
moves orthogonal
find shortest
";

fn written(output: &Output, name: &str) -> String {
    fs::read_to_string(output.folder.path().join(name)).unwrap_or_else(|error| panic!("{name}: {error}\n{output:?}"))
}

/// The first replay of a page's first search.
fn first_replay(page: &str) -> Value {
    data(page)["searches"][0]["replays"][0].take()
}

/// What a page gives its script.
fn data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).expect("the page has data");
    serde_json::from_str(rest.split_once("</script>").expect("the data ends").0).expect("the data is JSON")
}
