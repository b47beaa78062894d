//! A loaded puzzle.

use std::fmt::{self, Display};
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::relay::run_for_caller;
use super::{Diagnostics, Event, Options, Outcome, Solution};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Source};
use crate::host::stack::with_stack;
use crate::service::disk::{Disk, read_source};
use crate::service::{self, Program};
use crate::text;

/// A puzzle that has been read and checked. It can be run any number of times, from any number of threads.
///
/// Loading evaluates nothing and starts no search, and the limits on the size of a file bound its cost. A `use`
/// statement reads any file that the process may read, and a diagnostic may quote from it.
pub struct Puzzle {
    source: Arc<Source>,
    /// Each param that has been set, with its `NAME=VALUE`.
    settings: Vec<(String, Arc<Source>)>,
    program: Program,
    warnings: Vec<Diagnostic>,
}

impl Puzzle {
    /// Loads a puzzle from its text. Diagnostics call it `name`, and `use` takes `name` as the puzzle's path.
    ///
    /// # Errors
    /// Every mistake in the text and in the files that it uses.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Diagnostics> {
        let text = text::decode(name, text.as_bytes(), &Budget::default())?;
        Self::new(Source::new(name, text), Vec::new())
    }

    /// Loads a puzzle from a file in UTF-8, or in UTF-16 with a byte order mark.
    ///
    /// # Errors
    /// As for [`from_text`](Self::from_text), or that the file cannot be read.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::new(read_source(path.as_ref(), &Budget::default())?, Vec::new())
    }

    fn new(source: Arc<Source>, settings: Vec<(String, Arc<Source>)>) -> Result<Self, Diagnostics> {
        let texts: Vec<_> = settings.iter().map(|(_, text)| Arc::clone(text)).collect();
        let budget = &Budget::default();
        match with_stack(|| service::load(&source, &texts, &Disk { budget }, budget)) {
            (Some(program), warnings) => Ok(Self { source, settings, program, warnings }),
            (None, diagnostics) => Err(Diagnostics::errors_among(diagnostics)),
        }
    }

    /// Gives a `param` another value, written as in a puzzle: `8`, `"'#'"`, `"[1, 2]"`.
    ///
    /// ```
    /// use puzzle::{Options, Puzzle};
    ///
    /// let mut square = Puzzle::from_text("square", "param n = 3  print n * n")?;
    /// square.set("n", 12)?;
    /// assert_eq!(square.run(std::io::empty(), &Options::new())?.outcomes()[0].text(), "144");
    /// # Ok::<(), puzzle::Diagnostics>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such param, or the value is not of its type. The puzzle then stays as it was.
    pub fn set(&mut self, name: &str, value: impl Display) -> Result<(), Diagnostics> {
        let mut settings = self.settings.clone();
        settings.retain(|(earlier, _)| earlier != name);
        settings.push((name.to_owned(), Source::new("the setting", format!("{name}={value}\n"))));
        *self = Self::new(Arc::clone(&self.source), settings)?;
        Ok(())
    }

    /// The text as `puzzle fmt` would leave it, unless it has a syntax error. It is for the fuzzer, and no part of the
    /// API.
    #[doc(hidden)]
    pub fn format(text: &str) -> Option<String> {
        with_stack(|| service::editor::format("text", text, &Budget::default()).ok())
    }

    /// The text of its `puzzle` statement.
    pub fn title(&self) -> Option<&str> {
        self.program.title.as_deref()
    }

    /// What was found while loading that is probably not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Solves every case of the input. A puzzle with no `input` statement reads nothing: give it [`std::io::empty`].
    ///
    /// # Errors
    /// The first mistake in the input or in a value, or the limit that was reached. To keep the results that came
    /// before it, use [`stream`](Self::stream).
    pub fn run(&self, input: impl Read, options: &Options) -> Result<Solution, Diagnostic> {
        let mut solution = Solution { outcomes: Vec::new(), warnings: Vec::new() };
        self.stream(input, options, |event| {
            match event {
                Event::Outcome(outcome) => solution.outcomes.push(outcome),
                Event::Warning(warning) => solution.warnings.push(warning),
            }
            ControlFlow::Continue(())
        })?;
        Ok(solution)
    }

    /// Solves the cases of the input, and hands each result and warning to `receive`, in order and on this thread.
    /// The run ends early if `receive` breaks.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use puzzle::{Event, Options, Puzzle};
    ///
    /// let halves = Puzzle::from_text("halves", "input repeat { n: int }  print n / 2")?;
    /// let mut texts = Vec::new();
    /// let ended = halves.stream("10 8 six".as_bytes(), &Options::new(), |event| {
    ///     if let Event::Outcome(outcome) = event {
    ///         texts.push(outcome.text().to_owned());
    ///     }
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(texts, ["5", "4"]);
    /// assert_eq!(ended.unwrap_err().code(), "input-mismatch");
    /// # Ok::<(), puzzle::Diagnostics>(())
    /// ```
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn stream(
        &self,
        input: impl Read,
        options: &Options,
        mut receive: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<(), Diagnostic> {
        let (budget, mut failure) = (options.budget(), None);
        let options = service::Options { strategy: options.strategy, threads: options.threads, ..Default::default() };
        let emit = |event| match event {
            service::Event::Outcome(outcome) => match Outcome::new(outcome, &budget) {
                Ok(outcome) => receive(Event::Outcome(outcome)),
                Err(error) => {
                    failure = Some(error);
                    ControlFlow::Break(())
                }
            },
            service::Event::Warning(warning) => receive(Event::Warning(warning)),
            service::Event::Pause => ControlFlow::Continue(()),
        };
        run_for_caller(&self.program, input, &options, &budget, emit)?;
        failure.map_or(Ok(()), Err)
    }
}

/// Dropping a program recurses as deep as its expressions go.
impl Drop for Puzzle {
    fn drop(&mut self) {
        with_stack(|| self.program = Program::default());
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Puzzle").field("name", &self.source.name).field("title", &self.title()).finish_non_exhaustive()
    }
}
