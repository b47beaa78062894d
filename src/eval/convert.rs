//! The conversions that the checker writes out: an int to a real, a list to a set, and a string or nested lists to a
//! grid.

use std::sync::Arc;

use super::{Frame, Scope};
use crate::builtins::sorted_set;
use crate::diagnostic::{Code, Diagnostic, Result, Span, counted};
use crate::program::{Expr, ExprKind};
use crate::value::{Dims, Grid, List, ListBuilder, Shape, Type, Value};

/// One row of a grid in the making.
struct GridRow {
    tiles: List,
    /// Its line in the string that it was cut from, from 0.
    line: Option<usize>,
}

impl Scope<'_> {
    #[inline(never)]
    pub(super) fn convert(&self, operand: &Expr, to: &Type, frame: &mut Frame) -> Result<Value> {
        self.converted(self.eval(operand, frame)?, &operand.ty, to, operand)
    }

    fn converted(&self, value: Value, from: &Type, to: &Type, operand: &Expr) -> Result<Value> {
        if let (Value::Int(n), Type::Real) = (&value, to) {
            return Ok(Value::Real((*n).into()));
        }
        if from.unify(to).is_some() {
            return Ok(value);
        }
        self.pace.charge(value.weight())?;
        Ok(match (from, to) {
            (Type::Record(old), Type::Record(new)) => {
                let fields = value.list().iter().zip(old.iter().zip(new.iter()));
                let fields = fields.map(|(field, ((_, old), (_, new)))| self.converted(field, old, new, operand));
                Value::List(fields.collect::<Result<_>>()?)
            }
            (_, Type::List(item) | Type::Set(item)) => {
                let mut items = ListBuilder::new(self.budget);
                self.convert_into(&mut items, value.list(), [inner(from), item], operand)?;
                let items = items.finish();
                Value::List(if let Type::Set(_) = to { sorted_set(&items, self.budget)? } else { items })
            }
            (Type::Grid(_, old), Type::Grid(_, new)) => {
                let mut tiles = ListBuilder::new(self.budget);
                value.grid().iter().try_for_each(|tile| tiles.push(self.converted(tile, old, new, operand)?))?;
                self.finished_grid(value.grid().shape(), tiles)?
            }
            (_, Type::Grid(dims, tile)) if *inner(from) == Type::Char => {
                self.grid(&self.layers_of_text(value.list(), *dims)?, *dims, [tile, tile], operand)?
            }
            (_, Type::Grid(Dims::Two, tile)) => {
                self.grid(&[self.rows_of(&value)?], Dims::Two, [inner(inner(from)), tile], operand)?
            }
            (_, Type::Grid(Dims::Three, tile)) => {
                let layers = value.list().iter().map(|layer| self.rows_of(&layer)).collect::<Result<Vec<_>>>()?;
                self.grid(&layers, Dims::Three, [inner(inner(inner(from))), tile], operand)?
            }
            _ => unreachable!("the checker converts no {from} to a {to}"),
        })
    }

    fn convert_into(&self, into: &mut ListBuilder, list: &List, [from, to]: [&Type; 2], operand: &Expr) -> Result<()> {
        if from == to {
            return into.append(list);
        }
        into.reserve(list.len())?;
        list.iter().try_for_each(|item| into.push(self.converted(item, from, to, operand)?))
    }

    fn grid(&self, layers: &[Vec<GridRow>], dims: Dims, tile_types: [&Type; 2], operand: &Expr) -> Result<Value> {
        let height = layers.first().map_or(0, Vec::len);
        let first = layers.first().and_then(|rows| rows.first());
        let width = first.map_or(0, |row| row.tiles.len());
        let ragged = |what: [String; 2], row: Option<&GridRow>, [theirs, ours]: [String; 2]| {
            let place = row.and_then(|row| line_span(operand, row));
            let error =
                Diagnostic::new(Code::RaggedGrid, format!("{} has {ours}, but {} has {theirs}", what[1], what[0]))
                    .at(place.as_ref().unwrap_or(&operand.span), format!("{} has {ours}", what[1]))
                    .with_help("a grid is a rectangle: give every row the same length, and every layer as many rows");
            match first.and_then(|row| line_span(operand, row)) {
                Some(span) => error.at(&span, format!("{} has {theirs}", what[0])),
                None => error,
            }
        };
        let mut tiles = ListBuilder::new(self.budget);
        for (layer, rows) in layers.iter().enumerate() {
            if rows.len() != height {
                let what = ["the first layer".into(), format!("layer {layer}")];
                return Err(ragged(what, rows.first(), [height, rows.len()].map(|n| counted(n, "row"))));
            }
            for (number, row) in rows.iter().enumerate() {
                if row.tiles.len() != width {
                    let of_layer = if dims == Dims::Three { format!(" of layer {layer}") } else { String::new() };
                    let what = ["the first row".into(), format!("row {number}{of_layer}")];
                    return Err(ragged(what, Some(row), [width, row.tiles.len()].map(|n| counted(n, "tile"))));
                }
                self.convert_into(&mut tiles, &row.tiles, tile_types, operand)?;
            }
        }
        self.finished_grid(Shape::bounded(dims, [layers.len(), height, width])?, tiles)
    }

    fn finished_grid(&self, shape: Shape, tiles: ListBuilder) -> Result<Value> {
        let tiles = Value::List(tiles.finish());
        self.budget.reserve(tiles.copy_size())?;
        Ok(Value::Grid(Arc::new(Grid::from_list(shape, tiles.list()))))
    }

    fn rows_of(&self, rows: &Value) -> Result<Vec<GridRow>> {
        self.pace.charge(rows.list().len())?;
        self.budget.reserve(rows.list().len() * size_of::<GridRow>())?;
        Ok(rows.list().iter().map(|row| GridRow { tiles: row.into_list(), line: None }).collect())
    }

    /// Empty lines at either end are no rows. In three dimensions, those in between part the layers.
    fn layers_of_text(&self, text: &List, dims: Dims) -> Result<Vec<Vec<GridRow>>> {
        let text: String = text.iter().map(|c| c.char()).collect();
        self.budget.reserve(text.len() * size_of::<i64>())?;
        let mut layers = vec![Vec::new()];
        for (line, tiles) in text.trim_end_matches('\n').split('\n').enumerate() {
            self.pace.charge(1 + tiles.len())?;
            let rows = layers.last_mut().expect("there is always a layer");
            match (tiles.is_empty(), dims) {
                (true, _) if rows.is_empty() => {}
                (true, Dims::Three) => layers.push(Vec::new()),
                _ => rows.push(GridRow { tiles: Value::string(tiles).into_list(), line: Some(line) }),
            }
        }
        Ok(layers)
    }
}

fn inner(ty: &Type) -> &Type {
    ty.item().unwrap_or(&Type::Unknown)
}

/// Where a row stands in the puzzle, if the grid is written as a `"""` block.
fn line_span(operand: &Expr, row: &GridRow) -> Option<Span> {
    const QUOTES: &str = "\"\"\"";
    let (ExprKind::Literal(_), span) = (&operand.kind, &operand.span) else { return None };
    let block = span.text().strip_prefix(QUOTES)?.strip_suffix(QUOTES)?;
    let dropped = usize::from(block.split('\n').next()?.trim().is_empty());
    let mut lines = block.split_inclusive('\n');
    let before: usize = lines.by_ref().take(dropped + row.line?).map(str::len).sum();
    let line = lines.next()?.trim_end_matches('\n');
    let end = span.range.start + QUOTES.len() + before + line.len();
    Some(Span::new(&span.source, end - line.trim_start().len()..end))
}
