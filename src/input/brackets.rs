//! The brackets of lists. Brackets are separators like any other, until a list takes one as its own. From there to the
//! matching one they are counted.

use super::errors;
use super::list::End;
use super::scanner::{Scanner, is_separator};
use crate::diagnostic::Result;
use crate::format::{FieldKind, Format, Length};
use crate::program::Expr;
use crate::text::{is_blank, run_length};

/// Both are 0 outside any list that has its own bracket.
#[derive(Clone, Copy, Default)]
pub struct Brackets {
    /// How many are open.
    depth: usize,
    /// The depth just inside the innermost list's own bracket.
    floor: usize,
}

impl Brackets {
    #[inline]
    pub fn is_inside(self) -> bool {
        self.depth > 0
    }
}

/// What a format that may stand in brackets is made of.
#[derive(Clone, Copy)]
pub struct ListNesting {
    /// How many lists start where it starts.
    lists: usize,
    /// What the innermost of them starts with.
    first: Scalar,
    /// Whether it reads only numbers, and a stated number of them. Brackets then tell nothing of where it ends.
    pub is_fixed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Scalar {
    Number,
    Word,
    Char,
}

impl ListNesting {
    /// `None` for a format that reads lines, or may read a bracket itself.
    pub fn of(format: &Format<Expr>) -> Option<Self> {
        let scalar = |first| Some(Self { lists: 0, first, is_fixed: first == Scalar::Number });
        match format {
            Format::Int | Format::Real(_) | Format::Range(_) | Format::Cell { .. } => scalar(Scalar::Number),
            Format::Word => scalar(Scalar::Word),
            Format::Char => scalar(Scalar::Char),
            Format::Line | Format::Grid(_) | Format::List { length: Length::UntilBlank, .. } => None,
            Format::List { item, length } => Self::of(item).map(|item| Self {
                lists: item.lists + 1,
                is_fixed: item.is_fixed && matches!(length, Length::Stated(_)),
                ..item
            }),
            Format::Record(fields) => {
                fields[1..].iter().try_fold(Self::of(fields[0].format()?)?, |record, field| match &field.kind {
                    FieldKind::Value(format) => {
                        Some(Self { is_fixed: Self::of(format)?.is_fixed && record.is_fixed, ..record })
                    }
                    FieldKind::Literal(text) => (!text.contains(['[', ']'])).then_some(record),
                })
            }
        }
    }
}

impl Scanner<'_> {
    /// Moves to the next character that is no separator, if there is one.
    #[inline]
    pub fn skip_separators(&mut self) -> Result<bool> {
        if self.brackets.is_inside() { self.skip_counting_brackets() } else { self.skip(is_separator) }
    }

    fn skip_counting_brackets(&mut self) -> Result<bool> {
        while self.skip(is_blank)? {
            if !self.pass_separator()? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves past the next character if it is a separator other than a blank. It must not close a list's own bracket.
    pub fn pass_separator(&mut self) -> Result<bool> {
        match self.peek() {
            Some(b']') if self.brackets.is_inside() && self.brackets.depth == self.brackets.floor => {
                return Err(errors::list_closed(self));
            }
            Some(b']') if self.brackets.is_inside() => self.brackets.depth -= 1,
            Some(b'[') if self.brackets.is_inside() => self.brackets.depth += 1,
            Some(b'[' | b']' | b',' | b';' | b'(' | b')') => {}
            _ => return Ok(false),
        }
        self.column += 1;
        Ok(true)
    }

    /// Moves to the next `[`, value or closing bracket of the innermost list, and gives its first byte.
    fn skip_to_item(&mut self) -> Result<Option<u8>> {
        while self.skip(is_blank)? {
            let (next, Brackets { depth, floor }) = (self.peek(), self.brackets);
            if next == Some(b'[') || next == Some(b']') && depth > 0 && depth == floor || !self.pass_separator()? {
                return Ok(next);
            }
        }
        Ok(None)
    }

    /// Reads the opening bracket of a list of such items, if it has its own, and gives what `close_list` restores.
    pub fn open_list(&mut self, item: ListNesting, end: End) -> Result<Option<Brackets>> {
        let rest = self.rest();
        if rest.get(run_length(rest, is_blank)).is_some_and(|&byte| !is_separator(byte.into())) {
            return Ok(None);
        }
        self.attempt(|scanner| {
            if scanner.skip_to_item()? != Some(b'[') || !scanner.look_ahead(|ahead| ahead.is_own_bracket(item, end))? {
                return Ok(None);
            }
            let outer = scanner.brackets;
            scanner.brackets = Brackets { depth: outer.depth + 1, floor: outer.depth + 1 };
            scanner.column += 1;
            Ok(Some(outer))
        })
    }

    /// Whether the `[` at this position belongs to the list, and not to its first item or to a word. It reads on.
    fn is_own_bracket(&mut self, item: ListNesting, end: End) -> Result<bool> {
        let mut opened = 0;
        while self.skip(is_blank)? && self.peek() == Some(b'[') {
            (opened, self.column) = (opened + 1, self.column + 1);
        }
        let is_closed = self.peek() == Some(b']');
        if is_closed && opened == 1 {
            self.column += 1;
            let stands_alone = self.peek().is_none_or(|byte| is_separator(byte.into()));
            return Ok(match (end, item.first) {
                (End::Count(count), _) if count > 0 && item.lists > 0 => false,
                _ if self.brackets.is_inside() => true,
                (_, Scalar::Char) => false,
                (End::Count(count), _) => count == 0,
                (End::Input, _) => !self.skip(is_blank)?,
                (_, first) => first == Scalar::Number || stands_alone,
            });
        }
        if opened <= item.lists && !is_closed {
            return Ok(false);
        }
        if item.first == Scalar::Number || self.brackets.is_inside() {
            return Ok(true);
        }
        Ok(if self.skip(is_separator)? {
            matches!(self.peek(), Some(b'"' | b'\''))
        } else {
            item.first == Scalar::Word
        })
    }

    /// Whether another item comes before the list's own closing bracket.
    pub fn has_bracketed_item(&mut self) -> Result<bool> {
        self.skip_to_item()?.map(|next| next != b']').ok_or_else(|| errors::ended(self, "`]`"))
    }

    /// Reads the closing bracket, which must be next.
    pub fn close_list(&mut self, outer: Brackets) -> Result<()> {
        if self.has_bracketed_item()? {
            return Err(errors::list_not_closed(self));
        }
        self.brackets = outer;
        self.column += 1;
        self.bracket_end = Some(self.position());
        Ok(())
    }
}
