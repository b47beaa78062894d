//! Makes lists, sets and grids from others, by writing their items out.

use std::rc::Rc;

use super::Lowering;
use super::lists::{MAX_ITEMS, is_whole};
use super::sym::{Item, Sym};
use crate::engine::native::ir::{Kind, Node};
use crate::engine::native::refusal::{Lowered, unsupported};
use crate::program::{Expr, Loop};
use crate::value::{Dims, Shape, Type, Value};
use crate::vocabulary::Operator;

impl Lowering<'_> {
    pub(super) fn repeated(&mut self, item: &Sym, count: &Sym) -> Lowered<Sym> {
        let count = match self.pinned(count) {
            Some(count) => self.graph.constant(count),
            None => self.scalar(count),
        };
        let is_negative = self.graph.less(count, Node::ZERO);
        self.fault_if(is_negative);
        let most = self.graph.interval(count).high;
        if most > MAX_ITEMS as i64 {
            return unsupported("a list that may be this long");
        }
        let copy = |place| {
            let place = self.graph.constant(place);
            Item { present: self.graph.less(place, count), value: item.clone() }
        };
        Ok(Sym::Items((0..most).map(copy).collect()))
    }

    pub(super) fn comprehension(&mut self, item: &Expr, loops: &[Loop], condition: Option<&Expr>) -> Lowered<Sym> {
        let mut items = Vec::new();
        self.write_out(item, loops, condition, Node::TRUE, &mut items)?;
        Ok(Sym::Items(items.into()))
    }

    fn write_out(
        &mut self,
        item: &Expr,
        loops: &[Loop],
        condition: Option<&Expr>,
        present: Node,
        into: &mut Vec<Item>,
    ) -> Lowered<()> {
        let Some((outer, inner)) = loops.split_first() else {
            let passes = condition.map_or(Ok(Node::TRUE), |condition| self.flag_of(condition))?;
            let (present, value) = (self.graph.and(present, passes), self.under(passes, |this| this.expr(item))?);
            into.extend((present != Node::FALSE).then_some(Item { present, value }));
            return Ok(());
        };
        let list = self.expr(&outer.list)?;
        self.items(&list)?.iter().try_for_each(|bound| {
            self.bind(outer.local, bound.value.clone());
            let present = self.graph.and(present, bound.present);
            self.under(bound.present, |this| this.write_out(item, inner, condition, present, into))
        })
    }

    pub(super) fn slice(&mut self, list: &Sym, from: &Sym, to: &Sym, inclusive: bool) -> Lowered<Sym> {
        let [from, to] = [from, to]
            .map(|end| self.pinned(end).map(|end| self.graph.constant(end)).unwrap_or_else(|| self.scalar(end)));
        let (to, len) =
            (self.checked(Operator::Add, to, if inclusive { Node::ONE } else { Node::ZERO }), self.len(list)?);
        let places = self.graph.add(len, Node::ONE);
        for end in [from, to] {
            let is_inside = self.is_below(end, places);
            self.fault_unless(is_inside);
        }
        let span = self.graph.sub(to, from);
        // A window of one length slides over the list; any other slice marks the items that it takes.
        if let Some(span) = self.graph.as_constant(span).filter(|&span| span <= self.most(list).min(MAX_ITEMS) as i64) {
            let item = |place| {
                let index = self.graph.with(Kind::Add, from, place);
                self.item_at(list, index)
            };
            return (0..span).map(item).collect::<Lowered<Vec<_>>>().map(Sym::list);
        }
        let items = self.dense(list)?;
        let taken = items.iter().zip(0..).map(|(item, place)| {
            let place = self.graph.constant(place);
            let (has_begun, goes_on) = (self.graph.at_most(from, place), self.graph.less(place, to));
            Item { present: self.graph.and(has_begun, goes_on), value: item.value.clone() }
        });
        Ok(Sym::Items(taken.filter(|item| item.present != Node::FALSE).collect()))
    }

    /// The items in rising order, by exchanges of neighbours. Those that are absent go to the end.
    pub(super) fn sorted(&mut self, items: &[Item]) -> Lowered<Rc<[Item]>> {
        let mut items = items.to_vec();
        for last in 1..items.len() {
            self.charge(last)?;
            for place in (0..last).rev() {
                let (a, b) = (items[place].clone(), items[place + 1].clone());
                let is_less = self.less(&b.value, &a.value)?;
                let comes_first = self.graph.implies(a.present, is_less);
                let swaps = self.graph.and(b.present, comes_first);
                items[place] = Item {
                    present: self.graph.or(a.present, b.present),
                    value: self.either(swaps, &b.value, &a.value)?,
                };
                items[place + 1] = Item {
                    present: self.graph.and(a.present, b.present),
                    value: self.either(swaps, &a.value, &b.value)?,
                };
            }
        }
        Ok(items.into())
    }

    pub(super) fn distinct(&mut self, items: &[Item]) -> Lowered<Rc<[Item]>> {
        let first = |(place, item): (usize, &Item)| {
            let is_repeat = self.contains(&Sym::Items(items[..place].into()), &item.value)?;
            let is_new = self.graph.not(is_repeat);
            Ok(Item { present: self.graph.and(item.present, is_new), value: item.value.clone() })
        };
        items.iter().enumerate().map(first).collect()
    }

    pub(super) fn chunks(&mut self, list: &Sym, size: &Sym) -> Lowered<Sym> {
        let Some(size) = self.pinned(size) else { return unsupported("chunks of a size that depends on the state") };
        let Some(size) = usize::try_from(size).ok().filter(|&size| size > 0) else { return Ok(self.failure()) };
        let chunk = |items: &[Item]| Item { present: items[0].present, value: Sym::Items(items.into()) };
        Ok(Sym::Items(self.dense(list)?.chunks(size).map(chunk).collect()))
    }

    pub(super) fn convert(&mut self, value: Sym, from: &Type, to: &Type) -> Lowered<Sym> {
        if from.unify(to).is_some() || matches!(value, Sym::Void) {
            return Ok(value);
        }
        match (from.item(), to) {
            (Some(old), Type::List(new) | Type::Set(new)) => {
                let items = self.items(&value)?;
                let converted = items.iter().map(|item| {
                    let value = self.under(item.present, |this| this.convert(item.value.clone(), old, new))?;
                    Ok(Item { present: item.present, value })
                });
                converted.collect::<Lowered<_>>().map(if let Type::Set(_) = to { Sym::Bag } else { Sym::Items })
            }
            (Some(Type::List(old)), Type::Grid(Dims::Two, new)) if old.unify(new).is_some() => {
                self.grid_of_rows(&value)
            }
            _ => unsupported("this conversion of a value of the state"),
        }
    }

    fn grid_of_rows(&mut self, rows: &Sym) -> Lowered<Sym> {
        let rows = self.items(rows)?;
        let lists = rows.iter().map(|row| self.items(&row.value)).collect::<Lowered<Vec<_>>>()?;
        let width = lists.first().map_or(0, |row| row.len());
        if !is_whole(&rows) || !lists.iter().all(|row| is_whole(row) && row.len() == width) {
            return unsupported("a grid whose size depends on the state");
        }
        Ok(Sym::Grid(Shape::flat(rows.len() as u32, width as u32), Rc::new(Sym::Items(lists.concat().into()))))
    }

    /// The decimal digits of a number without its sign.
    pub(super) fn digits(&mut self, magnitude: Node) -> Sym {
        let most = self.graph.interval(magnitude).high.max(1);
        let digit = |power: u32| {
            let unit = self.graph.constant(10i64.pow(power));
            let leading = self.graph.binary(Kind::Div, magnitude, unit);
            let present = if power == 0 { Node::TRUE } else { self.graph.at_most(unit, magnitude) };
            Item { present, value: Sym::Scalar(self.graph.with(Kind::Rem, leading, 10)) }
        };
        Sym::Items((0..=most.ilog10()).rev().map(digit).collect())
    }

    /// The tiles of a grid as a list.
    pub(super) fn tiles(&mut self, grid: &Sym) -> Lowered<Sym> {
        match grid {
            Sym::Grid(_, tiles) => Ok(Sym::clone(tiles)),
            Sym::Known(Value::Grid(grid), varies) if grid.shape().area() <= MAX_ITEMS => {
                Ok(Sym::Known(Value::List(grid.iter().collect()), *varies))
            }
            Sym::Known(..) => unsupported("a grid this large as one value"),
            _ => Ok(Sym::Void),
        }
    }
}
