//! Move rules: one for each `moves` or `move` statement.

use super::{Expr, LocalId, Loop, VariableId};
use crate::diagnostic::Span;
use crate::value::Type;
use crate::vocabulary::Operator;

#[derive(Debug)]
pub struct Rule {
    pub head: Head,
    pub loops: Vec<Loop>,
    pub condition: Option<Expr>,
    pub block: Vec<Step>,
    pub cost: Option<Expr>,
    pub label: Option<Expr>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Head {
    /// `move NAME`.
    Named(String),
    /// `moves E, E...`, which moves the first variable: the walker, or the only one.
    Targets(Targets),
}

#[derive(Debug)]
pub struct Targets {
    pub motion: Motion,
    /// Each is one value if it has the type of the first variable, and otherwise a list of them.
    pub values: Vec<Expr>,
    pub next: LocalId,
    /// Present for offsets.
    pub dir: Option<LocalId>,
    /// Present only if the rule reads it.
    pub passed: Option<LocalId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Step,
    Ride,
    Slide,
    /// The values are where the walker lands.
    To,
    /// There is no walker, and the values are the only variable's next ones.
    Value,
}

#[derive(Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StepKind {
    /// The indexes of the target are worked out, then the value, then the indexes are tested. With an operator, a set
    /// gains or loses one item, and anything else is combined with its old value.
    Assign {
        target: Target,
        operator: Option<Operator>,
        value: Expr,
    },
    Swap(Target, Target),
    Let(LocalId, Expr),
    Require(Expr),
    If {
        condition: Expr,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    For {
        loops: Vec<Loop>,
        body: Vec<Step>,
    },
}

/// What a block may assign to. Each index is an int into a list, or a cell into a grid.
#[derive(Debug)]
pub struct Target {
    pub root: Root,
    pub indexes: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Root {
    Variable(VariableId),
    /// `next`, which is tested against the edge, the domain and terrain once the block has run.
    Next(LocalId),
}
