//! The edges of the five puzzles at the top of `puzzles/`.

use crate::call::{Call, project};

fn run(puzzle: &str, flags: &str) -> Call {
    Call::new("run").arg(project(&format!("puzzles/{puzzle}.puzzle"))).args(flags)
}

/// Pins what each strategy prints, on the fastest space and on the reference evaluator.
#[track_caller]
fn all_agree(puzzle: &str, strategies: &[&str], input: &str, expected: &str) {
    for strategy in strategies {
        for engine in ["", "--engine reference"] {
            let output = run(puzzle, engine).args("--strategy").arg(strategy).stdin(input).output();
            assert_eq!((output.status, output.stdout.trim_end()), (0, expected), "{strategy} {engine}\n{output:?}");
        }
    }
}

const SWEEPS: &[&str] = &["bfs", "dfs"];
const SHORTEST: &[&str] = &["bfs", "dijkstra"];

/// One corridor that winds through every other row of a square.
fn snake(side: usize, floor: u8, wall: u8) -> Vec<Vec<u8>> {
    let is_floor = |row: usize, col: usize| row.is_multiple_of(2) || col == if row % 4 == 1 { side - 1 } else { 0 };
    (0..side).map(|row| (0..side).map(|col| if is_floor(row, col) { floor } else { wall }).collect()).collect()
}

#[test]
fn the_samples_agree_everywhere() {
    let samples = [
        ("cell-count", SWEEPS, "4\n"),
        ("knight-cow", SHORTEST, "5\n"),
        ("catch-that-cow", SHORTEST, "4\n"),
        ("bomberman", SWEEPS, "(7,11)\n10\n"),
        ("bomberman-anywhere", SWEEPS, "(1,11)\n11\n"),
    ];
    for (puzzle, strategies, expected) in samples {
        for strategy in strategies {
            run(puzzle, "--example 1 --strategy").arg(strategy).stdout(expected);
            run(puzzle, "--example 1 --engine reference --strategy").arg(strategy).stdout(expected);
        }
    }
}

#[test]
fn cells_are_counted_on_one_tile_and_on_none() {
    all_agree("cell-count", SWEEPS, "1 1\n7", "1");
    all_agree("cell-count", SWEEPS, "1 1\n0", "0");
    all_agree("cell-count", SWEEPS, "2 3\n000\n000", "0");
}

#[test]
fn cells_that_touch_at_a_corner_are_apart() {
    all_agree("cell-count", SWEEPS, "3 3\n102\n030\n405", "5");
}

#[test]
fn the_knight_cow_may_have_no_way() {
    all_agree("knight-cow", SHORTEST, "3 3\nK..\n.H.\n...", "no solution");
    all_agree("knight-cow", SHORTEST, "3 3\nK**\n***\n**H", "no solution");
    all_agree("knight-cow", SHORTEST, "1 1\nK", "no solution");
}

#[test]
fn the_knight_cow_jumps_over_rocks() {
    all_agree("knight-cow", SHORTEST, "3 2\nK**\n**H", "1");
}

#[test]
fn the_cow_may_be_here_or_behind() {
    all_agree("catch-that-cow", SHORTEST, "0 0\n7 7\n100000 100000\n17 5\n1 0\n0 1", "0\n0\n0\n12\n1\n1");
}

#[test]
fn the_cow_may_be_at_either_end_of_the_line() {
    all_agree("catch-that-cow", SHORTEST, "100000 0\n0 100000\n99999 100000\n50000 100000", "100000\n22\n1\n1");
}

#[test]
fn the_cow_is_never_off_the_line() {
    run("catch-that-cow", "").stdin("0 100001").fails(2, "input-out-of-range");
}

#[test]
fn the_way_to_the_cow_follows_the_tie_rule() {
    for flags in ["", "--strategy dijkstra", "--engine reference"] {
        let call = run("catch-that-cow", flags).args("--set route=true").stdin("5 17");
        call.stdout("4\nx - 1, 2 * x, 2 * x, x + 1\n5 4 8 16 17\n");
    }
}

#[test]
fn the_start_may_be_the_best_place_for_a_bomb() {
    all_agree("bomberman", SWEEPS, "3 3 1 1\n#G#\nG..\n#G#", "(1,1)\n3");
    all_agree("bomberman", SWEEPS, "1 1 0 0\n.", "(0,0)\n0");
}

#[test]
fn a_better_place_may_be_walled_off() {
    let level = "1 6 0 0\n.G#G.G";
    all_agree("bomberman", SWEEPS, level, "(0,0)\n1");
    all_agree("bomberman-anywhere", SWEEPS, level, "(0,4)\n2");
}

#[test]
fn a_level_may_have_no_floor() {
    let level = "2 2 0 0\n##\n#G";
    all_agree("bomberman", SWEEPS, level, "no solution");
    run("bomberman", "").stdin(level).output().mentions("blocked-start");
    run("bomberman-anywhere", "").stdin(level).fails(2, "bad-start");
}

#[test]
fn depth_first_search_follows_a_snake_of_half_a_million_cells() {
    let slide = snake(1000, b'1', b'0').join(&b'\n');
    run("cell-count", "--strategy dfs").stdin([b"1000 1000\n", &slide[..]].concat()).stdout("1\n");

    let mut level = snake(1000, b'.', b'#');
    level[999][500] = b'G';
    let input = [b"1000 1000 0 0\n", &level.join(&b'\n')[..]].concat();
    run("bomberman", "--strategy dfs").stdin(input).stdout("(998,500)\n1\n");
}
