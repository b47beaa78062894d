//! The statements of a file.

use super::{Action, Domain, Draw, Expr, Find, Hook, InnerPuzzle, Input, Moves, Name, RuleDefinition, Use};
use crate::diagnostic::Span;

pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub enum StatementKind {
    Title(String),
    /// `use "path"`. In a tree that `parse` returns, the statements of that file stand in its place.
    UseFile(String),
    Use(Use),
    Rule(RuleDefinition),
    Puzzle(InnerPuzzle),
    Hook(Hook),
    Action(Action),
    Draw(Draw),
    Param(Binding),
    Input(Input),
    /// A function has `parameters`, even if none.
    Let {
        name: Name,
        parameters: Option<Vec<Name>>,
        value: Expr,
    },
    Grid {
        value: Expr,
        wrap: bool,
    },
    State {
        name: Name,
        domain: Domain,
        each: bool,
        first: Expr,
    },
    Start(Expr),
    Goal(Expr),
    Blocked(Expr),
    Moves(Moves),
    Estimate(Expr),
    SameBy(Expr),
    Prefer(Vec<Preference>),
    Find(Find),
    Print(Expr),
    Example(Example),
    /// A statement whose mistake has been reported, or a `use` that failed. It may have been meant to define any of
    /// `names`, so nothing more is said of them.
    Broken {
        keyword: Option<&'static str>,
        names: Vec<Name>,
    },
}

/// One variable of `prefer`.
pub struct Preference {
    /// A name, or a member of one.
    pub variable: Expr,
    pub wants_more: bool,
}

/// `name = E`.
pub struct Binding {
    /// The `crates` of `crates.boxes = E`, which only an override may have.
    pub qualifiers: Vec<Name>,
    pub name: Name,
    pub value: Expr,
}

pub struct Example {
    pub with: Vec<Binding>,
    pub input: Option<String>,
    pub output: String,
}
