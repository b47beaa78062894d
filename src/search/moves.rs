//! The moves of a batch of states, and the merging of parallel ones: those that lead from one state to one state.

use super::scanned::ScannedLists;
use super::{Cost, Space, State};

/// The moves of a batch of states, as columns.
#[derive(Debug)]
pub struct Moves<S> {
    pub to: Vec<S>,
    /// Empty in a space without costs.
    pub costs: Vec<Cost>,
    /// The index in the batch of the state that each move leaves. A space may leave it empty unless `wants_origins`.
    pub origins: Vec<u32>,
    /// How many times each move counts, or 0 for one that does not say. Empty unless `wants_ways`.
    pub ways: Vec<i64>,
    pub wants_origins: bool,
    pub wants_ways: bool,
    /// If this is lent, a space may leave out the moves of a list that it has given before.
    #[cfg_attr(not(feature = "jit"), allow(dead_code, reason = "only compiled code shares its lists"))]
    pub scanned: Option<ScannedLists>,
}

/// A move without `ways` that has been dropped for a parallel one.
pub(super) struct Merge<S> {
    pub origin: u32,
    pub to: S,
    pub cost: Cost,
}

impl<S> Moves<S> {
    pub fn new(wants_origins: bool) -> Self {
        let (to, costs, origins, ways) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        Self { to, costs, origins, ways, wants_origins, wants_ways: false, scanned: None }
    }

    /// For a search that expands each state once, in order of cost, and wants only the first move to each.
    pub(super) fn of_traversal(wants_origins: bool) -> Self {
        Self { scanned: Some(ScannedLists::default()), ..Self::new(wants_origins) }
    }

    pub fn clear(&mut self) {
        self.to.clear();
        self.costs.clear();
        self.origins.clear();
        self.ways.clear();
    }

    /// Adds a move. A space gives a cost for all of its moves or for none.
    #[inline]
    pub fn push(&mut self, origin: usize, to: S, cost: Option<Cost>) {
        self.to.push(to);
        self.costs.extend(cost);
        self.origins.push(origin as u32);
    }

    #[inline]
    pub(super) fn cost(&self, index: usize) -> Cost {
        self.costs.get(index).copied().unwrap_or(1)
    }

    /// How many times a move counts, once parallel ones are merged.
    #[inline]
    pub(super) fn ways(&self, index: usize) -> i64 {
        self.ways.get(index).map_or(1, |&ways| ways.max(1))
    }
}

impl<S: State> Moves<S> {
    /// Merges parallel moves, unless the space has proved that there are none. It needs the origins.
    pub(super) fn merge_if_needed(&mut self, space: &dyn Space<State = S>) -> Vec<Merge<S>> {
        if space.shortcuts().has_distinct_moves() { Vec::new() } else { self.merge_repeats() }
    }

    /// Of parallel moves without `ways`, keeps the first of the cheapest. Those with `ways` are added up if they cost
    /// the same. It needs the origins.
    pub(super) fn merge_repeats(&mut self) -> Vec<Merge<S>> {
        let (repeats, mut merges) = (self.repeats(), Vec::new());
        for &(index, kept) in &repeats {
            match self.ways.get(index) {
                Some(&ways @ 1..) => self.ways[kept] = self.ways[kept].saturating_add(ways),
                _ => merges.push(Merge {
                    origin: self.origins[index],
                    to: self.to[index].clone(),
                    cost: self.cost(index),
                }),
            }
        }
        if !repeats.is_empty() {
            drop_repeats(&mut self.to, &repeats);
            drop_repeats(&mut self.costs, &repeats);
            drop_repeats(&mut self.origins, &repeats);
            drop_repeats(&mut self.ways, &repeats);
        }
        merges
    }

    /// The index of each move to drop, in rising order, with that of the move which stands for it.
    fn repeats(&self) -> Vec<(usize, usize)> {
        /// Up to this many moves of one state are compared pair by pair.
        const FEW: usize = 12;
        let key =
            |index: usize| (&self.to[index], self.ways.get(index).filter(|&&ways| ways > 0).map(|_| self.cost(index)));
        let (mut repeats, mut best, mut first) = (Vec::new(), hashbrown::HashMap::new(), 0);
        for siblings in self.origins.chunk_by(|a, b| a == b) {
            let range = first..first + siblings.len();
            first = range.end;
            if range.len() <= FEW && range.clone().all(|index| !self.to[range.start..index].contains(&self.to[index])) {
                continue;
            }
            best.clear();
            for index in range.clone() {
                let rank = (self.cost(index), index);
                best.entry(key(index)).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
            }
            if best.len() < range.len() {
                repeats.extend(range.map(|index| (index, best[&key(index)].1)).filter(|(index, kept)| index != kept));
            }
        }
        repeats
    }
}

fn drop_repeats<T>(items: &mut Vec<T>, repeats: &[(usize, usize)]) {
    let (mut indexes, mut dropped) = (0.., repeats.iter().map(|&(index, _)| index).peekable());
    items.retain(|_| indexes.next().is_some_and(|index| dropped.next_if_eq(&index).is_none()));
}

/// The first of these merges that is between two different states. `states` is the batch that was expanded.
pub(super) fn first_merged<S: State>(merges: Vec<Merge<S>>, states: &[S]) -> Option<(S, S)> {
    merges.into_iter().map(|merge| (states[merge.origin as usize].clone(), merge.to)).find(|(from, to)| from != to)
}
