//! From a routine to machine code, by Cranelift. Each function is compiled when it is first called.

mod batch;
mod bfs;
mod bfs_plan;
mod callback;
mod cursor;
mod emitter;
mod function;
mod goal_mask;
mod host;
mod instance;
mod operations;
mod rows;
mod set_bit_loop;
mod shared_list;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use instance::{BoundCode, Environment, Sink, Stop};

use super::bailout::Bailout;
use super::ir::{Effect, tabulate};
use super::routine::{EntryPoint, Routine};
use bfs_plan::{BfsPlan, Sentinels};
use function::JitFunction;
use goal_mask::GoalMask;
use set_bit_loop::SetBitLoop;

pub struct MachineCode {
    routine: Routine,
    /// By entry, without origins and with them.
    batches: Vec<[OnceLock<Result<JitFunction, Bailout>>; 2]>,
    /// How many moves, or values, the effects of each entry need room for at each state, before they check for more.
    emits: Vec<usize>,
    has_costs: bool,
    has_ways: bool,
    traps: bool,
    goal: Option<GoalMask>,
    /// `None` for rules that it does not suit, and if it cannot be compiled.
    bfs: OnceLock<Option<(Sentinels, JitFunction)>>,
}

impl MachineCode {
    /// With `traps`, the code stops the process on any value outside its interval.
    pub fn new(mut routine: Routine, traps: bool) -> Self {
        tabulate(&mut routine.graph, routine.entries.iter_mut().flat_map(|(_, effects)| effects));
        let batches = routine.entries.iter().map(|_| Default::default()).collect();
        let emits = routine.entries.iter().map(|(_, effects)| match SetBitLoop::of(effects) {
            Some(set_bit_loop) => set_bit_loop.room(&routine.graph),
            None => count_emits(effects),
        });
        let emits = emits.collect();
        let moves = Effect::all(routine.effects(EntryPoint::Moves).unwrap_or(&[]));
        let has_costs = moves.iter().any(|effect| matches!(effect, Effect::Emit { cost: Some(_), .. }));
        let has_ways = moves.iter().any(|effect| matches!(effect, Effect::Emit { ways: Some(_), .. }));
        let goal = routine.effects(EntryPoint::Goal).and_then(|effects| GoalMask::of(&routine.graph, effects));
        Self { routine, batches, emits, has_costs, has_ways, traps, goal, bfs: OnceLock::new() }
    }

    fn index(&self, entry: EntryPoint) -> Option<usize> {
        self.routine.entries.iter().position(|(known, _)| *known == entry)
    }

    fn batch(&self, index: usize, wants_origins: bool) -> Result<&JitFunction, &Bailout> {
        let (routine, (entry, effects)) = (&self.routine, &self.routine.entries[index]);
        let width = if *entry == EntryPoint::Moves { routine.used.len() } else { 1 };
        let compile = || {
            JitFunction::new(routine, self.traps, |emitter| match SetBitLoop::of(effects) {
                Some(set_bit_loop) => set_bit_loop.build(emitter, effects, width, wants_origins),
                None => batch::build(emitter, effects, width, wants_origins),
            })
        };
        self.batches[index][usize::from(wants_origins)].get_or_init(compile).as_ref()
    }

    fn bfs(&self) -> Option<&(Sentinels, JitFunction)> {
        let compile = || {
            let plan = BfsPlan::of(&self.routine)?;
            Some((
                plan.sentinels,
                JitFunction::new(&self.routine, self.traps, |emitter| bfs::build(emitter, plan)).ok()?,
            ))
        };
        self.bfs.get_or_init(compile).as_ref()
    }
}

fn count_emits(effects: &[Effect]) -> usize {
    Effect::all(effects).iter().filter(|effect| matches!(effect, Effect::Emit { .. })).count()
}
