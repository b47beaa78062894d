//! Builds the function for rules that are one loop over the bits of a mask. It is called as that of `batch` is, and
//! needs room for every item of every state.
//!
//! How many bits a state has cannot be predicted, so there is no loop for each state. A first pass lists the masks that
//! are not empty, and a second takes one bit a round, moving on to the next mask without a branch.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, StackSlotData, StackSlotKind, Value};

use super::cursor::StateCursor;
use super::emitter::{Emitter, MEMORY, Words};
use super::function::{CallContext, CallStatus};
use super::rows::Rows;
use crate::engine::native::ir::{BindingTime, Effect, Graph, Loop, Node, Over, low_bits};

/// How many states one call takes.
const STATES: i64 = 2 * crate::search::BATCH as i64;
/// A listed mask and its state, in bytes. That is an index if origins are wanted, and else an address.
const LISTED: i64 = 16;

pub struct SetBitLoop<'a> {
    faults: &'a [Effect],
    mask: Node,
    item: Node,
    emit: &'a Effect,
}

impl<'a> SetBitLoop<'a> {
    /// `None` for effects of any other shape.
    pub fn of(effects: &'a [Effect]) -> Option<Self> {
        let [faults @ .., Effect::Loop(Loop { item, over: Over::Bits(mask), carried, body, .. })] = effects else {
            return None;
        };
        let mut effects = Effect::all(body).into_iter().filter(|effect| !matches!(effect, Effect::When(..)));
        let emit = effects.next().filter(|effect| matches!(effect, Effect::Emit { .. }) && effects.next().is_none())?;
        let fits = carried.is_empty() && faults.iter().all(|effect| matches!(effect, Effect::Fault(_)));
        fits.then_some(Self { faults, mask: *mask, item: *item, emit })
    }

    /// The most rows that one state makes.
    pub fn room(&self, graph: &Graph) -> usize {
        graph.interval(self.item).count().min(64) as usize
    }

    pub fn build(&self, emitter: &mut Emitter, effects: &[Effect], width: usize, wants_origins: bool) {
        let size = StackSlotData::new(StackSlotKind::ExplicitSlot, (LISTED * (STATES + 2)) as u32, 3);
        let slot = emitter.builder.create_sized_stack_slot(size);
        let list = emitter.builder.ins().stack_addr(I64, slot, 0);
        let [first, count] =
            [offset_of!(CallContext, done), offset_of!(CallContext, count)].map(|field| emitter.given(field));
        let most = emitter.builder.ins().iadd_imm_s(first, STATES);
        let end = emitter.builder.ins().umin(count, most);
        let cursor = StateCursor::new(emitter, end, wants_origins);
        let entry = emitter.variable(list);
        let [listing, listed, emitting, emitted] = [(); 4].map(|()| emitter.builder.create_block());
        emitter.hoist(Effect::reads(effects), BindingTime::State);
        cursor.branch(emitter, listing, listed);

        emitter.builder.switch_to_block(listing);
        let (state, at, mark) = (cursor.enter(emitter), emitter.builder.use_var(entry), emitter.mark());
        emitter.go_on_unless_faulty(self.faults, listed);
        // The caller has made room for this many items of each state.
        let bits = emitter.masked(self.mask, 0, low_bits(self.room(emitter.graph) as u32));
        emitter.builder.ins().store(MEMORY, bits, at, 0);
        emitter.builder.ins().store(MEMORY, state, at, 8);
        let further = emitter.builder.ins().iadd_imm_s(at, LISTED);
        let is_empty = is_zero(emitter, bits);
        let at = emitter.builder.ins().select(is_empty, at, further);
        emitter.builder.def_var(entry, at);
        cursor.advance(emitter);
        cursor.branch(emitter, listing, listed);
        emitter.forget(mark);

        // An empty mask ends the list.
        emitter.builder.switch_to_block(listed);
        let (at, nothing, stop) = (emitter.builder.use_var(entry), emitter.number(0), cursor.report(emitter));
        emitter.builder.ins().store(MEMORY, nothing, at, 0);
        let [is_early, is_last] = [(IntCC::NotEqual, end), (IntCC::Equal, count)]
            .map(|(test, end)| emitter.builder.ins().icmp(test, stop, end));
        let [done, paused, fault] =
            [CallStatus::Done, CallStatus::Paused, CallStatus::Fault].map(|status| emitter.number(status as i64));
        let status = emitter.builder.ins().select(is_last, done, paused);
        let status = emitter.builder.ins().select(is_early, fault, status);
        let (rows, states) = (Rows::new(emitter, width, wants_origins), emitter.given(offset_of!(CallContext, states)));
        let bits = emitter.builder.ins().load(I64, MEMORY, list, 0);
        emitter.builder.def_var(entry, list);
        let mask = emitter.variable(bits);
        emitter.builder.ins().brif(bits, emitting, [], emitted, []);

        emitter.builder.switch_to_block(emitting);
        let (at, bits) = (emitter.builder.use_var(entry), emitter.builder.use_var(mask));
        let (origin, item) = (emitter.builder.ins().load(I64, MEMORY, at, 8), emitter.builder.ins().ctz(bits));
        emitter.words =
            Words::At(if wants_origins { emitter.address(states, origin, emitter.state_size()) } else { origin });
        emitter.define(self.item, item);
        if let Effect::Emit { condition, words, cost, ways } = self.emit {
            rows.emit(emitter, origin, *condition, words, [*cost, *ways]);
        }
        let (below, following) =
            (emitter.builder.ins().iadd_imm_s(bits, -1), emitter.builder.ins().load(I64, MEMORY, at, LISTED as i32));
        let (rest, further) = (emitter.builder.ins().band(bits, below), emitter.builder.ins().iadd_imm_s(at, LISTED));
        let is_spent = is_zero(emitter, rest);
        let [at, bits] =
            [(further, at), (following, rest)].map(|(new, old)| emitter.builder.ins().select(is_spent, new, old));
        emitter.builder.def_var(entry, at);
        emitter.builder.def_var(mask, bits);
        emitter.builder.ins().brif(bits, emitting, [], emitted, []);

        emitter.builder.switch_to_block(emitted);
        rows.report(emitter, rows.filled);
        emitter.builder.ins().return_(&[status]);
    }
}

/// Asked for plainly, the test would have Cranelift compute the mask a second time.
fn is_zero(emitter: &mut Emitter, mask: Value) -> Value {
    emitter.builder.ins().icmp_imm_s(IntCC::UnsignedLessThan, mask, 1)
}
