//! The threads of a run, and the one scheduler that shares cases and subtrees among them. Tasks are numbered, and
//! their results are handed over in that order up to the first failure, so they are the same for any number of threads.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError, mpsc};
use std::task::Poll;
use std::thread;
use std::time::Duration;

use super::Tuning;
use crate::host::clock::Clock;
use crate::host::threads;

/// Tells a task whether its result is no longer wanted.
pub type Abandoned<'a> = &'a dyn Fn() -> bool;
type Task<'a, T, E> = dyn Fn(usize, Abandoned) -> Result<T, E> + 'a;
pub(super) type SharedTask<'a, T, E> = dyn Fn(usize, Abandoned) -> Result<T, E> + Sync + 'a;
/// Keeps its own result, and tells whether it succeeded.
type SharedAttempt<'a> = dyn Fn(usize, Abandoned) -> bool + Sync + 'a;

/// Its threads start only when there is work enough to repay them.
pub struct ThreadPool {
    threads: Option<NonZeroUsize>,
    warm_up: Duration,
    task_delay: Duration,
    pool: OnceLock<Option<rayon_core::ThreadPool>>,
}

impl ThreadPool {
    /// Without a number, one thread for each core.
    pub fn new(threads: Option<NonZeroUsize>, tuning: &Tuning) -> Self {
        Self { threads, warm_up: tuning.warm_up, task_delay: tuning.task_delay, pool: OnceLock::new() }
    }

    /// The threads, if there are several and the work that began at `started` has gone on long enough to share.
    pub fn workers(&self, started: &Clock) -> Option<Workers<'_>> {
        if matches!(self.pool.get(), Some(None)) || started.elapsed() < self.warm_up {
            return None;
        }
        let pool = self.pool.get_or_init(|| threads::start(self.threads)).as_ref()?;
        Some(Workers { pool, task_delay: self.task_delay })
    }

    /// The results of tasks `0..count`, or the first failure. `alone` runs a task on this thread, and `shared`, if
    /// there is one, on any.
    pub(super) fn in_order<T: Send, E: Send>(
        &self,
        count: usize,
        alone: &Task<T, E>,
        shared: Option<&SharedTask<T, E>>,
    ) -> Result<Vec<T>, E> {
        let results = Slots::new(count);
        let shared = shared.map(|task| |index, abandoned: Abandoned| results.fill(index, task(index, abandoned)));
        let alone = |index| results.fill(index, alone(index, &|| false));
        self.until_failure(count, &alone, shared.as_ref().map(|task| task as _));
        (0..count).map_while(|index| results.take(index)).collect()
    }

    fn until_failure(&self, count: usize, alone: &dyn Fn(usize) -> bool, shared: Option<&SharedAttempt>) {
        let started = Clock::start();
        for index in 0..count {
            if let Some(task) = shared.filter(|_| count - index > 1)
                && let Some(workers) = self.workers(&started)
            {
                // This may be a worker thread itself, which must take tasks rather than wait for their results.
                return workers.run(index..count, &|_, index, abandoned| task(index, abandoned), None);
            }
            if !alone(index) {
                return;
            }
        }
    }
}

/// A place for the result of each task.
pub struct Slots<T, E>(Vec<Mutex<Option<Result<T, E>>>>);

impl<T, E> Slots<T, E> {
    pub fn new(count: usize) -> Self {
        Self(std::iter::repeat_with(Mutex::default).take(count).collect())
    }

    /// Whether the task succeeded.
    pub fn fill(&self, index: usize, result: Result<T, E>) -> bool {
        self.0[index].lock().unwrap_or_else(PoisonError::into_inner).insert(result).is_ok()
    }

    pub fn take(&self, index: usize) -> Option<Result<T, E>> {
        self.0[index].lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pool: &'a rayon_core::ThreadPool,
    task_delay: Duration,
}

impl Workers<'_> {
    pub fn count(self) -> usize {
        self.pool.current_num_threads()
    }

    /// Runs the tasks while this thread runs `meanwhile`, and returns when all have ended. A task is given the number
    /// of its worker and its own, and tells whether it succeeded. Each worker takes the earliest task left, so little
    /// is done beyond the first failure. One that runs out of tasks unparks this thread.
    pub fn run(
        self,
        tasks: Range<usize>,
        task: &(dyn Fn(usize, usize, Abandoned) -> bool + Sync),
        meanwhile: Option<&mut dyn FnMut(EndedTasks)>,
    ) {
        let (next, end) = (&AtomicUsize::new(tasks.start), &AtomicUsize::new(tasks.end));
        let (caller, (sender, receiver)) = (&thread::current(), mpsc::channel());
        self.pool.in_place_scope(|scope| {
            for worker in 0..self.count() {
                let sender = sender.clone();
                scope.spawn(move |_| {
                    let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    for index in taken.take_while(|&index| index < end.load(Relaxed)) {
                        if !self.task_delay.is_zero() && index % 7 == 1 {
                            thread::sleep(self.task_delay);
                        }
                        if !task(worker, index, &|| index >= end.load(Relaxed)) {
                            end.fetch_min(index + 1, Relaxed);
                        }
                        let _ = sender.send(index);
                    }
                    drop(sender);
                    caller.unpark();
                });
            }
            drop(sender);
            if let Some(meanwhile) = meanwhile {
                meanwhile(EndedTasks { receiver, has_ended: vec![false; tasks.end], next: tasks.start, end });
            }
        });
    }
}

/// The numbers of the tasks that have ended, put back in order. Dropping it abandons the tasks that are left.
pub struct EndedTasks<'a> {
    receiver: mpsc::Receiver<usize>,
    has_ended: Vec<bool>,
    next: usize,
    /// No task from this one on is wanted.
    end: &'a AtomicUsize,
}

impl EndedTasks<'_> {
    /// The next number, or `None` after the last. It never blocks.
    pub fn poll(&mut self) -> Poll<Option<usize>> {
        while self.next < self.end.load(Relaxed) {
            if self.has_ended[self.next] {
                self.next += 1;
                return Poll::Ready(Some(self.next - 1));
            }
            match self.receiver.try_recv() {
                Ok(index) => self.has_ended[index] = true,
                Err(mpsc::TryRecvError::Empty) => return Poll::Pending,
                Err(mpsc::TryRecvError::Disconnected) => break,
            }
        }
        Poll::Ready(None)
    }
}

impl Drop for EndedTasks<'_> {
    fn drop(&mut self) {
        self.end.store(0, Relaxed);
    }
}
