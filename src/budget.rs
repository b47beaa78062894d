//! The time and memory that a run may use. Nothing watches from outside: every loop whose length depends on the
//! user's files polls the budget, and every large allocation asks first.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::host::clock::Clock;
use crate::host::memory;

/// How often the process's memory is read and the watcher is called, in microseconds.
const INTERVAL: u64 = 2_000;
/// An allocation below this size is left for the next poll to notice.
const LARGE_ALLOCATION: usize = 1 << 20;
/// The machine is asked what it has free only once the process is this large, which spares small runs the cost.
const MODEST_MEMORY: usize = 64 << 20;
const RAISE_ULIMIT: &str = "raise the system's limit, which `ulimit -v` or `ulimit -d` sets";

/// How far a search has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub states: u64,
    pub moves: u64,
    /// The number of moves that the search has reached or, if `is_cost`, the cost.
    pub depth: i64,
    pub is_cost: bool,
}

impl Progress {
    /// `depth 12` or `cost 340`.
    pub fn reach(&self) -> String {
        format!("{} {}", if self.is_cost { "cost" } else { "depth" }, self.depth)
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "had met {} states and {} moves, and was at {}", self.states, self.moves, self.reach())
    }
}

/// Is called many times a second while work goes on, from any thread, with the latest progress of a search.
pub type Watcher = Box<dyn Fn(Progress) + Send + Sync>;

/// How a front end's user gets past each limit. The library itself knows of no flags or buttons.
pub struct LimitAdvice {
    pub time: &'static str,
    pub memory: &'static str,
    pub interrupt: &'static str,
    pub empty_input: &'static str,
}

impl LimitAdvice {
    const PLAIN: Self = Self {
        time: "allow more time",
        memory: "allow more memory",
        interrupt: "a time limit stops a long run by itself",
        empty_input: "give the puzzle an input",
    };
}

pub struct Budget {
    pub timeout: Option<Duration>,
    /// In bytes of the whole process. Without it, the limit is most of what the machine has free.
    pub max_memory: Option<usize>,
    /// Set from outside to stop the run.
    pub interrupt: Arc<AtomicBool>,
    pub watcher: Option<Watcher>,
    pub clock: Clock,
    pub advice: &'static LimitAdvice,
    abandoned: AtomicBool,
    /// When the case in hand is given up, in microseconds from the start, or else 0.
    case_deadline: AtomicU64,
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
            case_deadline: AtomicU64::new(0),
            clock: Clock::start(),
            advice: &LimitAdvice::PLAIN,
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
            items.try_reserve_exact(extra).map_err(|_| refused_memory(extra.saturating_mul(size_of::<T>())))?;
        }
        Ok(())
    }

    /// Asks for the room that a hash table of `len` such entries takes to grow, if one more would make it.
    #[inline]
    pub fn grow_table<T>(&self, len: usize, capacity: usize) -> Result<()> {
        // It doubles, is at most seven eighths full, and has a control byte for each entry.
        if len < capacity { Ok(()) } else { self.reserve(2 * capacity / 7 * 8 * (size_of::<T>() + 1)) }
    }

    /// While this is set every poll fails, which stops work whose result is no longer wanted.
    pub fn abandon(&self, is_abandoned: bool) {
        self.abandoned.store(is_abandoned, Relaxed);
    }

    /// Runs one case, in which every poll fails once it has taken this long. No other case may run meanwhile. The flag
    /// tells whether that limit, and no other, has been reached.
    pub fn for_case<T>(&self, timeout: Duration, run: impl FnOnce() -> T) -> (T, bool) {
        let deadline = self.clock.elapsed().saturating_add(timeout);
        self.case_deadline.store(u64::try_from(deadline.as_micros()).unwrap_or(u64::MAX).max(1), Relaxed);
        let result = run();
        let is_late = self.is_case_late(self.clock.elapsed());
        self.case_deadline.store(0, Relaxed);
        (result, is_late && self.timeout.is_none_or(|timeout| self.clock.elapsed() < timeout))
    }

    fn is_case_late(&self, elapsed: Duration) -> bool {
        (1..=elapsed.as_micros() as u64).contains(&self.case_deadline.load(Relaxed))
    }

    /// The most memory that the process has been seen to hold since the clock started, in bytes.
    pub fn peak_memory(&self) -> usize {
        self.read_memory();
        self.peak.load(Relaxed)
    }

    fn read_memory(&self) -> memory::Usage {
        let usage = memory::usage();
        self.peak.fetch_max(usage.resident, Relaxed);
        usage
    }

    fn poll_with(&self, progress: Option<Progress>) -> Result<()> {
        if self.interrupt.load(Relaxed) || self.abandoned.load(Relaxed) {
            return Err(Diagnostic::new(Code::Interrupted, "the run was interrupted").with_help(self.advice.interrupt));
        }
        let elapsed = self.clock.elapsed();
        if let Some(timeout) = self.timeout.filter(|&timeout| elapsed >= timeout) {
            let message = format!("the time limit of {} s was reached", timeout.as_secs_f64());
            return Err(Diagnostic::new(Code::TimeLimit, message).with_help(self.advice.time));
        }
        if self.is_case_late(elapsed) {
            let error = Diagnostic::new(Code::TimeLimit, "the time limit of one case was reached");
            return Err(error.with_help("allow each case more time"));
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
        let usage = self.read_memory();
        let wanted = usage.resident.saturating_add(more);
        let limit = self.max_memory.or_else(|| (wanted >= MODEST_MEMORY).then(default_limit));
        let passed = limit.filter(|&limit| wanted > limit).map(|limit| (limit, self.advice.memory));
        let unmappable = || memory::Ulimits::get().passed_by(usage, more).map(|limit| (limit, RAISE_ULIMIT));
        let Some((limit, help)) = passed.or_else(unmappable) else { return Ok(()) };
        let message = format!("the memory limit of {} was reached", memory_size(limit));
        let error = Diagnostic::new(Code::MemoryLimit, message).with_help(help);
        Err(if more == 0 { error } else { error.with_note(next_step(more)) })
    }
}

/// What the process holds, and three quarters of what was free when first asked.
fn default_limit() -> usize {
    static LIMIT: OnceLock<usize> = OnceLock::new();
    let limit = |free| memory::usage().resident.saturating_add(free / 4 * 3);
    *LIMIT.get_or_init(|| memory::available().map_or(usize::MAX, limit))
}

/// A number of bytes in the unit that suits it: `500 MB`, `1.5 GB`.
pub fn memory_size(bytes: usize) -> String {
    const UNITS: [&str; 4] = ["bytes", "KB", "MB", "GB"];
    let power = (bytes.checked_ilog(1024).unwrap_or(0) as usize).min(UNITS.len() - 1);
    let size = bytes as f64 / f64::from(1 << (10 * power));
    format!("{} {}", (size * 10.0).round() / 10.0, UNITS[power])
}

/// The report for an allocation that the system has refused.
pub fn refused_memory(bytes: usize) -> Diagnostic {
    let message = format!("the system gives no more memory, at {}", memory_size(memory::usage().resident));
    let help = if memory::Ulimits::get().lowest().is_some() { RAISE_ULIMIT } else { "close other programs" };
    Diagnostic::new(Code::MemoryLimit, message).with_note(next_step(bytes)).with_help(help)
}

fn next_step(bytes: usize) -> String {
    format!("the next step needed {} more", memory_size(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_limit_goes_by_the_clock_that_it_is_given() {
        let poll_at = |seconds| {
            let clock = Clock::driven_by(move || Duration::from_secs(seconds));
            Budget { clock, ..Budget::new(Some(Duration::from_secs(60)), None) }.poll().map_err(|error| error.kind())
        };
        assert_eq!([poll_at(59), poll_at(60)], [Ok(()), Err(Code::TimeLimit)]);
    }
}
