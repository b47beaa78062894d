//! Builds the function that takes some effects for each state of a batch.
//!
//! It goes through `states` from `done` to `count`, and appends to `words`, `costs` and `origins` from row `made`. On
//! return those two tell the state at which it stopped and the rows of the states before. Without loops it writes at
//! most one row for each `Emit` and state; with them it checks `room` as it goes, and spends `fuel`.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};
use cranelift_frontend::Variable;
use foldhash::HashSet;

use super::cursor::StateCursor;
use super::emitter::Emitter;
use super::function::{CallContext, CallStatus};
use super::rows::Rows;
use super::{callback, count_emits, shared_list};
use crate::engine::native::ir::{BindingTime, Effect, Graph, Loop, Node, Op, Over};

/// Whether a move is possible is hard to predict, so a branch pays only round this many operations or more.
const WORTH_A_BRANCH: usize = 40;
/// Of more moves than this, few are likely to be possible at any one state.
const MANY_MOVES: usize = 32;

struct BatchBuilder<'v, 'a> {
    emitter: &'v mut Emitter<'a>,
    rows: Rows,
    /// The index of the current state, if origins are wanted.
    origin: Value,
    fuel: Variable,
    /// With more filled than this, there may be no room for those of one more state or round.
    last_row: Value,
    fault: Block,
    out_of_room: Block,
    out_of_fuel: Block,
    /// The conditions of the branches around the current effect.
    assumed: Vec<Node>,
}

pub fn build(emitter: &mut Emitter, effects: &[Effect], width: usize, wants_origins: bool) {
    let [count, room] =
        [offset_of!(CallContext, count), offset_of!(CallContext, room)].map(|field| emitter.given(field));
    let (cursor, rows) = (StateCursor::new(emitter, count, wants_origins), Rows::new(emitter, width, wants_origins));
    let (settled, fuel) = (emitter.builder.declare_var(I64), emitter.variable_from(offset_of!(CallContext, fuel)));
    let [head, done, fault, out_of_room, out_of_fuel] = [(); 5].map(|()| emitter.builder.create_block());
    let (emits, loops) = (count_emits(effects), Effect::define_variables(effects));
    let last_row = emitter.builder.ins().iadd_imm_s(room, -(emits as i64));
    let last_row = rows.as_filled(emitter, last_row);
    emitter.hoist(Effect::reads(effects), BindingTime::State);
    let settle = |emitter: &mut Emitter| {
        let so_far = emitter.builder.use_var(rows.filled);
        emitter.builder.def_var(settled, so_far);
    };
    settle(emitter);
    cursor.branch(emitter, head, done);

    emitter.builder.switch_to_block(head);
    settle(emitter);
    let (origin, assumed) = (cursor.enter(emitter), Vec::new());
    let mut batch = BatchBuilder { emitter, rows, origin, fuel, last_row, fault, out_of_room, out_of_fuel, assumed };
    if loops {
        batch.check_room();
    }
    batch.effects(effects);
    cursor.advance(emitter);
    settle(emitter);
    cursor.branch(emitter, head, done);

    let report = |emitter: &mut Emitter| {
        cursor.report(emitter);
        rows.report(emitter, settled);
        if loops {
            emitter.report_variable(offset_of!(CallContext, fuel), fuel);
        }
    };
    let exits = [
        (done, CallStatus::Done),
        (fault, CallStatus::Fault),
        (out_of_room, CallStatus::OutOfRoom),
        (out_of_fuel, CallStatus::Paused),
    ];
    exits.into_iter().for_each(|(block, status)| emitter.exit(block, status, report));
}

impl BatchBuilder<'_, '_> {
    fn effects(&mut self, effects: &[Effect]) {
        let shared = self.shared(effects);
        for effect in effects {
            match effect {
                Effect::Fault(_) => self.emitter.go_on_unless_faulty(std::slice::from_ref(effect), self.fault),
                Effect::Emit { condition, words, cost, ways } => {
                    let condition = if self.assumed.contains(condition) { Node::TRUE } else { *condition };
                    self.rows.emit(self.emitter, self.origin, condition, words, [*cost, *ways]);
                }
                Effect::When(condition, effects) => {
                    self.when(*condition, effects, shared.as_ref().filter(|_| count_emits(effects) <= 1));
                }
                Effect::Loop(looped) => self.repeat(looped),
                Effect::Call(call) => callback::build(self.emitter, call, self.fault),
            }
        }
    }

    /// The nodes that more than one of these effects needs, which no branch should skip. `None` among many moves, where
    /// what a few have in common is not worth computing for every state.
    fn shared(&self, effects: &[Effect]) -> Option<HashSet<Node>> {
        if effects.iter().filter(|effect| matches!(effect, Effect::When(..))).count() > MANY_MOVES {
            return None;
        }
        let (mut needed, mut shared) = (HashSet::default(), HashSet::default());
        let may_branch = effects.iter().any(|effect| matches!(effect, Effect::When(..)));
        for effect in effects.chunks(1).filter(|_| may_branch) {
            shared.extend(self.emitter.missing(Effect::reads(effect)).into_iter().filter(|&node| !needed.insert(node)));
        }
        Some(shared)
    }

    /// Without `shared` there is always a branch: round one of many moves, or round several.
    fn when(&mut self, condition: Node, effects: &[Effect], shared: Option<&HashSet<Node>>) {
        if condition == Node::TRUE || self.assumed.contains(&condition) {
            return self.effects(effects);
        }
        let holds = self.emitter.value(condition);
        if let Some(shared) = shared {
            let (common, own): (Vec<_>, _) =
                self.emitter.missing(Effect::reads(effects)).into_iter().partition(|node| shared.contains(node));
            if !Effect::define_variables(effects) && self.work(own) < WORTH_A_BRANCH {
                return self.effects(effects);
            }
            self.emitter.hoist(common, BindingTime::Variable(u32::MAX));
        }
        let (after, mark) = (self.emitter.builder.create_block(), self.emitter.mark());
        self.emitter.go_on_if(holds, true, after);
        self.assumed.push(condition);
        self.effects(effects);
        self.assumed.pop();
        self.emitter.forget(mark);
        self.emitter.builder.ins().jump(after, []);
        self.emitter.builder.switch_to_block(after);
    }

    fn work(&self, nodes: Vec<Node>) -> usize {
        nodes.into_iter().map(|node| self.emitter.graph.op(node).work()).sum()
    }

    fn repeat(&mut self, looped: &Loop) {
        let Loop { item, over: Over::Count(source) | Over::Bits(source), until, carried, body } = looped;
        let is_count = matches!(looped.over, Over::Count(_));
        let reads = [Effect::reads(body), carried.iter().map(|carried| carried.next).collect(), vec![*until]].concat();
        self.emitter.hoist(reads.clone(), self.emitter.graph.binding_time(*item));
        let (work, emitter) = (self.work(self.emitter.missing(reads)), &mut *self.emitter);
        let source = emitter.int(*source);
        let source = shared_list::rounds(emitter, looped, source);
        let mut firsts = vec![BlockArg::Value(if is_count { emitter.number(0) } else { source })];
        firsts.extend(carried.iter().map(|carried| BlockArg::Value(emitter.int(carried.first))));
        let [head, after] = [(); 2].map(|()| emitter.builder.create_block());
        emitter.builder.ins().jump(head, &firsts);

        let cursor = emitter.builder.append_block_param(head, I64);
        for carried in carried {
            let value = emitter.builder.append_block_param(head, I64);
            emitter.define(carried.variable, value);
        }
        emitter.builder.switch_to_block(head);
        let mark = emitter.mark();
        let is_left = if is_count { emitter.builder.ins().icmp(IntCC::SignedLessThan, cursor, source) } else { cursor };
        emitter.go_on_if(is_left, true, after);
        if *until != Node::FALSE {
            let is_over = emitter.value(*until);
            emitter.go_on_if(is_over, false, after);
        }
        let current = if is_count { cursor } else { emitter.builder.ins().ctz(cursor) };
        emitter.define(*item, current);
        self.spend(work);
        if count_emits(body) > 0 {
            self.check_room();
        }
        self.effects(body);
        let emitter = &mut *self.emitter;
        let go_round = |emitter: &mut Emitter| {
            let stepped = emitter.builder.ins().iadd_imm_s(cursor, if is_count { 1 } else { -1 });
            let mut nexts =
                vec![BlockArg::Value(if is_count { stepped } else { emitter.builder.ins().band(cursor, stepped) })];
            nexts.extend(carried.iter().map(|carried| BlockArg::Value(emitter.int(carried.next))));
            emitter.builder.ins().jump(head, &nexts);
        };
        if let Some(is_last) = undoing_flag(emitter.graph, looped) {
            let (flag, last_round) = (emitter.value(is_last), emitter.builder.create_block());
            emitter.go_on_if(flag, false, last_round);
            emitter.where_false(is_last, go_round);
            emitter.builder.switch_to_block(last_round);
        }
        go_round(emitter);
        emitter.forget(mark);
        emitter.builder.switch_to_block(after);
    }

    fn spend(&mut self, work: usize) {
        let builder = &mut self.emitter.builder;
        let fuel = builder.use_var(self.fuel);
        let fuel = builder.ins().iadd_imm_s(fuel, -1 - work as i64);
        builder.def_var(self.fuel, fuel);
        let is_spent = builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
        self.emitter.go_on_if(is_spent, false, self.out_of_fuel);
    }

    /// Until the next check, no `Emit` runs more than once.
    fn check_room(&mut self) {
        let filled = self.emitter.builder.use_var(self.rows.filled);
        let is_full = self.emitter.builder.ins().icmp(IntCC::SignedGreaterThan, filled, self.last_row);
        self.emitter.go_on_if(is_full, false, self.out_of_room);
    }
}

/// The flag that ends a loop, if a carried value is selected by it, as when the last round of a slide is undone. A
/// branch on it lets the processor start the next round before the flag is known, where a select would have it wait.
fn undoing_flag(graph: &Graph, looped: &Loop) -> Option<Node> {
    let is_last = looped.carried.iter().find(|carried| carried.variable == looped.until)?.next;
    let is_selected = |node| matches!(graph.op(node), Op::Select(flag, ..) if flag == is_last || graph.negated(is_last) == Some(flag));
    let mut nexts = looped.carried.iter().flat_map(|carried| graph.op(carried.next).operands().chain([carried.next]));
    nexts.any(is_selected).then_some(is_last)
}
