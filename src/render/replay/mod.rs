//! One page that replays searches, with its script, its style and its data inside it.

mod board;
mod search;

use serde::Serialize;

use crate::run::inspect::Observation;
use crate::text::embedded;
use search::Replay;

/// Modules, each after those that it imports.
fn scripts() -> [&'static str; 6] {
    [
        embedded!("page/canvas.js"),
        embedded!("page/squares.js"),
        embedded!("page/board.js"),
        embedded!("page/tree.js"),
        embedded!("page/panel.js"),
        embedded!("page/player.js"),
    ]
}

/// `page/data.d.ts` describes this to the script.
#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    note: Option<&'a str>,
    searches: Vec<Replay>,
}

/// Each observation comes with its caption, and has a scene and a record.
pub fn render(title: &str, observations: &[(String, Observation)], note: Option<&str>) -> String {
    let searches = observations
        .iter()
        .filter_map(|(caption, observation)| Replay::of(caption, observation, observations.len()))
        .collect();
    let data = serde_json::to_string(&Page { title, note, searches }).expect("every key is a string");
    let lines = scripts().into_iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // The data goes in last, so that nothing in it is taken for a marker. Without `<`, nothing in it ends its element.
    embedded!("page/page.html")
        .replacen("<!-- style -->", &format!("<style>\n{}</style>", embedded!("page/page.css")), 1)
        .replacen("<!-- script -->", &format!("<script type=\"module\">\n{script}</script>"), 1)
        .replacen("\"the data\"", &data.replace('<', "\\u003c"), 1)
}
