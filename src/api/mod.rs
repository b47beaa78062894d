//! The library's public face, and the loading that it shares with the command line and the editor. Its types wrap the
//! private ones, so that those are free to change.

mod diagnostics;
pub(crate) mod load;
mod options;
mod outcome;
mod puzzle;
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
