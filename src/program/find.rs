//! Searches, as statements and as expressions, and the places that they name.

use super::{ConstantId, Expr, FILE, LocalId, PuzzleId, VariableId};
use crate::diagnostic::Span;
use crate::value::Type;
use crate::vocabulary::{Objective, Strategy};

#[derive(Debug)]
pub struct Find {
    /// The puzzle whose states it searches.
    pub puzzle: PuzzleId,
    pub objective: Objective,
    /// The E of `sum`, `max`, `min` and `each`.
    pub measure: Option<Expr>,
    /// The type of `answer`.
    pub answer_type: Type,
    pub from: Option<Place>,
    pub to: Option<Place>,
    /// The parts of `with` that set a param, and those that set a first value. Both read the outer values.
    pub with_params: Vec<(ConstantId, Expr)>,
    pub with_firsts: Vec<(VariableId, Expr)>,
    pub within: Option<Expr>,
    /// `where`.
    pub keep: Option<Expr>,
    pub modulo: Option<Expr>,
    pub bound: Option<Expr>,
    pub using: Option<Strategy>,
    /// The strategies that the contract accepts for this search.
    pub accepted: Vec<Strategy>,
    /// `as`.
    pub result: Option<Expr>,
    /// `else`.
    pub otherwise: Option<Expr>,
    pub findings: Findings,
    /// Whether it reads a goal, and whether the `estimate`. A statement that it does not use may depend on its result,
    /// and must not be evaluated during it.
    pub uses_goal: bool,
    pub uses_estimate: bool,
    /// Likewise for `same by` and `prefer`.
    pub uses_pruning: bool,
    pub span: Span,
}

impl Find {
    /// A search without clauses.
    pub fn new(objective: Objective, span: Span) -> Self {
        Self {
            puzzle: FILE,
            objective,
            measure: None,
            answer_type: Type::Int,
            from: None,
            to: None,
            with_params: Vec::new(),
            with_firsts: Vec::new(),
            within: None,
            keep: None,
            modulo: None,
            bound: None,
            using: None,
            accepted: Vec::new(),
            result: None,
            otherwise: None,
            findings: Findings::default(),
            uses_goal: false,
            uses_estimate: false,
            uses_pruning: false,
            span,
        }
    }
}

/// The locals in which a search leaves what it found. Each is present only if a clause reads it.
#[derive(Debug, Default)]
pub struct Findings {
    pub distance: Option<LocalId>,
    pub on_shortest: Option<LocalId>,
    pub remaining: Option<LocalId>,
    pub answer: Option<LocalId>,
    pub path: Option<LocalId>,
    /// The states that `trail` visits.
    pub trail: Option<LocalId>,
    pub routes: Option<LocalId>,
    pub groups: Option<LocalId>,
    pub sizes: Option<LocalId>,
    pub region: Option<LocalId>,
}

/// The `prefer` statement.
#[derive(Debug)]
pub struct Preference {
    /// Each variable that it names, and whether more of it is better.
    pub variables: Vec<(VariableId, bool)>,
    pub span: Span,
}

/// The operand of `start`, `goal`, `blocked`, `from` or `to`.
#[derive(Debug)]
pub struct Place {
    /// Whether a state is at the place: the condition as written, or `tile == T`, `tile in TS`, `here == C` or
    /// `here in CS`.
    pub test: Expr,
    /// What was written, unless that was a condition.
    pub list: Option<PlaceList>,
    pub span: Span,
}

#[derive(Debug)]
pub enum PlaceList {
    /// One tile, or a string of them.
    Tiles(Expr),
    /// One cell, or a list of them.
    Cells(Expr),
}
