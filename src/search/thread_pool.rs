//! The threads of a run. They start only when there is work enough to repay them.

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::host::clock::Clock;
use crate::host::threads;

/// Work stays on one thread for this long. Tests and debug builds hand it over at once, so as to reach the threads.
const WARM_UP: Duration = Duration::from_micros(if cfg!(any(test, debug_assertions)) { 0 } else { 1500 });

pub struct ThreadPool {
    threads: Option<NonZeroUsize>,
    pool: OnceLock<Option<rayon::ThreadPool>>,
}

impl ThreadPool {
    /// Without a number, one thread for each core.
    pub fn new(threads: Option<NonZeroUsize>) -> Self {
        Self { threads, pool: OnceLock::new() }
    }

    /// The threads, if there are several and the work that began at `started` has gone on long enough to share.
    pub fn workers(&self, started: &Clock) -> Option<&rayon::ThreadPool> {
        if matches!(self.pool.get(), Some(None)) || started.elapsed() < WARM_UP {
            return None;
        }
        self.pool.get_or_init(|| threads::start(self.threads)).as_ref()
    }

    /// The results of jobs `0..count` in order, up to the first that fails; the same for any number of threads.
    /// `alone` runs a job on this thread, and `shared`, if there is one, on any. A job is told when an earlier one has
    /// failed, and what it returns then is not used.
    pub(super) fn in_order<T: Send, E: Send>(
        &self,
        count: usize,
        alone: &Job<T, E>,
        shared: Option<&SharedJob<T, E>>,
    ) -> Result<Vec<T>, E> {
        let started = Clock::start();
        let mut results = Vec::with_capacity(count);
        while results.len() < count {
            if let Some(job) = shared.filter(|_| count - results.len() > 1)
                && let Some(pool) = self.workers(&started)
            {
                let rest: Result<Vec<T>, E> = share(pool, results.len()..count, job).into_iter().collect();
                results.extend(rest?);
            } else {
                results.push(alone(results.len(), &|| false)?);
            }
        }
        Ok(results)
    }
}

pub(super) type Abandoned<'a> = &'a dyn Fn() -> bool;
type Job<'a, T, E> = dyn Fn(usize, Abandoned) -> Result<T, E> + 'a;
pub(super) type SharedJob<'a, T, E> = dyn Fn(usize, Abandoned) -> Result<T, E> + Sync + 'a;

/// Each thread takes the earliest job left, so that little is done beyond the first failure.
fn share<T: Send, E: Send>(
    pool: &rayon::ThreadPool,
    jobs: std::ops::Range<usize>,
    job: &SharedJob<T, E>,
) -> Vec<Result<T, E>> {
    use rayon::prelude::*;
    let (next, end) = (AtomicUsize::new(jobs.start), AtomicUsize::new(jobs.end));
    let work = |_| {
        let taken =
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < end.load(Relaxed));
        taken.map(|index| {
            // The jobs of a test are so short that one thread would take them all before the others woke.
            if cfg!(test) && index % 7 == 1 {
                std::thread::sleep(Duration::from_micros(50));
            }
            let result = job(index, &|| index >= end.load(Relaxed));
            if result.is_err() {
                end.fetch_min(index + 1, Relaxed);
            }
            (index, result)
        })
    };
    let mut done: Vec<_> =
        pool.install(|| (0..pool.current_num_threads()).into_par_iter().flat_map_iter(work).collect());
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
