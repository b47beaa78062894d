//! The parts of a value: `xs[i]`, `xs[a..b]`, `g[c]`, `t[k]`, `c.row`, `g.rows` and `r.field`.

use std::sync::Arc;

use super::advice::{a, source};
use super::checker::Checker;
use super::convert::tile_of_lists;
use super::habits::our_function;
use crate::builtins::Builtin;
use crate::diagnostic::{Code, Diagnostic, Span, listed, nearest};
use crate::program::{Expr, ExprKind};
use crate::syntax::tree::{self, ExprKind as Written};
use crate::value::{Axis, Dims, Type};

const AXES: [Axis; 3] = [Axis::Layer, Axis::Row, Axis::Col];
/// The fields of a cell and of a grid, in the order of `AXES`.
const OF_CELL: [&str; 3] = ["layer", "row", "col"];
const OF_GRID: [&str; 3] = ["layers", "rows", "cols"];

impl<'a> Checker<'a> {
    /// A value with all the indexes that follow it, which are taken together so as to recognise `board[r][c]`.
    pub fn indexed(&mut self, written: &'a tree::Expr) -> Expr {
        let (mut base, mut indexes) = (written, Vec::new());
        while let Written::Index(whole, index) = &base.kind {
            indexes.push((&**index, &base.span));
            base = whole;
        }
        indexes.reverse();
        let mut whole = self.expr(base);
        for (place, &(index, span)) in indexes.iter().enumerate() {
            let index = self.expr(index);
            whole = match (&whole.ty, &index.ty) {
                (&Type::Grid(dims, _), Type::Int) => self.refuse(by_number(&whole, dims, &indexes[place..]), span),
                // An index with a mistake of its own is taken for an int, if a tile would otherwise be indexed.
                (Type::Grid(dims, tile), Type::Unknown)
                    if matches!(**tile, Type::Char | Type::Int) && place + 1 < indexes.len() =>
                {
                    self.refuse(by_number(&whole, *dims, &indexes[place..]), span)
                }
                _ => self.index(whole, index, span),
            };
        }
        whole
    }

    fn index(&mut self, mut whole: Expr, index: Expr, span: &Span) -> Expr {
        if let Type::Cell(dims) = index.ty {
            whole = self.lists_as_grid(whole, dims);
        }
        let (index, ty) = match (whole.ty.clone(), index) {
            (Type::List(item) | Type::Set(item), Expr { kind: ExprKind::Range { from, to, inclusive }, .. }) => {
                let [from, to] = [from, to].map(|end| Box::new(self.expect(*end, &Type::Int, "each end of a slice")));
                return self.node(
                    ExprKind::Slice { list: Box::new(whole), from, to, inclusive },
                    Type::List(item),
                    span,
                );
            }
            (Type::List(item) | Type::Set(item), index) => {
                (self.expect(index, &Type::Int, "the index of a list"), Type::clone(&item))
            }
            (Type::Grid(dims, tile), index) => {
                (self.expect(index, &Type::Cell(dims), "the index of this grid"), Type::clone(&tile))
            }
            (Type::Table(key, value), index) => (self.expect(index, &key, "a key of this table"), Type::List(value)),
            (Type::Unknown, index) => (index, Type::Unknown),
            (ty, _) => {
                let text = source(&whole.span);
                let help = match ty {
                    _ if text == "tile" => {
                        "`tile` is the tile at `here`; that at another cell `c` is `board[c]`".into()
                    }
                    Type::Record(ref fields) => format!("take a field by its name, as in `{text}.{}`", fields[0].0),
                    Type::Cell(_) => format!("the parts of a cell are `{text}.row` and `{text}.col`"),
                    Type::Int => format!("only a list, a set, a grid or a table has items; `digits({text})` is a list"),
                    _ => "only a list, a set, a grid or a table has items: remove the index".into(),
                };
                let mistake =
                    Diagnostic::new(Code::TypeMismatch, format!("{} cannot be indexed", a(&ty))).at_typed(&whole);
                return self.refuse(mistake.with_help(help), span);
            }
        };
        self.node(ExprKind::Index(Box::new(whole), Box::new(index)), ty, span)
    }

    /// `xs[a..]`.
    pub fn rest(&mut self, list: &'a tree::Expr, from: &'a tree::Expr, span: &Span) -> Expr {
        let list = self.items(list, "what a slice is cut from");
        let from = Box::new(self.typed(from, &Type::Int, "each end of a slice"));
        let ty = list.ty.item().map_or(Type::Unknown, |item| Type::list(item.clone()));
        self.sharing(list, span, |checker, list| {
            let to = Box::new(checker.node(ExprKind::Builtin(Builtin::Len, vec![list.clone()]), Type::Int, span));
            checker.node(ExprKind::Slice { list: Box::new(list), from, to, inclusive: false }, ty, span)
        })
    }

    /// Nested lists as a grid; anything else as it is.
    fn lists_as_grid(&mut self, expr: Expr, dims: Dims) -> Expr {
        match tile_of_lists(&expr.ty, dims).filter(|_| matches!(expr.ty, Type::List(_))) {
            Some(tile) => {
                let grid = Type::Grid(dims, Arc::new(tile.clone()));
                self.convert(expr, &grid)
            }
            None => expr,
        }
    }

    pub fn member(&mut self, whole: &'a tree::Expr, member: &Span, span: &Span) -> Expr {
        let mut whole = self.expr(whole);
        if let Type::Record(fields) = &whole.ty
            && let Some(place) = fields.iter().position(|(name, _)| **name == *member.text())
        {
            let ty = fields[place].1.clone();
            return self.field_at(whole, place, ty, member, span);
        }
        let axis = |names: [&str; 3]| names.iter().position(|&name| name == member.text()).map(|place| AXES[place]);
        let (of_cell, of_grid) = (axis(OF_CELL), axis(OF_GRID));
        if of_grid.is_some() {
            whole = self.lists_as_grid(whole, Dims::Three);
            whole = self.lists_as_grid(whole, Dims::Two);
        }
        let fits = |dims: Dims, axis: Axis| dims == Dims::Three || axis != Axis::Layer;
        let kind = match (&whole.ty, of_cell, of_grid) {
            (&Type::Cell(dims), Some(axis), _) if fits(dims, axis) => ExprKind::Part(Box::new(whole), axis),
            (&Type::Grid(dims, _), _, Some(axis)) if fits(dims, axis) => ExprKind::Extent(Box::new(whole), axis),
            (Type::Unknown, Some(axis), _) => ExprKind::Part(Box::new(whole), axis),
            (Type::Unknown, _, Some(axis)) => ExprKind::Extent(Box::new(whole), axis),
            (Type::Unknown, ..) => return self.field_at(whole, 0, Type::Unknown, member, span),
            _ => return self.refuse(no_such_field(&whole, member, span), span),
        };
        self.node(kind, Type::Int, span)
    }
}

/// The mistake of indexing a grid as if it were a list of rows. Each index has the span of all up to it.
fn by_number(grid: &Expr, dims: Dims, indexes: &[(&tree::Expr, &Span)]) -> Diagnostic {
    let (name, needed) = (source(&grid.span), if dims == Dims::Three { 3 } else { 2 });
    let mistake = Diagnostic::new(Code::TypeMismatch, "a grid is indexed by a cell, not by an int")
        .at(&indexes[0].0.span, "this is an int")
        .at_typed(grid);
    let Some(indexes) = indexes.get(..needed) else {
        let cell = OF_CELL[3 - needed..].join(", ");
        let row = source(&indexes[0].0.span);
        return mistake.with_help(format!("write `{name}[({cell})]` for a tile, or `rows({name})[{row}]` for a row"));
    };
    let cell =
        |text: fn(&Span) -> &str| indexes.iter().map(|(index, _)| text(&index.span)).collect::<Vec<_>>().join(", ");
    mistake
        .with_help(format!("write the cell in one pair of brackets: `{name}[({})]`", cell(source)))
        .with_fix(indexes[needed - 1].1, format!("{}[({})]", grid.span.text(), cell(Span::text)))
}

fn no_such_field(whole: &Expr, member: &Span, span: &Span) -> Diagnostic {
    let (field, text) = (member.text(), source(&whole.span));
    let mistake = Diagnostic::new(Code::UnknownName, format!("{} has no field `{field}`", a(&whole.ty)))
        .at(member, "no such field")
        .at_typed(whole);
    let flat = |dims: &Dims| usize::from(*dims == Dims::Two);
    let fields = match &whole.ty {
        Type::Cell(dims) => OF_CELL[flat(dims)..].to_vec(),
        Type::Grid(dims, _) => OF_GRID[flat(dims)..].to_vec(),
        Type::Record(fields) => fields.iter().map(|(name, _)| &**name).collect(),
        _ => Vec::new(),
    };
    let habit = match field {
        "x" | "c" | "j" | "column" => "col",
        "y" | "r" | "i" => "row",
        "z" => "layer",
        "width" | "columns" => "cols",
        "height" => "rows",
        "depth" => "layers",
        _ => "",
    };
    let all = listed(&fields.iter().map(|field| format!("`.{field}`")).collect::<Vec<_>>(), "and");
    let function = our_function(if field == "count" { "len" } else { field });
    if let Some(meant) =
        fields.iter().copied().find(|&known| known == habit).or_else(|| nearest(field, fields.iter().copied()))
    {
        mistake.with_help(format!("did you mean `{meant}`? Its fields are {all}")).with_fix(member, meant)
    } else if field == "tile" && matches!(whole.ty, Type::Cell(_)) {
        mistake.with_help(format!("the tile at that cell is `board[{text}]`"))
    } else if !fields.is_empty() {
        mistake.with_help(format!("its fields are {all}"))
    } else if let Some(function) = function {
        let call = format!("{function}({})", whole.span.text());
        mistake.with_help(format!("call the function: `{function}({text})`")).with_fix(span, call)
    } else if whole.ty.item().is_some_and(|item| matches!(item, Type::Cell(_) | Type::Record(_))) {
        mistake.with_help(format!("take one of its items first, as in `first({text}).{field}`"))
    } else {
        mistake.with_help(
            "only a record has fields of its own; a cell has `.row` and `.col`, and a grid `.rows` and `.cols`",
        )
    }
}
