//! From values to the codes of a domain, and back.

use super::Lowering;
use super::sym::Sym;
use crate::engine::native::error::Lowered;
use crate::engine::native::form::{Codec, Form, plane_atoms};
use crate::engine::native::ir::{Node, Opcode};

/// The atoms of a value, strand by strand.
pub type Codes = Vec<Vec<Node>>;

impl Lowering<'_> {
    pub(super) fn decode(&mut self, codec: &Codec, code: Node) -> Lowered<Sym> {
        match codec {
            Codec::Int(range) => Ok(Sym::Scalar(self.graph.with(Opcode::Add, code, range.base()))),
            Codec::Char => Ok(Sym::Scalar(code)),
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
    pub(super) fn encode(&mut self, form: &Form, value: &Sym) -> Lowered<(Codes, Node)> {
        let outside = || Ok((zeros(form, 1), Node::FALSE));
        let (code, is_inside) = match form {
            _ if matches!(value, Sym::Void) => return outside(),
            Form::Atom(Codec::Int(range)) => {
                let value = self.scalar(value);
                (self.graph.with(Opcode::Sub, value, range.base()), Node::TRUE)
            }
            Form::Atom(Codec::Char) => (self.scalar(value), Node::TRUE),
            Form::Atom(Codec::Listed(values, varies)) => self.place_in(values, *varies, value)?,
            Form::Atom(Codec::Board(shape, bits, varies)) => {
                let (extents, cell) = (self.extents_of(*shape, *varies)?, self.parts(value));
                let strides = bits.map(|bits| self.graph.constant(1 << bits));
                (self.place_of(strides, cell), self.is_inside(extents, cell))
            }
            Form::Plane(dims) => return Ok((vec![self.parts(value)[3 - plane_atoms(*dims)..].into()], Node::TRUE)),
            Form::Set(universe) => {
                return self.masks(universe, value).map(|(masks, is_inside)| (vec![masks], is_inside));
            }
            Form::Record(fields) => {
                let (mut codes, mut are_inside) = (Vec::new(), Node::TRUE);
                for (field, item) in fields.iter().zip(self.items(value)?.iter()) {
                    let (own, is_inside) = self.encode(field, &item.value)?;
                    codes.extend(own);
                    are_inside = self.graph.and(are_inside, is_inside);
                }
                return Ok((codes, are_inside));
            }
            Form::Varying(item, lens) => {
                let (len, (codes, are_inside)) = (self.len(value)?, self.spliced(item, *lens.end(), value)?);
                let fits = match lens.is_empty() {
                    true => Node::FALSE,
                    false => self.is_between(len, *lens.start() as i64, *lens.end() as i64),
                };
                return Ok(([vec![vec![len]], codes].concat(), self.graph.and(fits, are_inside)));
            }
            Form::List(item, len) => return self.encode_items(item, *len, value),
            Form::Grid(tile, shape) if value.shape() == Some(*shape) => {
                return self.tiles(value).and_then(|tiles| self.encode_items(tile, shape.area(), &tiles));
            }
            Form::Grid(..) => return outside(),
        };
        Ok((vec![vec![code]], is_inside))
    }

    fn encode_items(&mut self, form: &Form, len: usize, list: &Sym) -> Lowered<(Codes, Node)> {
        let own_len = self.len(list)?;
        let fits = self.graph.with(Opcode::Eq, own_len, len as i64);
        let (codes, are_inside) = match list {
            _ if fits == Node::FALSE => (zeros(form, len), fits),
            Sym::Packed(_) | Sym::Concatenation(_) => self.spliced(form, len, list)?,
            _ => self.encode_each(form, len, list, false)?,
        };
        Ok((codes, self.graph.and(fits, are_inside)))
    }

    /// The first `room` items, one by one. If the list `may_be_shorter`, those past its end are zeros.
    pub(super) fn encode_each(
        &mut self,
        form: &Form,
        room: usize,
        list: &Sym,
        may_be_shorter: bool,
    ) -> Lowered<(Codes, Node)> {
        let (mut codes, mut are_inside) = (zeros(form, 0), Node::TRUE);
        for item in self.prefix(list, room)?.iter() {
            let present = if may_be_shorter { item.present } else { Node::TRUE };
            let (own, fits) = self.under(item.present, |this| this.encode(form, &item.value))?;
            for (codes, own) in codes.iter_mut().zip(own) {
                codes.extend(own.into_iter().map(|code| self.graph.select(present, code, Node::ZERO)));
            }
            let fits = self.graph.implies(present, fits);
            are_inside = self.graph.and(are_inside, fits);
        }
        codes.iter_mut().zip(form.strands()).for_each(|(codes, strand)| codes.resize(room * strand.atoms, Node::ZERO));
        Ok((codes, are_inside))
    }
}

fn zeros(form: &Form, count: usize) -> Codes {
    form.strands().iter().map(|strand| vec![Node::ZERO; count * strand.atoms]).collect()
}
