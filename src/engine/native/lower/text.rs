//! Writes values as they are printed and reads numbers back, for rules that treat a number as its digits or join
//! strings.

use super::Lowering;
use super::sym::{Element, Sym};
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Node, Opcode};
use crate::program::Piece;
use crate::value::{Type, Value};
use crate::vocabulary::Operator;

impl Lowering<'_> {
    pub(super) fn text(&mut self, pieces: &[Piece]) -> Lowered<Sym> {
        let mut chars = Vec::new();
        for piece in pieces {
            let (value, ty) = match piece {
                Piece::Literal(text) => (Sym::Known(Value::string(text), false), &Type::string()),
                Piece::Value { value, pad: None } => (self.expr(value)?, &value.ty),
                Piece::Value { .. } => return unsupported("a padded string with a value of the state in it"),
            };
            chars.extend(self.printed(&value, ty)?);
        }
        Ok(Sym::Items(chars.into()))
    }

    pub(super) fn joined(&mut self, list: &Sym, item_type: &Type, separator: &[Element]) -> Lowered<Sym> {
        let (mut chars, mut has_begun) = (Vec::new(), Node::FALSE);
        for item in self.items(list)?.iter() {
            let printed = self.under(item.present, |this| this.printed(&item.value, item_type))?;
            let is_parted = self.graph.and(has_begun, item.present);
            self.charge(separator.len() + printed.len())?;
            for (condition, part) in [(is_parted, separator), (item.present, &printed)] {
                let part = part.iter().map(|c| c.with_presence(self.graph.and(condition, c.present)));
                chars.extend(part.filter(|c| c.present != Node::FALSE));
            }
            has_begun = self.graph.or(has_begun, item.present);
        }
        Ok(Sym::Items(chars.into()))
    }

    /// The number that a string of digits stands for, perhaps after a minus. A plus is left to the reference evaluator.
    pub(super) fn parsed_int(&mut self, text: &Sym) -> Lowered<Node> {
        let (ten, minus) = (self.graph.constant(10), self.graph.constant(b'-'.into()));
        let (mut number, mut is_negative, mut has_digit) = (Node::ZERO, Node::FALSE, Node::FALSE);
        for item in self.items(text)?.iter() {
            let (c, has_begun) = (self.scalar(&item.value), self.graph.or(is_negative, has_digit));
            let is_minus = self.graph.same(c, minus);
            let would_be_sign = self.graph.unless(is_minus, has_begun);
            let is_sign = self.graph.and(item.present, would_be_sign);
            let is_digit = self.graph.unless(item.present, is_sign);
            let longer = self.under(is_digit, |this| {
                let (digit, shifted) = (this.digit(&item.value), this.checked(Operator::Multiply, number, ten));
                Ok(this.checked(Operator::Add, shifted, digit))
            })?;
            number = self.graph.select(is_digit, longer, number);
            (is_negative, has_digit) = (self.graph.or(is_negative, is_sign), self.graph.or(has_digit, is_digit));
        }
        self.fault_unless(has_digit);
        let opposite = self.under(is_negative, |this| Ok(this.checked(Operator::Subtract, Node::ZERO, number)))?;
        Ok(self.graph.select(is_negative, opposite, number))
    }

    /// The chars of a char, an int or a string.
    pub(super) fn printed(&mut self, value: &Sym, ty: &Type) -> Lowered<Vec<Element>> {
        match ty {
            Type::Char => Ok(vec![Element { present: Node::TRUE, value: value.clone() }]),
            Type::List(item) if **item == Type::Char => Ok(self.items(value)?.to_vec()),
            Type::Int => {
                let number = self.scalar(value);
                let (is_negative, magnitude) = (self.graph.less(number, Node::ZERO), self.abs(number));
                let minus = Element { present: is_negative, value: Sym::Known(Value::Char('-'), false) };
                let mut chars = Vec::from_iter((is_negative != Node::FALSE).then_some(minus));
                let digits = self.digits(magnitude);
                for Element { present, value } in self.items(&digits)?.iter() {
                    let digit = self.scalar(value);
                    let value = Sym::Scalar(self.graph.with(Opcode::Add, digit, b'0'.into()));
                    chars.push(Element { present: *present, value });
                }
                Ok(chars)
            }
            _ => unsupported("the text of a value of the state that is no int, char or string"),
        }
    }
}
