//! `moves` and `move`.

use super::{Expr, Loop, Name, Step};

pub struct Moves {
    pub head: MovesHead,
    pub loops: Vec<Loop>,
    pub condition: Option<Expr>,
    pub cost: Option<Expr>,
    pub ways: Option<Expr>,
    pub label: Option<Expr>,
    pub block: Vec<Step>,
}

pub enum MovesHead {
    /// `move NAME`.
    Named(Name),
    Plain(Vec<Expr>),
    Ride(Vec<Expr>),
    Slide(Vec<Expr>),
    To(Vec<Expr>),
}
