//! Builds the function for rules that are one loop over the bits of a mask. It is called as that of `batch` is, and needs
//! room for every item of every state.
//!
//! How many bits a state has cannot be predicted, so there is no loop for each state. A first pass lists the masks that
//! are not empty, and a second takes one bit a round, moving on to the next mask without a branch.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind};

use super::function::{Call, Status};
use super::rows::Rows;
use super::values::{MEMORY, Values, Words};
use crate::compile::native::ir::{Loop, Node, Over, Stage, Step};

/// How many states one call takes.
const STATES: i64 = 2 * crate::search::BATCH as i64;
/// A listed mask and its state, in bytes. That is an index if origins are wanted, and else an address.
const LISTED: i64 = 16;

pub struct Picks<'a> {
    faults: &'a [Step],
    mask: Node,
    pub item: Node,
    emit: &'a Step,
}

impl<'a> Picks<'a> {
    /// `None` for steps of any other shape.
    pub fn of(steps: &'a [Step]) -> Option<Self> {
        let [faults @ .., Step::Loop(Loop { item, over: Over::Bits(mask), carried, body, .. })] = steps else {
            return None;
        };
        let mut effects = Step::all(body).into_iter().filter(|step| !matches!(step, Step::When(..)));
        let emit = effects.next().filter(|step| matches!(step, Step::Emit { .. }) && effects.next().is_none())?;
        let fits = carried.is_empty() && faults.iter().all(|step| matches!(step, Step::Fault(_)));
        fits.then_some(Self { faults, mask: *mask, item: *item, emit })
    }

    pub fn build(&self, values: &mut Values, steps: &[Step], wants_origins: bool) {
        let size = StackSlotData::new(StackSlotKind::ExplicitSlot, (LISTED * (STATES + 2)) as u32, 3);
        let slot = values.builder.create_sized_stack_slot(size);
        let (list, states) = (values.builder.ins().stack_addr(I64, slot, 0), values.given(offset_of!(Call, states)));
        let (index, count) = (values.variable_from(offset_of!(Call, done)), values.given(offset_of!(Call, count)));
        let first = values.builder.use_var(index);
        let most = values.builder.ins().iadd_imm_s(first, STATES);
        let end = values.builder.ins().umin(count, most);
        let [cursor, mask] = [(); 2].map(|()| values.builder.declare_var(I64));
        values.builder.def_var(cursor, list);
        let [listing, listed, picking, picked] = [(); 4].map(|()| values.builder.create_block());
        values.hoist(Step::reads(steps), Stage::State);
        let go_round = |values: &mut Values| {
            let place = values.builder.use_var(index);
            let is_left = values.builder.ins().icmp(IntCC::UnsignedLessThan, place, end);
            values.builder.ins().brif(is_left, listing, [], listed, []);
        };
        go_round(values);

        values.builder.switch_to_block(listing);
        let (place, at, mark) = (values.builder.use_var(index), values.builder.use_var(cursor), values.mark());
        let state_size = 8 * values.routine.used.len();
        let address = values.address(states, place, state_size);
        values.words = Words::At(address);
        values.go_on_unless_faulty(self.faults, listed);
        let bits = values.int(self.mask);
        values.builder.ins().store(MEMORY, bits, at, 0);
        values.builder.ins().store(MEMORY, if wants_origins { place } else { address }, at, 8);
        let further = values.builder.ins().iadd_imm_s(at, LISTED);
        let at = values.builder.ins().select(bits, further, at);
        values.builder.def_var(cursor, at);
        values.step_up(index);
        go_round(values);
        values.forget(mark);

        // An empty mask ends the list.
        values.builder.switch_to_block(listed);
        let (at, nothing, stop) = (values.builder.use_var(cursor), values.number(0), values.builder.use_var(index));
        values.builder.ins().store(MEMORY, nothing, at, 0);
        values.report(offset_of!(Call, done), stop);
        let [is_early, is_last] = [(IntCC::NotEqual, end), (IntCC::Equal, count)]
            .map(|(test, end)| values.builder.ins().icmp(test, stop, end));
        let [done, paused, fault] =
            [Status::Done, Status::Paused, Status::Fault].map(|status| values.number(status as i64));
        let status = values.builder.ins().select(is_last, done, paused);
        let status = values.builder.ins().select(is_early, fault, status);
        let (rows, bits) = (Rows::new(values, wants_origins), values.builder.ins().load(I64, MEMORY, list, 0));
        values.builder.def_var(cursor, list);
        values.builder.def_var(mask, bits);
        values.builder.ins().brif(bits, picking, [], picked, []);

        values.builder.switch_to_block(picking);
        let (at, bits) = (values.builder.use_var(cursor), values.builder.use_var(mask));
        let (origin, item) = (values.builder.ins().load(I64, MEMORY, at, 8), values.builder.ins().ctz(bits));
        values.words = Words::At(if wants_origins { values.address(states, origin, state_size) } else { origin });
        values.define(self.item, item);
        if let Step::Emit { condition, words, cost } = self.emit {
            rows.emit(values, origin, *condition, words, *cost);
        }
        let (below, following) =
            (values.builder.ins().iadd_imm_s(bits, -1), values.builder.ins().load(I64, MEMORY, at, LISTED as i32));
        let (rest, further) = (values.builder.ins().band(bits, below), values.builder.ins().iadd_imm_s(at, LISTED));
        let is_spent = values.builder.ins().icmp_imm_s(IntCC::Equal, rest, 0);
        let [at, bits] =
            [(further, at), (following, rest)].map(|(new, old)| values.builder.ins().select(is_spent, new, old));
        values.builder.def_var(cursor, at);
        values.builder.def_var(mask, bits);
        values.builder.ins().brif(bits, picking, [], picked, []);

        values.builder.switch_to_block(picked);
        let made = values.builder.use_var(rows.made);
        values.report(offset_of!(Call, made), made);
        values.builder.ins().return_(&[status]);
    }
}
