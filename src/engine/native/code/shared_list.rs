//! Lets a long loop of moves be skipped if an earlier state has gone through it with the same invariants, since it
//! would make the same moves again.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{BlockArg, InstBuilder, Value};
use foldhash::HashSet;

use super::count_emits;
use super::emitter::{Emitter, Words};
use super::function::CallContext;
use crate::engine::native::ir::{BindingTime, Effect, Graph, Loop, Node, Op, Over};
use crate::search::ListKey;

/// A shorter list is gone through about as fast as it is looked up.
const MIN_MOVES: i64 = 64;
/// The key also holds the loop's identity and its count.
const MAX_INVARIANTS: usize = size_of::<ListKey>() / size_of::<i64>() - 2;

/// The number of rounds that the loop must run: `count`, or 0.
pub fn rounds(emitter: &mut Emitter, looped: &Loop, count: Value) -> Value {
    let (Some(invariants), Words::At(state)) = (invariants(emitter.graph, looped), emitter.words) else { return count };
    let after = emitter.builder.create_block();
    let rounds = emitter.builder.append_block_param(after, I64);
    let (long, is_long) = (
        emitter.builder.create_block(),
        emitter.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, count, MIN_MOVES),
    );
    emitter.builder.ins().brif(is_long, long, [], after, &[BlockArg::Value(count)]);
    emitter.scoped(|emitter| {
        emitter.builder.switch_to_block(long);
        let mut key = vec![emitter.number(looped.item.index() as i64), count];
        key.extend(invariants.into_iter().map(|node| emitter.int(node)));
        key.resize(2 + MAX_INVARIANTS, emitter.number(0));
        let (key, host) = (emitter.on_stack(&key), emitter.given(offset_of!(CallContext, must_scan)));
        let mask = emitter.call_host(host, &[emitter.call, key, state]);
        let kept = emitter.builder.ins().band(count, mask);
        emitter.builder.ins().jump(after, &[BlockArg::Value(kept)]);
    });
    emitter.builder.switch_to_block(after);
    rounds
}

/// The nodes through which the body reads the state, if they are few and the loop makes moves from a table.
fn invariants(graph: &Graph, looped: &Loop) -> Option<Vec<Node>> {
    let Over::Count(count) = looped.over else { return None };
    if graph.interval(count).high < MIN_MOVES || !looped.carried.is_empty() || count_emits(&looped.body) == 0 {
        return None;
    }
    let (mut waiting, mut met) = (Effect::reads(&looped.body), HashSet::default());
    let (mut invariants, mut has_table) = (Vec::new(), false);
    while let Some(node) = waiting.pop() {
        match graph.binding_time(node) {
            _ if !met.insert(node) => {}
            BindingTime::Batch => {}
            time if time < graph.binding_time(looped.item) => invariants.push(node),
            _ => {
                has_table |= matches!(graph.op(node), Op::Load(..));
                waiting.extend(graph.op(node).operands());
            }
        }
    }
    // An address in the heap may stand for another answer later.
    let reads_heap = met.iter().any(|&node| matches!(graph.op(node), Op::Fetch(_)));
    (has_table && !reads_heap && invariants.len() <= MAX_INVARIANTS).then_some(invariants)
}
