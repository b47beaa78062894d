//! Calls compiled code, with the memory that it needs. All its bounds rest on three things: the arena is laid out for
//! this very routine; the states hold only codes of their domains, being packed starts or the code's own output; and the
//! output has the room that the call states.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use super::Code;
use super::function::{Call, Status};
use super::plan::Fence;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::native::ir::{Arena, CaseData};
use crate::engine::native::refusal::{Lowered, unsupported};
use crate::engine::native::routine::Entry;
use crate::search::{Cost, Moves};

/// About how many operations the loops of one call may take: a fraction of a second. A state that needs more fails.
const FUEL: i64 = 1 << 30;
/// The budget is polled after a call that has taken this many.
const POLLED_FUEL: i64 = 1 << 16;

/// Code, with the params and tables of one case.
pub struct Machine {
    code: Arc<Code>,
    arena: Arena,
}

pub enum Output<'a, const N: usize> {
    Moves(&'a mut Moves<[u64; N]>),
    Values(&'a mut Vec<i64>),
}

/// How a breadth-first sweep ended.
pub struct Swept {
    pub has_goal: bool,
    pub depth: Cost,
    pub states: usize,
}

/// A mark for each word within a fence, and the queue. Between sweeps, only the words that are no states are marked.
struct SweepMemory {
    fence: Fence,
    marks: Vec<u8>,
    queue: Vec<u32>,
}

impl SweepMemory {
    fn new(fence: Fence) -> Self {
        let (marks, queue) = (vec![1; fence.outer.count() as usize], vec![0; fence.inner.high as usize + 1]);
        let mut memory = Self { fence, marks, queue };
        memory.unmark(usize::MAX);
        memory
    }

    /// Clears the marks of a sweep that has queued this many states.
    fn unmark(&mut self, queued: usize) {
        const CLEARED_AT_A_STROKE: usize = 64;
        let marks = &mut self.marks[-self.fence.outer.low as usize..][..self.queue.len()];
        if queued < marks.len() / CLEARED_AT_A_STROKE {
            self.queue[..queued].iter().for_each(|&state| marks[state as usize] = 0);
        } else {
            marks.fill(0);
        }
    }
}

thread_local! {
    /// It is kept, since a sweep may be very short.
    static SWEEP_MEMORY: RefCell<Option<SweepMemory>> = RefCell::default();
}

impl Machine {
    pub fn new(code: &Arc<Code>, data: &CaseData, budget: &Budget) -> Lowered<Self> {
        if code.routine.graph.arena_size() > i32::MAX as usize {
            return unsupported("tables this large");
        }
        Ok(Self { code: Arc::clone(code), arena: code.routine.graph.arena(data, budget)? })
    }

    pub fn has(&self, entry: Entry) -> bool {
        self.code.index(entry).is_some()
    }

    pub fn has_distinct_moves(&self) -> bool {
        self.code.routine.has_distinct_moves
    }

    pub fn may_hold_goal<const N: usize>(&self, states: &[[u64; N]]) -> bool {
        self.code.goal.is_none_or(|pattern| pattern.fits_any(states))
    }

    pub fn was_refused(&self) -> bool {
        self.code.batches.iter().flatten().any(|function| matches!(function.get(), Some(None)))
    }

    fn call(&self) -> Call {
        let (arena, states, words, costs, origins, seen) =
            (self.arena.as_ptr(), null(), null_mut(), null_mut(), null_mut(), null_mut());
        Call {
            arena,
            states,
            count: 0,
            words,
            costs,
            origins,
            seen,
            room: 0,
            done: 0,
            made: 0,
            fuel: 0,
            arguments: [0; 2],
        }
    }

    /// Replaces the output with that of each state in turn, up to the first that fails, whose index it gives.
    pub fn run<const N: usize>(
        &self,
        entry: Entry,
        states: &[[u64; N]],
        arguments: [i64; 2],
        mut output: Output<N>,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        let index = self.code.index(entry).expect("only entries that are there are run");
        let fits = N == self.code.routine.used.len() && matches!(output, Output::Moves(_)) == (entry == Entry::Moves);
        assert!(fits && arguments[0] >= 0 && matches!(arguments[1], 0 | 1), "a call fits its entry");
        if let (Entry::Goal, Some(pattern), Output::Values(flags)) = (entry, self.code.goal, &mut output) {
            flags.clear();
            flags.extend(states.iter().map(|state| i64::from(pattern.fits(state))));
            return Ok(None);
        }
        output.clear();
        let wants_origins = matches!(&output, Output::Moves(moves) if moves.wants_origins);
        let Some(function) = self.code.batch(index, wants_origins) else { return Ok(states.first().map(|_| 0)) };
        let mut call = Call { states: states.as_ptr().cast(), count: states.len(), arguments, ..self.call() };
        call.room = states.len() * self.code.emits[index];
        loop {
            let done = call.done;
            output.lend(&mut call, self.code.has_costs, budget)?;
            call.fuel = FUEL;
            // SAFETY: as this module says. There is room for every `Emit` of each state, and `lend` has made it in each
            // column that the function writes.
            let status = unsafe { function.call(&mut call) };
            // SAFETY: the function has filled that many rows of those columns.
            unsafe { output.set_len(&call) };
            if FUEL - call.fuel > POLLED_FUEL {
                budget.poll()?;
            }
            match status {
                Status::Done | Status::Goal => return Ok(None),
                Status::OutOfRoom => call.room *= 2,
                Status::Paused if call.done > done => {}
                Status::Paused | Status::Fault => return Ok(Some(call.done)),
            }
        }
    }

    /// Searches breadth first for a goal, wholly in compiled code. `None` if that does not suit the rules, or fails.
    pub fn sweep(&self, starts: &[u64]) -> Option<Swept> {
        let (fence, function) = self.code.sweep()?;
        assert!(
            fence.inner.low == 0 && starts.iter().all(|&start| fence.inner.holds(start as i64)),
            "a start is a state"
        );
        SWEEP_MEMORY.with_borrow_mut(|memory| {
            memory.take_if(|memory| memory.fence != *fence);
            let memory = memory.get_or_insert_with(|| SweepMemory::new(*fence));
            let seen = memory.marks.as_mut_ptr().wrapping_add(-fence.outer.low as usize);
            let (states, count) = (starts.as_ptr(), starts.len());
            let mut call = Call { states, count, origins: memory.queue.as_mut_ptr(), seen, ..self.call() };
            // SAFETY: as this module says. Each word that a move comes to has a mark, and one is queued only if it had
            // none: so only a state, and only once.
            let status = unsafe { function.call(&mut call) };
            memory.unmark(call.made);
            let swept = Swept { has_goal: status == Status::Goal, depth: call.done as Cost, states: call.made };
            (status != Status::Fault).then_some(swept)
        })
    }
}

impl<const N: usize> Output<'_, N> {
    fn clear(&mut self) {
        match self {
            Self::Moves(moves) => moves.clear(),
            Self::Values(values) => values.clear(),
        }
    }

    /// Points the call at columns with the room that it states.
    fn lend(&mut self, call: &mut Call, has_costs: bool, budget: &Budget) -> Result<()> {
        fn column<T>(items: &mut Vec<T>, room: usize, budget: &Budget) -> Result<*mut T> {
            // Growing would copy the old room, most of which has never been touched and so costs nothing yet.
            if items.is_empty() && items.capacity() < room {
                *items = Vec::new();
                budget.grow(items, room + room / 2)?;
            }
            budget.grow(items, room - items.len()).map(|()| items.as_mut_ptr())
        }
        match self {
            Self::Values(values) => call.words = column(values, call.room, budget)?.cast(),
            Self::Moves(moves) => {
                call.words = column(&mut moves.to, call.room, budget)?.cast();
                if has_costs {
                    call.costs = column(&mut moves.costs, call.room, budget)?;
                }
                if moves.wants_origins {
                    call.origins = column(&mut moves.origins, call.room, budget)?;
                }
            }
        }
        Ok(())
    }

    /// # Safety
    /// Each column that was lent must have `made` rows filled.
    unsafe fn set_len(&mut self, call: &Call) {
        let filled = |is_lent: bool| if is_lent { call.made } else { 0 };
        // SAFETY: the caller vouches for it.
        unsafe {
            match self {
                Self::Values(values) => values.set_len(call.made),
                Self::Moves(moves) => {
                    moves.to.set_len(call.made);
                    moves.costs.set_len(filled(!call.costs.is_null()));
                    moves.origins.set_len(filled(!call.origins.is_null()));
                }
            }
        }
    }
}
