//! The moves that are tried from one state, with their labels, and why those that fail do.

use super::ignoring_mistakes;
use crate::diagnostic::{Result, Span};
use crate::eval::{Attempt, Cancellation, Cause, Move, Observer, Rules, State};
use crate::search::Cost;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RefusalCause {
    Rule(Cause),
    Within,
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub label: String,
    pub cause: RefusalCause,
    pub span: Span,
}

/// Both lists are in the order in which the moves are tried. `within` has not been tested.
#[derive(Default)]
pub(super) struct Attempts {
    pub taken: Vec<(String, Move)>,
    pub refused: Vec<Refusal>,
}

impl Attempts {
    pub fn from(state: &State, rules: &Rules) -> Result<Self> {
        let mut turn = Self::default();
        rules.moves(state, &mut Vec::new(), &mut turn)?;
        Ok(turn)
    }

    /// The label of the first of the cheapest moves to a state, which is the one that a path takes.
    pub fn label_to(self, to: &State) -> String {
        let ways = self.taken.into_iter().filter(|(_, step)| step.to == *to);
        ways.min_by_key(|(_, step)| step.cost).expect("each step of a path is a move").0
    }
}

impl Observer for Attempts {
    fn taken(&mut self, attempt: &Attempt, taken: &Move) {
        self.taken.push((label_of(attempt), taken.clone()));
    }

    fn cancelled(&mut self, attempt: &Attempt, by: Cancellation) {
        let cause = RefusalCause::Rule(by.cause);
        self.refused.push(Refusal { label: label_of(attempt), cause, span: by.span.clone() });
    }
}

/// A label may fail on a move that no reported path takes. The default then stands in.
pub(super) fn label_of(attempt: &Attempt) -> String {
    attempt.label().or_else(|_| attempt.default_label()).unwrap_or_default()
}

/// The `within` clause, if it bars a state at this total cost.
pub(super) fn violated_within<'a>(rules: &Rules<'a>, state: &State, cost: Cost) -> Result<Option<&'a Span>> {
    let Some(within) = &rules.find.within else { return Ok(None) };
    let bound = ignoring_mistakes(rules.at(within, state, &[]))?;
    Ok(bound.filter(|bound| cost > bound.int()).map(|_| &within.span))
}
