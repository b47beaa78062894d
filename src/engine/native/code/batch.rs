//! Builds the function that takes some steps for each state of a batch.
//!
//! It goes through `states` from `done` to `count`, and appends to `words`, `costs` and `origins` from row `made`. On
//! return those two tell the state at which it stopped and the rows of the states before. Without loops it writes at most
//! one row for each `Emit` and state; with them it checks `room` as it goes, and spends `fuel`.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};
use cranelift_frontend::Variable;
use foldhash::HashSet;

use super::cursor::Cursor;
use super::function::{Call, Status};
use super::rows::Rows;
use super::values::Values;
use super::{count_emits, has_loop};
use crate::engine::native::ir::{Loop, Node, Over, Stage, Step, has_many_moves};

/// Whether a move is possible is hard to predict, so a branch pays only round this many operations or more.
const WORTH_A_BRANCH: usize = 40;

struct Batch<'v, 'a> {
    values: &'v mut Values<'a>,
    rows: Rows,
    /// The index of the current state, if origins are wanted.
    origin: Value,
    fuel: Variable,
    /// With more filled than this, there may be no room for those of one more state or round.
    last_row: Value,
    fault: Block,
    out_of_room: Block,
    out_of_fuel: Block,
    /// The conditions of the branches around the current step.
    assumed: Vec<Node>,
}

pub fn build(values: &mut Values, steps: &[Step], width: usize, wants_origins: bool) {
    let [count, room] = [offset_of!(Call, count), offset_of!(Call, room)].map(|field| values.given(field));
    let (cursor, rows) = (Cursor::new(values, count, wants_origins), Rows::new(values, width, wants_origins));
    let (settled, fuel) = (values.builder.declare_var(I64), values.variable_from(offset_of!(Call, fuel)));
    let [head, done, fault, out_of_room, out_of_fuel] = [(); 5].map(|()| values.builder.create_block());
    let (emits, loops) = (count_emits(steps), has_loop(steps));
    let last_row = values.builder.ins().iadd_imm_s(room, -(emits as i64));
    let last_row = rows.as_filled(values, last_row);
    values.hoist(Step::reads(steps), Stage::State);
    let settle = |values: &mut Values| {
        let so_far = values.builder.use_var(rows.filled);
        values.builder.def_var(settled, so_far);
    };
    settle(values);
    cursor.branch(values, head, done);

    values.builder.switch_to_block(head);
    settle(values);
    let (origin, assumed) = (cursor.enter(values), Vec::new());
    let mut batch = Batch { values, rows, origin, fuel, last_row, fault, out_of_room, out_of_fuel, assumed };
    if loops {
        batch.check_room();
    }
    batch.steps(steps);
    cursor.advance(values);
    settle(values);
    cursor.branch(values, head, done);

    let report = |values: &mut Values| {
        cursor.report(values);
        rows.report(values, settled);
        if loops {
            values.report_variable(offset_of!(Call, fuel), fuel);
        }
    };
    let exits =
        [(done, Status::Done), (fault, Status::Fault), (out_of_room, Status::OutOfRoom), (out_of_fuel, Status::Paused)];
    exits.into_iter().for_each(|(block, status)| values.exit(block, status, report));
}

impl Batch<'_, '_> {
    fn steps(&mut self, steps: &[Step]) {
        let shared = self.shared(steps);
        for step in steps {
            match step {
                Step::Fault(_) => self.values.go_on_unless_faulty(std::slice::from_ref(step), self.fault),
                Step::Emit { condition, words, cost } => {
                    let condition = if self.assumed.contains(condition) { Node::TRUE } else { *condition };
                    self.rows.emit(self.values, self.origin, condition, words, *cost);
                }
                Step::When(condition, steps) => {
                    self.when(*condition, steps, shared.as_ref().filter(|_| count_emits(steps) <= 1));
                }
                Step::Loop(looped) => self.repeat(looped),
            }
        }
    }

    /// The nodes that more than one of these steps needs, which no branch should skip. `None` among many moves, where
    /// what a few have in common is not worth working out for every state.
    fn shared(&self, steps: &[Step]) -> Option<HashSet<Node>> {
        if has_many_moves(steps) {
            return None;
        }
        let (mut needed, mut shared) = (HashSet::default(), HashSet::default());
        let may_branch = steps.iter().any(|step| matches!(step, Step::When(..)));
        for step in steps.chunks(1).filter(|_| may_branch) {
            shared.extend(self.values.missing(Step::reads(step)).into_iter().filter(|&node| !needed.insert(node)));
        }
        Some(shared)
    }

    /// Without `shared` there is always a branch: round one of many moves, or round a group.
    fn when(&mut self, condition: Node, steps: &[Step], shared: Option<&HashSet<Node>>) {
        if condition == Node::TRUE || self.assumed.contains(&condition) {
            return self.steps(steps);
        }
        let holds = self.values.value(condition);
        if let Some(shared) = shared {
            let (common, own): (Vec<_>, _) =
                self.values.missing(Step::reads(steps)).into_iter().partition(|node| shared.contains(node));
            if !has_loop(steps) && self.work(own) < WORTH_A_BRANCH {
                return self.steps(steps);
            }
            self.values.hoist(common, Stage::Variable(u32::MAX));
        }
        let (after, mark) = (self.values.builder.create_block(), self.values.mark());
        self.values.go_on_if(holds, true, after);
        self.assumed.push(condition);
        self.steps(steps);
        self.assumed.pop();
        self.values.forget(mark);
        self.values.builder.ins().jump(after, []);
        self.values.builder.switch_to_block(after);
    }

    fn work(&self, nodes: Vec<Node>) -> usize {
        nodes.into_iter().map(|node| self.values.graph.op(node).work()).sum()
    }

    fn repeat(&mut self, looped: &Loop) {
        let Loop { item, over: Over::Count(source) | Over::Bits(source), until, carried, body } = looped;
        let is_count = matches!(looped.over, Over::Count(_));
        let reads = [Step::reads(body), carried.iter().map(|carried| carried.next).collect(), vec![*until]].concat();
        self.values.hoist(reads.clone(), self.values.graph.stage(*item));
        let (work, values) = (self.work(self.values.missing(reads)), &mut *self.values);
        let source = values.int(*source);
        let mut firsts = vec![BlockArg::Value(if is_count { values.number(0) } else { source })];
        firsts.extend(carried.iter().map(|carried| BlockArg::Value(values.int(carried.first))));
        let [head, after] = [(); 2].map(|()| values.builder.create_block());
        values.builder.ins().jump(head, &firsts);

        let cursor = values.builder.append_block_param(head, I64);
        for carried in carried {
            let value = values.builder.append_block_param(head, I64);
            values.define(carried.variable, value);
        }
        values.builder.switch_to_block(head);
        let mark = values.mark();
        let is_left = if is_count { values.builder.ins().icmp(IntCC::SignedLessThan, cursor, source) } else { cursor };
        values.go_on_if(is_left, true, after);
        if *until != Node::FALSE {
            let is_over = values.value(*until);
            values.go_on_if(is_over, false, after);
        }
        let current = if is_count { cursor } else { values.builder.ins().ctz(cursor) };
        values.define(*item, current);
        self.spend(work);
        if count_emits(body) > 0 {
            self.check_room();
        }
        self.steps(body);
        let values = &mut *self.values;
        let stepped = values.builder.ins().iadd_imm_s(cursor, if is_count { 1 } else { -1 });
        let mut nexts =
            vec![BlockArg::Value(if is_count { stepped } else { values.builder.ins().band(cursor, stepped) })];
        nexts.extend(carried.iter().map(|carried| BlockArg::Value(values.int(carried.next))));
        values.builder.ins().jump(head, &nexts);
        values.forget(mark);
        values.builder.switch_to_block(after);
    }

    fn spend(&mut self, work: usize) {
        let builder = &mut self.values.builder;
        let fuel = builder.use_var(self.fuel);
        let fuel = builder.ins().iadd_imm_s(fuel, -1 - work as i64);
        builder.def_var(self.fuel, fuel);
        let is_spent = builder.ins().icmp_imm_s(IntCC::SignedLessThan, fuel, 0);
        self.values.go_on_if(is_spent, false, self.out_of_fuel);
    }

    /// Until the next check, no `Emit` runs more than once.
    fn check_room(&mut self) {
        let filled = self.values.builder.use_var(self.rows.filled);
        let is_full = self.values.builder.ins().icmp(IntCC::SignedGreaterThan, filled, self.last_row);
        self.values.go_on_if(is_full, false, self.out_of_room);
    }
}
