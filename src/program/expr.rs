//! Typed expressions. Operands are evaluated from left to right.

use std::sync::Arc;

use super::{ConstantId, FieldId, FindId, FunctionId, LocalId, Reads, Step, VariableId};
use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::value::{Axis, Padding, Type, Value};
use crate::vocabulary::{Comparison, Operator};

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
    /// A call that is never written out, since the function is recursive or costly. If the function reads no state, the
    /// evaluator remembers its result for the case.
    RememberedCall(FunctionId, Vec<Expr>),
    /// The whole body of a function with steps. They assign only locals, never cancel, and end in a `Return`.
    Steps(Arc<[Step]>),
    /// A built-in that reads the board has it as its first argument. `any`, `all` and `first` stop at the deciding item
    /// of a comprehension that is written as their argument.
    Builtin(Builtin, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// On ints, two reals, chars, cells or, for `+`, lists: the operands' types tell which.
    Arithmetic(Operator, Box<Expr>, Box<Expr>),
    /// `|`, `&` or `-` on lists or sets with one type of item, giving a set.
    SetAlgebra(Operator, Box<Expr>, Box<Expr>),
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
    /// The items of a list, or the fields of a record: the type tells which.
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
    /// An `if` that other lists follow is a loop over `0..int(CONDITION)`.
    Comprehension {
        item: Box<Expr>,
        loops: Vec<Loop>,
        condition: Option<Box<Expr>>,
    },
    /// A comprehension with `by`. The condition and the key are evaluated for every binding, and then `item` for each
    /// that passed, by rising key and stably. `first` evaluates only one item.
    Ordered {
        item: Box<Expr>,
        loops: Vec<Loop>,
        condition: Option<Box<Expr>>,
        by: Box<Expr>,
    },
    /// `item` at the first binding for which the condition holds, found by binary search.
    Bisect {
        item: Box<Expr>,
        each: Box<Loop>,
        condition: Box<Expr>,
    },
    Table {
        key: Box<Expr>,
        value: Box<Expr>,
        loops: Vec<Loop>,
        condition: Option<Box<Expr>>,
        by: Option<Box<Expr>>,
    },
    /// A record by the literal place of a field, a list or a set by an int, a grid by a cell, or a table by a key.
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
    /// The operand as a value of this expression's type, at any depth: an int as a real, a list as a set, lists of
    /// lists as a grid, or a string as a grid, one row a line (and, in three dimensions, an empty line between layers).
    Convert(Box<Expr>),
    Find(FindId),
    /// `item` at each state of a path. The local holds the states, each as the list of its variables' values.
    Trail {
        states: LocalId,
        item: Box<Expr>,
    },
}

impl ExprKind {
    /// The operands, without the bodies of functions or the clauses of searches. The lists of loops come first.
    pub fn parts_mut(&mut self) -> Vec<&mut Expr> {
        fn generator<'a>(
            loops: &'a mut [Loop],
            condition: &'a mut Option<Box<Expr>>,
        ) -> impl Iterator<Item = &'a mut Expr> {
            loops.iter_mut().map(|bound| &mut bound.list).chain(condition.as_deref_mut())
        }
        match self {
            Self::Literal(_) | Self::Local(_) | Self::Constant(_) | Self::Field(_) | Self::Variable(_) => Vec::new(),
            Self::Board | Self::Case | Self::Steps(_) | Self::Find(_) => Vec::new(),
            Self::Call(_, parts) | Self::RememberedCall(_, parts) | Self::Builtin(_, parts) => {
                parts.iter_mut().collect()
            }
            Self::Cell(parts) | Self::List(parts) => parts.iter_mut().collect(),
            Self::Negate(part) | Self::Not(part) | Self::Part(part, _) | Self::Extent(part, _) => vec![part],
            Self::Convert(part) | Self::Trail { item: part, .. } => vec![part],
            Self::Arithmetic(_, a, b) | Self::SetAlgebra(_, a, b) => vec![a, b],
            Self::And(a, b) | Self::Or(a, b) | Self::Index(a, b) => vec![a, b],
            Self::Repeat { item: a, count: b } | Self::Range { from: a, to: b, .. } => vec![a, b],
            Self::If { condition: a, then: b, otherwise: c } | Self::Slice { list: a, from: b, to: c, .. } => {
                vec![a, b, c]
            }
            Self::Compare(first, links) => {
                [&mut **first].into_iter().chain(links.iter_mut().map(|(_, part)| part)).collect()
            }
            Self::Comprehension { item, loops, condition } => {
                generator(loops, condition).chain([&mut **item]).collect()
            }
            Self::Ordered { item, loops, condition, by } => {
                generator(loops, condition).chain([&mut **by, item]).collect()
            }
            Self::Bisect { item, each, condition } => vec![&mut each.list, condition, item],
            Self::Table { key, value, loops, condition, by } => {
                generator(loops, condition).chain(by.as_deref_mut()).chain([&mut **key, value]).collect()
            }
            Self::Text(pieces) => (pieces.iter_mut())
                .filter_map(|piece| if let Piece::Value { value, .. } = piece { Some(value) } else { None })
                .collect(),
        }
    }

    /// The loops whose names are bound in the other parts.
    pub fn loops(&self) -> &[Loop] {
        match self {
            Self::Comprehension { loops, .. } | Self::Ordered { loops, .. } | Self::Table { loops, .. } => loops,
            Self::Bisect { each, .. } => std::slice::from_ref(each),
            _ => &[],
        }
    }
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
    Value { value: Expr, pad: Option<Padding> },
}
