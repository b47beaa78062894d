//! From values to the codes of a domain, and back.

use super::Lowering;
use super::fold::Tally;
use super::sym::Sym;
use crate::engine::native::form::{Codec, Form, Universe};
use crate::engine::native::ir::{Interval, Kind, Node, low_bits};
use crate::engine::native::refusal::Lowered;
use crate::value::Value;

impl Lowering<'_> {
    pub(super) fn decode(&mut self, codec: &Codec, code: Node) -> Lowered<Sym> {
        match codec {
            Codec::Int(range) => Ok(Sym::Scalar(self.graph.with(Kind::Add, code, range.base()))),
            Codec::Listed(values, varies) => self.known_item(values, *varies, code),
            &Codec::Board(_, [layers, rows, cols], _) => {
                Ok(Sym::Cell([(rows + cols, layers), (cols, rows), (0, cols)].map(|(shift, bits)| {
                    let shift = self.graph.constant(shift.into());
                    self.bits_of(code, shift, bits)
                })))
            }
        }
    }

    /// The atoms of a value, which mean nothing unless it is in the domain, and whether it is.
    pub(super) fn encode(&mut self, form: &Form, value: &Sym) -> Lowered<(Vec<Node>, Node)> {
        let outside = || Ok((vec![Node::ZERO; form.atoms()], Node::FALSE));
        let (code, is_inside) = match form {
            _ if matches!(value, Sym::Void) => return outside(),
            Form::Atom(Codec::Int(range)) => {
                let value = self.scalar(value);
                (self.graph.with(Kind::Sub, value, range.base()), Node::TRUE)
            }
            Form::Atom(Codec::Listed(values, varies)) => self.place_in(values, *varies, value)?,
            Form::Atom(Codec::Board(shape, bits, varies)) => {
                let (extents, cell) = (self.extents_of(*shape, *varies)?, self.parts(value));
                let strides = bits.map(|bits| self.graph.constant(1 << bits));
                (self.place_of(strides, cell), self.is_inside(extents, cell))
            }
            Form::Plane(_) => return Ok((self.parts(value)[3 - form.atoms()..].into(), Node::TRUE)),
            Form::Set(universe) => return self.masks(universe, value),
            Form::List(item, len) => return self.encode_items(item, *len, value),
            Form::Grid(tile, shape) if value.shape() == Some(*shape) => {
                return self.tiles(value).and_then(|tiles| self.encode_items(tile, shape.area(), &tiles));
            }
            Form::Grid(..) => return outside(),
        };
        Ok((vec![code], is_inside))
    }

    fn encode_items(&mut self, form: &Form, len: usize, list: &Sym) -> Lowered<(Vec<Node>, Node)> {
        let own_len = self.len(list)?;
        let (mut codes, mut is_inside) = (Vec::new(), self.graph.with(Kind::Eq, own_len, len as i64));
        if is_inside != Node::FALSE {
            for item in self.dense(list)?.iter().take(len) {
                let (more, fits) = self.encode(form, &item.value)?;
                codes.extend(more);
                is_inside = self.graph.and(is_inside, fits);
            }
        }
        codes.resize(len * form.atoms(), Node::ZERO);
        Ok((codes, is_inside))
    }

    /// The masks of a set, and whether all its members are of the universe.
    pub(super) fn masks(&mut self, universe: &Universe, set: &Sym) -> Lowered<(Vec<Node>, Node)> {
        let form = Form::Set(universe.clone());
        let list = match set {
            Sym::Set(same, masks) if same == universe => return Ok((masks.to_vec(), Node::TRUE)),
            Sym::Known(value, varies) => {
                let (mut masks, varies) = (Vec::new(), varies | universe.varies);
                let is_inside = Value::Bool(form.encode(value, &mut masks).is_some());
                let range = Interval::up_to(low_bits(form.atom_bits()));
                let mut mask = |mask: u64| {
                    if varies { self.graph.param(mask as i64, range) } else { self.graph.constant(mask as i64) }
                };
                return Ok((masks.into_iter().map(&mut mask).collect(), self.ordinal(&is_inside, varies)));
            }
            Sym::Bag(items) => &Sym::Items(items.clone()),
            _ => set,
        };
        let tally = Tally::new(vec![Sym::Scalar(Node::ZERO); form.atoms()]);
        let tally = self.fold(list, Node::TRUE, tally, &mut |this, member, present, mut tally| {
            let (place, is_found) = this.place_in(&universe.members, universe.varies, &member)?;
            let (fits, word) = (this.graph.implies(present, is_found), this.graph.with(Kind::Shr, place, 6));
            let (misfits, bit) = (this.graph.not(fits), this.graph.shl(present, place));
            tally.flag = this.graph.or(tally.flag, misfits);
            for (index, mask) in (0..).zip(&mut tally.values) {
                let is_chosen = if form.atoms() == 1 { Node::TRUE } else { this.graph.with(Kind::Eq, word, index) };
                let (old, added) = (this.scalar(mask), this.graph.select(is_chosen, bit, Node::ZERO));
                *mask = Sym::Scalar(this.graph.or(old, added));
            }
            Ok(tally)
        })?;
        Ok((tally.values.iter().map(|mask| self.scalar(mask)).collect(), self.graph.not(tally.flag)))
    }
}
