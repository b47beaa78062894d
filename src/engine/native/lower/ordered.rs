//! Lowers comprehensions with `by`, and `bisect`.

use super::Lowering;
use super::fold::Accumulator;
use super::sym::{Element, Sym};
use crate::engine::native::error::Lowered;
use crate::engine::native::ir::{Node, Opcode, Over};
use crate::program::{Expr, Loop};

/// The parts of a comprehension with `by`.
#[derive(Clone, Copy)]
pub struct Ordered<'e> {
    pub item: &'e Expr,
    pub loops: &'e [Loop],
    pub condition: Option<&'e Expr>,
    pub by: &'e Expr,
}

impl Lowering<'_> {
    /// The item with the least key: one pass, which keeps that key and the values of the loops' names.
    pub(super) fn argmin(&mut self, Ordered { item, loops, condition, by }: Ordered) -> Lowered<Sym> {
        let acc = Accumulator::new(vec![Sym::Void; 1 + loops.len()]);
        let acc = self.bindings(loops, Node::TRUE, acc, &mut |this, _, present, acc| {
            let passes = this.passes(condition)?;
            let (present, key) = (this.graph.and(present, passes), this.under(passes, |this| this.expr(by))?);
            let is_less = this.less(&key, &acc.values[0])?;
            let is_better = this.graph.implies(acc.flag, is_less);
            let own: Vec<_> = std::iter::once(key).chain(loops.iter().map(|bound| this.local(bound.local))).collect();
            let replaces = this.graph.and(present, is_better);
            let values = this.either_of_each(replaces, &own, &acc.values)?;
            Ok(Accumulator { flag: this.graph.or(acc.flag, present), values, ..acc })
        })?;
        self.fault_unless(acc.flag);
        loops.iter().zip(&acc.values[1..]).for_each(|(bound, value)| self.bind(bound.local, value.clone()));
        self.under(acc.flag, |this| this.expr(item))
    }

    pub(super) fn ordered(&mut self, Ordered { item, loops, condition, by }: Ordered) -> Lowered<Sym> {
        let pairs =
            self.comprehension(loops, condition, &mut |this| Ok(Sym::list([this.expr(by)?, this.expr(item)?])))?;
        let part =
            |pair: &Sym, place: usize| if let Sym::Items(pair) = pair { pair[place].value.clone() } else { Sym::Void };
        let sorted = self.sorted_by(&pairs, &|pair| part(pair, 0))?;
        let item = |pair: &Element| Element { present: pair.present, value: part(&pair.value, 1) };
        Ok(Sym::Items(sorted.iter().map(item).collect()))
    }

    /// The accumulator holds the places between which the first item that passes must lie.
    pub(super) fn bisect(&mut self, item: &Expr, each: &Loop, condition: &Expr) -> Lowered<Sym> {
        let list = self.expr(&each.list)?;
        let len = self.len(&list)?;
        let (is_empty, rounds) = (self.graph.same(len, Node::ZERO), self.graph.constant(i64::BITS.into()));
        let acc = Accumulator { flag: is_empty, values: [Node::ZERO, len].map(Sym::Scalar).into(), stops: true };
        let acc = self.repeat(Over::Count(rounds), acc, &mut |this, _, acc| {
            let (low, high) = (this.scalar(&acc.values[0]), this.scalar(&acc.values[1]));
            let gap = this.graph.sub(high, low);
            let half = this.graph.with(Opcode::Shr, gap, 1);
            let middle = this.graph.add(low, half);
            let tried = this.item_at(&list, middle)?;
            this.bind(each.local, tried);
            let (passes, above) = (this.flag_of(condition)?, this.graph.add(middle, Node::ONE));
            let (low, high) = (this.graph.select(passes, low, above), this.graph.select(passes, middle, high));
            Ok(Accumulator { flag: this.graph.same(low, high), values: [low, high].map(Sym::Scalar).into(), ..acc })
        })?;
        let place = self.scalar(&acc.values[0]);
        let (is_found, found) = (self.graph.less(place, len), self.item_at(&list, place)?);
        self.fault_unless(is_found);
        self.bind(each.local, found);
        self.under(is_found, |this| this.expr(item))
    }
}
