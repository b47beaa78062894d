//! What the Native engine does with rules that are large, partly uncompiled, or rich in moves.
#![cfg(feature = "jit")]

use crate::call::Call;

/// The statistics of a puzzle's one search, which must run on Native and give the reference evaluator's result.
#[track_caller]
fn native_stats(puzzle: &str) -> serde_json::Value {
    let expected = Call::run(puzzle).args("--engine reference").output().stdout;
    Call::run(puzzle).stdout(&expected);
    let stats = Call::run(puzzle).arg("--json").output().json()[0]["stats"].clone();
    assert_eq!(stats["space"], "Native", "{stats}");
    stats
}

#[test]
fn states_that_share_a_list_of_moves_go_through_it_once() {
    let stats = native_stats(
        "let same = {i % 2: i for i in 0..400}  state i: 0..400 = 0  moves i + 1, same[i % 2]  find sum distance",
    );
    assert!(stats["moves"].as_u64().is_some_and(|moves| moves < 1_000), "{stats}");
}

#[test]
fn an_expression_with_no_native_code_is_left_to_the_evaluator_and_named() {
    let puzzle = "state x: 0..99 = 0\nmoves x + 1 if \"{x:>2}\"[0] != '5'\nfind count";
    native_stats(puzzle);
    Call::run(puzzle).arg("--stats").output().mentions("no native code for a padded string").mentions("on line 2");
}

#[test]
fn a_list_that_outgrows_its_room_in_a_loop_stays_on_native() {
    native_stats(
        "let total(n) { var xs = [n]  while len(xs) < n { xs += last(xs) + 1 }  return sum(xs) }
         state x: 0..40 = 1  moves x + 1 cost total(x)  find sum distance",
    );
}

#[test]
fn a_search_that_outgrows_quick_code_gives_the_same_result() {
    native_stats(
        "state s: set of 0..40 = [1, 39]
         move add for k in 0..12 if k > 2 or sort([w * 7 % 40 for w in s])[1] != k { s += k }
         find sum len(s) * distance",
    );
}

#[test]
fn the_time_limit_points_at_an_endless_loop() {
    let puzzle = "state x: 0..9 = 0  move m { var k = x  while k >= 0 { k = (k + 1) % 5 } }  find count";
    Call::run(puzzle).args("--timeout 3").fails(3, "time-limit").mentions("this loop had not ended");
}

#[test]
fn a_proof_ends_a_loop_whose_count_has_a_wide_interval_but_few_bits() {
    let puzzle = "state xs: [0..9; 9] = [3, 7, 1, 0, 5, 2, 8, 6, 4]
        let copy(n) { var k = 0  for i in 0..300 { if i == n { k = i } }  return k }
        move flip for k in 2..=9 { xs = reverse(xs[..k]) + xs[k..] }
        goal xs == [0, 1, 2, 3, 4, 5, 6, 7, 8] and all(i >= 0 for i in 0..copy(xs[0]))
        find shortest";
    Call::run(puzzle).args("--timeout 60").stdout("8\n");
}

#[test]
fn one_move_that_cannot_be_undone_among_millions_rules_out_a_search_from_both_ends() {
    let puzzle = "state x: 0..60 = 0  state y: 0..60 = 0  state z: 0..700 = 0
        move across for d in [-1, 1] { x += d }
        move along for d in [-1, 1] { y += d }
        move climb for d in [-1, 1] { z += d }
        move leap if x == 55 and y == 50 and z == 600 { x = 59  y = 59  z = 698 }
        find shortest to x == 59 and y == 59 and z == 699";
    let output = Call::run(puzzle).arg("--stats").output();
    assert_eq!(output.stdout, "707\n");
    assert!(output.stderr.contains("a move may have no move back"), "{}", output.stderr);
}
