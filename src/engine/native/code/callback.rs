//! Builds a callback: a look at its slot, if it has one, and a call of the host unless the answer is there.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder};

use super::emitter::Emitter;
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
        let inputs: Vec<_> = call.inputs.iter().map(|&input| emitter.int(input)).collect();
        let (site, count) = (emitter.number(call.site.into()), emitter.number(inputs.len() as i64));
        let (inputs, host) = (emitter.on_stack(&inputs), emitter.given(offset_of!(CallContext, callback)));
        let address = emitter.call_host(host, &[emitter.call, site, inputs, count, slot]);
        emitter.builder.ins().brif(address, after, &[BlockArg::Value(address)], fault, []);
    });
    emitter.builder.switch_to_block(after);
    emitter.define(call.result, result);
}
