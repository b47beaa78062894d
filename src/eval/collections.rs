//! Expressions that make lists, records, strings and tables, and those that take them apart.

use std::iter::repeat_n;
use std::sync::Arc;

use super::loops::{Generator, IntoList, IntoTable};
use super::{Frame, Scope};
use crate::diagnostic::{Code, Diagnostic, Result, Span, counted};
use crate::program::{Expr, ExprKind, Piece};
use crate::value::{
    Cell, List, ListBuilder, MAX_WIDTH, Shape, TableBuilder, Type, Value, check_weight, padded, quoted,
};

/// Where an int is in a list, or a cell in a grid, in reading order.
#[inline]
pub(super) fn place_in(whole: &Value, index: &Value, span: &Span) -> Result<usize> {
    match whole {
        Value::Grid(grid) => grid.shape().index(index.cell()).ok_or_else(|| outside(grid.shape(), index.cell(), span)),
        _ => place_in_list(whole, index.int(), span),
    }
}

#[inline]
pub(super) fn place_in_list(list: &Value, index: i64, span: &Span) -> Result<usize> {
    usize::try_from(index)
        .ok()
        .filter(|&place| place < list.list().len())
        .ok_or_else(|| out_of_range(list, index, span))
}

/// The part at a place that `place_in` gave.
#[inline]
pub(super) fn part_at(whole: &Value, place: usize) -> Value {
    match whole {
        Value::Grid(grid) => grid.tile(place),
        _ => whole.list().get(place).expect("the place is in the list"),
    }
}

fn are_ints(items: &[Expr]) -> bool {
    !items.is_empty() && items.iter().all(|item| matches!(item.ty, Type::Int))
}

impl Scope<'_> {
    /// Adds the value of an expression to a list. A short row of ints goes straight in, and is never a list itself.
    #[inline]
    pub(super) fn push(&self, item: &Expr, list: &mut ListBuilder, frame: &mut Frame) -> Result<()> {
        match (&item.kind, &item.ty) {
            (_, Type::Int) => list.push_int(self.int(item, frame)?),
            (ExprKind::List(parts), _) if parts.len() <= MAX_WIDTH && are_ints(parts) => {
                self.push_row(parts, list, frame)
            }
            _ => self.with_value(item, frame, |_| Ok(()), |value, ()| list.push_copy(value)),
        }
    }

    #[inline(never)]
    fn push_row(&self, parts: &[Expr], list: &mut ListBuilder, frame: &mut Frame) -> Result<()> {
        let mut row = [0; MAX_WIDTH];
        for (number, part) in row.iter_mut().zip(parts) {
            *number = self.int(part, frame)?;
        }
        list.push_row(&row[..parts.len()])
    }

    #[inline(never)]
    pub(super) fn list(&self, items: &[Expr], frame: &mut Frame) -> Result<Value> {
        let mut list = ListBuilder::new(self.budget);
        list.reserve(items.len())?;
        items.iter().try_for_each(|item| self.push(item, &mut list, frame))?;
        Ok(Value::List(list.finish()))
    }

    #[inline(never)]
    pub(super) fn repeat(&self, item: &Expr, count: &Expr, frame: &mut Frame) -> Result<Value> {
        let (item, count) = (self.eval(item, frame)?, self.length(count, frame)?);
        check_weight(item.weight().saturating_mul(count))?;
        self.pace.charge(count)?;
        List::bounded(repeat_n(item, count), self.budget).map(Value::List)
    }

    /// The `n` of `[v; n]`, in an expression or a domain.
    pub(super) fn length(&self, count: &Expr, frame: &mut Frame) -> Result<usize> {
        let n = self.int(count, frame)?;
        usize::try_from(n).map_err(|_| {
            Diagnostic::new(Code::BadValue, format!("a list cannot have {n} items"))
                .at(&count.span, format!("this is {n}"))
                .with_help("a length must be 0 or more; `max(n, 0)` makes it so")
        })
    }

    #[inline(never)]
    pub(super) fn range(&self, from: &Expr, to: &Expr, inclusive: bool, frame: &mut Frame) -> Result<Value> {
        if from.ty == Type::Char {
            let (from, to) = (self.eval(from, frame)?.char(), self.eval(to, frame)?.char());
            let chars = (from..=to).filter(|&c| inclusive || c != to);
            return List::bounded(chars.map(Value::Char), self.budget).map(Value::List);
        }
        let first = self.int(from, frame)?;
        let len = i128::from(self.int(to, frame)?) - i128::from(first) + i128::from(inclusive);
        let len = usize::try_from(len.max(0)).map_err(|_| {
            Diagnostic::new(Code::TooLarge, format!("a range cannot hold {len} ints"))
                .with_help("for a domain that holds any number, write `int`")
        })?;
        Ok(Value::List(List::Range { first, len }))
    }

    #[inline(never)]
    pub(super) fn comprehension(&self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        let (generator, item) = Generator::of(expr).expect("a comprehension has a generator");
        let mut consumer = IntoList { item, list: ListBuilder::new(self.budget) };
        self.generate(generator, frame, &mut consumer)?;
        Ok(Value::List(consumer.list.finish()))
    }

    #[inline(never)]
    pub(super) fn table(&self, expr: &Expr, key: &Expr, frame: &mut Frame) -> Result<Value> {
        let (generator, value) = Generator::of(expr).expect("a table has a generator");
        let mut consumer = IntoTable { key, value, table: TableBuilder::new(self.budget) };
        self.generate(generator, frame, &mut consumer)?;
        Ok(Value::Table(Arc::new(consumer.table.finish()?)))
    }

    #[inline(never)]
    pub(super) fn text(&self, pieces: &[Piece], frame: &mut Frame) -> Result<Value> {
        let mut text = ListBuilder::new(self.budget);
        for piece in pieces {
            match piece {
                Piece::Literal(literal) => text.push_text(literal)?,
                Piece::Value { value, pad: None } if matches!(value.ty, Type::Int) => {
                    text.push_text(itoa::Buffer::new().format(self.int(value, frame)?))?;
                }
                Piece::Value { value, pad: None } if value.ty.item() == Some(&Type::Char) => {
                    text.append(self.eval(value, frame)?.list())?;
                }
                Piece::Value { value, pad } => {
                    let piece = padded(&self.eval(value, frame)?, &value.ty, pad.unwrap_or_default(), self.budget)?;
                    self.pace.charge(piece.len())?;
                    text.push_text(&piece)?;
                }
            }
        }
        Ok(Value::List(text.finish()))
    }

    #[inline(never)]
    pub(super) fn index(&self, whole: &Expr, index: &Expr, frame: &mut Frame) -> Result<Value> {
        let part = |whole: &Value, at: Value| match whole {
            Value::Table(table) => self.pace.charge(at.weight()).map(|()| Value::List(table.get(&at))),
            _ => Ok(part_at(whole, place_in(whole, &at, &index.span)?)),
        };
        self.with_value(whole, frame, |frame| self.eval(index, frame), part)
    }

    /// Both ends must lie in the list or at its end. As with a range, ends in the wrong order give nothing.
    #[inline(never)]
    pub(super) fn slice(&self, list: &Expr, ends: [&Expr; 2], inclusive: bool, frame: &mut Frame) -> Result<Value> {
        let part = |whole: &Value, (from, to): (i64, i64)| {
            let place = |written: i64, more: bool, end: &Expr| {
                let place = usize::try_from(i128::from(written) + i128::from(more)).ok();
                place
                    .filter(|&place| place <= whole.list().len())
                    .ok_or_else(|| out_of_range(whole, written, &end.span))
            };
            let (start, end) = (place(from, false, ends[0])?, place(to, inclusive, ends[1])?);
            self.pace.charge(end.saturating_sub(start))?;
            whole.list().part(start..end.max(start), self.budget).map(Value::List)
        };
        self.with_value(list, frame, |frame| Ok((self.int(ends[0], frame)?, self.int(ends[1], frame)?)), part)
    }
}

#[cold]
fn out_of_range(list: &Value, index: i64, span: &Span) -> Diagnostic {
    let (whole, help) = match list.list().len() {
        0 => ("an empty list".into(), "test its `len` first".into()),
        len if index < 0 => (
            format!("a list of {}", counted(len, "item")),
            "indexes count up from 0, and never back from the end: the last item is `last(xs)`".into(),
        ),
        1 => ("a list of 1 item".into(), "indexes count from 0, so the only one is 0".into()),
        len => (format!("a list of {len} items"), format!("indexes count from 0, so these run from 0 to {}", len - 1)),
    };
    Diagnostic::new(Code::BadIndex, format!("the index {index} is out of range for {whole}"))
        .at(span, format!("this is {index}"))
        .with_note(format!("the list is {}", quoted(list)))
        .with_help(help)
}

#[cold]
fn outside(shape: Shape, cell: Cell, span: &Span) -> Diagnostic {
    Diagnostic::new(Code::BadIndex, format!("the cell {cell} is outside a grid of {shape}"))
        .at(span, format!("this is {cell}"))
        .with_help("test it first with `c in g`, or read it with `get(g, c, default)`")
}
