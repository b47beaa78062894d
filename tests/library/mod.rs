//! The puzzles of `puzzles/`, which are built into the binary.

mod founding;

use std::fs;
use std::path::{Path, PathBuf};

use crate::call::{Call, project};

/// The files of a folder, at any depth.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("an entry").path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// The rule files, and the puzzles proper.
fn library() -> (Vec<PathBuf>, Vec<PathBuf>) {
    files_in(&project("puzzles")).into_iter().partition(|path| path.starts_with(project("puzzles/rules")))
}

fn text_of(path: &Path) -> String {
    fs::read_to_string(path).expect("a text file")
}

fn examples_in(path: &Path) -> usize {
    text_of(path).lines().filter(|line| line.starts_with("example ")).count()
}

#[test]
fn every_example_passes_on_both_engines() {
    let examples: usize = library().1.iter().map(|path| examples_in(path)).sum();
    for flags in ["", "--engine reference"] {
        let output = Call::new("test").arg(project("puzzles")).args(flags).output();
        assert!(output.stdout.ends_with(&format!("\n{examples} passed, 0 failed\n")), "{}", output.stdout);
        assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    }
}

#[cfg(feature = "jit")]
#[test]
fn no_example_falls_back_to_the_reference_evaluator() {
    for path in library().1 {
        for example in 1..=examples_in(&path) {
            Call::new(&format!("run --example {example}")).arg(&path).runs_compiled();
        }
    }
}

#[test]
fn every_strategy_finds_the_same_way_through_the_maze() {
    for strategy in ["bfs", "dijkstra", "astar", "idastar"] {
        let call = Call::new("run --example 1 --strategy").arg(strategy).arg(project("puzzles/mazes/maze.puzzle"));
        call.stdout("13\nDDDDRRRDRRRRU\n");
    }
}

#[test]
fn no_file_gets_a_warning() {
    let output = files_in(&project("puzzles")).iter().fold(Call::new("check --json"), Call::arg).output();
    assert_eq!((output.status, output.stdout.as_str()), (0, ""));
}

#[test]
fn every_puzzle_has_a_title_a_statement_and_an_example() {
    for path in library().1 {
        let text = text_of(&path);
        let has_opening =
            text.starts_with("puzzle \"") && text.lines().nth(2).is_some_and(|line| line.starts_with('#'));
        assert!(has_opening && examples_in(&path) > 0, "{}", path.display());
    }
}

#[test]
fn every_rule_file_is_used() {
    let (rules, puzzles) = library();
    let all_text: String = puzzles.iter().map(|path| text_of(path)).collect();
    for rule in rules {
        let statement = format!("use \"../rules/{}\"", rule.file_name().expect("a file").display());
        assert!(all_text.contains(&statement), "no puzzle has {statement}");
    }
}
