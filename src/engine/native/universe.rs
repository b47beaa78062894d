//! What a set may hold: a bit for each possible member, 64 to a word.

use std::collections::BTreeSet;

use super::error::{Lowered, unsupported};
use crate::value::{List, Value};

pub const MAX_MEMBERS: usize = 2048;
pub const TOO_MANY_MEMBERS: &str = "a set with more than 2048 possible members";

#[derive(Clone, Debug, PartialEq)]
pub struct Universe {
    /// In rising order.
    pub members: List,
    pub varies: bool,
    /// How many bits there are, which may be more than the members.
    pub room: usize,
}

impl Universe {
    /// The members may be in any order, and may repeat.
    pub fn new(mut members: List, varies: bool) -> Lowered<Self> {
        if members.len() > MAX_MEMBERS {
            return unsupported(TOO_MANY_MEMBERS);
        }
        if !members.iter().is_sorted_by(|a, b| a < b) {
            members = BTreeSet::from_iter(members.iter()).into_iter().collect();
        }
        let room = if varies { members.len().next_power_of_two() } else { members.len() };
        Ok(Self { members, varies, room })
    }

    pub fn words(&self) -> usize {
        self.room.div_ceil(64).max(1)
    }

    pub fn word_bits(&self) -> u32 {
        self.room.min(64) as u32
    }

    /// The masks of those items that are possible members, and whether all are.
    pub fn encode(&self, items: &List) -> (Vec<u64>, bool) {
        let (mut masks, mut are_inside) = (vec![0; self.words()], true);
        for item in items.iter() {
            match self.members.position(&item) {
                Some(place) => masks[place / 64] |= 1 << (place % 64),
                None => are_inside = false,
            }
        }
        (masks, are_inside)
    }

    pub fn decode(&self, mask: impl Fn(usize) -> u64) -> Value {
        let places = (0..self.members.len()).filter(|place| mask(place / 64) >> (place % 64) & 1 == 1);
        Value::List(places.filter_map(|place| self.members.get(place)).collect())
    }
}
