//! Users' text on one line and in columns, measured in the cells of a terminal.

use unicode_width::UnicodeWidthStr;

use crate::diagnostic::{Span, cropped, harmless};

/// The most characters of a source line that are quoted.
const QUOTED_LINE: usize = 72;

/// A text of at most about `length` characters, which is one line in a terminal and is allowed in XML.
pub fn one_line(text: &str, length: usize) -> String {
    let visible = |c| match c {
        '\t' => '␉',
        '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => harmless(c),
    };
    cropped(text, length).chars().map(visible).collect()
}

/// Source text on one line, with each run of white space as one blank.
pub fn squeezed(text: &str) -> String {
    one_line(&text.split_whitespace().collect::<Vec<_>>().join(" "), QUOTED_LINE)
}

/// `maze.puzzle:5`.
pub fn place(span: &Span) -> String {
    format!("{}:{}", one_line(&span.source.name, QUOTED_LINE), span.line())
}

/// The source line on which a span starts.
pub fn source_line(span: &Span) -> String {
    let (before, after) = span.source.text.split_at(span.range.start);
    let (head, tail) = (before.rsplit('\n').next().unwrap_or(""), after.split('\n').next().unwrap_or(""));
    squeezed(&format!("{head}{tail}"))
}

/// The width of a text that may have colours.
pub fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
}

pub fn padded(text: &str, wanted: usize) -> String {
    format!("{text}{}", " ".repeat(wanted.saturating_sub(width(text))))
}

pub fn flush_right(text: &str, wanted: usize) -> String {
    format!("{}{text}", " ".repeat(wanted.saturating_sub(width(text))))
}

/// The width of each column.
pub fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    let column = |index: usize| rows.iter().filter_map(|row| row.get(index)).map(|text| width(text)).max();
    (0..).map_while(column).collect()
}

/// One line for each row, without a break. The columns of `numbers` are flush right.
pub fn aligned(rows: &[Vec<String>], numbers: &[usize]) -> Vec<String> {
    let widths = widths(rows);
    let cell = |(index, text): (usize, &String)| {
        if numbers.contains(&index) { flush_right(text, widths[index]) } else { padded(text, widths[index]) }
    };
    rows.iter()
        .map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned())
        .collect()
}
