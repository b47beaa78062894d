//! Lowers assignments and swaps. Each gives the flag that what it wrote lies in its domain.

use std::rc::Rc;

use super::Lowering;
use super::state::{StrandView, View, field_view};
use super::sym::{Element, Sym};
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::form::Form;
use crate::engine::native::ir::{Node, Opcode};
use crate::program::{Expr, LocalId, Root, Target, VariableId};
use crate::value::Type;
use crate::vocabulary::Operator;

/// What a target names, once its indexes are known to be in range.
enum Lvalue<'a> {
    /// Whole atoms of a variable.
    Packed(VariableId, View, &'a Form),
    Local(LocalId),
    /// An item or a tile of a value that can only be replaced whole, by its place in reading order.
    Part(Box<Lvalue<'a>>, Node),
}

impl<'a> Lowering<'a> {
    pub(super) fn assign(&mut self, target: &Target, operator: Option<Operator>, value: &Expr) -> Lowered<Node> {
        let (lvalue, operand) = (self.locate(target)?, self.expr(value)?);
        let new = match (operator, &lvalue) {
            (None, _) => operand,
            (Some(operator), Lvalue::Packed(variable, view, Form::Set(universe))) => {
                let (place, is_found) = self.place_in(&universe.members, universe.varies, &operand)?;
                let word = if universe.room > 64 { self.graph.with(Opcode::Shr, place, 6) } else { Node::ZERO };
                let view = StrandView { start: self.graph.add(view[0].start, word), ..view[0].clone() };
                let adds = operator == Operator::Add;
                let bit = self.graph.shl(if adds { Node::ONE } else { is_found }, place);
                self.change_atom((*variable, &view), 0, |graph, old, shift| {
                    let bit = graph.shl(bit, shift);
                    if adds { graph.or(old, bit) } else { graph.without(old, bit) }
                });
                return Ok(if adds { is_found } else { Node::TRUE });
            }
            (Some(operator), _) if matches!(target.ty, Type::Set(_)) => {
                let (old, operator) =
                    (self.value_at(&lvalue)?, if operator == Operator::Add { Operator::BitOr } else { operator });
                self.set_algebra(operator, &old, &Sym::list([operand]))?
            }
            (Some(operator), _) => {
                let old = self.value_at(&lvalue)?;
                self.combine(operator, &old, &operand, &target.ty)?
            }
        };
        self.put(&lvalue, new)
    }

    pub(super) fn swap(&mut self, a: &Target, b: &Target) -> Lowered<Node> {
        let (a, b) = (self.locate(a)?, self.locate(b)?);
        if let (Lvalue::Packed(ours, our_view, form), Lvalue::Packed(theirs, their_view, same)) = (&a, &b)
            && form == same
            && our_view[0].atoms > 1
        {
            // Two parts of one form have one domain, and each differs from the other by the same bits.
            for ((our_view, their_view), strand) in our_view.iter().zip(their_view).zip(form.strands()) {
                (0..strand.atoms).for_each(|index| self.swap_atoms([(*ours, our_view), (*theirs, their_view)], index));
            }
            return Ok(Node::TRUE);
        }
        let (x, y) = (self.value_at(&a)?, self.value_at(&b)?);
        let (first, second) = (self.put(&a, y)?, self.put(&b, x)?);
        Ok(self.graph.and(first, second))
    }

    fn swap_atoms(&mut self, parts: [(VariableId, &StrandView); 2], index: usize) {
        let [x, y] = parts.map(|(_, view)| self.atom(view, index));
        let difference = self.graph.xor(x, y);
        if self.flip_both(parts, index, difference) {
            return;
        }
        for part in parts {
            self.change_atom(part, index, |graph, old, shift| {
                let difference = graph.shl(difference, shift);
                graph.xor(old, difference)
            });
        }
    }

    fn locate(&mut self, target: &Target) -> Lowered<Lvalue<'a>> {
        let whole = match target.root {
            Root::Variable(variable) => self.whole(variable),
            Root::Local(local) => Lvalue::Local(local),
        };
        target.indexes.iter().try_fold(whole, |whole, index| {
            let (index, value) = (self.expr(index)?, self.value_at(&whole)?);
            let (place, is_inside) = if value.shape().is_some() {
                let (extents, cell) = (self.extents(&value)?, self.parts(&index));
                (self.place_of(extents, cell), self.is_inside(extents, cell))
            } else {
                let (place, len) = (self.scalar(&index), self.len(&value)?);
                (place, self.is_below(place, len))
            };
            self.fault_unless(is_inside);
            Ok(match (whole, self.graph.as_constant(place)) {
                (Lvalue::Packed(variable, view, Form::List(part, _) | Form::Grid(part, _)), _) => {
                    Lvalue::Packed(variable, self.moved(&view, part, place), part)
                }
                (Lvalue::Packed(variable, view, Form::Varying(item, _)), _) => {
                    Lvalue::Packed(variable, self.moved(&view[1..], item, place), item)
                }
                (Lvalue::Packed(variable, view, Form::Record(fields)), Some(place)) => {
                    Lvalue::Packed(variable, field_view(&view, fields, place as usize).into(), &fields[place as usize])
                }
                // A value that is changed twice, as by a swap, may lie in its domain only after the second change.
                (Lvalue::Packed(..), _) => {
                    return unsupported("an assignment to a part of a value from a listed domain");
                }
                (whole, _) => Lvalue::Part(Box::new(whole), place),
            })
        })
    }

    fn whole(&self, variable: VariableId) -> Lvalue<'a> {
        Lvalue::Packed(variable, self.view(variable), &self.layout.variables[variable.0].form)
    }

    fn value_at(&mut self, lvalue: &Lvalue) -> Lowered<Sym> {
        match lvalue {
            Lvalue::Packed(variable, _, form) if std::ptr::eq(*form, &self.layout.variables[variable.0].form) => {
                self.variable(*variable)
            }
            Lvalue::Packed(_, view, form) => self.read(view, form),
            Lvalue::Local(local) => Ok(self.local(*local)),
            Lvalue::Part(whole, place) => {
                let whole = self.value_at(whole)?;
                let list = if whole.shape().is_some() { self.tiles(&whole)? } else { whole };
                self.item_at(&list, *place)
            }
        }
    }

    fn put(&mut self, lvalue: &Lvalue, value: Sym) -> Lowered<Node> {
        match lvalue {
            Lvalue::Packed(variable, view, form) => {
                let (codes, is_inside) = self.encode(form, &value)?;
                self.write(*variable, view, &codes);
                if let Form::Atom(_) = self.layout.variables[variable.0].form {
                    self.store.values[variable.0] = Some(value);
                }
                Ok(is_inside)
            }
            Lvalue::Local(local) => {
                self.bind(*local, value);
                Ok(Node::TRUE)
            }
            Lvalue::Part(whole, place) => {
                let old = self.value_at(whole)?;
                let list = if old.shape().is_some() { self.tiles(&old)? } else { old.clone() };
                let items = self.dense(&list)?;
                let changed = items.iter().zip(0..).map(|(item, own)| {
                    let is_chosen = self.graph.with(Opcode::Eq, *place, own);
                    Ok(Element { present: item.present, value: self.either(is_chosen, &value, &item.value)? })
                });
                let list = Sym::Items(changed.collect::<Lowered<_>>()?);
                self.put(whole, old.shape().map_or(list.clone(), |shape| Sym::Grid(shape, Rc::new(list))))
            }
        }
    }

    /// Sets a whole variable, and gives whether the value is in its domain.
    pub(super) fn set(&mut self, variable: VariableId, value: Sym) -> Lowered<Node> {
        self.put(&self.whole(variable), value)
    }
}
