//! Walks the tree of all paths, depth first but a batch at a time, and shares its subtrees among threads.
//!
//! The top of the tree is walked breadth first until it is wide, and is then cut into the same subtrees whatever the
//! number of threads. At any one depth, nodes are met by start and then by the order of the moves.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::thread_pool::{Abandoned, SharedTask};
use super::{BATCH, Cost, Found, Meter, Path, Search, SearchError, Space, State};
use crate::diagnostic::Diagnostic;

/// The top of the tree has at most this many levels.
const MAX_TOP_LEVELS: usize = 48;
const SUBTREES: usize = 64;
/// The most nodes that are taken at once. It is more than a batch, since the levels below thin out.
const SHARE: usize = 2 * BATCH;

/// Nodes of one depth. `costs` is empty where each is the depth, and `parents` in a walk that has no use for them.
pub(super) struct TreeLevel<S> {
    pub states: Vec<S>,
    pub costs: Vec<Cost>,
    /// Indexes into the level above.
    pub parents: Vec<u32>,
}

impl<S> Default for TreeLevel<S> {
    fn default() -> Self {
        Self { states: Vec::new(), costs: Vec::new(), parents: Vec::new() }
    }
}

impl<S> TreeLevel<S> {
    pub fn truncate(&mut self, len: usize) {
        self.states.truncate(len);
        self.costs.truncate(len);
        self.parents.truncate(len);
    }

    fn append(&mut self, other: &mut Self) {
        self.states.append(&mut other.states);
        self.costs.append(&mut other.costs);
        self.parents.append(&mut other.parents);
    }
}

/// A batch of nodes, and what a walk may want to know of it.
pub(super) struct Nodes<'a, S> {
    pub space: &'a dyn Space<State = S>,
    pub level: &'a TreeLevel<S>,
    pub range: Range<usize>,
    pub above: Option<&'a TreeLevel<S>>,
    pub depth: usize,
}

/// Expands the nodes of one subtree.
pub(super) trait TreeVisitor<S>: Send {
    /// Replaces `children` with the nodes to go on to.
    fn step(&mut self, nodes: Nodes<S>, children: &mut TreeLevel<S>) -> Found<NextStep, S>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TreePart {
    Top,
    Subtree,
}

pub(super) enum NextStep {
    Descend,
    /// The node at this index of the level ends the walk.
    Goal(usize),
    /// The tree is not worth walking.
    GiveUp,
}

/// Why a walk ended early.
pub(super) enum WalkStop<S> {
    Goal(Path<S>),
    GaveUp,
    Failed(SearchError<S>),
}

impl<S> From<Diagnostic> for WalkStop<S> {
    fn from(limit: Diagnostic) -> Self {
        Self::Failed(limit.into())
    }
}

impl<S: State> Search<'_, S> {
    /// Walks below `roots`, and gives what `finish` keeps of the visitor of the top and of each subtree. The tree is
    /// cut before its top is likely to pass `top_size` nodes.
    pub(super) fn walk_tree<D: TreeVisitor<S>, T: Send>(
        &self,
        roots: TreeLevel<S>,
        top_size: usize,
        begin: &(dyn Fn(TreePart) -> D + Sync),
        finish: fn(D) -> T,
    ) -> Result<Vec<T>, WalkStop<S>> {
        let (mut top, mut visitor) = (vec![roots], begin(TreePart::Top));
        let (mut width, mut total, mut growth) = (top[0].states.len(), 0, 1);
        while width > 0 && total + width * growth < top_size && top.len() < MAX_TOP_LEVELS {
            let (mut children, mut some) = (TreeLevel::default(), TreeLevel::default());
            for share in (0..width).step_by(SHARE).map(|start| start..width.min(start + SHARE)) {
                Branch { space: self.space, top: &top, below: &[] }.step(share.clone(), &mut visitor, &mut some)?;
                self.meter.tick(share.len(), some.states.len(), top.len() as Cost - 1)?;
                self.meter.budget.grow(&mut children.states, some.states.len())?;
                children.append(&mut some);
            }
            (width, total, growth) = (children.states.len(), total + width, children.states.len() / width);
            top.push(children);
        }
        let (meter, size) = (self.meter, width.div_ceil(SUBTREES).max(1));
        // The levels of a finished subtree serve the next, which spares the system making their pages again.
        let spare = Mutex::new(Vec::new());
        let lock = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        let subtree = |space: &dyn Space<State = S>, index: usize, abandoned: Abandoned| {
            let roots = index * size..width.min((index + 1) * size);
            let mut below = lock().pop().unwrap_or_default();
            let visitor = Branch { space, top: &top, below: &[] }.descend(
                roots,
                begin(TreePart::Subtree),
                &mut below,
                meter,
                abandoned,
            );
            lock().push(below);
            visitor.map(finish)
        };
        let shared =
            self.space.shared().map(|space| move |index: usize, abandoned: Abandoned| subtree(space, index, abandoned));
        let shared = shared.as_ref().map(|task| task as &SharedTask<T, WalkStop<S>>);
        let alone = |index: usize, abandoned: Abandoned| subtree(self.space, index, abandoned);
        let mut visitors = self.pool.in_order(width.div_ceil(size), &alone, shared)?;
        visitors.push(finish(visitor));
        Ok(visitors)
    }
}

/// The levels from the roots down to the one being expanded: those that all subtrees share, then one's own.
struct Branch<'a, S> {
    space: &'a dyn Space<State = S>,
    top: &'a [TreeLevel<S>],
    below: &'a [TreeLevel<S>],
}

impl<S: State> Branch<'_, S> {
    fn descend<D: TreeVisitor<S>>(
        &self,
        roots: Range<usize>,
        mut visitor: D,
        below: &mut Vec<TreeLevel<S>>,
        meter: &Meter,
        abandoned: Abandoned,
    ) -> Result<D, WalkStop<S>> {
        // For the last level of the top and each one below it, the nodes yet to expand.
        let (mut waiting, mut local) = (vec![roots], meter.local());
        while let Some(rest) = waiting.last_mut().filter(|_| !abandoned()) {
            if Range::is_empty(rest) {
                waiting.pop();
                continue;
            }
            // Equal shares avoid a small last batch, whose children would come in small batches too.
            let batch = rest.start..rest.start + rest.len().div_ceil(rest.len().div_ceil(SHARE));
            rest.start = batch.end;
            if below.len() < waiting.len() {
                below.push(TreeLevel::default());
            }
            let (below, unused) = below.split_at_mut(waiting.len() - 1);
            Branch { below, ..*self }.step(batch.clone(), &mut visitor, &mut unused[0])?;
            local.add(batch.len(), unused[0].states.len(), (self.top.len() + below.len() - 1) as Cost)?;
            waiting.push(0..unused[0].states.len());
        }
        Ok(visitor)
    }

    fn step<D: TreeVisitor<S>>(
        &self,
        range: Range<usize>,
        visitor: &mut D,
        children: &mut TreeLevel<S>,
    ) -> Result<(), WalkStop<S>> {
        let mut upwards = self.top.iter().chain(self.below).rev();
        let level = upwards.next().expect("a tree has roots");
        let depth = self.top.len() + self.below.len() - 1;
        let nodes = Nodes { space: self.space, level, range, above: upwards.clone().next(), depth };
        match visitor.step(nodes, children).map_err(WalkStop::Failed)? {
            NextStep::Descend => Ok(()),
            NextStep::GiveUp => Err(WalkStop::GaveUp),
            NextStep::Goal(mut index) => {
                let back =
                    std::iter::once(level).chain(upwards).zip((0..=depth as Cost).rev()).map(|(level, depth)| {
                        let step = (level.states[index].clone(), level.costs.get(index).copied().unwrap_or(depth));
                        index = level.parents[index] as usize;
                        step
                    });
                Err(WalkStop::Goal(Path::from_end(back)))
            }
        }
    }
}
