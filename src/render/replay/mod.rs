//! The data of a replay, and one page that holds it with its script and its style. The playground bundles the same
//! script, and is sent the same data.

mod board;
mod grid;
mod nodes;
mod search;
mod visits;

use serde::Serialize;

use crate::run::inspect::Observation;
use crate::text::embedded;
#[cfg(feature = "playground")]
pub use grid::{GridData, StateData};
use search::SearchData;

/// Modules, each after those that it imports.
fn scripts() -> [&'static str; 12] {
    [
        embedded!("page/dom.js"),
        embedded!("page/canvas.js"),
        embedded!("page/squares.js"),
        embedded!("page/timeline.js"),
        embedded!("page/board.js"),
        embedded!("page/state.js"),
        embedded!("page/tree.js"),
        embedded!("page/frontier.js"),
        embedded!("page/visit.js"),
        embedded!("page/pane.js"),
        embedded!("page/player.js"),
        embedded!("page/main.js"),
    ]
}

/// `page/data.d.ts` describes this to the script.
#[derive(Serialize)]
pub struct Page<'a> {
    title: &'a str,
    note: Option<&'a str>,
    searches: Vec<SearchData>,
}

impl<'a> Page<'a> {
    /// Each observation comes with its caption, and has a scene and at least one replay.
    pub fn new(title: &'a str, observations: &[(String, Observation)], note: Option<&'a str>) -> Self {
        let replays = observations.iter().map(|(_, observation)| observation.replays.len()).sum();
        let search = |(caption, observation): &(String, Observation)| SearchData::of(caption, observation, replays);
        Self { title, note, searches: observations.iter().filter_map(search).collect() }
    }

    pub fn to_html(&self) -> String {
        let data = serde_json::to_string(self).expect("every key is a string");
        let lines = scripts().into_iter().flat_map(|script| script.split_inclusive('\n'));
        let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
        let style = [embedded!("page/theme.css"), embedded!("page/player.css")].concat();
        // The data goes in last, so that nothing in it is taken for a marker. Without `<`, it cannot end its element.
        embedded!("page/page.html")
            .replacen("<!-- style -->", &format!("<style>\n{style}</style>"), 1)
            .replacen("<!-- script -->", &format!("<script type=\"module\">\n{script}</script>"), 1)
            .replacen("\"the data\"", &data.replace('<', "\\u003c"), 1)
    }
}
