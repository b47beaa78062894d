//! The objects of `--json`.

use serde_json::{Value, json};

use super::COW;
use crate::call::Call;

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().expect("an object").keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

#[test]
fn a_result_has_its_fields() {
    let objects = Call::run(COW).args("--example 2 --json").output().json();
    let [_, second] = &objects[..] else { panic!("{objects:?}") };
    assert_eq!(keys(second), ["answer", "case", "stats", "text"]);
    assert_eq!((&second["case"], &second["text"], &second["answer"]), (&json!(2), &json!("2"), &json!(2)));
    let mut figures = vec!["bits", "memory", "moves", "seconds", "space", "states", "strategy"];
    figures.extend(cfg!(feature = "jit").then_some("technique"));
    assert_eq!(keys(&second["stats"]), figures);
}

#[test]
fn a_path_is_there_when_it_is_asked_for() {
    let puzzle = "state x: 0..9 = 1  moves 2 * x  goal x == 4  find shortest as len(path)  find shortest to x == 3";
    let objects = Call::run(puzzle).arg("--json").output().json();
    assert_eq!(objects[0]["path"], json!(["2 * x", "2 * x"]));
    assert_eq!((&objects[1]["text"], &objects[1]["answer"]), (&json!("no solution"), &Value::Null));
}

#[test]
fn an_answer_keeps_its_type() {
    let puzzle = r#"input { g: grid(1, 2), n: grid(2, 1) of int }
        print true  print 'c'  print "a\"\n"  print (1, 2)  print (1, 2, 3)  print [[1], []]  print g  print n
        print blank(2, 1, 1)  print {i % 2: i for i in 0..3}"#;
    let objects = Call::run(puzzle).arg("--json").stdin("ab\n4 5").output().json();
    let answers: Value = objects.iter().map(|object| object["answer"].clone()).collect();
    let table = json!([[0, [0, 2]], [1, [1]]]);
    assert_eq!(
        answers,
        json!([true, "c", "a\"\n", [1, 2], [1, 2, 3], [[1], []], ["ab"], [[4], [5]], [["."], ["."]], table])
    );
}

#[test]
fn a_diagnostic_has_its_place_in_characters() {
    let output = Call::run("let 墙 = 1\nprint 墙 + nothing").arg("--json").output();
    assert_eq!((output.status, output.stderr.as_str()), (2, ""));
    let [error] = &output.json()[..] else { panic!("{output:?}") };
    assert_eq!(keys(error), ["code", "column", "file", "help", "line", "message", "notes", "severity"]);
    let place = ["severity", "code", "file", "line", "column"].map(|key| error[key].clone());
    assert_eq!(json!(place), json!(["error", "unknown-name", "main.puzzle", 2, 11]));
}

#[test]
fn a_bad_call_is_an_object_too() {
    let output = Call::run(COW).args("--json --strategy dijksta").output();
    assert_eq!((output.status, &output.json()[0]["code"]), (2, &json!("bad-call")));
}
