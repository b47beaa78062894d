//! What each broken file in `tests/mistakes/` is told, as a snapshot beside it.
//!
//! To add one, drop `NAME.puzzle` there, with its input in `NAME.in` if it reads any. Run the tests with
//! `INSTA_UPDATE=always`, and read the new `NAME.snap` as the puzzle's author would.
//! A file that should draw only warnings has a name that starts with `warning`.

use std::fs;
use std::path::Path;

use crate::call::{Call, project};

#[test]
fn each_mistake_is_told_as_in_its_snapshot() {
    insta::glob!("mistakes/*.puzzle", |puzzle| {
        let name = puzzle.file_stem().and_then(|name| name.to_str()).expect("a plain name");
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path("mistakes");
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        let report = report(name, puzzle);
        settings.bind(|| insta::assert_snapshot!(name, report));
    });
}

fn report(name: &str, puzzle: &Path) -> String {
    let call = Call::new("run").arg(format!("{name}.puzzle"));
    let call = if puzzle.with_extension("in").exists() { call.arg(format!("{name}.in")) } else { call };
    let output = call.command().current_dir(project("tests/mistakes")).output().expect("the binary runs");
    let report = String::from_utf8(output.stderr).expect("UTF-8");
    let is_warning = name.starts_with("warning");
    assert_eq!(output.status.code(), Some(if is_warning { 0 } else { 2 }), "{name} says\n{report}");
    report
}

#[test]
fn each_snapshot_has_its_puzzle() {
    for entry in fs::read_dir(project("tests/mistakes")).expect("the folder is there") {
        let path = entry.expect("the folder can be read").path();
        assert!(path.is_dir() || path.with_extension("puzzle").exists(), "{} is left over", path.display());
    }
}
