//! Turns the rules of a search into something faster to run than the reference evaluator.

#[cfg(feature = "jit")]
pub mod native;
pub mod walk;
