//! What the page of `--html` is given to replay. `tests/page` plays it in a browser.

use serde_json::{Value, json};

use super::{first_replay, written};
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
    let replay = first_replay(&page(puzzle, flags));
    list(&replay["visits"]).iter().map(|visit| name(&replay, &visit["node"])).collect::<Vec<_>>().join(" ")
}

fn name<'a>(replay: &'a Value, node: &Value) -> &'a str {
    replay["nodes"][node.as_u64().expect("a node") as usize]["name"].as_str().expect("a name")
}

/// The states that wait at a time, in the order of the frontier.
fn frontier(replay: &Value, time: u64) -> Vec<&str> {
    let left = |node: &Value| node["visited"].as_u64().or(node["replaced"].as_u64()).unwrap_or(u64::MAX);
    let nodes = list(&replay["nodes"]).iter();
    let mut waiting: Vec<_> = nodes.filter(|node| node["met"].as_u64() <= Some(time) && time < left(node)).collect();
    waiting.sort_by_key(|node| node["rank"].as_u64());
    waiting.iter().filter_map(|node| node["name"].as_str()).collect()
}

#[test]
fn each_visit_takes_the_first_state_of_the_frontier() {
    let rules = "grid blank(5, 6) start (2, 1) goal (4, 5) blocked [(3, 3), (2, 3)] moves orthogonal";
    let weighted = format!("{rules} cost 1 + (3 * next.row + next.col * here.row) % 5");
    for puzzle in [
        format!("{rules} find any using bfs"),
        format!("{rules} find count using dfs"),
        format!("{weighted} find count using dijkstra"),
        format!("{weighted} estimate 9 - here.row - here.col find shortest"),
    ] {
        let replay = first_replay(&page(&puzzle, ""));
        assert!(list(&replay["visits"]).len() > 10);
        for (time, visit) in (0..).zip(list(&replay["visits"])) {
            assert_eq!(frontier(&replay, time)[0], name(&replay, &visit["node"]), "{puzzle}: visit {}", time + 1);
            assert_eq!(visit["waiting"], frontier(&replay, time + 1).len(), "{puzzle}: visit {}", time + 1);
        }
    }
}

#[test]
fn a_visit_tells_what_became_of_each_move() {
    let replay = first_replay(&page("grid \"..\\n.#\" start (0, 0) blocked '#' moves king find count", ""));
    let fates = |visit: usize| {
        let moves = list(&replay["visits"][visit]["moves"]).iter().filter_map(|tried| {
            let why =
                if tried[1] == "refused" { &replay["reasons"][tried[2].as_u64()? as usize][0] } else { &tried[1] };
            (why != "the edge").then(|| format!("{} {}", tried[0].as_str().unwrap_or(""), why.as_str().unwrap_or("")))
        });
        let mut moves: Vec<_> = moves.collect();
        moves.sort();
        moves.join(", ")
    };
    assert_eq!(fates(0), "(+1,+1) terrain, down added, right added");
    assert_eq!(fates(1), "(+1,-1) waiting, down terrain, left visited");
}

#[test]
fn breadth_first_ends_with_the_visit_that_meets_the_goal() {
    assert_eq!(visits(&format!("{TREE} goal x == 5 find shortest"), ""), "1 2");
}

#[test]
fn the_objective_and_the_best_so_far_come_with_each_visit() {
    let replay = first_replay(&page(&format!("{TREE} find max 2 ** 60 + x % 4 where x != 3"), ""));
    let last_digits = |value: &Value| value.as_str().map_or('-', |text| text.chars().next_back().unwrap_or('?'));
    let visits = list(&replay["visits"]).iter();
    assert_eq!(visits.clone().map(|visit| last_digits(&visit["value"])).collect::<String>(), "78-6789");
    assert_eq!(visits.map(|visit| last_digits(&visit["best"][0])).collect::<String>(), "7888889");
    assert_eq!(replay["visits"][6]["best"][0], "1152921504606846979");
}

#[test]
fn an_offset_is_named_and_a_cell_is_not() {
    let puzzle = "state n: 0..2 = 0 move wide for c in [(0, 1)], d in [left, right] if d == right { n = 1 }
                  goal n == 1 find shortest";
    assert_eq!(first_replay(&page(puzzle, ""))["path"][1]["label"], "wide((0,1), right)");
}

#[test]
fn kinds_of_terrain_get_their_own_hues() {
    let hues = |grid| {
        let puzzle = format!("grid \"{grid}\" start 'S' blocked \"#GT\" moves right find count");
        first_replay(&page(&puzzle, ""))["board"]["hues"].take()
    };
    assert_eq!([hues("SGG"), hues("S#GT")], ["", "..31"]);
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
    assert_eq!(frontier(&first_replay(&page(puzzle, "")), 2), [""; 0]);
}

#[test]
fn depth_first_hangs_a_state_from_the_one_that_it_was_entered_from() {
    let puzzle = "grid blank(2, 2) start (0, 0) moves orthogonal find count";
    let board = |flags| first_replay(&page(puzzle, flags))["board"].take();
    let (deep, broad) = (board("--strategy dfs"), board("--strategy bfs"));
    assert_eq!((&deep["numbers"], &deep["from"]), (&json!(["0", "1", "3", "2"]), &json!([-1, 0, 3, 1])));
    assert_eq!((&broad["numbers"], &broad["from"]), (&json!(["0", "1", "1", "2"]), &json!([-1, 0, 0, 1])));
}

#[test]
fn the_path_is_whole_even_if_the_replay_is_cut() {
    let search = first_replay(&page("state x: int = 0 moves x + 1 goal x == 30 find shortest", "--max-observed 5"));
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
