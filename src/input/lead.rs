//! What a format passes over before its first character, which tells whether the input has another value for it.

use super::scanner::is_separator;
use crate::format::{FieldKind, Format, GridFormat, Length, TileFormat};
use crate::program::{Expr, Field};
use crate::text::is_blank;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead<'a> {
    /// White space and separators, as before a number.
    Separators,
    /// The same but for `[`, which may open an empty list.
    SeparatorsUpToBracket,
    /// White space, as before a word.
    Blanks,
    /// White space that may be part of the value, as before a line or a grid.
    Lines,
    /// Titles and notes, as before a grid of these tiles.
    Notes(&'a str),
}

impl<'a> Lead<'a> {
    pub fn of(format: &'a Format<Expr>) -> Self {
        match format {
            Format::Int | Format::Real(_) | Format::Range(_) | Format::Cell { .. } => Self::Separators,
            Format::Char | Format::Word => Self::Blanks,
            Format::List { item, length } => match (Self::of(item), length) {
                (Self::Separators, Length::Open) => Self::SeparatorsUpToBracket,
                (lead, _) => lead,
            },
            Format::Record(fields) => Self::of_field(&fields[0]),
            Format::Grid(GridFormat { tiles: TileFormat::Ints, .. }) => Self::Separators,
            Format::Grid(GridFormat { tiles: TileFormat::OneOf(tiles), size, .. }) if size.is_empty() => {
                Self::Notes(tiles)
            }
            Format::Line | Format::Grid(_) => Self::Lines,
        }
    }

    pub fn of_field(field: &'a Field) -> Self {
        match &field.kind {
            FieldKind::Value(format) => Self::of(format),
            FieldKind::Literal(text) if text.chars().all(is_blank) => Self::Lines,
            FieldKind::Literal(text) if text.chars().all(is_separator) => Self::Blanks,
            FieldKind::Literal(_) => Self::Separators,
        }
    }

    #[inline]
    pub fn skips(self, c: char) -> bool {
        match self {
            Self::Separators => is_separator(c),
            Self::SeparatorsUpToBracket => is_separator(c) && c != '[',
            Self::Blanks | Self::Lines | Self::Notes(_) => is_blank(c),
        }
    }
}

/// Whether this field may follow a number with nothing between, as in `3x4` or `12R`.
pub fn may_touch_number(field: &Field) -> bool {
    field.format().is_none_or(starts_with_text)
}

/// Whether a format starts with a char, a word, a line or a string that must stand there.
pub fn starts_with_text(format: &Format<Expr>) -> bool {
    match format {
        Format::Char | Format::Word | Format::Line => true,
        Format::List { item, .. } => starts_with_text(item),
        Format::Record(fields) => may_touch_number(&fields[0]),
        Format::Int | Format::Real(_) | Format::Range(_) | Format::Cell { .. } | Format::Grid(_) => false,
    }
}
