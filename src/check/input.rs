//! The `input` statement. The type of a field follows from its format alone, so a field can be named before the
//! statement is checked.

use std::sync::Arc;

use super::advice::{a, source};
use super::checker::Checker;
use super::duplicate::twice;
use super::frame::{ItemFrame, Origin};
use super::outline::NamedField;
use super::stateless::smallest;
use super::unknown::did_you_mean;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::format::{self, FieldKind, Format, GridFormat, Length, TileFormat};
use crate::program::{Expr, ExprKind, Field, FieldId, Input, LocalId, Reads};
use crate::syntax::tree;
use crate::value::{Type, Value};

const BEFORE_ANY_STATE: &str =
    "the input is read before any search starts: use its earlier fields, params and constants";
const TYPES: [&str; 7] = ["int", "real", "cell", "char", "word", "line", "grid"];
const ALL_TYPES: &str = "the types are `int`, a range of ints, `real`, `cell`, `char`, `word`, `line`, `[TYPE; N]`, \
                         `{ name: TYPE, ... }` and `grid`";

impl<'a> Checker<'a> {
    /// One of the outline's fields, where it is named.
    pub fn field(&self, index: usize, at: &Span) -> Expr {
        let NamedField { format, place, .. } = self.outline.fields[index];
        let reads = Reads { input: true, fields: place + 1, ..Reads::default() };
        let ty = format.ty_given(if self.defines_real() { &Type::Int } else { &Type::Real });
        Self::leaf(ExprKind::Field(FieldId(place)), ty, at, reads)
    }

    pub fn input(&mut self) {
        let Some((written, span)) = self.outline.input else { return };
        self.frame = ItemFrame::default();
        let (mut fields, mut header) = (Vec::new(), 0);
        for (index, field) in written.fields.iter().enumerate() {
            match field {
                tree::Field::Literal { text, span } => fields.push(Field::literal(text.clone(), span.clone())),
                tree::Field::Named { names, format } => {
                    let format = self.format(format, fields.len());
                    fields.extend(Field::each_of(names.clone(), format));
                }
            }
            if index < written.header {
                header = fields.len();
            }
        }
        let until = written.until.as_ref().map(|until| {
            let until = self.condition(until, "what follows `until`");
            let until = self.stateless(until, "`until`", BEFORE_ANY_STATE);
            self.once(until)
        });
        let (comments, cases) = (written.comments.clone(), written.cases);
        self.program.input = Some(Input { comments, fields, header, cases, until, span: span.clone() });
    }

    /// Whether `real` names a value of the file that may be a list of ints.
    fn defines_real(&self) -> bool {
        let (mut definitions, mut fields) = (self.outline.definitions.iter(), self.outline.fields.iter());
        let is_ints =
            |format: &Format<_>| matches!(format, Format::List { .. }) && format.ty() == Type::list(Type::Int);
        definitions.any(|definition| definition.name.text() == "real" && definition.parameters.is_none())
            || fields.any(|field| field.name.text() == "real" && is_ints(field.format))
    }

    /// The format of a field that has this many of the input's before it.
    fn format(&mut self, written: &'a Format<tree::Expr>, earlier: usize) -> Format<Expr> {
        match written {
            Format::Int => Format::Int,
            &Format::Cell { xy, from_one } => Format::Cell { xy, from_one },
            Format::Char => Format::Char,
            Format::Word => Format::Word,
            Format::Line => Format::Line,
            Format::Real(word) if self.defines_real() => {
                let range = self.name(word, None);
                let range = self.list_of_ints(range);
                Format::Range(self.in_format(range, earlier))
            }
            Format::Real(word) => Format::Real(word.clone()),
            Format::Range(range) => {
                let range = self.allowed_ints(range);
                Format::Range(self.in_format(range, earlier))
            }
            Format::List { item, length } => Format::List {
                item: Box::new(self.format(item, earlier)),
                length: match length {
                    Length::Stated(length) => Length::Stated(self.size(length, "the length of a list", earlier)),
                    Length::Open => Length::Open,
                    Length::UntilBlank => Length::UntilBlank,
                },
            },
            Format::Record(fields) => {
                let region = fields[0].span.to(&fields[fields.len() - 1].span);
                Format::Record(self.scoped(&region, |checker| checker.record_fields(fields, earlier)))
            }
            Format::Grid(grid) => Format::Grid(self.grid_format(grid, earlier)),
        }
    }

    /// Each name is a local for the formats after it.
    fn record_fields(&mut self, written: &'a [format::Field<tree::Expr>], earlier: usize) -> Vec<Field> {
        let (mut fields, mut locals) = (Vec::<Field>::new(), Vec::<Option<LocalId>>::new());
        let mut firsts = foldhash::HashMap::default();
        for (index, field) in written.iter().enumerate() {
            let kind = match &field.kind {
                FieldKind::Literal(text) => FieldKind::Literal(text.clone()),
                FieldKind::Value(_) if index > 0 && field.shares_format(&written[index - 1]) => {
                    fields[index - 1].kind.clone()
                }
                FieldKind::Value(format) => FieldKind::Value(Arc::new(self.format(format, earlier))),
            };
            let checked = Field { kind, span: field.span.clone(), local: None };
            let name = field.span.text();
            if let Some(first) = firsts.insert(name, &field.span).filter(|_| field.is_named()) {
                let mistake = twice(&format!("the field `{name}`"), &field.span, first);
                self.report(mistake.with_help("give each field of a record a name of its own, or `_` to drop it"));
            }
            let ty = checked.format().filter(|_| checked.is_named() && self.may_check(&field.span)).map(Format::ty);
            locals.push(ty.map(|ty| self.bind(&field.span, ty, Origin::Parameter)));
            fields.push(checked);
        }
        for (field, local) in fields.iter_mut().zip(locals) {
            field.local =
                local.filter(|local| self.frame.uses.reads.locals.binary_search(local).is_ok()).map(|local| local.0);
        }
        fields
    }

    fn grid_format(&mut self, written: &'a GridFormat<tree::Expr>, earlier: usize) -> GridFormat<Expr> {
        // Once one extent is found to come too early, the others are most likely the same mistake.
        let errors = self.errors;
        let size = written.size.iter().map(|extent| {
            self.size(extent, "the size of a grid", if self.errors > errors { usize::MAX } else { earlier })
        });
        let size = size.collect();
        let empty_cell = written.empty_cell.as_ref().map(|tile| {
            let tile = self.typed(tile, &written.tiles.ty(), "the tile for an empty cell");
            if let (TileFormat::OneOf(tiles), ExprKind::Literal(Value::Char(c))) = (&written.tiles, &tile.kind)
                && !tiles.contains(*c)
            {
                let mistake =
                    Diagnostic::new(Code::BadLiteral, "the tile for an empty cell is not among the grid's tiles");
                self.report(
                    mistake.at(&tile.span, "not listed after `of`").with_help("add it there, or name one that is"),
                );
            }
            self.in_format(tile, earlier)
        });
        GridFormat { size, is_ragged: written.is_ragged, tiles: written.tiles.clone(), empty_cell }
    }

    fn size(&mut self, written: &'a tree::Expr, role: &str, earlier: usize) -> Expr {
        let size = self.typed(written, &Type::Int, role);
        self.in_format(size, earlier)
    }

    /// A format that is an expression, which is also what a misspelt type looks like.
    fn allowed_ints(&mut self, written: &'a tree::Expr) -> Expr {
        let span = &written.span;
        if let Some(name) = self.outline.false_type(written).filter(|name| self.frame.look_up(name.text()).is_none()) {
            return if self.is_doubtful(name.text()) {
                Self::stub(span)
            } else {
                self.refuse(not_a_type(written, name), span)
            };
        }
        let range = self.expr(written);
        self.list_of_ints(range)
    }

    fn list_of_ints(&mut self, range: Expr) -> Expr {
        let span = &range.span.clone();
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
                .with_help("write a record, as in `{ from, to: int }`, or `cell` for a row and a column");
        }
        _ => {}
    }
    let mistake =
        Diagnostic::new(Code::UnknownName, format!("there is no type of input called `{word}`")).at(name, "not a type");
    let meant = match word.to_lowercase().as_str() {
        "string" | "str" | "text" => {
            return mistake.with_help("write `word` for a run of non-blank characters, or `line` for a whole line");
        }
        "csv" | "json" | "sheet" => {
            return mistake.with_help("`grid` and `grid of int` read CSV and JSON as they come");
        }
        "list" | "array" | "vec" | "vector" | "ints" => {
            return mistake.with_help("a list is `[int; n]`, or `[int]` to read to the end of the file");
        }
        "integer" | "number" | "long" | "i32" | "i64" | "usize" => Some("int"),
        "float" | "double" | "decimal" | "f32" | "f64" => Some("real"),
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
