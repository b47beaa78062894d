//! Finds a value of the state among known ones: by arithmetic, in a table over their bounds, or by its hash.

use std::rc::Rc;
use std::sync::Arc;

use super::Lowering;
use super::column::Column;
use super::sym::Sym;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::form::size_class;
use crate::engine::native::ir::{Interval, Node, Opcode, real};
use crate::value::{List, Table, Value};

/// Up to this many values are compared one by one.
const FEW: usize = 3;
/// A table over the bounds of some values may have this many entries for each of them, and this many more.
const SPARSENESS: u64 = 64;
const SPARE_ENTRIES: u64 = 4096;
const MAX_ENTRIES: u64 = 1 << 24;
const HASH_MULTIPLIER: i64 = 0x2545_F491_4F6C_DD1D;

/// Gives the first place of each value of a list.
pub enum PlaceIndex {
    /// The bounds of each part, and one more than the place at each point of that box.
    Boxed { bounds: Vec<Interval>, places: Column },
    /// The distinct hashes in rising order, the last repeated up to a power of two, and their places.
    Hashed { hashes: Column, places: Column, count: usize },
}

/// An index, with the least value and the span of each part of its box.
pub type Indexed = (PlaceIndex, Vec<[Node; 2]>);

impl Lowering<'_> {
    /// The first place of a value in a known list, which means nothing unless it is found, and whether it is.
    pub(super) fn place_in(&mut self, list: &List, varies: bool, sought: &Sym) -> Lowered<(Node, Node)> {
        match (list, sought) {
            (_, Sym::Void) => Ok((Node::ZERO, Node::FALSE)),
            (_, Sym::Known(value, value_varies)) => {
                let (place, varies) = (list.position(value), varies | value_varies);
                Ok((self.size(place.unwrap_or(0), varies)?, self.ordinal(&Value::Bool(place.is_some()), varies)))
            }
            (List::Range { first, len }, _) => {
                let (first, len, sought) = (self.origin(*first, varies), self.size(*len, varies)?, self.scalar(sought));
                let place = self.graph.sub(sought, first);
                Ok((place, self.is_below(place, len)))
            }
            (List::Cells(shape), _) => {
                let (extents, cell) = (self.extents_of(*shape, varies)?, self.parts(sought));
                Ok((self.place_of(extents, cell), self.is_inside(extents, cell)))
            }
            _ if list.len() <= FEW && !varies || list.is_empty() => {
                let items = self.items(&Sym::known_list(list, varies))?;
                self.position(&Sym::Items(items), sought)
            }
            _ => {
                let (key, make) = ((Value::List(list.clone()), varies), |this: &mut Self| this.indexed(list, varies));
                let index = self.remembered(|memo| &mut memo.place_indexes, key, make)?;
                self.find(&index, &Sym::known_list(list, varies), sought)
            }
        }
    }

    /// The first of a range. Most start at 0 or 1 in every case.
    pub(super) fn origin(&mut self, first: i64, varies: bool) -> Node {
        self.number(first, varies && !Interval::FLAG.holds(first))
    }

    /// The values of a key in a known table, and whether it has any.
    pub(super) fn look_up(&mut self, table: &Arc<Table>, varies: bool, key: &Sym) -> Lowered<(Sym, Node)> {
        let (place, is_key) = self.place_in(table.keys(), varies, key)?;
        let column = self.cached_column((Value::Table(Arc::clone(table)), varies), &|this| {
            if let Some((starts, values)) = table.runs() {
                // Row 0 is the empty list of what is no key.
                let start = |row: usize| i64::from(starts[row.saturating_sub(1)]);
                let len = |row: usize| i64::from(starts[row]) - start(row);
                return Ok(Column::Uneven {
                    start: Box::new(this.numbers_column((0..starts.len()).map(start), varies)),
                    len: Box::new(this.numbers_column((0..starts.len()).map(len), varies)),
                    items: Arc::new(this.column_of_flat(values, varies)?),
                });
            }
            let lists = table.iter().map(|(_, values)| values);
            let lists: Vec<_> = std::iter::once(Vec::new().into()).chain(lists).map(Value::List).collect();
            this.column(&lists, varies)
        })?;
        let row = self.graph.add(place, Node::ONE);
        let row = self.graph.select(is_key, row, Node::ZERO);
        Ok((self.row(&column, row), is_key))
    }

    fn indexed(&mut self, list: &List, varies: bool) -> Lowered<Rc<Indexed>> {
        let index = self.cached((Value::List(list.clone()), varies), &|this| this.place_index(list, varies))?;
        let bounds = if let PlaceIndex::Boxed { bounds, .. } = &index { &bounds[..] } else { &[] };
        let side = |bound: &Interval| Ok([self.number(bound.low, varies), self.size(bound.count() as usize, varies)?]);
        let sides = bounds.iter().map(side).collect::<Lowered<_>>()?;
        Ok(Rc::new((index, sides)))
    }

    fn place_index(&mut self, list: &List, varies: bool) -> Lowered<PlaceIndex> {
        self.rules.scope.budget.reserve(list.len() * 32)?;
        if let Some(place_index) = self.boxed(list, varies)? {
            return Ok(place_index);
        }
        let mut hashed: Vec<_> = list.iter().map(|value| hash(&value)).zip(0..).collect();
        crate::value::sort(&mut hashed, self.rules.scope.budget)?;
        if hashed.windows(2).any(|pair| pair[0].0 == pair[1].0 && list.get(pair[0].1) != list.get(pair[1].1)) {
            return unsupported("a look-up among values with one hash");
        }
        hashed.dedup_by_key(|&mut (hash, _)| hash);
        let count = if varies { size_class(hashed.len()) } else { hashed.len().next_power_of_two() };
        hashed.resize(count, hashed[hashed.len() - 1]);
        let hashes = Column::Scalars(self.graph.table(hashed.iter().map(|&(hash, _)| hash), varies));
        let places = self.numbers_column(hashed.iter().map(|&(_, place)| place as i64), varies);
        Ok(PlaceIndex::Hashed { hashes, places, count })
    }

    /// `None` unless the values are scalars or cells that lie close together.
    fn boxed(&mut self, list: &List, varies: bool) -> Lowered<Option<PlaceIndex>> {
        let parts = |value: &Value| {
            if let Value::Cell(cell) = value { Some(cell.parts()) } else { Some([0, 0, value.ordinal()?]) }
        };
        let Some(points) = list.iter().map(|value| parts(&value)).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let along =
            |axis: usize| points.iter().map(|point| Interval::new(point[axis], point[axis])).reduce(Interval::hull);
        let bounds = [0, 1, 2].map(|axis| along(axis).unwrap_or(Interval::FLAG));
        let entries = bounds.iter().map(|bound| bound.count()).fold(1, u64::saturating_mul);
        if entries > (points.len() as u64 * SPARSENESS + SPARE_ENTRIES).min(MAX_ENTRIES) {
            return Ok(None);
        }
        self.rules.scope.budget.reserve(entries as usize * size_of::<i64>())?;
        let mut places = vec![0; entries as usize];
        for (place, point) in points.iter().enumerate().rev() {
            let parts = point.iter().zip(bounds);
            let entry = parts.fold(0, |entry, (part, bound)| entry * bound.count() + part.abs_diff(bound.low));
            places[entry as usize] = place as i64 + 1;
        }
        let bounds = bounds[if let Some(Value::Cell(_)) = list.get(0) { 0 } else { 2 }..].to_vec();
        Ok(Some(PlaceIndex::Boxed { bounds, places: self.numbers_column(places.into_iter(), varies) }))
    }

    fn find(&mut self, (place_index, sides): &Indexed, list: &Sym, sought: &Sym) -> Lowered<(Node, Node)> {
        match place_index {
            PlaceIndex::Boxed { places, .. } => {
                let (mut entry, mut is_found) = (Node::ZERO, Node::TRUE);
                for (part, &[least, span]) in self.numbers(sought).into_iter().zip(sides) {
                    let (above, scaled) = (self.graph.sub(part, least), self.graph.mul(entry, span));
                    let is_inside = self.is_below(above, span);
                    (entry, is_found) = (self.graph.add(scaled, above), self.graph.and(is_found, is_inside));
                }
                let following = self.number_in_row(places, entry);
                let is_filled = match places {
                    Column::Rising(1..) => Node::TRUE,
                    _ => self.graph.differs(following, Node::ZERO),
                };
                Ok((self.graph.sub(following, Node::ONE), self.graph.and(is_found, is_filled)))
            }
            PlaceIndex::Hashed { hashes, places, count } => {
                let (hash, mut row) = (self.hash(sought)?, Node::ZERO);
                for half in (0..count.ilog2()).rev().map(|power| 1 << power) {
                    let further = self.graph.with(Opcode::Add, row, half);
                    let theirs = self.number_in_row(hashes, further);
                    let is_beyond = self.graph.at_most(theirs, hash);
                    row = self.graph.select(is_beyond, further, row);
                }
                let place = self.number_in_row(places, row);
                let candidate = self.item_at(list, place)?;
                Ok((place, self.equal(&candidate, sought)?))
            }
        }
    }

    /// The same as the function `hash`.
    fn hash(&mut self, sym: &Sym) -> Lowered<Node> {
        if sym.is_scalar() {
            return Ok(self.scalar(sym));
        }
        let list = match sym {
            _ if sym.is_cell() => Sym::list(self.parts(sym).map(Sym::Scalar)),
            _ if sym.shape().is_some() => self.tiles(sym)?,
            _ => sym.clone(),
        };
        self.items(&list)?.iter().try_fold(Node::ONE, |hash, item| {
            let (own, rotated) = (self.hash(&item.value)?, self.graph.with(Opcode::RotateRight, hash, 29));
            let mixed = self.graph.add(rotated, own);
            let mixed = self.graph.with(Opcode::Mul, mixed, HASH_MULTIPLIER);
            Ok(self.graph.select(item.present, mixed, hash))
        })
    }
}

fn hash(value: &Value) -> i64 {
    let mix = |hash: i64, own: i64| hash.rotate_right(29).wrapping_add(own).wrapping_mul(HASH_MULTIPLIER);
    match value {
        Value::Cell(cell) => cell.parts().into_iter().fold(1, mix),
        // A list too long to be written out equals none that the code can build, so its start will do.
        Value::List(list) => list.iter().take(super::lists::MAX_ITEMS + 1).map(|item| hash(&item)).fold(1, mix),
        Value::Grid(grid) => grid.iter().map(|tile| hash(&tile)).fold(1, mix),
        _ => real::ordinal_of(value).unwrap_or(0),
    }
}
