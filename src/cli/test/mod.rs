//! `puzzle test`: runs examples, or a judge's cases, and goes on to the end whatever fails.

pub mod files;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::Args;

use super::console::{Console, Status};
use super::flags::{self, Limits, Searching, Settings};
use super::inputs::Inputs;
use super::watchdog;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, counted, harmless};
use crate::service::render::difference;
use crate::service::render::style::{BAD, GOOD};
use crate::service::{self, Event, Program};

const EXAMPLES: &str = "\
Examples:
  puzzle test maze.puzzle
  puzzle test puzzles --engine reference
  puzzle test maze.puzzle --cases data --timeout 2

The limits hold for each test on its own.";

/// Run the examples of puzzles, or one puzzle on a judge's cases
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// Puzzles, and folders to look for them in
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Run one puzzle on each X.in of this folder and its subfolders, against X.ans or X.out
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    limits: Limits,
}

impl Test {
    pub fn execute(self, console: &Arc<Console>) -> Result<()> {
        let whole = watchdog::guard(flags::budget(None, None), console);
        let mut suite = Suite { flags: &self, console, interrupt: &whole.interrupt, passed: 0, failed: 0, broken: 0 };
        let ended = match &self.cases {
            Some(folder) => suite.run_cases(folder),
            None => suite.run_examples(),
        };
        suite.summarise();
        ended?;
        if suite.is_empty() { Err(self.nothing_to_test()) } else { Ok(()) }
    }

    fn nothing_to_test(&self) -> Diagnostic {
        let (reason, help) = match &self.cases {
            Some(folder) => (
                format!("`{}` has no `.in` file", folder.display()),
                "name each pair X.in and X.out, or X.in and X.ans",
            ),
            None => {
                ("no example was found".to_owned(), "give a `.puzzle` file a line like `example \"5 17\" => \"4\"`")
            }
        };
        Diagnostic::new(Code::BadCall, format!("nothing was tested: {reason}")).with_help(help)
    }
}

struct Suite<'a> {
    flags: &'a Test,
    console: &'a Arc<Console>,
    interrupt: &'a Arc<AtomicBool>,
    passed: usize,
    failed: usize,
    /// Files and folders whose tests could not be run.
    broken: usize,
}

/// What a test wrote, and what it was told on the way. Warnings are shown only with a failure, which they may explain.
#[derive(Default)]
struct Transcript {
    output: String,
    diagnostics: Vec<Diagnostic>,
}

impl Suite<'_> {
    /// Fails only when interrupted.
    fn run_examples(&mut self) -> Result<()> {
        for file in self.flags.paths.iter().flat_map(|path| files::puzzles(path)) {
            let file = match file {
                Ok(file) => file,
                Err(error) => {
                    self.broken += 1;
                    self.console.diagnostic(&error);
                    continue;
                }
            };
            let Some(program) = self.load(&file)? else { continue };
            let failed = self.failed;
            for (number, example) in (1..).zip(&program.examples) {
                let name = format!("{}:{}, example {number}", file.display(), example.span.line());
                self.test(&name, &program, &Inputs::example(example), |_| Ok(example.output.clone()))?;
            }
            match program.examples.len() {
                0 if self.flags.paths.contains(&file) => {
                    self.console.note(&format!("`{}` has no example", file.display()))
                }
                count @ 1.. if self.failed == failed => {
                    self.verdict(true, &format!("{}, {}", file.display(), counted(count, "example")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn run_cases(&mut self, folder: &Path) -> Result<()> {
        let [file] = &self.flags.paths[..] else {
            return Err(Diagnostic::new(Code::BadCall, "`--cases` goes with one puzzle")
                .with_help("write `puzzle test FILE --cases DIR`"));
        };
        let cases = files::cases(folder)?;
        let Some(program) = self.load(file)? else { return Ok(()) };
        for (input, output) in cases {
            let name = input.to_string_lossy();
            if self.test(&name, &program, &Inputs::path(&input), |budget| files::expected(&output, budget))? {
                self.verdict(true, &name);
            }
        }
        Ok(())
    }

    fn load(&mut self, file: &Path) -> Result<Option<Program>> {
        let (program, diagnostics) = self.flags.settings.load(file, &self.budget());
        self.stop_if_interrupted(&diagnostics)?;
        if program.is_none() {
            self.broken += 1;
            self.verdict(false, &file.to_string_lossy());
            self.console.diagnostics(&diagnostics);
        }
        Ok(program)
    }

    /// Says whether the test passed, and reports it if not.
    fn test(
        &mut self,
        name: &str,
        program: &Program,
        input: &Inputs,
        expected: impl FnOnce(&Budget) -> Result<String>,
    ) -> Result<bool> {
        let (budget, mut transcript) = (self.budget(), Transcript::default());
        let difference = expected(&budget).and_then(|expected| {
            self.solve(program, input, &budget, &mut transcript)?;
            Ok(difference::render(&expected, &transcript.output))
        });
        let Some(failure) = difference.transpose() else {
            self.passed += 1;
            return Ok(true);
        };
        let difference = failure.map_err(|error| transcript.diagnostics.push(error)).unwrap_or_default();
        self.stop_if_interrupted(&transcript.diagnostics)?;
        self.failed += 1;
        self.console.raise(Status::Failed);
        self.verdict(false, name);
        self.console.report(&difference);
        self.console.diagnostics(&transcript.diagnostics);
        Ok(false)
    }

    fn solve(&self, program: &Program, input: &Inputs, budget: &Budget, transcript: &mut Transcript) -> Result<()> {
        let options = self.flags.searching.options(input.as_example());
        service::run(program, input.open()?, &options, budget, &mut |event| {
            match event {
                Event::Outcome(outcome) => transcript.output.extend([&outcome.text, "\n"]),
                Event::Warning(warning) => transcript.diagnostics.push(warning),
                Event::Pause => {}
            }
            ControlFlow::Continue(())
        })
    }

    fn budget(&self) -> Budget {
        let mut budget = self.flags.limits.budget(self.console);
        budget.interrupt = Arc::clone(self.interrupt);
        budget
    }

    fn stop_if_interrupted(&self, diagnostics: &[Diagnostic]) -> Result<()> {
        let limit = diagnostics.iter().find(|diagnostic| diagnostic.is_limit() && self.interrupt.load(Relaxed));
        limit.cloned().map_or(Ok(()), Err)
    }

    fn verdict(&self, has_passed: bool, subject: &str) {
        let (colour, word) = if has_passed { (GOOD, "ok") } else { (BAD, "FAIL") };
        let subject: String = subject.chars().map(harmless).collect();
        self.console.report(&format!("{colour}{word:4}{colour:#} {subject}\n"));
        self.console.flush();
    }

    fn is_empty(&self) -> bool {
        self.passed + self.failed + self.broken == 0
    }

    fn summarise(&self) {
        if self.is_empty() {
            return;
        }
        let Self { passed, failed, broken, .. } = *self;
        let colour = if failed + broken == 0 { GOOD } else { BAD };
        let rest = if broken == 0 { String::new() } else { format!(", {} could not be run", counted(broken, "file")) };
        self.console.report(&format!("{colour}{passed} passed, {failed} failed{rest}{colour:#}\n"));
    }
}
