//! Proves that a search is a walk: the walker is the only state, every move is a constant step, and what bars a step
//! depends only on where it lands. The proof evaluates the rules symbolically, with `here` unknown, so their wording
//! does not matter.
//!
//! A proof raises no error. It notes the tiles at which something would fail, and holds only for a board without them;
//! any other failure leaves the search to a space that can tell whether the failure is reached.

mod cached;
mod clauses;
mod lists;
mod move_model;
mod prover;
mod symbol;
mod tables;
mod tiling;

use std::sync::Arc;

pub use clauses::{Area, ProvedClauses};
pub use move_model::MoveModel;
pub use tiling::Tiling;

use crate::eval::Rules;
use crate::program::{FindId, Program};
use cached::Proof;
use prover::Prover;

/// What is proved, or why it could not be.
pub type Verdict<T> = Result<T, &'static str>;

/// A cache of proofs. Each is valid while the input, params and tiles that it read stay the same.
#[derive(Default)]
pub struct Proofs {
    model: Option<Proof<MoveModel>>,
    clauses: foldhash::HashMap<FindId, Option<Proof<ProvedClauses>>>,
    starts: foldhash::HashMap<FindId, Option<Proof<Area>>>,
}

/// Rules out, before anything is evaluated, the puzzles that have another state than a walker's.
pub fn has_lone_walker(program: &Program) -> Verdict<()> {
    match (program.has_walker, program.variables.len(), &program.filters[..]) {
        (false, ..) => Err("there is no walker"),
        (true, 1, []) => Ok(()),
        _ => Err("the walker is not the only state"),
    }
}

impl Proofs {
    /// The moves and the terrain, and the clauses of one search over them.
    pub fn walk(
        &mut self,
        id: FindId,
        rules: &Rules,
        tiling: &Tiling,
    ) -> Verdict<(Arc<MoveModel>, Arc<ProvedClauses>)> {
        let proof = Proof::renew(&mut self.model, None, rules, tiling, Prover::move_model);
        let (model, slot) = (proof.on(tiling)?, self.clauses.entry(id).or_default());
        let clauses = Proof::renew(slot, Some(&proof.dependencies), rules, tiling, |prover| prover.clauses(&model));
        Ok((model, clauses.on(tiling)?))
    }

    /// The cells at which the test of a search's start holds.
    pub fn start(&mut self, id: FindId, rules: &Rules, tiling: &Tiling) -> Verdict<Arc<Area>> {
        Proof::renew(self.starts.entry(id).or_default(), None, rules, tiling, Prover::start).on(tiling)
    }
}
