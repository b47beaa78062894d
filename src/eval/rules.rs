//! The rules of one search: its goal, what blocks it, and expressions at its states.

use std::cell::{OnceCell, RefCell};

use super::{Domain, Frame, Scope};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::program::{Expr, Find, LocalId, Place, VariableId};
use crate::search::Scale;
use crate::value::{Cell, Type, Value, quoted, quoted_as};
use crate::vocabulary::Objective;

/// The most variables that a message lists.
const DESCRIBED_VARIABLES: usize = 12;

pub struct Rules<'a> {
    /// It has the params of the search's `with`.
    pub scope: &'a Scope<'a>,
    pub find: &'a Find,
    /// The locals around the search.
    pub frame: Frame,
    /// The first values that the search's `with` gives.
    pub(super) firsts: Vec<(VariableId, Value)>,
    /// Known once `starts` has run, since a grid's domain depends on its first value.
    pub(super) domains: OnceCell<Vec<Domain>>,
    allows_negative_costs: std::cell::Cell<bool>,
    /// The unit of real costs. The cost of a move is given in it.
    pub scale: Scale,
    /// Kept to spare an allocation for each test of terrain.
    terrain_frame: RefCell<Frame>,
}

impl<'a> Rules<'a> {
    pub fn new(scope: &'a Scope<'a>, find: &'a Find, frame: &Frame, firsts: Vec<(VariableId, Value)>) -> Result<Self> {
        if scope.program.has_walker {
            scope.borrow_board()?;
        }
        Ok(Self {
            scope,
            find,
            frame: frame.at(&[]),
            firsts,
            domains: OnceCell::new(),
            allows_negative_costs: false.into(),
            scale: Scale::default(),
            terrain_frame: RefCell::default(),
        })
    }

    pub fn goal(&self) -> Option<&'a Place> {
        self.find.to.as_ref().or(self.scope.program.goal.as_ref()).filter(|_| self.find.uses_goal)
    }

    /// The search's own `bound`; or else the `estimate`, unless the search has another goal or other rules than those
    /// that it was written for.
    pub fn estimate(&self) -> Option<&'a Expr> {
        let estimate = self.scope.program.estimate.as_ref();
        self.find.bound.as_ref().or(estimate.filter(|_| self.find.uses_estimate && !self.scope.is_overridden()))
    }

    /// A clause of the search, or the expression of a statement, at a state.
    pub fn at(&self, expr: &Expr, state: &[Value], locals: &[(LocalId, Value)]) -> Result<Value> {
        let mut frame = self.frame.at(state);
        locals.iter().for_each(|(local, value)| frame.set(*local, value.clone()));
        self.scope.eval(expr, &mut frame).map_err(|error| self.in_state(error, state))
    }

    pub fn is_terrain(&self, cell: Cell) -> Result<bool> {
        Ok(self.terrain_at(cell)?.is_some())
    }

    /// A state on one line, cropped: `here = (1,2), keys = "ab"`.
    pub fn describe(&self, state: &[Value]) -> String {
        let variables = self.scope.program.variables.iter().zip(state).take(DESCRIBED_VARIABLES);
        let named =
            variables.map(|(variable, value)| format!("{} = {}", variable.name, quoted_as(value, &variable.ty)));
        named.chain((state.len() > DESCRIBED_VARIABLES).then(|| "...".into())).collect::<Vec<_>>().join(", ")
    }

    /// The first `blocked` line that makes a cell of the board terrain.
    pub(super) fn terrain_at(&self, cell: Cell) -> Result<Option<&'a Place>> {
        let lines = &self.scope.program.terrain;
        if lines.is_empty() {
            return Ok(None);
        }
        let mut frame = self.terrain_frame.borrow_mut();
        frame.state.clear();
        frame.state.push(Value::Cell(cell));
        self.first_holding(lines, &mut frame)
    }

    /// The first of the other `blocked` lines that bars a state.
    pub(super) fn filter_at(&self, state: &[Value]) -> Result<Option<&'a Place>> {
        match &self.scope.program.filters[..] {
            [] => Ok(None),
            lines => self.first_holding(lines, &mut Frame::new(state.to_vec(), Vec::new())),
        }
    }

    fn first_holding(&self, lines: &'a [Place], frame: &mut Frame) -> Result<Option<&'a Place>> {
        for line in lines {
            let note = |error, state: &[Value]| self.noting(error, "while testing", state);
            if self.scope.holds(&line.test, frame).map_err(|error| note(error, &frame.state))? {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    pub(super) fn in_state(&self, error: Diagnostic, state: &[Value]) -> Diagnostic {
        self.noting(error, "in the state", state)
    }

    fn noting(&self, error: Diagnostic, lead: &str, state: &[Value]) -> Diagnostic {
        if error.is_limit() || state.is_empty() {
            return error;
        }
        error.with_note(format!("{lead} {}", self.describe(state)))
    }
}

/// What a move costs, and how many times it counts.
impl Rules<'_> {
    /// Whether any move's cost is a real, and so all totals are.
    pub fn has_real_costs(&self) -> bool {
        self.scope.program.rules.iter().flat_map(|rule| &rule.cost).any(|cost| cost.ty == Type::Real)
    }

    pub fn takes_negative_costs(&self) -> bool {
        self.find.objective == Objective::Longest || self.allows_negative_costs.get()
    }

    /// For a strategy that takes them.
    pub fn allow_negative_costs(&self) {
        self.allows_negative_costs.set(true);
    }

    pub(super) fn cost(&self, cost: &Expr, frame: &mut Frame) -> Result<i64> {
        let value = self.scope.eval(cost, frame)?;
        let units = if let Value::Real(real) = value { self.scale.cost(real.get()) } else { value.int() };
        if units >= 0 || self.takes_negative_costs() {
            return Ok(units);
        }
        let amount = quoted(&value);
        let help = match self.find.objective {
            Objective::Shortest | Objective::Distances => {
                "add `using bellman` to the search, which takes negative costs"
            }
            _ => "only `longest` takes negative costs, and `shortest` and `distances` with `using bellman`",
        };
        Err(Diagnostic::new(Code::BadCost, format!("this search cannot take a negative cost, such as {amount}"))
            .at(&cost.span, format!("this is {amount}"))
            .with_help(help))
    }

    pub(super) fn ways(&self, ways: &Expr, frame: &mut Frame) -> Result<i64> {
        match self.scope.eval(ways, frame)?.int() {
            amount @ 0.. => Ok(amount),
            amount => Err(Diagnostic::new(Code::BadValue, format!("a move cannot count {amount} times"))
                .at(&ways.span, format!("this is {amount}"))
                .with_help("`ways` takes a number of 0 or more, where 0 rules the move out")),
        }
    }
}
