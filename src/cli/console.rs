//! Standard output, standard error and the exit status. Standard output is buffered, and flushed before anything goes
//! to standard error, so that the two keep their order where they share a screen.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use serde::Serialize;

use super::progress::ProgressLine;
use crate::diagnostic::{Code, Diagnostic, counted, shown};
use crate::service::inspect::Scene;
use crate::service::render::picture::compose;
use crate::service::render::picture::terminal::{self, Screen};
use crate::service::render::style::REMARK;
use crate::service::render::{diagnostic, json};

const BUFFER_SIZE: usize = 64 << 10;
/// How many diagnostics of one file, or warnings of one run, are shown to people. More would bury the first.
const MAX_SHOWN: usize = 10;
/// The columns and rows that a picture may take where there is no terminal.
const PAGE: (usize, usize) = (120, 100);

/// The exit status. Of several, the last in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    Failed = 1,
    Mistake = 2,
    Limit = 3,
}

pub struct Console {
    pub is_json: bool,
    pub progress: ProgressLine,
    is_terminal: bool,
    output: Mutex<StdoutWriter>,
    /// Whether a write to standard output has failed. Nothing more is written then.
    is_closed: AtomicBool,
    status: Mutex<Status>,
    warnings: AtomicUsize,
}

struct StdoutWriter {
    stream: BufWriter<Stdout>,
    failure: Option<io::Error>,
}

impl Console {
    pub fn new(is_json: bool) -> Self {
        Self {
            is_json,
            progress: ProgressLine::default(),
            is_terminal: io::stdout().is_terminal(),
            output: Mutex::new(StdoutWriter {
                stream: BufWriter::with_capacity(BUFFER_SIZE, io::stdout()),
                failure: None,
            }),
            is_closed: AtomicBool::new(false),
            status: Mutex::new(Status::Done),
            warnings: AtomicUsize::new(0),
        }
    }

    /// Writes users' text and a line break to standard output: byte for byte, unless a terminal might obey it.
    pub fn result(&self, text: &str) {
        self.write(|stream| {
            let harmless = self.is_terminal.then(|| shown(text));
            stream.write_all(harmless.as_deref().unwrap_or(text).as_bytes())?;
            stream.write_all(b"\n")
        });
    }

    /// Writes one object and a line break to standard output.
    pub fn object(&self, object: &impl Serialize) {
        if self.is_terminal {
            return self.result(&serde_json::to_string(object).expect("every key is a string"));
        }
        self.write(|stream| {
            serde_json::to_writer(&mut *stream, object)?;
            stream.write_all(b"\n")
        });
    }

    /// Writes the lines of a report, which has its colours and is already harmless, to standard output.
    pub fn report(&self, text: &str) {
        self.write(|stream| match AutoStream::choice(stream.get_ref()) {
            ColorChoice::Never => write!(stream, "{}", strip_str(text)),
            _ => stream.flush().and_then(|()| anstream::stdout().write_all(text.as_bytes())),
        });
    }

    pub fn draw(&self, caption: String, scene: &Scene) {
        let screen = self.screen();
        self.report(&terminal::render(&compose(caption, scene, screen.size_limit()), screen));
    }

    /// Writes the lines of a report to standard error.
    pub fn aside(&self, text: &str) {
        self.flush();
        self.progress.hide();
        write_error(text);
    }

    pub fn note(&self, text: &str) {
        self.aside(&format!("{REMARK}note:{REMARK:#} {}\n", shown(text)));
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) {
        self.count(diagnostic);
        if self.is_json {
            self.object(&json::diagnostic(diagnostic));
        } else {
            self.aside(&(diagnostic::render(diagnostic) + "\n"));
        }
    }

    /// Shows what was found in one file. Where there is too much, warnings give way to errors.
    pub fn diagnostics(&self, all: &[Diagnostic]) {
        let mut chosen: Vec<&Diagnostic> = all.iter().inspect(|diagnostic| self.count(diagnostic)).collect();
        if !self.is_json && chosen.len() > MAX_SHOWN {
            chosen.sort_by_cached_key(|it| usize::from(!it.is_limit()) + usize::from(!it.is_error()));
            chosen.truncate(MAX_SHOWN);
        }
        chosen.iter().for_each(|diagnostic| self.diagnostic(diagnostic));
        if let hidden @ 1.. = all.len() - chosen.len() {
            self.note(&format!("{} left out; `--json` lists them", counted(hidden, "more diagnostic")));
        }
    }

    /// Shows a warning met while running, of which each case may bring another.
    pub fn warning(&self, warning: &Diagnostic) {
        match self.warnings.fetch_add(1, Relaxed) {
            earlier if earlier < MAX_SHOWN || self.is_json => self.diagnostic(warning),
            MAX_SHOWN => self.note("further warnings are left out; `--json` lists them"),
            _ => {}
        }
    }

    pub fn flush(&self) {
        self.try_output(Write::flush);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }

    pub fn raise(&self, status: Status) {
        let mut worst = locked(&self.status);
        *worst = status.max(*worst);
    }

    pub fn has_failed(&self) -> bool {
        *locked(&self.status) != Status::Done
    }

    /// What a picture on standard output has to fit. `COLUMNS` overrides the width, as it does for other programs.
    pub fn screen(&self) -> Screen {
        let size = terminal_size::terminal_size_of(io::stdout());
        let (cols, rows) = size.map_or(PAGE, |(cols, rows)| (cols.0.into(), rows.0.into()));
        let given = std::env::var("COLUMNS").ok().and_then(|cols| cols.parse::<u16>().ok());
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Screen { has_colour, cols: given.filter(|&cols| cols > 0).map_or(cols, usize::from), rows }
    }

    /// Flushes all. A reader that went away wanted no more, but any other failure to write has lost results.
    pub fn finish(&self) -> Status {
        self.flush();
        self.progress.hide();
        let failure = locked(&self.output).failure.take();
        if let Some(failure) = failure.filter(|failure| failure.kind() != io::ErrorKind::BrokenPipe) {
            let error = Diagnostic::new(Code::UnwritableFile, format!("cannot write to standard output: {failure}"))
                .with_help("check where the output is sent, and that the disk has room");
            self.count(&error);
            write_error(&diagnostic::render(&error));
        }
        *locked(&self.status)
    }

    /// Reports a limit on behalf of a run that is stuck, unless the run has reported one itself.
    pub fn abandon(&self, limit: &Diagnostic) {
        if *locked(&self.status) == Status::Limit {
            return;
        }
        // A run that holds the lock may be waiting for its reader, and then so would this.
        if self.output.try_lock().is_err() {
            return write_error(&diagnostic::render(limit));
        }
        self.diagnostic(limit);
        self.flush();
    }

    fn count(&self, diagnostic: &Diagnostic) {
        if diagnostic.is_error() {
            self.raise(if diagnostic.is_limit() { Status::Limit } else { Status::Mistake });
        }
    }

    fn write(&self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if self.is_terminal {
            self.progress.hide();
        }
        self.try_output(|stream| write(stream).and_then(|()| if self.is_terminal { stream.flush() } else { Ok(()) }));
    }

    fn try_output(&self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        let mut output = locked(&self.output);
        if !self.is_closed()
            && let Err(failure) = write(&mut output.stream)
        {
            output.failure = Some(failure);
            self.is_closed.store(true, Relaxed);
        }
    }
}

/// A failure is ignored, since there is nowhere left to report it. Stripping first keeps the text to one write.
fn write_error(text: &str) {
    let _ = match AutoStream::choice(&io::stderr()) {
        ColorChoice::Never => io::stderr().write_all(strip_str(text).to_string().as_bytes()),
        _ => anstream::stderr().write_all(text.as_bytes()),
    };
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
