//! One pattern's table: for each placement of a few items, a lower bound on the moves to a goal. It is filled by
//! breadth-first search from the goals, along reversed moves, with the other items left out.

use super::model::{Arrangement, PermutationModel, inverse};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::search::bits::ones;

/// The entry of a placement from which no goal can be reached.
pub(super) const UNSOLVABLE: u8 = u8::MAX;
/// How many placements are expanded between two polls of the budget.
const POLL_INTERVAL: usize = 1 << 10;

/// The place of each of a pattern's items, side by side in `place_bits` each. It is the index into the table.
type PatternIndex = usize;
/// A set of controls.
type Controls = u64;

pub fn place_bits(model: &PermutationModel) -> usize {
    model.fields.len().next_power_of_two().ilog2() as usize
}

/// The search that fills a table.
struct TableSearch {
    distances: Vec<u8>,
    /// For each placement, the controls with which it has been met.
    met: Vec<Controls>,
    /// A bit for each placement that has been met with every control that it can have. It stays in a near cache.
    finished: Vec<u64>,
    next: Vec<(PatternIndex, Controls)>,
    depth: u8,
}

impl TableSearch {
    #[inline(always)]
    fn is_new(&self, placement: PatternIndex, control: usize) -> bool {
        self.finished[placement / 64] >> (placement % 64) & 1 == 0 && self.met[placement] >> control & 1 == 0
    }

    #[inline(always)]
    fn enter(&mut self, placement: PatternIndex, controls: Controls, possible: Controls) {
        let before = self.met[placement];
        if before == 0 {
            self.distances[placement] = self.depth;
        }
        self.met[placement] = before | controls;
        self.finished[placement / 64] |= u64::from(before | controls == possible) << (placement % 64);
        self.next.push((placement, controls & !before));
    }
}

/// How the moves of a model act, backwards, on the placements of one pattern.
trait Abstraction {
    /// Enters a placement with a control that is new to it.
    fn enter(&self, search: &mut TableSearch, placement: PatternIndex, control: usize);

    /// Enters what one counted move leads here from.
    fn expand(&self, search: &mut TableSearch, placement: PatternIndex, controls: Controls);
}

/// The table of some items, given by their indexes. If the model `is_sliding`, it counts only the moves of those items,
/// so that the tables of disjoint patterns may be added.
pub(super) fn build(
    model: &PermutationModel,
    pattern: &[u8],
    goals: &[Arrangement],
    budget: &Budget,
) -> Result<Vec<u8>> {
    let shape = PatternShape { items: pattern.len(), bits: place_bits(model) };
    let placement = |goal: &Arrangement| {
        let places = inverse(&goal.items);
        pattern.iter().rev().fold(0, |rest, &item| rest << shape.bits | usize::from(places[usize::from(item)]))
    };
    let seeds: Vec<_> = goals.iter().map(|goal| (placement(goal), goal.control)).collect();
    if model.is_sliding {
        fill(&Sliding::new(model, shape), shape, &seeds, budget)
    } else {
        fill(&Permuting::new(model, shape), shape, &seeds, budget)
    }
}

fn fill(
    abstraction: &impl Abstraction,
    shape: PatternShape,
    seeds: &[(PatternIndex, usize)],
    budget: &Budget,
) -> Result<Vec<u8>> {
    let size = 1 << (shape.items * shape.bits);
    budget.reserve(size * (1 + size_of::<Controls>()))?;
    let (distances, met, finished) = (vec![UNSOLVABLE; size], vec![0; size], vec![0; size.div_ceil(64)]);
    let mut search = TableSearch { distances, met, finished, next: Vec::new(), depth: 0 };
    for &(placement, control) in seeds {
        if search.is_new(placement, control) {
            abstraction.enter(&mut search, placement, control);
        }
    }
    let mut layer = Vec::new();
    while !search.next.is_empty() {
        layer.clear();
        std::mem::swap(&mut layer, &mut search.next);
        search.depth = (search.depth + 1).min(UNSOLVABLE - 1);
        for chunk in layer.chunks(POLL_INTERVAL) {
            chunk.iter().for_each(|&(placement, controls)| abstraction.expand(&mut search, placement, controls));
            budget.poll()?;
        }
    }
    Ok(search.distances)
}

#[derive(Clone, Copy)]
struct PatternShape {
    items: usize,
    bits: usize,
}

impl PatternShape {
    /// The shift of each item in a placement, and its place.
    #[inline(always)]
    fn places(self, placement: PatternIndex) -> impl Iterator<Item = (usize, usize)> {
        (0..self.items)
            .map(move |item| (item * self.bits, (placement >> (item * self.bits) & ((1 << self.bits) - 1)) % 64))
    }
}

/// The blank changes places with one item. To pass an item outside the pattern costs nothing.
struct Sliding {
    shape: PatternShape,
    all: Controls,
    /// For each control: its blank's place, the controls that its moves lead to, and those that lead to it.
    blank_places: [usize; 64],
    successors: [Controls; 64],
    predecessors: [Controls; 64],
    /// For each place, the controls whose blank is there.
    blank_at: [Controls; 64],
}

impl Sliding {
    fn new(model: &PermutationModel, shape: PatternShape) -> Self {
        let (blank_places, successors, predecessors, blank_at) = ([0; 64], [0; 64], [0; 64], [0; 64]);
        let mut sliding = Self { shape, all: 0, blank_places, successors, predecessors, blank_at };
        for (index, control) in model.controls.iter().enumerate() {
            let place = control.blank_place.expect("a sliding model has a blank");
            sliding.blank_places[index] = place;
            sliding.blank_at[place] |= 1 << index;
            sliding.all |= 1 << index;
        }
        for (from, step) in model.moves() {
            sliding.successors[from] |= 1 << step.to;
            sliding.predecessors[step.to] |= 1 << from;
        }
        sliding
    }
}

impl Abstraction for Sliding {
    #[inline(always)]
    fn enter(&self, search: &mut TableSearch, placement: PatternIndex, control: usize) {
        let free = self.shape.places(placement).fold(self.all, |free, (_, place)| free & !self.blank_at[place]);
        let (mut region, mut waiting): (Controls, Controls) = (1 << control, 1 << control);
        while waiting != 0 && region != free {
            let found = self.predecessors[waiting.trailing_zeros() as usize % 64] & free & !region;
            (region, waiting) = (region | found, waiting & (waiting - 1) | found);
        }
        search.enter(placement, region, free);
    }

    #[inline(always)]
    fn expand(&self, search: &mut TableSearch, placement: PatternIndex, controls: Controls) {
        for (shift, place) in self.shape.places(placement) {
            for before in ones(self.blank_at[place]) {
                for after in ones(self.successors[before % 64] & controls) {
                    let earlier = placement ^ (place ^ self.blank_places[after % 64]) << shift;
                    if search.is_new(earlier, before) {
                        self.enter(search, earlier, before);
                    }
                }
            }
        }
    }
}

/// Any permutations. Every move counts.
struct Permuting<'a> {
    shape: PatternShape,
    all: Controls,
    /// For each control, the moves into it: the control that each leaves, and its sources.
    arrivals: Vec<Vec<(usize, &'a [u8])>>,
}

impl<'a> Permuting<'a> {
    fn new(model: &'a PermutationModel, shape: PatternShape) -> Self {
        let mut arrivals = vec![Vec::new(); model.controls.len()];
        model.moves().for_each(|(from, step)| arrivals[step.to].push((from, &step.sources[..])));
        Self { shape, all: Controls::MAX >> (64 - arrivals.len()), arrivals }
    }
}

impl Abstraction for Permuting<'_> {
    #[inline(always)]
    fn enter(&self, search: &mut TableSearch, placement: PatternIndex, control: usize) {
        search.enter(placement, 1 << control, self.all);
    }

    #[inline(always)]
    fn expand(&self, search: &mut TableSearch, placement: PatternIndex, controls: Controls) {
        for &(before, sources) in ones(controls).flat_map(|control| &self.arrivals[control]) {
            let places = self.shape.places(placement);
            let earlier = places.fold(0, |earlier, (shift, place)| earlier | usize::from(sources[place]) << shift);
            if search.is_new(earlier, before) {
                self.enter(search, earlier, before);
            }
        }
    }
}
