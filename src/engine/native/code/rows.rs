//! The output of a function: a row for each move or value, in the columns `words`, `costs`, `ways` and `origins`.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;

use super::emitter::{Emitter, MEMORY};
use super::function::CallContext;
use crate::engine::native::ir::Node;

#[derive(Clone, Copy)]
pub struct Rows {
    words: Value,
    costs: Value,
    origins: Option<Value>,
    /// How many rows are kept, times `stride`. An instruction scales an index by 8 at most, so a wide row counts for
    /// more than 1.
    pub filled: Variable,
    stride: usize,
}

impl Rows {
    /// Each row has `width` words.
    pub fn new(emitter: &mut Emitter, width: usize, wants_origins: bool) -> Self {
        let fields = [offset_of!(CallContext, words), offset_of!(CallContext, costs), offset_of!(CallContext, made)];
        let [words, costs, made] = fields.map(|field| emitter.given(field));
        let origins = wants_origins.then(|| emitter.given(offset_of!(CallContext, origins)));
        let (filled, stride) = (emitter.builder.declare_var(I64), width.min(size_of::<u32>()));
        let rows = Self { words, costs, origins, filled, stride };
        let made = rows.as_filled(emitter, made);
        emitter.builder.def_var(filled, made);
        rows
    }

    /// What `filled` is when this many rows are kept.
    pub fn as_filled(&self, emitter: &mut Emitter, rows: Value) -> Value {
        emitter.builder.ins().ishl_imm_u(rows, i64::from(self.stride.ilog2()))
    }

    /// Sets `made` from a value of `filled`.
    pub fn report(&self, emitter: &mut Emitter, filled: Variable) {
        let filled = emitter.builder.use_var(filled);
        let made = emitter.builder.ins().ushr_imm_u(filled, i64::from(self.stride.ilog2()));
        emitter.report(offset_of!(CallContext, made), made);
    }

    /// The row is written whether or not the condition holds, and kept only if it does.
    pub fn emit(
        &self,
        emitter: &mut Emitter,
        origin: Value,
        condition: Node,
        words: &[Node],
        [cost, ways]: [Option<Node>; 2],
    ) {
        let words: Vec<_> = words.iter().map(|&word| emitter.int(word)).collect();
        let filled = emitter.builder.use_var(self.filled);
        let address = emitter.address(self.words, filled, 8 * words.len() / self.stride);
        for (word, offset) in words.into_iter().zip((0..).step_by(8)) {
            emitter.builder.ins().store(MEMORY, word, address, offset);
        }
        if let Some(cost) = cost {
            let (cost, address) = (emitter.int(cost), emitter.address(self.costs, filled, 8 / self.stride));
            emitter.builder.ins().store(MEMORY, cost, address, 0);
        }
        if let Some(ways) = ways {
            let (ways, column) = (emitter.int(ways), emitter.given(offset_of!(CallContext, ways)));
            let address = emitter.address(column, filled, 8 / self.stride);
            emitter.builder.ins().store(MEMORY, ways, address, 0);
        }
        if let Some(origins) = self.origins {
            let address = emitter.address(origins, filled, 4 / self.stride);
            emitter.builder.ins().istore32(MEMORY, origin, address, 0);
        }
        if condition == Node::TRUE {
            return emitter.step_up(self.filled, self.stride);
        }
        let kept = emitter.masked(condition, 0, 1);
        let filled = emitter.address(filled, kept, self.stride);
        emitter.builder.def_var(self.filled, filled);
    }
}
