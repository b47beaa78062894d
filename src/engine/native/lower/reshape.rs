//! Makes lists, sets and grids from others, by writing their items out.

use std::rc::Rc;
use std::slice::from_ref;

use super::Lowering;
use super::lists::{MAX_ITEMS, TOO_LONG, flattened, is_whole, union};
use super::sym::{Element, Packed, Progression, Sym};
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Node, Opcode};
use crate::program::{Expr, Loop};
use crate::value::{Dims, List, Shape, Type, Value, sort};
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
            return unsupported(TOO_LONG);
        }
        let copy = |place| {
            let place = self.graph.constant(place);
            Element { present: self.graph.less(place, count), value: item.clone() }
        };
        Ok(Sym::Items((0..most).map(copy).collect()))
    }

    /// Lists whose lengths are known are written out, and any others stay as they are.
    pub(super) fn concatenated(&mut self, lists: [&Sym; 2]) -> Lowered<Sym> {
        let is_lazy = |list: &Sym| match list {
            Sym::Packed(packed) => self.graph.as_constant(packed.len).is_none(),
            Sym::Concatenation(_) | Sym::Stored { .. } => true,
            _ => self.most(list) > MAX_ITEMS / 2,
        };
        if !lists.into_iter().any(is_lazy) {
            return Ok(Sym::Items([self.items(lists[0])?, self.items(lists[1])?].concat().into()));
        }
        flattened(&lists.map(|list| if let Sym::Concatenation(parts) = list { parts } else { from_ref(list) }))
            .map(Sym::Concatenation)
    }

    pub(super) fn comprehension(
        &mut self,
        loops: &[Loop],
        condition: Option<&Expr>,
        item: &mut dyn FnMut(&mut Self) -> Lowered<Sym>,
    ) -> Lowered<Vec<Element>> {
        let mut items = Vec::new();
        self.write_out(item, loops, condition, Node::TRUE, &mut items)?;
        Ok(items)
    }

    fn write_out(
        &mut self,
        item: &mut dyn FnMut(&mut Self) -> Lowered<Sym>,
        loops: &[Loop],
        condition: Option<&Expr>,
        present: Node,
        into: &mut Vec<Element>,
    ) -> Lowered<()> {
        let Some((outer, inner)) = loops.split_first() else {
            let passes = self.passes(condition)?;
            let (present, value) = (self.graph.and(present, passes), self.under(passes, item)?);
            into.extend((present != Node::FALSE).then_some(Element { present, value }));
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
        // A window of one length slides over the list; a slice of the state, of a table or of a long range is a view;
        // any other slice marks the items that it takes.
        if let Some(span) = self.graph.as_constant(span).filter(|&span| span <= self.most(list).min(MAX_ITEMS) as i64) {
            let item = |place| {
                let index = self.graph.with(Opcode::Add, from, place);
                self.item_at(list, index)
            };
            return (0..span).map(item).collect::<Lowered<Vec<_>>>().map(Sym::list);
        }
        let span = self.graph.with(Opcode::Max, span, 0);
        let len = self.graph.with(Opcode::Min, span, self.most(list).try_into().unwrap_or(i64::MAX));
        match list {
            Sym::Packed(packed) => {
                let view = self.moved(&packed.view, &packed.item, from);
                return Ok(Sym::Packed(Rc::new(Packed { view, item: packed.item.clone(), len })));
            }
            Sym::Stored { column, start, .. } => {
                return Ok(Sym::Stored { column: column.clone(), start: self.graph.add(*start, from), len });
            }
            Sym::Progression(line) if self.most(list) > MAX_ITEMS => {
                return Ok(Sym::Progression(Rc::new(Progression { first: self.item_at(list, from)?, len, ..**line })));
            }
            Sym::Known(Value::List(List::Range { .. }), _) if self.most(list) > MAX_ITEMS => {
                return Ok(Sym::range(self.item_at(list, from)?, len));
            }
            _ => {}
        }
        let items = self.dense(list)?;
        let taken = items.iter().zip(0..).map(|(item, place)| {
            let place = self.graph.constant(place);
            let (has_begun, goes_on) = (self.graph.at_most(from, place), self.graph.less(place, to));
            item.with_presence(self.graph.and(has_begun, goes_on))
        });
        Ok(Sym::Items(taken.filter(|item| item.present != Node::FALSE).collect()))
    }

    pub(super) fn sorted(&mut self, items: &[Element]) -> Lowered<Rc<[Element]>> {
        self.sorted_by(items, &Sym::clone)
    }

    /// The items by rising key, stably. Unless all the keys are known, that takes a network that exchanges neighbours.
    pub(super) fn sorted_by(&mut self, items: &[Element], key: &dyn Fn(&Sym) -> Sym) -> Lowered<Rc<[Element]>> {
        const WORK_AN_EXCHANGE: usize = 8;
        let known = |(place, item): (usize, &Element)| {
            if let Sym::Known(key, _) = key(&item.value) { Some((key, place)) } else { None }
        };
        if let Some(mut keys) = items.iter().enumerate().map(known).collect::<Option<Vec<_>>>() {
            sort(&mut keys, self.rules.scope.budget)?;
            return Ok(keys.iter().map(|&(_, place)| items[place].clone()).collect());
        }
        let mut items = items.to_vec();
        for last in 1..items.len() {
            self.charge(last * WORK_AN_EXCHANGE)?;
            for place in (0..last).rev() {
                let (a, b) = (items[place].clone(), items[place + 1].clone());
                let is_less = self.less(&key(&b.value), &key(&a.value))?;
                let comes_first = self.graph.implies(a.present, is_less);
                let swaps = self.graph.and(b.present, comes_first);
                items[place] = Element {
                    present: self.graph.or(a.present, b.present),
                    value: self.either(swaps, &b.value, &a.value)?,
                };
                items[place + 1] = Element {
                    present: self.graph.and(a.present, b.present),
                    value: self.either(swaps, &a.value, &b.value)?,
                };
            }
        }
        Ok(items.into())
    }

    pub(super) fn distinct(&mut self, items: &[Element]) -> Lowered<Rc<[Element]>> {
        let known = items.iter().map(|item| if let Sym::Known(value, _) = &item.value { Some(value) } else { None });
        if let Some(values) = known.collect::<Option<Vec<_>>>() {
            let mut met = foldhash::HashMap::default();
            let first = |(item, value): (&Element, _)| {
                let was_met = met.entry(value).or_insert(Node::FALSE);
                let is_new = self.graph.not(*was_met);
                *was_met = self.graph.or(*was_met, item.present);
                item.with_presence(self.graph.and(item.present, is_new))
            };
            return Ok(items.iter().zip(values).map(first).collect());
        }
        let first = |(place, item): (usize, &Element)| {
            let is_repeat = self.contains(&Sym::Items(items[..place].into()), &item.value)?;
            Ok(item.with_presence(self.graph.unless(item.present, is_repeat)))
        };
        items.iter().enumerate().map(first).collect()
    }

    pub(super) fn chunks(&mut self, list: &Sym, size: &Sym) -> Lowered<Sym> {
        let Some(size) = self.pinned(size) else { return unsupported("chunks of a size that depends on the state") };
        let Some(size) = usize::try_from(size).ok().filter(|&size| size > 0) else { return Ok(self.failure()) };
        let chunk = |items: &[Element]| Element { present: items[0].present, value: Sym::Items(items.into()) };
        Ok(Sym::Items(self.dense(list)?.chunks(size).map(chunk).collect()))
    }

    pub(super) fn convert(&mut self, value: Sym, from: &Type, to: &Type) -> Lowered<Sym> {
        if from.unify(to).is_some() || matches!(value, Sym::Void) {
            return Ok(value);
        }
        match (from.item(), to) {
            (None, Type::Real) => {
                let int = self.scalar(&value);
                Ok(Sym::Scalar(self.graph.unary(Opcode::ToReal, int)))
            }
            (None, Type::Record(fields)) => {
                let Type::Record(old_fields) = from else { unreachable!("only a record becomes one") };
                let (items, types) = (self.items(&value)?, old_fields.iter().zip(fields.iter()));
                let converted = items
                    .iter()
                    .zip(types)
                    .map(|(item, ((_, old), (_, new)))| self.convert(item.value.clone(), old, new));
                converted.collect::<Lowered<Vec<_>>>().map(Sym::list)
            }
            (Some(old), Type::Set(new)) if old.unify(new).is_some() => union(&[&value]),
            (Some(old), Type::List(new) | Type::Set(new)) => {
                let items = self.items(&value)?;
                let converted = items.iter().map(|item| {
                    let value = self.under(item.present, |this| this.convert(item.value.clone(), old, new))?;
                    Ok(Element { present: item.present, value })
                });
                let list = Sym::Items(converted.collect::<Lowered<_>>()?);
                Ok(if let Type::Set(_) = to { Sym::Union([list].into()) } else { list })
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
            let leading = self.graph.binary(Opcode::Div, magnitude, unit);
            let present = if power == 0 { Node::TRUE } else { self.graph.at_most(unit, magnitude) };
            Element { present, value: Sym::Scalar(self.graph.with(Opcode::Rem, leading, 10)) }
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
