//! The value of one field, by its format.

use std::collections::BTreeSet;
use std::ptr;

use super::lead::may_touch_number;
use super::scanner::Scanner;
use super::{Evaluate, errors};
use crate::diagnostic::Result;
use crate::eval::Frame;
use crate::format::{FieldKind, Format, Length};
use crate::program::{Expr, ExprKind, Field, LocalId};
use crate::value::{Case, Cell, List, Value};

/// The values of the format's expressions, each evaluated when first needed and kept while it holds.
#[derive(Default)]
pub struct ExprCache<'a>(Vec<(&'a Expr, Value)>);

impl ExprCache<'_> {
    pub fn forget_case(&mut self, header: usize) {
        self.0.retain(|(expr, _)| expr.reads.is_same_in_all_cases(header));
    }
}

/// Where a value stands, which decides how a list without a length ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// A field of the input that nothing follows.
    Last,
    /// Any other field of the input.
    Followed,
    /// Inside a list or a record, where it starts on a later line if nothing is left of this one.
    NewLine,
    /// Inside a record, on the line of the field before it.
    SameLine,
}

pub struct FieldReader<'r, 'a> {
    pub scanner: &'r mut Scanner<'a>,
    pub cache: &'r mut ExprCache<'a>,
    pub named_tiles: &'a BTreeSet<char>,
    /// The fields before this one.
    pub case: &'r Case,
    /// The fields read so far of the records being read.
    pub frame: Frame,
    pub eval: Evaluate<'r>,
}

impl<'a> FieldReader<'_, 'a> {
    #[inline]
    pub fn value(&mut self, format: &'a Format<Expr>, context: Context) -> Result<Value> {
        match format {
            Format::Int => self.scanner.number().map(Value::Int),
            Format::Real(_) => self.scanner.real().map(Value::Real),
            Format::Range(range) => self.int_in(range),
            &Format::Cell { xy, from_one } => {
                let (first, second) = (self.coordinate(from_one)?, self.coordinate(from_one)?);
                Ok(Value::Cell(if xy { Cell::flat(second, first) } else { Cell::flat(first, second) }))
            }
            Format::Char => self.scanner.char(),
            Format::Word => self.scanner.word(),
            Format::Line => self.scanner.line(),
            Format::List { item, length } => self.list(item, length, context),
            Format::Record(fields) => {
                let mut values = Vec::with_capacity(fields.len());
                self.record(fields, context, |value| values.push(value))?;
                List::bounded(values.into_iter(), self.scanner.budget).map(Value::List)
            }
            Format::Grid(grid) => self.grid(grid),
        }
    }

    /// Hands over the value of each named field.
    pub fn record(&mut self, fields: &'a [Field], context: Context, mut keep: impl FnMut(Value)) -> Result<()> {
        let (name, may_touch, is_discarded) =
            (self.scanner.field, self.scanner.may_touch, self.scanner.is_discarding());
        let mut context = if context == Context::SameLine { context } else { Context::NewLine };
        // The line in which a record of numbers began, if that was after a cell of CSV.
        let mut shared_row = None;
        for (index, field) in fields.iter().enumerate() {
            let may_touch = fields.get(index + 1).map_or(may_touch, may_touch_number);
            match &field.kind {
                FieldKind::Literal(text) => {
                    self.scanner.begin(name, may_touch);
                    self.scanner.literal(text)?;
                }
                FieldKind::Value(format) => {
                    self.scanner.begin(if is_discarded { name } else { Some(&field.span) }, may_touch);
                    if index > 0
                        && matches!(self.scanner.rest(), [b',', b',', ..] | [b';', b';', ..])
                        && is_number(field)
                    {
                        return Err(errors::empty_cell_in_record(self.scanner));
                    }
                    let value = self.value(format, context)?;
                    match shared_row {
                        _ if !is_number(field) => shared_row = None,
                        None if index == 0 && self.scanner.is_in_later_cell() => {
                            shared_row = Some(self.scanner.lines.number());
                        }
                        Some(line) if line != self.scanner.lines.number() => {
                            return Err(errors::record_spans_rows(self.scanner, line));
                        }
                        _ => {}
                    }
                    if let Some(local) = field.local {
                        self.frame.set(LocalId(local), value.clone());
                    }
                    if field.is_named() {
                        keep(value);
                    }
                }
            }
            context = if field.format().is_some_and(ends_line) { Context::NewLine } else { Context::SameLine };
        }
        (self.scanner.field, self.scanner.may_touch) = (name, may_touch);
        Ok(())
    }

    /// A length or an extent.
    pub fn size(&mut self, expr: &'a Expr) -> Result<usize> {
        let size = self.evaluate(expr)?.int();
        usize::try_from(size).map_err(|_| errors::negative_size(self.scanner, expr, size))
    }

    pub fn evaluate(&mut self, expr: &'a Expr) -> Result<&Value> {
        match &expr.kind {
            ExprKind::Literal(value) => return Ok(value),
            ExprKind::Field(field) => return Ok(&self.case.fields[field.0]),
            ExprKind::Local(local) => return Ok(self.frame.get(*local)),
            _ => {}
        }
        let cache = &mut self.cache.0;
        let index = cache.iter().position(|(other, _)| ptr::eq(*other, expr)).unwrap_or(cache.len());
        if index == cache.len() {
            cache.push((expr, (self.eval)(expr, self.case, &self.frame)?));
        } else if !expr.reads.locals.is_empty() {
            cache[index].1 = (self.eval)(expr, self.case, &self.frame)?;
        }
        Ok(&cache[index].1)
    }

    fn int_in(&mut self, range: &'a Expr) -> Result<Value> {
        let number = Value::Int(self.scanner.number()?);
        let allowed = self.evaluate(range)?.list();
        if allowed.contains(&number) {
            return Ok(number);
        }
        let ends = allowed.iter().next().zip(allowed.iter().next_back());
        Err(errors::out_of_range(self.scanner, range, ends.map(|(least, most)| (least.int(), most.int()))))
    }

    fn coordinate(&mut self, from_one: bool) -> Result<i64> {
        self.scanner.number()?.checked_sub(from_one.into()).ok_or_else(|| errors::overflow(self.scanner))
    }
}

fn is_number(field: &Field) -> bool {
    matches!(field.format(), Some(Format::Int | Format::Real(_) | Format::Range(_)))
}

/// Whether a format inside a list or a record reads to the end of a line.
pub fn ends_line(format: &Format<Expr>) -> bool {
    match format {
        Format::Line | Format::Grid(_) | Format::List { length: Length::Open | Length::UntilBlank, .. } => true,
        Format::List { item, .. } => ends_line(item),
        Format::Record(fields) => fields.last().and_then(Field::format).is_some_and(ends_line),
        Format::Int | Format::Real(_) | Format::Range(_) | Format::Cell { .. } | Format::Char | Format::Word => false,
    }
}
