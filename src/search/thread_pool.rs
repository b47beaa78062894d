//! The threads of a run, and the one scheduler that shares cases and subtrees among them. Tasks are numbered, and
//! their results are handed over in that order up to the first failure, so they are the same for any number of threads.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};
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

/// Its threads start only when there is work enough to repay them.
pub struct ThreadPool {
    threads: Option<NonZeroUsize>,
    warm_up: Duration,
    task_delay: Duration,
    pool: OnceLock<Option<rayon::ThreadPool>>,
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

    /// The results of tasks `0..count`, or the first failure. `alone` runs a task on this thread, and `shared`, if there
    /// is one, on any.
    pub(super) fn in_order<T: Send, E: Send>(
        &self,
        count: usize,
        alone: &Task<T, E>,
        shared: Option<&SharedTask<T, E>>,
    ) -> Result<Vec<T>, E> {
        let started = Clock::start();
        let mut done = Vec::with_capacity(count);
        while done.len() < count {
            if let Some(task) = shared.filter(|_| count - done.len() > 1)
                && let Some(workers) = self.workers(&started)
            {
                let task = |(): &mut (), index, abandoned: Abandoned| task(index, abandoned);
                // This may be a worker thread itself, which must take tasks rather than wait for their results.
                let mut rest = workers.run(&mut vec![(); workers.count()], done.len()..count, &task, |rest| rest);
                while let Poll::Ready(Some(result)) = rest.poll() {
                    done.push(result?);
                }
            } else {
                done.push(alone(done.len(), &|| false)?);
            }
        }
        Ok(done)
    }
}

#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pool: &'a rayon::ThreadPool,
    task_delay: Duration,
}

impl Workers<'_> {
    pub fn count(self) -> usize {
        self.pool.current_num_threads()
    }

    /// Runs the tasks on one thread for each context, while this thread runs `meanwhile`, and returns when all have
    /// ended. Each thread takes the earliest task left, so little is done beyond the first failure. A thread that runs
    /// out of tasks unparks this one.
    pub fn run<C: Send, T: Send, E: Send, R>(
        self,
        contexts: &mut [C],
        tasks: Range<usize>,
        task: &(impl Fn(&mut C, usize, Abandoned) -> Result<T, E> + Sync),
        meanwhile: impl FnOnce(Results<T, E>) -> R,
    ) -> R {
        let (next, end) = (AtomicUsize::new(tasks.start), Arc::new(AtomicUsize::new(tasks.end)));
        let (caller, (sender, receiver)) = (thread::current(), mpsc::channel());
        self.pool.in_place_scope(|scope| {
            for context in contexts {
                let (next, end, sender, caller) = (&next, &end, sender.clone(), &caller);
                scope.spawn(move |_| {
                    let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    for index in taken.take_while(|&index| index < end.load(Relaxed)) {
                        if !self.task_delay.is_zero() && index % 7 == 1 {
                            thread::sleep(self.task_delay);
                        }
                        let result = task(context, index, &|| index >= end.load(Relaxed));
                        if result.is_err() {
                            end.fetch_min(index + 1, Relaxed);
                        }
                        let _ = sender.send((index, result));
                    }
                    drop(sender);
                    caller.unpark();
                });
            }
            drop(sender);
            meanwhile(Results { receiver, early: BTreeMap::new(), next: tasks.start, end: Arc::clone(&end) })
        })
    }
}

/// The results of running tasks, put back in order. Dropping it abandons the tasks that are left.
pub struct Results<T, E> {
    receiver: mpsc::Receiver<(usize, Result<T, E>)>,
    /// Those that have come before their turn.
    early: BTreeMap<usize, Result<T, E>>,
    next: usize,
    /// No task from this one on is wanted.
    end: Arc<AtomicUsize>,
}

impl<T, E> Results<T, E> {
    /// The next result, or `None` after the last. It never blocks.
    pub fn poll(&mut self) -> Poll<Option<Result<T, E>>> {
        while self.next < self.end.load(Relaxed) {
            if let Some(result) = self.early.remove(&self.next) {
                self.next += 1;
                return Poll::Ready(Some(result));
            }
            match self.receiver.try_recv() {
                Ok(received) => self.early.extend([received]),
                Err(mpsc::TryRecvError::Empty) => return Poll::Pending,
                Err(mpsc::TryRecvError::Disconnected) => break,
            }
        }
        Poll::Ready(None)
    }
}

impl<T, E> Drop for Results<T, E> {
    fn drop(&mut self) {
        self.end.store(0, Relaxed);
    }
}
