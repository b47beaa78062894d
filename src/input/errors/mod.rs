//! The diagnostics for an input that does not fit its format. Only here is a line of the input made into a source.

mod grids;
mod numbers;

use std::ops::Range;
use std::sync::Arc;

pub use grids::*;
pub use numbers::*;

use super::scanner::Scanner;
use crate::diagnostic::{Code, Diagnostic, Source, Span, counted, in_backticks};
use crate::format::{Cases, Format};
use crate::program::{Field, Input};
use crate::text::{first_char, is_blank, run_length};
use crate::value::MAX_ITEMS;

/// How many bytes of a line are kept after the place of an error.
const CONTEXT: usize = 400;
/// How many characters of the input a message repeats.
const QUOTED: usize = 24;

const EARLIER_ENDS: &str =
    "in a record, as in `{ xs: [int] }`, it would end with its line, and `[int until blank]` ends at an empty line";

/// Adds the field that was being read, and its case unless it is in the header.
pub fn in_field(
    error: Diagnostic,
    input: &Input,
    field: &Field,
    case: Option<usize>,
    total: Option<usize>,
) -> Diagnostic {
    if error.is_limit() {
        let part = case.map_or("the header".to_owned(), |case| format!("the input of case {case}"));
        return error.with_note(format!("{part} was being read"));
    }
    let error = error.at(&field.span, "while reading this");
    match (case.filter(|_| input.cases != Cases::One), total) {
        (None, _) => error,
        (Some(case), Some(total)) => error.with_note(format!("in case {case} of the {total} that the input announces")),
        (Some(case), None) => error.with_note(format!("in case {case}")),
    }
}

/// Says how far a list had got, unless a list inside it already has.
#[cold]
pub fn in_list(error: Diagnostic, read: usize, length: usize) -> Diagnostic {
    if error.kind() == Code::InputEnded && error.notes().is_empty() {
        return error.with_note(format!("it has {read} of its {}", counted(length, "item")));
    }
    error
}

/// Says why a list that something should follow has not ended.
#[cold]
pub fn in_open_list(error: Diagnostic) -> Diagnostic {
    if error.kind() != Code::InputMismatch {
        return error;
    }
    error.with_note(format!("this list runs to the end of the input; {EARLIER_ENDS}"))
}

#[cold]
pub fn after_open_list(error: Diagnostic, list: &Span) -> Diagnostic {
    if error.is_limit() {
        return error;
    }
    error.at(list, "this list runs to the end of the input").with_help(format!("state its length; {EARLIER_ENDS}"))
}

#[cold]
pub fn used_up(list: &Span, field: &Span) -> Diagnostic {
    let warning = Diagnostic::new(Code::InputUsedUp, format!("no input is left for {}", quoted(field.text())));
    after_open_list(warning.at(field, "this is empty"), list)
}

pub fn in_count(error: Diagnostic, input: &Input) -> Diagnostic {
    if error.is_limit() { error } else { error.at(&input.span, "`counted` reads the number of cases first") }
}

#[cold]
pub fn ended(scanner: &Scanner, wanted: &str) -> Diagnostic {
    let (subject, end) = (subject(scanner), end_of_input(scanner));
    if scanner.lines.last_nonblank().is_none() {
        return Diagnostic::new(Code::InputEnded, format!("the input is empty, so {subject} cannot be read"))
            .at(&end, format!("{wanted} should stand here"))
            .with_help(scanner.budget.advice.empty_input);
    }
    Diagnostic::new(Code::InputEnded, format!("the input ends while {subject} is being read"))
        .at(&end, format!("{wanted} should follow"))
        .with_help(format!("add the rest of {subject} to the input, or change `input` to match the file"))
}

#[cold]
pub fn too_many_items(scanner: &Scanner) -> Diagnostic {
    let message = format!("{} would have more than {MAX_ITEMS} items, the most for a list", subject(scanner));
    at_last_line(Diagnostic::new(Code::TooLarge, message), scanner)
        .with_help("check the size that the input states, or read a case at a time with `input repeat`")
}

#[cold]
pub fn not_the_string(scanner: &Scanner, wanted: &str) -> Diagnostic {
    let place = here(scanner, scanner.column..scanner.column + run_length(scanner.rest(), |c| !is_blank(c)));
    let message = format!("the input should have {} here, but has {}", quoted(wanted), quoted(place.text()));
    let before = scanner.lines.line()[..scanner.column].trim_ascii_end();
    let help = if place.text().contains(wanted) || before.ends_with(wanted.trim().as_bytes()) {
        "a `word` runs up to white space, so one before this string would read it too; read one word, and `split` it"
    } else {
        "a string in `input` must stand in the file just so; to skip any word, write `_: word`"
    };
    Diagnostic::new(Code::InputMismatch, message).at(&place, format!("not {}", quoted(wanted))).with_help(help)
}

/// The item of a bracketed list that starts at this column, and has just been read, is not one character.
#[cold]
pub fn not_a_char(scanner: &Scanner, start: usize) -> Diagnostic {
    let place = here(scanner, start..scanner.column);
    let message = format!("{} needs one character, but the input has {}", subject(scanner), quoted(place.text()));
    Diagnostic::new(Code::InputMismatch, message).at(&place, "not a char").with_help("read such items as `word`")
}

#[cold]
pub fn bad_string(scanner: &Scanner) -> Diagnostic {
    Diagnostic::new(Code::InputMismatch, format!("a quoted word of {} cannot be read", subject(scanner)))
        .at(&here(scanner, scanner.column..scanner.lines.line().len()), "from this quote on")
        .with_help("close the quote on the same line; between double quotes, write a backslash twice, as JSON does")
}

/// The scanner is at a list's own `]`.
#[cold]
pub fn list_closed(scanner: &Scanner) -> Diagnostic {
    Diagnostic::new(Code::InputMismatch, format!("a list closes while {} still needs a value", subject(scanner)))
        .at(&here(scanner, scanner.column..scanner.column + 1), "closed too early")
        .with_help("add the missing value to the input, or change the lengths in `input` to match the file")
}

#[cold]
pub fn list_not_closed(scanner: &Scanner) -> Diagnostic {
    let length = run_length(scanner.rest(), |c| c != ',' && c != ']');
    Diagnostic::new(Code::InputMismatch, format!("a list of {} has more items than its length", subject(scanner)))
        .at(&here(scanner, scanner.column..scanner.column + length), "`]` should stand here")
        .with_help("delete the extra items, or leave the length out of the format, as in `[word]`")
}

/// An item of a list that ends with line `first` has been read from a later line too.
#[cold]
pub fn item_spans_lines(scanner: &Scanner, first: usize) -> Diagnostic {
    let (_, first) = scanner.lines.locate(first);
    Diagnostic::new(Code::InputRow, format!("line {first} ends in the middle of an item of {}", subject(scanner)))
        .at(&here(scanner, 0..scanner.column), "the item would take this too")
        .with_help("an inner list without a length ends with its line: complete the item there, or state a length")
}

/// The scanner is at two separators, between two numbers of a record.
#[cold]
pub fn empty_cell_in_record(scanner: &Scanner) -> Diagnostic {
    Diagnostic::new(Code::InputRow, format!("the cell for {} is empty", subject(scanner)))
        .at(&here(scanner, scanner.column..scanner.column + 2), "a number should stand between these")
        .with_help("fill the cell in, with 0 or -1 if it has no value")
}

/// A record that began after a comma in line `first` has been read from a later line too.
#[cold]
pub fn record_spans_rows(scanner: &Scanner, first: usize) -> Diagnostic {
    let (_, first) = scanner.lines.locate(first);
    Diagnostic::new(Code::InputRow, format!("line {first} ends in the middle of a record"))
        .at(&here(scanner, 0..scanner.column), "the record would take this too")
        .with_help(
            "look for an empty cell up to that line, or give the record a field for each column, `_` to drop one",
        )
}

#[cold]
pub fn undecoded(scanner: &Scanner, column: usize) -> Diagnostic {
    let width = first_char(&scanner.lines.line()[column..]).map_or(0, |(_, width)| width);
    let (_, number) = scanner.lines.locate(scanner.lines.number());
    Diagnostic::new(Code::NotText, format!("line {number} of the input is not UTF-8 text"))
        .at(&here(scanner, column..column + width), "this character cannot be told")
        .with_help("check that this is the file you meant, and save it as plain text in UTF-8")
}

#[cold]
pub fn left_over(scanner: &Scanner, input: &Input, cases: usize) -> Diagnostic {
    let ends_in_grid = matches!(input.fields.last().and_then(Field::format), Some(Format::Grid(_)));
    let help = match input.cases {
        Cases::One if ends_in_grid => {
            "if this is more of the grid, correct its size or delete the empty line in it; for several cases, write \
             `input repeat`"
        }
        Cases::One => "to solve every case in the file, write `input repeat`; to ignore the rest, add `_: [word]`",
        Cases::Repeat => "the cases had ended before it; delete it, or check the `until`",
        Cases::Counted => "check the number of cases at the top of the file",
    };
    Diagnostic::new(Code::InputLeftOver, format!("input is left over after {}", counted(cases, "case")))
        .at(&here(scanner, scanner.column..scanner.lines.line().len()), "not read, from here on")
        .with_help(help)
}

fn subject(scanner: &Scanner) -> String {
    scanner.field.map_or("the number of cases".to_owned(), |name| quoted(name.text()))
}

fn quoted(text: &str) -> String {
    in_backticks(text, QUOTED)
}

/// Points at the last line that held anything, which is where a size was most likely stated.
fn at_last_line(error: Diagnostic, scanner: &Scanner) -> Diagnostic {
    match scanner.lines.last_nonblank() {
        Some((number, line)) => error.at(&whole_line(scanner, number, line), "read up to here"),
        None => error,
    }
}

fn end_of_input(scanner: &Scanner) -> Span {
    let (number, line) = scanner.lines.last_nonblank().unwrap_or((1, b""));
    let end = line.trim_ascii_end().len();
    excerpt(scanner, number, line, end..end)
}

fn here(scanner: &Scanner, range: Range<usize>) -> Span {
    excerpt(scanner, scanner.lines.number(), scanner.lines.line(), range)
}

fn whole_line(scanner: &Scanner, number: usize, line: &[u8]) -> Span {
    excerpt(scanner, number, line, 0..line.len())
}

fn excerpt(scanner: &Scanner, number: usize, line: &[u8], range: Range<usize>) -> Span {
    let mut text = String::from_utf8_lossy(&line[..range.start]).into_owned();
    let start = text.len();
    text += &String::from_utf8_lossy(&line[range.clone()]);
    let end = text.len();
    text += &String::from_utf8_lossy(&line[range.end..line.len().min(range.end + CONTEXT)]);
    text.push('\n');
    let (name, first_line) = scanner.lines.locate(number);
    let source = Source { name: name.to_owned(), text, first_line, used_at: None };
    Span::new(&Arc::new(source), start..end)
}
