//! The Native space: rules lowered to an integer IR and compiled by Cranelift, over states packed into words.

mod analysis;
mod bailout;
mod callbacks;
mod code;
mod compiler;
mod dominance;
mod driver;
mod error;
mod form;
mod guess;
mod ir;
mod layout;
mod lower;
mod ranges;
mod reuse;
mod routine;
mod schema;
mod space;
mod universe;

use std::sync::Arc;

pub use driver::NativeEngine;

use crate::engine::reference::Obstacle;
use crate::eval::{Rules, Starts};
use callbacks::CallSites;
use code::BoundCode;
use ir::CaseData;
use layout::Layout;
use reuse::Surroundings;
use routine::{EntryPoint, Routine};

/// The compiled rules of one search in one case.
struct Compiled {
    layout: Arc<Layout>,
    routine: Arc<Routine>,
    data: Arc<CaseData>,
    instance: BoundCode,
    has_costs: bool,
    /// Whether the code is shared with other cases. If so, a long search bails out of it.
    is_general: bool,
    /// Whether the code was made cheaply. If so, a search bails out of it much sooner.
    is_quick: bool,
    /// Whether it has faults that are no errors of the puzzle.
    is_speculative: bool,
    calls: CallSites,
    surroundings: Surroundings,
}

impl Compiled {
    /// The size of a state, in words: 1, 2, 4, 8 or 32.
    pub fn width(&self) -> usize {
        self.layout.used.len()
    }

    /// Whether its layout and its entries are those that a search needs. Under another search's `with`, there is no
    /// estimate.
    fn fits(&self, rules: &Rules, starts: &Starts) -> bool {
        self.layout.suits(starts) && self.instance.has(EntryPoint::Estimate) == rules.estimate().is_some()
    }

    /// The first expression that is left to the evaluator for want of native code.
    fn delegated(&self) -> Option<Obstacle> {
        self.calls
            .sites
            .iter()
            .find_map(|site| Some(Obstacle::Uncompiled(site.obstacle?, Some(site.expr.span.clone()))))
    }

    pub fn bits(&self) -> u32 {
        self.layout.bits()
    }
}
