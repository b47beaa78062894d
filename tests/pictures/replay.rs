//! What the page of `--html` is given to replay. `tests/page` plays it in a browser.

use serde_json::{Value, json};

use super::{data, written};
use crate::call::Call;

const TREE: &str = "state x: 1..8 = 1 moves 2 * x, 2 * x + 1";

fn page(puzzle: &str, flags: &str) -> String {
    written(&Call::run(puzzle).args("--html page").args(flags).output(), "page")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("a list")
}

/// The states that are visited, in order.
fn visits(puzzle: &str, flags: &str) -> String {
    let search = &data(&page(puzzle, flags))["searches"][0];
    let state = |frame: &Value| &search["nodes"][frame[1].as_u64().expect("a node") as usize]["lines"][0];
    let values = list(&search["frames"]).iter().filter_map(|frame| state(frame).as_str()?.split(' ').next_back());
    values.collect::<Vec<_>>().join(" ")
}

#[test]
fn visits_come_in_the_order_of_the_strategy() {
    assert_eq!(visits(&format!("{TREE} find count"), "--strategy bfs"), "1 2 3 4 5 6 7");
    assert_eq!(visits(&format!("{TREE} find count"), "--strategy dfs"), "1 2 4 5 3 6 7");
    assert_eq!(visits(&format!("{TREE} cost 9 - next find count"), "--strategy dijkstra"), "1 3 2 7 6 5 4");
}

#[test]
fn regions_are_filled_one_after_another() {
    let puzzle = "grid \".#.\\n.#.\" blocked '#' moves orthogonal find regions";
    assert_eq!(visits(puzzle, ""), "(0,0) (1,0) (0,2) (1,2)");
}

#[test]
fn depth_first_hangs_a_state_from_the_one_that_it_was_entered_from() {
    let puzzle = "grid blank(2, 2) start (0, 0) moves orthogonal find count";
    let board = |flags| data(&page(puzzle, flags))["searches"][0]["board"].clone();
    let (deep, broad) = (board("--strategy dfs"), board("--strategy bfs"));
    assert_eq!((&deep["cost"], &deep["from"]), (&json!([0, 1, 3, 2]), &json!([-1, 0, 3, 1])));
    assert_eq!((&broad["cost"], &broad["from"]), (&json!([0, 1, 1, 2]), &json!([-1, 0, 0, 1])));
}

#[test]
fn the_path_is_whole_even_if_the_replay_is_cut() {
    let search =
        &data(&page("state x: int = 0 moves x + 1 goal x == 30 find shortest", "--max-observed 5"))["searches"][0];
    assert_eq!((list(&search["nodes"]).len(), list(&search["path"]).len()), (5, 31));
    assert!(search["notes"][0].as_str().is_some_and(|note| note.contains("stops at 5 states")));
}

#[test]
fn large_searches_are_sampled_into_a_few_megabytes() {
    let puzzle = "input repeat { n: int } grid blank(n, n) start (0, 0) state k: 0..2 = 0 moves right, down find count";
    for input in ["150".to_owned(), "44 ".repeat(12)] {
        let page = written(&Call::run(puzzle).args("--html page").stdin(input).output(), "page");
        assert!(page.len() < 3 << 20 && page.contains("are sampled from"), "{} bytes", page.len());
    }
}

#[test]
fn the_page_names_no_other_file() {
    let page = page(&format!("{TREE} find count"), "");
    for reference in ["://", "src=", "href=", "url(", "import "] {
        assert!(!page.contains(reference), "{reference}");
    }
}
