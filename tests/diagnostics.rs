//! How a diagnostic is drawn, whatever it says.

use crate::call::Call;

/// The quoted lines and labels of a run's diagnostics, without the words around them.
fn frames(call: Call) -> String {
    let stderr = call.output().stderr;
    let is_framed = |line: &&str| line.contains(['│', '·', '╭', '╰']);
    stderr.lines().filter(is_framed).map(|line| line.replace('\\', "/") + "\n").collect()
}

#[test]
fn a_mistake_in_the_input_shows_both_files() {
    let expected = "\
error[input-row]: row 2 of `maze` has 2 tiles, not 3
   ╭─[in.txt:3:1]
 3 │ ..
   · ─┬
   ·  ╰── 2 tiles
   ╰────
   ╭─[main.puzzle:1:20]
 1 │ input { r, c: int, maze: grid(r, c) }
   ·                    ──┬─          ┬
   ·                      │           ╰── this is 3
   ·                      ╰── while reading this
   ╰────
  help: give the row 3 tiles or, to pad short rows with blanks, write `ragged` after the size

";
    let call = Call::run("input { r, c: int, maze: grid(r, c) }\nprint maze");
    call.arg("in.txt").file("in.txt", "2 3\n...\n..\n").says(2, "", expected);
}

#[test]
fn a_mistake_in_a_used_file_shows_the_use() {
    let shown = frames(Call::run("\nuse \"rules/a.puzzle\"\nprint one").file("rules/a.puzzle", "let one = uno"));
    let headers: Vec<_> = shown.lines().filter(|line| line.contains('╭')).map(str::trim).collect();
    assert_eq!(headers, ["╭─[rules/a.puzzle:1:11]", "╭─[main.puzzle:2:1]"]);
    assert!(shown.contains("used here"), "{shown}");
}

#[test]
fn labels_line_up_under_wide_characters_and_tabs() {
    let shown = frames(Call::run("input { _: word, n: int } print n").stdin("墙墙墙\tx"));
    assert!(shown.starts_with("   ╭─[standard input:1:5]\n 1 │ 墙墙墙  x\n   ·         ┬\n"), "{shown}");
}

#[test]
fn a_long_line_is_cropped_around_its_label() {
    let input = format!("{0}x {0}", "1 ".repeat(50_000));
    let shown = frames(Call::run("input { xs: [int] } print xs").stdin(input));
    let (before, after) = ("1 ".repeat(15), " 1".repeat(34));
    let expected = format!("   ╭─[standard input:1:100001]\n 1 │ …{before}x{after} …\n   · {:31}┬\n", "");
    assert!(shown.starts_with(&expected), "{shown}");
}

#[test]
fn the_end_of_a_file_is_shown_after_its_last_word() {
    let shown = frames(Call::run("input { a, b: int } print a + b").stdin("12\n\n"));
    assert!(shown.starts_with("   ╭─[standard input:1:3]\n 1 │ 12\n   ·   ▲\n"), "{shown}");
}

#[test]
fn control_characters_are_shown_and_not_obeyed() {
    let call = Call::run("input { n: int } print n # \x1b]0;title\x07").args("--color always");
    let stderr = call.stdin("\x1b[2J\u{9b}\u{202e}").output().stderr;
    assert!(stderr.contains("␛[2J\u{fffd}\u{fffd}") && stderr.contains("␛]0;title␇"), "{stderr}");
    assert!(!stderr.contains("\x1b[2J") && !stderr.contains(['\x07', '\u{9b}', '\u{202e}']), "{stderr:?}");
}

#[test]
fn colour_follows_the_flag_and_then_the_environment() {
    let is_coloured = |call: Call| call.output().stderr.contains('\x1b');
    let call = || Call::run("print x");
    assert!(!is_coloured(call()));
    assert!(is_coloured(call().env("CLICOLOR_FORCE", "1")));
    assert!(!is_coloured(call().env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1")));
    assert!(!is_coloured(call().env("CLICOLOR_FORCE", "1").args("--color never")));
    assert!(is_coloured(call().env("NO_COLOR", "1").args("--color always")));
}

#[test]
fn people_are_shown_ten_diagnostics_and_programs_all() {
    let puzzle: String = (0..14).map(|index| format!("print unknown{index}\n")).collect();
    let output = Call::run(&puzzle).output().mentions("4 more diagnostics left out");
    assert_eq!(output.stderr.matches("error[").count(), 10);
    assert_eq!(Call::run(&puzzle).arg("--json").output().json().len(), 14);
}
