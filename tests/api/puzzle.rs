//! Loading and running a puzzle from Rust.

use std::io::empty;
use std::ops::ControlFlow;
use std::sync::Arc;

use miette::{GraphicalReportHandler, GraphicalTheme};
use puzzle::{Diagnostic, Diagnostics, Options, Outcome, Puzzle, Solution, Strategy, Value};

fn load(text: &str) -> Puzzle {
    Puzzle::from_text("test.puzzle", text).expect("the puzzle is sound")
}

fn texts(puzzle: &Puzzle) -> Vec<String> {
    let solution = puzzle.run(empty(), &Options::new()).expect("it runs");
    solution.outcomes().iter().map(|outcome| outcome.text().to_owned()).collect()
}

#[test]
fn answers_are_typed() {
    use Value::{Bool, Cell, Cell3, Char, Grid, Int, List, String, Table};
    let puzzle = load(
        "print [true]  print (1, 2)  print (1, 2, 3)  print \"ab\"  print blank(1, 1, 2)  print {'k': i for i in 0..2}",
    );
    let solution = puzzle.run(empty(), &Options::new()).expect("it runs");
    let answers: Vec<_> = solution.outcomes().iter().filter_map(Outcome::answer).cloned().collect();
    let (layers, table) = (vec![Grid(vec![vec![Char('.'); 2]])], vec![(Char('k'), List(vec![Int(0), Int(1)]))]);
    assert_eq!(
        answers,
        [List(vec![Bool(true)]), Cell(1, 2), Cell3(1, 2, 3), String("ab".into()), List(layers), Table(table)]
    );
}

#[test]
fn a_path_a_title_and_warnings_are_handed_over() {
    let puzzle = load(
        "puzzle \"Up\"  let idle = 1  input { n: int }  state x: 0..9 = n  moves x + 1  goal x == 2  find shortest as path",
    );
    assert_eq!((puzzle.title(), puzzle.warnings()[0].code()), (Some("Up"), "unused"));
    let solution = puzzle.run("1 2".as_bytes(), &Options::new()).expect("it runs");
    assert_eq!(solution.outcomes()[0].path(), Some(&["x + 1".to_owned()][..]));
    assert_eq!(solution.warnings()[0].code(), "input-left-over");
}

#[test]
fn a_file_finds_the_files_that_it_uses() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    std::fs::write(folder.path().join("a.puzzle"), "use \"b.puzzle\"\r\nprint b").expect("a new file");
    std::fs::write(folder.path().join("b.puzzle"), "let b = 7").expect("a new file");
    assert_eq!(texts(&Puzzle::from_path(folder.path().join("a.puzzle")).expect("it loads")), ["7"]);
    assert_eq!(Puzzle::from_path(folder.path()).expect_err("it is a folder")[0].code(), "unreadable-file");
}

#[test]
fn a_refused_setting_changes_nothing() {
    let mut puzzle = load("param a = 1  param b = 2  print a + b");
    for (name, value, is_taken) in
        [("a", "5", true), ("a", "10", true), ("b", "'x'", false), ("c", "1", false), ("b", "1 +", false)]
    {
        assert_eq!(puzzle.set(name, value).is_ok(), is_taken, "{name}={value}");
    }
    assert_eq!(texts(&puzzle), ["12"]);
}

#[test]
fn miette_draws_every_mistake_with_its_line() {
    let errors =
        Puzzle::from_text("test.puzzle", "print first_one\n\n\n\n\nprint second_one").expect_err("two mistakes");
    let mut drawn = String::new();
    GraphicalReportHandler::new_themed(GraphicalTheme::none()).render_report(&mut drawn, &errors).expect("it is drawn");
    for part in ["unknown-name", "[test.puzzle:1:7]", "1 | print first_one", "6 | print second_one", "help:"] {
        assert!(drawn.contains(part), "`{part}` is not in\n{drawn}");
    }
}

#[test]
fn the_options_reach_the_run() {
    let endless = load("state x: int = 0  moves x + 1  find count");
    let code = |options| endless.run(empty(), &options).expect_err("it cannot end").code();
    assert_eq!(code(Options::new().max_memory(1 << 20)), "memory-limit");
    assert_eq!(code(Options::new().interrupt(Arc::new(true.into()))), "interrupted");
    assert_eq!(code(Options::new().strategy(Strategy::Astar)), "bad-strategy");
}

#[test]
fn a_stream_ends_when_its_receiver_breaks() {
    let mut heard = 0;
    let ended = load("print 1  print 1 / 0").stream(empty(), &Options::new(), |_| {
        heard += 1;
        ControlFlow::Break(())
    });
    assert_eq!((ended, heard), (Ok(()), 1));
}

#[test]
fn a_small_stack_is_enough_for_the_deepest_puzzle() {
    let on_small_stack = || {
        let puzzle = load(&format!("print {}1{}{}", "abs(".repeat(190), " + 1".repeat(4_000), ")".repeat(190)));
        assert_eq!(texts(&puzzle), ["4001"]);
        let nested = load(&format!("print {}1{}", "[".repeat(100), "]".repeat(100)));
        assert_eq!(nested.run(empty(), &Options::new()).expect_err("it is too deep to hand over").code(), "too-deep");
    };
    let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(on_small_stack).expect("a thread");
    thread.join().expect("it ends well");
}

const _: () = {
    const fn crosses_threads<T: Send + Sync + 'static>() {}
    crosses_threads::<(Puzzle, Options, Solution, Diagnostic, Diagnostics)>();
};
