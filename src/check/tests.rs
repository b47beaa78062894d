//! What the later stages and the editor rely on, and no output shows.

use super::{Index, Role, check_and_index, prelude};
use crate::budget::Budget;
use crate::diagnostic::Source;
use crate::program::{ConstantId, ExprKind, Output, Program, Reads, VariableId};
use crate::syntax;
use crate::vocabulary::Strategy::{Astar, Bellman, Bfs, Dfs, Dijkstra, Idastar};

fn checked(text: &str) -> (Option<Program>, Index) {
    let (tree, _) = syntax::parse(&Source::new("test", text), &syntax::EmptyFiles, &Budget::default());
    let (program, _, index) = check_and_index(&tree, &Budget::default());
    (program, index)
}

fn program(text: &str) -> Program {
    checked(text).0.expect("a valid puzzle")
}

fn printed_reads(text: &str) -> Vec<Reads> {
    let reads = |output| if let Output::Print(value) = output { Some(value.reads) } else { None };
    program(text).outputs.into_iter().filter_map(reads).collect()
}

#[test]
fn only_what_a_puzzle_names_is_taken_from_the_prelude() {
    let program = program("print knight");
    let functions: Vec<_> = program.functions.iter().map(|function| function.name.text()).collect();
    assert_eq!(functions, ["leaper"]);
    let values: Vec<_> = program.constants.iter().map(|constant| constant.value.span.text()).collect();
    assert_eq!(values, ["[-1, 1]", "[-1, 1]", "leaper(1, 2)"]);
}

#[test]
fn every_definition_of_the_prelude_is_valid() {
    for entry in prelude::entries() {
        // Each parameter is given a value of the type that its name stands for in the manual.
        let values = "grid blank(1, 1) let c = (0, 0) let d = up let g = blank(1, 1) let xs = [1]";
        let parameters = entry.usage.split(['(', ',', ' ', ')']).skip(1).filter(|name| !name.is_empty());
        let ints = parameters.map(|name| format!("let {name} = ")).filter(|start| !values.contains(start));
        let text = format!("{} {values} print {}", ints.map(|start| start + "1 ").collect::<String>(), entry.usage);
        assert!(checked(&text).0.is_some(), "{text}");
    }
}

#[test]
fn closed_parts_are_hoisted_only_from_what_is_repeated() {
    let program = program(
        "input { n: int } state x: 0..n = 0 moves x + n * 2 goal x == n find shortest
         print n + 1 print [i + n / 2 for i in 1..n]",
    );
    let hoisted: Vec<_> = program.constants.iter().map(|constant| constant.value.span.text()).collect();
    assert_eq!(hoisted, ["0..n", "n * 2", "n / 2"]);
}

#[test]
fn a_search_reads_what_its_own_statements_read() {
    let reads = printed_reads(
        "param step = 1 param far = 5 input { a, b: int }
         state x: 0..9 = 0 moves x + step goal x == far + a
         print (find count) print (find shortest) print (find shortest with step = far) print (find count with step = b)",
    );
    let (step, far) = (ConstantId(0), ConstantId(1));
    let found: Vec<_> = reads.iter().map(|reads| (&reads.params[..], reads.fields)).collect();
    assert_eq!(found, [(&[step][..], 0), (&[step, far], 1), (&[far], 1), (&[], 2)]);
    assert!(reads.iter().all(|reads| !reads.state() && reads.locals.is_empty()));
}

#[test]
fn a_call_reads_what_its_function_reads_and_a_trail_reads_no_state() {
    let program = program(
        "state x: 0..9 = 0 state y: 0..9 = 0 move a { x += 1 } let f(n) = sum(n * i * y for i in 0..n)
         goal f(2) > 0 find shortest as trail(x)",
    );
    assert_eq!(program.goal.expect("a goal").test.reads, Reads { variables: vec![VariableId(1)], ..Reads::default() });
    let find = &program.finds[0];
    let result = find.result.as_ref().expect("an `as`");
    assert!(matches!(result.kind, ExprKind::Trail { .. }) && !result.reads.state());
    assert_eq!((find.findings.answer, find.findings.path), (None, None));
    assert_eq!(Some(&result.reads.locals[0]), find.findings.trail.as_ref());
}

#[test]
fn a_search_accepts_the_strategies_that_give_its_answer() {
    let finds = "find shortest find any find count find count within 3 find max x find max x as path";
    let accepted = |cost: &str| -> Vec<_> {
        let program = program(&format!("state x: 0..9 = 0 moves x + 1 {cost} goal x == 5 {finds}"));
        program.finds.iter().map(|find| find.accepted.clone()).collect()
    };
    let (any, all) = (&[Dfs, Bfs][..], &[Bfs, Dfs, Dijkstra][..]);
    assert_eq!(accepted(""), [&[Bfs, Dijkstra, Astar, Idastar], any, all, &[Bfs, Dijkstra], all, &[Bfs, Dijkstra]]);
    assert_eq!(accepted("cost 2"), [&[Dijkstra, Astar, Idastar, Bellman], any, all, &[Dijkstra], all, &[Dijkstra]]);
}

#[test]
fn the_index_knows_types_and_scopes_despite_errors() {
    let text =
        "grid \"..\" let size = 2 let half(n) = n / 2\nmoves d for d in king if half(size) > oops\nfind count from";
    let (program, index) = checked(text);
    assert!(program.is_none());
    let at = |word: &str| text.find(word).expect("the word is there");
    let signature = |word: &str| index.mention_at(at(word)).map(|mention| mention.meaning.signature.as_str());
    assert_eq!(signature("size ="), Some("size: int"));
    assert_eq!(signature("d for"), Some("d: cell"));
    assert_eq!(signature("king"), Some("king: list of cell"));
    assert_eq!(signature("half(size"), Some("half(int): int"));
    assert_eq!(signature("oops"), None);
    let locals = |word: &str| -> Vec<_> {
        index.in_scope(at(word)).filter(|name| name.role == Role::Local).map(|name| name.name.as_str()).collect()
    };
    assert_eq!((locals("oops"), locals("/ 2"), locals("grid")), (vec!["dir", "next", "d"], vec!["n"], vec![]));
    assert!(
        ["size", "half", "here", "knight", "len"].iter().all(|&name| index.in_scope(0).any(|known| known.name == name))
    );
}
