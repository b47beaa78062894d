use std::path::Path;

use super::*;
use crate::syntax::token::comments;

fn formatted(text: &str) -> Option<String> {
    format(&Source::new("main", text), &Budget::default()).ok()
}

/// Each rule that the text matches, with the text of those that have no parts.
fn parse_tree(mut text: &str) -> Vec<(Rule, Option<String>)> {
    let mut tree = Vec::new();
    while let Some(pair) = grammar::first(Rule::next_statement, text).ok().filter(|it| it.as_rule() != Rule::EOI) {
        tree.extend(pair.clone().into_inner().flatten().map(|part| {
            let is_leaf = part.clone().into_inner().next().is_none() && !part.as_str().starts_with("not");
            (part.as_rule(), is_leaf.then(|| part.as_str().to_owned()))
        }));
        text = &text[grammar::extent(&pair).end..];
    }
    tree
}

/// Formats a text, unless it is broken, and checks all that the formatter promises.
pub fn assert_faithful(text: &str) -> Option<String> {
    let result = formatted(text)?;
    let remarks = |text: &str| comments(text).map(|range| text[range].trim_end().to_owned()).collect::<Vec<_>>();
    let empty_lines = |text: &str| text.trim().lines().map(|line| line.trim().is_empty()).collect::<Vec<_>>();
    assert_eq!(parse_tree(&result), parse_tree(text), "{text}\n{result}");
    assert_eq!(remarks(&result), remarks(text), "{text}\n{result}");
    assert_eq!(empty_lines(&result), empty_lines(text), "{text}\n{result}");
    assert_eq!(formatted(&result).as_ref(), Some(&result), "{text}");
    Some(result)
}

fn puzzles_in(folder: &Path) -> Vec<String> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let texts = paths.flat_map(|path| match path.extension() {
        _ if path.is_dir() => puzzles_in(&path),
        Some(ending) if ending == "puzzle" => vec![std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")],
        _ => Vec::new(),
    });
    texts.collect()
}

#[test]
fn every_puzzle_in_the_tree_keeps_its_meaning_however_it_is_spaced() {
    let folders = ["puzzles", "benches", "src", "tests/language", "tests/mistakes"];
    let texts = folders.iter().flat_map(|folder| puzzles_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)));
    let mut random = fastrand::Rng::with_seed(3);
    let whole = texts.filter(|text| assert_faithful(text).is_some()).inspect(|text| {
        let blanks = [" ", " ", " ", "   ", "\t", "\n", "\n\n   ", " # note\n", "\n  # note\n "];
        let scattered: String = text.split(' ').flat_map(|word| [word, random.choice(blanks).unwrap()]).collect();
        assert_faithful(&scattered);
    });
    assert!(whole.count() > 300);
}

#[test]
fn blanks_and_indentation_are_set() {
    for (written, expected) in [
        ("\n\n  print  - 1+f( a,b ) [ 0 .. n ] . row # note \n\n", "print -1 + f(a, b)[0..n].row  # note\n"),
        ("state x :[ 0..=5 ;..=2 ]=[] ;goal x not   in xs", "state x: [0..=5; ..=2] = []; goal x not in xs\n"),
        ("print -  -1", "print - -1\n"),
        ("print{ k:v for k in ks } print{a:1}", "print {k: v for k in ks}  print { a: 1 }\n"),
        ("print \"{ a+b }\"+\"\"\"\n\t a \n \"\"\"", "print \"{ a+b }\" + \"\"\"\n\t a \n \"\"\"\n"),
        (
            "rule r{\nmove m\nif a{\n\tif b{x=1}\nelse{\nx=2\n# last\n}\n}\n}",
            "rule r {\n  move m\n    if a {\n    if b { x = 1 }\n    else {\n      x = 2\n      # last\n    }\n  }\n}\n",
        ),
        ("  let a = [\n[ 1,  2],\n      [10,20]\n  ]", "let a = [\n  [ 1,  2],\n  [10, 20]\n]\n"),
        ("  goal a\n       or b", "goal a\n     or b\n"),
        ("# only this", "# only this\n"),
        (" \n", ""),
    ] {
        assert_eq!(assert_faithful(written).as_deref(), Some(expected));
    }
}

#[test]
fn a_broken_text_is_refused_but_one_that_means_nothing_is_not() {
    assert_eq!(formatted("print (1"), None);
    assert_eq!(formatted("print 2x"), None);
    assert!(formatted("use \"main\"\nprint nothing + 'a'").is_some());
}

#[test]
fn indentation_cannot_make_a_file_too_large_to_read() {
    let text = format!("print {}\n{}1{}", "(\n".repeat(30), "#\n".repeat(300_000), ")".repeat(30));
    assert_eq!(format(&Source::new("main", text), &Budget::default()).unwrap_err()[0].kind(), Code::TooLarge);
}
