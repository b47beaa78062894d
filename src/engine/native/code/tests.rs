//! Each test plants a wrong interval: the word of a state is declared to be at most 3 and a param at most 1, and they
//! are given far larger values. Without its masks, the code would touch memory far outside its own.

use std::sync::Arc;

use super::{BoundCode, Environment, MachineCode, Sink};
use crate::budget::Budget;
use crate::engine::native::ir::{BitField, CaseData, Effect, Graph, Interval, Loop, Node, Op, Opcode, Over};
use crate::engine::native::routine::{EntryPoint, Routine};
use crate::search::Moves;

const FAR: u64 = 1 << 40;

fn emit(condition: Node, word: Node) -> Effect {
    Effect::Emit { condition, words: vec![word], cost: None, ways: None }
}

/// Compiles these moves without the traps of a debug build, which would stop at the wrong interval.
fn planted(moves: impl FnOnce(&mut Graph, Node) -> Effect) -> BoundCode {
    let mut graph = Graph::new();
    graph.param(0, Interval::FLAG);
    let word = graph.field(BitField { word: 0, shift: 0, bits: 7 }, 3);
    let entries = vec![
        (EntryPoint::Moves, vec![moves(&mut graph, word)]),
        (EntryPoint::Goal, vec![emit(Node::TRUE, Node::FALSE)]),
    ];
    let data = CaseData::of_params(vec![FAR as i64 + 1]);
    let routine = Routine { graph, entries, used: vec![7], has_distinct_moves: false };
    BoundCode::new(&Arc::new(MachineCode::new(routine, false)), data, None, &Budget::default()).expect("it is small")
}

fn successors(instance: &BoundCode, state: u64) -> Vec<u64> {
    let mut moves = Moves::new(false);
    let environment = Environment { arguments: Default::default(), callbacks: None, budget: &Budget::default() };
    let ran = instance.run(EntryPoint::Moves, &[[state]], Sink::Moves(&mut moves), environment);
    assert!(ran.is_ok());
    moves.to.into_flattened()
}

#[test]
fn a_load_stays_in_the_arena() {
    let instance = planted(|graph, word| {
        let table = graph.table([10, 21, 32, 43].into_iter(), false);
        emit(Node::TRUE, graph.load(table, word))
    });
    assert_eq!(successors(&instance, 2), [32]);
    assert_eq!(successors(&instance, FAR + 1), [21]);
}

#[test]
fn a_move_keeps_one_row_at_most() {
    let instance = planted(|graph, word| emit(graph.with(Opcode::Div, word, 2), word));
    assert_eq!(successors(&instance, 2), [2]);
    assert!(successors(&instance, FAR + 2).len() <= 1);
}

#[test]
fn a_loop_over_set_bits_stays_in_its_room() {
    let instance = planted(|graph, word| {
        let item = graph.variable(Interval::new(0, 1));
        let body = vec![emit(Node::TRUE, item)];
        Effect::Loop(Loop { item, over: Over::Bits(word), until: Node::FALSE, carried: Vec::new(), body })
    });
    assert_eq!(successors(&instance, u64::MAX), [0, 1]);
}

#[test]
fn a_compiled_breadth_first_search_stays_in_its_marks() {
    let instance = planted(|graph, word| {
        let stride = graph.find(Op::Param(0)).expect("it is declared");
        emit(Node::TRUE, graph.add(word, stride))
    });
    assert_eq!(instance.bfs(&[0], Default::default()).map(|outcome| outcome.states), Some(4));
}

#[test]
fn a_fetch_stays_in_the_heap() {
    let instance = planted(|graph, word| emit(Node::TRUE, graph.fetch(word)));
    assert_eq!(successors(&instance, FAR), [0]);
}
