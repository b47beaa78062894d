//! A radix heap: a queue for costs that never fall. All the items of one cost leave together, in the order in which
//! they came.
//!
//! An item is filed by the highest base-64 digit in which its cost differs from that of the last to leave, and is filed
//! again, at a lower digit, when its bucket is the cheapest.

use super::Cost;

const DIGIT_BITS: u32 = 6;
const BASE: usize = 1 << DIGIT_BITS;
/// An emptied bucket of a higher digit is freed if it has room for more items than this.
const KEPT_CAPACITY: usize = 1 << 10;

pub(super) struct Buckets<T> {
    now: Cost,
    lowest: Digit<T>,
    /// From the second digit up, as far as any has been needed.
    higher: Vec<Digit<(Cost, T)>>,
}

/// A bucket for each value of one digit.
struct Digit<T> {
    buckets: [Vec<T>; BASE],
    /// Bit `i` is set if `buckets[i]` holds anything.
    filled: u64,
}

impl<T> Digit<T> {
    fn new() -> Self {
        Self { buckets: std::array::from_fn(|_| Vec::new()), filled: 0 }
    }

    #[inline(always)]
    fn push(&mut self, value: Cost, item: T) {
        let index = value as usize % BASE;
        self.buckets[index].push(item);
        self.filled |= 1 << index;
    }

    /// The index of the first bucket that holds anything, which the caller must empty.
    #[inline]
    fn take_first(&mut self) -> Option<usize> {
        let index = (self.filled != 0).then(|| self.filled.trailing_zeros() as usize)?;
        self.filled &= self.filled - 1;
        Some(index)
    }

    #[cfg(feature = "jit")]
    fn clear(&mut self) {
        while let Some(index) = self.take_first() {
            self.buckets[index].clear();
        }
    }
}

impl<T> Buckets<T> {
    pub fn new() -> Self {
        Self { now: 0, lowest: Digit::new(), higher: Vec::new() }
    }

    /// Empties the queue for a new search, and keeps its memory.
    #[cfg(feature = "jit")]
    pub fn clear(&mut self) {
        self.now = 0;
        self.lowest.clear();
        self.higher.iter_mut().for_each(Digit::clear);
    }

    /// Files an item under a cost that is no less than that of the last to leave.
    #[inline(always)]
    pub fn push(&mut self, cost: Cost, item: T) {
        if ((cost ^ self.now) as u64) < BASE as u64 {
            self.lowest.push(cost, item)
        } else {
            self.push_higher(cost, item)
        }
    }

    #[inline]
    fn push_higher(&mut self, cost: Cost, item: T) {
        let digit = ((cost ^ self.now) as u64).ilog2() / DIGIT_BITS;
        if self.higher.len() < digit as usize {
            self.add_digits(digit as usize);
        }
        self.higher[digit as usize - 1].push(cost >> (DIGIT_BITS * digit), (cost, item));
    }

    #[inline]
    pub fn extend(&mut self, items: impl Iterator<Item = (Cost, T)>) {
        items.for_each(|(cost, item)| self.push(cost, item));
    }

    /// Files each item under the cost of the last to leave, plus its step. No sum may overflow.
    #[inline(never)]
    pub fn push_steps(&mut self, steps: &[Cost], items: &[T])
    where
        T: Clone,
    {
        // Kept in registers, which those of `self` would not be.
        let (now, mut filled) = (self.now, 0);
        for (&step, item) in steps.iter().zip(items) {
            let index = now as u64 % BASE as u64 + step as u64;
            if let Some(bucket) = usize::try_from(index).ok().and_then(|index| self.lowest.buckets.get_mut(index)) {
                bucket.push(item.clone());
                filled |= 1 << index;
            } else {
                self.push_higher(now + step, item.clone());
            }
        }
        self.lowest.filled |= filled;
    }

    /// Replaces `items` with the cheapest ones, and gives their cost.
    #[inline]
    pub fn pop(&mut self, items: &mut Vec<T>) -> Option<Cost> {
        if self.lowest.filled == 0 {
            self.refile();
        }
        let index = self.lowest.take_first()?;
        self.now = self.now & !(BASE as Cost - 1) | index as Cost;
        items.clear();
        std::mem::swap(items, &mut self.lowest.buckets[index]);
        Some(self.now)
    }

    #[cold]
    fn add_digits(&mut self, count: usize) {
        self.higher.resize_with(count, Digit::new);
    }

    /// Spreads the cheapest bucket of the higher digits over the digits below it.
    fn refile(&mut self) {
        let first = self.higher.iter_mut().enumerate().find_map(|(digit, row)| Some((digit, row.take_first()?)));
        let Some((digit, index)) = first else { return };
        let mut bucket = std::mem::take(&mut self.higher[digit].buckets[index]);
        self.now = bucket.iter().fold(Cost::MAX, |least, &(cost, _)| least.min(cost));
        self.extend(bucket.drain(..));
        if bucket.capacity() <= KEPT_CAPACITY {
            self.higher[digit].buckets[index] = bucket;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn items_leave_by_cost_and_then_in_the_order_in_which_they_came() {
        for bits in [1, 5, 7, 12, 30, 55] {
            let mut rng = fastrand::Rng::with_seed(bits);
            let (mut queue, mut expected) = (Buckets::new(), BTreeMap::<Cost, Vec<u32>>::new());
            let (mut now, mut items, steps) = (0, Vec::new(), [0; 9].map(|_| rng.i64(0..1 << bits)));
            for item in 0..3000 {
                let cost = now + steps[rng.usize(..steps.len())];
                queue.push(cost, item);
                expected.entry(cost).or_default().push(item);
                if rng.u8(..20) == 0 {
                    now = queue.pop(&mut items).unwrap();
                    assert_eq!(Some((now, items.clone())), expected.pop_first());
                }
            }
            let rest: Vec<_> = std::iter::from_fn(|| Some((queue.pop(&mut items)?, items.clone()))).collect();
            assert_eq!(rest, Vec::from_iter(expected));
        }
    }
}
