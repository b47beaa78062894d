//! What a run tells its caller.

use std::time::Duration;

use super::inspect::Observation;
use crate::diagnostic::Diagnostic;
use crate::engine::SpaceKind;
use crate::job::Labels;
use crate::value::{Type, Value};
use crate::vocabulary::Strategy;

#[derive(Debug)]
#[expect(
    clippy::large_enum_variant,
    reason = "nearly every event is an outcome, and a box would cost each an allocation"
)]
pub enum Event {
    Outcome(Outcome),
    /// Or the time limit of one case, after which the run goes on.
    Warning(Diagnostic),
    /// The run may now wait for its input or work for long, so whatever is buffered should be shown.
    Pause,
}

/// The result of one `find` or `print` for one case.
#[derive(Debug)]
pub struct Outcome {
    pub case: usize,
    /// As printed, without the final line break.
    pub text: String,
    /// The `answer` of a `find` that has one, or the value of a `print`.
    pub answer: Option<(Value, Type)>,
    /// The labels of the moves, if the result reads them.
    pub path: Option<Labels>,
    /// For a `print`, those of the searches within it added up, if there were any.
    pub stats: Option<Stats>,
    /// What an inspection saw of its searches, or the limit that kept it from seeing one.
    pub observations: Vec<Result<Observation, Diagnostic>>,
}

#[derive(Clone, Debug)]
pub struct Stats {
    pub strategy: Strategy,
    pub why_strategy: &'static str,
    pub space: SpaceKind,
    pub why_space: std::borrow::Cow<'static, str>,
    /// For a compiled search for a cheapest path: the technique that it used and why, or what stood in the way of one.
    pub technique: Option<String>,
    /// The size of a packed state. The reference evaluator packs none.
    pub bits: Option<u32>,
    pub states: u64,
    pub moves: u64,
    pub time: Duration,
}

impl Stats {
    /// These, with the work of an earlier search added.
    pub(super) fn after(self, earlier: Option<Self>) -> Self {
        let Some(Self { states, moves, time, .. }) = earlier else { return self };
        Self { states: self.states + states, moves: self.moves + moves, time: self.time + time, ..self }
    }
}
