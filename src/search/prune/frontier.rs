//! The open list of a search that prunes. A state is queued once for each move into it, and is tested against the
//! closed states only when it leaves the queue, by when the better ones have gone before it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::Pruning;
use super::closed::Closed;
use crate::search::space::add_cost;
use crate::search::{BATCH, Cost, Found, Moves, Path, Search, State, Within, retain_flagged};
use crate::vocabulary::Strategy;

/// The most states that leave together by promise. More would keep the search from going deep among equals.
const PROMISING_BATCH: usize = 32;

/// One way to a state.
#[derive(Clone)]
pub(super) struct PathLabel<S> {
    pub state: S,
    pub cost: Cost,
    /// The best score that any state after this one can have.
    pub limit: Cost,
    /// The number of the label from which it was reached. A start has none.
    pub parent: Option<u32>,
    pub depth: u32,
}

pub(super) struct PrunedFrontier<'a, S> {
    search: &'a Search<'a, S>,
    order: Strategy,
    /// For each key, the index of its bucket.
    queue: BTreeMap<(Cost, Cost), usize>,
    buckets: Vec<VecDeque<PathLabel<S>>>,
    unused_buckets: Vec<usize>,
    closed: Closed<'a, S>,
    /// A label's number is its index here.
    pub entered: Vec<PathLabel<S>>,
    /// The numbers of the labels in hand, and their states.
    pub batch: Range<usize>,
    pub states: Vec<S>,
    moves: Moves<S>,
}

impl<'a, S: State> PrunedFrontier<'a, S> {
    /// With `reopens`, a state that has been entered is entered again at a lower cost.
    pub fn new(search: &'a Search<'a, S>, order: Strategy, pruning: &'a Pruning<'a, S>, reopens: bool) -> Self {
        let (queue, closed) = (BTreeMap::new(), Closed::new(search, pruning, reopens));
        Self {
            search,
            order,
            queue,
            buckets: Vec::new(),
            unused_buckets: Vec::new(),
            closed,
            entered: Vec::new(),
            batch: 0..0,
            states: Vec::new(),
            moves: Moves::new(true),
        }
    }

    pub fn starts(&self) -> Found<Vec<PathLabel<S>>, S> {
        let start = |state: &S| PathLabel { state: state.clone(), cost: 0, limit: Cost::MAX, parent: None, depth: 0 };
        self.in_time(self.search.starts.iter().map(start).collect(), self.search.starts)
    }

    /// Queues labels, each with the rank by which A* takes it: the lowest first and, among equals, the deepest.
    pub fn push(&mut self, labels: impl Iterator<Item = (PathLabel<S>, Cost)>) {
        let order = self.order;
        let file = |(label, rank): (PathLabel<S>, Cost)| {
            let key = match order {
                Strategy::Dfs => (-Cost::from(label.depth), 0),
                Strategy::Bfs => (label.depth.into(), 0),
                Strategy::Astar => (rank, -Cost::from(label.depth)),
                _ => (label.cost, 0),
            };
            let bucket = match self.queue.entry(key) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(self.unused_buckets.pop().unwrap_or(self.buckets.len())),
            };
            self.buckets.extend((bucket == self.buckets.len()).then(VecDeque::new));
            self.buckets[bucket].push_back(label);
        };
        labels.for_each(file);
    }

    pub fn waiting(&self) -> impl Iterator<Item = &PathLabel<S>> {
        self.queue.values().flat_map(|&bucket| &self.buckets[bucket]).chain(&self.entered[self.batch.end..])
    }

    /// Takes the next batch in hand, passing over the labels whose limit is no more than `floor`. `false` if none is
    /// left.
    pub fn advance(&mut self, floor: Option<Cost>) -> Found<bool, S> {
        while self.batch.end == self.entered.len() {
            let Some(first) = self.queue.first_entry() else { return Ok(false) };
            let equals = &mut self.buckets[*first.get()];
            let count = match self.order {
                Strategy::Dfs => 1,
                Strategy::Astar => PROMISING_BATCH.min(equals.len()),
                _ => equals.len(),
            };
            let mut labels: Vec<_> = equals.drain(..count).filter(|label| Some(label.limit) > floor).collect();
            if equals.is_empty() {
                *equals = VecDeque::new();
                self.unused_buckets.push(first.remove());
            }
            self.closed.admit(&mut labels)?;
            let meter = self.search.meter;
            meter.budget.grow(&mut self.entered, labels.len())?;
            meter.tick(labels.len(), 0, labels.first().map_or(meter.depth(), |label| self.depth_of(label)))?;
            self.entered.append(&mut labels);
        }
        self.batch = self.batch.end..self.entered.len().min(self.batch.end + BATCH);
        self.states.clear();
        self.states.extend(self.entered[self.batch.clone()].iter().map(|label| label.state.clone()));
        Ok(true)
    }

    /// The labels that the moves of the batch lead to in time. Each has the limit of its parent.
    pub fn successors(&mut self) -> Found<Vec<PathLabel<S>>, S> {
        let Search { space, meter, .. } = *self.search;
        space.expand(&self.states, &mut self.moves)?;
        meter.tick(0, self.moves.to.len(), self.depth_of(&self.entered[self.batch.start]))?;
        if space.has_costs() {
            self.moves.merge_if_needed(space);
        }
        let mut labels = Vec::with_capacity(self.moves.to.len());
        for (index, (state, &origin)) in self.moves.to.iter().zip(&self.moves.origins).enumerate() {
            let number = self.batch.start + origin as usize;
            let from = &self.entered[number];
            let cost = add_cost(from.cost, self.moves.cost(index), &from.state)?;
            labels.push(PathLabel {
                state: state.clone(),
                cost,
                limit: from.limit,
                parent: Some(number as u32),
                depth: from.depth + 1,
            });
        }
        self.in_time(labels, &self.moves.to)
    }

    /// A label and those before it, back to a start.
    pub fn ancestors(&self, number: usize) -> impl Iterator<Item = &PathLabel<S>> {
        ancestors(&self.entered, number)
    }

    pub fn path_to(&self, number: usize) -> Path<S> {
        Path::from_end(self.ancestors(number).map(|label| (label.state.clone(), label.cost)))
    }

    fn depth_of(&self, label: &PathLabel<S>) -> Cost {
        if matches!(self.order, Strategy::Bfs | Strategy::Dfs) { label.depth.into() } else { label.cost }
    }

    fn in_time(&self, mut labels: Vec<PathLabel<S>>, states: &[S]) -> Found<Vec<PathLabel<S>>, S> {
        if self.search.within != Within::Unbounded {
            let mut deadlines = Vec::new();
            self.search.within.read(self.search.space, states, &mut deadlines)?;
            let flags: Vec<_> = labels.iter().zip(deadlines).map(|(label, deadline)| label.cost <= deadline).collect();
            retain_flagged(&mut labels, &flags);
        }
        Ok(labels)
    }
}

pub(super) fn ancestors<S>(entered: &[PathLabel<S>], number: usize) -> impl Iterator<Item = &PathLabel<S>> {
    std::iter::successors(Some(&entered[number]), |label| label.parent.map(|parent| &entered[parent as usize]))
}
