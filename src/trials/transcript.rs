//! Loads a generated puzzle, and records all that one run of it says.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use super::generate::NEXT_FILE;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::program::Program;
use crate::run::{Engine, Event, Feed, Options, Outcome, run};
use crate::search::Tuning;
use crate::syntax::{Loaded, Loader};
use crate::vocabulary::Strategy;

/// The text of a used file is its own name, so that a trial is whole in one text.
struct Inline;

impl Loader for Inline {
    fn load(&self, _: &Source, path: &str) -> Result<Loaded> {
        Ok(Loaded { name: path.into(), text: path.into() })
    }

    fn identity(&self, source: &Source) -> String {
        source.name.clone()
    }
}

/// The checked puzzle, or its first mistake.
pub fn load(puzzle: &str) -> Result<Program> {
    let budget = Budget::default();
    let (tree, mut mistakes) = crate::syntax::parse(&Source::new("trial", puzzle), &Inline, &budget);
    let (program, more) = crate::check::check(&tree, &[], &budget);
    mistakes.extend(more);
    mistakes.into_iter().find(Diagnostic::is_error).map_or_else(|| Ok(program.expect("no error was found")), Err)
}

pub fn feeds(input: &str) -> Vec<Feed<'_>> {
    input.split(NEXT_FILE).map(|file| Feed { name: "input", stream: Box::new(file.as_bytes()) }).collect()
}

/// One way to run a puzzle.
#[derive(Clone, Copy, Debug)]
pub struct Way {
    pub engine: Engine,
    pub strategy: Option<Strategy>,
    pub threads: usize,
}

pub struct Transcript {
    pub way: Way,
    pub outcomes: Vec<Outcome>,
    pub warnings: Vec<Diagnostic>,
    pub error: Option<Diagnostic>,
}

impl Transcript {
    pub fn of(program: &Program, input: &str, way: Way, patience: Duration) -> Self {
        let Way { engine, strategy, threads } = way;
        let options = Options {
            engine,
            strategy,
            threads: NonZeroUsize::new(threads),
            tuning: Tuning::SMALL,
            ..Options::default()
        };
        let (mut outcomes, mut warnings) = (Vec::new(), Vec::new());
        let ran = run(program, feeds(input), &options, &Budget::new(Some(patience), None), &mut |event| {
            match event {
                Event::Outcome(outcome) => outcomes.push(outcome),
                Event::Warning(warning) => warnings.push(warning),
                Event::Pause => {}
            }
            ControlFlow::Continue(())
        });
        Self { way, outcomes, warnings, error: ran.err() }
    }

    pub fn ran_out(&self) -> bool {
        self.error.as_ref().is_some_and(Diagnostic::is_limit)
    }

    /// Its results without their statistics, and then its error, a line for each.
    pub fn lines(&self) -> Vec<String> {
        let outcomes = self.outcomes.iter().map(|Outcome { case, text, answer, path, .. }| {
            let answer = answer.as_ref().map(|(answer, _)| crate::value::quoted(answer));
            format!("case {case}: {text:?}, answer {answer:?}, path {path:?}")
        });
        outcomes.chain(self.error.iter().map(described)).collect()
    }
}

pub fn described(diagnostic: &Diagnostic) -> String {
    let places: Vec<_> = diagnostic.places().iter().map(|label| (&label.span, label.span.text())).collect();
    format!("{} at {places:?} {:?}", diagnostic.message(), diagnostic.notes())
}
