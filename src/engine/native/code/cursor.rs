//! The input of a function: the place that it has come to among the `states`, from `done` up to `count`.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::function::Call;
use super::values::{Values, Words};

/// An address is stepped on, and an index only if origins are wanted, since registers are few.
#[derive(Clone, Copy)]
pub struct Cursor {
    at: Variable,
    end: Value,
    index: Option<Variable>,
}

impl Cursor {
    /// It stops before the state with the index `end`.
    pub fn new(values: &mut Values, end: Value, wants_origins: bool) -> Self {
        let [states, done] = [offset_of!(Call, states), offset_of!(Call, done)].map(|field| values.given(field));
        let [first, end] = [done, end].map(|index| values.address(states, index, values.state_size()));
        let at = values.variable(first);
        Self { at, end, index: wants_origins.then(|| values.variable_from(offset_of!(Call, done))) }
    }

    pub fn branch(self, values: &mut Values, if_left: Block, otherwise: Block) {
        let at = values.builder.use_var(self.at);
        let is_left = values.builder.ins().icmp(IntCC::UnsignedLessThan, at, self.end);
        values.builder.ins().brif(is_left, if_left, [], otherwise, []);
    }

    /// Makes the state here the current one, and gives its index if origins are wanted, or else its address.
    pub fn enter(self, values: &mut Values) -> Value {
        values.words = Words::At(values.builder.use_var(self.at));
        values.builder.use_var(self.index.unwrap_or(self.at))
    }

    pub fn advance(self, values: &mut Values) {
        values.step_up(self.at, values.state_size());
        self.index.into_iter().for_each(|index| values.step_up(index, 1));
    }

    /// Sets `done` to the index of the state here, and gives that.
    pub fn report(self, values: &mut Values) -> Value {
        let (at, states) = (values.builder.use_var(self.at), values.given(offset_of!(Call, states)));
        let (passed, size) = (values.builder.ins().isub(at, states), values.state_size());
        let done = values.builder.ins().ushr_imm_u(passed, i64::from(size.ilog2()));
        values.report(offset_of!(Call, done), done);
        done
    }
}
