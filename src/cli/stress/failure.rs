//! An input on which the program under test fails, and the report of it.

use std::time::Duration;

use super::process::{Finished, MAX_OUTPUT_BYTES, Termination};
use crate::budget::{Budget, memory_size};
use crate::diagnostic::{counted, cropped, shown};
use crate::service::render::difference;
use crate::service::render::style::{BAD, REMARK, STRONG};
use crate::text::{self, Feed};

/// How many lines of an input or an output are shown, and how many characters of each.
const MAX_SHOWN: (usize, usize) = (40, 200);

pub struct Counterexample {
    pub input: String,
    expected: String,
    output: String,
    errors: String,
    ending: Termination,
}

impl Counterexample {
    /// `None` if the program ended well, and wrote what was expected.
    pub fn of(input: &str, expected: String, finished: Finished) -> Option<Self> {
        let (output, errors) = (decoded(&finished.stdout), decoded(&finished.stderr));
        let failure = Self { input: input.to_owned(), expected, output, errors, ending: finished.ending };
        (!failure.has_ended_well() || difference::render(&failure.expected, &failure.output).is_some())
            .then_some(failure)
    }

    fn has_ended_well(&self) -> bool {
        matches!(self.ending, Termination::Exited(status) if status.success())
    }

    /// Whether both are wrong answers, both crashes, or both stopped for one reason.
    pub fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.ending) == std::mem::discriminant(&other.ending)
            && self.has_ended_well() == other.has_ended_well()
    }

    pub fn report(&self, time_limit: Duration) -> String {
        let verdict = match self.ending {
            _ if self.has_ended_well() => "gives another answer than the puzzle".to_owned(),
            Termination::Exited(status) => format!("crashes ({status})"),
            Termination::OutOfTime => format!("is still running after {} s", time_limit.as_secs_f64()),
            Termination::TooMuchOutput => format!("writes more than {}", memory_size(MAX_OUTPUT_BYTES)),
        };
        let mut report = format!("{BAD}FAIL{BAD:#} the program {verdict}\n");
        report += &section("input", &self.input);
        report += &section("the puzzle's output", &self.expected);
        report += &section("the program's output", &self.output);
        if !self.has_ended_well() && !self.errors.trim().is_empty() {
            report += &section("the program's standard error", &self.errors);
        }
        report
    }
}

/// A program's output as text, whatever its encoding and line ends.
pub fn decoded(bytes: &[u8]) -> String {
    let text = text::read_all([Feed { name: "", stream: Box::new(bytes) }], &Budget::default());
    String::from_utf8_lossy(text.as_deref().unwrap_or(bytes)).into_owned()
}

/// A heading, and the start of a text under it. The lines are not indented, so that they can be copied.
pub fn section(heading: &str, text: &str) -> String {
    let mut section = format!("\n{STRONG}{heading}:{STRONG:#}\n");
    section.extend(text.lines().take(MAX_SHOWN.0).map(|line| shown(&cropped(line, MAX_SHOWN.1)) + "\n"));
    match text.lines().count() {
        0 => section + &format!("{REMARK}(nothing){REMARK:#}\n"),
        count if count <= MAX_SHOWN.0 => section,
        count => section + &format!("{REMARK}(and {}){REMARK:#}\n", counted(count - MAX_SHOWN.0, "more line")),
    }
}
