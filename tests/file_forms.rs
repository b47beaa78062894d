//! Files as people save them. Each form of a puzzle and of its input gives the result of the clean file.

use crate::call::Call;

/// A way to save a text, and its name.
type Form = (&'static str, fn(&str) -> Vec<u8>);

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().map(|line| change(line) + "\n").collect::<String>().into()
}

const FORMS: &[Form] = &[
    ("clean", |text| text.into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("UTF-8 with a mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16BE", |text| utf16(text, u16::to_be_bytes)),
    ("no final break", |text| text.trim_end().into()),
    ("Ctrl-Z", |text| format!("{text}\x1a").into()),
    ("Ctrl-Z on the last line", |text| format!("{}\x1a", text.trim_end()).into()),
    ("trailing blanks", |text| text.replace('\n', " \t \n").into()),
    ("empty lines around", |text| format!("\n \n{text}\n\t\n\n").into()),
    ("tabs", |text| text.replace(' ', "\t").into()),
    ("no-break spaces", |text| text.replace(' ', "\u{a0}").into()),
    ("ideographic spaces", |text| text.replace(' ', "\u{3000}").into()),
    ("indented", |text| each_line(text, |line| format!("    {line}"))),
    ("indented by a tab", |text| each_line(text, |line| format!("\t{line}"))),
];

const WALK: &str = "start 'S'\ngoal 'G'\nblocked '墙'\nmoves orthogonal\nfind shortest\n";
const ROWS: &str = "S墙G\n.墙.\n...\n";

#[track_caller]
fn gives(puzzle: impl AsRef<[u8]>, input: impl AsRef<[u8]>, expected: &str, form: &str) {
    let output = Call::run(puzzle).arg("the input.txt").file("the input.txt", input).output();
    assert_eq!((output.status, output.stdout.as_str(), output.stderr.as_str()), (0, expected, ""), "{form}");
}

#[test]
fn every_form_of_a_puzzle_means_the_same() {
    let puzzle = format!("# A maze.\ninput {{ n: int }}\ngrid \"\"\"\n{ROWS}\"\"\"\n{WALK}print n\n");
    for (form, save) in FORMS {
        gives(save(&puzzle), "1", "6\n1\n", form);
    }
}

#[test]
fn every_form_of_a_used_file_means_the_same() {
    for (form, save) in FORMS {
        let call = Call::run("use \"my rules/the half.puzzle\"  print half(8)");
        let output = call.file("my rules/the half.puzzle", save("let half(n) =\nn / 2\n")).output();
        assert_eq!((output.stdout.as_str(), output.stderr.as_str()), ("4\n", ""), "{form}");
    }
}

#[test]
fn every_form_of_an_input_reads_the_same() {
    let inputs = [
        (format!("input {{ r, c: int, maze: grid(r, c) }} {WALK}"), format!("3 3\n{ROWS}"), "6\n"),
        (format!("input {{ maze: grid }} {WALK}"), ROWS.to_owned(), "6\n"),
        ("input repeat { g: grid } print g".to_owned(), "ab\ncd\n\nef\n".to_owned(), "ab\ncd\nef\n"),
        ("input { g: grid of int } print g".to_owned(), "1 -2\n30 4\n".to_owned(), "1 -2\n30 4\n"),
        ("input counted { a, b: int } print a - b".to_owned(), "2\n5 3\n1 4\n".to_owned(), "2\n-3\n"),
        ("input { c: char, w: [word] } print c print w".to_owned(), "x ab\ncd é\n".to_owned(), "x\nab cd é\n"),
    ];
    for (puzzle, input, expected) in &inputs {
        for (form, save) in FORMS {
            gives(puzzle, save(input), expected, &format!("{form}: {puzzle}"));
        }
    }
}

#[test]
fn bytes_that_are_not_utf8_are_harmless_only_in_a_comment() {
    Call::run(b"# caf\xe9 \xb5\xd8\xcd\xbc\nprint 1").stdout("1\n");
    Call::run(b"print \"caf\xe9\"").fails(2, "not-text");
    Call::run("input { g: grid } print g").stdin(b"ab\n\xe9b\n").fails(2, "not-text").mentions("line 2");
}

#[test]
fn tiles_may_stand_apart() {
    for between in [" ", "  ", "\t", "\u{3000}"] {
        let rows = each_line(ROWS, |row| row.chars().map(|tile| format!("{tile}{between}")).collect());
        gives(format!("input {{ maze: grid }} {WALK}"), &rows, "6\n", between);
        gives(format!("input {{ maze: grid(3, 3) }} {WALK}"), &rows, "6\n", between);
    }
}

#[test]
fn numbers_may_have_separators() {
    for input in ["1,2,3,4", "1, 2,\n3, 4,\n", "1;2;3;4", "[[1, 2], [3, 4]]", "(1,2) (+3,04)"] {
        gives("input repeat { a, b: int } print a * b", input, "2\n12\n", input);
    }
}

#[test]
fn a_row_is_not_taken_as_spaced_unless_it_is() {
    let puzzle = "input { g: grid(2, 3) } print g";
    gives(puzzle, "a b c\nd e f \n", "abc\ndef\n", "one space");
    gives(puzzle, "a  bc\nd\te f\n", "abc\ndef\n", "uneven blanks");
    Call::run(puzzle).stdin("abcde\nd e f\n").fails(2, "input-row");
    Call::run(puzzle).stdin("a   c\nd e f\n").fails(2, "input-row");
}

#[test]
fn the_whole_header_that_ends_the_cases_is_read() {
    let puzzle = "input repeat until a == 0 { a, b: int, c: cell } print a";
    for end in ["0", "0 0", "0 0 0 0\n"] {
        gives(puzzle, format!("1 2 3 4\n{end}"), "1\n", end);
    }
    for end in ["0 0 0 0 5", "0\n5", "0 five"] {
        Call::run(puzzle).stdin(format!("1 2 3 4\n{end}")).output().mentions("warning[input-left-over]");
    }
}

#[test]
fn blanks_are_tiles_only_where_the_format_says_so() {
    let shown = "print lines([\"|{row}|\" for row in rows(g)])";
    gives(format!("input {{ g: grid ragged }} {shown}"), " #\n# #\n", "| # |\n|# #|\n", "ragged");
    gives(format!("input {{ g: grid(2, 3) }} {shown}"), " # \n# #\n", "| # |\n|# #|\n", "of the stated width");
    gives(format!("input {{ g: grid }} {shown}"), " ###\n # #\n", "|###|\n|# #|\n", "tiles that touch");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    let sized = "input { r, c: int, g: grid(r, c) } print g";
    Call::run(sized).stdin("\nMy maze\n1 2\nab\n").fails(2, "input-mismatch").mentions("standard input:2:1");
    Call::run(sized).stdin("2 3\nabc\nab\n").fails(2, "input-row").mentions("standard input:3:1");
    Call::run(sized).stdin("2 3\nab\nab\nab\n").fails(2, "input-row").mentions("swapped");
    Call::run("input { g: grid } print g")
        .stdin("Maze 1\nab\ncd\n")
        .fails(2, "input-row")
        .mentions("standard input:1:1");
    for number in ["1.5", "1e3", "0x10", "1-2", "１２", "1_000"] {
        Call::run("input { xs: [int] } print xs").stdin(number).fails(2, "input-mismatch").mentions(number);
    }
}
