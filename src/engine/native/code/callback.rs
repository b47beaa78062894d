//! Builds a callback: a look at its slot, if it has one, and a call of the host unless the answer is there.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, BlockArg, InstBuilder, Signature, StackSlotData, StackSlotKind};

use super::emitter::{Emitter, MEMORY};
use super::function::CallContext;
use crate::engine::native::ir::Callback;

pub fn build(emitter: &mut Emitter, call: &Callback, fault: Block) {
    let [needed, unknown, after] = [(); 3].map(|()| emitter.builder.create_block());
    let result = emitter.builder.append_block_param(after, I64);
    let (holds, zero) = (emitter.value(call.condition), emitter.number(0));
    emitter.builder.ins().brif(holds, needed, [], after, &[BlockArg::Value(zero)]);
    emitter.scoped(|emitter| {
        emitter.builder.switch_to_block(needed);
        let slot = call.slot.map_or(zero, |slot| emitter.int(slot));
        let known = if call.slot.is_some() { emitter.fetch(slot) } else { zero };
        emitter.builder.ins().brif(known, after, &[BlockArg::Value(known)], unknown, []);

        emitter.builder.switch_to_block(unknown);
        let room = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * (call.inputs.len() as u32 + 1), 3);
        let room = emitter.builder.create_sized_stack_slot(room);
        let inputs = emitter.builder.ins().stack_addr(I64, room, 0);
        for (&input, offset) in call.inputs.iter().zip((0..).step_by(8)) {
            let input = emitter.int(input);
            emitter.builder.ins().store(MEMORY, input, inputs, offset);
        }
        let (site, count) = (emitter.number(call.site.into()), emitter.number(call.inputs.len() as i64));
        let arguments = [emitter.call, site, inputs, count, slot];
        let mut signature = Signature::new(emitter.builder.func.signature.call_conv);
        signature.params.extend(arguments.map(|_| AbiParam::new(I64)));
        signature.returns.push(AbiParam::new(I64));
        let (signature, host) =
            (emitter.builder.import_signature(signature), emitter.given(offset_of!(CallContext, callback)));
        let called = emitter.builder.ins().call_indirect(signature, host, &arguments);
        let address = emitter.builder.inst_results(called)[0];
        emitter.builder.ins().brif(address, after, &[BlockArg::Value(address)], fault, []);
    });
    emitter.builder.switch_to_block(after);
    emitter.define(call.result, result);
}
