//! A puzzle as it was written. Names are not resolved and nothing is checked but the syntax.

use crate::diagnostic::Span;
use crate::vocabulary::{Align, Cases, Comparison, Format, Objective, Operator, Strategy};

/// The statements of a file in order, with those of each used file in place of its `use`, less their titles, output
/// and examples.
#[derive(Clone, Debug)]
pub struct Tree {
    pub statements: Vec<Statement>,
    /// The whole of the main file.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

/// A name is the text of its span.
pub type Name = Span;

#[derive(Clone, Debug)]
pub enum StatementKind {
    Title(String),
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

/// `name = E`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub with: Vec<Binding>,
    pub input: Option<String>,
    pub output: String,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub cases: Cases,
    pub until: Option<Expr>,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub enum Field {
    /// `a, _, b: int`.
    Named {
        names: Vec<Name>,
        format: Format<Expr>,
    },
    Literal {
        text: String,
        span: Span,
    },
}

#[derive(Clone, Debug)]
pub struct Domain {
    pub kind: DomainKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DomainKind {
    Int,
    Bool,
    Cell,
    /// A range, or any other list.
    OneOf(Expr),
    List(Box<Domain>, Expr),
    Set(Box<Domain>),
    Grid(Box<Domain>),
}

#[derive(Clone, Debug)]
pub struct Moves {
    pub head: MovesHead,
    pub loops: Vec<Loop>,
    pub condition: Option<Expr>,
    pub cost: Option<Expr>,
    pub label: Option<Expr>,
    pub block: Vec<Step>,
}

#[derive(Clone, Debug)]
pub enum MovesHead {
    /// `move NAME`.
    Named(Name),
    Plain(Vec<Expr>),
    Ride(Vec<Expr>),
    Slide(Vec<Expr>),
    To(Vec<Expr>),
}

/// `name in LIST`.
#[derive(Clone, Debug)]
pub struct Loop {
    pub name: Name,
    pub list: Expr,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    /// `operator` is that of `+=` or `-=`.
    Assign {
        target: Expr,
        operator: Option<Operator>,
        value: Expr,
    },
    Swap(Expr, Expr),
    Let(Binding),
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

#[derive(Clone, Debug)]
pub struct Find {
    pub objective: Objective,
    pub objective_span: Span,
    /// The E of `sum`, `max`, `min` and `each`.
    pub measure: Option<Expr>,
    /// In the order written, repeats included.
    pub clauses: Vec<Clause>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub kind: ClauseKind,
    /// From the keyword to the end of the clause.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ClauseKind {
    From(Expr),
    To(Expr),
    With(Vec<Binding>),
    Within(Expr),
    Where(Expr),
    Modulo(Expr),
    Using(Strategy),
    As(Expr),
    Else(Expr),
}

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
    /// `c.row`, `g.cols`.
    Member(Box<Expr>, Name),
    Find(Box<Find>),
}

#[derive(Clone, Debug)]
pub enum Piece {
    Literal(String),
    Value { value: Expr, pad: Option<(Align, usize)> },
}
