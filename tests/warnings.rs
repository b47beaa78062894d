//! Programs that run but mean something else, and their neighbours that mean what they say.

use crate::call::Call;

const MAZE: &str = "input { g: grid }  start 'S'  moves orthogonal";
const LINE: &str = "state x: 0..9 = 0  moves x + 1";

/// Pins the codes of the warnings of a run that succeeds.
#[track_caller]
fn warns(puzzle: &str, input: &str, expected: &[&str]) {
    let output = Call::run(puzzle).arg("--json").stdin(input).output();
    let lines = output.json();
    let codes: Vec<_> = lines.iter().filter_map(|line| line["code"].as_str()).collect();
    assert_eq!((output.status, &codes[..]), (0, expected), "{puzzle}");
}

#[test]
fn a_goal_is_blocked_only_if_the_puzzle_itself_blocks_it() {
    let maze = |rest, expected| warns(&format!("{MAZE}  {rest}"), "S.G\n#.H", expected);
    maze("goal 'G'  blocked \"#G\"  find shortest", &["unreachable-goal"]);
    maze("blocked tile != '.' and tile != 'S'  find any to \"GH\"", &["unreachable-goal"]);
    maze("goal \"GH\"  blocked \"#G\"  find shortest", &[]);
    maze("goal (1, 0)  blocked '#'  find shortest", &[]);
    maze("goal 'G'  blocked here.col == g.cols - 1  find shortest", &[]);
    warns("grid \"S#\"  start 'S'  goal (0, 1)  blocked '#'  moves right  find shortest", "", &["unreachable-goal"]);
}

#[test]
fn a_goal_outside_its_domain_is_reported_unless_the_input_may_ask_for_it() {
    for goal in ["x == 9", "9 == x", "x > 8", "x > 1 and x == -4"] {
        warns(&format!("{LINE}  goal {goal}  find shortest"), "", &["unreachable-goal"]);
    }
    warns(&format!("{LINE}  goal x >= 8 or x == 9  find shortest"), "", &[]);
    let asked = format!("input {{ n: int }}  {LINE}  goal x == n  find shortest");
    warns(&asked, "50", &["unreachable-goal"]);
    warns(&format!("{asked} else -1"), "9", &["unreachable-goal"]);
    warns(&format!("{asked} else -1"), "50", &[]);
}

#[test]
fn a_goal_must_read_something_that_changes() {
    let puzzle = "state x: 0..9 = 0  state y: 0..9 = 0  move grow { x += 1 }";
    warns(&format!("{puzzle}  goal y == 3  find shortest"), "", &["unreachable-goal"]);
    warns(&format!("{puzzle}  goal x == y + 3  find shortest"), "", &[]);
}

#[test]
fn a_statement_that_no_search_uses_is_reported() {
    for rest in ["goal x == 3  find count", "estimate 0  find shortest to x == 3", "same by x  find paths to x == 3"] {
        warns(&format!("{LINE}  {rest}"), "", &["unused"]);
    }
    warns(&format!("{MAZE}  find regions"), "S", &["unused"]);
    warns(&format!("{LINE}  goal x == 3  find count where on_shortest"), "", &[]);
    warns(&format!("{LINE}  goal x == 3  estimate 0  find count  find shortest"), "", &[]);
}

#[test]
fn a_fraction_of_ints_is_reported_where_it_is_surely_lost() {
    let cost = |cost, expected| warns(&format!("{LINE} cost {cost}  find shortest to x == 3"), "", expected);
    ["1/4", "3 / 2", "1 / (x + 1)"].into_iter().for_each(|written| cost(written, &["int-division"]));
    ["4 / 2", "x / 2"].into_iter().for_each(|written| cost(written, &[]));
    warns("let half = 1 / 2  print half", "", &["int-division"]);
    warns("let n = 2  print \"{3 / n:.2}\"", "", &["int-division"]);
    warns("let middle = 7 / 2  print middle + 1 / 2", "", &[]);
}

#[test]
fn a_hook_that_charges_for_the_tile_being_left_is_reported() {
    let hook = |hook, expected| {
        warns(&format!("grid \"S.~\"  start 'S'  moves right  {hook}  find shortest to '~'"), "", expected)
    };
    hook("on step if tile == '~' cost 5 {}", &["tile-in-cost"]);
    hook("on step if board[next] == '~' cost 5 {}", &[]);
}

#[test]
fn a_start_that_settling_cancels_is_not_put_down_to_blocked() {
    let call = Call::run("grid \"S.\"  start 'S'  moves right  settle { step down }  find count");
    assert!(call.output().stderr.contains("write `slide` to fall"));
}

#[test]
fn xor_is_reported_where_a_power_is_likely_meant() {
    for value in ["10^9 + 7", "2 ^ n", "(n - 1) ^ 2"] {
        warns(&format!("let n = 3  let m = {value}  print m + n"), "", &["xor-as-power"]);
    }
    warns("let n = 3  let m = n ^ 2  print m", "", &[]);
}

#[test]
fn an_as_that_tests_for_no_answer_is_reported() {
    let result = |test, expected| warns(&format!("{LINE}  find shortest to x == 3 as {test}"), "", expected);
    ["answer >= 0", "answer != -1", "answer < inf"].into_iter().for_each(|test| result(test, &["answer-always-found"]));
    ["answer > 0", "answer == 0", "answer >= 0 else false"].into_iter().for_each(|test| result(test, &[]));
}

#[test]
fn an_inner_search_is_reported_if_its_clause_reads_no_state() {
    let find = |find, expected| warns(&format!("{LINE}  goal x == 3  find {find}"), "", expected);
    find("count where x > 0 and (find any else -1) < 0", &["state-ignored"]);
    find("max (find shortest)", &["state-ignored"]);
    find("count where distance == (find shortest)", &[]);
}
