//! Users' text made fit for a terminal: of bounded length, and with nothing in it that the terminal would obey.

use std::borrow::Cow;

/// The character itself or, if it could move the cursor or reorder a line, a visible stand-in. A tab stays.
pub fn harmless(c: char) -> char {
    const PICTURE_OF_NUL: u32 = 0x2400;
    match c {
        '\t' => c,
        '\0'..='\x1f' => char::from_u32(PICTURE_OF_NUL + u32::from(c)).expect("each of these has a picture"),
        '\x7f' => '␡',
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

/// A text with each character made harmless, but for its line breaks.
pub fn shown(text: &str) -> String {
    text.chars().map(|c| if c == '\n' { c } else { harmless(c) }).collect()
}

/// The text or, if it has more than `length` characters, its two ends.
pub fn cropped(text: &str, length: usize) -> Cow<'_, str> {
    if text.chars().nth(length).is_none() {
        return text.into();
    }
    let offset = |found: Option<(usize, char)>| found.map_or(0, |(offset, _)| offset);
    let head = offset(text.char_indices().nth(length / 2));
    let tail = offset(text.char_indices().nth_back(length / 4));
    format!("{}…{}", &text[..head], &text[tail..]).into()
}

/// The start of a text in backticks: at most `length` characters of its first line.
pub fn in_backticks(text: &str, length: usize) -> String {
    let start: String = text.lines().next().unwrap_or_default().chars().take(length).collect();
    format!("`{start}{}`", if start.len() < text.len() { "…" } else { "" })
}
