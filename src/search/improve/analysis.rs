//! What the techniques ask of whoever can read the rules, and how its answers are cached.

use super::patterns::{ItemField, PermutationModel};
use crate::budget::Budget;
use crate::search::Numbering;

/// An estimate of time, in nanoseconds. It is counted from operations and never read from a clock.
pub type Work = u64;

/// What stands in the way of a technique, as a clause.
pub type Hindrance = &'static str;

pub const TOO_SHORT: Hindrance = "the search was too short to repay one";
const TOO_HARD: Hindrance = "a proof about the rules would have cost too much";

/// A proof may take one part in this many of the work that the searches have done.
const PROOF_SHARE: Work = 2;
/// No proof takes more than this.
const MAX_PROOF_WORK: Work = 1 << 29;
/// A proof that ran out of work is tried again when the searches have done this many times as much.
const RETRY_FACTOR: Work = 4;

pub enum Unproved {
    /// It is false, or no amount of work would prove it.
    Never(Hindrance),
    OutOfWork,
}

pub type Proved<T> = Result<T, Unproved>;

/// What one proof may spend.
#[derive(Clone, Copy)]
pub struct Allowance<'a> {
    pub work: Work,
    pub budget: &'a Budget,
}

/// Proofs about the rules of one search, over states that are packed into words. Each is about every state of the
/// domains, and each also shows that the rules fail at none of the states that it is about.
pub trait RuleAnalysis: Clone + Send + Sync + 'static {
    /// Whether the two have the same states and moves. It may miss that they do.
    fn has_moves_of(&self, other: &Self) -> bool;

    /// Likewise for the goal and the estimate, given the same moves.
    fn has_goal_of(&self, other: &Self) -> bool;

    fn numbering(&self) -> Option<Numbering>;

    /// Where the items of each list lie in a state.
    fn lists(&self) -> Vec<Vec<ItemField>>;

    /// Proves that every move has a move back, if it leaves a state that some move leads to.
    fn prove_reversible(&self, allowance: Allowance) -> Proved<()>;

    /// Proves that the moves of each state of the model are just those of the model.
    fn prove_model(&self, model: &PermutationModel, allowance: Allowance) -> Proved<()>;

    /// The words of all the goal states, or of all those that are states of a model.
    fn goals(&self, among: Option<&PermutationModel>, allowance: Allowance) -> Proved<Vec<u64>>;
}

/// Something that is proved once the searches have done enough work to pay for it.
pub struct Lemma<T> {
    outcome: Result<T, Hindrance>,
    /// The work at which the proof is next tried, unless it is settled.
    due: Option<Work>,
}

impl<T> Lemma<T> {
    pub fn new(due: Work) -> Self {
        Self { outcome: Err(TOO_SHORT), due: Some(due) }
    }

    pub fn proved(&self) -> Option<&T> {
        self.outcome.as_ref().ok()
    }

    pub fn get(
        &mut self,
        work: Work,
        budget: &Budget,
        prove: impl FnOnce(Allowance) -> Proved<T>,
    ) -> Result<&T, Hindrance> {
        if self.due.is_some_and(|due| due <= work) {
            let allowed = (work / PROOF_SHARE).min(MAX_PROOF_WORK);
            (self.outcome, self.due) = match prove(Allowance { work: allowed, budget }) {
                Ok(proved) => (Ok(proved), None),
                Err(Unproved::Never(hindrance)) => (Err(hindrance), None),
                Err(Unproved::OutOfWork) => (Err(TOO_HARD), (allowed < MAX_PROOF_WORK).then(|| work * RETRY_FACTOR)),
            };
        }
        self.outcome.as_ref().map_err(|hindrance| *hindrance)
    }
}
