//! Builds a whole breadth-first search, for rules so small that handing batches to and fro would cost more than they
//! do.
//!
//! It starts from the `count` `states`, marks each state that it meets in `seen`, and queues it in `origins`. All the
//! marks but those of states must be set already. On return `made` is how many it queued and `done` the depth of the
//! last.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::bfs_plan::{BfsPlan, Sentinels, TestedMove};
use super::emitter::{Emitter, MEMORY, Words};
use super::function::{CallContext, CallStatus};
use crate::engine::native::ir::{BindingTime, Effect, Node};
use crate::engine::native::routine::EntryPoint;

struct BfsBuilder<'v, 'a> {
    emitter: &'v mut Emitter<'a>,
    /// The effects that test each state for the goal. The mark of an only goal is looked at once a layer instead.
    goal: &'a [Effect],
    sentinels: Sentinels,
    seen: Value,
    queue: Value,
    /// The mark of a state that is met. As a constant it would be made again before each use.
    one: Value,
    tail: Variable,
    fault: Block,
    found: Block,
}

pub fn build(emitter: &mut Emitter, mut plan: BfsPlan) {
    let [moves, goal] =
        [EntryPoint::Moves, EntryPoint::Goal].map(|entry| emitter.routine.effects(entry).unwrap_or(&[]));
    let fields = [
        offset_of!(CallContext, states),
        offset_of!(CallContext, count),
        offset_of!(CallContext, seen),
        offset_of!(CallContext, origins),
    ];
    let [starts, count, seen, queue] = fields.map(|field| emitter.given(field));
    let [head, tail, depth, layer_end] = [(); 4].map(|()| {
        let zero = emitter.number(0);
        emitter.variable(zero)
    });
    let [next_start, next_layer, next_state, exhausted, fault, found] =
        [(); 6].map(|()| emitter.builder.create_block());
    emitter.hoist([Effect::reads(moves), Effect::reads(goal)].concat(), BindingTime::State);
    let one = emitter.builder.ins().icmp_imm_s(IntCC::NotEqual, seen, 0);
    let one = emitter.builder.ins().band_imm_u(one, 1);
    let goal_mark = plan.only_goal.map(|(wanted, offset)| {
        let wanted = emitter.int(wanted);
        let state = emitter.builder.ins().iadd_imm_s(wanted, offset.wrapping_neg());
        let is_state = emitter.is_within(state, plan.sentinels.inner);
        emitter.go_on_if(is_state, true, fault);
        emitter.address(seen, state, 1)
    });
    emitter.builder.ins().jump(next_start, []);
    let goal = if goal_mark.is_some() { &[] } else { goal };
    let mut bfs = BfsBuilder { emitter, goal, sentinels: plan.sentinels, seen, queue, one, tail, fault, found };

    bfs.emitter.builder.switch_to_block(next_start);
    let place = bfs.emitter.builder.use_var(tail);
    let is_left = bfs.emitter.builder.ins().icmp(IntCC::UnsignedLessThan, place, count);
    bfs.emitter.go_on_if(is_left, true, next_layer);
    let address = bfs.emitter.address(starts, place, 8);
    let start = bfs.emitter.builder.ins().load(I64, MEMORY, address, 0);
    // The starts are distinct, so one that is met twice is a fault.
    bfs.enter(start, fault);
    bfs.emitter.builder.ins().jump(next_start, []);

    let emitter = &mut *bfs.emitter;
    emitter.builder.switch_to_block(next_layer);
    if let Some(mark) = goal_mark {
        let is_met = emitter.builder.ins().load(I8, MEMORY, mark, 0);
        emitter.go_on_if(is_met, false, found);
    }
    let (first, end) = (emitter.builder.use_var(head), emitter.builder.use_var(tail));
    let is_left = emitter.builder.ins().icmp(IntCC::NotEqual, first, end);
    emitter.go_on_if(is_left, true, exhausted);
    emitter.builder.def_var(layer_end, end);
    emitter.step_up(depth, 1);
    emitter.builder.ins().jump(next_state, []);

    emitter.builder.switch_to_block(next_state);
    let place = emitter.builder.use_var(head);
    let address = emitter.address(queue, place, 4);
    emitter.words = Words::One(emitter.builder.ins().uload32(MEMORY, address, 0));
    emitter.step_up(head, 1);
    // All of a state's faults come before its moves, since a state that fails has none.
    emitter.go_on_unless_faulty(moves, fault);
    bfs.try_moves(&mut plan.moves);
    let emitter = bfs.emitter;
    let (place, end) = (emitter.builder.use_var(head), emitter.builder.use_var(layer_end));
    let is_left = emitter.builder.ins().icmp(IntCC::NotEqual, place, end);
    emitter.builder.ins().brif(is_left, next_state, [], next_layer, []);

    let report = |emitter: &mut Emitter| {
        emitter.report_variable(offset_of!(CallContext, made), tail);
        emitter.report_variable(offset_of!(CallContext, done), depth);
    };
    let exits = [(exhausted, CallStatus::Done), (fault, CallStatus::Fault), (found, CallStatus::Goal)];
    exits.into_iter().for_each(|(block, status)| emitter.exit(block, status, report));
}

impl BfsBuilder<'_, '_> {
    /// A test that neighbouring moves have in common is made once for them all.
    fn try_moves(&mut self, mut moves: &mut [TestedMove]) {
        while let Some((tests, word)) = moves.first().cloned() {
            let (after, mark) = (self.emitter.builder.create_block(), self.emitter.mark());
            let sharing = |test: &Node| moves.iter().take_while(|(tests, _)| tests.contains(test)).count();
            let commonest = tests.iter().rev().copied().max_by_key(sharing);
            let (group, rest) = moves.split_at_mut(commonest.as_ref().map_or(1, sharing));
            if let Some(test) = commonest {
                let holds = self.emitter.value(test);
                self.emitter.go_on_if(holds, true, after);
                group.iter_mut().for_each(|(tests, _)| tests.retain(|&other| other != test));
                self.try_moves(group);
            } else {
                let state = self.emitter.int(word);
                self.enter(state, after);
            }
            self.emitter.forget(mark);
            self.emitter.builder.ins().jump(after, []);
            self.emitter.builder.switch_to_block(after);
            moves = rest;
        }
    }

    /// Queues a state and tests it for the goal, or goes to `if_seen`.
    fn enter(&mut self, state: Value, if_seen: Block) {
        let emitter = &mut *self.emitter;
        emitter.check(state, self.sentinels.outer);
        let state = emitter.builder.ins().band_imm_s(state, self.sentinels.mask());
        let mark = emitter.address(self.seen, state, 1);
        let byte = emitter.builder.ins().load(I8, MEMORY, mark, 0);
        let is_seen = emitter.builder.ins().icmp(IntCC::Equal, self.one, byte);
        emitter.go_on_if(is_seen, false, if_seen);
        emitter.builder.ins().store(MEMORY, self.one, mark, 0);
        let place = emitter.builder.use_var(self.tail);
        let address = emitter.address(self.queue, place, 4);
        emitter.builder.ins().istore32(MEMORY, state, address, 0);
        emitter.step_up(self.tail, 1);
        let (goal, fault, found) = (self.goal, self.fault, self.found);
        emitter.at_state(state, |emitter| {
            for effect in goal {
                let (flag, exit) = match effect {
                    Effect::Emit { words, .. } => (words[0], found),
                    Effect::Fault(condition) => (*condition, fault),
                    _ => unreachable!("a goal without loops or callbacks has no other effects"),
                };
                let holds = emitter.value(flag);
                emitter.go_on_if(holds, false, exit);
            }
        });
    }
}
