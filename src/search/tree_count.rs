//! Counts paths by walking all of them, with no record of the states met or of those on the path.
//!
//! If the walk ends there was no cycle, so no path repeated a state. It takes one state of each batch as a sample, and
//! gives up when the samples recur: then there is a cycle, or so many paths share their states that a table will pay.

use hashbrown::HashSet;

use super::moves::first_merged;
use super::subtrees::{NextStep, Nodes, TreeLevel, TreeVisitor, WalkStop};
use super::{Found, Moves, Search, State, StateQuery};

/// The samples are judged afresh after this many, which bounds their memory. A longer cycle could go unseen, so the
/// walk goes no deeper either.
const WINDOW: usize = 1 << 14;
const TOP_SIZE: usize = 4096;

/// The number of paths, and two states between which parallel moves were merged.
type TreeCount<S> = (u64, Option<(S, S)>);

impl<S: State> Search<'_, S> {
    pub(super) fn count_tree(&self) -> Found<Option<TreeCount<S>>, S> {
        let roots = TreeLevel { states: self.starts.to_vec(), ..TreeLevel::default() };
        match self.walk_tree(roots, TOP_SIZE, &|_| Counter::new(), |counter| (counter.paths, counter.merged)) {
            Ok(counts) => {
                let paths = counts.iter().map(|(paths, _)| paths).sum();
                Ok(Some((paths, counts.into_iter().find_map(|(_, merged)| merged))))
            }
            Err(WalkStop::Failed(error)) => Err(error),
            Err(WalkStop::GaveUp | WalkStop::Goal(_)) => Ok(None),
        }
    }
}

struct Counter<S> {
    paths: u64,
    merged: Option<(S, S)>,
    samples: HashSet<S>,
    recurred: usize,
    flags: Vec<i64>,
    unfinished: Vec<S>,
    moves: Moves<S>,
}

impl<S: State> Counter<S> {
    fn new() -> Self {
        let moves = Moves::new(true);
        Self {
            paths: 0,
            merged: None,
            samples: HashSet::new(),
            recurred: 0,
            flags: Vec::new(),
            unfinished: Vec::new(),
            moves,
        }
    }

    fn samples_recur(&mut self, sample: &S) -> bool {
        if self.samples.len() == WINDOW {
            self.samples.clear();
            self.recurred = 0;
        }
        self.recurred += usize::from(!self.samples.insert(sample.clone()));
        self.recurred > 8 + self.samples.len() / 32
    }
}

impl<S: State> TreeVisitor<S> for Counter<S> {
    fn step(&mut self, nodes: Nodes<S>, children: &mut TreeLevel<S>) -> Found<NextStep, S> {
        let mut states = &nodes.level.states[nodes.range];
        let (mut goals, mut sample) = (0, Some(0));
        if nodes.space.shortcuts().may_hold_goal(states) {
            nodes.space.read(StateQuery::Goal, states, &mut self.flags)?;
            goals = self.flags.iter().sum::<i64>() as u64;
            // A batch of goals alone leads nowhere, so it does no harm however often it recurs.
            sample = self.flags.iter().position(|&flag| flag == 0);
        }
        self.paths += goals;
        if nodes.depth > WINDOW || sample.is_some_and(|index| self.samples_recur(&states[index])) {
            return Ok(NextStep::GiveUp);
        }
        if goals > 0 {
            self.unfinished.clear();
            let flagged = states.iter().zip(&self.flags);
            self.unfinished.extend(flagged.filter(|&(_, &flag)| flag == 0).map(|(state, _)| state.clone()));
            states = &self.unfinished;
        }
        self.moves.wants_origins = !nodes.space.shortcuts().has_distinct_moves();
        nodes.space.expand(states, &mut self.moves)?;
        let merges = self.moves.merge_if_needed(nodes.space);
        self.merged = self.merged.take().or_else(|| first_merged(merges, states));
        std::mem::swap(&mut children.states, &mut self.moves.to);
        Ok(NextStep::Descend)
    }
}
