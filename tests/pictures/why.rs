//! The counts of `--why`.

use crate::call::Call;

fn why(puzzle: &str, flags: &str) -> String {
    Call::run(puzzle).arg("--why").args(flags).output().stderr
}

#[test]
fn each_obstacle_is_counted_with_its_line() {
    let puzzle = "\
grid \"..#\"
start (0, 0)
blocked '#'
state n: 0..3 = 0
blocked n == 1 and here.col == 1
moves right, up
move raise if here.col == 0 {
  n += 1
}
move rest {
  require n == 7
}
find count within 2
";
    let expected = "\
find count → 4  main.puzzle:13
  main.puzzle:6  moves right, up
    1  taken
    3  cancelled by the edge
    1  cancelled by terrain    main.puzzle:3  blocked '#'
    1  cancelled by `blocked`  main.puzzle:5  blocked n == 1 and here.col == 1
";
    let counts = why(puzzle, "");
    assert!(counts.starts_with(expected), "{counts}");
    assert!(
        counts.contains("    0  taken\n    3  cancelled by `require`  main.puzzle:11  require n == 7\n"),
        "{counts}"
    );
    assert!(counts.contains("    2  taken\n    1  cancelled by `if`\n"), "{counts}");
    let counts = why(puzzle, "--strategy dijkstra");
    assert!(counts.contains("1  cancelled by a domain  main.puzzle:8  n += 1\n"), "{counts}");
    assert!(counts.contains("1  cancelled by `within`   main.puzzle:13  find count within 2\n"), "{counts}");
}

#[test]
fn no_solution_tells_the_states_and_the_rules_that_never_fired() {
    let puzzle = "state x: 0..9 = 0\nmoves x + 2\nmove jump if x == 3 { x = 7 }\ngoal x == 7\nfind shortest";
    let ending = "  5 states were reached, and no more can be.\n  This rule never fired: main.puzzle:3  move jump if x == 3 { x = 7 }\n";
    let output = Call::run(puzzle).arg("--why").output();
    assert!(output.stdout == "no solution\n" && output.stderr.ends_with(ending), "{output:?}");
}

#[test]
fn a_state_that_is_visited_again_counts_once() {
    let puzzle = "state x: 0..9 = 0 moves x + 1 goal x == 4 find shortest";
    assert!(why(puzzle, "--strategy idastar").contains("    4  taken\n"));
}

#[test]
fn no_move_is_tried_from_a_goal_at_which_paths_end() {
    let said = why("state x: 0..4 = 0  moves x + 1  find paths to x == 2", "");
    assert!(said.contains("3 states were reached"), "{said}");
}

#[test]
fn counts_that_are_cut_short_say_so() {
    let counts = why("state x: 0..99 = 0\nmoves x + 1\nmoves 0 if x == 50\nfind count", "--max-observed 10");
    assert!(counts.contains("stop at 10 states") && counts.contains("had not fired by then"), "{counts}");
}

#[test]
fn a_limit_met_while_looking_leaves_the_result() {
    let puzzle = "grid blank(1500, 1500) start (0, 0) moves orthogonal find count";
    let output = Call::run(puzzle).args("--why --max-observed 9999999 --max-memory 60M").fails(3, "memory-limit");
    assert_eq!(output.mentions("the result stands").stdout, "2250000\n");
}
