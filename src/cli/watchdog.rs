//! Ctrl-C, and the time limit of a run that cannot look at the clock.
//!
//! A run polls its budget and stops by itself, saying how far it got. Only one that is waiting on a stream, or has not
//! answered in time, is ended from here.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::console::{Console, Status};
use crate::budget::Budget;
use crate::host::threads;

/// How long a busy run is given to stop by itself.
const GRACE: Duration = Duration::from_secs(1);
/// How long a read may take and not count as waiting.
const READ_TIME: Duration = Duration::from_millis(50);
/// How long writing the report may take.
const REPORT_TIME: Duration = Duration::from_millis(200);

static IS_READING: AtomicBool = AtomicBool::new(false);

/// Holds the whole process to this budget. Where the system refuses a thread, the run's own polling is all there is.
pub fn guard(budget: Budget, console: &Arc<Console>) -> Arc<Budget> {
    let budget = Arc::new(budget);
    let stop = {
        let (budget, console) = (Arc::clone(&budget), Arc::clone(console));
        move || enforce(&budget, &console)
    };
    if let Some(timeout) = budget.timeout {
        let stop = stop.clone();
        let _ = threads::spawn(move || {
            thread::sleep(timeout);
            stop();
        });
    }
    let interrupt = Arc::clone(&budget.interrupt);
    let _ = ctrlc::set_handler(move || {
        interrupt.store(true, Relaxed);
        stop();
    });
    budget
}

fn enforce(budget: &Budget, console: &Console) {
    let since = Instant::now();
    thread::sleep(READ_TIME);
    while since.elapsed() < GRACE && !IS_READING.load(Relaxed) {
        thread::sleep(READ_TIME);
    }
    let Err(mut limit) = budget.poll() else { return };
    if IS_READING.load(Relaxed) {
        limit = limit
            .with_note("the run was waiting for more input")
            .with_help("name an input file, or close the input when it is complete");
    } else if budget.latest().states > 0 {
        limit = limit.with_note(format!("when last heard from, a search {}", budget.latest()));
    }
    let exit = || std::process::exit(Status::Limit as i32);
    // Writing blocks as well, if nobody reads the output.
    let _ = threads::spawn(move || {
        thread::sleep(REPORT_TIME);
        exit()
    });
    console.abandon(&limit);
    exit()
}

/// A stream whose waits the watchdog can see.
pub struct Watched<R>(pub R);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        IS_READING.store(true, Relaxed);
        let read = self.0.read(buffer);
        IS_READING.store(false, Relaxed);
        read
    }
}
