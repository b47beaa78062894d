//! The integer IR: a graph of pure operations on 64-bit ints, and a few effects that run in order.
//!
//! Every operation is total, so a node may be computed anywhere, even where the puzzle would never reach it. Each
//! node has an interval that holds under no condition. Results rest on those intervals, but memory safety does not.

mod bit_filter;
mod bit_tests;
mod effect;
mod graph;
mod interval;
mod op;
mod pack;
pub mod real;
mod simplify;
mod swar;
mod table;
mod tabulate;

pub use effect::{Callback, Carried, Effect, Loop, Over};
pub use graph::{BindingTime, Graph, Node};
pub use interval::Interval;
pub use op::{BitField, Op, Opcode};
pub use table::{Arena, CaseData, TableId};
pub use tabulate::tabulate;

/// A word with its lowest `bits` bits set.
pub fn low_bits(bits: u32) -> i64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0) as i64
}
