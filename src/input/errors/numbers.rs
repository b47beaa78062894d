//! The diagnostics for numbers, and for the sizes that they state.

use super::{at_last_line, here, quoted, subject, undecoded};
use crate::diagnostic::{Code, Diagnostic};
use crate::input::scanner::{Scanner, is_separator};
use crate::program::Expr;
use crate::text::{UNDECODED, run_length};

#[cold]
pub fn not_a_number(scanner: &Scanner) -> Diagnostic {
    let start = if scanner.follows_number() { scanner.last_number.start } else { scanner.column };
    let line = scanner.lines.line();
    let length = run_length(&line[start..], |c| !is_separator(c));
    let place = here(scanner, start..start + length);
    let word = place.text();
    if word.contains(UNDECODED) {
        return undecoded(scanner, start + run_length(&line[start..], |c| c != UNDECODED));
    }
    let bare = word.trim_matches(['"', '\'']);
    let has_cells_after = line[start + length..].starts_with(b",") && line.last().is_some_and(u8::is_ascii_digit);
    let is_first = run_length(line, is_separator) >= start && scanner.last_number.is_empty() && !has_cells_after;
    let help = if word.split_once(['=', ':']).is_some_and(|(_, value)| value.parse::<i64>().is_ok()) {
        "name what stands before the number, as in `input { \"x=\", x: int }`; for a list of such lines, read records, \
         as in `[{ \"x=\", x: int }]`"
    } else if ["null", "none", "nil", "nan", "n/a", "na", "", "undefined"].contains(&bare.to_lowercase().as_str()) {
        "this stands for a missing value: write a number in its place, such as 0 or -1"
    } else if ["inf", "infinity"].contains(&bare.trim_start_matches(['+', '-']).to_lowercase().as_str()) {
        "no number is infinite: write a large one in its place, or -1"
    } else if ["true", "false"].contains(&bare.to_lowercase().as_str()) {
        "write 1 and 0 for true and false, or read this as a `word`"
    } else if bare.contains(['.', 'e', 'E']) && bare.parse::<f64>().is_ok() {
        "an int has no fraction and no exponent; read this number as a `real`"
    } else if bare != word {
        "quotes may hold only the number itself, with no blank or thousands separator; read other text as a `word`"
    } else if is_first && !word.starts_with(|c: char| c.is_numeric() || "+-−".contains(c)) {
        "if this line is a title, delete it, or skip it with `_: line` at the front of `input`; \
         a grid with no size above it is read by a plain `grid`"
    } else if word.contains(['，', '；', '−', '–']) || word.chars().any(|c| c.is_numeric() && !c.is_ascii()) {
        "write numbers with plain ASCII digits, `-` and `,`"
    } else if line[..start].trim_ascii_end().ends_with(b",") && word.get(1..).is_some_and(|n| n.parse::<u64>().is_ok())
    {
        "a `char` before this number would read the comma; for items such as `R8,U5`, read a `line` and `split` it"
    } else {
        "a number is an optional sign and digits; correct the input, or name what stands between numbers, as in \
         `input { w: int, \"x\", h: int }`"
    };
    let message = format!("{} needs a number, but the input has {}", subject(scanner), quoted(word));
    Diagnostic::new(Code::InputMismatch, message).at(&place, "not a number").with_help(help)
}

/// The scanner is at the comma.
#[cold]
pub fn decimal_comma(scanner: &Scanner) -> Diagnostic {
    let end = scanner.column + 1 + run_length(&scanner.rest()[1..], |c| c.is_ascii_digit());
    Diagnostic::new(Code::InputMismatch, format!("{} seems to have a decimal comma", subject(scanner)))
        .at(&here(scanner, scanner.last_number.start..end), "one number, or two?")
        .with_help("write a real with a point, as in `0.5`; if these are two numbers, use one separator in the line")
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
        .with_help("correct the number, or widen the range in `input`")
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
        .with_help("correct the number in the input; if it marks the end, say so with `input repeat until ...`")
}
