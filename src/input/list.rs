//! Lists, and the places where one can end.

use super::brackets::ListNesting;
use super::errors;
use super::field::{Context, FieldReader, ends_line};
use super::lead::{Lead, starts_with_text};
use super::scanner::is_separator;
use crate::diagnostic::Result;
use crate::format::{Format, Length};
use crate::program::{Expr, ExprKind};
use crate::text::{is_all_blank, run_length};
use crate::value::{ListBuilder, MAX_ITEMS, Value};

/// Where a list ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Count(usize),
    Input,
    BracketOrInput,
    BracketOrLine,
    EmptyLine,
}

/// A list being read.
struct PartialList<'a> {
    item: &'a Format<Expr>,
    items: ListBuilder<'a>,
    count: usize,
    /// Present if each item is a record or a list of ints alone, which is then gathered here and never allocated.
    row: Option<Vec<i64>>,
}

impl<'a> FieldReader<'_, 'a> {
    pub fn list(&mut self, item: &'a Format<Expr>, length: &'a Length<Expr>, context: Context) -> Result<Value> {
        let end = match (length, context) {
            (Length::Stated(length), _) => End::Count(self.length(length)?),
            (Length::UntilBlank, _) => End::EmptyLine,
            (Length::Open, Context::Last) => End::Input,
            (Length::Open, Context::Followed) => End::BracketOrInput,
            (Length::Open, Context::NewLine | Context::SameLine) => End::BracketOrLine,
        };
        let row = is_row_of_ints(item).then(Vec::new);
        let mut list = PartialList { item, items: ListBuilder::new(self.scanner.budget), count: 0, row };
        let may_touch = self.scanner.may_touch;
        self.scanner.may_touch |= starts_with_text(item);
        if !self.bracketed_items(&mut list, end)? {
            match end {
                End::Count(count) => self.counted_items(&mut list, count)?,
                End::Input => self.remaining_items(&mut list)?,
                End::BracketOrInput => {
                    let (field, start) = (self.scanner.field, self.scanner.position());
                    self.remaining_items(&mut list).map_err(errors::in_open_list)?;
                    let has_read = self.scanner.position() != start;
                    self.scanner.took_the_rest = self.scanner.took_the_rest.or(field.filter(|_| has_read));
                }
                End::BracketOrLine => self.items_of_line(&mut list, context)?,
                End::EmptyLine => self.items_of_paragraph(&mut list)?,
            }
        }
        self.scanner.may_touch = may_touch;
        Ok(Value::List(list.items.finish()))
    }

    fn length(&mut self, length: &'a Expr) -> Result<usize> {
        let length = self.size(length)?;
        if length > MAX_ITEMS { Err(errors::too_many_items(self.scanner)) } else { Ok(length) }
    }

    /// Reads the items in the list's own brackets, if it has any, and says whether that ends it.
    fn bracketed_items(&mut self, list: &mut PartialList<'a>, end: End) -> Result<bool> {
        let needs_brackets = |item: &ListNesting| match end {
            End::Count(_) | End::Input => !item.is_fixed,
            End::BracketOrInput | End::BracketOrLine => true,
            End::EmptyLine => false,
        };
        let Some(item) = ListNesting::of(list.item).filter(needs_brackets) else { return Ok(false) };
        while let Some(outer) = self.scanner.open_list(item, end)? {
            match end {
                End::Count(count) => self.counted_items(list, count)?,
                _ => while self.scanner.has_bracketed_item()? && self.uncounted_item(list)? {},
            }
            self.scanner.close_list(outer)?;
            if end != End::Input {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn counted_items(&mut self, list: &mut PartialList<'a>, count: usize) -> Result<()> {
        while list.count < count {
            self.item(list).map_err(|error| errors::in_list(error, list.count, count))?;
        }
        Ok(())
    }

    fn remaining_items(&mut self, list: &mut PartialList<'a>) -> Result<()> {
        let lead = Lead::of(list.item);
        while !self.scanner.is_at_end(lead)? && self.uncounted_item(list)? {}
        Ok(())
    }

    fn items_of_line(&mut self, list: &mut PartialList<'a>, context: Context) -> Result<()> {
        let lead = Lead::of(list.item);
        if context == Context::NewLine && !self.scanner.brackets.is_inside() && !self.skip_to_item_line(lead)? {
            return Err(errors::ended(self.scanner, "a line"));
        }
        if context == Context::NewLine && self.scanner.brackets.is_inside() && !self.scanner.has_bracketed_item()? {
            return Err(errors::list_closed(self.scanner));
        }
        let line = self.scanner.lines.number();
        while self.has_item_in_line(lead) && self.uncounted_item(list)? {
            match self.scanner.lines.number() {
                same if same == line => {}
                _ if ends_line(list.item) => break,
                _ => return Err(errors::item_spans_lines(self.scanner, line)),
            }
        }
        Ok(())
    }

    fn items_of_paragraph(&mut self, list: &mut PartialList<'a>) -> Result<()> {
        let lead = Lead::of(list.item);
        let mut has_item = self.skip_to_item_line(lead)?;
        while has_item && self.uncounted_item(list)? {
            // An item that is a grid has read the empty line itself.
            has_item = !is_all_blank(self.scanner.lines.line())
                && (self.has_item_in_line(lead)
                    || self.scanner.next_line()?
                        && !self.scanner.lines.starts_later_file()
                        && self.has_item_in_line(lead));
        }
        Ok(())
    }

    /// Stays on this line if it has an item left, and otherwise moves to the next one that has. False at the end.
    fn skip_to_item_line(&mut self, lead: Lead) -> Result<bool> {
        if self.scanner.is_line_finished() && lead != Lead::SeparatorsUpToBracket {
            self.scanner.finish_line();
        }
        while !self.has_item_in_line(lead) {
            if !self.scanner.next_line()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn has_item_in_line(&self, lead: Lead) -> bool {
        let rest = self.scanner.rest();
        if self.scanner.brackets.is_inside() {
            rest.get(run_length(rest, |c| is_separator(c) && c != ']')).is_some_and(|&byte| byte != b']')
        } else {
            run_length(rest, |c| lead.skips(c)) < rest.len()
        }
    }

    /// Reads an item, and says whether that consumed anything. A list of items that do not would never end.
    #[inline]
    fn uncounted_item(&mut self, list: &mut PartialList<'a>) -> Result<bool> {
        let before = self.scanner.position();
        if list.row.is_some() || matches!(list.item, Format::Int) {
            return self.item(list).map(|()| true);
        }
        self.scanner.count_item()?;
        let value = self.value(list.item, Context::NewLine)?;
        if self.scanner.position() == before {
            return Ok(false);
        }
        list.items.push(value).map(|()| true)
    }

    #[inline]
    fn item(&mut self, list: &mut PartialList<'a>) -> Result<()> {
        self.scanner.count_item()?;
        match (&mut list.row, list.item) {
            (_, Format::Int) => list.items.push(Value::Int(self.scanner.number()?))?,
            (Some(row), item) => {
                row.clear();
                self.row_of_ints(item, row)?;
                list.items.push_row(row)?;
            }
            (None, item) => list.items.push(self.value(item, Context::NewLine)?)?,
        }
        list.count += 1;
        Ok(())
    }

    fn row_of_ints(&mut self, format: &'a Format<Expr>, row: &mut Vec<i64>) -> Result<()> {
        match format {
            Format::Record(fields) => self.record(fields, Context::NewLine, |value| row.push(value.int())),
            Format::List { item, length: Length::Stated(length) } => {
                let length = self.length(length)?;
                while row.len() < length {
                    self.scanner.budget.grow(row, 1)?;
                    let value = self.value(item, Context::NewLine);
                    row.push(value.map_err(|error| errors::in_list(error, row.len(), length))?.int());
                }
                Ok(())
            }
            _ => unreachable!("only these are rows of ints"),
        }
    }
}

/// Whether a format is a record of ints, or a list of them whose length is a number above 0.
fn is_row_of_ints(format: &Format<Expr>) -> bool {
    let is_int = |format: &Format<Expr>| matches!(format, Format::Int | Format::Range(_));
    match format {
        Format::Record(fields) => fields.iter().filter(|field| field.is_named()).flat_map(|it| it.format()).all(is_int),
        Format::List { item, length: Length::Stated(Expr { kind: ExprKind::Literal(length), .. }) } => {
            is_int(item) && length.int() > 0
        }
        _ => false,
    }
}
