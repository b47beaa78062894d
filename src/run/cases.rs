//! Reads the cases of an input and solves them, on several threads once that pays. Events keep the order of the cases.

use std::collections::BTreeMap;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rayon::ThreadPool;

use super::inspect::Inspection;
use super::planner::Planner;
use super::{Emit, Event, Feed, Setting};
use crate::diagnostic::{Code, Result};
use crate::host::clock::Clock;
use crate::input::Reader;
use crate::value::{Case, Value};

/// Cases are read ahead for the threads until there are this many, or until they weigh this much.
const READ_AHEAD: usize = 2048;
const READ_AHEAD_WEIGHT: usize = 1 << 18;
/// How often the threads' results are collected. To be woken for each would cost as much as a small case does.
const NAP: Duration = Duration::from_millis(4);

/// Breaks if the caller has heard enough.
pub(super) type Flow = Result<ControlFlow<()>>;

pub(super) fn solve_all(setting: &Setting, feed: Feed, emit: &mut Emit) -> Result<()> {
    let mut planners = vec![Planner::new(setting)];
    let Some(input) = &setting.program.input else {
        return planners[0].solve_case(&Case { number: 1, fields: Vec::new() }, emit).map(drop);
    };
    let mut reader = Reader::new(input, feed.name, feed.stream, setting.budget);
    let (started, mut cases, mut solved) = (Clock::start(), Vec::new(), 0);
    loop {
        if reader.would_wait() && emit(Event::Pause).is_break() {
            return Ok(());
        }
        // Many an input has one case, and threads would not repay their start.
        let pool = (solved > 0 && input.cases != crate::vocabulary::Cases::One).then(|| setting.pool.workers(&started));
        let pool = pool.flatten().filter(|_| !setting.options.inspection.is_some_and(Inspection::has_room));
        let read = read_ahead(&mut reader, &planners[0], if pool.is_some() { READ_AHEAD } else { 1 }, &mut cases);
        let mut done = 0;
        if let Some(pool) = pool.filter(|_| cases.len() > 1) {
            planners.resize_with(pool.current_num_threads(), || Planner::new(setting));
            match solve_together(pool, &mut planners, &cases, emit)? {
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
fn read_ahead(reader: &mut Reader, planner: &Planner, most: usize, cases: &mut Vec<Case>) -> Flow {
    cases.clear();
    let mut weight = 0;
    while cases.is_empty() || cases.len() < most && weight < READ_AHEAD_WEIGHT && !reader.would_wait() {
        let Some(case) = reader.next_case(&|expr, case| planner.evaluate(expr, case))? else { return Ok(Break(())) };
        weight += case.fields.iter().map(Value::weight).sum::<usize>();
        cases.push(case);
    }
    Ok(Continue(()))
}

/// Solves cases side by side, and tells how many. It stops short at one that runs out of memory, since that may be the
/// fault of its neighbours.
fn solve_together(
    pool: &ThreadPool,
    planners: &mut [Planner],
    cases: &[Case],
    emit: &mut Emit,
) -> Result<ControlFlow<(), usize>> {
    let budget = planners[0].setting.budget;
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let collector = thread::current();
    let ending = pool.in_place_scope(|scope| {
        for planner in planners {
            let (next, sender, collector) = (&next, sender.clone(), &collector);
            scope.spawn(move |_| {
                let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                for index in taken.take_while(|&index| index < cases.len()) {
                    let mut events = Vec::new();
                    let flow = planner.solve_case(&cases[index], &mut |event| {
                        events.push(event);
                        Continue(())
                    });
                    let _ = sender.send((index, (events, flow)));
                }
                collector.unpark();
            });
        }
        drop(sender);
        let ending = emit_in_order(cases.len(), &receiver, emit);
        next.store(cases.len(), Relaxed);
        budget.abandon(true);
        ending
    });
    budget.abandon(false);
    ending
}

type Solved = (Vec<Event>, Flow);

fn emit_in_order(
    count: usize,
    receiver: &mpsc::Receiver<(usize, Solved)>,
    emit: &mut Emit,
) -> Result<ControlFlow<(), usize>> {
    let mut early = BTreeMap::new();
    for index in 0..count {
        let (events, flow) = loop {
            if let Some(solved) = early.remove(&index) {
                break solved;
            }
            match receiver.try_recv() {
                Ok(received) => early.extend([received]),
                Err(mpsc::TryRecvError::Empty) if emit(Event::Pause).is_break() => return Ok(Break(())),
                Err(mpsc::TryRecvError::Empty) => thread::park_timeout(NAP),
                Err(mpsc::TryRecvError::Disconnected) => return Ok(Continue(index)),
            }
        };
        if flow.as_ref().is_err_and(|error| error.kind() == Code::MemoryLimit) {
            return Ok(Continue(index));
        }
        if events.into_iter().try_for_each(&mut *emit).is_break() || flow?.is_break() {
            return Ok(Break(()));
        }
    }
    Ok(Continue(count))
}
