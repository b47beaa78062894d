//! The puzzle, as the judge of what the right output is.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::NAME;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::program::{Output, Program};
use crate::run::inspect::{Inspection, Observation};
use crate::run::{Event, Feed, Options, Outcome, run};

pub struct Oracle<'a> {
    pub program: &'a Program,
    /// Makes the budget for one input.
    pub budget: &'a dyn Fn() -> Budget,
}

/// Why the puzzle's output for an input cannot be held against another program.
#[derive(Clone, Debug)]
pub enum Unusable {
    /// An error, a warning or a limit.
    Diagnostic(Diagnostic),
    /// A `find` without an `else` found nothing, so the problem most likely rules this input out.
    NoSolution,
}

impl Oracle<'_> {
    /// The output for an input. Only an interrupt is an error.
    pub fn solve(&self, input: &str) -> Result<std::result::Result<String, Unusable>> {
        let mut output = String::new();
        let unusable = self.run(input, None, |outcome| output.extend([&outcome.text, "\n"]))?;
        Ok(unusable.map_or(Ok(output), Err))
    }

    /// What the inspection sees of the searches for an input.
    pub fn observe(&self, input: &str, inspection: &Inspection) -> Result<Vec<Observation>> {
        let mut observations = Vec::new();
        self.run(input, Some(inspection), |outcome| observations.extend(outcome.observations.into_iter().flatten()))?;
        Ok(observations)
    }

    fn run(
        &self,
        input: &str,
        inspection: Option<&Inspection>,
        mut take: impl FnMut(Outcome),
    ) -> Result<Option<Unusable>> {
        let options = Options { threads: Some(NonZeroUsize::MIN), inspection, ..Options::default() };
        let feed = Feed { name: NAME, stream: Box::new(input.as_bytes()) };
        let (mut unusable, mut outputs) = (None, self.program.outputs.iter().cycle());
        let needs_answer =
            |output: &Output| matches!(output, Output::Find(id) if self.program.finds[id.0].otherwise.is_none());
        let ended = run(self.program, [feed], &options, &(self.budget)(), &mut |event| {
            match event {
                Event::Outcome(outcome) if outputs.next().is_some_and(needs_answer) && outcome.answer.is_none() => {
                    unusable = Some(Unusable::NoSolution);
                }
                Event::Outcome(outcome) => take(outcome),
                Event::Warning(warning) => unusable = Some(Unusable::Diagnostic(warning)),
                _ => {}
            }
            if unusable.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match ended {
            Err(error) if matches!(error.kind(), Code::Interrupted | Code::NoOutput) => Err(error),
            Err(error) => Ok(Some(Unusable::Diagnostic(error))),
            Ok(()) => Ok(unusable),
        }
    }
}
