//! The meanings of the built-ins on cells and grids.

use std::iter::successors;
use std::sync::Arc;

use super::{Invocation, overflow, sorted_set};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::{Cell, Dims, Grid, List, ListBuilder, Pace, Shape, Tiles, Value, check_weight, sort};

pub(super) fn letter(call: Invocation) -> Result<Value> {
    let direction = call[0].cell();
    let initial = direction.direction_name().and_then(|name| name.chars().next());
    initial.map(|initial| Value::Char(initial.to_ascii_uppercase())).ok_or_else(|| {
        Diagnostic::new(Code::BadValue, format!("the direction {direction} has no letter"))
            .with_help("`letter` takes `up`, `right`, `down` or `left`; any other direction prints as a cell")
    })
}

pub(super) fn cells(call: Invocation) -> Result<Value> {
    let grid = call[0].grid();
    let Some(tiles) = call.arguments.get(1) else { return Ok(Value::List(List::Cells(grid.shape()))) };
    grid.cells_holding(&wanted_tiles(grid, tiles), call.budget).map(Value::List)
}

pub(super) fn ray(call: Invocation) -> Result<Value> {
    let (grid, origin, step) = (call[0].grid(), call[1].cell(), call[2].cell());
    if step.parts() == [0; 3] {
        return Err(Diagnostic::new(Code::BadValue, format!("a ray in the direction {step} goes nowhere"))
            .with_help("give `ray` a step of at least one cell, such as `right`"));
    }
    let stops = wanted_tiles(grid, &call[3]);
    let cells = successors(Some(origin), |cell| cell.zip(step, i64::checked_add)).skip(1);
    let open = cells.take_while(|&cell| grid.get(cell).is_some_and(|tile| !stops.contains(&tile)));
    List::bounded(open.map(Value::Cell), call.budget).map(Value::List)
}

/// TILES is one tile, or a list that is nested one level deeper than the grid's tiles are.
pub fn wanted_tiles(grid: &Grid, tiles: &Value) -> List {
    fn depth(value: &Value) -> usize {
        if let Value::List(list) = value { 1 + list.get(0).map_or(0, |item| depth(&item)) } else { 0 }
    }
    match tiles {
        Value::List(list) if depth(tiles) > grid.iter().next().map_or(0, |tile| depth(&tile)) => list.clone(),
        one => vec![one.clone()].into(),
    }
}

pub(super) fn rows(call: Invocation) -> Result<Value> {
    let grid = call[0].grid();
    let [layers, rows, cols] = grid.shape().extents().map(|extent| extent as usize);
    check_weight(layers * rows * (cols + 1))?;
    let mut tiles = grid.iter();
    let mut lines = ListBuilder::new(call.budget);
    for _ in 0..layers * rows {
        lines.push(Value::List(List::bounded(tiles.by_ref().take(cols), call.budget)?))?;
    }
    Ok(Value::List(lines.finish()))
}

pub(super) fn on_edge(call: Invocation) -> Result<Value> {
    let (shape, cell) = (call[0].grid().shape(), call[1].cell());
    let mut axes = cell.parts().into_iter().zip(shape.extents()).skip(usize::from(shape.dims == Dims::Two));
    Ok(Value::Bool(shape.index(cell).is_some() && axes.any(|(part, extent)| part == 0 || part == extent - 1)))
}

#[inline]
pub fn manhattan(a: Cell, b: Cell) -> Result<i64> {
    let steps: u128 = a.parts().into_iter().zip(b.parts()).map(|(a, b)| u128::from(a.abs_diff(b))).sum();
    steps.try_into().map_err(|_| overflow(format!("the distance from {a} to {b}")))
}

/// A breadth-first search, whose queue is the list of the cells that have been reached.
pub(super) fn flood(call: Invocation) -> Result<Value> {
    let (offsets, open, pace) = (call[1].list(), call[2].list(), Pace::new(call.budget));
    let mut reached = Vec::new();
    match &call[0] {
        Value::List(cells) => reached.extend(sorted_set(cells, call.budget)?.iter().map(|cell| cell.cell())),
        one => reached.push(one.cell()),
    }
    call.budget.grow_table::<Cell>(reached.len(), reached.len())?;
    let mut seen: foldhash::HashSet<_> = reached.iter().copied().collect();
    let mut done = 0;
    while let Some(&cell) = reached.get(done) {
        done += 1;
        for next in offsets.iter().filter_map(|offset| cell.zip(offset.cell(), i64::checked_add)) {
            pace.charge(1 + open.look_up_work())?;
            if open.contains(&Value::Cell(next)) && seen.insert(next) {
                check_weight(seen.len())?;
                call.budget.grow_table::<Cell>(seen.len(), seen.capacity())?;
                call.budget.grow(&mut reached, 1)?;
                reached.push(next);
            }
        }
    }
    sort(&mut reached, call.budget)?;
    List::bounded(reached.into_iter().map(Value::Cell), call.budget).map(Value::List)
}

pub(super) fn blank(call: Invocation) -> Result<Value> {
    const TILES_A_POLL: usize = 1 << 20;
    let mut extents = [1; 3];
    for (extent, argument) in extents.iter_mut().rev().zip(call.arguments.iter().rev()) {
        *extent = usize::try_from(argument.int()).map_err(|_| {
            Diagnostic::new(Code::BadValue, format!("a grid cannot have a side of {}", argument.int()))
                .with_help("give `blank` sizes of 0 or more")
        })?;
    }
    let shape = Shape::bounded(if call.arguments.len() == 3 { Dims::Three } else { Dims::Two }, extents)?;
    let mut tiles = Vec::new();
    call.budget.grow(&mut tiles, shape.area())?;
    while tiles.len() < shape.area() {
        if !tiles.is_empty() {
            call.budget.poll()?;
        }
        tiles.resize(shape.area().min(tiles.len() + TILES_A_POLL), b'.');
    }
    Ok(Value::Grid(Arc::new(Grid::new(shape, Tiles::Bytes(tiles)))))
}
