//! Follows each reported path by its labels alone, with the reference evaluator and no search.

use std::collections::BTreeSet;

use super::agreement::Fault;
use super::transcript::{Transcript, feeds};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::{Attempt, Frame, Move, Observer, Rules, Scope, Solver, State};
use crate::input::Reader;
use crate::program::{Expr, Find, FindId, Output, Program};
use crate::value::{Case, Value};

/// That of each move taken.
struct Labels(Vec<Result<String>>);

impl Observer for Labels {
    fn taken(&mut self, attempt: &Attempt, _: &Move) {
        self.0.push(attempt.label());
    }
}

struct NoSearch;

impl Solver for NoSearch {
    fn solve(&self, _: FindId, _: &Scope, _: &Frame) -> Result<Value> {
        Err(Diagnostic::new(Code::NoResult, "a replay runs no search"))
    }
}

/// Whether there was a path to replay. One is passed over if following it meets an error, as a label off the path may.
pub fn replay(program: &Program, input: &str, transcript: &Transcript) -> std::result::Result<bool, Fault> {
    let budget = &Budget::default();
    let mut reader =
        program.input.as_ref().map(|format| Reader::new(format, &program.named_tiles, feeds(input), budget));
    let evaluate = |expr: &Expr, case: &Case, frame: &Frame| {
        Scope::new(program, case, &[], &NoSearch, budget).eval(expr, &mut frame.clone())
    };
    let mut has_replayed = false;
    for outcomes in transcript.outcomes.chunks(program.outputs.len().max(1)) {
        let case = reader.as_mut().and_then(|reader| reader.next_case(&evaluate).expect("the run read this case"));
        let case = case.unwrap_or(Case { number: 1, fields: Vec::new() });
        let scope = Scope::new(program, &case, &[], &NoSearch, budget);
        for (output, outcome) in program.outputs.iter().zip(outcomes) {
            let (Output::Find(id), Some(path), Some((answer, _))) = (output, &outcome.path, &outcome.answer) else {
                continue;
            };
            let path: Vec<_> = path.strings().collect();
            let find = &program.finds[id.0];
            match is_legal(&scope.of_puzzle(find.puzzle), find, &path, answer) {
                Ok(true) => has_replayed = true,
                Ok(false) => {
                    let detail = format!("{:?}: {path:?} in case {}, for {answer:?}", transcript.way, case.number);
                    return Err(Fault { what: "a path does not replay", detail });
                }
                Err(_) => {}
            }
        }
    }
    Ok(has_replayed)
}

/// Labels need not differ, so it follows every move that has the next one.
fn is_legal(outer: &Scope, find: &Find, path: &[String], answer: &Value) -> Result<bool> {
    fn values<Id: Copy>(given: &[(Id, Expr)], scope: &Scope) -> Result<Vec<(Id, Value)>> {
        given.iter().map(|(id, value)| Ok((*id, scope.eval(value, &mut Frame::default())?))).collect()
    }
    let scope = outer.with_params(values(&find.with_params, outer)?);
    let rules = Rules::new(&scope, find, &Frame::default(), values(&find.with_firsts, outer)?)?;
    let is_aggregate = !find.objective.is_about_paths();
    let goal = rules.goal().filter(|_| !is_aggregate);
    let is_goal = |state: &State| goal.map_or(Ok(false), |goal| rules.at(&goal.test, state, &[]).map(|is| is.bool()));
    let in_time = |arrivals: Vec<(State, i64)>| -> Result<BTreeSet<(State, i64)>> {
        let mut kept = BTreeSet::new();
        for (state, cost) in arrivals {
            let deadline = find.within.as_ref().map(|within| rules.at(within, &state, &[])).transpose()?;
            kept.extend(deadline.is_none_or(|deadline| cost <= deadline.int()).then_some((state, cost)));
        }
        Ok(kept)
    };

    let mut reached = in_time(rules.starts()?.states.into_iter().map(|start| (start, 0)).collect())?;
    for label in path {
        let mut arrivals = Vec::new();
        for (state, cost) in &reached {
            let (mut moves, mut labels) = (Vec::new(), Labels(Vec::new()));
            if !is_goal(state)? {
                rules.moves(state, &mut moves, &mut labels)?;
            }
            for (taken, own) in moves.into_iter().zip(labels.0) {
                if own? == *label {
                    arrivals.push((taken.to, cost.saturating_add(taken.cost)));
                }
            }
        }
        reached = in_time(arrivals)?;
    }
    for (state, cost) in reached {
        // No engine draws, so this only shows that drawing does not panic.
        rules.drawn(&state)?;
        let fits = match &find.measure {
            Some(measure) if find.findings.on_shortest.is_none() => {
                let distance: Vec<_> = find.findings.distance.iter().map(|&local| (local, Value::Int(cost))).collect();
                rules.at(measure, &state, &distance)? == *answer
            }
            Some(_) => true,
            None => Value::Int(cost) == *answer && (goal.is_none() || is_goal(&state)?),
        };
        if fits {
            return Ok(true);
        }
    }
    Ok(false)
}
