//! Puts neighbouring moves under one condition where they have a long test in common, as the moves of one piece have in
//! whether it is free. Such a test seldom holds, so one branch that is easy to predict passes them all by.

use super::{Graph, Kind, Node, Stage, Step};

/// A test is long if it takes this many operations.
const LONG: usize = 8;

/// Whether these steps choose among so many moves, or groups of them, that few are likely to be possible.
pub fn has_many_moves(steps: &[Step]) -> bool {
    const FEW: usize = 32;
    steps.iter().filter(|step| matches!(step, Step::When(..))).count() > FEW
}

pub fn group(graph: &mut Graph, steps: &mut Vec<Step>) {
    if !has_many_moves(steps) {
        return;
    }
    let mut runs: Vec<(Vec<Node>, Vec<Step>)> = Vec::new();
    for step in steps.drain(..) {
        let mut tests = Vec::new();
        if let Step::When(condition, _) = step {
            graph.conjuncts(condition, &mut tests);
        }
        match runs.last_mut() {
            Some((common, run)) if is_long(graph, common.iter().copied().filter(|test| tests.contains(test))) => {
                common.retain(|test| tests.contains(test));
                run.push(step);
            }
            _ => runs.push((tests, vec![step])),
        }
    }
    for (common, run) in runs {
        match run.len() {
            1 => steps.extend(run),
            _ => steps.push(Step::When(graph.join(Kind::And, Node::TRUE, common), run)),
        }
    }
}

fn is_long(graph: &Graph, tests: impl Iterator<Item = Node>) -> bool {
    let (mut waiting, mut met): (Vec<_>, _) = (tests.collect(), Vec::new());
    while let Some(node) = waiting.pop().filter(|_| met.len() < LONG) {
        if graph.stage(node) > Stage::Batch && !met.contains(&node) {
            met.push(node);
            waiting.extend(graph.op(node).operands());
        }
    }
    met.len() == LONG
}
