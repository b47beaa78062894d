//! What an expression can see besides its scope: the current state, and the locals around it.

use std::sync::Arc;

use crate::program::{LocalId, Root};
use crate::value::Value;

/// The value of each of `Program::variables`.
pub type State = Arc<[Value]>;

#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Empty where there is no state, and only `here` where nothing else may be read.
    pub state: Vec<Value>,
    /// Those of the innermost call.
    pub(super) locals: Vec<Value>,
    /// Empty vectors that calls have finished with, kept to spare an allocation for each call.
    spares: Vec<Vec<Value>>,
    /// The value of each `trail(E)` so far whose E reads no local, by the address of E. A loop would evaluate it again.
    pub(super) trails: Vec<(usize, Value)>,
}

impl Frame {
    pub fn new(state: Vec<Value>, locals: Vec<Value>) -> Self {
        Self { state, locals, spares: Vec::new(), trails: Vec::new() }
    }

    /// The same locals at another state.
    pub fn at(&self, state: &[Value]) -> Self {
        Self::new(state.to_vec(), self.locals.clone())
    }

    #[inline]
    pub fn get(&self, local: LocalId) -> &Value {
        &self.locals[local.0]
    }

    #[inline]
    pub(super) fn get_mut(&mut self, local: LocalId) -> &mut Value {
        &mut self.locals[local.0]
    }

    #[inline]
    pub(super) fn spare(&mut self) -> Vec<Value> {
        self.spares.pop().unwrap_or_default()
    }

    #[inline]
    pub(super) fn recycle(&mut self, mut values: Vec<Value>) {
        values.clear();
        self.spares.push(values);
    }

    pub fn root(&self, root: Root) -> &Value {
        match root {
            Root::Variable(variable) => &self.state[variable.0],
            Root::Local(local) => &self.locals[local.0],
        }
    }

    pub fn root_mut(&mut self, root: Root) -> &mut Value {
        match root {
            Root::Variable(variable) => &mut self.state[variable.0],
            Root::Local(local) => &mut self.locals[local.0],
        }
    }

    #[inline]
    pub fn set(&mut self, local: LocalId, value: Value) {
        if local.0 >= self.locals.len() {
            self.locals.resize(local.0 + 1, Value::Bool(false));
        }
        self.locals[local.0] = value;
    }
}
