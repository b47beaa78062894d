//! The time and memory that a run may use. Nothing watches from outside: every loop whose length depends on the
//! user's files polls the budget, and every large allocation asks first.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::diagnostic::{Code, Diagnostic, Result};

/// How often the process's memory is read and the watcher is called, in microseconds.
const INTERVAL: u64 = 2_000;
/// An allocation below this size is left for the next poll to notice.
const LARGE_ALLOCATION: usize = 1 << 20;
/// The machine is asked what it has free only once the process is this large, which spares small runs the cost.
const MODEST_MEMORY: usize = 64 << 20;

/// How far a search has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub states: u64,
    pub moves: u64,
    /// The cost that the search has reached or, depth first, the length of its path.
    pub depth: i64,
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "had met {} states and {} moves, and was at depth {}", self.states, self.moves, self.depth)
    }
}

/// Is called many times a second while work goes on, from any thread, with the latest progress of a search.
pub type Watcher = Box<dyn Fn(Progress) + Send + Sync>;

pub struct Budget {
    pub timeout: Option<Duration>,
    /// In bytes of the whole process. Without it, the limit is most of what the machine has free.
    pub max_memory: Option<usize>,
    /// Set from outside to stop the run.
    pub interrupt: Arc<AtomicBool>,
    pub watcher: Option<Watcher>,
    abandoned: AtomicBool,
    started: Instant,
    next_reading: Schedule,
    next_note: Schedule,
    latest: Mutex<Progress>,
    peak: AtomicUsize,
}

/// When something that is done at intervals is next due, in microseconds from the start.
struct Schedule(AtomicU64);

impl Schedule {
    /// If it is due, it counts as done.
    fn is_due(&self, elapsed: Duration) -> bool {
        let now = elapsed.as_micros() as u64;
        let is_due = now >= self.0.load(Relaxed);
        if is_due {
            self.0.store(now + INTERVAL, Relaxed);
        }
        is_due
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(None, None)
    }
}

impl Budget {
    /// A budget whose clock starts now.
    pub fn new(timeout: Option<Duration>, max_memory: Option<usize>) -> Self {
        Self {
            timeout,
            max_memory,
            interrupt: Arc::default(),
            watcher: None,
            abandoned: AtomicBool::new(false),
            started: Instant::now(),
            next_reading: Schedule(INTERVAL.into()),
            next_note: Schedule(INTERVAL.into()),
            latest: Mutex::default(),
            peak: AtomicUsize::new(0),
        }
    }

    /// Fails once a limit is reached. It reads the clock, so call it every few microseconds of work, not every step.
    pub fn poll(&self) -> Result<()> {
        self.poll_with(None)
    }

    /// Polls, and takes note of how far a search has got.
    pub fn report(&self, progress: Progress) -> Result<()> {
        self.poll_with(Some(progress))
    }

    /// How far a search had got when one was last heard from.
    pub fn latest(&self) -> Progress {
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if `bytes` more would pass the memory limit.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if bytes < LARGE_ALLOCATION { Ok(()) } else { self.check_memory(bytes) }
    }

    /// Makes room for `more` items, asking first if that takes a large allocation.
    #[inline]
    pub fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() < more {
            let extra = more.max(items.len() / 2);
            self.reserve(extra.saturating_mul(size_of::<T>()))?;
            items.try_reserve_exact(extra).map_err(|_| out_of_memory(memory_in_use()))?;
        }
        Ok(())
    }

    /// While this is set every poll fails, which stops work whose result is no longer wanted.
    pub fn abandon(&self, is_abandoned: bool) {
        self.abandoned.store(is_abandoned, Relaxed);
    }

    /// The most memory that the process has been seen to hold since the clock started, in bytes.
    pub fn peak_memory(&self) -> usize {
        self.read_memory();
        self.peak.load(Relaxed)
    }

    fn read_memory(&self) -> usize {
        let in_use = memory_in_use();
        self.peak.fetch_max(in_use, Relaxed);
        in_use
    }

    fn poll_with(&self, progress: Option<Progress>) -> Result<()> {
        if self.interrupt.load(Relaxed) || self.abandoned.load(Relaxed) {
            return Err(Diagnostic::new(Code::Interrupted, "the run was interrupted")
                .with_help("`--timeout SECONDS` stops a long run by itself"));
        }
        let elapsed = self.started.elapsed();
        if let Some(timeout) = self.timeout.filter(|&timeout| elapsed >= timeout) {
            let message = format!("the time limit of {} s was reached", timeout.as_secs_f64());
            return Err(Diagnostic::new(Code::TimeLimit, message).with_help("allow more time with `--timeout`"));
        }
        if let Some(progress) = progress.filter(|_| self.next_note.is_due(elapsed)) {
            *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = progress;
        }
        if !self.next_reading.is_due(elapsed) {
            return Ok(());
        }
        self.watcher.iter().for_each(|watcher| watcher(self.latest()));
        self.check_memory(0)
    }

    fn check_memory(&self, more: usize) -> Result<()> {
        let wanted = self.read_memory().saturating_add(more);
        let limit = match self.max_memory {
            Some(limit) => limit,
            None if wanted < MODEST_MEMORY => return Ok(()),
            None => machine_limit(),
        };
        match more {
            _ if wanted <= limit => Ok(()),
            0 => Err(out_of_memory(limit)),
            _ => Err(out_of_memory(limit).with_note(format!("the next step needed {} more", memory_size(more)))),
        }
    }
}

/// The resident size of this process in bytes, or 0 where the system does not tell.
pub fn memory_in_use() -> usize {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem)
}

/// Three quarters of what the machine, or the container if that is less, had free when first asked.
fn machine_limit() -> usize {
    static LIMIT: OnceLock<usize> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        // A container's file cache is given up on demand, so only its resident memory counts as taken.
        let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
        let known = [Some(system.available_memory()), container].into_iter().flatten().filter(|&free| free > 0);
        let free = known.min().and_then(|free| usize::try_from(free).ok());
        free.map_or(usize::MAX, |free| memory_in_use().saturating_add(free / 4 * 3))
    })
}

/// A number of bytes in the unit that suits it: `500 MB`, `1.5 GB`.
pub fn memory_size(bytes: usize) -> String {
    const UNITS: [&str; 4] = ["bytes", "KB", "MB", "GB"];
    let power = (bytes.checked_ilog(1024).unwrap_or(0) as usize).min(UNITS.len() - 1);
    let size = bytes as f64 / f64::from(1 << (10 * power));
    format!("{} {}", (size * 10.0).round() / 10.0, UNITS[power])
}

fn out_of_memory(limit: usize) -> Diagnostic {
    Diagnostic::new(Code::MemoryLimit, format!("the memory limit of {} was reached", memory_size(limit)))
        .with_help("allow more memory with `--max-memory`")
}
