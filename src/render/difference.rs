//! How an output differs from the one that was expected, by a judge's rules: blanks at the end of a line and empty
//! lines at the end do not count.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::style::{BAD, GOOD};
use crate::diagnostic::{counted, harmless};
use crate::text::is_blank;

/// How many of the lines that differ are shown.
const MAX_LINES: usize = 3;
/// How many characters of a line are shown before the first that differs, and in all.
const SHOWN: (usize, usize) = (30, 80);

/// `None` if the two agree. Each line ends in a line break.
pub fn render(expected: &str, actual: &str) -> Option<String> {
    let (mut expected, mut actual) = (lines(expected), lines(actual));
    let pairs = std::iter::from_fn(|| Some((expected.next(), actual.next())).filter(|&pair| pair != (None, None)));
    let mut differing = (1..).zip(pairs).filter(|(_, (expected, actual))| expected != actual);
    let mut text = String::new();
    for (number, (expected, actual)) in differing.by_ref().take(MAX_LINES) {
        describe(number, expected, actual, &mut text).expect("a string takes any text");
    }
    if let more @ 1.. = differing.count() {
        text += &format!("  and {}\n", counted(more, "more line"));
    }
    (!text.is_empty()).then_some(text)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end_matches(is_blank).lines().map(|line| line.trim_end_matches(is_blank))
}

fn describe(number: usize, expected: Option<&str>, actual: Option<&str>, text: &mut String) -> std::fmt::Result {
    let both = expected.zip(actual);
    let same = both.map_or(0, |(a, b)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count());
    let skipped = same.saturating_sub(SHOWN.0);
    let window = |line: Option<&str>| match line {
        None => "(the end of the output)".to_owned(),
        Some("") => "(an empty line)".to_owned(),
        Some(line) => {
            part(line, skipped, SHOWN.1) + if line.chars().nth(skipped + SHOWN.1).is_some() { "…" } else { "" }
        }
    };
    writeln!(text, "  line {number}")?;
    writeln!(text, "    {GOOD}expected{GOOD:#}  {}", window(expected))?;
    writeln!(text, "    {BAD}got{BAD:#}       {}", window(actual))?;
    match actual.filter(|_| same > 0) {
        Some(line) => writeln!(text, "              {}^", " ".repeat(part(line, skipped, same - skipped).width())),
        None => Ok(()),
    }
}

fn part(line: &str, skipped: usize, length: usize) -> String {
    let visible = line.chars().skip(skipped).take(length).map(|c| if c == '\t' { '␉' } else { harmless(c) });
    (skipped > 0).then_some('…').into_iter().chain(visible).collect()
}
