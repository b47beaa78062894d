//! Turns the rules of a search into something faster to run than the reference evaluator.

pub mod walk;
