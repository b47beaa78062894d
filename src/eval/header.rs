//! The constants that depend on nothing of the input but its header. All the cases of a run share them, on any thread.

use std::sync::OnceLock;

use crate::diagnostic::Result;
use crate::program::{ConstantId, Expr, Program};
use crate::value::Value;

pub struct HeaderCache {
    /// How many fields the header has.
    header: usize,
    constants: Vec<OnceLock<Value>>,
    board: OnceLock<Value>,
}

impl HeaderCache {
    /// `None` if the program reads no header.
    pub fn new(program: &Program) -> Option<Self> {
        let header = program.input.as_ref().map(|input| input.header).filter(|&header| header > 0)?;
        Some(Self { header, constants: vec![OnceLock::new(); program.constants.len()], board: OnceLock::new() })
    }

    /// The value of a constant or, for `None`, of the board. No thread waits for another: two that need it at the same
    /// moment both evaluate it. An error is not kept, since it may be a limit of one case.
    pub(super) fn get(
        &self,
        id: Option<ConstantId>,
        expr: &Expr,
        eval: impl FnOnce() -> Result<Value>,
    ) -> Result<Value> {
        let slot = id.map_or(&self.board, |id| &self.constants[id.0]);
        match slot.get() {
            Some(value) => Ok(value.clone()),
            None if expr.reads.is_same_in_all_cases(self.header) => {
                eval().map(|value| slot.get_or_init(|| value).clone())
            }
            None => eval(),
        }
    }
}
