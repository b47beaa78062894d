//! The value of one field, by its format.

use std::ptr;

use super::scanner::Scanner;
use super::{Evaluate, mistakes, starts_with_number};
use crate::diagnostic::Result;
use crate::program::{Expr, ExprKind};
use crate::value::{Case, Cell, ListBuilder, MAX_ITEMS, Value};
use crate::vocabulary::Format;

/// The values of the format's sizes and ranges, each worked out when first needed and kept while it holds.
#[derive(Default)]
pub struct Sizes<'a>(Vec<(&'a Expr, Value)>);

impl Sizes<'_> {
    pub fn forget_case(&mut self) {
        self.0.retain(|(expr, _)| !expr.reads.input);
    }
}

pub struct FieldReader<'r, 'a> {
    pub scanner: &'r mut Scanner<'a>,
    pub sizes: &'r mut Sizes<'a>,
    /// The fields before this one.
    pub case: &'r Case,
    pub eval: Evaluate<'r>,
}

impl<'a> FieldReader<'_, 'a> {
    pub fn value(&mut self, format: &'a Format<Expr>) -> Result<Value> {
        match format {
            Format::Int => self.scanner.number().map(Value::Int),
            Format::Range(range) => self.int_in(range),
            &Format::Cell { xy, from_one } => {
                let (first, second) = (self.coordinate(from_one)?, self.coordinate(from_one)?);
                Ok(Value::Cell(if xy { Cell::flat(second, first) } else { Cell::flat(first, second) }))
            }
            Format::Char => self.scanner.char(),
            Format::Word => self.scanner.word(),
            Format::Line => self.scanner.line(),
            Format::List { item, len } => self.list(item, len.as_ref()),
            Format::Grid { size, rows } => self.grid(size, *rows),
        }
    }

    /// A length or an extent.
    pub fn size(&mut self, expr: &'a Expr) -> Result<usize> {
        let size = self.known(expr)?.int();
        usize::try_from(size).map_err(|_| mistakes::negative_size(self.scanner, expr, size))
    }

    fn known(&mut self, expr: &'a Expr) -> Result<&Value> {
        match &expr.kind {
            ExprKind::Literal(value) => return Ok(value),
            ExprKind::Field(field) => return Ok(&self.case.fields[field.0]),
            _ => {}
        }
        let known = &mut self.sizes.0;
        let index = known.iter().position(|(other, _)| ptr::eq(*other, expr)).unwrap_or(known.len());
        if index == known.len() {
            known.push((expr, (self.eval)(expr, self.case)?));
        }
        Ok(&known[index].1)
    }

    fn int_in(&mut self, range: &'a Expr) -> Result<Value> {
        let number = Value::Int(self.scanner.number()?);
        let allowed = self.known(range)?.list();
        if allowed.contains(&number) {
            return Ok(number);
        }
        let ends = allowed.iter().next().zip(allowed.iter().next_back());
        Err(mistakes::out_of_range(self.scanner, range, ends.map(|(least, most)| (least.int(), most.int()))))
    }

    fn coordinate(&mut self, from_one: bool) -> Result<i64> {
        self.scanner.number()?.checked_sub(from_one.into()).ok_or_else(|| mistakes::overflow(self.scanner))
    }

    fn list(&mut self, item: &'a Format<Expr>, len: Option<&'a Expr>) -> Result<Value> {
        let len = len.map(|len| self.size(len)).transpose()?;
        if len.is_some_and(|len| len > MAX_ITEMS) {
            return Err(mistakes::too_many_items(self.scanner));
        }
        let (mut items, mut read) = (ListBuilder::new(self.scanner.budget), 0);
        while match len {
            Some(len) => read < len,
            None => !self.scanner.is_at_end(starts_with_number(item))?,
        } {
            self.scanner.count_item()?;
            let before = self.scanner.position();
            let value = self.value(item).map_err(|error| mistakes::in_list(error, read, len))?;
            if len.is_none() && self.scanner.position() == before {
                break;
            }
            items.push(value)?;
            read += 1;
        }
        Ok(Value::List(items.finish()))
    }
}
