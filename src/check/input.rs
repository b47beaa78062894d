//! The `input` statement. The type of a field follows from its format alone, so a field can be named before the
//! statement is checked.

use std::sync::Arc;

use super::advice::{a, source};
use super::checker::Checker;
use super::frame::Frame;
use super::outline::NamedField;
use super::state::smallest;
use super::unknown::did_you_mean;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::program::{Expr, ExprKind, Field, FieldId, FieldKind, Input, Reads};
use crate::syntax::tree;
use crate::value::{Dims, Type};
use crate::vocabulary::{Format, RowFormat};

const BEFORE_ANY_STATE: &str =
    "the input is read before any search starts: use its earlier fields, params and constants";
const TYPES: [&str; 6] = ["int", "cell", "char", "word", "line", "grid"];
const ALL_TYPES: &str = "the types are `int`, a range of ints, `cell`, `char`, `word`, `line`, `[TYPE; N]` and `grid`";

pub fn type_of<E>(format: &Format<E>) -> Type {
    match format {
        Format::Int | Format::Range(_) => Type::Int,
        Format::Cell { .. } => Type::Cell(Dims::Two),
        Format::Char => Type::Char,
        Format::Word | Format::Line => Type::string(),
        Format::List { item, .. } => Type::list(type_of(item)),
        Format::Grid { size, rows } => Type::Grid(
            if size.len() == 3 { Dims::Three } else { Dims::Two },
            Arc::new(if *rows == RowFormat::Ints { Type::Int } else { Type::Char }),
        ),
    }
}

impl<'a> Checker<'a> {
    /// One of the outline's fields, where it is named.
    pub fn field(&self, index: usize, at: &Span) -> Expr {
        let NamedField { format, place, .. } = self.outline.fields[index];
        let reads = Reads { input: true, fields: place + 1, ..Reads::default() };
        Self::leaf(ExprKind::Field(FieldId(place)), type_of(format), at, reads)
    }

    pub fn input(&mut self) {
        let Some((written, span)) = self.outline.input else { return };
        self.frame = Frame::default();
        let mut fields = Vec::new();
        for field in &written.fields {
            match field {
                tree::Field::Literal { text, span } => {
                    fields.push(Field {
                        kind: FieldKind::Literal(text.clone()),
                        ty: Type::string(),
                        span: span.clone(),
                    });
                }
                tree::Field::Named { names, format, .. } => {
                    let (ty, format) = (type_of(format), self.format(format, fields.len()));
                    let field = |name: &Span| Field {
                        kind: FieldKind::Value(format.clone()),
                        ty: ty.clone(),
                        span: name.clone(),
                    };
                    fields.extend(names.iter().map(field));
                }
            }
        }
        let until = written.until.as_ref().map(|until| {
            let until = self.condition(until, "what follows `until`");
            let until = self.stateless(until, "`until`", BEFORE_ANY_STATE);
            let needed = until.reads.fields;
            (self.once(until), needed)
        });
        self.program.input = Some(Input { cases: written.cases, until, fields, span: span.clone() });
    }

    /// The format of a field that has this many before it.
    fn format(&mut self, written: &'a Format<tree::Expr>, earlier: usize) -> Format<Expr> {
        match written {
            Format::Int => Format::Int,
            &Format::Cell { xy, from_one } => Format::Cell { xy, from_one },
            Format::Char => Format::Char,
            Format::Word => Format::Word,
            Format::Line => Format::Line,
            Format::Range(range) => {
                let range = self.allowed_ints(range);
                Format::Range(self.in_format(range, earlier))
            }
            Format::List { item, len } => Format::List {
                item: Box::new(self.format(item, earlier)),
                len: len.as_ref().map(|len| self.size(len, "the length of a list", earlier)),
            },
            Format::Grid { size, rows } => {
                // Once one extent is found to come too early, the others are most likely the same mistake.
                let errors = self.errors;
                let size = size.iter().map(|extent| {
                    self.size(extent, "the size of a grid", if self.errors > errors { usize::MAX } else { earlier })
                });
                Format::Grid { size: size.collect(), rows: *rows }
            }
        }
    }

    fn size(&mut self, written: &'a tree::Expr, role: &str, earlier: usize) -> Expr {
        let size = self.typed(written, &Type::Int, role);
        self.in_format(size, earlier)
    }

    /// A format that is an expression, which is also what a misspelt type looks like.
    fn allowed_ints(&mut self, written: &'a tree::Expr) -> Expr {
        let span = &written.span;
        if let Some(name) = self.outline.false_type(written) {
            return if self.is_doubtful(name.text()) {
                Self::stub(span)
            } else {
                self.refuse(not_a_type(written, name), span)
            };
        }
        let range = self.expr(written);
        if range.ty.unify(&Type::list(Type::Int)).is_some() {
            return range;
        }
        let help = match &range.ty {
            Type::Int => format!(
                "write `[int; {0}]` for that many ints, or `0..={0}` for one that is at most that",
                source(span)
            ),
            _ => ALL_TYPES.into(),
        };
        let message = format!("a field's type may be a range of ints, but this is {}", a(&range.ty));
        self.refuse(Diagnostic::new(Code::TypeMismatch, message).at(span, "not a type").with_help(help), span)
    }

    fn in_format(&mut self, expr: Expr, earlier: usize) -> Expr {
        let mut expr = self.stateless(expr, "the format of the input", BEFORE_ANY_STATE);
        let needed = expr.reads.fields;
        if needed > earlier
            && let Some(late) = self.outline.fields.iter().find(|field| field.place + 1 == needed)
        {
            let name = late.name.text();
            let mistake = Diagnostic::new(Code::Cycle, format!("`{name}` is needed before it has been read"))
                .at(&smallest(&mut expr, &|reads| reads.fields == needed), format!("this needs `{name}`"))
                .at(late.name, "it is read only here")
                .with_help("fields are read in the order written, so a size or a range may use only those before it");
            self.report(mistake);
        }
        self.once(expr)
    }
}

/// The mistake of a format that starts with this word, which the puzzle does not define.
fn not_a_type(written: &tree::Expr, name: &Span) -> Diagnostic {
    let (span, word) = (&written.span, name.text());
    let foreign = |message| Diagnostic::new(Code::ForeignSyntax, message).at(span, "not a type");
    match &written.kind {
        tree::ExprKind::Index(item, length) if TYPES.contains(&word) => {
            if let tree::ExprKind::Index(_, rows) = &item.kind {
                let tiles = if word == "int" { " of int" } else { "" };
                return foreign("a table of rows and columns in the input is a `grid`").with_help(format!(
                    "write `grid({}, {}){tiles}`",
                    source(&rows.span),
                    source(&length.span)
                ));
            }
            return list_as_in_c(item, length, span);
        }
        tree::ExprKind::Cell(_) if TYPES.contains(&word) => {
            return foreign("a field has no tuple as its type")
                .with_help("write `cell` for a row and a column, `[int; 2]` for a list, or give each value a field");
        }
        _ => {}
    }
    let mistake =
        Diagnostic::new(Code::UnknownName, format!("there is no type of input called `{word}`")).at(name, "not a type");
    let meant = match word.to_lowercase().as_str() {
        "string" | "str" | "text" => {
            return mistake.with_help("write `word` for a run of non-blank characters, or `line` for a whole line");
        }
        "list" | "array" | "vec" | "vector" | "ints" => {
            return mistake.with_help("a list is `[int; n]`, or `[int]` to read to the end of the file");
        }
        "integer" | "number" | "long" | "i32" | "i64" | "usize" => Some("int"),
        "point" | "pos" | "position" | "coord" => Some("cell"),
        "matrix" | "map" | "board" | "maze" => Some("grid"),
        _ => nearest(word, TYPES),
    };
    match meant {
        Some(meant) => did_you_mean(mistake, name, meant),
        None => mistake.with_help(ALL_TYPES),
    }
}

/// The mistake of `int[n]`, as a field's type or as a domain.
pub fn list_as_in_c(item: &tree::Expr, length: &tree::Expr, span: &Span) -> Diagnostic {
    let list = |text: fn(&Span) -> &str| format!("[{}; {}]", text(&item.span), text(&length.span));
    Diagnostic::new(Code::ForeignSyntax, "the type of a list has the type of its items inside the brackets")
        .at(span, "not a type")
        .with_help(format!("write `{}`", list(source)))
        .with_fix(span, list(Span::text))
}
