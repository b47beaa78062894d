//! Formats any text. Only white space may change, the result must parse, and a second pass must change nothing.
#![no_main]

use libfuzzer_sys::fuzz_target;
use puzzle::Puzzle;

fuzz_target!(|text: &str| {
    if let Some(formatted) = Puzzle::format(text) {
        // A Ctrl-Z at the end of a file is no part of its text.
        let ink = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\x1a', "");
        assert_eq!(ink(&formatted), ink(text));
        assert_eq!(Puzzle::format(&formatted), Some(formatted));
    }
});
