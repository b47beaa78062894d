//! A puzzle and its input as the page sends them, and diagnostics as it shows them.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::budget::{Budget, LimitAdvice};
use crate::diagnostic::{Diagnostic, Source};
use crate::service::inspect::StateLimit;
use crate::service::render::diagnostic;
use crate::service::{self, Feed, Options, Program, library};

const FILE_NAME: &str = "main.puzzle";
/// Half of what a browser reliably gives, since WebAssembly memory never shrinks and so fragments.
const MAX_MEMORY: usize = 1 << 30;
/// Lower than the command's, so that a stroke on the board is answered at once.
pub const STATE_LIMIT: StateLimit = StateLimit { states: 25_000, reason: "the playground follows no more" };

const ADVICE: LimitAdvice = LimitAdvice {
    time: "the `puzzle` command compiles the rules, and has no time limit",
    memory: "the `puzzle` command packs states tightly, and can use all of the machine's memory",
    interrupt: "press Run to start again",
    empty_input: "type or paste an input under the puzzle",
};

#[derive(Deserialize)]
pub struct PuzzleAndInput {
    text: String,
    input: String,
    /// The index of the example whose `with` applies.
    example: Option<usize>,
}

impl PuzzleAndInput {
    pub fn load(&self, budget: &Budget) -> (Option<Program>, Vec<Diagnostic>) {
        service::load(&source(&self.text), &[], &library::Files, budget)
    }

    pub fn feeds(&self) -> Vec<Feed<'_>> {
        vec![Feed { name: "the input", stream: Box::new(self.input.as_bytes()) }]
    }

    pub fn options<'a>(&self, program: &'a Program) -> Options<'a> {
        Options { example: self.example.and_then(|index| program.examples.get(index)), ..Options::default() }
    }
}

pub fn source(text: &str) -> Arc<Source> {
    Source::new(FILE_NAME, text)
}

pub fn budget(timeout: Option<Duration>) -> Budget {
    let mut budget = Budget::new(timeout, Some(MAX_MEMORY));
    budget.advice = &ADVICE;
    budget
}

/// A diagnostic as the command prints it.
#[derive(Serialize)]
pub struct Report {
    severity: &'static str,
    text: String,
}

impl Report {
    pub fn of(found: &Diagnostic) -> Self {
        Self { severity: diagnostic::severity(found), text: plain(&diagnostic::render(found)) }
    }
}

/// A text without its colours and its last line break.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string().trim_end().to_owned()
}
