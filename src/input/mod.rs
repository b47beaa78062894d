//! Reads a judge's file by the puzzle's `input` format, a case at a time. It streams: the file is never held whole,
//! and nothing is asked of the stream beyond the line that ends a case. What does not fit the format is an error.

mod field;
mod grid;
mod mistakes;
mod rows;
mod scanner;

use std::io::Read;

use field::{FieldReader, Sizes};
use scanner::Scanner;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::program::{Expr, Field, FieldKind, Input};
use crate::text::Lines;
use crate::value::{Case, List, Value};
use crate::vocabulary::{Cases, Format, RowFormat};

/// Works out an expression of the format, given the fields read so far.
pub type Evaluate<'e> = &'e dyn Fn(&Expr, &Case) -> Result<Value>;

pub struct Reader<'a> {
    input: &'a Input,
    scanner: Scanner<'a>,
    sizes: Sizes<'a>,
    cases_read: usize,
    /// How many cases there are, once that is known.
    total: Option<usize>,
}

impl<'a> Reader<'a> {
    /// Reads nothing yet.
    pub fn new(input: &'a Input, name: &str, stream: Box<dyn Read + 'a>, budget: &'a Budget) -> Self {
        let scanner = Scanner::new(Lines::new(name, stream, budget), budget);
        let total = (input.cases == Cases::One).then_some(1);
        Self { input, scanner, sizes: Sizes::default(), cases_read: 0, total }
    }

    /// The next case, or `None` after the last. A string that must stand in the input has the empty list as its value.
    pub fn next_case(&mut self, eval: Evaluate) -> Result<Option<Case>> {
        if !self.has_case()? {
            return Ok(None);
        }
        let before = self.scanner.position();
        let case = self.case(eval)?;
        // A format that reads nothing would repeat for ever.
        let is_stuck = self.input.cases == Cases::Repeat && self.scanner.position() == before;
        if case.is_none() || is_stuck {
            self.total = Some(self.cases_read);
            return Ok(None);
        }
        self.cases_read += 1;
        Ok(case)
    }

    /// A warning if anything follows the last case. It reads on to the end of the stream or the first such thing.
    pub fn left_over(&mut self) -> Result<Option<Diagnostic>> {
        let is_left = self.scanner.skip_to_left_over()?;
        Ok(is_left.then(|| mistakes::left_over(&self.scanner, self.input, self.cases_read)))
    }

    /// Whether no unread text is buffered, so that the next case may block.
    pub fn would_wait(&self) -> bool {
        self.scanner.would_wait()
    }

    fn has_case(&mut self) -> Result<bool> {
        if self.input.cases == Cases::Counted && self.total.is_none() {
            self.total = Some(self.count()?);
        }
        match self.total {
            Some(total) => Ok(self.cases_read < total),
            None => Ok(!self.scanner.is_at_end(self.input.fields.first().is_some_and(skips_separators))?),
        }
    }

    fn count(&mut self) -> Result<usize> {
        self.scanner.begin(None, self.input.fields.first().is_some_and(may_touch_number));
        let count = self
            .scanner
            .number()
            .and_then(|count| usize::try_from(count).map_err(|_| mistakes::negative_count(&self.scanner, count)));
        count.map_err(|error| mistakes::in_count(error, self.input))
    }

    /// A judge ends its cases with a whole header, as in `0 0 0`, even where `until` needs only the first number. The
    /// numbers that fill that header on the same line are not left over.
    fn finish_end_marker(&mut self, unread: &[Field]) {
        let numbers = unread.iter().map_while(|field| match &field.kind {
            FieldKind::Value(Format::Int | Format::Range(_)) => Some(1),
            FieldKind::Value(Format::Cell { .. }) => Some(2),
            _ => None,
        });
        for _ in 0..numbers.sum() {
            if !self.scanner.skip_in_line(scanner::parts_numbers) || self.scanner.number_here().is_err() {
                break;
            }
        }
    }

    /// `None` if `until` holds.
    fn case(&mut self, eval: Evaluate) -> Result<Option<Case>> {
        let Input { fields, until, cases, .. } = self.input;
        let mut case = Case { number: self.cases_read + 1, fields: Vec::with_capacity(fields.len()) };
        self.scanner.count_item()?;
        self.sizes.forget_case();
        loop {
            let index = case.fields.len();
            if let Some((condition, _)) = until.as_ref().filter(|(_, needed)| *needed == index)
                && eval(condition, &case)?.bool()
            {
                self.finish_end_marker(&fields[index..]);
                return Ok(None);
            }
            let Some(field) = fields.get(index) else { return Ok(Some(case)) };
            let follower = fields.get(index + 1).or(fields.first().filter(|_| *cases != Cases::One));
            self.scanner.begin(Some(field), follower.is_some_and(may_touch_number));
            let value = match &field.kind {
                FieldKind::Literal(text) => self.scanner.literal(text).map(|()| Value::List(NOTHING)),
                FieldKind::Value(format) => {
                    FieldReader { scanner: &mut self.scanner, sizes: &mut self.sizes, case: &case, eval }.value(format)
                }
            };
            let total = self.total;
            case.fields.push(value.map_err(|error| mistakes::in_field(error, self.input, field, case.number, total))?);
        }
    }
}

const NOTHING: List = List::Range { first: 0, len: 0 };

fn starts_with_number(format: &Format<Expr>) -> bool {
    match format {
        Format::Int | Format::Range(_) | Format::Cell { .. } => true,
        Format::Char | Format::Word | Format::Line => false,
        Format::List { item, .. } => starts_with_number(item),
        Format::Grid { rows, .. } => *rows == RowFormat::Ints,
    }
}

/// Whether separators before this field count for nothing.
fn skips_separators(field: &Field) -> bool {
    match &field.kind {
        FieldKind::Value(format) => starts_with_number(format),
        FieldKind::Literal(text) => !text.chars().all(scanner::parts_numbers),
    }
}

/// Whether this field may follow a number with nothing between, as in `3x4` or `12R`.
fn may_touch_number(field: &Field) -> bool {
    match &field.kind {
        FieldKind::Value(format) => !starts_with_number(format) && !matches!(format, Format::Grid { .. }),
        FieldKind::Literal(_) => true,
    }
}
