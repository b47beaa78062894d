//! The input of a function: the place that it has come to among the `states`, from `done` up to `count`.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;

use super::emitter::{Emitter, Words};
use super::function::CallContext;

/// An address is stepped on, and an index only if origins are wanted, since registers are few.
#[derive(Clone, Copy)]
pub struct StateCursor {
    at: Variable,
    end: Value,
    index: Option<Variable>,
}

impl StateCursor {
    /// It stops before the state with the index `end`.
    pub fn new(emitter: &mut Emitter, end: Value, wants_origins: bool) -> Self {
        let [states, done] =
            [offset_of!(CallContext, states), offset_of!(CallContext, done)].map(|field| emitter.given(field));
        let [first, end] = [done, end].map(|index| emitter.address(states, index, emitter.state_size()));
        let at = emitter.variable(first);
        Self { at, end, index: wants_origins.then(|| emitter.variable_from(offset_of!(CallContext, done))) }
    }

    pub fn branch(self, emitter: &mut Emitter, if_left: Block, otherwise: Block) {
        let at = emitter.builder.use_var(self.at);
        let is_left = emitter.builder.ins().icmp(IntCC::UnsignedLessThan, at, self.end);
        emitter.builder.ins().brif(is_left, if_left, [], otherwise, []);
    }

    /// Makes the state here the current one, and gives its index if origins are wanted, or else its address.
    pub fn enter(self, emitter: &mut Emitter) -> Value {
        emitter.words = Words::At(emitter.builder.use_var(self.at));
        emitter.builder.use_var(self.index.unwrap_or(self.at))
    }

    pub fn advance(self, emitter: &mut Emitter) {
        emitter.step_up(self.at, emitter.state_size());
        self.index.into_iter().for_each(|index| emitter.step_up(index, 1));
    }

    /// Sets `done` to the index of the state here, and gives that.
    pub fn report(self, emitter: &mut Emitter) -> Value {
        let (at, states) = (emitter.builder.use_var(self.at), emitter.given(offset_of!(CallContext, states)));
        let (passed, size) = (emitter.builder.ins().isub(at, states), emitter.state_size());
        let done = emitter.builder.ins().ushr_imm_u(passed, i64::from(size.ilog2()));
        emitter.report(offset_of!(CallContext, done), done);
        done
    }
}
