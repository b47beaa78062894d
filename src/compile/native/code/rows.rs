//! The output of a function: a row for each move or value, in the columns `words`, `costs` and `origins`.

use std::mem::offset_of;

use cranelift_codegen::ir::{InstBuilder, Value};
use cranelift_frontend::Variable;

use super::function::Call;
use super::values::{MEMORY, Values};
use crate::compile::native::ir::Node;

#[derive(Clone, Copy)]
pub struct Rows {
    words: Value,
    costs: Value,
    origins: Option<Value>,
    /// How many rows are kept.
    pub made: Variable,
}

impl Rows {
    pub fn new(values: &mut Values, wants_origins: bool) -> Self {
        let [words, costs] = [offset_of!(Call, words), offset_of!(Call, costs)].map(|field| values.given(field));
        let origins = wants_origins.then(|| values.given(offset_of!(Call, origins)));
        Self { words, costs, origins, made: values.variable_from(offset_of!(Call, made)) }
    }

    /// The row is written whether or not the condition holds, and kept only if it does.
    pub fn emit(&self, values: &mut Values, origin: Value, condition: Node, words: &[Node], cost: Option<Node>) {
        let words: Vec<_> = words.iter().map(|&word| values.int(word)).collect();
        let row = values.builder.use_var(self.made);
        let address = values.address(self.words, row, 8 * words.len());
        for (word, offset) in words.into_iter().zip((0..).step_by(8)) {
            values.builder.ins().store(MEMORY, word, address, offset);
        }
        if let Some(cost) = cost {
            let (cost, address) = (values.int(cost), values.address(self.costs, row, 8));
            values.builder.ins().store(MEMORY, cost, address, 0);
        }
        if let Some(origins) = self.origins {
            let address = values.address(origins, row, 4);
            values.builder.ins().istore32(MEMORY, origin, address, 0);
        }
        let kept = values.int(condition);
        let made = values.builder.ins().iadd(row, kept);
        values.builder.def_var(self.made, made);
    }
}
