//! The Native space: rules lowered to an integer IR and compiled by Cranelift, over states packed into words.

mod code;
mod compiler;
mod driver;
mod form;
mod guess;
mod ir;
mod layout;
mod lower;
mod ranges;
mod refusal;
mod routine;
mod space;

use std::sync::Arc;

pub use driver::Natives;

use compiler::Compiler;
use refusal::Refusal;
use routine::Entry;
use space::Native;

use crate::eval::Starts;
use code::Machine;
use layout::Layout;

/// The compiled rules of one search in one case.
pub struct Compiled {
    layout: Arc<Layout>,
    machine: Machine,
    has_costs: bool,
    /// Whether the code fails on a move that leaves a range which was only guessed.
    pub is_guessed: bool,
    /// Whether the code is shared with other cases. If so, it fails once a search is long.
    pub is_general: bool,
}

impl Compiled {
    /// The size of a state, in words: 1, 2, 4, 8 or 32.
    pub fn width(&self) -> usize {
        self.layout.used.len()
    }

    pub fn suits(&self, starts: &Starts) -> bool {
        self.layout.suits(starts)
    }

    pub fn bits(&self) -> u32 {
        self.layout.bits()
    }

    /// Whether the system has refused to run generated code.
    pub fn was_refused(&self) -> bool {
        self.machine.was_refused()
    }
}
