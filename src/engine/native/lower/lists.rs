//! Reads a list of any kind: its length, one item, or all its items written out.

use std::rc::Rc;

use super::Lowering;
use super::fold::Tally;
use super::sym::{Item, Line, Sym};
use crate::engine::native::ir::{Kind, Node, low_bits};
use crate::engine::native::refusal::{Lowered, unsupported};
use crate::value::{List, Value};

/// The most items of a list that is written out.
pub const MAX_ITEMS: usize = 2048;

impl Lowering<'_> {
    pub(super) fn len(&mut self, list: &Sym) -> Lowered<Node> {
        Ok(match list {
            Sym::Known(Value::List(list), varies) => self.size(list.len(), *varies)?,
            Sym::Packed(_, _, len) => self.size(*len, false)?,
            Sym::Line(line) => line.len,
            Sym::Stored { len, .. } => *len,
            Sym::Set(_, masks) => {
                let counts: Vec<_> = masks.iter().map(|&mask| self.graph.unary(Kind::Popcount, mask)).collect();
                self.graph.join(Kind::Add, Node::ZERO, counts)
            }
            _ => {
                let items = self.items(list)?;
                self.graph.join(Kind::Add, Node::ZERO, items.iter().map(|item| item.present))
            }
        })
    }

    /// How many places a list has when it is written out.
    pub(super) fn most(&self, list: &Sym) -> usize {
        match list {
            Sym::Known(Value::List(list), _) => list.len(),
            Sym::Packed(_, _, len) => *len,
            Sym::Items(items) | Sym::Bag(items) => items.len(),
            Sym::Set(universe, _) => universe.members.len(),
            Sym::Line(line) => usize::try_from(self.graph.interval(line.len).high).unwrap_or(0),
            Sym::Stored { len, .. } => usize::try_from(self.graph.interval(*len).high).unwrap_or(0),
            _ => 0,
        }
    }

    pub(super) fn items(&mut self, list: &Sym) -> Lowered<Rc<[Item]>> {
        let most = self.most(list);
        if most > MAX_ITEMS {
            return unsupported("a list that may be this long");
        }
        self.charge(most)?;
        match list {
            Sym::Void => Ok(Rc::new([])),
            Sym::Items(items) => Ok(Rc::clone(items)),
            Sym::Bag(items) => self.sorted(items).and_then(|items| self.distinct(&items)),
            Sym::Known(Value::List(list), varies) => {
                // The items of a range or of a board are much the same from case to case.
                let varies = *varies && list.is_written_out();
                Ok(list.iter().map(|value| Item { present: Node::TRUE, value: Sym::Known(value, varies) }).collect())
            }
            Sym::Set(universe, masks) => {
                let members = self.items(&Sym::Known(Value::List(universe.members.clone()), universe.varies))?;
                let held = members.iter().enumerate().map(|(place, member)| Item {
                    present: self.graph.with(Kind::Bit, masks[place / 64], place as i64),
                    value: member.value.clone(),
                });
                Ok(held.collect())
            }
            Sym::Packed(..) | Sym::Line(_) | Sym::Stored { .. } => self.by_index(list),
            _ => unsupported("this value as a list"),
        }
    }

    /// The items, with those that are present moved to the front.
    pub(super) fn dense(&mut self, list: &Sym) -> Lowered<Rc<[Item]>> {
        let items = self.items(list)?;
        if !matches!(list, Sym::Items(_) | Sym::Bag(_) | Sym::Set(..)) || is_whole(&items) {
            return Ok(items);
        }
        self.by_index(&Sym::Items(items))
    }

    fn by_index(&mut self, list: &Sym) -> Lowered<Rc<[Item]>> {
        let (most, len) = (self.most(list), self.len(list)?);
        let item = |place| {
            let place = self.graph.constant(place as i64);
            Ok(Item { present: self.graph.less(place, len), value: self.item_at(list, place)? })
        };
        (0..most).map(item).collect()
    }

    /// The item at an index; anything, if that is out of range.
    pub(super) fn item_at(&mut self, list: &Sym, index: Node) -> Lowered<Sym> {
        match list {
            Sym::Known(Value::List(list), varies) => self.known_item(list, *varies, index),
            Sym::Packed(view, form, _) => self.packed_item(view, form, index),
            Sym::Line(line) => self.along(line, index),
            Sym::Stored { column, start, .. } => {
                let row = self.graph.add(*start, index);
                Ok(self.row(column, row))
            }
            _ => {
                let (items, mut before, mut found) = (self.items(list)?, Node::ZERO, Sym::Void);
                for item in items.iter() {
                    let is_its_turn = self.graph.same(before, index);
                    if is_its_turn != Node::FALSE {
                        // An absent item has the turn of the next, which then takes its place.
                        found = self.either(is_its_turn, &item.value, &found)?;
                    }
                    before = self.graph.add(before, item.present);
                }
                Ok(found)
            }
        }
    }

    pub(super) fn known_item(&mut self, list: &List, varies: bool, index: Node) -> Lowered<Sym> {
        if let Some(index) = self.graph.as_constant(index) {
            let item = usize::try_from(index).ok().and_then(|index| list.get(index));
            return Ok(item.map_or(Sym::Void, |item| Sym::Known(item, varies)));
        }
        Ok(match list {
            List::Range { first, .. } => {
                let first = self.origin(*first, varies);
                Sym::Scalar(self.graph.add(index, first))
            }
            List::Cells(shape) => {
                Sym::Cell(self.extents_of(*shape, varies).map(|extents| self.cell_at(extents, index))?)
            }
            List::Items(_) | List::Flat(_) => {
                self.column_of_list(list, varies).map(|column| self.row(&column, index))?
            }
        })
    }

    fn along(&mut self, line: &Line, index: Node) -> Lowered<Sym> {
        if !line.first.is_cell() {
            let first = self.scalar(&line.first);
            return Ok(Sym::Scalar(self.graph.add(first, index)));
        }
        let (first, way) = (self.parts(&line.first), line.step.map(|part| self.graph.mul(part, index)));
        self.stepped(first, way, line.wraps).map(Sym::Cell)
    }

    /// The first place of a value in a list, or the list's length; and whether it is there.
    pub(super) fn position(&mut self, list: &Sym, sought: &Sym) -> Lowered<(Node, Node)> {
        let (place, is_found) = match list {
            Sym::Known(Value::List(list), varies) => self.place_in(list, *varies, sought)?,
            Sym::Line(line) if line.first.is_scalar() => {
                let (sought, first) = (self.scalar(sought), self.scalar(&line.first));
                let place = self.graph.sub(sought, first);
                (place, self.is_below(place, line.len))
            }
            _ => return self.position_in_word(list, sought)?.map_or_else(|| self.position_by_scan(list, sought), Ok),
        };
        let len = self.len(list)?;
        Ok((self.graph.select(is_found, place, len), is_found))
    }

    fn position_by_scan(&mut self, list: &Sym, sought: &Sym) -> Lowered<(Node, Node)> {
        let tally = Tally::new(vec![Sym::Scalar(Node::ZERO)]);
        let tally = self.fold(list, Node::TRUE, tally, &mut |this, item, present, tally| {
            let is_same = this.equal(&item, sought)?;
            let is_hit = this.graph.and(present, is_same);
            let is_found = this.graph.or(tally.flag, is_hit);
            let (goes_on, before) = (this.graph.not(is_found), this.scalar(&tally.values[0]));
            let passed = this.graph.and(present, goes_on);
            Ok(Tally { flag: is_found, values: vec![Sym::Scalar(this.graph.add(before, passed))], ..tally })
        })?;
        Ok((self.scalar(&tally.values[0]), tally.flag))
    }

    /// Compares all the items at once, if they are atoms that lie in one word.
    fn position_in_word(&mut self, list: &Sym, sought: &Sym) -> Lowered<Option<(Node, Node)>> {
        let Sym::Packed(view, form, len @ 3..) = list else { return Ok(None) };
        let bits = form.atom_bits();
        let Some(word) = view.whole(*len).filter(|_| form.atoms() == 1 && (1..=64).contains(&(*len * bits as usize)))
        else {
            return Ok(None);
        };
        let (codes, is_inside) = self.encode(form, sought)?;
        let (graph, end) = (&mut self.graph, *len as u32 * bits);
        let ones = (low_bits(end) as u64 / low_bits(bits) as u64) as i64;
        let zeros = graph.matches(word, codes[0], ones, bits);
        let zeros = graph.select(is_inside, zeros, Node::ZERO);
        // A word of zeros ends in 64 of them, so a full one needs no stop.
        let stopped = graph.with(Kind::Or, zeros, 1i64.unbounded_shl(end));
        let bit = graph.unary(Kind::TrailingZeros, stopped);
        Ok(Some((graph.with(Kind::Div, bit, bits.into()), graph.differs(zeros, Node::ZERO))))
    }
}

pub fn is_whole(items: &[Item]) -> bool {
    items.iter().all(|item| item.present == Node::TRUE)
}
