//! A model of rules that only move the distinct items of one list about. It is learnt by trying moves, and so means
//! nothing until it is proved.
//!
//! A state's control is all that its moves depend on: the bits outside the list and, if one item is a blank, its place.

use crate::search::{Moves, Space};

/// A set of controls is one word, and so is a set of places.
const MAX_CONTROLS: usize = 64;
const MAX_ITEMS: usize = 64;
const MIN_ITEMS: usize = 4;
const MAX_ITEM_BITS: u32 = 8;
const MAX_MOVES: usize = 1 << 12;

/// Where one item of a list lies in a state.
#[derive(Clone, Copy)]
pub struct ItemField {
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
}

impl ItemField {
    #[inline(always)]
    pub fn mask(self) -> u64 {
        (1 << self.bits) - 1
    }

    #[inline(always)]
    pub(super) fn read(self, state: &[u64]) -> u64 {
        state[self.word] >> self.shift & self.mask()
    }
}

/// Its states are those that have one of its controls, and each of its items once.
pub struct PermutationModel {
    /// One for each place.
    pub fields: Vec<ItemField>,
    /// In rising order.
    pub items: Vec<u64>,
    pub blank: Option<u64>,
    pub controls: Vec<Control>,
    /// Whether every move has a move back.
    pub is_reversible: bool,
    /// Whether no move does more than exchange the blank with one item.
    pub is_sliding: bool,
    /// For each control, a bit whose sum with the parity of the items' order no move changes, if there are such bits.
    parities: Option<Vec<bool>>,
}

pub struct Control {
    /// The state, with the list's bits cleared.
    pub rest: Vec<u64>,
    pub blank_place: Option<usize>,
    /// They are distinct.
    pub moves: Vec<Rearrangement>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rearrangement {
    /// The control that it leads to.
    pub to: usize,
    /// For each place, the one from which it takes its item.
    pub sources: Vec<u8>,
}

/// A state of a model.
#[derive(Clone)]
pub struct Arrangement {
    pub control: usize,
    /// For each place, the index of its item.
    pub items: Vec<u8>,
}

impl PermutationModel {
    /// Tries the moves of one state of each control that `start` leads to. `None` if they do more than rearrange the
    /// list.
    pub(in crate::search) fn learn<const N: usize>(
        space: &dyn Space<State = [u64; N]>,
        start: [u64; N],
        fields: Vec<ItemField>,
    ) -> Option<Self> {
        if !(MIN_ITEMS..=MAX_ITEMS).contains(&fields.len()) || fields.iter().any(|field| field.bits > MAX_ITEM_BITS) {
            return None;
        }
        let mut items: Vec<_> = fields.iter().map(|field| field.read(&start)).collect();
        items.sort_unstable();
        let (controls, is_reversible, is_sliding) = (Vec::new(), false, false);
        let mut model = Self { fields, items, blank: None, controls, is_reversible, is_sliding, parities: None };
        model.order(&start)?;
        model.blank = model.guess_blank(space, start)?;
        let (mut samples, mut moves, mut count) = (vec![start], Moves::new(false), 0);
        model.controls.push(model.bare_control(&start));
        for control in 0.. {
            let Some(&sample) = samples.get(control) else { break };
            space.expand(&[sample], &mut moves).ok()?;
            let places = inverse(&model.order(&sample)?);
            for next in &moves.to {
                let to = model.control_of(next).unwrap_or_else(|| {
                    samples.push(*next);
                    model.controls.push(model.bare_control(next));
                    samples.len() - 1
                });
                let sources = model.order(next)?.into_iter().map(|item| places[usize::from(item)]).collect();
                model.controls[control].moves.push(Rearrangement { to, sources });
                count += 1;
                if samples.len() > MAX_CONTROLS || count > MAX_MOVES {
                    return None;
                }
            }
            model.controls[control].moves.sort_unstable();
            model.controls[control].moves.dedup();
        }
        let (is_reversible, is_sliding) = (model.all_moves_return(), model.all_moves_slide());
        Some(Self { is_reversible, is_sliding, parities: model.find_parities(), ..model })
    }

    /// The one item that changes its place in each of the first two moves from `start`, if there is just one.
    fn guess_blank<const N: usize>(&self, space: &dyn Space<State = [u64; N]>, start: [u64; N]) -> Option<Option<u64>> {
        let (mut candidates, mut moves) = (self.items.clone(), Moves::new(true));
        let mut states = vec![start];
        for _ in 0..2 {
            states.truncate(MAX_ITEMS);
            space.expand(&states, &mut moves).ok()?;
            for (next, &origin) in moves.to.iter().zip(&moves.origins) {
                let pairs = self.fields.iter().map(|field| (field.read(&states[origin as usize]), field.read(next)));
                let moved: Vec<_> = pairs.filter(|(before, after)| before != after).map(|(before, _)| before).collect();
                candidates.retain(|item| moved.is_empty() || moved.contains(item));
            }
            states.clone_from(&moves.to);
        }
        Some(if let [blank] = candidates[..] { Some(blank) } else { None })
    }

    /// The index of the item at each place, if each comes once.
    fn order(&self, state: &[u64]) -> Option<Vec<u8>> {
        let index = |field: &ItemField| self.items.binary_search(&field.read(state)).ok().map(|index| index as u8);
        let order = self.fields.iter().map(index).collect::<Option<Vec<_>>>()?;
        let met = order.iter().fold(0_u64, |met, index| met | 1 << index);
        (met.count_ones() as usize == order.len()).then_some(order)
    }

    fn bare_control(&self, state: &[u64]) -> Control {
        let mut rest = state.to_vec();
        self.fields.iter().for_each(|field| rest[field.word] &= !(field.mask() << field.shift));
        let blank_place = self.fields.iter().position(|field| Some(field.read(state)) == self.blank);
        Control { rest, blank_place, moves: Vec::new() }
    }

    fn control_of(&self, state: &[u64]) -> Option<usize> {
        let bare = self.bare_control(state);
        self.controls.iter().position(|control| (&control.rest, control.blank_place) == (&bare.rest, bare.blank_place))
    }

    /// `None` for a state that is not one of the model's.
    pub(in crate::search) fn arrangement(&self, state: &[u64]) -> Option<Arrangement> {
        Some(Arrangement { control: self.control_of(state)?, items: self.order(state)? })
    }

    /// Each move, with the control that it leaves.
    pub(super) fn moves(&self) -> impl Iterator<Item = (usize, &Rearrangement)> {
        self.controls.iter().enumerate().flat_map(|(from, control)| control.moves.iter().map(move |step| (from, step)))
    }

    fn all_moves_return(&self) -> bool {
        self.moves().all(|(from, step)| {
            let back = Rearrangement { to: from, sources: inverse(&step.sources) };
            self.controls[step.to].moves.binary_search(&back).is_ok()
        })
    }

    fn all_moves_slide(&self) -> bool {
        self.moves().all(|(from, step)| {
            let ends = [from, step.to].map(|control| self.controls[control].blank_place);
            let stays = |(place, &source): (usize, &u8)| place == usize::from(source) || ends.contains(&Some(place));
            self.blank.is_some() && step.sources.iter().enumerate().all(stays)
        })
    }

    fn find_parities(&self) -> Option<Vec<bool>> {
        let mut bits = vec![None; self.controls.len()];
        bits[0] = Some(false);
        // Controls are numbered breadth first, so each has its bit before its own moves come.
        for (from, step) in self.moves() {
            let bit = bits[from]? ^ is_odd(&step.sources);
            if *bits[step.to].get_or_insert(bit) != bit {
                return None;
            }
        }
        bits.into_iter().collect()
    }

    /// Whether two states differ in a parity that no move changes.
    pub(in crate::search) fn parity_separates(&self, a: &Arrangement, b: &Arrangement) -> bool {
        let differs = |bits: &Vec<bool>| bits[a.control] ^ is_odd(&a.items) != bits[b.control] ^ is_odd(&b.items);
        self.parities.as_ref().is_some_and(differs)
    }
}

pub(super) fn inverse(permutation: &[u8]) -> Vec<u8> {
    let mut inverse = vec![0; permutation.len()];
    (0..).zip(permutation).for_each(|(index, &value)| inverse[usize::from(value)] = index);
    inverse
}

fn is_odd(permutation: &[u8]) -> bool {
    let inversions = |(index, value): (usize, &u8)| permutation[..index].iter().filter(|&other| other > value).count();
    permutation.iter().enumerate().map(inversions).sum::<usize>() % 2 == 1
}
