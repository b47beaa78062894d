//! Counts paths by dynamic programming over the layers of their tree: each layer holds its distinct states, with the
//! number of paths to each. Only a few layers are in memory at once, and no moves are kept.
//!
//! That is linear if all the paths to a state have one length. The count gives up when a state is seen in two layers,
//! as happens on any cycle. A layer that grows too large is split, and the halves are counted one after the other; at
//! the extreme that is plain backtracking.

use super::count::{Count, Counted, Counting};
use super::moves::first_merged;
use super::state_index::StateIndex;
use super::{BATCH, Cost, Found, Moves, Search, State, StateQuery};

/// Once a layer has been split, a state may recur unseen, so the count goes no deeper than this.
const MAX_SPLIT_DEPTH: Cost = 1 << 14;
/// How many of the latest layers have a sample that is looked for in each new one.
const RECENT_SAMPLES: usize = 3;

struct CountedLayer<S> {
    states: Vec<S>,
    paths: Vec<Count>,
    depth: Cost,
    /// A state of each of the latest layers, after one from the last depth that was a power of two, as in Brent's cycle
    /// detection.
    samples: Vec<S>,
    /// How many moves led into it for each of its states, rounded down.
    sharing: usize,
}

impl<S: State> CountedLayer<S> {
    fn split_off_half(&mut self) -> Self {
        let half = self.states.len() / 2;
        let (states, paths) = (self.states.split_off(half), self.paths.split_off(half));
        Self { states, paths, samples: self.samples.clone(), ..*self }
    }

    fn take_sample(&mut self, sample: S) {
        if self.depth.count_ones() <= 1 {
            self.samples.truncate(0);
        } else if self.samples.len() > RECENT_SAMPLES {
            self.samples.remove(1);
        }
        self.samples.push(sample);
    }
}

impl<S: State> Search<'_, S> {
    /// `None` if paths of different lengths meet. The search must have no bound.
    pub(super) fn count_by_layers(&self, counting: Counting) -> Found<Option<Counted<S>>, S> {
        let (states, paths) = (self.starts.to_vec(), vec![Count::of(1, counting.modulo); self.starts.len()]);
        let mut waiting = vec![CountedLayer { states, paths, depth: 0, samples: Vec::new(), sharing: usize::MAX }];
        let mut counter = LayerCounter {
            search: self,
            modulo: counting.modulo,
            total: Count::NONE,
            merged: None,
            next: StateIndex::new(),
            numbers: Vec::new(),
            moves: Moves { wants_ways: counting.has_ways, ..Moves::new(true) },
        };
        let mut has_split = false;
        while let Some(mut layer) = waiting.pop() {
            while self.is_too_large(&layer) {
                waiting.push(layer.split_off_half());
                has_split = true;
            }
            if has_split && layer.depth > MAX_SPLIT_DEPTH || !counter.advance(&mut layer)? {
                return Ok(None);
            }
            waiting.extend((!layer.states.is_empty()).then_some(layer));
        }
        counter.total.finish(counter.merged).map(Some)
    }

    /// Whether a layer is large and merges few paths, or the next one might not fit in memory.
    fn is_too_large(&self, layer: &CountedLayer<S>) -> bool {
        /// The room that is asked for, in multiples of a layer's own.
        const HEADROOM: usize = 12;
        let bytes = layer.states.len() * (size_of::<S>() + size_of::<Count>());
        layer.states.len() > self.tuning.unshared_layer && layer.sharing < 2
            || layer.states.len() > BATCH && self.meter.budget.reserve(HEADROOM * bytes).is_err()
    }
}

struct LayerCounter<'a, S> {
    search: &'a Search<'a, S>,
    modulo: Option<i64>,
    total: Count,
    merged: Option<(S, S)>,
    next: StateIndex<S>,
    numbers: Vec<u32>,
    moves: Moves<S>,
}

impl<S: State> LayerCounter<'_, S> {
    /// Adds up the paths that end in a layer, and replaces it with the next. `false` if that repeats a sample.
    fn advance(&mut self, layer: &mut CountedLayer<S>) -> Found<bool, S> {
        let Search { space, meter, .. } = *self.search;
        let (mut next_paths, mut moves_in, mut sample) = (Vec::new(), 0, None);
        let (mut flags, mut open, mut open_paths) = (Vec::new(), Vec::new(), Vec::new());
        for (states, paths) in layer.states.chunks(BATCH).zip(layer.paths.chunks(BATCH)) {
            space.read(StateQuery::Goal, states, &mut flags)?;
            open.clear();
            open_paths.clear();
            for ((state, &paths), &is_goal) in states.iter().zip(paths).zip(&flags) {
                if is_goal == 0 {
                    open.push(state.clone());
                    open_paths.push(paths);
                } else {
                    self.total = self.total.plus(paths, self.modulo);
                }
            }
            space.expand(&open, &mut self.moves)?;
            // Parallel moves that all have `ways` add up by themselves.
            if !self.moves.wants_ways || self.moves.ways.contains(&0) {
                let merges = self.moves.merge_if_needed(space);
                self.merged = self.merged.take().or_else(|| first_merged(merges, &open));
            }
            // A state with no moves could recur at no harm.
            sample = sample.or_else(|| self.moves.origins.first().map(|&origin| open[origin as usize].clone()));
            self.add_moves(&open_paths, &mut next_paths)?;
            moves_in += self.moves.to.len();
            meter.tick(states.len(), self.moves.to.len(), layer.depth)?;
        }
        sample.into_iter().for_each(|sample| layer.take_sample(sample));
        let recurs = layer.samples.iter().any(|sample| self.next.get(sample).is_some());
        self.next.drain_into(&mut layer.states);
        layer.sharing = moves_in / layer.states.len().max(1);
        (layer.paths, layer.depth) = (next_paths, layer.depth + 1);
        Ok(!recurs)
    }

    fn add_moves(&mut self, paths: &[Count], next_paths: &mut Vec<Count>) -> Found<(), S> {
        let (moves, budget) = (&self.moves, self.search.meter.budget);
        self.next.insert(&moves.to, &mut self.numbers, budget)?;
        budget.grow(next_paths, moves.to.len())?;
        next_paths.resize(self.next.states().len(), Count::NONE);
        for (index, (&number, &origin)) in self.numbers.iter().zip(&moves.origins).enumerate() {
            let known = &mut next_paths[number as usize];
            *known = known.plus(paths[origin as usize].times(moves.ways(index), self.modulo), self.modulo);
        }
        Ok(())
    }
}
