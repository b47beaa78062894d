//! What the fuzzers ask of a run and of a diagnostic.

use std::num::NonZeroUsize;
use std::time::Duration;

use miette::NarratableReportHandler;
use puzzle::{Diagnostic, Options};

/// Well inside libFuzzer's own limits, so that it reports only work which ignores these.
pub fn limited(timeout: Duration) -> Options {
    Options::new().timeout(timeout).max_memory(1 << 30).threads(NonZeroUsize::MIN)
}

/// Drawing a diagnostic fails if a label lies outside its file or splits a character.
pub fn drawn(diagnostic: &Diagnostic) -> String {
    let mut text = String::new();
    NarratableReportHandler::new().render_report(&mut text, diagnostic).expect("a diagnostic can be drawn");
    text
}
