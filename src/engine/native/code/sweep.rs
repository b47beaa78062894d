//! Builds a whole breadth-first search, for rules so small that handing batches to and fro would cost more than they do.
//!
//! It starts from the `count` `states`, marks each state that it meets in `seen`, and queues it in `origins`. The words
//! of the plan's fence must be marked already. On return `made` is how many it queued and `done` the depth of the last.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::function::{Call, Status};
use super::plan::{Plan, Try};
use super::values::{MEMORY, Values, Words};
use crate::engine::native::ir::{Interval, Node, Stage, Step};
use crate::engine::native::routine::Entry;

struct Sweep<'v, 'a> {
    values: &'v mut Values<'a>,
    /// The steps that test each state for the goal. The mark of an only goal is looked at once a layer instead.
    goal: &'a [Step],
    outer: Interval,
    seen: Value,
    queue: Value,
    /// The mark of a state that is met. As a constant it would be made again before each use.
    one: Value,
    tail: Variable,
    fault: Block,
    found: Block,
}

pub fn build(values: &mut Values, mut plan: Plan) {
    let [moves, goal] = [Entry::Moves, Entry::Goal].map(|entry| values.routine.steps(entry).unwrap_or(&[]));
    let fields = [offset_of!(Call, states), offset_of!(Call, count), offset_of!(Call, seen), offset_of!(Call, origins)];
    let [starts, count, seen, queue] = fields.map(|field| values.given(field));
    let [head, tail, depth, layer_end] = [(); 4].map(|()| {
        let zero = values.number(0);
        values.variable(zero)
    });
    let [next_start, next_layer, next_state, exhausted, fault, found] = [(); 6].map(|()| values.builder.create_block());
    values.hoist([Step::reads(moves), Step::reads(goal)].concat(), Stage::State);
    let one = values.builder.ins().icmp_imm_s(IntCC::NotEqual, seen, 0);
    let one = values.builder.ins().band_imm_u(one, 1);
    let goal_mark = plan.only_goal.map(|(wanted, offset)| {
        let wanted = values.int(wanted);
        let state = values.builder.ins().iadd_imm_s(wanted, offset.wrapping_neg());
        let is_state = values.is_within(state, plan.fence.inner);
        values.go_on_if(is_state, true, fault);
        values.address(seen, state, 1)
    });
    values.builder.ins().jump(next_start, []);
    let goal = if goal_mark.is_some() { &[] } else { goal };
    let mut sweep = Sweep { values, goal, outer: plan.fence.outer, seen, queue, one, tail, fault, found };

    sweep.values.builder.switch_to_block(next_start);
    let place = sweep.values.builder.use_var(tail);
    let is_left = sweep.values.builder.ins().icmp(IntCC::UnsignedLessThan, place, count);
    sweep.values.go_on_if(is_left, true, next_layer);
    let address = sweep.values.address(starts, place, 8);
    let start = sweep.values.builder.ins().load(I64, MEMORY, address, 0);
    // The starts are distinct, so one that is met twice is a fault.
    sweep.enter(start, fault);
    sweep.values.builder.ins().jump(next_start, []);

    let values = &mut *sweep.values;
    values.builder.switch_to_block(next_layer);
    if let Some(mark) = goal_mark {
        let is_met = values.builder.ins().load(I8, MEMORY, mark, 0);
        values.go_on_if(is_met, false, found);
    }
    let (first, end) = (values.builder.use_var(head), values.builder.use_var(tail));
    let is_left = values.builder.ins().icmp(IntCC::NotEqual, first, end);
    values.go_on_if(is_left, true, exhausted);
    values.builder.def_var(layer_end, end);
    values.step_up(depth, 1);
    values.builder.ins().jump(next_state, []);

    values.builder.switch_to_block(next_state);
    let place = values.builder.use_var(head);
    let address = values.address(queue, place, 4);
    values.words = Words::One(values.builder.ins().uload32(MEMORY, address, 0));
    values.step_up(head, 1);
    // All of a state's faults come before its moves, since a state that fails has none.
    values.go_on_unless_faulty(moves, fault);
    sweep.try_moves(&mut plan.moves);
    let values = sweep.values;
    let (place, end) = (values.builder.use_var(head), values.builder.use_var(layer_end));
    let is_left = values.builder.ins().icmp(IntCC::NotEqual, place, end);
    values.builder.ins().brif(is_left, next_state, [], next_layer, []);

    let report = |values: &mut Values| {
        values.report_variable(offset_of!(Call, made), tail);
        values.report_variable(offset_of!(Call, done), depth);
    };
    let exits = [(exhausted, Status::Done), (fault, Status::Fault), (found, Status::Goal)];
    exits.into_iter().for_each(|(block, status)| values.exit(block, status, report));
}

impl Sweep<'_, '_> {
    /// A test that neighbouring moves have in common is made once for them all.
    fn try_moves(&mut self, mut moves: &mut [Try]) {
        while let Some((tests, word)) = moves.first().cloned() {
            let (after, mark) = (self.values.builder.create_block(), self.values.mark());
            let sharing = |test: &Node| moves.iter().take_while(|(tests, _)| tests.contains(test)).count();
            let commonest = tests.iter().rev().copied().max_by_key(sharing);
            let (group, rest) = moves.split_at_mut(commonest.as_ref().map_or(1, sharing));
            if let Some(test) = commonest {
                let holds = self.values.value(test);
                self.values.go_on_if(holds, true, after);
                group.iter_mut().for_each(|(tests, _)| tests.retain(|&other| other != test));
                self.try_moves(group);
            } else {
                let state = self.values.int(word);
                self.enter(state, after);
            }
            self.values.forget(mark);
            self.values.builder.ins().jump(after, []);
            self.values.builder.switch_to_block(after);
            moves = rest;
        }
    }

    /// Queues a state and tests it for the goal, or goes to `if_seen`.
    fn enter(&mut self, state: Value, if_seen: Block) {
        let values = &mut *self.values;
        if cfg!(debug_assertions) {
            values.check(state, self.outer);
        }
        let mark = values.address(self.seen, state, 1);
        let byte = values.builder.ins().load(I8, MEMORY, mark, 0);
        let is_seen = values.builder.ins().icmp(IntCC::Equal, self.one, byte);
        values.go_on_if(is_seen, false, if_seen);
        values.builder.ins().store(MEMORY, self.one, mark, 0);
        let place = values.builder.use_var(self.tail);
        let address = values.address(self.queue, place, 4);
        values.builder.ins().istore32(MEMORY, state, address, 0);
        values.step_up(self.tail, 1);
        let (goal, fault, found) = (self.goal, self.fault, self.found);
        values.at_state(state, |values| {
            for step in goal {
                let (flag, exit) = match step {
                    Step::Emit { words, .. } => (words[0], found),
                    Step::Fault(condition) => (*condition, fault),
                    _ => unreachable!("a goal without loops has no other steps"),
                };
                let holds = values.value(flag);
                values.go_on_if(holds, false, exit);
            }
        });
    }
}
