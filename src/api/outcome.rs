//! What a run gives back.

use super::Value;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::run;

/// The result of one `find` or `print` for one case of the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    case: usize,
    text: String,
    answer: Option<Value>,
    path: Option<Vec<String>>,
}

impl Outcome {
    pub(super) fn new(outcome: run::Outcome, budget: &Budget) -> Result<Self> {
        let run::Outcome { case, text, answer, path, .. } = outcome;
        let answer = answer.map(|(value, ty)| Value::new(&value, &ty, budget)).transpose()?;
        Ok(Self { case, text, answer, path: path.map(|labels| labels.strings().collect()) })
    }

    /// The number of the case, from 1.
    pub fn case(&self) -> usize {
        self.case
    }

    /// What `puzzle run` prints, without the final line break.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The `answer` of a `find`, whatever its `as` makes of it, or the value of a `print`. `None` if there is no
    /// result.
    pub fn answer(&self) -> Option<&Value> {
        self.answer.as_ref()
    }

    /// The labels of the moves, if the `as` of the `find` reads `path`.
    pub fn path(&self) -> Option<&[String]> {
        self.path.as_deref()
    }
}

/// All that a finished run produced.
#[derive(Clone, Debug)]
pub struct Solution {
    pub(super) outcomes: Vec<Outcome>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Solution {
    /// By case, then in the order of the `find` and `print` statements.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The warnings met while running, such as for input that is left over.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// What [`Puzzle::stream`](crate::Puzzle::stream) hands over as the run goes on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// The next result.
    Outcome(Outcome),
    /// Something that was probably not meant. The run goes on.
    Warning(Diagnostic),
}
