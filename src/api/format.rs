//! The formatter, for its fuzzer. It is no part of the documented API.

use super::Puzzle;
use crate::budget::Budget;
use crate::host::stack::with_stack;
use crate::service::editor;

impl Puzzle {
    /// The text as `puzzle fmt` would leave it, unless it has a syntax error.
    #[doc(hidden)]
    pub fn format(text: &str) -> Option<String> {
        with_stack(|| editor::format("text", text, &Budget::default()).ok())
    }
}
