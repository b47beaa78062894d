//! `puzzle check`.

use serde_json::json;

use super::COW;
use crate::call::Call;

#[test]
fn it_does_not_search() {
    Call::new("check a.puzzle").file("a.puzzle", "state x: int = 0  moves x + 1  find count").stdout("");
}

#[test]
fn it_goes_on_after_a_file_with_a_mistake() {
    let call = Call::new("check --json a.puzzle absent.puzzle b.puzzle c.puzzle");
    let output = call.file("a.puzzle", "print x").file("b.puzzle", COW).file("c.puzzle", "print 1 / 0").output();
    let codes: Vec<_> = output.json().iter().map(|object| object["code"].clone()).collect();
    assert_eq!((output.status, json!(codes)), (2, json!(["unknown-name", "unreadable-file", "division-by-zero"])));
}

#[test]
fn a_goal_that_comes_from_the_input_is_not_judged() {
    for field in ["char", "cell"] {
        let puzzle = format!("input {{ end: {field} }}  grid \"S.\"  start 'S'  goal end  moves right  find shortest");
        Call::new("check a.puzzle").file("a.puzzle", puzzle).stdout("");
    }
}

#[test]
fn a_warning_is_no_failure() {
    let output = Call::new("check a.puzzle").file("a.puzzle", "let idle = 1  print 2").output();
    assert_eq!(output.mentions("warning[unused]").status, 0);
}

const FIELDS: &str = r#"input repeat { n: int, "at", c: cell xy, k: char, names: [word; 2], g: grid(n, 2) } print n"#;

#[test]
fn it_prints_each_field_as_it_was_read() {
    let expected = "\
case 1
  n = 2
  c = (4,3)
  k = 'x'
  names = 2 items
    \"ann\"
    \"bo\"
  g = 2 rows and 2 columns
    |#.|
    | .|
";
    Call::new("check a.puzzle --input -")
        .file("a.puzzle", FIELDS)
        .stdin("2 at 3,4 x ann bo\n# .\n .\n")
        .stdout(expected);
}

#[test]
fn fields_are_objects_in_json() {
    let output = Call::new("check a.puzzle --json --input -").file("a.puzzle", COW).stdin("5 17").output();
    assert_eq!(
        json!(output.json()),
        json!([{"case": 1, "field": "n", "value": 5}, {"case": 1, "field": "k", "value": 17}])
    );
}

#[test]
fn the_cases_before_a_mistake_in_the_input_are_printed() {
    let output = Call::new("check a.puzzle --input -").file("a.puzzle", COW).stdin("1 2 3").fails(2, "input-ended");
    assert_eq!(output.stdout, "case 1\n  n = 1\n  k = 2\n");
}

#[test]
fn an_input_needs_one_puzzle_that_reads_it() {
    Call::new("check a.puzzle a.puzzle --input -").file("a.puzzle", COW).fails(2, "bad-call");
    Call::new("check a.puzzle --input -").file("a.puzzle", "print 1").fails(2, "bad-call");
}
