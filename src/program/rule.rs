//! Move rules: one for each `moves` or `move` statement. The checker has written out actions, hooks, `step` and `slide`
//! in them, so a rule is all that a move does.

use super::{Expr, LocalId, Loop, VariableId};
use crate::diagnostic::Span;
use crate::value::Type;
use crate::vocabulary::Operator;

/// A move runs `setup`; finds `next`; tests `condition`; runs `block`; lands; runs `after`; and is tested against the
/// filters. All the parts share one frame, and a local keeps its value from one part to the next.
#[derive(Debug)]
pub struct Rule {
    pub head: Head,
    pub loops: Vec<Loop>,
    /// The first values of the locals that hooks share, such as the cost that they add. They read no state and cannot
    /// fail. Each move starts from them, and so does each ride as a whole.
    pub setup: Vec<(LocalId, Expr)>,
    /// It reads the state before the move, as `cost` and `label` do.
    pub condition: Option<Expr>,
    pub block: Vec<Step>,
    /// `settle` and `after move`. It may assign any variable, `here` too, and tests terrain itself.
    pub after: Vec<Step>,
    pub cost: Option<Expr>,
    /// How many times the move counts. It is evaluated just before `cost`, and 0 cancels the move.
    pub ways: Option<Expr>,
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
    /// If the block assigns it, it is tested again against the edge, the domain and terrain once the block has run.
    pub next: LocalId,
    /// Present for offsets.
    pub dir: Option<LocalId>,
    /// Present only if the rule reads it.
    pub passed: Option<LocalId>,
    /// The `on step` hooks of a ride or a slide. They run at each open cell, which is in `next`, while `here` is the
    /// cell before it. If they cancel, that run is undone and the line ends as at terrain. The block starts from the
    /// variables and locals that they leave, with `here` back at the origin.
    pub entering: Vec<Step>,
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
    /// The indexes of the target are evaluated, then the value, then the indexes are tested. With an operator, a set
    /// gains or loses one item, and anything else is combined with its old value.
    Assign {
        target: Target,
        operator: Option<Operator>,
        value: Expr,
    },
    Swap(Target, Target),
    /// Gives a local its first value: `let`, or `var`.
    Let(LocalId, Expr),
    Require(Expr),
    /// Ends the steps of a function.
    Return(Expr),
    If {
        condition: Expr,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
    For {
        loops: Vec<Loop>,
        body: Vec<Step>,
    },
    /// Puts a cell in `next`, and cancels if it is off the board or terrain. The walker stays where it is.
    Reach {
        next: LocalId,
        destination: Destination,
    },
    /// Runs the body round after round. Nothing but the budget bounds the rounds.
    Repeat {
        until: Until,
        body: Vec<Step>,
        /// The move is cancelled if a round that is not the last leaves these as they were at the start of that round
        /// or of an earlier one. They determine the rounds that follow, so a cycle may be noticed any number of rounds
        /// late. If there are none, nothing is tested.
        watched: Vec<Root>,
    },
}

#[derive(Debug)]
pub enum Destination {
    /// `here` plus an offset, around the edge if the board wraps.
    Offset(Expr),
    Cell(Expr),
}

/// What ends a `Repeat`.
#[derive(Debug)]
pub enum Until {
    /// `while`: the condition is tested before each round.
    False(Expr),
    /// `slide`: a round cancels. All that it assigned is restored, and the move goes on.
    Refused,
    /// `settle`: a round leaves the watched roots as they were.
    Unchanged,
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
    /// A `var`, `next`, or a local that hooks share. It has no domain.
    Local(LocalId),
}

impl Step {
    /// The blocks directly inside it.
    pub fn blocks(&self) -> impl Iterator<Item = &[Self]> {
        let blocks: [&[Self]; 2] = match &self.kind {
            StepKind::If { then, otherwise, .. } => [then, otherwise],
            StepKind::For { body, .. } | StepKind::Repeat { body, .. } => [body, &[]],
            _ => [&[], &[]],
        };
        blocks.into_iter()
    }
}

/// What a block may change, each once: the variables that it assigns, and those of the locals that it does not itself
/// introduce.
pub fn assigned(block: &[Step]) -> Vec<Root> {
    let (mut roots, mut own) = (Vec::new(), Vec::new());
    for step in block {
        let targets = match &step.kind {
            StepKind::Assign { target, .. } => vec![target.root],
            StepKind::Swap(a, b) => vec![a.root, b.root],
            StepKind::Let(local, _) | StepKind::Reach { next: local, .. } => {
                own.push(Root::Local(*local));
                continue;
            }
            _ => step.blocks().flat_map(assigned).collect(),
        };
        for root in targets {
            if !roots.contains(&root) && !own.contains(&root) {
                roots.push(root);
            }
        }
    }
    roots
}
