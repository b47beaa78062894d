//! Expressions.

use super::{Binding, Find, Name, Step};
use crate::diagnostic::Span;
use crate::value::{Padding, Real};
use crate::vocabulary::{Comparison, Operator};

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Int(i64),
    Real(Real),
    Bool(bool),
    Char(char),
    /// A `"""` block, or a string without `{E}`, with its escapes and indentation resolved.
    String(String),
    Text(Vec<Piece>),
    Name(Name),
    Call(Name, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Operator, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// Two or more values in parentheses.
    Cell(Vec<Expr>),
    List(Vec<Expr>),
    Repeat {
        item: Box<Expr>,
        count: Box<Expr>,
    },
    Range {
        from: Box<Expr>,
        to: Box<Expr>,
        inclusive: bool,
    },
    Comprehension {
        item: Box<Expr>,
        generator: Box<Generator>,
    },
    Table {
        key: Box<Expr>,
        value: Box<Expr>,
        generator: Box<Generator>,
    },
    /// `{ name: E, ... }`.
    Record(Vec<Binding>),
    /// The block that is the body of a function with steps.
    Steps(Vec<Step>),
    /// `xs[a..]`.
    Rest(Box<Expr>, Box<Expr>),
    /// `xs[i]`; a slice when the index is a range.
    Index(Box<Expr>, Box<Expr>),
    /// `c.row`, `g.cols`, or a name within a rule or an inner puzzle: `crates.boxes`.
    Member(Box<Expr>, Name),
    /// `tunnels.far(a, b)`.
    MemberCall(Box<Expr>, Name, Vec<Expr>),
    Find(Box<Find>),
}

pub enum Piece {
    Literal(String),
    Value { value: Expr, pad: Option<Padding> },
}

/// `for a in A if C, b in B if D by KEY`.
pub struct Generator {
    /// Each list, and the condition that follows it.
    pub sources: Vec<(Loop, Option<Expr>)>,
    pub by: Option<Expr>,
}

/// `name in LIST`.
pub struct Loop {
    pub name: Name,
    pub list: Expr,
}
