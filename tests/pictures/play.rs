//! `puzzle play`, as a checker of solutions and as a game.

use super::MAZE;
use crate::call::{Call, MAIN};

fn play(puzzle: &str, moves: &str) -> Call {
    Call::new("play").arg(MAIN).file(MAIN, puzzle).stdin(moves)
}

fn maze(moves: &str) -> Call {
    play(MAZE, moves).file("maze.txt", "S#G\n...").arg("maze.txt")
}

#[test]
fn moves_that_reach_a_goal_are_a_solution() {
    maze("\u{feff}down\r\n right \r\n\r\nright\r\nup").stdout("solved in 4 moves\n");
    maze("down\n").says(1, "not solved: there is no goal after 1 move\n  in the state here = (1,0)\n", "");
}

#[test]
fn the_first_illegal_move_comes_with_the_line_that_forbids_it() {
    let expected =
        "illegal move 3: `up` is cancelled by terrain\n  main.puzzle:4  blocked '#'\n  in the state here = (1,1)\n";
    maze("down\nright\nup\nleft\n").says(1, expected, "");
    let expected =
        "illegal move 1: no rule has a move `dwon` here\n  did you mean `down`?\n  in the state here = (0,0)\n";
    maze("dwon\n").says(1, expected, "");
    let expected = "illegal move 5: `down` comes after a goal, where a path ends\n  in the state here = (0,2)\n";
    maze("down\nright\nright\nup\ndown").says(1, expected, "");
}

#[test]
fn every_start_and_every_move_of_a_label_is_tried() {
    let puzzle = "state x: 0..99 = each [1, 5] moves x + 1, 2 * x label \"go\" cost 3 goal x == 11 find shortest";
    play(puzzle, "go\ngo\n").stdout("solved in 2 moves, at a cost of 6\n");
}

#[test]
fn the_clauses_of_the_search_hold() {
    let puzzle =
        "state x: 0..9 = 0 moves x + 1, x + 2 goal x == 8\nfind shortest to x == 3 with x = 1 within 1\nfind any";
    play(puzzle, "x + 2").stdout("solved in 1 move\n");
    assert!(play(puzzle, "x + 1\nx + 1").output().stdout.contains("cancelled by `within`\n  main.puzzle:2"));
}

#[test]
fn regions_are_played_from_any_open_cell() {
    let said = play("grid \"#..\" blocked '#' moves left find regions", "2\nhint").arg("--interactive").output().stdout;
    assert!(
        said.contains("#2  start  here = (0,2)") && said.contains("# . ●") && said.contains("has no goal"),
        "{said}"
    );
}

#[test]
fn several_inputs_are_read_as_run_reads_them() {
    let puzzle = "input { xs: [line] } state x: 0..9 = 0 move m { x += 1 } goal x == len(xs) find shortest";
    play(puzzle, "m\nm\nm").file("a", "1\n2\n").file("b", "3").args("a b").stdout("solved in 3 moves\n");
}

#[test]
fn a_hint_takes_negative_costs_where_the_search_does() {
    let puzzle = "state x: 0..4 = 0  goal x == 3  find shortest using bellman
                  move direct if x == 0 { x = 3 }  move detour if x == 0 cost 5 { x = 1 }
                  move refund if x == 1 cost -10 { x = 3 }";
    let said = play(puzzle, "hint").arg("--interactive").output().stdout;
    assert!(said.contains("Try `detour`: a goal is -5 away."), "{said}");
    play(puzzle, "detour\nrefund").stdout("solved in 2 moves, at a cost of -5\n");
}

#[test]
fn a_case_is_chosen_by_number() {
    let puzzle =
        "input repeat { n: int } state x: 0..9 = 0 moves x + 1 goal x == n find shortest example \"2 1\" => \"\"";
    assert_eq!(play(puzzle, "x + 1").output().mentions("first example").status, 1);
    play(puzzle, "x + 1").args("--example 1 --case 2").stdout("solved in 1 move\n");
    play(puzzle, "").args("--example 1 --case 3").fails(2, "bad-call").mentions("has 2 cases");
}

#[test]
fn what_cannot_be_played_is_a_mistake() {
    play(MAZE, "S.G").fails(2, "bad-call");
    play(MAZE, "S.G").arg("-").fails(2, "bad-call");
    play("grid \"..\" moves right print sum((find count from c) for c in cells())", "").fails(2, "incomplete-search");
    play("state x: 0..2 = 0 blocked x == 0 moves 1 goal x == 1 find any", "").fails(2, "bad-start");
}

#[test]
fn a_player_moves_undoes_and_asks_for_hints() {
    let said =
        maze("undo\nright\nhint\n#1\nright\nu\nh\nright\n1\n1\nhint\nq\ndown\n").arg("--interactive").output().stdout;
    let mut rest = said.as_str();
    for words in [
        "after 0 moves\n● # G\n. . .\n  #1  down  here = (1,0)\n",
        "nothing to undo",
        "`right` is cancelled by terrain",
        "Try `down`: a goal is 4 away.",
        "after 2 moves\nS # G\n. ● .\n",
        "after 1 move\n",
        "Try `right`: a goal is 3 away.",
        "solved in 4 moves\n",
        "This is a goal.",
    ] {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("`{words}` is not in turn in\n{said}")).1;
    }
    assert!(rest.ends_with("> q\n"), "{rest}");
}

#[test]
fn a_move_is_named_by_its_landing_cell_or_its_direction() {
    let said = |puzzle, moves| play(puzzle, moves).arg("--interactive").output().stdout;
    let knight = "grid blank(4, 5) start (1, 1) goal (1, 1) + (0, 2) moves knight find shortest";
    assert!(said(knight, "3,2\n1 3\n").contains("solved in 2 moves"));
    assert!(said(knight, "(+2,+1)\n(-2,1)\n").contains("solved in 2 moves"));
    assert!(said(knight, "0,0\n").contains("no rule has a move `(0,0)` here"));
    let rook = "grid blank(1, 4) start (0, 3) goal (0, 2) moves ride orthogonal find shortest";
    assert!(said(rook, "left\n").contains("solved in 1 move"));
    let two = "state n: 0..9 = 0 move push for i in 1..3, d in [left, right] { n = i } goal n == 8 find shortest";
    assert!(said(two, "left\n").contains("`left` could be #1 or #3"));
}

#[test]
fn a_game_is_restarted() {
    let said = maze("down\nright\nrestart\nr\n").arg("--interactive").output().stdout;
    assert_eq!((said.matches("after 0 moves").count(), said.matches("nothing to undo").count()), (2, 1), "{said}");
}

#[test]
fn a_hint_minds_what_has_been_spent_and_how_far_it_may_look() {
    let hint = |clause: &str, moves: &str, flags| {
        let puzzle = format!("state x: int = 0 moves x - 1, x + 1 goal x == 3 find shortest {clause}");
        play(&puzzle, &format!("{moves}hint\n")).arg("--interactive").args(flags).output().stdout
    };
    for within in ["within 4", "within 4 + 0 * x"] {
        assert!(hint(within, "", "").contains("Try `x + 1`"));
        assert!(hint(within, "x - 1\n", "").contains("No goal can be reached"));
    }
    assert!(hint("", "", "--max-observed 2").contains("No goal is among 2 states"));
}

#[test]
fn a_hint_gives_the_number_of_a_move_whose_label_is_shared() {
    let puzzle = "state x: 0..9 = 0  moves [x + 1, x + 4]  goal x == 8  find shortest";
    let output = Call::new("play a.puzzle --interactive").file("a.puzzle", puzzle).stdin("hint\n").output();
    assert!(output.stdout.contains("Try #2, `[x + 1, x + 4]`: a goal is 2 away."), "{}", output.stdout);
}
