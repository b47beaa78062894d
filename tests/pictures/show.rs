//! What `--show` draws for each objective, and how it copes with little room.

use unicode_width::UnicodeWidthStr;

use super::MAZE;
use crate::call::Call;

fn shown(puzzle: &str, flags: &str) -> String {
    let output = Call::run(puzzle).arg("--show").args(flags).output();
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

#[track_caller]
fn draws(puzzle: &str, expected: &str) {
    let drawn = shown(puzzle, "");
    assert!(drawn.contains(expected), "the picture is\n{drawn}\nwithout\n{expected}");
    assert_eq!(drawn, shown(puzzle, "--engine reference"));
}

#[test]
fn the_route_is_the_first_by_the_order_of_the_moves() {
    let open = |moves| format!("grid blank(2, 2) start (0, 0) goal (1, 1) moves {moves} find shortest");
    draws(&open("right, down"), "2\nfind shortest → 2\nthe path: 2 steps\n0 1\n. 2\n");
    draws(&open("down, right"), "0 .\n1 2\n");
}

#[test]
fn the_route_is_the_printed_one_under_every_strategy() {
    let puzzle = "grid blank(9, 9) start (0, 0) goal (8, 8) moves orthogonal cost 1 + (next.row * next.col) % 3
                  estimate manhattan(here, (8, 8)) find shortest";
    for strategy in ["dijkstra", "astar", "idastar"] {
        let flags = format!("--strategy {strategy}");
        let printed = Call::run(format!("{puzzle} as trail(here)")).args(&flags).output().stdout;
        let drawn = shown(puzzle, &flags);
        let rows: Vec<Vec<_>> = drawn.lines().skip(3).map(|row| row.split_whitespace().collect()).collect();
        assert!(printed.split_whitespace().count() >= 17);
        for (step, cell) in printed.split_whitespace().enumerate() {
            let [row, col] = [1, 3].map(|at| usize::from(cell.as_bytes()[at] - b'0'));
            assert_eq!(rows[row][col], step.to_string(), "{strategy}\n{drawn}");
        }
    }
}

#[test]
fn steps_are_told_from_tiles_that_are_digits() {
    draws(
        "grid \"19\\n11\" start (0, 0) goal (1, 1) moves orthogonal cost digit(board[next]) find shortest",
        "[0] 9\n[1][2]\n",
    );
}

#[test]
fn the_best_cell_is_the_least_of_the_best() {
    draws("grid blank(1, 5) start (0, 2) moves orthogonal find max distance", "the best is (0,0)\n[2] 1  0  1  2\n");
}

#[test]
fn regions_have_the_numbers_of_region() {
    draws("grid \".#.\\n.##\\n#..\" blocked '#' moves orthogonal find regions", "0 # 1\n0 # #\n# 2 2\n");
}

#[test]
fn distances_leave_out_what_else_fills() {
    draws("grid \"..#.\" start (0, 0) blocked '#' moves orthogonal find distances else 7", "0 1 # .\n");
    draws("state x: 0..5 = 1 moves 2 * x find distances", "each x from 0 to 4, 5 a row\n. 0 1 . 2\n");
}

#[test]
fn a_survey_shows_the_states_that_count() {
    draws("grid blank(1, 5) start (0, 0) moves right find count where here.col != 1 within 3", "0 . 2 3 .\n");
    draws("state x: 0..9 = 4 moves x - 1, x + 1 find count within 1", "       1  x = 3                 2 ██████");
}

#[test]
fn counted_paths_show_the_first_and_where_the_shortest_run() {
    let puzzle = "grid blank(2, 3) start (0, 0) goal (1, 1) moves orthogonal find";
    draws(&format!("{puzzle} shortest paths"), "0 1 .\n1 2 .\none of the paths: 2 steps\n0 1 .\n. 2 .\n");
    draws(&format!("{puzzle} paths"), "one of the paths: 4 steps\n0 1 2\n. 4 3\n");
}

#[test]
fn no_solution_shows_what_was_reached() {
    let expected = "no solution\nfind shortest → nothing found\nthe distance of each cell that is reached\n0 1 # G\n\n";
    Call::run(MAZE).arg("--show").stdin("S.#G").stdout(expected);
}

#[test]
fn layers_stand_side_by_side() {
    let puzzle = "grid blank(2, 1, 2) start (0, 0, 0) goal (1, 0, 1) moves orthogonal3 find shortest";
    draws(puzzle, "layer 0   layer 1\n0 1       . 2\n");
}

#[test]
fn pieces_are_drawn_on_the_board() {
    let puzzle =
        "grid blank(1, 3) state box: cell = (0, 0) move push { box += right } goal box == (0, 1) find shortest";
    draws(puzzle, "0. start   1. push\n■ . .      . ■ .\n");
}

#[test]
fn a_tile_that_only_places_pieces_does_not_stay_behind() {
    let push = "state box: cell = first(cells('$')) move push { box += right } goal box == (0, 1) find shortest";
    draws(&format!("grid \"$.x\" {push}"), "■ . x      . ■ x\n");
    draws(&format!("grid \"$.$\" {push}"), "■ . $      $ ■ $\n");
}

#[test]
fn wide_combining_and_control_tiles_keep_their_columns() {
    let puzzle = "grid \"S墙\u{301}\u{1b}\\n..🐄G\" start 'S' goal 'G' blocked '墙' moves down, right find shortest";
    draws(puzzle, " 0 墙  ◌\u{301}  ␛\n 1  2  3  4\n");
}

#[test]
fn a_label_cannot_reach_the_terminal_or_spoil_the_result() {
    draws("state x: 0..2 = 0 moves x + 1 label \"\u{1b}[2J\\n\" goal x == 1 find shortest", "   1  ␛[2J␊  1\n");
    draws("state x: 0..2 = 0 moves x + 1 label 1 / x goal x == 1 find shortest", "   1  x + 1  1\n");
}

#[test]
fn a_large_board_is_cropped_to_the_route_or_else_scaled() {
    let walk = |goal| format!("grid blank(400, 400) start (200, 200) goal {goal} moves orthogonal find shortest");
    assert!(
        shown(&walk("(200, 202)"), "")
            .contains(". . 0 1 2 . .\n. . . . . . .\n. . . . . . .\nrows 198..203 of 400, columns 198..205 of 400\n")
    );
    for cols in [20, 77] {
        let drawn = Call::run(walk("(0, 0)")).arg("--show").env("COLUMNS", &cols.to_string()).output().stdout;
        let board: Vec<_> = drawn.lines().skip(3).take_while(|line| !line.starts_with("rows")).collect();
        assert!(board[0].starts_with('9') && board.iter().all(|line| line.width() <= cols), "{drawn}");
        assert!(drawn.contains("cells\na digit is a tenth of the path\n"), "{drawn}");
    }
}

#[test]
fn a_long_path_loses_its_middle() {
    let drawn = shown("state x: int = 0 moves x + 1 goal x == 1000 find shortest", "");
    assert!(drawn.contains(" 100  x + 1       100\n      … 880 more\n 981  x + 1       981\n"), "{drawn}");
    assert!(drawn.ends_with("1000  x + 1       1000\n\n"));
}

#[test]
fn a_shading_says_where_it_stops() {
    let drawn = shown("grid blank(1, 9) start (0, 0) moves right find count", "--max-observed 3");
    assert!(drawn.starts_with("9\n") && drawn.contains("0 1 2 . . . . . .\nOnly 3 states are drawn"), "{drawn}");
}

#[test]
fn the_first_twelve_searches_are_drawn_on_any_number_of_threads() {
    let call = |threads| {
        let puzzle = "input repeat { n: int } state x: 0..99 = 0 moves x + 1 goal x == n find shortest";
        Call::run(puzzle)
            .args("--show --threads")
            .arg(threads)
            .stdin("1 ".repeat(50))
            .output()
            .mentions("leaves out 38")
    };
    let drawn = call("4").stdout;
    assert!(drawn.contains("case 12:") && !drawn.contains("case 13:"));
    assert_eq!(drawn, call("1").stdout);
}

#[test]
fn a_print_shows_its_searches_and_a_find_only_itself() {
    let rules = "grid blank(1, 9) moves right";
    let drawn = shown(&format!("{rules} print sum((find count from c) for c in cells())"), "");
    assert_eq!(drawn.matches("find count →").count(), 4);
    let drawn = shown(&format!("{rules} let n = find count from (0, 7) find shortest from (0, 0) to (0, n)"), "");
    assert!(drawn.contains("0 1 2 . ") && !drawn.contains("find count"), "{drawn}");
}

#[test]
fn colour_adds_nothing_that_the_characters_lack() {
    let call = |colour| Call::run(MAZE).args("--show --color").arg(colour).stdin("S#G\n...").output().stdout;
    let (coloured, plain) = (call("always"), call("never"));
    assert!(coloured.contains("\u{1b}[48;5;"));
    let stripped = anstream::adapter::strip_str(&coloured).to_string();
    assert!(stripped.lines().map(str::trim_end).eq(plain.lines()));
}

#[test]
fn it_does_not_go_with_json() {
    assert_eq!(Call::run("print 1").args("--show --json").output().json()[0]["code"], "bad-call");
}
