//! Reads a judge's file by the puzzle's `input` format, a case at a time. It streams: the file is never held whole,
//! and nothing is asked of the stream beyond the line that ends a case. What does not fit the format is an error.

mod brackets;
mod errors;
mod field;
mod grid;
mod lead;
mod list;
mod numbers;
mod scanner;
mod strings;

use std::collections::BTreeSet;

use field::{Context, ExprCache, FieldReader};
use lead::{Lead, may_touch_number};
use scanner::{Scanner, is_separator};

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::Frame;
use crate::format::{Cases, FieldKind, Format, Length};
use crate::program::{Expr, ExprKind, Field, Input};
use crate::text::{Feed, Lines};
use crate::value::{Case, List, Value};

/// Evaluates an expression of the format, given the fields read so far: those of the input, and those of a record.
pub type Evaluate<'e> = &'e dyn Fn(&Expr, &Case, &Frame) -> Result<Value>;

/// The value of a string that must stand in the input.
pub const NO_VALUE: Value = Value::List(List::Range { first: 0, len: 0 });

pub struct Reader<'a> {
    input: &'a Input,
    named_tiles: &'a BTreeSet<char>,
    scanner: Scanner<'a>,
    cache: ExprCache<'a>,
    /// The values of the header's fields, once they are read.
    header: Option<Vec<Value>>,
    cases_read: usize,
    /// How many cases there are, once that is known.
    total: Option<usize>,
    /// The fields that were left unread when `until` held.
    after_end_mark: &'a [Field],
    /// The warning for a field that came after a list which had taken all the input.
    used_up: Option<Diagnostic>,
}

impl<'a> Reader<'a> {
    /// Reads nothing yet. `named_tiles` are the program's.
    pub fn new(input: &'a Input, named_tiles: &'a BTreeSet<char>, feeds: Vec<Feed<'a>>, budget: &'a Budget) -> Self {
        Self {
            input,
            named_tiles,
            scanner: Scanner::new(Lines::new(feeds, budget), &input.comments, budget),
            cache: ExprCache::default(),
            header: None,
            cases_read: 0,
            total: (input.cases == Cases::One).then_some(1),
            after_end_mark: &[],
            used_up: None,
        }
    }

    /// The next case, or `None` after the last. Its fields start with the header's.
    pub fn next_case(&mut self, eval: Evaluate) -> Result<Option<Case>> {
        let mut case = Case { number: self.cases_read + 1, fields: Vec::with_capacity(self.input.fields.len()) };
        match &self.header {
            Some(header) => case.fields.extend_from_slice(header),
            None => {
                (0..self.input.header).try_for_each(|_| self.field(&mut case, eval))?;
                self.header = Some(case.fields.clone());
            }
        }
        if !self.has_case()? {
            return Ok(None);
        }
        let before = self.scanner.position();
        let is_complete = self.complete(&mut case, eval)?;
        // A format that reads nothing would repeat for ever.
        if !is_complete || self.input.cases == Cases::Repeat && self.scanner.position() == before {
            self.total = Some(self.cases_read);
            return Ok(None);
        }
        self.cases_read += 1;
        Ok(Some(case))
    }

    /// A warning if anything follows the last case, or nothing was left for a field. It reads on to the end of the
    /// stream or the first such thing.
    pub fn left_over(&mut self) -> Result<Option<Diagnostic>> {
        if self.used_up.is_some() {
            return Ok(self.used_up.take());
        }
        self.finish_end_mark()?;
        let is_left = self.scanner.skip_to_left_over()?;
        Ok(is_left.then(|| errors::left_over(&self.scanner, self.input, self.cases_read)))
    }

    /// Whether no unread text is buffered, so that the next case may block.
    pub fn would_wait(&self) -> bool {
        self.scanner.would_wait()
    }

    /// How many of the fields of a case are the header's.
    pub fn header_length(&self) -> usize {
        self.input.header
    }

    fn first_of_case(&self) -> Option<&'a Field> {
        self.input.fields.get(self.input.header)
    }

    fn has_case(&mut self) -> Result<bool> {
        if self.input.cases == Cases::Counted && self.total.is_none() {
            self.total = Some(self.count()?);
        }
        match self.total {
            Some(total) => Ok(self.cases_read < total),
            None => {
                let first = self.first_of_case();
                self.scanner.field = first.map(|field| &field.span);
                Ok(!self.scanner.is_at_end(first.map_or(Lead::Lines, Lead::of_field))?)
            }
        }
    }

    fn count(&mut self) -> Result<usize> {
        self.scanner.begin(None, self.first_of_case().is_some_and(may_touch_number));
        let count = self
            .scanner
            .number()
            .and_then(|count| usize::try_from(count).map_err(|_| errors::negative_count(&self.scanner, count)));
        count.map_err(|error| errors::in_count(error, self.input))
    }

    /// Reads the fields that follow the header. False if `until` holds.
    fn complete(&mut self, case: &mut Case, eval: Evaluate) -> Result<bool> {
        let Input { fields, until, header, .. } = self.input;
        self.scanner.count_item()?;
        self.cache.forget_case(*header);
        loop {
            let index = case.fields.len();
            if let Some(condition) = until.as_ref().filter(|until| until.reads.fields.max(*header) == index)
                && eval(condition, case, &Frame::default())?.bool()
            {
                self.after_end_mark = &fields[index..];
                return Ok(false);
            }
            if index == fields.len() {
                return Ok(true);
            }
            self.field(case, eval)?;
        }
    }

    /// Reads the next field of a case.
    fn field(&mut self, case: &mut Case, eval: Evaluate) -> Result<()> {
        let (input, index) = (self.input, case.fields.len());
        let field = &input.fields[index];
        let follower = input.fields.get(index + 1).or(self.first_of_case().filter(|_| input.cases != Cases::One));
        self.scanner.begin(Some(&field.span), follower.is_some_and(may_touch_number));
        let greedy = self.scanner.took_the_rest.filter(|_| index > input.header);
        let value = match &field.kind {
            FieldKind::Literal(text) => self.scanner.literal(text).map(|()| NO_VALUE),
            FieldKind::Value(format) => {
                let (scanner, cache, named_tiles) = (&mut self.scanner, &mut self.cache, self.named_tiles);
                let mut reader = FieldReader { scanner, cache, named_tiles, case, frame: Frame::default(), eval };
                reader.value(format, if follower.is_some() { Context::Followed } else { Context::Last })
            }
        };
        let value = match (greedy, value) {
            (Some(list), Err(error)) => Err(errors::after_open_list(error, list)),
            (Some(list), value) if field.is_named() => {
                self.used_up.get_or_insert_with(|| errors::used_up(list, &field.span));
                value
            }
            (_, value) => value,
        };
        let number = (index >= input.header).then_some(case.number);
        case.fields.push(value.map_err(|error| errors::in_field(error, input, field, number, self.total))?);
        Ok(())
    }

    /// A judge ends its cases with a whole header, as in `0 0 0`, even where `until` needs only the first number. The
    /// numbers that fill that header are not left over if they share its line, or are 0, or repeat the last one.
    fn finish_end_mark(&mut self) -> Result<()> {
        let counts = self.after_end_mark.iter().map_while(|field| number_count(field.format()?));
        let mark = self.scanner.lines.line().get(self.scanner.last_number.clone()).map(<[u8]>::to_vec);
        let mark = mark.and_then(|mark| String::from_utf8(mark).ok()?.parse::<f64>().ok());
        let line = self.scanner.lines.number();
        for _ in 0..counts.fold(0, usize::saturating_add) {
            let filler = self.scanner.attempt(|scanner| {
                let number = if scanner.skip(is_separator)? { scanner.real().ok() } else { None };
                let number = number.map(|number| number.get());
                Ok(number.filter(|&number| scanner.lines.number() == line || number == 0.0 || Some(number) == mark))
            })?;
            if filler.is_none() {
                break;
            }
        }
        Ok(())
    }
}

/// How many numbers a format reads, if it reads nothing else and that many always.
fn number_count(format: &Format<Expr>) -> Option<usize> {
    match format {
        Format::Int | Format::Real(_) | Format::Range(_) => Some(1),
        Format::Cell { .. } => Some(2),
        Format::List { item, length: Length::Stated(Expr { kind: ExprKind::Literal(length), .. }) } => {
            number_count(item)?.checked_mul(length.int().try_into().ok()?)
        }
        Format::Record(fields) => {
            fields.iter().try_fold(0_usize, |sum, field| sum.checked_add(number_count(field.format()?)?))
        }
        _ => None,
    }
}
