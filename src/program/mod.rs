//! A checked puzzle: every name is resolved, every expression has its type, and every conversion is written out.
//! The checker makes it; the evaluator, the input reader, the compiler and the planner only read it.

mod draw;
mod expr;
mod find;
mod input;
mod reads;
mod rule;
mod shared;
mod strategy;

use std::collections::BTreeSet;

pub use draw::{Draw, Drawing, DrawnAt};
pub use expr::{Expr, ExprKind, Loop, Piece};
pub use find::{Find, Findings, Place, PlaceList, Preference};
pub use input::{Field, Input};
pub use reads::Reads;
pub use rule::{Destination, Head, Motion, Root, Rule, Step, StepKind, Target, Targets, Until, assigned};
pub use shared::Shared;
pub use strategy::Hindrances;

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::value::Type;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);
    )*};
}

ids! {
    /// An index into `Program::constants`.
    ConstantId,
    /// An index into `Program::functions`.
    FunctionId,
    /// An index into `Program::variables`, and into a state.
    VariableId,
    /// An index into `Input::fields`, and into the values of a case.
    FieldId,
    /// An index into `Program::finds`.
    FindId,
    /// The file's own puzzle, and then its inner puzzles in order.
    #[derive(Default)]
    PuzzleId,
    /// A slot of a frame. Each function, constant, statement and rule has a frame of its own, in which no two names
    /// share a slot; the clauses of a `find` use the frame of the expression that holds it.
    LocalId,
}

/// The walker's cell, in a puzzle that has a walker.
pub const HERE: VariableId = VariableId(0);

/// The puzzle of the file's top level.
pub const FILE: PuzzleId = PuzzleId(0);

/// The name of the source that holds the built-ins written in the language. No message points into it.
pub const PRELUDE: &str = "<prelude>";

/// The puzzle of a file, or an inner puzzle. An inner puzzle has the same constants, functions and searches as the
/// file's, and no title, input, outputs, examples or settings.
#[derive(Debug, Default)]
pub struct Program {
    pub id: PuzzleId,
    /// The inner puzzles of the file's puzzle.
    pub inner: Vec<Program>,
    /// The whole of the main file.
    pub span: Option<Span>,
    pub title: Option<String>,
    pub input: Option<Input>,
    /// The characters that it names as tiles, if it has an input.
    pub named_tiles: BTreeSet<char>,
    pub constants: Shared<Constant>,
    pub functions: Shared<Function>,
    pub board: Option<Board>,
    pub has_walker: bool,
    /// `here` if there is a walker, then the `state` variables as declared: the order in which states compare.
    pub variables: Vec<Variable>,
    pub start: Option<Place>,
    pub goal: Option<Place>,
    /// The `blocked` lines that read no state but `here`, in order. Empty without a walker.
    pub terrain: Vec<Place>,
    /// The other `blocked` lines, in order.
    pub filters: Vec<Place>,
    pub rules: Vec<Rule>,
    /// The steps by which each start settles, terrain being tested last. Empty without a `settle` hook.
    pub settling: Vec<Step>,
    /// The statement of each hook, with the words that it begins with.
    pub hooks: Vec<(&'static str, Span)>,
    pub drawing: Drawing,
    pub estimate: Option<Expr>,
    pub same_by: Option<Expr>,
    pub prefer: Option<Preference>,
    pub finds: Shared<Find>,
    pub outputs: Vec<Output>,
    pub examples: Vec<Example>,
    /// The caller's `--set` values. They read neither the state nor the input.
    pub settings: Vec<(ConstantId, Expr)>,
}

impl Program {
    /// A puzzle of the file, whose own puzzle this must be.
    pub fn puzzle(&self, id: PuzzleId) -> &Self {
        id.0.checked_sub(1).map_or(self, |index| &self.inner[index])
    }

    /// Whether any move may cost other than 1.
    pub fn has_costs(&self) -> bool {
        self.rules.iter().any(|rule| rule.cost.is_some())
    }

    pub fn hindrances(&self) -> Hindrances<'_> {
        let cost = self.rules.iter().find_map(|rule| rule.cost.as_ref()).map(|cost| &cost.span);
        Hindrances { cost, has_same_by: self.same_by.is_some() }
    }

    /// Whether any move may count other than once.
    pub fn has_ways(&self) -> bool {
        self.rules.iter().any(|rule| rule.ways.is_some())
    }

    /// What the values of a domain depend on. The size of a grid is left out, being that of its first value.
    pub fn domain_reads(&self, domain: &Domain) -> Reads {
        match domain {
            Domain::Int | Domain::Bool | Domain::Char => Reads::default(),
            Domain::Cell => self.board.as_ref().map(|board| board.value.reads.clone()).unwrap_or_default(),
            Domain::OneOf(list) => list.reads.clone(),
            Domain::List(item, len) | Domain::Varying(item, len) => {
                let mut reads = self.domain_reads(item);
                reads.add(&len.reads);
                reads
            }
            Domain::Record(fields) => {
                let mut reads = Reads::default();
                fields.iter().for_each(|(_, field)| reads.add(&self.domain_reads(field)));
                reads
            }
            Domain::Set(item) | Domain::Grid(item) => self.domain_reads(item),
        }
    }
}

/// A value that is evaluated at most once a case, when first needed: a `param`, a `let` that reads no state, or a
/// part of an expression that reads neither state nor locals and would otherwise be evaluated again and again.
#[derive(Debug)]
pub struct Constant {
    pub is_param: bool,
    pub value: Expr,
}

/// A `let` function at the types of one call, or a `let` value that reads the state. Its arguments are its first
/// locals.
#[derive(Debug)]
pub struct Function {
    pub name: Span,
    pub body: Expr,
    /// How many levels deep evaluating the body may go, up to its remembered calls.
    pub height: usize,
}

#[derive(Debug)]
pub struct Board {
    /// A grid.
    pub value: Expr,
    pub wrap: bool,
    /// Whether it is the file's, which `ExprKind::Board` means in any puzzle. That of an inner `grid` is a constant.
    pub is_of_file: bool,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub domain: Domain,
    /// `None` for `here`, which `start` or `from` gives.
    pub first: Option<First>,
    pub span: Span,
}

#[derive(Debug)]
pub enum First {
    One(Expr),
    Each(Expr),
}

#[derive(Debug)]
pub enum Domain {
    Int,
    Bool,
    Char,
    /// A cell of the board, or any cell if there is no board.
    Cell,
    /// An item of a list, which may be a range.
    OneOf(Expr),
    List(Box<Domain>, Expr),
    /// A list whose length is in a range.
    Varying(Box<Domain>, Expr),
    Record(Vec<(Arc<str>, Domain)>),
    Set(Box<Domain>),
    Grid(Box<Domain>),
}

#[derive(Debug)]
pub enum Output {
    Find(FindId),
    Print(Expr),
}

#[derive(Debug)]
pub struct Example {
    /// These read neither the state nor the input.
    pub with: Vec<(ConstantId, Expr)>,
    pub input: Option<String>,
    pub output: String,
    pub span: Span,
}
