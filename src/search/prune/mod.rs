//! Searches that leave states out on the author's word: `same by`, `prefer` and `bound`. What the author claims is
//! checked where the search can see it, and a counter-example ends the search.

mod audit;
mod best_first;
mod closed;
mod frontier;
mod longest;
mod packed;

pub use best_first::{Bound, Scores};
pub use packed::{FieldOrder, PackedDominance};

use super::Found;
use crate::vocabulary::Pruner;

/// A bound rules out none of the first states of a search. One that is too tight would hide the states that refute it.
const UNBOUNDED_STATES: usize = 64;

/// An equivalence of states.
pub trait Classes<S> {
    /// Replaces `classes` with that of each state. Classes are numbered from 0, in the order in which they are first
    /// met.
    fn classify(&self, states: &[S], classes: &mut Vec<u32>) -> Found<(), S>;
}

/// A partial order of states, in which one covers those that are no better than it, itself included.
pub trait Dominance<S> {
    /// A hash that is equal for any two states of which one covers the other.
    fn group(&self, state: &S) -> u64;

    /// The index of the last of `rivals` that covers `state`.
    fn last_covering(&self, rivals: &[S], state: &S) -> Option<usize>;
}

/// Tells how a dropped state, the second, bears on the answer in a way that the kept one does not.
pub type Comparison<'a, S> = dyn Fn(&S, &S) -> Found<Option<Difference<S>>, S> + 'a;

pub struct Pruning<'a, S> {
    pub classes: Option<&'a dyn Classes<S>>,
    pub dominance: Option<&'a dyn Dominance<S>>,
    /// Without it, no claim is checked.
    pub compare: Option<&'a Comparison<'a, S>>,
    /// Whether the answer depends on the cost at which a state is reached.
    pub costs_matter: bool,
    pub ends_at_goals: bool,
}

/// Two states that show a statement to be wrong.
#[derive(Debug)]
pub struct CounterExample<S> {
    pub pruner: Pruner,
    pub kept: S,
    pub dropped: S,
    pub difference: Difference<S>,
}

/// What the dropped state has, and the kept one lacks.
#[derive(Debug)]
pub enum Difference<S> {
    Goal,
    /// The value of `where`.
    Keep,
    /// That of the objective's E.
    Measure,
    /// A move to this state.
    Move(S),
}

impl<S> CounterExample<S> {
    pub(super) fn map<T>(self, change: impl Fn(S) -> T) -> CounterExample<T> {
        let difference = match self.difference {
            Difference::Goal => Difference::Goal,
            Difference::Keep => Difference::Keep,
            Difference::Measure => Difference::Measure,
            Difference::Move(to) => Difference::Move(change(to)),
        };
        CounterExample { pruner: self.pruner, kept: change(self.kept), dropped: change(self.dropped), difference }
    }
}
