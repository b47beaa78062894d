//! What is said when the input does not fit its format. Only here is a line of the input made into a source.

use std::ops::Range;
use std::sync::Arc;

use super::scanner::{Scanner, parts_numbers};
use crate::diagnostic::{Code, Diagnostic, Source, Span, counted, in_backticks};
use crate::program::{Expr, ExprKind, Field, FieldKind, Input};
use crate::text::{UNDECODED, first_char, is_blank, run_length};
use crate::value::{MAX_ITEMS, MAX_TILES, Shape};
use crate::vocabulary::{Cases, Format};

/// How many bytes of a line are kept after the place of a mistake.
const CONTEXT: usize = 400;
/// How many characters of the input a message repeats.
const QUOTED: usize = 24;
const TITLE_HELP: &str = "if this line is a title, delete it, or skip it with `_: line` at the front of `input`";
const SIZE_HELP: &str = "if this line is the size, read it: `input { rows, cols: int, maze: grid(rows, cols) }`";

/// The size of a grid, as written in the format and as worked out.
pub struct Stated<'a> {
    pub size: &'a [Expr],
    pub shape: Shape,
}

/// Adds the field that was being read, and the case.
pub fn in_field(error: Diagnostic, input: &Input, field: &Field, case: usize, total: Option<usize>) -> Diagnostic {
    if error.is_limit() {
        return error.with_note(format!("the input of case {case} was being read"));
    }
    let error = error.at(&field.span, "while reading this");
    match (input.cases, total) {
        (Cases::One, _) => error,
        (_, Some(total)) => error.with_note(format!("in case {case} of the {total} that the input announces")),
        (_, None) => error.with_note(format!("in case {case}")),
    }
}

pub fn in_count(error: Diagnostic, input: &Input) -> Diagnostic {
    if error.is_limit() { error } else { error.at(&input.span, "`counted` reads the number of cases first") }
}

/// Says how far a list had got, unless a list inside it already has.
pub fn in_list(error: Diagnostic, read: usize, len: Option<usize>) -> Diagnostic {
    match len {
        Some(len) if error.kind() == Code::InputEnded && error.notes().is_empty() => {
            error.with_note(format!("it has {read} of its {}", counted(len, "item")))
        }
        _ => error,
    }
}

#[cold]
pub fn ended(scanner: &Scanner, wanted: &str) -> Diagnostic {
    let (subject, end) = (subject(scanner), end_of_input(scanner));
    if scanner.lines.last_written().is_none() {
        return Diagnostic::new(Code::InputEnded, format!("the input is empty, so {subject} cannot be read"))
            .at(&end, format!("{wanted} should stand here"))
            .with_help(scanner.budget.advice.empty_input);
    }
    Diagnostic::new(Code::InputEnded, format!("the input ends while {subject} is being read"))
        .at(&end, format!("{wanted} should follow"))
        .with_help(format!("add the rest of {subject} to the input, or change `input` to match the file"))
}

#[cold]
pub fn not_a_number(scanner: &Scanner) -> Diagnostic {
    let start = if scanner.is_after_number() { scanner.last_number.start } else { scanner.column };
    let line = scanner.lines.line();
    let length = run_length(&line[start..], |c| !parts_numbers(c));
    let place = here(scanner, start..start + length);
    let word = place.text();
    if word.contains(UNDECODED) {
        return undecoded(scanner, start + run_length(&line[start..], |c| c != UNDECODED));
    }
    let is_first = run_length(line, parts_numbers) >= start && scanner.last_number.is_empty();
    let help = if word.split_once(['=', ':']).is_some_and(|(_, value)| value.parse::<i64>().is_ok()) {
        "name what stands before the number, as in `input { \"x=\", x: int }`; for a list of such lines, read `[line]` \
         and cut each with `split`"
    } else if is_first && !word.starts_with(|c: char| c.is_numeric() || "+-−".contains(c)) {
        "if this line is a title, delete it, or skip it with `_: line` at the front of `input`; \
         a grid with no size above it is read by a plain `grid`"
    } else if word.contains(['，', '；', '−', '–']) || word.chars().any(|c| c.is_numeric() && !c.is_ascii()) {
        "write numbers with plain ASCII digits, `-` and `,`"
    } else if word.contains('.') && word.parse::<f64>().is_ok() {
        "only whole numbers can be read; scale them up, or read this one as a `word`"
    } else {
        "a number is an optional sign and digits; mend the input, or name what stands between numbers, as in \
         `input { w: int, \"x\", h: int }`"
    };
    let message = format!("{} needs a number, but the input has {}", subject(scanner), quoted(word));
    Diagnostic::new(Code::InputMismatch, message).at(&place, "not a number").with_help(help)
}

#[cold]
pub fn overflow(scanner: &Scanner) -> Diagnostic {
    let place = here(scanner, scanner.last_number.clone());
    let message = format!("{} is too large for {}", quoted(place.text()), subject(scanner));
    Diagnostic::new(Code::InputOutOfRange, message).at(&place, "does not fit in 64 bits").with_help(format!(
        "an int is at most {}; if these digits are tiles or a name, read them as a `grid` or a `word`",
        i64::MAX
    ))
}

#[cold]
pub fn out_of_range(scanner: &Scanner, range: &Expr, ends: Option<(i64, i64)>) -> Diagnostic {
    let place = here(scanner, scanner.last_number.clone());
    let allowed =
        ends.map_or("its range is empty".to_owned(), |(least, most)| format!("must be from {least} to {most}"));
    let message = format!("{} is {} in the input, but {allowed}", subject(scanner), quoted(place.text()));
    Diagnostic::new(Code::InputOutOfRange, message)
        .at(&place, "out of range")
        .at(&range.span, "the range")
        .with_help("mend the number, or widen the range in `input`")
}

#[cold]
pub fn negative_count(scanner: &Scanner, count: i64) -> Diagnostic {
    Diagnostic::new(Code::InputOutOfRange, format!("the input announces {count} cases"))
        .at(&here(scanner, scanner.last_number.clone()), "cannot be negative")
        .with_help("if the file does not start with the number of cases, write `input repeat` for `input counted`")
}

#[cold]
pub fn negative_size(scanner: &Scanner, expr: &Expr, size: i64) -> Diagnostic {
    let message = format!("{} cannot have a size of {size}", subject(scanner));
    at_last_line(Diagnostic::new(Code::InputOutOfRange, message), scanner)
        .at(&expr.span, format!("this is {size}"))
        .with_help("mend the number in the input; if it marks the end, say so with `input repeat until ...`")
}

#[cold]
pub fn too_many_items(scanner: &Scanner) -> Diagnostic {
    let message = format!("{} would have more than {MAX_ITEMS} items, the most for a list", subject(scanner));
    at_last_line(Diagnostic::new(Code::TooLarge, message), scanner)
        .with_help("check the size that the input states, or read a case at a time with `input repeat`")
}

#[cold]
pub fn too_many_tiles(scanner: &Scanner, extents: &[usize]) -> Diagnostic {
    let size = extents.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ");
    let message = format!("{} would have {size} tiles, and a grid holds at most {MAX_TILES}", subject(scanner));
    at_last_line(Diagnostic::new(Code::TooLarge, message), scanner)
        .with_help("check the size that the input states, and that `input` lists the fields in the file's order")
}

#[cold]
pub fn not_the_string(scanner: &Scanner, wanted: &str) -> Diagnostic {
    let place = here(scanner, scanner.column..scanner.column + run_length(scanner.rest(), |c| !is_blank(c)));
    let message = format!("the input should have {} here, but has {}", quoted(wanted), quoted(place.text()));
    Diagnostic::new(Code::InputMismatch, message)
        .at(&place, format!("not {}", quoted(wanted)))
        .with_help("a string in `input` must stand in the file just so; to skip any word, write `_: word`")
}

#[cold]
pub fn undecoded(scanner: &Scanner, column: usize) -> Diagnostic {
    let width = first_char(&scanner.lines.line()[column..]).map_or(0, |(_, width)| width);
    Diagnostic::new(Code::NotText, format!("line {} of the input is not UTF-8 text", scanner.lines.number()))
        .at(&here(scanner, column..column + width), "this character cannot be told")
        .with_help("check that this is the file you meant, and save it as plain text in UTF-8")
}

#[cold]
pub fn rows_ended(scanner: &Scanner, stated: &Stated, read: usize) -> Diagnostic {
    let rows = stated.shape.layers as usize * stated.shape.rows as usize;
    let message = format!("the input ends after {read} of the {} of {}", counted(rows, "row"), subject(scanner));
    Diagnostic::new(Code::InputEnded, message)
        .at(&end_of_input(scanner), "another row should follow")
        .with_help("add the missing rows to the input, or mend the size that it states")
}

/// A row of a sized grid, at `place` in the current line, has `count` tiles.
#[cold]
pub fn wrong_row(scanner: &Scanner, place: Range<usize>, stated: &Stated, row: usize, count: usize) -> Diagnostic {
    let Shape { rows, cols, .. } = stated.shape;
    let [.., rows_expr, cols_expr] = stated.size else { unreachable!("a size has rows and columns") };
    let is_mid_line = place.start > 0;
    let place = here(scanner, place);
    let message = format!("row {} of {} has {}, not {cols}", row + 1, subject(scanner), counted(count, "tile"));
    let is_field = |expr: &Expr| matches!(expr.kind, ExprKind::Field(_));
    let help = if is_mid_line {
        "the grid starts in the middle of this line; if more comes before it, add a field for that, such as `_: int`, \
         or write `input counted` if the file starts with the number of cases"
            .to_owned()
    } else if row == 0 && count == rows as usize {
        let (first, second) = (rows_expr.span.text(), cols_expr.span.text());
        let repair = if is_field(rows_expr) && is_field(cols_expr) {
            format!("exchange `{first}` and `{second}` where `input` reads them")
        } else {
            format!("write `{second}, {first}` as the size")
        };
        format!("rows and columns look swapped: the size was read as {} of {cols}; {repair}", counted(count, "row"))
    } else if let Some(hidden) = place.text().chars().find(|&c| is_invisible(c)) {
        format!("the row holds the invisible character U+{:04X}; delete it", u32::from(hidden))
    } else if place.text().contains([',', ';']) || is_spaced_numbers(place.text()) {
        "a tile is one character; for a grid of numbers, write `of int` after the size".to_owned()
    } else if count < cols as usize {
        format!("give the row {cols} tiles or, to pad short rows with blanks, write `ragged` after the size")
    } else {
        format!("give the row {cols} tiles, or mend the size that the input states")
    };
    Diagnostic::new(Code::InputRow, message)
        .at(&place, counted(count, "tile"))
        .at(&cols_expr.span, format!("this is {cols}"))
        .with_help(help)
}

/// The lines of a grid without a size, each with its number of tiles, are not all of one length.
#[cold]
pub fn uneven_rows<'t>(
    scanner: &Scanner,
    first_line: usize,
    rows: impl Iterator<Item = (&'t str, usize)> + Clone,
) -> Diagnostic {
    let opening: Vec<usize> = rows.clone().take(3).map(|(_, count)| count).collect();
    // The first row is the odd one out if the next two agree with each other.
    let usual = if opening.get(1) == opening.get(2) { opening[1] } else { opening[0] };
    let (row, (line, count)) = rows.enumerate().find(|(_, (_, count))| *count != usual).expect("some row differs");
    let message = format!("row {} of {} has {}, not {usual}", row + 1, subject(scanner), counted(count, "tile"));
    let help = match row {
        0 if line.split_whitespace().all(|word| word.parse::<usize>().is_ok()) => SIZE_HELP,
        0 => TITLE_HELP,
        _ => "make the rows one length, with an empty line after the last; to pad short rows, write `grid ragged`",
    };
    Diagnostic::new(Code::InputRow, message)
        .at(&excerpt(scanner, first_line + row, line.as_bytes(), 0..line.len()), counted(count, "tile"))
        .with_help(help)
}

/// The first line of a grid without a size has the width of a row, but states the size of the others.
#[cold]
pub fn size_as_row(scanner: &Scanner, number: usize, line: &str) -> Diagnostic {
    Diagnostic::new(Code::InputRow, format!("the first row of {} looks like the size of the others", subject(scanner)))
        .at(&excerpt(scanner, number, line.as_bytes(), 0..line.len()), "tiles, or a size?")
        .with_help(format!("{SIZE_HELP}; if it is a row of tiles, write `grid ragged`"))
}

/// Says how far a grid of ints had got, and what is wrong if it had just one for each row.
#[cold]
pub fn in_ints(error: Diagnostic, read: usize, shape: Shape) -> Diagnostic {
    let error = in_list(error, read, Some(shape.area()));
    if error.kind() != Code::InputEnded || read * shape.cols as usize != shape.area() {
        return error;
    }
    error.with_help(
        "add the rest to the input; if its digits touch, each row was read as one number: \
         leave out `of int`, and take a tile's value with `digit(...)`",
    )
}

#[cold]
pub fn uneven_ints(scanner: &Scanner, row: usize, count: usize, cols: usize) -> Diagnostic {
    let numbers = counted(count, "number");
    let message = format!("row {} of {} has {numbers}, but the first has {cols}", row + 1, subject(scanner));
    Diagnostic::new(Code::InputRow, message).at(&here(scanner, 0..scanner.column), numbers).with_help(
        "make the rows one length, with an empty line after the last; if the first line gives the size, read it: \
         `rows, cols: int`",
    )
}

#[cold]
pub fn left_over(scanner: &Scanner, input: &Input, cases: usize) -> Diagnostic {
    let ends_in_grid = matches!(input.fields.last(), Some(Field { kind: FieldKind::Value(Format::Grid { .. }), .. }));
    let help = match input.cases {
        Cases::One if ends_in_grid => {
            "if this is more of the grid, mend its size or delete the empty line in it; for several cases, write \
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
    scanner.field.map_or("the number of cases".to_owned(), |field| quoted(field.span.text()))
}

fn quoted(text: &str) -> String {
    in_backticks(text, QUOTED)
}

fn is_invisible(c: char) -> bool {
    !is_blank(c) && unicode_width::UnicodeWidthChar::width(c).unwrap_or(0) == 0
}

fn is_spaced_numbers(row: &str) -> bool {
    row.trim().contains(is_blank) && row.split_whitespace().all(|word| word.parse::<i64>().is_ok())
}

/// Points at the last line that held anything, which is where a size was most likely stated.
fn at_last_line(error: Diagnostic, scanner: &Scanner) -> Diagnostic {
    match scanner.lines.last_written() {
        Some((number, line)) => error.at(&excerpt(scanner, number, line, 0..line.len()), "read up to here"),
        None => error,
    }
}

fn end_of_input(scanner: &Scanner) -> Span {
    let (number, line) = scanner.lines.last_written().unwrap_or((1, b""));
    let end = line.trim_ascii_end().len();
    excerpt(scanner, number, line, end..end)
}

fn here(scanner: &Scanner, range: Range<usize>) -> Span {
    excerpt(scanner, scanner.lines.number(), scanner.lines.line(), range)
}

fn excerpt(scanner: &Scanner, number: usize, line: &[u8], range: Range<usize>) -> Span {
    let mut text = String::from_utf8_lossy(&line[..range.start]).into_owned();
    let start = text.len();
    text += &String::from_utf8_lossy(&line[range.clone()]);
    let end = text.len();
    text += &String::from_utf8_lossy(&line[range.end..line.len().min(range.end + CONTEXT)]);
    text.push('\n');
    let source = Source { name: scanner.lines.name().to_owned(), text, first_line: number, used_at: None };
    Span::new(&Arc::new(source), start..end)
}
