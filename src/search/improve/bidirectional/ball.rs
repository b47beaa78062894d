//! One side of a bidirectional search: the states within some number of moves of a centre, layer by layer.

use crate::search::seen::Members;
use crate::search::{BATCH, Cost, Found, Moves, Search};

pub(super) struct Ball<const N: usize> {
    pub members: Box<dyn Members<[u64; N]>>,
    /// Each in the order of breadth-first search, unless it has been sorted or freed. The last is the rim.
    pub layers: Vec<BallLayer<N>>,
    /// The layer after the rim, if its making was interrupted, and how many of the rim's states it has the moves of.
    unfinished: (BallLayer<N>, usize),
    keeps_parents: bool,
}

#[derive(Default)]
pub(super) struct BallLayer<const N: usize> {
    pub states: Vec<[u64; N]>,
    /// Indexes into the layer before, if they are kept.
    pub parents: Vec<u32>,
}

impl<const N: usize> Ball<N> {
    pub fn new(
        search: &Search<[u64; N]>,
        mut members: Box<dyn Members<[u64; N]>>,
        mut states: Vec<[u64; N]>,
        keeps_parents: bool,
    ) -> Found<Self, [u64; N]> {
        members.retain_new(&mut states, &mut Vec::new(), search.meter.budget)?;
        search.meter.tick(states.len(), 0, 0)?;
        let layers = vec![BallLayer { states, parents: Vec::new() }];
        Ok(Self { members, layers, unfinished: Default::default(), keeps_parents })
    }

    pub fn radius(&self) -> usize {
        self.layers.len() - 1
    }

    pub fn rim(&self) -> &[[u64; N]] {
        &self.layers[self.radius()].states
    }

    pub fn is_unfinished(&self) -> bool {
        self.unfinished.1 > 0
    }

    /// Adds a layer, and shows `inspect` each batch of its states. If that gives an index into the batch, the layer
    /// ends with that state and the result is `true`.
    pub fn grow(
        &mut self,
        search: &Search<[u64; N]>,
        inspect: &mut dyn FnMut(&[[u64; N]]) -> Option<usize>,
    ) -> Found<bool, [u64; N]> {
        let (budget, radius) = (search.meter.budget, self.radius());
        let (rim, (layer, done)) = (&self.layers[radius].states, &mut self.unfinished);
        let (mut moves, mut last) = (Moves::new(self.keeps_parents), None);
        while *done < rim.len() && last.is_none() {
            let batch = &rim[*done..rim.len().min(*done + BATCH)];
            search.space.expand(batch, &mut moves)?;
            let made = moves.to.len();
            if !self.keeps_parents {
                moves.origins.clear();
            }
            self.members.retain_new(&mut moves.to, &mut moves.origins, budget)?;
            last = inspect(&moves.to);
            let kept = last.map_or(moves.to.len(), |index| index + 1);
            budget.grow(&mut layer.states, kept)?;
            budget.grow(&mut layer.parents, moves.origins.len())?;
            layer.states.extend_from_slice(&moves.to[..kept]);
            layer.parents.extend(moves.origins.iter().take(kept).map(|origin| *done as u32 + origin));
            *done += batch.len();
            search.meter.tick(kept, made, radius as Cost + 1)?;
        }
        self.layers.push(std::mem::take(&mut self.unfinished).0);
        Ok(last.is_some())
    }

    /// Whether a move from the rim enters another ball. If so, the state that the first such move enters becomes the
    /// next layer. Nothing else is stored, so this is quicker than [`Ball::grow`].
    pub fn touch(&mut self, search: &Search<[u64; N]>, other: &mut Self) -> Found<bool, [u64; N]> {
        let mut moves = Moves::new(true);
        for first in (0..self.rim().len()).step_by(BATCH) {
            search.space.expand(&self.rim()[first..self.rim().len().min(first + BATCH)], &mut moves)?;
            search.meter.tick(0, moves.to.len(), self.layers.len() as Cost)?;
            if let Some(index) = other.members.first_member(&moves.to) {
                self.layers.push(BallLayer {
                    states: vec![moves.to[index]],
                    parents: vec![first as u32 + moves.origins[index]],
                });
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The path from the centre to the state at an index of the rim. The ball must keep parents.
    pub fn path_to(&self, mut index: usize) -> Vec<[u64; N]> {
        let mut path = Vec::new();
        for layer in self.layers.iter().rev() {
            path.push(layer.states[index]);
            index = layer.parents.get(index).map_or(0, |&parent| parent as usize);
        }
        path.reverse();
        path
    }
}
