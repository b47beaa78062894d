//! Factors out a long test that neighbouring moves have in common, such as whether their piece is free. Such a test
//! seldom holds, so one well-predicted branch skips them all.

use super::{BindingTime, Effect, Graph, Node, Opcode};

/// A test is long if it takes this many operations.
const LONG: usize = 8;

/// Whether these effects choose among so many moves, or groups of them, that few are likely to be possible.
pub fn has_many_moves(effects: &[Effect]) -> bool {
    const FEW: usize = 32;
    effects.iter().filter(|effect| matches!(effect, Effect::When(..))).count() > FEW
}

pub fn group(graph: &mut Graph, effects: &mut Vec<Effect>) {
    if !has_many_moves(effects) {
        return;
    }
    let mut runs: Vec<(Vec<Node>, Vec<Effect>)> = Vec::new();
    for effect in effects.drain(..) {
        let mut tests = Vec::new();
        if let Effect::When(condition, _) = effect {
            graph.conjuncts(condition, &mut tests);
        }
        match runs.last_mut() {
            Some((common, run)) if is_long(graph, common.iter().copied().filter(|test| tests.contains(test))) => {
                common.retain(|test| tests.contains(test));
                run.push(effect);
            }
            _ => runs.push((tests, vec![effect])),
        }
    }
    for (common, run) in runs {
        match run.len() {
            1 => effects.extend(run),
            _ => effects.push(Effect::When(graph.join(Opcode::And, Node::TRUE, common), run)),
        }
    }
}

fn is_long(graph: &Graph, tests: impl Iterator<Item = Node>) -> bool {
    let (mut waiting, mut met): (Vec<_>, _) = (tests.collect(), Vec::new());
    while let Some(node) = waiting.pop().filter(|_| met.len() < LONG) {
        if graph.binding_time(node) > BindingTime::Batch && !met.contains(&node) {
            met.push(node);
            waiting.extend(graph.op(node).operands());
        }
    }
    met.len() == LONG
}
