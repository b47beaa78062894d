//! Sets as bit masks: from any list to the masks of a universe, set algebra, the first member, and `flood`.

use super::Lowering;
use super::fold::Accumulator;
use super::lists::union;
use super::sym::Sym;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Interval, Node, Opcode, Over, low_bits};
use crate::engine::native::universe::{MAX_MEMBERS, Universe};
use crate::program::Expr;
use crate::value::{Cell, List, Shape, Type, Value};
use crate::vocabulary::Operator;

/// From this many items on, the first is found by counting trailing zeros.
const MIN_MASKED_ITEMS: usize = 8;

impl Lowering<'_> {
    /// The masks of those items of a list that are of the universe, and whether all are.
    pub(super) fn masks(&mut self, universe: &Universe, set: &Sym) -> Lowered<(Vec<Node>, Node)> {
        match set {
            Sym::Set(same, masks) if same == universe => Ok((masks.to_vec(), Node::TRUE)),
            Sym::Known(Value::List(list), varies) if list.len() <= MAX_MEMBERS || list.is_written_out() => {
                Ok(self.known_masks(universe, list, varies | universe.varies))
            }
            Sym::Union(parts) | Sym::Concatenation(parts) => {
                parts.iter().try_fold((vec![Node::ZERO; universe.words()], Node::TRUE), |(all, are_inside), part| {
                    let (masks, is_inside) = self.masks(universe, part)?;
                    Ok((self.wordwise(Opcode::Or, &all, &masks), self.graph.and(are_inside, is_inside)))
                })
            }
            Sym::Set(..) | Sym::Items(_) => {
                let items = self.items(set)?;
                let (mut flags, mut others) = (vec![Node::FALSE; universe.room], Vec::new());
                for item in items.iter() {
                    if let Sym::Known(value, false) = &item.value
                        && let Some(place) = universe.members.position(value)
                    {
                        flags[place] = self.graph.or(flags[place], item.present);
                    } else {
                        others.push(item.clone());
                    }
                }
                let (packed, (masks, is_inside)) =
                    (self.packed_flags(&flags), self.masks_by_item(universe, &Sym::Items(others.into()))?);
                Ok((self.wordwise(Opcode::Or, &packed, &masks), is_inside))
            }
            _ => self.masks_by_item(universe, set),
        }
    }

    fn packed_flags(&mut self, flags: &[Node]) -> Vec<Node> {
        let words = flags.chunks(64).map(|flags| self.graph.pack(flags, 1));
        words.chain(flags.is_empty().then_some(Node::ZERO)).collect()
    }

    fn known_masks(&mut self, universe: &Universe, list: &List, varies: bool) -> (Vec<Node>, Node) {
        let (masks, is_inside) = universe.encode(list);
        let range = Interval::up_to(low_bits(universe.word_bits()));
        let mask =
            |mask: u64| if varies { self.graph.param(mask as i64, range) } else { self.graph.constant(mask as i64) };
        (masks.into_iter().map(mask).collect(), self.ordinal(&Value::Bool(is_inside), varies))
    }

    fn masks_by_item(&mut self, universe: &Universe, list: &Sym) -> Lowered<(Vec<Node>, Node)> {
        let acc = Accumulator::new(vec![Sym::Scalar(Node::ZERO); universe.words()]);
        let acc = self.fold(list, Node::TRUE, acc, &mut |this, member, present, mut acc| {
            let (place, is_found) = this.place_in(&universe.members, universe.varies, &member)?;
            let (fits, word) = (this.graph.implies(present, is_found), this.graph.with(Opcode::Shr, place, 6));
            let (misfits, counts) = (this.graph.not(fits), this.graph.and(present, is_found));
            let bit = this.graph.shl(counts, place);
            acc.flag = this.graph.or(acc.flag, misfits);
            for (index, mask) in (0..).zip(&mut acc.values) {
                let is_chosen =
                    if universe.words() == 1 { Node::TRUE } else { this.graph.with(Opcode::Eq, word, index) };
                let (old, added) = (this.scalar(mask), this.graph.select(is_chosen, bit, Node::ZERO));
                *mask = Sym::Scalar(this.graph.or(old, added));
            }
            Ok(acc)
        })?;
        Ok((acc.values.iter().map(|mask| self.scalar(mask)).collect(), self.graph.not(acc.flag)))
    }

    fn wordwise(&mut self, opcode: Opcode, ours: &[Node], theirs: &[Node]) -> Vec<Node> {
        ours.iter().zip(theirs).map(|(&a, &b)| self.graph.binary(opcode, a, b)).collect()
    }

    /// A list as masks of a universe, if it is proved to hold nothing else.
    fn within(&mut self, universe: Option<&Universe>, list: &Sym) -> Lowered<Option<Sym>> {
        let Some(universe) = universe else { return Ok(None) };
        if let Sym::Known(Value::List(known), _) = list {
            // Which form the set takes shapes the routine, so this case's answer holds for all that share the code.
            if known.len() > MAX_MEMBERS || !universe.encode(known).1 {
                return Ok(None);
            }
            return self.masks(universe, list).map(|(masks, _)| Some(Sym::Set(universe.clone(), masks.into())));
        }
        self.if_pure(|this| {
            let (masks, is_inside) = this.masks(universe, list)?;
            Ok((this.simplified(is_inside) == Node::TRUE).then(|| Sym::Set(universe.clone(), masks.into())))
        })
    }

    /// A known list as a universe of its own, all of which it holds.
    fn as_own_universe(&mut self, list: &Sym) -> Lowered<Option<Sym>> {
        let Sym::Known(value @ Value::List(known), varies) = list else { return Ok(None) };
        if known.len() > MAX_MEMBERS {
            return Ok(None);
        }
        let make = |_: &mut Self| Universe::new(known.clone(), *varies);
        let universe = self.remembered(|memo| &mut memo.universes, (value.clone(), *varies), make)?;
        let (masks, _) = self.known_masks(&universe, known, *varies);
        Ok(Some(Sym::Set(universe, masks.into())))
    }

    pub(super) fn set_algebra(&mut self, operator: Operator, left: &Sym, right: &Sym) -> Lowered<Sym> {
        if matches!(left, Sym::Void) || matches!(right, Sym::Void) {
            return Ok(Sym::Void);
        }
        let opcode = match operator {
            Operator::BitOr => Opcode::Or,
            Operator::BitAnd => Opcode::And,
            _ => Opcode::AndNot,
        };
        let is_better = |a: &Sym, b: &Sym| match (a, b) {
            (_, Sym::Set(..)) => false,
            (Sym::Set(..), _) => true,
            _ => matches!(a, Sym::Known(..)),
        };
        let (left, right) =
            if opcode != Opcode::AndNot && is_better(right, left) { (right, left) } else { (left, right) };
        let base = match left {
            Sym::Set(..) => Some(left.clone()),
            _ => self.within(right.universe().or(left.universe()), left)?,
        };
        if opcode == Opcode::Or {
            return Ok(match (&base, self.within(base.as_ref().and_then(Sym::universe), right)?) {
                (Some(Sym::Set(universe, ours)), Some(Sym::Set(_, theirs))) => {
                    Sym::Set(universe.clone(), self.wordwise(opcode, ours, &theirs).into())
                }
                _ => union(&[left, right])?,
            });
        }
        if let Some(Sym::Set(universe, ours)) =
            base.map_or_else(|| self.as_own_universe(left), |base| Ok(Some(base)))?
        {
            let (theirs, _) = self.masks(&universe, right)?;
            return Ok(Sym::Set(universe, self.wordwise(opcode, &ours, &theirs).into()));
        }
        let items = self.unordered_items(left)?;
        let kept = items.iter().map(|item| {
            let is_shared = self.contains(right, &item.value)?;
            let stays = if opcode == Opcode::And { is_shared } else { self.graph.not(is_shared) };
            Ok(item.with_presence(self.graph.and(item.present, stays)))
        });
        Ok(Sym::Union([Sym::Items(kept.collect::<Lowered<_>>()?)].into()))
    }

    /// A list whose items are all known but for their presence: those items, whether they vary, and masks of which are
    /// there.
    pub(super) fn as_masks(&mut self, list: &Sym) -> Lowered<Option<(List, bool, Vec<Node>)>> {
        let items = match list {
            Sym::Set(universe, masks) => return Ok(Some((universe.members.clone(), universe.varies, masks.to_vec()))),
            Sym::Items(items) => items.clone(),
            Sym::Union(_) if self.unordered_items(list)?.iter().all(|item| matches!(item.value, Sym::Known(..))) => {
                self.items(list)?
            }
            _ => return Ok(None),
        };
        let mut varies = false;
        let known = items.iter().map(|item| {
            let Sym::Known(value, own_varies) = &item.value else { return None };
            varies |= own_varies;
            (item.value.is_scalar() || item.value.is_cell()).then(|| value.clone())
        });
        let values = known.collect::<Option<List>>().filter(|values| values.len() >= MIN_MASKED_ITEMS);
        let flags: Vec<_> = items.iter().map(|item| item.present).collect();
        Ok(values.map(|values| (values, varies, self.packed_flags(&flags))))
    }

    /// The first item of a list that can be taken as masks. `None` for any other.
    pub(super) fn first_present(&mut self, list: &Expr) -> Lowered<Option<Sym>> {
        let found = self.if_pure(|this| this.expr(list).and_then(|list| this.as_masks(&list)))?;
        let Some((values, varies, masks)) = found else { return Ok(None) };
        let (mut place, mut all) = (None, Node::ZERO);
        for (word, &mask) in masks.iter().enumerate().rev() {
            let (zeros, is_filled) =
                (self.graph.unary(Opcode::TrailingZeros, mask), self.graph.differs(mask, Node::ZERO));
            let own = self.graph.with(Opcode::Add, zeros, 64 * word as i64);
            place = Some(place.map_or(own, |later| self.graph.select(is_filled, own, later)));
            all = self.graph.or(all, mask);
        }
        let is_empty = self.graph.same(all, Node::ZERO);
        self.fault_if(is_empty);
        self.known_item(&values, varies, place.unwrap_or(Node::ZERO)).map(Some)
    }

    /// A bitboard flood fill: each round shifts the cells reached by every offset, until none is added.
    pub(super) fn flood(&mut self, [from, offsets, open]: [&Sym; 3], result: &Type) -> Lowered<Sym> {
        let Sym::Known(Value::List(offsets), _) = offsets else {
            return unsupported("a `flood` whose offsets depend on the state");
        };
        let (universe, shape) = self.universe_of_cells([from, open])?;
        if result.item() != Some(&Type::Cell(shape.dims)) {
            return unsupported("a `flood` in other dimensions than the board's");
        }
        let from = if from.is_cell() { Sym::list([from.clone()]) } else { from.clone() };
        let ((reached, is_from_inside), (open, is_open_inside)) =
            (self.masks(&universe, &from)?, self.masks(&universe, open)?);
        let is_inside = self.graph.and(is_from_inside, is_open_inside);
        self.assume(is_inside, "a `flood` that may leave the board")?;
        self.charge(offsets.len().saturating_mul(universe.words() * 8))?;
        let steps: Vec<_> = offsets.iter().filter_map(|offset| landings(&universe, shape, offset.cell())).collect();
        let acc = Accumulator::new(vec![Sym::Set(universe.clone(), reached.into())]).stopping();
        let endless = self.graph.constant(i64::MAX);
        let mut acc = self.repeat(Over::Count(endless), acc, &mut |this, _, acc| {
            let (mut reached, _) = this.masks(&universe, &acc.values[0])?;
            for (distance, landings) in &steps {
                let moved = this.shifted(&reached, *distance);
                for (((word, moved), &open), &landings) in reached.iter_mut().zip(moved).zip(&open).zip(landings) {
                    let allowed = this.graph.with(Opcode::And, open, landings as i64);
                    let added = this.graph.and(moved, allowed);
                    *word = this.graph.or(*word, added);
                }
            }
            let reached = Sym::Set(universe.clone(), reached.into());
            Ok(Accumulator { flag: this.equal(&reached, &acc.values[0])?, values: vec![reached], ..acc })
        })?;
        Ok(acc.values.swap_remove(0))
    }

    /// All the cells of a grid: as one of these sets has them, or else those of the board.
    fn universe_of_cells(&mut self, sets: [&Sym; 2]) -> Lowered<(Universe, Shape)> {
        for universe in sets.into_iter().filter_map(Sym::universe) {
            if let List::Cells(shape) = universe.members {
                return Ok((universe.clone(), shape));
            }
        }
        let board = self.rules.scope.program.board.is_some().then(|| self.board()).transpose()?;
        let Some(Sym::Known(Value::Grid(board), varies)) = board else { return unsupported("a `flood` with no board") };
        Ok((Universe::new(List::Cells(board.shape()), varies)?, board.shape()))
    }

    /// A number of several words, moved up by so many bits, or down.
    fn shifted(&mut self, words: &[Node], distance: i64) -> Vec<Node> {
        let (whole, bits) = (distance.div_euclid(64), distance.rem_euclid(64));
        let at =
            |place: i64| usize::try_from(place).ok().and_then(|place| words.get(place)).copied().unwrap_or(Node::ZERO);
        let word = |place| {
            let high = self.graph.with(Opcode::Shl, at(place - whole), bits);
            let low =
                if bits == 0 { Node::ZERO } else { self.graph.with(Opcode::Shr, at(place - whole - 1), 64 - bits) };
            self.graph.or(high, low)
        };
        (0..words.len() as i64).map(word).collect()
    }
}

/// How far an offset moves a cell in reading order, and the masks of the cells on which it can land. `None` if none.
fn landings(universe: &Universe, shape: Shape, offset: Cell) -> Option<(i64, Vec<u64>)> {
    let (mut distance, mut masks) = (None, vec![0; universe.words()]);
    for (from, cell) in shape.cells().enumerate() {
        if let Some(to) = cell.zip(offset, i64::checked_add).and_then(|cell| shape.index(cell)) {
            distance = Some(to as i64 - from as i64);
            masks[to / 64] |= 1 << (to % 64);
        }
    }
    Some((distance?, masks))
}
