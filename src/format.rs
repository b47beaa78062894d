//! The formats of the `input` statement. The tree and the checked program share them: `E` is an expression of either
//! stage.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::value::{Dims, Type};

/// How many cases an input holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cases {
    One,
    Repeat,
    Counted,
}

/// One name of the input or of a record, a `_` too, or one string that must stand there.
#[derive(Clone, Debug)]
pub struct Field<E> {
    pub kind: FieldKind<E>,
    /// The name, or the string.
    pub span: Span,
    /// In a checked record, the index of the local through which later formats read this field, if any does.
    pub local: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum FieldKind<E> {
    /// The names of `a, b: int` share one format.
    Value(Arc<Format<E>>),
    Literal(String),
}

#[derive(Clone, Debug)]
pub enum Format<E> {
    Int,
    /// The word `real`. If the file defines that name as a range, the checker makes this a `Range`.
    Real(Span),
    /// An int that must be in the range that `E` gives.
    Range(E),
    Cell {
        xy: bool,
        from_one: bool,
    },
    Char,
    Word,
    Line,
    List {
        item: Box<Self>,
        length: Length<E>,
    },
    Record(Vec<Field<E>>),
    Grid(GridFormat<E>),
}

#[derive(Clone, Debug)]
pub enum Length<E> {
    Stated(E),
    /// Up to a closing bracket, the end of the line or the end of the input.
    Open,
    UntilBlank,
}

#[derive(Clone, Debug)]
pub struct GridFormat<E> {
    /// Empty, or rows and columns, or layers, rows and columns.
    pub size: Vec<E>,
    pub is_ragged: bool,
    pub tiles: TileFormat,
    /// `else`: the tile for an empty cell of a spreadsheet.
    pub empty_cell: Option<E>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TileFormat {
    Chars,
    /// `of "TILES"`.
    OneOf(String),
    Ints,
}

impl<E> Field<E> {
    pub fn literal(text: String, span: Span) -> Self {
        Self { kind: FieldKind::Literal(text), span, local: None }
    }

    /// The fields of `a, b: FORMAT`.
    pub fn each_of(names: Vec<Span>, format: Format<E>) -> impl Iterator<Item = Self> {
        let format = Arc::new(format);
        names.into_iter().map(move |span| Self { kind: FieldKind::Value(Arc::clone(&format)), span, local: None })
    }

    /// `None` for a string.
    pub fn format(&self) -> Option<&Format<E>> {
        match &self.kind {
            FieldKind::Value(format) => Some(format),
            FieldKind::Literal(_) => None,
        }
    }

    /// Whether the two are names of one `a, b: FORMAT`.
    pub fn shares_format(&self, other: &Self) -> bool {
        self.format().zip(other.format()).is_some_and(|(own, other)| std::ptr::eq(own, other))
    }

    /// Whether the puzzle can read it: it is neither a string nor `_`.
    pub fn is_named(&self) -> bool {
        self.format().is_some() && self.span.text() != "_"
    }
}

impl<E> Format<E> {
    /// The type of a checked format's values.
    pub fn ty(&self) -> Type {
        self.ty_given(&Type::Real)
    }

    /// The type of its values, given that of a field written as `real`.
    pub fn ty_given(&self, real: &Type) -> Type {
        match self {
            Self::Real(_) => real.clone(),
            Self::Int | Self::Range(_) => Type::Int,
            Self::Cell { .. } => Type::Cell(Dims::Two),
            Self::Char => Type::Char,
            Self::Word | Self::Line => Type::string(),
            Self::List { item, .. } => Type::list(item.ty_given(real)),
            Self::Record(fields) => {
                let named = fields.iter().filter(|field| field.is_named());
                Type::record(named.filter_map(|field| Some((field.span.text(), field.format()?.ty_given(real)))))
            }
            Self::Grid(grid) => {
                Type::Grid(if grid.size.len() == 3 { Dims::Three } else { Dims::Two }, Arc::new(grid.tiles.ty()))
            }
        }
    }
}

impl TileFormat {
    pub fn ty(&self) -> Type {
        if *self == Self::Ints { Type::Int } else { Type::Char }
    }
}
