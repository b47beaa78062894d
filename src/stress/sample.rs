//! An input as values, and the walks over a value together with its format.

use std::ptr;

use crate::format::Format;
use crate::program::{Expr, Field};
use crate::value::{Grid, Value};

#[derive(Clone, PartialEq)]
pub struct Sample {
    /// The values of each case's fields, with those of the header first.
    pub cases: Vec<Vec<Value>>,
}

/// A place in the format: a field, or the items of a list in it. All the values of one site are drawn alike.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub field: &'a Field,
    pub format: &'a Format<Expr>,
}

/// Tells sites apart. The names of `a, b: int` share a format, but not a site.
pub type SiteId = (*const Field, *const Format<Expr>);

impl<'a> Site<'a> {
    /// `None` for a string that must stand there.
    pub fn of(field: &'a Field) -> Option<Self> {
        field.format().map(|format| Self { field, format })
    }

    pub fn id(self) -> SiteId {
        (ptr::from_ref(self.field), ptr::from_ref(self.format))
    }

    /// The site of the items of this one's list.
    pub fn with_format(self, format: &'a Format<Expr>) -> Self {
        Self { format, ..self }
    }

    /// The site of each part of a value, in order, without end for a list.
    pub fn parts(self) -> Box<dyn Iterator<Item = Self> + 'a> {
        match self.format {
            Format::List { item, .. } => Box::new(std::iter::repeat(self.with_format(item))),
            Format::Record(fields) => Box::new(fields.iter().filter(|field| field.is_named()).filter_map(Self::of)),
            _ => Box::new(std::iter::empty()),
        }
    }

    fn has_parts(self) -> bool {
        matches!(self.format, Format::List { .. } | Format::Record(_))
    }

    /// Visits a value and all its parts in preorder.
    pub fn visit(self, value: &Value, visit: &mut impl FnMut(Self, &Value)) {
        visit(self, value);
        if self.has_parts() {
            self.parts().zip(value.list().iter()).for_each(|(site, part)| site.visit(&part, visit));
        }
    }

    /// The value, with each part replaced for which `replace` gives another. It is asked in preorder.
    pub fn map(self, value: &Value, replace: &mut impl FnMut(Self, &Value) -> Option<Value>) -> Value {
        replace(self, value).unwrap_or_else(|| {
            if !self.has_parts() {
                return value.clone();
            }
            Value::List(self.parts().zip(value.list().iter()).map(|(site, part)| site.map(&part, replace)).collect())
        })
    }
}

/// The site and the value of each field of a case that is no string, with its index.
pub fn sites<'a, 'v>(fields: &'a [Field], case: &'v [Value]) -> impl Iterator<Item = (usize, Site<'a>, &'v Value)> {
    fields.iter().zip(case).enumerate().filter_map(|(index, (field, value))| Some((index, Site::of(field)?, value)))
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
