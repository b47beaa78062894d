//! Parses and checks any text. What passes is run for a moment, since the later stages trust the checker.
#![no_main]

use std::time::Duration;

use libfuzzer_sys::{Corpus, fuzz_target};
use puzzle::Puzzle;
use puzzle_fuzz::{drawn, limited};

/// `use` finds the files of this folder.
const NAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../language/parts/fuzzed.puzzle");
const INPUT: &str = "2 3\n1 0 2\n0 1 1\n";

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let text = String::from_utf8_lossy(bytes);
    if may_leave_the_folder(&text) {
        return Corpus::Reject;
    }
    let diagnostics = match Puzzle::from_text(NAME, &text) {
        Ok(puzzle) => {
            let ran = puzzle.run(INPUT.as_bytes(), &limited(Duration::from_millis(5)));
            [puzzle.warnings(), &ran.map_or_else(|error| vec![error], |solution| solution.warnings().to_vec())].concat()
        }
        Err(errors) => errors.to_vec(),
    };
    diagnostics.iter().for_each(|diagnostic| drop(drawn(diagnostic)));
    Corpus::Keep
});

/// Whether the word `use` comes before a slash.
fn may_leave_the_folder(text: &str) -> bool {
    let is_inside_a_word = |place: usize| text[..place].ends_with(|c: char| c.is_ascii_lowercase());
    text.match_indices("use").any(|(place, _)| !is_inside_a_word(place) && text[place..].contains('/'))
}
