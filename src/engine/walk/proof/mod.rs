//! Proves that a search is a walk: the walker is the only state, every move is a constant step, and what bars a step
//! depends only on where it lands. The proof works the rules out with `here` unknown, so their wording does not matter.
//!
//! A proof raises no error. It notes the tiles at which something would fail, and holds only for a board without them;
//! any other failure leaves the search to a space that can tell whether the failure is reached.

mod basis;
mod clauses;
mod course;
mod lists;
mod prover;
mod symbol;
mod tables;
mod tiling;

use std::sync::Arc;

pub use clauses::{Area, Question};
pub use course::Course;
pub use tiling::Tiling;

use crate::eval::Rules;
use crate::program::{FindId, Program};
use basis::Proof;
use prover::Prover;

/// What is proved, or why it could not be.
pub type Verdict<T> = Result<T, &'static str>;

/// Proofs, each kept for as long as what it read stays the same.
#[derive(Default)]
pub struct Proofs {
    course: Option<Proof<Course>>,
    questions: foldhash::HashMap<FindId, Option<Proof<Question>>>,
    starts: foldhash::HashMap<FindId, Option<Proof<Area>>>,
}

/// Rules out, before any value is worked out, the puzzles that have another state than a walker's.
pub fn has_lone_walker(program: &Program) -> Verdict<()> {
    match (program.has_walker, program.variables.len(), &program.filters[..]) {
        (false, ..) => Err("there is no walker"),
        (true, 1, []) => Ok(()),
        _ => Err("the walker is not the only state"),
    }
}

impl Proofs {
    /// The moves and the terrain, and the clauses of one search over them.
    pub fn walk(&mut self, id: FindId, rules: &Rules, tiling: &Tiling) -> Verdict<(Arc<Course>, Arc<Question>)> {
        let proof = Proof::renew(&mut self.course, None, rules, tiling, Prover::course);
        let (course, slot) = (proof.on(tiling)?, self.questions.entry(id).or_default());
        let question = Proof::renew(slot, Some(&proof.basis), rules, tiling, |prover| prover.question(&course));
        Ok((course, question.on(tiling)?))
    }

    /// The cells at which the test of a search's start holds.
    pub fn start(&mut self, id: FindId, rules: &Rules, tiling: &Tiling) -> Verdict<Arc<Area>> {
        Proof::renew(self.starts.entry(id).or_default(), None, rules, tiling, Prover::start).on(tiling)
    }
}
