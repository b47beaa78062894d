//! Reads a list of any kind: its length, one item, or all its items written out.

use std::rc::Rc;

use super::Lowering;
use super::fold::Accumulator;
use super::sym::{Element, Progression, Sym};
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::form::Form;
use crate::engine::native::ir::{Node, Opcode, low_bits};
use crate::value::{List, Value};

/// The most items of a list that is written out.
pub const MAX_ITEMS: usize = 2048;
pub const TOO_LONG: &str = "a list that may be this long";

impl Lowering<'_> {
    pub(super) fn len(&mut self, list: &Sym) -> Lowered<Node> {
        Ok(match list {
            Sym::Known(Value::List(list), varies) => self.size(list.len(), *varies)?,
            Sym::Packed(packed) => packed.len,
            Sym::Concatenation(parts) => {
                let lens = parts.iter().map(|part| self.len(part)).collect::<Lowered<Vec<_>>>()?;
                self.graph.join(Opcode::Add, Node::ZERO, lens)
            }
            Sym::Progression(line) => line.len,
            Sym::Stored { len, .. } => *len,
            Sym::Set(_, masks) => {
                let counts: Vec<_> = masks.iter().map(|&mask| self.graph.unary(Opcode::Popcount, mask)).collect();
                self.graph.join(Opcode::Add, Node::ZERO, counts)
            }
            _ => {
                // A union need not be sorted to be counted.
                let items = self.unordered_items(list)?;
                let items = if let Sym::Union(_) = list { self.distinct(&items)? } else { items };
                self.graph.join(Opcode::Add, Node::ZERO, items.iter().map(|item| item.present))
            }
        })
    }

    /// How many places a list has when it is written out.
    pub(super) fn most(&self, list: &Sym) -> usize {
        match list {
            Sym::Known(Value::List(list), _) => list.len(),
            Sym::Packed(packed) => usize::try_from(self.graph.interval(packed.len).high).unwrap_or(0),
            Sym::Items(items) => items.len(),
            Sym::Union(parts) | Sym::Concatenation(parts) => {
                parts.iter().map(|part| self.most(part)).fold(0, usize::saturating_add)
            }
            Sym::Set(universe, _) => universe.members.len(),
            Sym::Progression(line) => usize::try_from(self.graph.interval(line.len).high).unwrap_or(0),
            Sym::Stored { len, .. } => usize::try_from(self.graph.interval(*len).high).unwrap_or(0),
            _ => 0,
        }
    }

    pub(super) fn items(&mut self, list: &Sym) -> Lowered<Rc<[Element]>> {
        let most = self.most(list);
        if most > MAX_ITEMS {
            return unsupported(TOO_LONG);
        }
        self.charge(most)?;
        match list {
            Sym::Void => Ok(Rc::new([])),
            Sym::Items(items) => Ok(Rc::clone(items)),
            Sym::Union(_) => {
                let items = self.unordered_items(list).and_then(|items| self.sorted(&items))?;
                self.distinct(&items)
            }
            Sym::Concatenation(parts) => self.items_of_all(parts),
            Sym::Known(Value::List(list), varies) => {
                // The items of a range or of a board are much the same from case to case.
                let varies = *varies && list.is_written_out();
                Ok(list.iter().map(|value| Element { present: Node::TRUE, value: Sym::Known(value, varies) }).collect())
            }
            Sym::Set(universe, masks) => {
                let members = self.items(&Sym::known_list(&universe.members, universe.varies))?;
                let held = |(place, member): (usize, &Element)| {
                    member.with_presence(self.graph.with(Opcode::Bit, masks[place / 64], place as i64))
                };
                Ok(members.iter().enumerate().map(held).collect())
            }
            Sym::Packed(..) | Sym::Progression(_) | Sym::Stored { .. } => self.by_index(list, most),
            _ => unsupported("this value as a list"),
        }
    }

    /// The items of a set in any order, perhaps with repeats.
    pub(super) fn unordered_items(&mut self, list: &Sym) -> Lowered<Rc<[Element]>> {
        if let Sym::Union(parts) = list { self.items_of_all(parts) } else { self.items(list) }
    }

    fn items_of_all(&mut self, lists: &[Sym]) -> Lowered<Rc<[Element]>> {
        Ok(lists.iter().map(|list| self.items(list)).collect::<Lowered<Vec<_>>>()?.concat().into())
    }

    /// The items, with those that are present moved to the front.
    pub(super) fn dense(&mut self, list: &Sym) -> Lowered<Rc<[Element]>> {
        self.prefix(list, usize::MAX)
    }

    /// The first places of `dense`, at most `count` of them.
    pub(super) fn prefix(&mut self, list: &Sym, count: usize) -> Lowered<Rc<[Element]>> {
        let count = count.min(self.most(list));
        match list {
            _ if count > MAX_ITEMS => unsupported(TOO_LONG),
            Sym::Items(_) | Sym::Union(_) | Sym::Set(..) => match self.items(list)? {
                items if is_whole(&items) => Ok(items.iter().take(count).cloned().collect()),
                items => self.by_index(&Sym::Items(items), count),
            },
            Sym::Known(..) | Sym::Void if count == self.most(list) => self.items(list),
            _ => self.by_index(list, count),
        }
    }

    fn by_index(&mut self, list: &Sym, count: usize) -> Lowered<Rc<[Element]>> {
        let len = self.len(list)?;
        let item = |place| {
            let place = self.graph.constant(place as i64);
            Ok(Element { present: self.graph.less(place, len), value: self.item_at(list, place)? })
        };
        (0..count).map(item).collect()
    }

    /// The item at an index; anything, if that is out of range.
    pub(super) fn item_at(&mut self, list: &Sym, index: Node) -> Lowered<Sym> {
        match list {
            Sym::Known(Value::List(list), varies) => self.known_item(list, *varies, index),
            Sym::Packed(packed) => {
                let view = self.moved(&packed.view, &packed.item, index);
                self.read(&view, &packed.item)
            }
            Sym::Concatenation(parts) => {
                let (mut found, mut place) = (Sym::Void, index);
                for part in parts.iter() {
                    let (has_begun, len) = (self.graph.at_most(Node::ZERO, place), self.len(part)?);
                    if has_begun != Node::FALSE && self.graph.less(place, len) != Node::FALSE {
                        let item = self.item_at(part, place)?;
                        found = self.either(has_begun, &item, &found)?;
                    }
                    place = self.graph.sub(place, len);
                }
                Ok(found)
            }
            Sym::Progression(line) => self.along(line, index),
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

    fn along(&mut self, line: &Progression, index: Node) -> Lowered<Sym> {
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
            Sym::Progression(line) if line.first.is_scalar() => {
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
        let acc = Accumulator::new(vec![Sym::Scalar(Node::ZERO)]);
        let acc = self.fold(list, Node::TRUE, acc, &mut |this, item, present, acc| {
            let is_same = this.equal(&item, sought)?;
            let is_hit = this.graph.and(present, is_same);
            let is_found = this.graph.or(acc.flag, is_hit);
            let (passed, before) = (this.graph.unless(present, is_found), this.scalar(&acc.values[0]));
            Ok(Accumulator { flag: is_found, values: vec![Sym::Scalar(this.graph.add(before, passed))], ..acc })
        })?;
        Ok((self.scalar(&acc.values[0]), acc.flag))
    }

    /// Compares all the items at once, if they are atoms that lie in one word.
    fn position_in_word(&mut self, list: &Sym, sought: &Sym) -> Lowered<Option<(Node, Node)>> {
        let Sym::Packed(packed) = list else { return Ok(None) };
        let (Form::Atom(codec), Some(len @ 3..)) = (&*packed.item, self.graph.as_constant(packed.len)) else {
            return Ok(None);
        };
        let bits = codec.bits();
        let Some(word) = packed.view[0].whole(len as usize).filter(|_| bits > 0) else { return Ok(None) };
        let (codes, is_inside) = self.encode(&packed.item, sought)?;
        let (graph, end) = (&mut self.graph, len as u32 * bits);
        let ones = (low_bits(end) as u64 / low_bits(bits) as u64) as i64;
        let zeros = graph.matches(word, codes[0][0], ones, bits);
        let zeros = graph.select(is_inside, zeros, Node::ZERO);
        // A word of zeros ends in 64 of them, so a full one needs no stop.
        let stopped = graph.with(Opcode::Or, zeros, 1i64.unbounded_shl(end));
        let bit = graph.unary(Opcode::TrailingZeros, stopped);
        Ok(Some((graph.with(Opcode::Div, bit, bits.into()), graph.differs(zeros, Node::ZERO))))
    }
}

/// The set of the items of some lists.
pub fn union(lists: &[&Sym]) -> Lowered<Sym> {
    let parts = lists.iter().map(|&list| if let Sym::Union(parts) = list { parts } else { std::slice::from_ref(list) });
    flattened(&parts.collect::<Vec<_>>()).map(Sym::Union)
}

/// The parts of a union or a concatenation. They are limited, since joining a list to itself doubles them.
pub fn flattened(parts: &[&[Sym]]) -> Lowered<Rc<[Sym]>> {
    let parts = parts.concat();
    if parts.len() > MAX_ITEMS { unsupported("a list that is joined from this many") } else { Ok(parts.into()) }
}

pub fn is_whole(items: &[Element]) -> bool {
    items.iter().all(|item| item.present == Node::TRUE)
}
