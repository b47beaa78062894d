//! An input as values, and the walks over a value together with its format.

use std::ptr;

use crate::format::{Format, Length};
use crate::program::{Expr, ExprKind, Field};
use crate::value::{Grid, Value};

/// The longest row of ints whose places are told apart.
const MAX_COLUMNS: i64 = 6;

#[derive(Clone, PartialEq)]
pub struct Sample {
    /// The values of each case's fields, with those of the header first.
    pub cases: Vec<Vec<Value>>,
}

/// A place in the format: a field, or the items of a list in it. All the values of one site are drawn alike.
#[derive(Clone, Copy)]
pub struct FormatSite<'a> {
    pub field: &'a Field,
    pub format: &'a Format<Expr>,
    /// Its place in a short row of ints, and otherwise 0.
    column: usize,
}

/// Tells sites apart. The names of `a, b: int` share a format, but not a site.
pub type SiteId = (*const Field, *const Format<Expr>, usize);

impl<'a> FormatSite<'a> {
    /// `None` for a string that must stand there.
    pub fn of(field: &'a Field) -> Option<Self> {
        field.format().map(|format| Self { field, format, column: 0 })
    }

    pub fn id(self) -> SiteId {
        (ptr::from_ref(self.field), ptr::from_ref(self.format), self.column)
    }

    /// Whether it is an inner list of a few ints, such as an edge, whose places each have a meaning of their own.
    fn is_short_row(self) -> bool {
        let Format::List { item, length: Length::Stated(length) } = self.format else { return false };
        matches!(**item, Format::Int)
            && matches!(length.kind, ExprKind::Literal(Value::Int(..=MAX_COLUMNS)))
            && self.field.format().is_some_and(|whole| !ptr::eq(whole, self.format))
    }

    /// The site of each part of a value, in order, without end for a list.
    pub fn parts(self) -> Box<dyn Iterator<Item = Self> + 'a> {
        match self.format {
            Format::List { item, .. } => {
                let (format, step) = (&**item, usize::from(self.is_short_row()));
                Box::new((0..).map(move |index: usize| Self { format, column: index * step, ..self }))
            }
            Format::Record(fields) => Box::new(fields.iter().filter(|field| field.is_named()).filter_map(Self::of)),
            _ => Box::new(std::iter::empty()),
        }
    }

    fn has_parts(self) -> bool {
        matches!(self.format, Format::List { .. } | Format::Record(_))
    }

    /// Visits a value and all its parts in preorder.
    pub fn visit(self, value: &Value, visit: &mut dyn FnMut(Self, &Value)) {
        visit(self, value);
        if self.has_parts() {
            self.parts().zip(value.list().iter()).for_each(|(site, part)| site.visit(&part, visit));
        }
    }

    /// The value, with each part replaced for which `replace` gives another. It is asked in preorder.
    pub fn map(self, value: &Value, replace: &mut dyn FnMut(Self, &Value) -> Option<Value>) -> Value {
        replace(self, value).unwrap_or_else(|| {
            if !self.has_parts() {
                return value.clone();
            }
            Value::List(self.parts().zip(value.list().iter()).map(|(site, part)| site.map(&part, replace)).collect())
        })
    }
}

/// The site and the value of each field of a case that is no string, with its index.
pub fn sites<'a, 'v>(
    fields: &'a [Field],
    case: &'v [Value],
) -> impl Iterator<Item = (usize, FormatSite<'a>, &'v Value)> {
    fields
        .iter()
        .zip(case)
        .enumerate()
        .filter_map(|(index, (field, value))| Some((index, FormatSite::of(field)?, value)))
}

/// The layers, rows and columns of a grid. A list or a string is one row.
pub fn extents(value: &Value) -> Option<[usize; 3]> {
    match value {
        Value::Grid(grid) => Some(grid.shape().extents().map(|extent| extent as usize)),
        Value::List(list) => Some([1, 1, list.len()]),
        _ => None,
    }
}

/// The first grid of a case, on which its cells are taken to lie.
pub fn board(case: &[Value]) -> Option<&Grid> {
    case.iter().find_map(|value| if let Value::Grid(grid) = value { Some(&**grid) } else { None })
}
