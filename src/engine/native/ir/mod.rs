//! The integer IR: a graph of pure operations on 64-bit ints, and the few steps that have an effect.
//!
//! Every operation is total, so a node may be worked out anywhere, even where the puzzle would never reach it. Each
//! node has an interval that holds under no condition; a load is in bounds because the interval of its index says so.

mod apart;
mod graph;
mod group;
mod interval;
mod lanes;
mod op;
mod simplify;
mod step;
mod table;
mod tabulate;

pub use graph::{Graph, Node, Stage};
pub use group::{group, has_many_moves};
pub use interval::Interval;
pub use op::{Field, Kind, Op};
pub use step::{Carried, Loop, Over, Step};
pub use table::{Arena, CaseData, TableId};
pub use tabulate::tabulate;

/// A word with its lowest `bits` bits set.
pub fn low_bits(bits: u32) -> i64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0) as i64
}
