//! `puzzle fmt`.

use std::fs;

use crate::call::{Call, Output, project};

const MESSY: &str = "print  1+2\n";
const TIDY: &str = "print 1 + 2\n";

fn saved(output: &Output, path: &str) -> Vec<u8> {
    fs::read(output.folder.path().join(path)).unwrap()
}

#[test]
fn the_puzzles_of_a_folder_are_formatted_and_nothing_else() {
    let output = Call::new("fmt .").file("a/b.puzzle", MESSY).file("notes.txt", MESSY).stdout("");
    assert_eq!([saved(&output, "a/b.puzzle"), saved(&output, "notes.txt")], [TIDY.as_bytes(), MESSY.as_bytes()]);
}

#[test]
fn a_file_is_formatted_though_its_rules_are_defined_in_another() {
    let output = Call::new("fmt a.puzzle").file("a.puzzle", "use  \"b.puzzle\"\nuse  drift\n").stdout("");
    assert_eq!(saved(&output, "a.puzzle"), b"use \"b.puzzle\"\nuse drift\n");
}

#[test]
fn a_check_names_what_would_change_and_changes_nothing() {
    let call = Call::new("fmt --check a.puzzle b.puzzle").file("a.puzzle", TIDY).file("b.puzzle", MESSY);
    assert_eq!(saved(&call.says(1, "b.puzzle\n", ""), "b.puzzle"), MESSY.as_bytes());
    Call::new("fmt --check a.puzzle").file("a.puzzle", TIDY).stdout("");
}

#[test]
fn a_file_keeps_its_line_ends_and_its_byte_order_mark() {
    let text = |blanks| format!("\u{feff}print{blanks}\"\"\"\r\n ab \r\n\"\"\"\r\n");
    let output = Call::new("fmt a.puzzle").file("a.puzzle", text("   ")).stdout("");
    assert_eq!(saved(&output, "a.puzzle"), text(" ").as_bytes());
}

#[test]
fn a_broken_file_is_left_alone_and_the_others_are_formatted() {
    for (broken, code) in [(&b"print  (1"[..], "unclosed"), (b"print  1 # caf\xe9", "not-text")] {
        let output = Call::new("fmt .").file("a.puzzle", broken).file("b.puzzle", MESSY).fails(2, code);
        assert_eq!([saved(&output, "a.puzzle"), saved(&output, "b.puzzle")], [broken, TIDY.as_bytes()]);
    }
    Call::new("fmt absent.puzzle").fails(2, "unreadable-file");
}

#[test]
fn the_library_is_formatted() {
    Call::new("fmt --check").arg(project("puzzles")).arg(project("src")).stdout("");
}
