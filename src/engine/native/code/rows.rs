//! The output of a function: a row for each move or value, in the columns `words`, `costs` and `origins`.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;

use super::function::Call;
use super::values::{MEMORY, Values};
use crate::engine::native::ir::Node;

#[derive(Clone, Copy)]
pub struct Rows {
    words: Value,
    costs: Value,
    origins: Option<Value>,
    /// How many rows are kept, times `steps`. An instruction scales an index by 8 at most, so a wide row is several steps.
    pub filled: Variable,
    steps: usize,
}

impl Rows {
    /// Each row has `width` words.
    pub fn new(values: &mut Values, width: usize, wants_origins: bool) -> Self {
        let fields = [offset_of!(Call, words), offset_of!(Call, costs), offset_of!(Call, made)];
        let [words, costs, made] = fields.map(|field| values.given(field));
        let origins = wants_origins.then(|| values.given(offset_of!(Call, origins)));
        let (filled, steps) = (values.builder.declare_var(I64), width.min(size_of::<u32>()));
        let rows = Self { words, costs, origins, filled, steps };
        let made = rows.as_filled(values, made);
        values.builder.def_var(filled, made);
        rows
    }

    /// What `filled` is when this many rows are kept.
    pub fn as_filled(&self, values: &mut Values, rows: Value) -> Value {
        values.builder.ins().ishl_imm_u(rows, i64::from(self.steps.ilog2()))
    }

    /// Sets `made` from a value of `filled`.
    pub fn report(&self, values: &mut Values, filled: Variable) {
        let filled = values.builder.use_var(filled);
        let made = values.builder.ins().ushr_imm_u(filled, i64::from(self.steps.ilog2()));
        values.report(offset_of!(Call, made), made);
    }

    /// The row is written whether or not the condition holds, and kept only if it does.
    pub fn emit(&self, values: &mut Values, origin: Value, condition: Node, words: &[Node], cost: Option<Node>) {
        let words: Vec<_> = words.iter().map(|&word| values.int(word)).collect();
        let filled = values.builder.use_var(self.filled);
        let address = values.address(self.words, filled, 8 * words.len() / self.steps);
        for (word, offset) in words.into_iter().zip((0..).step_by(8)) {
            values.builder.ins().store(MEMORY, word, address, offset);
        }
        if let Some(cost) = cost {
            let (cost, address) = (values.int(cost), values.address(self.costs, filled, 8 / self.steps));
            values.builder.ins().store(MEMORY, cost, address, 0);
        }
        if let Some(origins) = self.origins {
            let address = values.address(origins, filled, 4 / self.steps);
            values.builder.ins().istore32(MEMORY, origin, address, 0);
        }
        if condition == Node::TRUE {
            return values.step_up(self.filled, self.steps);
        }
        let kept = values.int(condition);
        let filled = values.address(filled, kept, self.steps);
        values.builder.def_var(self.filled, filled);
    }
}
