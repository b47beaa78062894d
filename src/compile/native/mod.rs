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

use crate::eval::{Domain, Rules, Starts};
use code::{Code, Machine};
use ir::Interval;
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

    /// Whether the states of a search from other starts can be packed as these are. They may not be, as a grid's domain
    /// has the size of its first value, and the range of an `int` takes in its first values.
    pub fn suits(&self, starts: &Starts) -> bool {
        self.domains == starts.domains && starts.states.iter().all(|state| self.layout.holds(state))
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
    /// For each `int` variable, a range that moves were last proved not to leave.
    ranges: Vec<Interval>,
}

impl Compiler {
    pub fn compile(&mut self, rules: &Rules, starts: &Starts) -> Lowered<Compiled> {
        let is_general = !self.known.is_empty();
        let (mut routine, layout) = self.lower(rules, starts, is_general).or_else(|refusal| match refusal {
            Refusal::Unsupported { .. } if is_general => self.lower(rules, starts, false),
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
        Ok(Compiled { domains: starts.domains.clone(), layout, machine, has_costs: rules.scope.program.has_costs() })
    }

    /// Lowers the rules with each `int` variable packed into the range that the conditions on its moves keep it in.
    fn lower(&mut self, rules: &Rules, starts: &Starts, is_general: bool) -> Lowered<(Routine, Layout)> {
        let within = |ranges: &[Interval]| {
            let layout = Layout::new(rules.scope.program, &starts.domains, ranges, is_general)?;
            lower::lower(rules, &layout, is_general).map(|(routine, reach)| {
                let hull = |(index, reach): (usize, Option<Interval>)| {
                    let firsts = starts.states.iter().map(|state| state[index].int()).map(|n| Interval::new(n, n));
                    (starts.domains[index] == Domain::Int).then(|| firsts.chain(reach).reduce(Interval::hull))?
                };
                let held: Vec<_> = reach.into_iter().enumerate().map(hull).collect();
                let holds = held.iter().zip(ranges).all(|(held, &range)| held.is_none_or(|held| held.is_within(range)));
                (holds.then_some((routine, layout)), held)
            })
        };
        if !self.ranges.is_empty()
            && let (Some(lowered), _) = within(&self.ranges)?
        {
            return Ok(lowered);
        }
        let any = vec![Interval::ANY; starts.domains.len()];
        let (wide, held) = within(&any)?;
        self.ranges = held.into_iter().map(|held| held.map_or(Interval::ANY, Interval::rounded)).collect();
        let narrow = if self.ranges == any { None } else { within(&self.ranges)?.0 };
        self.ranges = if narrow.is_some() { std::mem::take(&mut self.ranges) } else { any };
        Ok(narrow.or(wide).expect("no value is outside the range of all ints"))
    }
}
