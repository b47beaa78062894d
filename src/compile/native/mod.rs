//! The Native space: rules lowered to an integer IR and compiled by Cranelift, over states packed into words.
//!
//! Each search is lowered afresh. From the second time on, what varies between cases goes in as params and tables, so
//! that the routine comes out equal to an earlier one and its machine code is used again.

mod code;
mod form;
mod ir;
mod layout;
mod lower;
mod refusal;
mod routine;
mod space;

use std::sync::Arc;

pub use refusal::Refusal;
pub use routine::Entry;
pub use space::Native;

use crate::eval::{Domain, Rules};
use code::{Code, Machine};
use layout::Layout;
use refusal::Lowered;
use routine::Routine;

/// How many routines keep their code.
const REMEMBERED: usize = 128;

/// The compiled rules of one search in one case.
pub struct Compiled {
    domains: Vec<Domain>,
    layout: Layout,
    machine: Machine,
    has_costs: bool,
}

impl Compiled {
    /// The size of a state, in words: 1, 2, 4, 8 or 32.
    pub fn width(&self) -> usize {
        self.layout.used.len()
    }

    /// The size of a grid's domain is that of its first value, and so may differ from one start to another.
    pub fn has_domains(&self, domains: &[Domain]) -> bool {
        self.domains == domains
    }

    pub fn bits(&self) -> u32 {
        self.layout.bits()
    }

    /// Whether the system has refused to run generated code.
    pub fn was_refused(&self) -> bool {
        self.machine.was_refused()
    }
}

/// Compiles one `find`, as often as it is run.
#[derive(Default)]
pub struct Compiler {
    /// The latest first.
    known: Vec<(Routine, Arc<Code>)>,
}

impl Compiler {
    pub fn compile(&mut self, rules: &Rules, domains: &[Domain]) -> Lowered<Compiled> {
        let lower = |is_general| {
            let layout = Layout::new(rules.scope.program, domains, is_general)?;
            Ok((lower::lower(rules, &layout, is_general)?, layout))
        };
        let is_general = !self.known.is_empty();
        let (mut routine, layout) = lower(is_general).or_else(|refusal| match refusal {
            Refusal::Unsupported { .. } if is_general => lower(false),
            refusal => Err(refusal),
        })?;
        let data = routine.graph.take_case_data();
        match self.known.iter().position(|(known, _)| *known == routine) {
            Some(place) => self.known[..=place].rotate_right(1),
            None => {
                self.known.truncate(REMEMBERED - 1);
                self.known.insert(0, (routine.clone(), Arc::new(Code::new(routine))));
            }
        }
        let machine = Machine::new(&self.known[0].1, &data, rules.scope.budget)?;
        Ok(Compiled { domains: domains.to_vec(), layout, machine, has_costs: rules.scope.program.has_costs() })
    }
}
