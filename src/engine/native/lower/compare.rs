//! Lowers comparisons and `in`.

use super::Lowering;
use super::sym::Sym;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Node, Opcode};
use crate::value::Value;
use crate::vocabulary::Comparison;

impl Lowering<'_> {
    pub(super) fn compare(&mut self, comparison: Comparison, left: &Sym, right: &Sym) -> Lowered<Node> {
        let (holds, is_wanted) = match comparison {
            Comparison::Equal => (self.equal(left, right)?, true),
            Comparison::NotEqual => (self.equal(left, right)?, false),
            Comparison::Less => (self.less(left, right)?, true),
            Comparison::GreaterOrEqual => (self.less(left, right)?, false),
            Comparison::Greater => (self.less(right, left)?, true),
            Comparison::LessOrEqual => (self.less(right, left)?, false),
            Comparison::In => (self.contains(right, left)?, true),
            Comparison::NotIn => (self.contains(right, left)?, false),
        };
        Ok(if is_wanted { holds } else { self.graph.not(holds) })
    }

    pub(super) fn equal(&mut self, a: &Sym, b: &Sym) -> Lowered<Node> {
        match (a, b) {
            (Sym::Void, _) | (_, Sym::Void) => Ok(Node::FALSE),
            (Sym::Known(a, a_varies), Sym::Known(b, b_varies)) => {
                Ok(self.ordinal(&Value::Bool(a == b), a_varies | b_varies))
            }
            _ if a.is_scalar() || a.is_cell() => {
                let (ours, theirs) = (self.numbers(a), self.numbers(b));
                Ok(self.all_equal(&ours, &theirs))
            }
            (Sym::Set(universe, ours), other) | (other, Sym::Set(universe, ours)) => {
                let (theirs, is_inside) = self.masks(universe, other)?;
                let same = self.all_equal(ours, &theirs);
                Ok(self.graph.and(is_inside, same))
            }
            _ if a.shape() != b.shape() => Ok(Node::FALSE),
            _ if a.shape().is_some() => {
                let (a, b) = (self.tiles(a)?, self.tiles(b)?);
                self.equal(&a, &b)
            }
            _ => {
                let (our_len, their_len, shared) = (self.len(a)?, self.len(b)?, self.most(a).min(self.most(b)));
                let mut all = self.graph.same(our_len, their_len);
                if all == Node::FALSE {
                    return Ok(all);
                }
                for (ours, theirs) in self.prefix(a, shared)?.iter().zip(self.prefix(b, shared)?.iter()) {
                    let same = self.equal(&ours.value, &theirs.value)?;
                    let matters = if theirs.present == Node::TRUE { Node::TRUE } else { ours.present };
                    let same = self.graph.implies(matters, same);
                    all = self.graph.and(all, same);
                }
                Ok(all)
            }
        }
    }

    pub(super) fn less(&mut self, a: &Sym, b: &Sym) -> Lowered<Node> {
        match (a, b) {
            (Sym::Void, _) | (_, Sym::Void) => Ok(Node::FALSE),
            _ if a.is_scalar() || a.is_cell() => {
                let pairs = self.numbers(a).into_iter().zip(self.numbers(b)).rev();
                Ok(pairs.fold(Node::FALSE, |later, (a, b)| {
                    let (is_less, is_same) = (self.graph.less(a, b), self.graph.same(a, b));
                    let by_later = self.graph.and(is_same, later);
                    self.graph.or(is_less, by_later)
                }))
            }
            _ if a.shape() != b.shape() => unsupported("an order between grids of different sizes"),
            _ if a.shape().is_some() => {
                let (a, b) = (self.tiles(a)?, self.tiles(b)?);
                self.less(&a, &b)
            }
            _ => {
                let (our_len, their_len, shared) = (self.len(a)?, self.len(b)?, self.most(a).min(self.most(b)));
                let mut later = self.graph.less(our_len, their_len);
                for (ours, theirs) in self.prefix(a, shared)?.iter().zip(self.prefix(b, shared)?.iter()).rev() {
                    let (is_less, is_same) =
                        (self.less(&ours.value, &theirs.value)?, self.equal(&ours.value, &theirs.value)?);
                    let both = self.graph.and(ours.present, theirs.present);
                    let decides = self.graph.unless(both, is_same);
                    later = self.graph.select(decides, is_less, later);
                }
                Ok(later)
            }
        }
    }

    pub(super) fn contains(&mut self, whole: &Sym, part: &Sym) -> Lowered<Node> {
        match whole {
            Sym::Known(Value::Table(table), varies) => self.look_up(table, *varies, part).map(|(_, is_key)| is_key),
            _ if whole.shape().is_some() => {
                let (extents, cell) = (self.extents(whole)?, self.parts(part));
                Ok(self.is_inside(extents, cell))
            }
            Sym::Known(Value::List(list), varies) => self.place_in(list, *varies, part).map(|(_, is_found)| is_found),
            Sym::Set(universe, masks) => {
                let (place, is_found) = self.place_in(&universe.members, universe.varies, part)?;
                let word = self.graph.with(Opcode::Shr, place, 6);
                let mask = self.graph.pick(masks, word);
                let is_member = self.graph.binary(Opcode::Bit, mask, place);
                Ok(self.graph.and(is_found, is_member))
            }
            Sym::Union(lists) | Sym::Concatenation(lists) => {
                let tests = lists.iter().map(|list| self.contains(list, part)).collect::<Lowered<Vec<_>>>()?;
                Ok(self.graph.join(Opcode::Or, Node::FALSE, tests))
            }
            _ => self.position(whole, part).map(|(_, is_found)| is_found),
        }
    }

    /// A scalar, or the parts of a cell.
    pub(super) fn numbers(&mut self, sym: &Sym) -> Vec<Node> {
        if sym.is_cell() { self.parts(sym).into() } else { vec![self.scalar(sym)] }
    }

    fn all_equal(&mut self, ours: &[Node], theirs: &[Node]) -> Node {
        let tests: Vec<_> = ours.iter().zip(theirs).map(|(&a, &b)| self.graph.same(a, b)).collect();
        self.graph.join(Opcode::And, Node::TRUE, tests)
    }
}
