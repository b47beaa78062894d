//! Pictures of puzzles that have `draw` lines, or that use rules which do.

use super::{first_replay, written};
use crate::call::{Call, MAIN};

const CARS: &str = "grid \"AAB.\\n..B.\" state x: 0..2 = 0 move lower { x = 1 } goal x == 1 find shortest
                    draw 'A' at [(x, 0), (x, 1)] draw 'B' at [(0, 2), (1, 2)] draw '$' at [(0, 3), (1, 3)]";

/// The picture that `play` shows after some moves.
fn after(puzzle: &str, moves: &str) -> String {
    let said = Call::new("play --interactive").arg(MAIN).file(MAIN, puzzle).stdin(moves).output().stdout;
    let (_, last) = said.rsplit_once("\nafter ").unwrap_or_else(|| panic!("{said}"));
    let is_picture = |line: &&str| !["  #", "move (", "solved", "No move"].iter().any(|start| line.starts_with(start));
    last.lines().skip(1).take_while(is_picture).collect::<Vec<_>>().join("\n")
}

#[test]
fn drawn_tiles_take_the_place_of_the_variables_and_leave_nothing_behind() {
    assert_eq!([after(CARS, ""), after(CARS, "lower\n")], ["A A B $\n. . B $", ". . B $\nA A B $"]);
    assert!(Call::run(CARS).arg("--show").output().stdout.contains("A A B $    . . B $\n. . B $    A A B $\n"));
}

#[test]
fn a_grid_without_cells_is_an_empty_picture() {
    for size in ["0, 2, 2", "2, 0, 2", "2, 2, 0", "0, 0"] {
        let puzzle = format!("state x: 0..2 = 0 moves x + 1 goal x == 1 draw blank({size}) find shortest");
        let output = Call::run(puzzle).args("--show --svg a --html b").output();
        assert!(output.status == 0 && output.stdout.contains("0. start"), "{output:?}");
    }
}

#[test]
fn later_lines_cover_earlier_ones_and_the_walker_covers_all() {
    let puzzle = "grid \"S..\" start 'S' moves right draw 'a' at cells() draw 'b' at (0, 2) find count";
    assert_eq!(after(puzzle, "right\n"), "a ● b");
}

#[test]
fn what_a_standard_rule_takes_stays_taken() {
    let puzzle = "grid \"S*.*\" start 'S' moves right use collect('*') state n: 0..2 = 1 find count";
    assert_eq!(after(puzzle, "right\nright\n"), ". . ● *\nn = 1");
}

#[test]
fn a_string_or_a_grid_is_the_whole_picture() {
    let puzzle = |picture| format!("state n: 0..3 = 1 moves n + 1 draw {picture} find count");
    assert_eq!(after(&puzzle("\"{['='; n]}|\\n--\""), "#1\n"), "==|\n--");
    assert_eq!(after(&puzzle("\"there are {n}\""), ""), "there are 1");
    assert_eq!(after(&puzzle("\"\""), ""), "");
}

#[test]
fn like_tiles_that_touch_are_one_piece_and_boxes_are_not() {
    let output = Call::run(CARS).args("--svg a --html b").output();
    let svg = written(&output, "a");
    let pieces = |width, height| {
        let size = [format!(" width=\"{width}\""), format!(" height=\"{height}\"")];
        svg.lines().filter(|line| line.contains(" rx=") && size.iter().all(|part| line.contains(part))).count()
    };
    assert_eq!([pieces("48.4", "22.4"), pieces("22.4", "48.4")], [2, 2]);
    assert_eq!(first_replay(&written(&output, "b"))["path"][1]["grids"][0]["kinds"], "..xoxxxo");
}

#[test]
fn a_mistake_in_a_drawing_leaves_the_result() {
    let puzzle = "state n: 0..3 = 0 moves n + 1 goal n == 2 draw [\"a\", \"b\"][n] find shortest";
    Call::run(puzzle).stdout("2\n");
    let output = Call::run(puzzle).arg("--show").output();
    assert!(output.status == 2 && output.stdout == "2\n" && output.stderr.contains("the result stands"), "{output:?}");
}

#[test]
fn a_refusal_names_its_hook_and_the_use_of_a_standard_rule() {
    let puzzle = "grid \"S$\" start 'S' moves right\nuse push('$')\nfind count";
    let why = Call::run(puzzle).arg("--why").output().stderr;
    assert!(why.contains("cancelled by `require` in `on step`  main.puzzle:2  use push('$')"), "{why}");
    let said = Call::new("play").arg(MAIN).file(MAIN, puzzle).stdin("right\n").output().stdout;
    assert!(said.contains("`require` in `on step`\n  main.puzzle:2  use push('$')"), "{said}");
}
