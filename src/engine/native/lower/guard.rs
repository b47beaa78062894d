//! The condition under which the code being lowered is reached, and the faults and tests that depend on it.

use super::Lowering;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Effect, Interval, Node, Opcode};

/// Only this many of the latest facts are looked through.
const MAX_FACTS: usize = 64;

impl Lowering<'_> {
    /// Narrows the guard, until the `scoped` or `under` around it ends.
    pub(super) fn require(&mut self, flag: Node) {
        let flag = self.simplified(flag);
        self.guard = self.graph.and(self.guard, flag);
        let known = self.facts.len();
        self.graph.conjuncts(flag, &mut self.facts);
        for place in known..known + MAX_FACTS {
            let Some(&fact) = self.facts.get(place) else { break };
            let denied = self.graph.negated(fact).and_then(|either| self.graph.operands_of(Opcode::Or, either));
            self.facts.extend(denied.into_iter().flat_map(<[_; 2]>::from).map(|flag| self.graph.not(flag)));
        }
    }

    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let (guard, facts, calls) = (self.guard, self.facts.len(), self.inlined_calls.len());
        let result = body(self);
        self.guard = guard;
        self.facts.truncate(facts);
        self.inlined_calls.truncate(calls);
        result
    }

    pub(super) fn under<T>(&mut self, flag: Node, body: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.scoped(|this| {
            this.require(flag);
            body(this)
        })
    }

    /// Lowers effects that the code may jump over where the guard does not hold.
    pub(super) fn skippable(&mut self, body: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<()> {
        if self.guard != Node::FALSE {
            let (guard, before) = (self.guard, self.effects.len());
            self.scoped(body)?;
            let steps = self.effects.split_off(before);
            self.effects.push(Effect::When(guard, steps));
        }
        Ok(())
    }

    pub(super) fn fault_if(&mut self, flag: Node) {
        let flag = self.simplified(flag);
        let condition = self.graph.and(self.guard, flag);
        if condition != Node::FALSE && self.effects.last() != Some(&Effect::Fault(condition)) {
            self.effects.push(Effect::Fault(condition));
        }
    }

    pub(super) fn fault_unless(&mut self, flag: Node) {
        let opposite = self.graph.not(flag);
        self.fault_if(opposite);
    }

    /// Takes a likely flag to hold, with a fault where it does not, although that is no error.
    pub(super) fn assume(&mut self, flag: Node, what: &'static str) -> Lowered<()> {
        if self.simplified(flag) == Node::TRUE {
            return Ok(());
        }
        if !self.settings.speculates || flag == Node::FALSE {
            return unsupported(what);
        }
        self.has_speculated = true;
        self.fault_unless(flag);
        Ok(())
    }

    /// A flag as it is wherever the guard holds.
    pub(super) fn simplified(&self, flag: Node) -> Node {
        let opposite = self.graph.negated(flag);
        let verdict = |&fact: &Node| match fact {
            _ if fact == flag => Some(Node::TRUE),
            _ if Some(fact) == opposite || self.graph.negated(fact) == Some(flag) => Some(Node::FALSE),
            _ => None,
        };
        self.facts.iter().rev().take(MAX_FACTS).find_map(verdict).unwrap_or(flag)
    }

    /// Whether `0 <= index < len`, wherever the guard holds. `len` is not negative.
    pub(super) fn is_below(&mut self, index: Node, len: Node) -> Node {
        let bounds = self.bounds(index);
        let test = match (bounds.low >= 0, bounds.high < self.graph.interval(len).low) {
            (true, true) => Node::TRUE,
            (true, false) => self.graph.less(index, len),
            (false, true) => self.graph.at_most(Node::ZERO, index),
            (false, false) => self.graph.binary(Opcode::LessUnsigned, index, len),
        };
        let other_form = self.graph.binary(Opcode::LessUnsigned, index, len);
        if self.simplified(other_form) == Node::TRUE { Node::TRUE } else { self.simplified(test) }
    }

    /// The interval of a node wherever the guard holds. It may decide tests, but never replace the node's own.
    pub(super) fn bounds(&self, node: Node) -> Interval {
        let (base, offset) = self.graph.split(node);
        let shifted =
            Interval::exact(Opcode::Add, self.narrowed(base, self.graph.interval(base)), Interval::new(offset, offset));
        self.narrowed(node, shifted.unwrap_or(self.graph.interval(node)))
    }

    fn narrowed(&self, node: Node, mut bounds: Interval) -> Interval {
        for &fact in self.facts.iter().rev().take(MAX_FACTS) {
            let denied = self.graph.negated(fact);
            let Some((a, b)) = self.graph.operands_of(Opcode::Less, denied.unwrap_or(fact)) else { continue };
            let (lower, upper, gap) = if denied.is_some() { (b, a, 0) } else { (a, b, 1) };
            if lower == node {
                bounds.high = bounds.high.min(self.graph.interval(upper).high.saturating_sub(gap));
            } else if upper == node {
                bounds.low = bounds.low.max(self.graph.interval(lower).low.saturating_add(gap));
            }
        }
        bounds
    }
}
