//! Expressions that make lists, strings and tables, and those that take them apart.

use std::iter::repeat_n;
use std::sync::Arc;

use super::{Frame, Scope};
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Span, counted};
use crate::program::{Expr, Loop, Piece};
use crate::value::{Cell, List, ListBuilder, Shape, TableBuilder, Value, check_weight, printed, quoted};
use crate::vocabulary::Align;

pub(super) fn range(from: &Value, to: &Value, inclusive: bool, budget: &Budget) -> Result<Value> {
    if let (&Value::Char(from), &Value::Char(to)) = (from, to) {
        let chars = (from..=to).filter(|&c| inclusive || c != to);
        return List::bounded(chars.map(Value::Char), budget).map(Value::List);
    }
    let len = i128::from(to.int()) - i128::from(from.int()) + i128::from(inclusive);
    let len = usize::try_from(len.max(0)).map_err(|_| {
        Diagnostic::new(Code::TooLarge, format!("a range cannot hold {len} ints"))
            .with_help("for a domain that holds any number, write `int`")
    })?;
    Ok(Value::List(List::Range { first: from.int(), len }))
}

/// Where an int is in a list, or a cell in a grid, in reading order.
#[inline]
pub(super) fn place_in(whole: &Value, index: &Value, span: &Span) -> Result<usize> {
    match whole {
        Value::Grid(grid) => grid.shape().index(index.cell()).ok_or_else(|| outside(grid.shape(), index.cell(), span)),
        _ => usize::try_from(index.int())
            .ok()
            .filter(|&place| place < whole.list().len())
            .ok_or_else(|| out_of_range(whole, index.int(), span)),
    }
}

/// The part at a place that `place_in` gave.
#[inline]
pub(super) fn part_at(whole: &Value, place: usize) -> Value {
    match whole {
        Value::Grid(grid) => grid.tile(place),
        _ => whole.list().get(place).expect("the place is in the list"),
    }
}

impl Scope<'_> {
    pub(super) fn list(&self, items: &[Expr], frame: &mut Frame) -> Result<Value> {
        let mut list = ListBuilder::new(self.budget);
        list.reserve(items.len())?;
        items.iter().try_for_each(|item| list.push(self.eval(item, frame)?))?;
        Ok(Value::List(list.finish()))
    }

    pub(super) fn repeat(&self, item: &Expr, count: &Expr, frame: &mut Frame) -> Result<Value> {
        let (item, count) = (self.eval(item, frame)?, self.length(count, frame)?);
        check_weight(item.weight().saturating_mul(count))?;
        self.pace.charge(count)?;
        List::bounded(repeat_n(item, count), self.budget).map(Value::List)
    }

    /// The `n` of `[v; n]`, in an expression or a domain.
    pub(super) fn length(&self, count: &Expr, frame: &mut Frame) -> Result<usize> {
        let n = self.eval(count, frame)?.int();
        usize::try_from(n).map_err(|_| {
            Diagnostic::new(Code::BadValue, format!("a list cannot have {n} items"))
                .at(&count.span, format!("this is {n}"))
                .with_help("a length must be 0 or more; `max(n, 0)` makes it so")
        })
    }

    pub(super) fn comprehension(
        &self,
        item: &Expr,
        loops: &[Loop],
        condition: Option<&Expr>,
        frame: &mut Frame,
    ) -> Result<Value> {
        let mut list = ListBuilder::new(self.budget);
        self.for_all(loops, condition, frame, |frame| list.push(self.eval(item, frame)?))?;
        Ok(Value::List(list.finish()))
    }

    pub(super) fn table(
        &self,
        [key, value]: [&Expr; 2],
        loops: &[Loop],
        condition: Option<&Expr>,
        frame: &mut Frame,
    ) -> Result<Value> {
        let mut table = TableBuilder::new(self.budget);
        self.for_all(loops, condition, frame, |frame| {
            let (key, value) = (self.eval(key, frame)?, self.eval(value, frame)?);
            table.entry(key)?.push(value)
        })?;
        Ok(Value::Table(Arc::new(table.finish()?)))
    }

    pub(super) fn text(&self, pieces: &[Piece], frame: &mut Frame) -> Result<Value> {
        let mut text = ListBuilder::new(self.budget);
        for piece in pieces {
            let (piece, pad) = match piece {
                Piece::Literal(literal) => (literal, None),
                Piece::Value { value, pad } => (&printed(&self.eval(value, frame)?, &value.ty, self.budget)?, *pad),
            };
            let length = piece.chars().count();
            let (before, after) = match pad {
                Some((Align::Left, width)) => (0, width.saturating_sub(length)),
                Some((Align::Right, width)) => (width.saturating_sub(length), 0),
                None => (0, 0),
            };
            text.reserve(before + length + after)?;
            self.pace.charge(before + length + after)?;
            text.extend(repeat_n(' ', before).chain(piece.chars()).chain(repeat_n(' ', after)).map(Value::Char))?;
        }
        Ok(Value::List(text.finish()))
    }

    pub(super) fn index(&self, whole: &Expr, index: &Expr, frame: &mut Frame) -> Result<Value> {
        match (self.eval(whole, frame)?, self.eval(index, frame)?) {
            (Value::Table(table), key) => {
                self.pace.charge(key.weight())?;
                Ok(Value::List(table.get(&key)))
            }
            (whole, at) => Ok(part_at(&whole, place_in(&whole, &at, &index.span)?)),
        }
    }

    /// Both ends must lie in the list or at its end. As with a range, ends in the wrong order give nothing.
    pub(super) fn slice(&self, list: &Expr, ends: [&Expr; 2], inclusive: bool, frame: &mut Frame) -> Result<Value> {
        let whole = self.eval(list, frame)?;
        let (from, to) = (self.eval(ends[0], frame)?.int(), self.eval(ends[1], frame)?.int());
        let list = whole.list();
        let place = |written: i64, more: bool, end: &Expr| {
            let place = usize::try_from(i128::from(written) + i128::from(more)).ok();
            place.filter(|&place| place <= list.len()).ok_or_else(|| out_of_range(&whole, written, &end.span))
        };
        let places = place(from, false, ends[0])?..place(to, inclusive, ends[1])?;
        self.pace.charge(places.len())?;
        list.part(places.start..places.end.max(places.start), self.budget).map(Value::List)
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
