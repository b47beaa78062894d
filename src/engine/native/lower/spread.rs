//! Spreads a value over the row of numbers that a `Schema` describes, and makes a value of new loop variables.

use std::rc::Rc;

use super::Lowering;
use super::lists::is_whole;
use super::sym::{Element, OUTSIDE_UNIVERSE, Sym};
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Interval, Node, Opcode, low_bits};
use crate::engine::native::schema::Schema;

impl Lowering<'_> {
    pub(super) fn schema_of(&mut self, value: &Sym) -> Lowered<Schema> {
        if let Some(universe) = value.universe() {
            return Ok(Schema::Set(universe.clone()));
        }
        Ok(match value {
            Sym::Void => Schema::Void,
            _ if value.is_scalar() => Schema::Scalar,
            _ if value.is_cell() => Schema::Cell { has_layer: self.parts(value)[0] != Node::ZERO },
            _ => match value.shape() {
                Some(shape) => {
                    Schema::Grid(shape, Box::new(self.tiles(value).and_then(|tiles| self.schema_of(&tiles))?))
                }
                None => {
                    let items = self.items(value)?;
                    let schemas = items.iter().map(|item| self.schema_of(&item.value)).collect::<Lowered<Vec<_>>>()?;
                    if is_whole(&items) {
                        return Ok(Schema::Fixed(schemas));
                    }
                    let item = schemas.iter().fold(Schema::Void, |all, item| all.join(item, true));
                    Schema::Sparse(Box::new(item), items.len())
                }
            },
        })
    }

    /// The schema must be the value's own, or joined with it. The value is assumed to fit it.
    pub(super) fn spread(&mut self, value: &Sym, schema: &Schema, into: &mut Vec<Node>) -> Lowered<()> {
        match schema {
            _ if matches!(value, Sym::Void) => into.resize(into.len() + schema.width(), Node::ZERO),
            Schema::Void => {}
            Schema::Scalar => into.push(self.scalar(value)),
            Schema::Cell { has_layer } => into.extend(&self.parts(value)[usize::from(!has_layer)..]),
            Schema::Set(universe) => {
                let (masks, is_inside) = self.masks(universe, value)?;
                self.assume(is_inside, OUTSIDE_UNIVERSE)?;
                into.extend(masks);
            }
            Schema::Fixed(schemas) => {
                for (item, schema) in self.items(value)?.iter().zip(schemas) {
                    self.spread(&item.value, schema, into)?;
                }
            }
            Schema::Sparse(schema, room) => {
                let mut items = self.items(value)?;
                if items.len() > *room {
                    let (len, places) = (self.len(value)?, self.graph.constant(*room as i64));
                    let fits = self.graph.at_most(len, places);
                    self.assume(fits, "a list that keeps growing in a loop")?;
                    items = self.prefix(value, *room)?;
                }
                for item in items.iter() {
                    into.push(item.present);
                    self.under(item.present, |this| this.spread(&item.value, schema, into))?;
                }
                into.resize(into.len() + (room - items.len()) * (1 + schema.width()), Node::ZERO);
            }
            Schema::Grid(shape, tiles) if value.shape() == Some(*shape) => {
                self.tiles(value).and_then(|value| self.spread(&value, tiles, into))?;
            }
            Schema::Grid(..) => return unsupported("a grid that changes its size"),
        }
        Ok(())
    }

    /// A value made of new loop variables, which are appended in the order of `spread`.
    pub(super) fn unknown(&mut self, schema: &Schema, variables: &mut Vec<Node>) -> Sym {
        let mut variable = |this: &mut Self, interval| {
            variables.push(this.graph.variable(interval));
            variables[variables.len() - 1]
        };
        match schema {
            Schema::Void => Sym::Void,
            Schema::Scalar => Sym::Scalar(variable(self, Interval::ANY)),
            Schema::Cell { has_layer } => {
                let layer = if *has_layer { variable(self, Interval::ANY) } else { Node::ZERO };
                Sym::Cell([layer, variable(self, Interval::ANY), variable(self, Interval::ANY)])
            }
            Schema::Set(universe) => {
                let mask = |_| {
                    let mask = variable(self, Interval::ANY);
                    self.graph.with(Opcode::And, mask, low_bits(universe.word_bits()))
                };
                Sym::Set(universe.clone(), (0..universe.words()).map(mask).collect())
            }
            Schema::Fixed(schemas) => Sym::list(schemas.iter().map(|schema| self.unknown(schema, variables))),
            Schema::Sparse(schema, room) => {
                let place = |_| {
                    let present = self.graph.variable(Interval::FLAG);
                    variables.push(present);
                    Element { present, value: self.unknown(schema, variables) }
                };
                Sym::Items((0..*room).map(place).collect())
            }
            Schema::Grid(shape, tiles) => Sym::Grid(*shape, Rc::new(self.unknown(tiles, variables))),
        }
    }
}
