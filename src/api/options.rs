//! How a run may go about its work.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::budget::Budget;
use crate::vocabulary::Strategy;

/// The limits and the choices of one run, of a [`Puzzle`](crate::Puzzle) or a [`Search`](crate::Search).
///
/// A run that reaches a limit fails with a diagnostic whose [`is_limit`](crate::Diagnostic::is_limit) holds.
///
/// ```
/// use std::time::Duration;
/// use puzzle::{Options, Puzzle};
///
/// let endless = Puzzle::from_text("endless", "state x: int = 0  moves x + 1  find count")?;
/// let error = endless.run(std::io::empty(), &Options::new().timeout(Duration::from_millis(20))).unwrap_err();
/// assert_eq!(error.code(), "time-limit");
/// # Ok::<(), puzzle::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    timeout: Option<Duration>,
    max_memory: Option<usize>,
    interrupt: Arc<AtomicBool>,
    pub(super) strategy: Option<Strategy>,
    pub(super) threads: Option<NonZeroUsize>,
}

impl Options {
    /// No time limit, three quarters of the free memory, a thread for each core, and a strategy that suits each search.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops a run this long after it began. It cannot cut short a read of the input that blocks.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Stops a run when the resident memory of the whole process, the caller's own included, would pass this.
    pub fn max_memory(self, bytes: usize) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// Stops a run soon after any thread sets this flag.
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: flag, ..self }
    }

    /// Uses this strategy in each search that accepts it. It is an error if none does.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Uses at most this many threads. The results are the same for any number.
    pub fn threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// A budget whose clock starts now.
    pub(super) fn budget(&self) -> Budget {
        let mut budget = Budget::new(self.timeout, self.max_memory);
        budget.interrupt = Arc::clone(&self.interrupt);
        budget
    }
}
