//! One case under one set of params, and the constants that have been evaluated for it so far.

use std::cell::OnceCell;
use std::sync::Arc;

use super::Frame;
use super::HeaderCache;
use super::memo::Memos;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::program::{Board, ConstantId, Expr, FindId, Program, PuzzleId};
use crate::value::{Case, Grid, Pace, Value};

/// Runs the searches that stand in expressions.
pub trait Solver {
    fn solve(&self, find: FindId, scope: &Scope, frame: &Frame) -> Result<Value>;
}

pub struct Scope<'a> {
    /// The puzzle that is searched. An expression that reads no state has the same value in any of a file's.
    pub program: &'a Program,
    file: &'a Program,
    pub case: &'a Case,
    pub budget: &'a Budget,
    pub(super) solver: &'a dyn Solver,
    pub(super) pace: Pace<'a>,
    pub(super) memos: Memos,
    header: Option<&'a HeaderCache>,
    /// The scope whose params this one overrides.
    outer: Option<&'a Scope<'a>>,
    /// The params that were given a value in this scope.
    given: Vec<ConstantId>,
    constants: Vec<OnceCell<Result<Value>>>,
    /// That of the file.
    board: OnceCell<Result<Value>>,
    inner_board: OnceCell<Result<Value>>,
}

impl<'a> Scope<'a> {
    /// Of two values for one param, the later counts.
    pub fn new(
        program: &'a Program,
        case: &'a Case,
        params: &[(ConstantId, Value)],
        solver: &'a dyn Solver,
        budget: &'a Budget,
    ) -> Self {
        let mut constants = vec![OnceCell::new(); program.constants.len()];
        for (param, value) in params {
            constants[param.0] = Ok(value.clone()).into();
        }
        let given = params.iter().map(|(param, _)| *param).collect();
        let (pace, memos) = (Pace::new(budget), Memos::default());
        Self {
            program,
            file: program,
            inner_board: OnceCell::new(),
            case,
            budget,
            solver,
            pace,
            memos,
            header: None,
            outer: None,
            given,
            constants,
            board: OnceCell::new(),
        }
    }

    /// This scope of a case, taking from a cache what the header alone decides.
    pub fn with_header(self, header: Option<&'a HeaderCache>) -> Self {
        Self { header, ..self }
    }

    /// The scope of a search `with` these params. Only what depends on them is evaluated again.
    pub fn with_params(&self, params: Vec<(ConstantId, Value)>) -> Scope<'_> {
        let scope = Scope::new(self.file, self.case, &params, self.solver, self.budget);
        Scope { program: self.program, outer: Some(self), memos: self.memos.of_search(), ..scope }
    }

    /// The scope of a search in another puzzle of the file.
    pub fn of_puzzle(&self, puzzle: PuzzleId) -> Scope<'_> {
        Scope { program: self.file.puzzle(puzzle), ..self.with_params(Vec::new()) }
    }

    pub fn constant(&self, id: ConstantId) -> Result<Value> {
        let (known, value) = (&self.constants[id.0], &self.program.constants[id.0].value);
        if let Some(result) = known.get() {
            return result.clone();
        }
        // Through a recursive function, a constant may be asked for while it is evaluated, so this is no `get_or_init`.
        let result = match self.outer {
            Some(outer) if outer.is_given(id) || !self.changes(value) => outer.constant(id),
            _ => self.eval_once(Some(id), value),
        };
        known.get_or_init(|| result).clone()
    }

    /// The value of a constant or, for `None`, of the file's board.
    fn eval_once(&self, id: Option<ConstantId>, value: &Expr) -> Result<Value> {
        let eval = || self.eval(value, &mut Frame::default());
        self.header.map_or_else(eval, |header| header.get(id, value, eval))
    }

    /// The value of a constant that has been evaluated.
    #[inline]
    pub(super) fn known_constant(&self, id: ConstantId) -> Option<&Value> {
        self.constants[id.0].get()?.as_ref().ok()
    }

    #[inline]
    pub(super) fn known_board(&self) -> Option<&Value> {
        self.board.get()?.as_ref().ok()
    }

    /// The outermost scope in which the params that an expression reads are as they are here.
    pub(super) fn outermost_for(&self, expr: &Expr) -> &Self {
        let mut scope = self;
        while let Some(outer) = scope.outer.filter(|_| !scope.changes(expr)) {
            scope = outer;
        }
        scope
    }

    /// The board of a puzzle that has one.
    pub fn board(&self) -> Result<Arc<Grid>> {
        self.borrow_board().cloned()
    }

    pub(super) fn borrow_board(&self) -> Result<&Arc<Grid>> {
        match &self.program.board {
            Some(Board { is_of_file: false, value, .. }) => {
                grid_in(self.inner_board.get_or_init(|| self.eval(value, &mut Frame::default())))
            }
            _ => self.board_of_file(),
        }
    }

    pub(super) fn board_of_file(&self) -> Result<&Arc<Grid>> {
        grid_in(self.board.get_or_init(|| {
            let value = &self.file.board.as_ref().expect("the checker lets nothing read an absent board").value;
            match self.outer {
                Some(outer) if !self.changes(value) => outer.board_of_file().cloned().map(Value::Grid),
                _ => self.eval_once(None, value),
            }
        }))
    }

    /// Whether the `with` of a search has overridden a param.
    pub fn is_overridden(&self) -> bool {
        self.outer.is_some_and(|outer| !self.given.is_empty() || outer.is_overridden())
    }

    fn is_given(&self, param: ConstantId) -> bool {
        self.given.contains(&param) || self.outer.is_some_and(|outer| outer.is_given(param))
    }

    /// Whether the expression reads a param that this scope gives.
    fn changes(&self, expr: &Expr) -> bool {
        self.given.iter().any(|param| expr.reads.params.contains(param))
    }
}

fn grid_in(board: &Result<Value>) -> Result<&Arc<Grid>> {
    board.as_ref().map(Value::grid).map_err(Clone::clone)
}
