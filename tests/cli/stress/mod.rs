//! `puzzle stress`, on the solutions and the planted bugs of `student.rs`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::call::{Call, Output, project};

static STUDENT: LazyLock<PathBuf> = LazyLock::new(|| {
    let program =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("student").with_extension(std::env::consts::EXE_EXTENSION);
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    rustc.args(["--edition=2024", "-Copt-level=1", "-o"]).arg(&program).arg(project("tests/cli/stress/student.rs"));
    assert!(rustc.status().expect("rustc starts").success());
    program
});

const ROADS: &str = r#"
input { n, m: int, roads: [[int; 3]; m] }
state town: 1..=n = 1
moves r[1] for r in roads if r[0] == town cost r[2]
find shortest to town == n
example "3 4\n1 2 6\n1 3 20\n2 3 3\n3 1 9" => "9"
"#;

fn stress(puzzle: &str, flags: &str, student: &str) -> Call {
    Call::new("stress a.puzzle").file("a.puzzle", puzzle).args(flags).arg("--").arg(&*STUDENT).args(student)
}

fn founding(name: &str, flags: &str, bug: &str) -> Output {
    let puzzle = fs::read_to_string(project(&format!("puzzles/{name}.puzzle"))).expect("a puzzle");
    let settings = if name == "bomberman" { "--set show_cell=false" } else { "" };
    stress(&puzzle, &format!("{flags} {settings} --time-limit 60 --timeout 60"), &format!("{name} {bug}")).output()
}

/// The input that a failed test saved.
#[track_caller]
fn saved(output: &Output) -> String {
    assert_eq!(output.status, 1, "{}{}", output.stdout, output.stderr);
    let input = fs::read_to_string(output.folder.path().join("failing.txt")).expect("the input is saved");
    assert!(output.stdout.contains(&format!("input:\n{input}")), "{}", output.stdout);
    input
}

#[test]
fn a_list_in_brackets_gets_commas_though_its_example_has_one_item() {
    let puzzle = "input { q: [cell] }  print len(q)  example \"[[0,1]]\" => \"1\"";
    // It counts the lists that a comma precedes.
    let counter = "input { s: line }  print 1 + count(s[i..i + 3] == \"],[\" for i in 0..len(s) - 2)";
    let call = Call::new("stress a.puzzle --tries 20 --").arg(env!("CARGO_BIN_EXE_puzzle")).args("run b.puzzle -");
    let output = call.file("a.puzzle", puzzle).file("b.puzzle", counter).output();
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
}

#[test]
fn each_bug_on_a_grid_is_found_and_shrunk_to_a_few_cells() {
    let bugs = [
        ("bomberman", "skips-start", 12),
        ("bomberman", "goes-anywhere", 20),
        ("cell-count", "joins-diagonals", 4),
        ("knight-cow", "swaps-size", 12),
        ("knight-cow", "lacks-a-jump", 12),
    ];
    for (name, bug, most_cells) in bugs {
        for seed in 1..=2 {
            let input = saved(&founding(name, &format!("--seed {seed} --save failing.txt"), bug));
            let cells: usize = input.lines().skip(1).map(str::len).sum();
            assert!(cells <= most_cells, "{bug}, seed {seed}:\n{input}");
        }
    }
}

#[test]
fn each_bug_of_the_cow_is_found_and_shrunk_to_small_numbers() {
    let input = saved(&founding("catch-that-cow", "--save failing.txt", "stops-at-k"));
    assert!(input.lines().count() == 1 && input.split_whitespace().all(|n| n.len() <= 2), "{input}");
    assert_eq!(saved(&founding("catch-that-cow", "--save failing.txt", "reads-one-case")), "0 0\n0 0\n");
}

#[test]
fn right_solutions_pass() {
    for name in ["bomberman", "cell-count", "knight-cow", "catch-that-cow"] {
        let output = founding(name, "--tries 80", "");
        let expected = "ok   the program agrees with the puzzle on 80 inputs\n";
        assert_eq!((output.status, output.stdout.as_str()), (0, expected), "{name}: {}", output.stderr);
    }
}

#[test]
fn the_ends_of_a_road_stay_among_the_towns() {
    assert_eq!(stress(ROADS, "--tries 120", "roads").output().status, 0);
    let input = saved(&stress(ROADS, "--save failing.txt", "roads keeps-last-road").output());
    assert!(input.starts_with("2 2\n1 2 ") && input.lines().count() == 3, "{input}");
}

#[test]
fn the_report_has_both_outputs_and_the_picture() {
    let report = founding("knight-cow", "", "lacks-a-jump").stdout;
    let (outputs, picture) = report.split_once("the program's output:\n-1\n").expect(&report);
    assert!(outputs.contains("the puzzle's output:\n") && picture.contains("find shortest"), "{report}");
}

const NOTHING: &str = "input { n: 0..=50 }  print \"\"";

#[test]
fn a_crash_a_hang_and_endless_output_are_failures() {
    let crash = stress(NOTHING, "--save failing.txt", "crash").output();
    assert!(saved(&crash) == "7\n" && crash.stdout.contains("too many"), "{}", crash.stdout);
    let hang = stress(&NOTHING.replace("50", "1"), "--save failing.txt --time-limit 1", "hang").output();
    assert!(saved(&hang) == "1\n" && hang.stdout.contains("still running after 1 s"), "{}", hang.stdout);
    let flood = stress(&NOTHING.replace("50", "0"), "--time-limit 60", "flood").output();
    assert!(flood.status == 1 && flood.stdout.contains("more than 16 MB") && flood.stdout.len() < 20_000);
}

#[test]
fn a_generator_is_given_seeds_and_its_input_is_shrunk() {
    let puzzle = fs::read_to_string(project("puzzles/catch-that-cow.puzzle")).expect("a puzzle");
    let with = |generator: &str| {
        let call = Call::new("stress a.puzzle --seed 20 --save failing.txt --gen").file("a.puzzle", &puzzle);
        call.arg(format!("'{}' {generator}", STUDENT.display()))
            .arg("--")
            .arg(&*STUDENT)
            .args("catch-that-cow stops-at-k")
    };
    assert!(saved(&with("generate").output()).len() <= "10 20\n".len());
    with("absent").fails(2, "bad-call").mentions("the generator failed").mentions("seed 20");
}

#[test]
fn unusable_inputs_are_explained() {
    let unsolvable = "input { n: 1..=9 }  state x: 0..=9 = 0  moves x  goal x == n  find shortest";
    stress(unsolvable, "", "crash").fails(2, "bad-call").mentions("no solution").mentions("`else`");
    assert_eq!(stress(&format!("{unsolvable} else \"\""), "", "crash").output().status, 1);
    let faulty = stress("input { n: 1..=5 }  print 1 / (n - n)", "", "crash").output();
    assert_eq!(faulty.mentions("division-by-zero").mentions("nothing was tested").status, 2);
}

#[test]
fn what_cannot_be_tested_is_refused() {
    stress("print 1", "", "crash").fails(2, "bad-call").mentions("reads no input");
    stress("input { g: grid }  print g", "", "crash").fails(2, "bad-call").mentions("no example");
    Call::new("stress a.puzzle -- ./absent").file("a.puzzle", NOTHING).fails(2, "bad-call").mentions("./absent");
    stress(NOTHING, "--save old.txt", "crash").file("old.txt", "mine").fails(2, "unwritable-file");
}

/// The inputs that a program is given, each followed by a line `=`.
#[cfg(unix)]
fn inputs(format: &str, example: &str) -> Vec<String> {
    let puzzle = format!("input {format}  print \"\"  example \"\"\"\n{example}\n\"\"\" => \"\"");
    let call = Call::new("stress a.puzzle --tries 30 -- sh -c").arg("cat >> all; echo = >> all");
    let output = call.file("a.puzzle", puzzle).output();
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
    let all = fs::read_to_string(output.folder.path().join("all")).expect("some input");
    all.split_terminator("=\n").map(String::from).collect()
}

#[cfg(unix)]
#[test]
fn inputs_are_laid_out_as_the_examples_are() {
    for input in inputs("{ g: grid, k: int }", "[[\"1\",\"0\"],[\"0\",\"1\"]]\n3") {
        let (grid, k) = input.split_once('\n').expect("two lines");
        assert!(serde_json::from_str::<Vec<Vec<String>>>(grid).is_ok() && k.trim().parse::<u8>().is_ok(), "{input}");
    }
    for input in inputs("repeat until r == 0 { r, c: int, g: grid(r, c) }", "2 2\n. #\n# .\n0 0") {
        assert!(input.ends_with("\n0 0\n") && !input.contains(".#") && !input.contains(".."), "{input}");
    }
    for input in inputs("counted { n: int, arcs: [{ a: int, _: word, b: int }; n] }", "1\n2\n1 -> 2\n2 -> 1") {
        assert!(input.lines().all(|line| line.parse::<u8>().is_ok() || line.contains(" -> ")), "{input}");
    }
}

#[cfg(unix)]
#[test]
fn inputs_keep_what_the_examples_have_in_common() {
    for input in inputs("{ g: grid }", "#####\n#S..#\n#.#G#\n#####") {
        let is_walled = |row: &str| row.starts_with('#') && row.ends_with('#');
        assert!(input.lines().all(is_walled) && input.matches(['S', 'G']).count() == 2, "{input}");
    }
    for input in inputs("{ n: int, order: [int] }", "5\n3 1 2 5 4") {
        let mut numbers: Vec<usize> = input.split_whitespace().map(|n| n.parse().expect("a number")).collect();
        numbers[1..].sort();
        assert!(numbers[1..].iter().copied().eq(1..=numbers[0]), "{input}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_is_left_running() {
    let call = Call::new("stress a.puzzle --tries 1 -- sh -c").arg("sleep 100 & echo $! > pid");
    let output = call.file("a.puzzle", NOTHING).output();
    let pid = fs::read_to_string(output.folder.path().join("pid")).expect("the program ran");
    let status = fs::read_to_string(format!("/proc/{}/status", pid.trim())).unwrap_or_default();
    assert!(status.is_empty() || status.contains("zombie") || status.contains("(dead)"), "{status}");
}
