//! Reads any bytes by some format, whole and then a byte at a time, and demands the same of both. The last three bytes
//! choose the format, so any input file is a seed.
#![no_main]

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::Duration;

use libfuzzer_sys::fuzz_target;
use puzzle::{Event, Puzzle};
use puzzle_fuzz::{drawn, limited};

/// Each opens the statement, and gives the sizes `r` and `c`.
const OPENINGS: [&str; 11] = [
    "input { r, c: int,",
    "input repeat { r, c: int,",
    "input repeat until r == 0 { r, c: int,",
    "input counted { r: 0..9, \"x\", c: int,",
    "let r = 2  let c = 3  input {",
    "let r = 2  let c = 1  input repeat {",
    "let r = 0  let c = 2  input repeat {",
    "let r = 1  let c = 2  input counted {",
    "input skip \";\", \"c \" repeat { r, c: int,",
    "input { r, c: int } then repeat {",
    "let r = 2  let c = 2  input skip \"#\" { _: line } then counted {",
];

/// `@` stands for the field's name.
const FIELDS: [&str; 44] = [
    "@: int",
    "@: -r..=c",
    "@: cell",
    "@: cell xy from 1",
    "@: char",
    "@: word",
    "@: line",
    "@: [int; r]",
    "@: [[char; c]; r]",
    "@: [line; r]",
    "@: [int]",
    "@: [word]",
    "@: [[line; r]]",
    "@: grid",
    "@: grid of int",
    "@: grid ragged",
    "@: grid(r, c)",
    "@: grid(r, c) of int",
    "@: grid(r, c) ragged",
    "@: grid(2, r, c)",
    "@: [grid]",
    "@: [grid(r, c)]",
    "\"Case #\", @: int, \":\"",
    "_: line, _: grid, \",\", @: char",
    "@: real",
    "@: [real; r]",
    "@: [[int]]",
    "@: [[int]; r]",
    "@: [[word]]",
    "@: [[[char]]]",
    "@: [cell]",
    "@: [int until blank]",
    "@: [[line until blank]]",
    "@: [{ \"a\", from, to: int }; r]",
    "@: [{ name: word, k: 0..=3, marks: [int; k], rest: [word] }]",
    "@: { _: word, g: grid, xs: [cell] }",
    "@: grid else '.'",
    "@: grid of int else 0",
    "@: grid(r, c) of int else 0",
    "@: grid(r, c) ragged else '.'",
    "@: grid of \"#.01\"",
    "@: grid ragged of \"#@$. \" else ' '",
    "@: grid(r, c) of \"#.,\"",
    "@: [grid of \"#.\"]",
];

fuzz_target!(|bytes: &[u8]| {
    let Some((input, &choice)) = bytes.split_last_chunk() else { return };
    let puzzle = puzzle(choice);
    if let Some(whole) = transcript(puzzle, input)
        && let Some(trickled) = transcript(puzzle, Trickle(input))
    {
        assert_eq!(whole, trickled, "{}", format(choice));
    }
});

fn format([opening, first, second]: [u8; 3]) -> String {
    let field = |choice: u8, name| FIELDS[usize::from(choice) % FIELDS.len()].replace('@', name);
    let opening = OPENINGS[usize::from(opening) % OPENINGS.len()];
    format!("{opening} {}, {} }}  print a  print b", field(first, "a"), field(second, "b"))
}

/// Each is loaded once, or the parser would take most of the time.
fn puzzle(choice: [u8; 3]) -> &'static Puzzle {
    static LOADED: [[[OnceLock<Puzzle>; FIELDS.len()]; FIELDS.len()]; OPENINGS.len()] =
        [const { [const { [const { OnceLock::new() }; _] }; _] }; _];
    let [opening, first, second] = choice.map(usize::from);
    LOADED[opening % OPENINGS.len()][first % FIELDS.len()][second % FIELDS.len()]
        .get_or_init(|| Puzzle::from_text("format", &format(choice)).expect("each format is valid"))
}

/// All that a run says, unless it reaches a limit.
fn transcript(puzzle: &Puzzle, input: impl Read) -> Option<Vec<String>> {
    let mut said = Vec::new();
    let ended = puzzle.stream(input, &limited(Duration::from_millis(20)), |event| {
        match event {
            Event::Outcome(outcome) => said.push(outcome.text().to_owned()),
            Event::Warning(warning) => said.push(drawn(&warning)),
            _ => {}
        }
        ControlFlow::Continue(())
    });
    match ended {
        Err(error) if error.is_limit() => return None,
        Err(error) => said.push(drawn(&error)),
        Ok(()) => {}
    }
    Some(said)
}

struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}
