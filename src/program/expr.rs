//! Typed expressions. Operands are worked out from left to right.

use super::{ConstantId, FieldId, FindId, FunctionId, LocalId, Reads, VariableId};
use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::value::{Axis, Type, Value};
use crate::vocabulary::{Align, Comparison, Operator};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
    pub reads: Reads,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Value),
    Local(LocalId),
    Constant(ConstantId),
    Field(FieldId),
    Variable(VariableId),
    /// `tile` is this, indexed by `here`.
    Board,
    Case,
    Call(FunctionId, Vec<Expr>),
    /// A built-in that reads the board has it as its first argument. `any`, `all` and `first` stop at the deciding item
    /// of a comprehension that is written as their argument.
    Builtin(Builtin, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// On ints, chars, cells or, for `+`, lists: the operands' types tell which.
    Arithmetic(Operator, Box<Expr>, Box<Expr>),
    /// A chain, which stops at its first false link. The right of `in` is a list, a set, a grid or a table.
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// Two ints or three.
    Cell(Vec<Expr>),
    List(Vec<Expr>),
    Repeat {
        item: Box<Expr>,
        count: Box<Expr>,
    },
    /// Of ints or of chars.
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
    /// A list or a set by an int, a grid by a cell, or a table by a key.
    Index(Box<Expr>, Box<Expr>),
    Slice {
        list: Box<Expr>,
        from: Box<Expr>,
        to: Box<Expr>,
        inclusive: bool,
    },
    /// `.layer`, `.row` or `.col` of a cell.
    Part(Box<Expr>, Axis),
    /// `.layers`, `.rows` or `.cols` of a grid.
    Extent(Box<Expr>, Axis),
    Text(Vec<Piece>),
    /// The operand as a value of this expression's type, at any depth: a list as a set, lists of lists as a grid, or a
    /// string as a grid, one row a line (and, in three dimensions, an empty line between layers).
    Convert(Box<Expr>),
    Find(FindId),
    /// `item` at each state of a path. The local holds the states, each as the list of its variables' values.
    Trail {
        states: LocalId,
        item: Box<Expr>,
    },
}

/// `name in LIST`, where the list may be a set.
#[derive(Clone, Debug)]
pub struct Loop {
    pub local: LocalId,
    pub name: Span,
    pub list: Expr,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Literal(String),
    Value { value: Expr, pad: Option<(Align, usize)> },
}
