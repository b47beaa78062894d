//! The meaning of the language, on the default engine and on the reference evaluator.

use crate::call::{Call, project};

const ENGINES: [&str; 2] = ["", "--engine reference"];

#[test]
fn every_example_passes_on_each_engine() {
    for engine in ENGINES {
        let output = Call::new("test").arg(project("tests/language")).args(engine).output();
        assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
    }
}

#[cfg(feature = "jit")]
#[test]
fn text_that_is_made_from_the_state_compiles() {
    Call::new("run").arg(project("tests/language/text-of-the-state.puzzle")).runs_compiled();
}

/// A puzzle, and what its error must say.
const FAILURES: &[(&str, &[&str])] = &[
    ("state x: int = 2 ** 62\nmoves x + x\nfind count", &["overflow", "x = 4611686018427387904"]),
    ("state x: int = 1\nmoves x << 64\nfind count", &["overflow", "1 << 64"]),
    ("state x: int = 3\nmoves x << 62\nfind count", &["overflow", "3 << 62"]),
    ("state x: int = -2 ** 62 * 2\nmoves x / -1\nfind count", &["overflow", "-9223372036854775808 / -1"]),
    ("state x: int = -2 ** 62 * 2\nmoves -x\nfind count", &["overflow", "the negative of"]),
    ("state x: 0..9 = 2\nmoves x - 1 cost 6 / next\nfind shortest to x == 8", &["6 / 0 divides by zero", "x = 1"]),
    ("state x: 0..9 = 2\nmoves x - 1, 2 ** (x - 1)\nfind count", &["2 ** -1 has a negative exponent", "x = 0"]),
    ("state x: 0..9 = 0\nmoves x + 1, [4, 0][x]\nfind count", &["the index 4 is out of range", "[4, 0]", "x = 4"]),
    (
        "state xs: [0..9; 2] = [0, 0]\nmove set for i in 0..3 { xs[i] = 1 }\nfind count",
        &["the index 2 is out of range", "in the move `set`, with i = 2", "xs = [0, 0]"],
    ),
    (
        "grid \"S.\"\nstart 'S'\nmoves right if board[next + dir] == '.'\nfind count",
        &["the cell (0,2) is outside a grid of 1 row and 2 columns", "next = (0,1)", "here = (0,0)"],
    ),
    ("grid \"S1x\"\nstart 'S'\nmoves right cost digit(board[next])\nfind distances", &["'x' is not a digit", "(0,1)"]),
    ("state x: -9..9 = 1\nmoves x - 1 if int(\"-{x}\") < 9\nfind count", &["\"--1\" is not a number", "x = -1"]),
    ("state x: 0..9 = 1\nmoves x + 1 cost 2 - x\nfind distances", &["negative cost", "x = 3"]),
    ("state x: 0..9 = 0\nmoves x + 1 cost x\nfind shortest paths to x == 3", &["a cost of 0"]),
    ("state s: set of 0..3 = [1]\nmove drop { s -= min(s) }\nfind count", &["an empty list has no least item"]),
    ("state x: 0..3 = 3\nmoves x - 1\nfind count", &["outside-domain", "the first value of `x`, 3"]),
    ("state x: 0..9 = 0\nmoves x + 1\ngoal x == 2\nestimate 3 - x\nfind shortest", &["overestimate"]),
    ("grid blank(40, 40)\nstart (0, 0)\nmoves right, down\nfind paths to (39, 39)", &["overflow", "modulo"]),
    ("state x: 0..9 = 0\nmoves x + 1\nprint (find shortest to x < 0)", &["no-result", "else"]),
    ("let half(n) = 1 / n\nprint [half(n) for n in [1, 0]]", &["in the call `half(0)`"]),
    (
        "grid \"S.\"\nstart 'S'\nmoves right if [board][1][if here in [board][1] then here else (0, 0)] == '.'\nfind count",
        &["the index 1 is out of range"],
    ),
    ("print [0; 10 ** 12]", &["too-large"]),
];

#[test]
fn a_failure_names_its_values_and_its_state_alike_on_each_engine() {
    for (puzzle, wanted) in FAILURES {
        let [usual, reference] = ENGINES.map(|engine| Call::run(puzzle).args(engine).output());
        assert_eq!((usual.status, &usual.stderr), (2, &reference.stderr), "{puzzle}");
        wanted.iter().fold(usual, |output, words| output.mentions(words));
    }
}
