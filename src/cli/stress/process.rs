//! Runs someone else's program on an input: with no shell, for a bounded time, with bounded output, and so that nothing
//! it started is left running.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::host::threads;

/// The most that a program may write to standard output. No more than this is kept of standard error.
pub const MAX_OUTPUT_BYTES: usize = 16 << 20;
/// The first and the longest pause between two looks at a running program.
const PAUSES: (Duration, Duration) = (Duration::from_micros(100), Duration::from_millis(5));
/// How long output is waited for after the program has ended. Only a process that left its group can delay it.
const DRAIN_TIME: Duration = Duration::from_secs(1);

pub struct Finished {
    pub ending: Termination,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Termination {
    Exited(ExitStatus),
    OutOfTime,
    TooMuchOutput,
}

/// `command` is the program and its arguments. Only an interrupt of the `budget`, or a failure to start, is an error.
pub fn run(command: &[OsString], input: &str, time_limit: Duration, budget: &Budget) -> Result<Finished> {
    let failed = |error| cannot_run(&command[0], &error);
    let mut process = Process::start(command).map_err(failed)?;
    let child = &mut process.child;
    let (mut stdin, input) = (child.stdin.take().expect("it is piped"), input.to_owned());
    // A program may end without reading it all.
    threads::spawn(move || _ = stdin.write_all(input.as_bytes())).map_err(failed)?;
    let stdout = Capture::new(Box::new(child.stdout.take().expect("it is piped"))).map_err(failed)?;
    let stderr = Capture::new(Box::new(child.stderr.take().expect("it is piped"))).map_err(failed)?;
    let ended = wait_until(time_limit, || budget.poll().is_err() || stdout.is_full() || process.has_exited());
    let status = process.stop().map_err(failed)?;
    budget.poll()?;
    wait_until(DRAIN_TIME, || stdout.reader.is_finished() && stderr.reader.is_finished());
    let ending = match ended {
        _ if stdout.is_full() => Termination::TooMuchOutput,
        true => Termination::Exited(status),
        false => Termination::OutOfTime,
    };
    Ok(Finished { ending, stdout: stdout.take(), stderr: stderr.take() })
}

/// Polls with a growing pause, and says whether the condition came to hold in time.
fn wait_until(limit: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !is_done() {
        if started.elapsed() >= limit {
            return false;
        }
        thread::sleep((started.elapsed() / 8).clamp(PAUSES.0, PAUSES.1));
    }
    true
}

fn cannot_run(program: &OsString, error: &io::Error) -> Diagnostic {
    let name = program.to_string_lossy();
    let (reason, help): (&str, &str) = match error.kind() == io::ErrorKind::NotFound {
        true if name.contains(' ') => {
            ("there is no such program", "no shell runs it: write each word apart, without quotes around them")
        }
        true if std::path::Path::new(program).is_file() && !name.contains('/') => {
            ("it is not on the path", &format!("write `./{name}`"))
        }
        true => ("there is no such program", "check the spelling, and compile it first"),
        false => {
            (&error.to_string(), "name the compiled program, or a script after its interpreter: `python3 mine.py`")
        }
    };
    Diagnostic::new(Code::BadCall, format!("cannot run `{name}`: {reason}")).with_help(help)
}

/// A child in a process group of its own, which is killed when this is dropped.
struct Process {
    child: Child,
    /// Present once the child is reaped.
    status: Option<ExitStatus>,
}

impl Process {
    fn start(words: &[OsString]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        group::isolate(&mut command);
        Ok(Self { child: command.spawn()?, status: None })
    }

    fn has_exited(&mut self) -> bool {
        group::has_exited(&mut self.child)
    }

    /// Kills whatever is left of the group, and reaps the child.
    fn stop(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        group::kill(&mut self.child);
        self.child.wait().inspect(|&status| self.status = Some(status))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}

#[cfg(unix)]
mod group {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

    pub fn isolate(command: &mut Command) {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        #[expect(
            unsafe_code,
            reason = "the standard library has no other way to end a child when its parent is killed"
        )]
        // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
        unsafe {
            command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?));
        }
    }

    /// It does not reap the child, so that the number of its group cannot pass to another process before the kill.
    pub fn has_exited(child: &mut Child) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
    }

    pub fn kill(child: &mut Child) {
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        // It may have left the group.
        let _ = child.kill();
    }
}

/// Without process groups, only the program itself is ended.
#[cfg(not(unix))]
mod group {
    use std::process::{Child, Command};

    pub fn isolate(_: &mut Command) {}

    pub fn has_exited(child: &mut Child) -> bool {
        !matches!(child.try_wait(), Ok(None))
    }

    pub fn kill(child: &mut Child) {
        let _ = child.kill();
    }
}

/// A stream that a thread reads to its end, keeping one byte more than the limit.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn new(mut stream: Box<dyn Read + Send>) -> io::Result<Self> {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&bytes);
        let reader = threads::spawn(move || {
            let mut chunk = [0; 1 << 13];
            while let Ok(count @ 1..) = stream.read(&mut chunk) {
                let mut bytes = shared.lock().unwrap_or_else(PoisonError::into_inner);
                let room = MAX_OUTPUT_BYTES + 1 - bytes.len();
                bytes.extend_from_slice(&chunk[..count.min(room)]);
            }
        })?;
        Ok(Self { bytes, reader })
    }

    fn is_full(&self) -> bool {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner).len() > MAX_OUTPUT_BYTES
    }

    fn take(self) -> Vec<u8> {
        std::mem::take(&mut self.bytes.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
