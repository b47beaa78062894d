//! One page that replays searches, with its script, its style and its data inside it.

mod board;
mod search;

use serde::Serialize;

use crate::run::inspect::Sight;
use search::Replay;

const PAGE: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
/// Modules, each after those that it imports.
const SCRIPTS: [&str; 6] = [
    include_str!("page/canvas.js"),
    include_str!("page/squares.js"),
    include_str!("page/board.js"),
    include_str!("page/tree.js"),
    include_str!("page/panel.js"),
    include_str!("page/player.js"),
];

/// `page/data.d.ts` describes this to the script.
#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    note: Option<&'a str>,
    searches: Vec<Replay>,
}

/// Each sight comes with its caption, and has a scene and a record.
pub fn render(title: &str, sights: &[(String, Sight)], note: Option<&str>) -> String {
    let searches = sights.iter().filter_map(|(caption, sight)| Replay::of(caption, sight, sights.len())).collect();
    let data = serde_json::to_string(&Page { title, note, searches }).expect("every key is a string");
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // The data goes in last, so that nothing in it is taken for a marker. Without `<`, nothing in it ends its element.
    PAGE.replacen("<!-- style -->", &format!("<style>\n{STYLE}</style>"), 1)
        .replacen("<!-- script -->", &format!("<script type=\"module\">\n{script}</script>"), 1)
        .replacen("\"the data\"", &data.replace('<', "\\u003c"), 1)
}
