//! Lowers `while`, `slide` and `settle` to loops that only fuel bounds. Cycles are found by Brent's method.

use super::Lowering;
use super::fold::Accumulator;
use super::sym::Sym;
use crate::engine::native::error::Lowered;
use crate::engine::native::ir::{Node, Opcode, Over};
use crate::program::{Root, Step, Until, assigned};

impl Lowering<'_> {
    /// Gives the flag that the move goes on. The accumulator's flag says that the loop is over, and it carries whether
    /// the move is cancelled, what the body assigns, and the watched values as they were at the last power of two.
    pub(super) fn rounds(&mut self, until: &Until, body: &[Step], watched: &[Root]) -> Lowered<Node> {
        let roots = assigned(body);
        // What the body does not assign cannot differ from one round to another.
        let (is_watched, watched) = (!watched.is_empty(), watched.iter().filter(|root| roots.contains(root)));
        let watched: Vec<_> = watched.copied().collect();
        let (held, is_over) = (self.held(&roots), self.is_over(until)?);
        let count = held.len();
        let values = [vec![Sym::Scalar(Node::FALSE)], held, self.held(&watched)].concat();
        let (endless, mut may_cancel) = (self.graph.constant(i64::MAX), false);
        let acc = Accumulator { flag: is_over, values, stops: true };
        let acc = self.repeat(Over::Count(endless), acc, &mut |this, round, acc| {
            let (before, remembered) = acc.values[1..].split_at(count);
            this.hold(&roots, before.to_vec());
            let (before, watched_before) = (this.held(&roots), this.held(&watched));
            let goes_on = this.block(body)?;
            let (mut after, watched_after) = (this.held(&roots), this.held(&watched));
            let stops = this.graph.not(goes_on);
            let (mut is_last, mut is_cancelled) = (stops, stops);
            match until {
                Until::Refused => {
                    after = this.either_of_each(goes_on, &after, &before)?;
                    is_cancelled = Node::FALSE;
                }
                Until::Unchanged => {
                    let is_unchanged = this.all_same(&watched_after, &watched_before)?;
                    is_last = this.graph.or(is_last, is_unchanged);
                }
                Until::False(_) => {}
            }
            let mut remembered = remembered.to_vec();
            if is_watched {
                let is_back = this.all_same(&watched_after, &remembered)?;
                let is_cycle = this.graph.unless(is_back, is_last);
                (is_last, is_cancelled) = (this.graph.or(is_last, is_back), this.graph.or(is_cancelled, is_cycle));
                let rounds = this.graph.add(round, Node::ONE);
                let shared_bits = this.graph.and(round, rounds);
                let is_power_of_two = this.graph.with(Opcode::Eq, shared_bits, 0);
                remembered = this.either_of_each(is_power_of_two, &watched_after, &remembered)?;
            }
            let is_not_last = this.graph.not(is_last);
            let is_over = this.under(is_not_last, |this| this.is_over(until))?;
            may_cancel |= is_cancelled != Node::FALSE;
            let values = [vec![Sym::Scalar(is_cancelled)], after, remembered].concat();
            Ok(Accumulator { flag: this.graph.or(is_last, is_over), values, ..acc })
        })?;
        self.hold(&roots, acc.values[1..=count].to_vec());
        let is_cancelled = if may_cancel { self.flag(&acc.values[0]) } else { Node::FALSE };
        Ok(self.graph.not(is_cancelled))
    }

    /// Whether the condition of a `while` fails.
    fn is_over(&mut self, until: &Until) -> Lowered<Node> {
        let Until::False(condition) = until else { return Ok(Node::FALSE) };
        self.flag_of(condition).map(|holds| self.graph.not(holds))
    }

    fn all_same(&mut self, ours: &[Sym], theirs: &[Sym]) -> Lowered<Node> {
        let tests = ours.iter().zip(theirs).map(|(a, b)| self.equal(a, b)).collect::<Lowered<Vec<_>>>()?;
        Ok(self.graph.join(Opcode::And, Node::TRUE, tests))
    }
}
