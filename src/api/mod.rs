//! The public Rust API. Its types wrap the private ones, so that those are free to change.

mod diagnostics;
mod options;
mod outcome;
mod puzzle;
mod relay;
mod search;
mod space;
mod value;

pub use diagnostics::Diagnostics;
pub use options::Options;
pub use outcome::{Event, Outcome, Solution};
pub use puzzle::Puzzle;
pub use search::{Route, Search};
pub use space::{Moves, Space};
pub use value::Value;
