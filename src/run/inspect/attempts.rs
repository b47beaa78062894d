//! The moves that are tried from one state, with their labels, and why those that fail do.

use std::sync::Arc;

use super::ignoring_mistakes;
use crate::diagnostic::{Result, Span};
use crate::eval::{Attempt, Cancellation, Cause, Move, Observer, Rules, State};
use crate::job::query_value;
use crate::search::{Cost, StateQuery};
use crate::syntax::standard;
use crate::value::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RefusalCause {
    Rule(Cause),
    Within,
}

/// Why a move is refused.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub cause: RefusalCause,
    /// The kind of hook in which it happens, such as `on step`.
    pub hook: Option<&'static str>,
    /// The line that is to blame. For a line of a standard rule, that is its `use`.
    pub span: Span,
}

impl Reason {
    pub(super) fn of(by: Cancellation, rules: &Rules) -> Self {
        let holds =
            |hook: &Span| Arc::ptr_eq(&hook.source, &by.span.source) && hook.range.contains(&by.span.range.start);
        let hook = rules.scope.program.hooks.iter().find(|(_, span)| holds(span)).map(|&(kind, _)| kind);
        let mut places = std::iter::successors(Some(by.span), |span| span.source.used_at.as_ref());
        let span = places.find(|span| span.source.name != standard::NAME).unwrap_or(by.span).clone();
        Self { cause: RefusalCause::Rule(by.cause), hook, span }
    }

    pub(super) fn within(clause: &Span) -> Self {
        Self { cause: RefusalCause::Within, hook: None, span: clause.clone() }
    }
}

/// The ways in which a person can refer to a move.
#[derive(Clone, Debug, Default)]
pub struct MoveName {
    /// As `path` prints it.
    pub label: String,
    /// As pictures show it, where that differs.
    readable: Option<String>,
    pub offset: Option<Cell>,
    /// The cell that the move aims at or acts on.
    pub aim: Option<Cell>,
}

impl MoveName {
    /// A label may fail on a move that no reported path takes. The default is then used.
    pub(super) fn of(attempt: &Attempt) -> Self {
        let label = attempt.label().or_else(|_| attempt.default_label()).unwrap_or_default();
        Self { label, readable: attempt.readable_label(), offset: attempt.offset(), aim: attempt.aim() }
    }

    pub fn plain(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }

    pub fn readable(&self) -> &str {
        self.readable.as_ref().unwrap_or(&self.label)
    }

    /// The direction that its offset or its label names.
    pub fn direction(&self) -> Option<&'static str> {
        let is_named = |direction: &&str| self.label.rsplit(['.', '_', ' ']).next() == Some(*direction);
        self.offset
            .and_then(Cell::direction_name)
            .or_else(|| ["up", "right", "down", "left"].into_iter().find(is_named))
    }

    /// Whether a text is either form of the label.
    pub fn is(&self, text: &str) -> bool {
        self.label.trim() == text || self.readable() == text
    }
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub name: MoveName,
    pub reason: Reason,
}

/// Both lists are in the order in which the moves are tried. `within` has not been tested.
pub(super) struct Attempts<'a> {
    rules: &'a Rules<'a>,
    pub taken: Vec<(MoveName, Move)>,
    pub refused: Vec<Refusal>,
}

impl<'a> Attempts<'a> {
    pub fn from(state: &State, rules: &'a Rules<'a>) -> Result<Self> {
        let mut attempts = Self { rules, taken: Vec::new(), refused: Vec::new() };
        rules.moves(state, &mut Vec::new(), &mut attempts)?;
        Ok(attempts)
    }

    /// The first of the cheapest moves to a state, which is the one that a path takes.
    pub fn move_to(self, to: &State) -> MoveName {
        let ways = self.taken.into_iter().filter(|(_, step)| step.to == *to);
        ways.min_by_key(|(_, step)| step.cost).expect("each step of a path is a move").0
    }
}

impl Observer for Attempts<'_> {
    fn taken(&mut self, attempt: &Attempt, taken: &Move) {
        self.taken.push((MoveName::of(attempt), taken.clone()));
    }

    fn cancelled(&mut self, attempt: &Attempt, by: Cancellation) {
        self.refused.push(Refusal { name: MoveName::of(attempt), reason: Reason::of(by, self.rules) });
    }
}

/// The `within` clause, if it bars a state at this total cost.
pub(super) fn violated_within<'a>(rules: &Rules<'a>, state: &State, cost: Cost) -> Result<Option<&'a Span>> {
    let Some(within) = &rules.find.within else { return Ok(None) };
    let bound = ignoring_mistakes(query_value(rules, StateQuery::Deadline, state))?;
    Ok(bound.filter(|&bound| cost > bound).map(|_| &within.span))
}
