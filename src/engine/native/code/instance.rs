//! Calls compiled code, with the memory that it needs. Its bounds rest on masks and not on the interval analysis: the
//! arena is laid out for this very routine, with room for every masked index; the output has the room that the call
//! states; an index into the heap is clamped; and a compiled search has a mark for every masked word.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::panic::resume_unwind;
use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::time::Duration;

use super::MachineCode;
use super::bfs_plan::Sentinels;
use super::function::{CallContext, CallStatus};
use super::host::{self, Host};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::native::bailout::Bailout;
use crate::engine::native::callbacks::Callbacks;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Arena, CaseData};
use crate::engine::native::reuse::ARGUMENTS;
use crate::engine::native::routine::EntryPoint;
use crate::search::{Cost, Moves, ScannedLists};

/// About how many operations the loops of one call may take. A state that needs more is tried again with `FUEL_GROWTH`
/// times as much, up to the second figure, which takes a second or so.
const FUEL: RangeInclusive<i64> = (1 << 24)..=(1 << 30);
const FUEL_GROWTH: u32 = 4;
/// The budget is polled after a call that has taken this many.
const POLLED_FUEL: i64 = 1 << 16;

/// Code, with the params and tables of one case.
#[derive(Clone)]
pub struct BoundCode {
    code: Arc<MachineCode>,
    params: Vec<i64>,
    arena: Arc<Arena>,
}

/// What one run is given besides its states.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub arguments: [i64; ARGUMENTS],
    /// Code that has call sites needs them.
    pub callbacks: Option<&'a Callbacks<'a>>,
    pub budget: &'a Budget,
}

pub enum Sink<'a, const N: usize> {
    Moves(&'a mut Moves<[u64; N]>),
    Values(&'a mut Vec<i64>),
}

/// Why a run ended before its last state.
pub enum Stop {
    Limit(Diagnostic),
    /// The index of the state at which the code met a fault.
    Fault(usize),
    Bailout(Bailout),
}

/// How a compiled breadth-first search ended.
pub struct BfsOutcome {
    pub has_goal: bool,
    pub depth: Cost,
    pub states: usize,
}

/// A mark for each masked word, and the queue. Between searches, only the words that are no states are marked.
struct BfsMemory {
    sentinels: Sentinels,
    marks: Vec<u8>,
    queue: Vec<u32>,
}

impl BfsMemory {
    fn new(sentinels: Sentinels) -> Self {
        let (marks, queue) = (vec![1; sentinels.mask() as usize + 1], vec![0; sentinels.inner.high as usize + 1]);
        let mut memory = Self { sentinels, marks, queue };
        memory.unmark(usize::MAX);
        memory
    }

    /// Clears the marks of a search that has queued this many states.
    fn unmark(&mut self, queued: usize) {
        const FILL_SPEEDUP: usize = 64;
        let marks = &mut self.marks[..self.queue.len()];
        if queued < marks.len() / FILL_SPEEDUP {
            self.queue[..queued].iter().for_each(|&state| marks[state as usize] = 0);
        } else {
            marks.fill(0);
        }
    }
}

thread_local! {
    /// It is kept, since a search may be very short.
    static BFS_MEMORY: RefCell<Option<BfsMemory>> = RefCell::default();
}

impl BoundCode {
    /// It shares the tables of an `earlier` one if they are the same.
    pub fn new(code: &Arc<MachineCode>, data: CaseData, earlier: Option<Self>, budget: &Budget) -> Lowered<Self> {
        assert_eq!(data.params.len(), code.routine.graph.param_count(), "the data are those of this code");
        if code.routine.graph.arena_size() > i32::MAX as usize {
            return unsupported("tables this large");
        }
        let arena = match earlier.filter(|earlier| Arc::ptr_eq(&earlier.code, code) && earlier.arena.holds(&data)) {
            Some(earlier) => earlier.arena,
            None => Arc::new(code.routine.graph.arena(&data, budget)?),
        };
        Ok(Self { code: Arc::clone(code), params: data.params, arena })
    }

    pub fn has(&self, entry: EntryPoint) -> bool {
        self.code.index(entry).is_some()
    }

    pub fn has_distinct_moves(&self) -> bool {
        self.code.routine.has_distinct_moves
    }

    pub fn may_hold_goal<const N: usize>(&self, states: &[[u64; N]]) -> bool {
        self.code.goal.is_none_or(|pattern| pattern.fits_any(states))
    }

    fn call(&self, arguments: [i64; ARGUMENTS]) -> CallContext {
        CallContext {
            arena: self.arena.as_ptr(),
            params: self.params.as_ptr(),
            heap: &0,
            heap_last: 0,
            callback: host::call_back,
            must_scan: host::must_scan,
            host: null_mut(),
            states: null(),
            count: 0,
            words: null_mut(),
            costs: null_mut(),
            ways: null_mut(),
            origins: null_mut(),
            seen: null_mut(),
            room: 0,
            done: 0,
            made: 0,
            fuel: 0,
            arguments,
        }
    }

    /// Replaces the output with that of each state in turn, up to the first that fails.
    pub fn run<const N: usize>(
        &self,
        entry: EntryPoint,
        states: &[[u64; N]],
        mut output: Sink<N>,
        Environment { arguments, callbacks, budget }: Environment,
    ) -> std::result::Result<(), Stop> {
        let index = self.code.index(entry).expect("only entries that are there are run");
        let fits =
            N == self.code.routine.used.len() && matches!(output, Sink::Moves(_)) == (entry == EntryPoint::Moves);
        assert!(fits, "a call fits its entry");
        if let (EntryPoint::Goal, Some(pattern), Sink::Values(flags)) = (entry, self.code.goal, &mut output) {
            flags.clear();
            flags.extend(states.iter().map(|state| i64::from(pattern.fits(state))));
            return Ok(());
        }
        output.clear();
        let wants_origins = matches!(&output, Sink::Moves(moves) if moves.wants_origins);
        let function = self.code.batch(index, wants_origins).map_err(|bailout| Stop::Bailout(bailout.clone()))?;
        let mut call = CallContext { states: states.as_ptr().cast(), count: states.len(), ..self.call(arguments) };
        let mut host = Host { scanned: None, callbacks, failure: None };
        output.scanned().into_iter().flatten().for_each(ScannedLists::begin_batch);
        call.room = states.len() * self.code.emits[index];
        let (mut fuel, mut last_stall) = (*FUEL.start(), None);
        loop {
            let done = call.done;
            output.reserve(&mut call, &self.code, budget).map_err(Stop::Limit)?;
            host.scanned = output.scanned().and_then(Option::take);
            (call.fuel, call.host) = (fuel, (&raw mut host).cast());
            if let Some(callbacks) = callbacks {
                callbacks.trim();
                (call.heap, call.heap_last) = callbacks.heap();
            }
            // SAFETY: as this module says. There is room for every `Emit` of each state, and `reserve` has made it in
            // each column that the function writes.
            let status = unsafe { function.call(&mut call) };
            // SAFETY: the function has filled that many rows of those columns.
            unsafe { output.set_len(&call) };
            output.scanned().into_iter().for_each(|scanned| *scanned = host.scanned.take());
            if let Some(failure) = host.failure.take() {
                return Err(failure.unwrap_or_else(|panic| resume_unwind(panic)));
            }
            let spent = fuel - call.fuel;
            if status == CallStatus::Paused && call.done == done {
                // A call cannot be stopped, so one that may pass the time limit is left to the evaluator, which can.
                let now = budget.clock.elapsed();
                let next_end =
                    last_stall.replace(now).map(|before: Duration| now + now.saturating_sub(before) * FUEL_GROWTH);
                if fuel == *FUEL.end() || next_end.zip(budget.timeout).is_some_and(|(end, timeout)| end > timeout) {
                    return Err(Stop::Bailout(Bailout::OutOfFuel));
                }
                fuel *= i64::from(FUEL_GROWTH);
            }
            if spent > POLLED_FUEL {
                budget.poll().map_err(Stop::Limit)?;
            }
            match status {
                CallStatus::Done | CallStatus::Goal => return Ok(()),
                CallStatus::OutOfRoom => call.room *= 2,
                CallStatus::Paused => {}
                CallStatus::Fault => return Err(Stop::Fault(call.done)),
            }
        }
    }

    /// Searches breadth first for a goal, wholly in compiled code. `None` if that does not suit the rules, or fails.
    pub fn bfs(&self, starts: &[u64], arguments: [i64; ARGUMENTS]) -> Option<BfsOutcome> {
        let (sentinels, function) = self.code.bfs()?;
        assert!(
            sentinels.inner.low == 0 && starts.iter().all(|&start| sentinels.inner.holds(start as i64)),
            "a start is a state"
        );
        BFS_MEMORY.with_borrow_mut(|memory| {
            memory.take_if(|memory| memory.sentinels != *sentinels);
            let memory = memory.get_or_insert_with(|| BfsMemory::new(*sentinels));
            let seen = memory.marks.as_mut_ptr();
            let (states, count) = (starts.as_ptr(), starts.len());
            let mut call =
                CallContext { states, count, origins: memory.queue.as_mut_ptr(), seen, ..self.call(arguments) };
            // SAFETY: as this module says. Each masked word has a mark, and one is queued only if it had
            // none: so only a state, and only once.
            let status = unsafe { function.call(&mut call) };
            memory.unmark(call.made);
            let outcome =
                BfsOutcome { has_goal: status == CallStatus::Goal, depth: call.done as Cost, states: call.made };
            (status != CallStatus::Fault).then_some(outcome)
        })
    }
}

impl<const N: usize> Sink<'_, N> {
    fn clear(&mut self) {
        match self {
            Self::Moves(moves) => moves.clear(),
            Self::Values(values) => values.clear(),
        }
    }

    fn scanned(&mut self) -> Option<&mut Option<ScannedLists>> {
        if let Self::Moves(moves) = self { Some(&mut moves.scanned) } else { None }
    }

    /// Points the call at columns with the room that it states.
    fn reserve(&mut self, call: &mut CallContext, code: &MachineCode, budget: &Budget) -> Result<()> {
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
                if code.has_ways {
                    call.ways = column(&mut moves.ways, call.room, budget)?;
                }
                if code.has_costs {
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
    /// Each column that was reserved must have `made` rows filled.
    unsafe fn set_len(&mut self, call: &CallContext) {
        let filled = |is_reserved: bool| if is_reserved { call.made } else { 0 };
        // SAFETY: the caller guarantees it.
        unsafe {
            match self {
                Self::Values(values) => values.set_len(call.made),
                Self::Moves(moves) => {
                    moves.to.set_len(call.made);
                    moves.costs.set_len(filled(!call.costs.is_null()));
                    moves.ways.set_len(filled(moves.wants_ways && !call.ways.is_null()));
                    moves.origins.set_len(filled(!call.origins.is_null()));
                }
            }
        }
    }
}
