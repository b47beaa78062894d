//! Builds the function for rules that are one loop over the bits of a mask. It is called as that of `batch` is, and needs
//! room for every item of every state.
//!
//! How many bits a state has cannot be predicted, so there is no loop for each state. A first pass lists the masks that
//! are not empty, and a second takes one bit a round, moving on to the next mask without a branch.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind, Value};

use super::cursor::Cursor;
use super::function::{Call, Status};
use super::rows::Rows;
use super::values::{MEMORY, Values, Words};
use crate::engine::native::ir::{Loop, Node, Over, Stage, Step};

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

    pub fn build(&self, values: &mut Values, steps: &[Step], width: usize, wants_origins: bool) {
        let size = StackSlotData::new(StackSlotKind::ExplicitSlot, (LISTED * (STATES + 2)) as u32, 3);
        let slot = values.builder.create_sized_stack_slot(size);
        let list = values.builder.ins().stack_addr(I64, slot, 0);
        let [first, count] = [offset_of!(Call, done), offset_of!(Call, count)].map(|field| values.given(field));
        let most = values.builder.ins().iadd_imm_s(first, STATES);
        let end = values.builder.ins().umin(count, most);
        let cursor = Cursor::new(values, end, wants_origins);
        let entry = values.variable(list);
        let [listing, listed, picking, picked] = [(); 4].map(|()| values.builder.create_block());
        values.hoist(Step::reads(steps), Stage::State);
        cursor.branch(values, listing, listed);

        values.builder.switch_to_block(listing);
        let (state, at, mark) = (cursor.enter(values), values.builder.use_var(entry), values.mark());
        values.go_on_unless_faulty(self.faults, listed);
        let bits = values.int(self.mask);
        values.builder.ins().store(MEMORY, bits, at, 0);
        values.builder.ins().store(MEMORY, state, at, 8);
        let further = values.builder.ins().iadd_imm_s(at, LISTED);
        let is_empty = is_zero(values, bits);
        let at = values.builder.ins().select(is_empty, at, further);
        values.builder.def_var(entry, at);
        cursor.advance(values);
        cursor.branch(values, listing, listed);
        values.forget(mark);

        // An empty mask ends the list.
        values.builder.switch_to_block(listed);
        let (at, nothing, stop) = (values.builder.use_var(entry), values.number(0), cursor.report(values));
        values.builder.ins().store(MEMORY, nothing, at, 0);
        let [is_early, is_last] = [(IntCC::NotEqual, end), (IntCC::Equal, count)]
            .map(|(test, end)| values.builder.ins().icmp(test, stop, end));
        let [done, paused, fault] =
            [Status::Done, Status::Paused, Status::Fault].map(|status| values.number(status as i64));
        let status = values.builder.ins().select(is_last, done, paused);
        let status = values.builder.ins().select(is_early, fault, status);
        let (rows, states) = (Rows::new(values, width, wants_origins), values.given(offset_of!(Call, states)));
        let bits = values.builder.ins().load(I64, MEMORY, list, 0);
        values.builder.def_var(entry, list);
        let mask = values.variable(bits);
        values.builder.ins().brif(bits, picking, [], picked, []);

        values.builder.switch_to_block(picking);
        let (at, bits) = (values.builder.use_var(entry), values.builder.use_var(mask));
        let (origin, item) = (values.builder.ins().load(I64, MEMORY, at, 8), values.builder.ins().ctz(bits));
        values.words =
            Words::At(if wants_origins { values.address(states, origin, values.state_size()) } else { origin });
        values.define(self.item, item);
        if let Step::Emit { condition, words, cost } = self.emit {
            rows.emit(values, origin, *condition, words, *cost);
        }
        let (below, following) =
            (values.builder.ins().iadd_imm_s(bits, -1), values.builder.ins().load(I64, MEMORY, at, LISTED as i32));
        let (rest, further) = (values.builder.ins().band(bits, below), values.builder.ins().iadd_imm_s(at, LISTED));
        let is_spent = is_zero(values, rest);
        let [at, bits] =
            [(further, at), (following, rest)].map(|(new, old)| values.builder.ins().select(is_spent, new, old));
        values.builder.def_var(entry, at);
        values.builder.def_var(mask, bits);
        values.builder.ins().brif(bits, picking, [], picked, []);

        values.builder.switch_to_block(picked);
        rows.report(values, rows.filled);
        values.builder.ins().return_(&[status]);
    }
}

/// Asked for plainly, the test would have Cranelift work the mask out a second time.
fn is_zero(values: &mut Values, mask: Value) -> Value {
    values.builder.ins().icmp_imm_s(IntCC::UnsignedLessThan, mask, 1)
}
