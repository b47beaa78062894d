//! Inlines calls. A large one that has been lowered already, with the same arguments and state, is not lowered again.
//! The graph would merge its operations anyway, but not its loops and callbacks.

use super::Lowering;
use super::sym::Sym;
use crate::engine::native::error::Lowered;
use crate::engine::native::ir::Node;
use crate::program::{Expr, FunctionId};

/// A call is kept if lowering it took this much work, and only this many of the latest are looked through.
const MIN_WORK: usize = 64;
const MAX_RECALLED: usize = 32;

/// A call that has been lowered under a guard which still holds.
pub struct InlinedCall {
    function: FunctionId,
    /// The numbers of its arguments, and the registers that it reads.
    inputs: Vec<Node>,
    result: Sym,
}

impl Lowering<'_> {
    pub(super) fn inlined(&mut self, function: FunctionId, arguments: &[Expr]) -> Lowered<Sym> {
        let (arguments, body) = (self.all_of(arguments)?, &self.rules.scope.program.functions[function.0].body);
        let inputs = self.inputs(&arguments, body);
        let is_same = |known: &&InlinedCall| known.function == function && Some(&known.inputs) == inputs.as_ref();
        if let Some(known) = self.inlined_calls.iter().rev().take(MAX_RECALLED).find(is_same) {
            return Ok(known.result.clone());
        }
        let before = self.work;
        let result = self.with_locals(arguments, |this, _| this.expr(body))?;
        if let Some(inputs) = inputs.filter(|_| self.work >= before + MIN_WORK) {
            self.inlined_calls.push(InlinedCall { function, inputs, result: result.clone() });
        }
        Ok(result)
    }

    /// `None` unless each argument is a scalar or a cell, and would need no new param.
    fn inputs(&mut self, arguments: &[Sym], body: &Expr) -> Option<Vec<Node>> {
        let is_simple = |value: &Sym| (value.is_scalar() || value.is_cell()) && !matches!(value, Sym::Known(_, true));
        if !arguments.iter().all(is_simple) {
            return None;
        }
        let mut inputs: Vec<_> = arguments.iter().flat_map(|value| self.numbers(value)).collect();
        for variable in &body.reads.variables {
            inputs.extend(&self.store.registers[self.layout.variables[variable.0].registers.clone()]);
        }
        Some(inputs)
    }

    /// Lowers the body of a function. `lower` is handed the caller's locals.
    pub(super) fn with_locals<T>(
        &mut self,
        arguments: Vec<Sym>,
        lower: impl FnOnce(&mut Self, &mut Vec<Option<Sym>>) -> Lowered<T>,
    ) -> Lowered<T> {
        let mut outer = std::mem::replace(&mut self.locals, arguments.into_iter().map(Some).collect());
        let result = lower(self, &mut outer);
        self.locals = outer;
        result
    }
}
