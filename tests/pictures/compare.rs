//! `puzzle compare`.

use super::{MAZE, data, written};
use crate::call::{Call, MAIN};

fn compare(puzzle: &str) -> Call {
    Call::new("compare").arg(MAIN).file(MAIN, puzzle)
}

/// The first words of each row.
fn rows(table: &str, words: usize) -> Vec<String> {
    table.lines().skip(1).map(|row| row.split_whitespace().take(words).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn each_strategy_that_applies_gets_the_same_input() {
    let table = compare(MAZE).stdin("S#G\n...").output().stdout;
    assert_eq!(rows(&table, 2), ["bfs 4", "dijkstra 4", "astar 4", "idastar 4"]);
    assert!(table.starts_with("strategy  answer  states  moves") && table.matches(" MB\n").count() == 4, "{table}");
}

#[test]
fn examples_and_settings_are_passed_on_and_cases_added_up() {
    let puzzle = "param a = 1 param b = 1 input repeat { n: int } state x: 0..n * a * b = 0 moves x + 1 find count
                  example \"9\" => \"\" example with a = 2 \"1 2\" => \"\"";
    let table = compare(puzzle).args("--example 2 --set b=5").output().stdout;
    assert_eq!(rows(&table, 4), ["bfs 10, 20 30", "dfs 10, 20 30", "dijkstra 10, 20 30"]);
}

#[test]
fn answers_that_differ_are_pointed_out() {
    let table = compare("state x: 0..9 = 0 moves x + 1, x + 4 goal x == 4 find any").output().stdout;
    assert_eq!(rows(&table, 3)[2], "The answers differ.");
}

#[test]
fn a_limit_stops_one_strategy_and_not_the_rest() {
    let puzzle = |goal| format!("state x: int = 0 moves x + 1, x - 1 goal x == {goal} find any");
    let output = compare(&puzzle("-2")).args("--max-memory 60M --timeout 60").output();
    assert_eq!((output.status, rows(&output.stdout, 2)), (0, vec!["bfs 2".into(), "dfs stopped:".into()]));
    let output = compare(&puzzle("inf")).args("--timeout 0.2").output();
    assert_eq!((output.status, output.stdout.matches("stopped: time-limit").count()), (3, 2));
}

#[test]
fn a_page_replays_each_strategy_and_depth_first_as_find_any() {
    let output = compare("state x: 0..9 = 0 moves x + 1, x + 4 goal x == 4 find shortest").args("--html a").output();
    let page = data(&written(&output, "a"));
    let replays = page["searches"][0]["replays"].as_array().expect("a list");
    let of = |strategy: &str| replays.iter().find(|replay| replay["strategy"] == strategy).expect(strategy);
    let ending = |strategy| (of(strategy)["caption"].as_str(), of(strategy)["path"].as_array().map(Vec::len));
    assert_eq!(ending("bfs"), (Some("find shortest → 1"), Some(2)));
    assert_eq!(ending("dfs"), (Some("find any → 4"), Some(5)));
    assert!(output.stdout.starts_with("strategy") && !output.stdout.contains("dfs"), "{}", output.stdout);
    compare(MAZE).args("--html a").file("a", "kept").stdin("SG").fails(2, "unwritable-file");
}

#[test]
fn several_inputs_are_read_as_run_reads_them() {
    let puzzle = "input { xs: [line] } state x: 0..9 = 0 moves x + 1 goal x == len(xs) find shortest";
    for second in ["b", "-"] {
        let table = compare(puzzle).file("a", "1\n2\n").file("b", "3").stdin("3").arg("a").arg(second).output().stdout;
        assert_eq!(rows(&table, 2)[0], "bfs 3", "{second}");
    }
    compare(puzzle).stdin("1").args("- missing").fails(2, "unreadable-file");
    #[cfg(unix)]
    compare(puzzle).stdin("1").args("- /dev/null").fails(2, "bad-call").mentions("only one");
}

#[test]
fn a_mistake_is_shown_once_with_its_place() {
    assert_eq!(compare(MAZE).stdin("..G").fails(2, "bad-start").mentions("main.puzzle:2").stdout, "");
    compare("print 1").fails(2, "bad-call");
}

#[cfg(feature = "jit")]
#[test]
fn a_strategy_that_a_technique_took_over_from_is_also_run_plain() {
    let pancakes = "state s: [0..8; 8] = [0, 6, 2, 4, 1, 7, 3, 5]  goal s == 0..8  find any
                    move flip for k in 2..=8 { s = reverse(s[0..k]) + s[k..8] }";
    let table = compare(pancakes).args("--timeout 60").output().stdout;
    assert_eq!(rows(&table, 2)[..2], ["bfs 9", "bfs+bidirectional 9"], "{table}");
}
