//! Worker threads, each with a large stack, and threads that only wait.

use std::io;
use std::num::NonZeroUsize;
use std::thread::{self, JoinHandle};

use super::{memory, stack};

/// More threads than this would only take memory.
const MAX_THREADS: usize = 256;

/// Starts this many workers, or one for each core. `None` if that is only one, or the system refuses them.
pub fn start(wanted: Option<NonZeroUsize>) -> Option<rayon_core::ThreadPool> {
    let wanted = wanted.or_else(|| thread::available_parallelism().ok())?.get();
    // Stacks may take a quarter of a limited address space.
    let affordable = memory::Ulimits::get().lowest().map_or(MAX_THREADS, |limit| limit / 4 / stack::size());
    let count = wanted.min(affordable).min(MAX_THREADS);
    (count > 1)
        .then(|| rayon_core::ThreadPoolBuilder::new().num_threads(count).stack_size(stack::size()).build().ok())?
}

/// Starts a thread with an ordinary stack. The work is boxed, so that all callers share one copy of the thread's
/// set-up.
pub fn spawn(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().spawn(Box::new(work) as Box<dyn FnOnce() + Send>)
}
