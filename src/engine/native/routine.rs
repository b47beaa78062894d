//! The rules of one search in the IR.

use super::ir::{Effect, Graph};

/// Something that is computed at each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryPoint {
    Moves,
    Goal,
    Estimate,
    Deadline,
    /// `where`.
    Keep,
    /// The objective's E.
    Measure,
}

/// Equal routines can share their machine code.
#[derive(Clone, PartialEq)]
pub struct Routine {
    pub graph: Graph,
    pub entries: Vec<(EntryPoint, Vec<Effect>)>,
    /// How many bits of each word of a state are used.
    pub used: Vec<u32>,
    /// Whether it is proved that no two moves lead from one state to one state.
    pub has_distinct_moves: bool,
}

impl Routine {
    pub fn effects(&self, entry: EntryPoint) -> Option<&[Effect]> {
        self.entries.iter().find(|(known, _)| *known == entry).map(|(_, effects)| &effects[..])
    }
}
