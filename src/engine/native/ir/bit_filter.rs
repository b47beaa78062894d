//! A bit-parallel filter: it tests all the items of a short loop at once, one in each bit of a word, so that the loop
//! visits only those that can pass. It pays where the test looks an item up in a set, since the shifted set is the
//! answer for every item, and where it compares an item with many numbers of the state, each of which gives one bit.

use super::{BindingTime, Effect, Graph, Interval, Loop, Node, Op, Opcode, Over};

/// With this many items or fewer, a mask of all of them is still a positive number.
const MAX_ITEMS: i64 = 62;
/// How deep into a condition the search for look-ups goes.
const MAX_DEPTH: usize = 6;
/// A table over more bits than this would not stay in the cache.
const REVERSED_AT_ONCE: i64 = 14;
/// A look-up in the state makes a mask worth while, and so do this many comparisons with it.
const LOOK_UP_GAIN: usize = 4;

impl Graph {
    /// Turns a counting loop that carries nothing into one over the items for which its body may do something, if
    /// the state rules items out. It gives the faults that can then be tested once, before the loop.
    pub fn filter(&mut self, looped: &mut Loop) -> Vec<Effect> {
        let Over::Count(count) = looped.over else { return Vec::new() };
        let (effects, range) = (Effect::all(&looped.body), self.interval(count));
        let is_plain = looped.carried.is_empty() && !Effect::define_variables(&looped.body);
        if !range.is_within(Interval::new(0, MAX_ITEMS)) || !is_plain {
            return Vec::new();
        }
        let mut filter = BitFilter { graph: self, item: looped.item, most: range.high, gain: 0, tests: Vec::new() };
        let (all, mut mask, mut faults, mut kept) = (filter.below(count), Node::ZERO, Vec::new(), Vec::new());
        for effect in effects {
            let (Effect::Fault(condition) | Effect::Emit { condition, .. }) = effect else { continue };
            let (passing, unsettled) = filter.of_condition(*condition, all);
            if matches!(effect, Effect::Fault(_)) && unsettled == Node::TRUE {
                faults.push(Effect::Fault(filter.graph.differs(passing, Node::ZERO)));
            } else {
                mask = filter.graph.or(mask, passing);
                kept.push((effect, unsettled));
            }
        }
        if filter.gain < LOOK_UP_GAIN || self.as_constant(mask).is_some() {
            return Vec::new();
        }
        looped.over = Over::Bits(mask);
        if let [(Effect::Emit { words, cost, ways, .. }, condition)] = kept[..] {
            looped.body = vec![Effect::Emit { condition, words: words.clone(), cost: *cost, ways: *ways }];
        }
        faults
    }
}

struct BitFilter<'g> {
    graph: &'g mut Graph,
    item: Node,
    /// The most items that there may be.
    most: i64,
    /// How many comparisons with the state have been met, a look-up counting as several.
    gain: usize,
    /// The conjuncts of the current condition. Within one of them, the others may be taken to hold.
    tests: Vec<Node>,
}

impl BitFilter<'_> {
    fn is_invariant(&self, node: Node) -> bool {
        self.graph.binding_time(node) < self.graph.binding_time(self.item)
    }

    /// Of `all`, at least the items for which a condition holds, and what is left to test of each of them.
    fn of_condition(&mut self, condition: Node, all: Node) -> (Node, Node) {
        let (mut allowed, mut barred, mut unsettled, mut tests) = (all, Node::ZERO, Node::TRUE, Vec::new());
        self.graph.conjuncts(condition, &mut tests);
        self.tests.clone_from(&tests);
        for test in tests {
            let before = self.gain;
            let (passing, is_exact) = self.of(test, true, 0);
            // The other tests, such as those of bounds, stay together, and so are likely to become one table.
            if self.gain > before {
                let failing = self.graph.with(Opcode::Xor, passing, -1);
                barred = self.graph.or(barred, failing);
            } else {
                allowed = self.graph.and(allowed, passing);
            }
            unsettled = if is_exact { unsettled } else { self.graph.and(unsettled, test) };
        }
        (self.graph.without(allowed, barred), unsettled)
    }

    /// A mask with at least the items for which a flag is as `wanted`, and whether it has only those.
    fn of(&mut self, flag: Node, wanted: bool, depth: usize) -> (Node, bool) {
        let unknown = (self.graph.constant(-1), false);
        if depth > MAX_DEPTH {
            return unknown;
        }
        if let Some(opposite) = self.graph.negated(flag).filter(|_| depth == 0 || !self.tests.contains(&flag)) {
            return self.of(opposite, !wanted, depth);
        }
        let holding = match self.graph.op(flag) {
            _ if depth > 0 && self.tests.contains(&flag) => Some(self.graph.constant(-1)),
            _ if self.is_invariant(flag) => Some(self.graph.sub(Node::ZERO, flag)),
            Op::Binary(kind @ (Opcode::And | Opcode::Or), a, b) if self.graph.is_flag(a) && self.graph.is_flag(b) => {
                let [(a, is_a_exact), (b, is_b_exact)] = [a, b].map(|part| self.of(part, wanted, depth + 1));
                let kind = if (kind == Opcode::And) == wanted { Opcode::And } else { Opcode::Or };
                return (self.graph.binary(kind, a, b), is_a_exact && is_b_exact);
            }
            Op::Binary(Opcode::Bit, word, place) if self.is_invariant(word) => self.looked_up(word, place),
            Op::Binary(Opcode::Eq, a, b) => {
                self.magnitude_is(a, b).or_else(|| self.magnitude_is(b, a)).or_else(|| self.same(a, b))
            }
            Op::Binary(Opcode::Less, a, b) => self.less(a, b),
            Op::Binary(Opcode::LessUnsigned, a, b) if self.graph.interval(b).low >= 0 => {
                self.less(a, b).zip(self.less(a, Node::ZERO)).map(|(low, negative)| self.graph.without(low, negative))
            }
            _ => None,
        };
        holding.map_or(unknown, |mask| (self.graph.with(Opcode::Xor, mask, if wanted { 0 } else { -1 }), true))
    }

    fn looked_up(&mut self, word: Node, place: Node) -> Option<Node> {
        let (slope, start) = self.line(place, 0)?;
        self.gain += LOOK_UP_GAIN * usize::from(self.graph.binding_time(word) > BindingTime::Batch);
        match slope {
            1 => Some(self.window(word, start, self.most)),
            -1 => Some(self.reversed(word, start)),
            _ => None,
        }
    }

    /// A word whose lowest `len` bits are those of `word` from `start` up, places being taken modulo 64. A shift is
    /// quicker than a rotation, and does as well where no place comes round to a bit that may be set.
    fn window(&mut self, word: Node, start: Node, len: i64) -> Node {
        let (starts, bits) = (self.graph.interval(start), self.graph.interval(word));
        let below = -starts.low.min(0);
        let has_room = below == 0 || below < 32 && bits.is_within(Interval::new(0, u32::MAX.into()));
        if !has_room || starts.high + below + len > 64 {
            return self.graph.binary(Opcode::RotateRight, word, start);
        }
        let (word, start) = (self.graph.with(Opcode::Shl, word, below), self.graph.with(Opcode::Add, start, below));
        self.graph.binary(Opcode::Shr, word, start)
    }

    /// The bits of a word from `start` down, turned round by table: at one go if they are few, or else a byte at a
    /// time.
    fn reversed(&mut self, word: Node, start: Node) -> Node {
        let bits = if self.most <= REVERSED_AT_ONCE { self.most.max(1) } else { 8 };
        let pieces = (self.most + bits - 1) / bits;
        let lowest = self.graph.with(Opcode::Sub, start, bits * pieces - 1);
        let (window, graph) = (self.window(word, lowest, bits * pieces), &mut *self.graph);
        let table = graph.table((0..1u32 << bits).map(|piece| (piece.reverse_bits() >> (32 - bits)).into()), false);
        (0..pieces).fold(Node::ZERO, |reversed, place| {
            let piece = graph.with(Opcode::Shr, window, bits * place);
            let piece = graph.with(Opcode::And, piece, (1 << bits) - 1);
            let (turned, earlier) = (graph.load(table, piece), graph.with(Opcode::Shl, reversed, bits));
            graph.or(earlier, turned)
        })
    }

    fn same(&mut self, a: Node, b: Node) -> Option<Node> {
        let ((slope_a, a), (slope_b, b)) = (self.line(a, 0)?, self.line(b, 0)?);
        let mut item = match slope_a - slope_b {
            1 => self.graph.sub(b, a),
            -1 => self.graph.sub(a, b),
            _ => return None,
        };
        self.gain += usize::from(self.graph.binding_time(item) > BindingTime::Batch);
        // A shift goes by its amount modulo 64, so one that is a little below 0 is beyond every item too.
        if !self.graph.interval(item).is_within(Interval::new(self.most - 64, 63)) {
            item = self.graph.with(Opcode::MinUnsigned, item, 63);
        }
        Some(self.graph.shl(Node::ONE, item))
    }

    /// The items for which a node that is an absolute value equals `size`.
    fn magnitude_is(&mut self, node: Node, size: Node) -> Option<Node> {
        let (larger, _) = self.graph.operands_of(Opcode::Max, node).filter(|&(_, least)| least == Node::ZERO)?;
        let (number, opposite) = self.graph.operands_of(Opcode::Max, larger)?;
        if !self.is_invariant(size) || self.graph.sub(Node::ZERO, number) != opposite {
            return None;
        }
        let (above, below) = (self.same(number, size)?, self.same(opposite, size)?);
        let (either, is_negative) = (self.graph.or(above, below), self.graph.with(Opcode::Sar, size, 63));
        Some(self.graph.without(either, is_negative))
    }

    fn less(&mut self, a: Node, b: Node) -> Option<Node> {
        let ((slope_a, a), (slope_b, b)) = (self.line(a, 0)?, self.line(b, 0)?);
        let gap = self.graph.sub(b, a);
        match slope_a - slope_b {
            1 => Some(self.below(gap)),
            -1 => {
                let first = self.graph.sub(Node::ONE, gap);
                let earlier = self.below(first);
                Some(self.graph.with(Opcode::Xor, earlier, -1))
            }
            _ => None,
        }
    }

    /// The items below a bound.
    fn below(&mut self, bound: Node) -> Node {
        let bound = self.graph.with(Opcode::Max, bound, 0);
        let bound = self.graph.with(Opcode::Min, bound, MAX_ITEMS);
        let bit = self.graph.shl(Node::ONE, bound);
        self.graph.with(Opcode::Sub, bit, 1)
    }

    /// A node as a slope times the item plus a start, where the numbers are too small to wrap round.
    fn line(&mut self, node: Node, depth: usize) -> Option<(i64, Node)> {
        match self.graph.op(node) {
            _ if !self.graph.interval(node).is_within(Interval::new(-1 << 40, 1 << 40)) => None,
            _ if node == self.item => Some((1, Node::ZERO)),
            _ if self.is_invariant(node) => Some((0, node)),
            Op::Binary(kind @ (Opcode::Add | Opcode::Sub), a, b) if depth < MAX_DEPTH => {
                let ((slope_a, a), (slope_b, b)) = (self.line(a, depth + 1)?, self.line(b, depth + 1)?);
                Some((kind.apply(slope_a, slope_b), self.graph.binary(kind, a, b)))
            }
            _ => None,
        }
    }
}
