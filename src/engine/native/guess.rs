//! Guesses a range for each `int` variable that has no proved one. Most stay small, and a state of few bits is far
//! quicker to store. Compiled code fails on a move that leaves a range, and the search then starts over with wider
//! ones.

use super::ir::{Interval, low_bits};
use super::layout::Layout;

/// The bits that a whole state should fit, in turn: those of a compiled breadth-first search, of a table that stays in
/// the cache, and of one word.
const TARGET_BITS: [u32; 3] = [20, 27, 64];
/// A narrower range is not worth trying, and a wider one is no gain.
const BITS: std::ops::RangeInclusive<u32> = 3..=62;

#[derive(Default)]
pub struct RangeGuesser {
    /// How many guesses have proved too narrow.
    failures: usize,
}

/// How many bits each of the variables is given.
#[derive(Clone, Copy)]
pub struct Guess(u32);

impl RangeGuesser {
    /// For variables that start from these values, and take a word each in `layout`.
    pub fn guess(&mut self, firsts: &[Interval], layout: &Layout) -> Option<Guess> {
        let count = firsts.len() as u32;
        loop {
            let bits = TARGET_BITS.get(self.failures)?.saturating_sub(layout.bits() - 64 * count).checked_div(count)?;
            if BITS.contains(&bits) && firsts.iter().all(|first| first.is_within(Guess(bits).range(true))) {
                return Some(Guess(bits));
            }
            self.give_up();
        }
    }

    /// The latest guess was wrong.
    pub fn give_up(&mut self) {
        self.failures += 1;
    }
}

impl Guess {
    /// The ranges, with those that are not known filled in. One is signed if its variable is to hold a negative value.
    pub fn fill(self, ranges: &[Interval], held: impl Iterator<Item = Option<Interval>>) -> Vec<Interval> {
        let filled = ranges.iter().zip(held).map(|(&range, held)| match held {
            Some(held) if range == Interval::ANY => self.range(held.low < 0),
            _ => range,
        });
        filled.collect()
    }

    fn range(self, is_signed: bool) -> Interval {
        let most = low_bits(self.0 - u32::from(is_signed));
        Interval::new(if is_signed { !most } else { 0 }, most)
    }
}
