//! A queue for costs that never fall: all the items of one cost leave together, in the order in which they came.

use std::collections::BTreeMap;

use super::Cost;

/// An item that costs less than this more than the last to leave is filed by indexing.
const NEAR: usize = 64;

pub(super) struct Buckets<T> {
    now: Cost,
    near: [Vec<T>; NEAR],
    /// Bit `i` is set if `near[i]` holds anything.
    filled: u64,
    far: BTreeMap<Cost, Vec<T>>,
}

impl<T> Buckets<T> {
    pub fn new() -> Self {
        Self { now: 0, near: std::array::from_fn(|_| Vec::new()), filled: 0, far: BTreeMap::new() }
    }

    /// Files each item under a cost that is no less than that of the last to leave.
    #[inline]
    pub fn extend(&mut self, items: impl Iterator<Item = (Cost, T)>) {
        let (now, mut filled) = (self.now, self.filled);
        for (cost, item) in items {
            if cost - now < NEAR as Cost {
                let index = cost as usize % NEAR;
                self.near[index].push(item);
                filled |= 1 << index;
            } else {
                self.far.entry(cost).or_default().push(item);
            }
        }
        self.filled = filled;
    }

    /// Replaces `items` with the cheapest ones, and gives their cost.
    pub fn pop(&mut self, items: &mut Vec<T>) -> Option<Cost> {
        let ahead = self.filled.rotate_right((self.now as usize % NEAR) as u32).trailing_zeros();
        let near = (self.filled != 0).then(|| self.now + Cost::from(ahead));
        // What was filed as far came earlier than anything near of the same cost.
        if let Some(far) = self.far.first_entry().filter(|far| near.is_none_or(|near| *far.key() <= near)) {
            (self.now, *items) = far.remove_entry();
        } else {
            self.now = near?;
            let index = self.now as usize % NEAR;
            self.filled &= !(1 << index);
            items.clear();
            std::mem::swap(items, &mut self.near[index]);
        }
        Some(self.now)
    }
}
