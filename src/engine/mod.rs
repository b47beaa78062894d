//! The three engines. Each folder holds an engine's analysis of the rules, its code, and the `Space` that it offers to
//! the searches. An engine runs one `Job`, or says why it cannot; `run` decides which to try first.

#[cfg(feature = "jit")]
pub mod native;
pub mod reference;
pub mod walk;

use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpaceKind {
    Walk,
    Native,
    Reference,
}

impl fmt::Display for SpaceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The space that a search ran on.
#[derive(Clone)]
pub struct Choice {
    pub space: SpaceKind,
    pub why: Cow<'static, str>,
    pub bits: Option<u32>,
}
