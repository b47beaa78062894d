//! Reads the cases of an input and solves them, on several threads once that pays. Events keep the order of the cases.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Mutex;
use std::task::Poll;
use std::thread;
use std::time::Duration;

use super::inspect::Inspection;
use super::planner::Planner;
use super::{Emit, Event, Feed, Setting};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::format::Cases;
use crate::host::clock::Clock;
use crate::input::Reader;
use crate::search::{Abandoned, EndedTasks, Slots, Workers};
use crate::value::{Case, Value};

/// Cases are read ahead for the threads until there are this many, or until they weigh this much.
const READ_AHEAD: usize = 2048;
const READ_AHEAD_WEIGHT: usize = 1 << 18;
/// How often the threads' results are collected. To be woken for each would cost as much as a small case does.
const COLLECTION_INTERVAL: Duration = Duration::from_millis(4);

pub(super) fn solve_all(setting: &Setting, feeds: Vec<Feed>, emit: &mut Emit) -> Result<()> {
    let mut planners = vec![Planner::new(setting)];
    let Some(input) = &setting.program.input else {
        return planners[0].solve_case(&Case { number: 1, fields: Vec::new() }, emit).map(drop);
    };
    let mut reader = Reader::new(input, &setting.program.named_tiles, feeds, setting.budget);
    let (started, mut cases, mut solved) = (Clock::start(), Vec::new(), 0);
    loop {
        if reader.would_wait() && emit(Event::Pause).is_break() {
            return Ok(());
        }
        // Many an input has one case, and threads would not repay their start.
        let workers = (solved > 0 && input.cases != Cases::One && setting.options.case_timeout.is_none())
            .then(|| setting.pool.workers(&started));
        let workers = workers.flatten().filter(|_| !setting.options.inspection.is_some_and(Inspection::has_room));
        let read = read_ahead(&mut reader, &planners[0], if workers.is_some() { READ_AHEAD } else { 1 }, &mut cases);
        let mut done = 0;
        if let Some(workers) = workers.filter(|_| cases.len() > 1) {
            planners.resize_with(workers.count(), || Planner::new(setting));
            match solve_together(workers, &mut planners, &cases, emit)? {
                Continue(count) => done = count,
                Break(()) => return Ok(()),
            }
        }
        for case in &cases[done..] {
            if planners[0].solve_case(case, emit)?.is_break() {
                return Ok(());
            }
        }
        solved += cases.len();
        if read?.is_break() {
            break;
        }
    }
    if emit(Event::Pause).is_continue()
        && let Some(warning) = reader.left_over()?
    {
        let _ = emit(Event::Warning(warning));
    }
    Ok(())
}

/// Replaces `cases` with up to `most` more, waiting only for the first. It breaks at the end of the input.
fn read_ahead(reader: &mut Reader, planner: &Planner, most: usize, cases: &mut Vec<Case>) -> Result<ControlFlow<()>> {
    cases.clear();
    let mut weight = 0;
    while cases.is_empty() || cases.len() < most && weight < READ_AHEAD_WEIGHT && !reader.would_wait() {
        let Some(case) = reader.next_case(&|expr, case, frame| planner.evaluate(expr, case, frame))? else {
            return Ok(Break(()));
        };
        weight += case.fields[reader.header_length()..].iter().map(Value::weight).sum::<usize>();
        cases.push(case);
    }
    Ok(Continue(()))
}

/// Solves cases side by side, and tells how many. It stops short at one that runs out of memory, since that may be the
/// fault of its neighbours.
fn solve_together(
    workers: Workers,
    planners: &mut [Planner],
    cases: &[Case],
    emit: &mut Emit,
) -> Result<ControlFlow<(), usize>> {
    let budget = planners[0].setting.budget;
    let (planners, results): (Vec<_>, _) = (planners.iter_mut().map(Mutex::new).collect(), Slots::new(cases.len()));
    let solve = |worker: usize, index: usize, _: Abandoned| {
        let (planner, mut events) = (planners[worker].lock().expect("a worker that panics ends"), Vec::new());
        let solved = planner.solve_case(&cases[index], &mut |event| {
            events.push(event);
            Continue(())
        });
        results.fill(index, if let Err(error) = solved { Err((events, error)) } else { Ok(events) })
    };
    let mut ending = Ok(Continue(0));
    let mut collect = |ended: EndedTasks| {
        ending = emit_in_order(ended, &results, emit);
        budget.abandon(true);
    };
    workers.run(0..cases.len(), &solve, Some(&mut collect));
    budget.abandon(false);
    ending
}

/// A case that fails gives its error with the events before it.
type Solved = Slots<Vec<Event>, (Vec<Event>, Diagnostic)>;

fn emit_in_order(mut ended: EndedTasks, results: &Solved, emit: &mut Emit) -> Result<ControlFlow<(), usize>> {
    let mut emitted = 0;
    loop {
        let (events, error) = match ended.poll().map(|index| results.take(index?)) {
            Poll::Pending if emit(Event::Pause).is_break() => return Ok(Break(())),
            Poll::Pending => {
                thread::park_timeout(COLLECTION_INTERVAL);
                continue;
            }
            Poll::Ready(Some(Ok(events))) => (events, None),
            Poll::Ready(Some(Err((events, error)))) if error.kind() != Code::MemoryLimit => (events, Some(error)),
            Poll::Ready(_) => return Ok(Continue(emitted)),
        };
        if events.into_iter().try_for_each(&mut *emit).is_break() {
            return Ok(Break(()));
        }
        error.map_or(Ok(()), Err)?;
        emitted += 1;
    }
}
