//! From a routine to machine code, by Cranelift. Each function is compiled when it is first called.

mod batch;
mod call;
mod cursor;
mod function;
mod pattern;
mod picks;
mod plan;
mod rows;
mod sweep;
mod values;

use std::sync::OnceLock;

pub use call::{Machine, Output};

use super::ir::{Step, group, tabulate};
use super::routine::{Entry, Routine};
use function::Function;
use pattern::Pattern;
use picks::Picks;
use plan::{Fence, Plan};

pub struct Code {
    routine: Routine,
    /// By entry, without origins and with them. `None` if the system refuses executable memory.
    batches: Vec<[OnceLock<Option<Function>>; 2]>,
    /// How many moves, or values, the steps of each entry need room for at each state, before they check for more.
    emits: Vec<usize>,
    has_costs: bool,
    goal: Option<Pattern>,
    /// `None` also for rules that it does not suit.
    sweep: OnceLock<Option<(Fence, Function)>>,
}

impl Code {
    pub fn new(mut routine: Routine) -> Self {
        routine.entries.iter_mut().for_each(|(_, steps)| group(&mut routine.graph, steps));
        tabulate(&mut routine.graph, routine.entries.iter_mut().flat_map(|(_, steps)| steps));
        let batches = routine.entries.iter().map(|_| Default::default()).collect();
        let emits = routine.entries.iter().map(|(_, steps)| match Picks::of(steps) {
            Some(picks) => routine.graph.interval(picks.item).count() as usize,
            None => count_emits(steps),
        });
        let emits = emits.collect();
        let moves = Step::all(routine.steps(Entry::Moves).unwrap_or(&[]));
        let has_costs = moves.iter().any(|step| matches!(step, Step::Emit { cost: Some(_), .. }));
        let goal = routine.steps(Entry::Goal).and_then(|steps| Pattern::of(&routine.graph, steps));
        Self { routine, batches, emits, has_costs, goal, sweep: OnceLock::new() }
    }

    fn index(&self, entry: Entry) -> Option<usize> {
        self.routine.entries.iter().position(|(known, _)| *known == entry)
    }

    fn batch(&self, index: usize, wants_origins: bool) -> Option<&Function> {
        let (routine, (entry, steps)) = (&self.routine, &self.routine.entries[index]);
        let width = if *entry == Entry::Moves { routine.used.len() } else { 1 };
        let compile = || {
            Function::new(routine, |values| match Picks::of(steps) {
                Some(picks) => picks.build(values, steps, width, wants_origins),
                None => batch::build(values, steps, width, wants_origins),
            })
        };
        self.batches[index][usize::from(wants_origins)].get_or_init(compile).as_ref()
    }

    fn sweep(&self) -> Option<&(Fence, Function)> {
        let compile = || {
            let plan = Plan::of(&self.routine)?;
            Some((plan.fence, Function::new(&self.routine, |values| sweep::build(values, plan))?))
        };
        self.sweep.get_or_init(compile).as_ref()
    }
}

fn count_emits(steps: &[Step]) -> usize {
    Step::all(steps).iter().filter(|step| matches!(step, Step::Emit { .. })).count()
}

fn has_loop(steps: &[Step]) -> bool {
    Step::all(steps).iter().any(|step| matches!(step, Step::Loop(_)))
}
