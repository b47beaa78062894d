//! `puzzle new`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::call::{Call, project};

/// The puzzles of `puzzles/`, less the rule files.
fn library(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("an entry").path());
    let paths = paths.filter(|path| !path.ends_with("rules"));
    let files = paths.flat_map(|path| if path.is_dir() { library(&path) } else { vec![path] });
    files.filter(|path| path.extension() == Some("puzzle".as_ref())).collect()
}

fn name(path: &Path) -> String {
    path.file_stem().expect("a name").to_string_lossy().into_owned()
}

/// A puzzle that uses a rule file, and where a copy puts that file.
fn user_of_a_rule() -> (String, String) {
    let with_rule = |path: PathBuf| {
        let text = fs::read_to_string(&path).expect("a text file");
        let used = text.lines().find_map(|line| line.strip_prefix("use \"")?.split('"').next())?;
        Some((name(&path), used.trim_start_matches("../").to_owned()))
    };
    library(&project("puzzles")).into_iter().filter_map(with_rule).min().expect("some puzzle uses a rule file")
}

#[test]
fn the_list_has_each_puzzle_once() {
    let listing = Call::new("new").output().stdout;
    let (puzzles, _) = listing.split_once("standard rules").expect("the rules follow the puzzles");
    let mut listed: Vec<_> = puzzles.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    let mut names: Vec<_> = library(&project("puzzles")).iter().map(|path| name(path)).collect();
    listed.sort_unstable();
    names.sort_unstable();
    names.dedup();
    assert_eq!(listed, names);
}

#[test]
fn each_standard_rule_is_in_the_list_and_the_manual_and_is_tried_with_each_other() {
    let text = |path: &str| fs::read_to_string(project(path)).expect("a text file");
    let (source, manual) = (text("src/syntax/standard.puzzle"), text("docs/language.md"));
    let (pairs, listing) = (text("tests/language/rules-every-pair.puzzle"), Call::new("new").output().stdout);
    let usages: Vec<_> = source.lines().filter_map(|line| line.strip_prefix("rule ")?.strip_suffix(" {")).collect();
    let names: Vec<_> = usages.iter().filter_map(|usage| usage.split('(').next()).collect();
    assert!(names.contains(&"push"));
    for (index, (usage, name)) in usages.iter().zip(&names).enumerate() {
        assert!(listing.contains(&format!("  {usage}  ")) && manual.contains(&format!("| `{usage}` |")), "{usage}");
        for other in &names[index + 1..] {
            assert!(pairs.contains(&format!("puzzle {name}_{other} {{")), "no test of {name} with {other}");
        }
    }
}

#[test]
fn a_copy_of_each_puzzle_has_all_that_it_needs() {
    for name in library(&project("puzzles")).iter().map(|path| name(path)) {
        let written = Call::new("new deep/mine.puzzle --from").arg(&name).output();
        assert_eq!(written.status, 0, "{written:?}");
        Call::new("check").arg(written.folder.path().join("deep/mine.puzzle")).stdout("");
    }
}

#[test]
fn a_copy_passes_its_examples() {
    let written = Call::new("new farm.puzzle --from knight-cow").stdout("wrote farm.puzzle\n");
    assert_eq!(Call::new("test").arg(written.folder.path()).output().status, 0);
}

#[test]
fn no_file_is_written_over() {
    let (name, rule) = user_of_a_rule();
    for taken in ["mine.puzzle", &rule] {
        let output = Call::new("new mine.puzzle --from").arg(&name).file(taken, "my work").fails(2, "unwritable-file");
        assert_eq!(fs::read_to_string(output.folder.path().join(taken)).expect("it is still there"), "my work");
        assert_eq!(fs::read_dir(output.folder.path()).expect("a folder").count(), 1);
    }
}

#[test]
fn an_unchanged_rule_file_is_shared() {
    let (name, _) = user_of_a_rule();
    let first = Call::new("new first.puzzle --from").arg(&name).output();
    let second = first.folder.path().join("second.puzzle");
    Call::new("new --from").arg(&name).arg(&second).stdout(&format!("wrote {}\n", second.display()));
}

#[test]
fn a_misspelt_name_gets_a_suggestion() {
    Call::new("new a.puzzle --from knigth-cow").fails(2, "unknown-name").mentions("did you mean `knight-cow`?");
}
