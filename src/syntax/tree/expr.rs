//! Expressions.

use super::{Find, Name};
use crate::diagnostic::Span;
use crate::vocabulary::{Align, Comparison, Operator};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i64),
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
        loops: Vec<Loop>,
        condition: Option<Box<Expr>>,
    },
    Table {
        key: Box<Expr>,
        value: Box<Expr>,
        loops: Vec<Loop>,
        condition: Option<Box<Expr>>,
    },
    /// `xs[i]`; a slice when the index is a range.
    Index(Box<Expr>, Box<Expr>),
    /// `c.row`, `g.cols`, or a name within a rule or an inner puzzle: `crates.boxes`.
    Member(Box<Expr>, Name),
    /// `tunnels.far(a, b)`.
    MemberCall(Box<Expr>, Name, Vec<Expr>),
    Find(Box<Find>),
}

#[derive(Clone, Debug)]
pub enum Piece {
    Literal(String),
    Value { value: Expr, pad: Option<(Align, usize)> },
}

/// `name in LIST`.
#[derive(Clone, Debug)]
pub struct Loop {
    pub name: Name,
    pub list: Expr,
}
