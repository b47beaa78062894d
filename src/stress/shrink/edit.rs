//! Replaces one part of a sample, and makes the other values fit it.

use std::ops::Range;
use std::sync::Arc;

use crate::format::Format;
use crate::stress::InputModel;
use crate::stress::constraints::{PartialCase, Rejection};
use crate::stress::profile::items;
use crate::stress::sample::{FormatSite, Sample, board, extents, sites};
use crate::value::{Cell, Grid, Shape, Value};

/// A new value for one part of a case.
pub struct Edit {
    pub field: usize,
    /// The part's place in the preorder of its field.
    pub part: usize,
    pub value: Value,
    /// Where rows and columns are cut from what becomes too long. A list is one row.
    pub cut: [usize; 2],
    /// By how much a size has dropped, if the numbers that it bounds are to be renumbered.
    pub renumbering: i64,
}

impl Edit {
    /// An edit of the header goes to every case.
    pub fn apply(&self, model: &InputModel, sample: &Sample, case: usize) -> Result<Sample, Rejection> {
        let mut sample = sample.clone();
        for (index, values) in sample.cases.iter_mut().enumerate() {
            if index == case || self.field < model.input.header {
                *values = Fitter { partial: PartialCase::new(model, index + 1), edit: self }.case(values)?;
            }
        }
        Ok(sample)
    }
}

struct Fitter<'m, 'a> {
    partial: PartialCase<'m, 'a>,
    edit: &'m Edit,
}

impl<'a> Fitter<'_, 'a> {
    fn case(mut self, old: &[Value]) -> Result<Vec<Value>, Rejection> {
        for (index, (field, value)) in self.partial.model.input.fields.iter().zip(old).enumerate() {
            let mut parts = 0..;
            let mut edited = |_, _: &Value| {
                (index == self.edit.field && parts.next() == Some(self.edit.part)).then(|| self.edit.value.clone())
            };
            let value = match FormatSite::of(field) {
                Some(site) => {
                    let value = site.map(value, &mut edited);
                    self.fit(site, &value)?
                }
                None => value.clone(),
            };
            self.partial.case.fields.push(value);
        }
        self.move_cells(old)
    }

    /// Moves the cells with the rows and columns of the board, and demands that they keep to their kinds of tile.
    fn move_cells(self, old: &[Value]) -> Result<Vec<Value>, Rejection> {
        let (model, case) = (self.partial.model, &self.partial.case.fields);
        let Some((before, after)) = board(old).zip(board(case)) else { return Ok(case.clone()) };
        let moved = |at: i64, axis: usize| {
            let lost = before.shape().extents()[axis] - after.shape().extents()[axis];
            if at >= self.edit.cut[axis - 1] as i64 + lost { at - lost } else { at }
        };
        let (mut values, mut is_valid) = (case.clone(), true);
        for (index, site, value) in sites(&model.input.fields, case) {
            values[index] = site.map(value, &mut |site, value| {
                let tiles = model.profiles.of(site).tiles_under.as_ref()?;
                let cell = Cell::flat(moved(value.cell().row, 1), moved(value.cell().col, 2));
                is_valid &= after.get(cell).is_some_and(|tile| tiles.contains(&tile));
                Some(Value::Cell(cell))
            });
        }
        if is_valid { Ok(values) } else { Err(Rejection::Invalid) }
    }

    fn fit(&mut self, site: FormatSite<'a>, value: &Value) -> Result<Value, Rejection> {
        let profile = self.partial.model.profiles.of(site);
        let value = match (site.format, value) {
            (_, &Value::Int(number)) => return self.int(site, number).map(Value::Int),
            (_, Value::Cell(cell)) if profile.tiles_under.is_none() => {
                return Ok(Value::Cell(Cell::flat(self.int(site, cell.row)?, self.int(site, cell.col)?)));
            }
            (Format::List { .. } | Format::Word | Format::Line | Format::Grid(_), _) => {
                self.cut_to_size(site, value)?
            }
            _ => value.clone(),
        };
        match (&value, site.format) {
            _ if profile.is_permutation => Ok(ranked(&value, profile.seen.iter().flat_map(items).min())),
            (Value::Grid(grid), _) if profile.tiles.as_ref().is_some_and(|tiles| !tiles.admits(grid)) => {
                Err(Rejection::Invalid)
            }
            (Value::List(list), Format::List { .. } | Format::Record(_)) => {
                let parts = site.parts().zip(list.iter()).map(|(part, value)| {
                    let value = self.fit(part, &value)?;
                    self.partial.bind(part.field, &value);
                    Ok(value)
                });
                parts.collect::<Result<_, _>>().map(Value::List)
            }
            _ => Ok(value),
        }
    }

    fn int(&self, site: FormatSite, number: i64) -> Result<i64, Rejection> {
        let allowed = self.partial.allowed_ints(site)?;
        let first = allowed.get(0).ok_or(Rejection::Invalid)?.int();
        let is_bounded = self.partial.model.profiles.of(site).bounds.contains(&self.edit.field)
            || matches!(site.format, Format::Range(range) if range.reads.fields == self.edit.field + 1);
        let is_renumbered = is_bounded && number > first.saturating_add(self.edit.cut[0] as i64);
        let number = if is_renumbered { first.max(number.saturating_sub(self.edit.renumbering)) } else { number };
        if allowed.contains(&Value::Int(number)) { Ok(number) } else { Err(Rejection::Invalid) }
    }

    fn cut_to_size(&self, site: FormatSite, value: &Value) -> Result<Value, Rejection> {
        let (wanted, actual) = (self.partial.extents(site)?, extents(value).expect("it is a list or a grid"));
        let mut cuts = [0..0, 0..0, 0..0];
        for (axis, start) in [self.edit.cut[0], self.edit.cut[0], self.edit.cut[1]].into_iter().enumerate() {
            let wanted = wanted[axis].unwrap_or(actual[axis]);
            let excess = actual[axis].checked_sub(wanted).ok_or(Rejection::Invalid)?;
            cuts[axis] = start.min(wanted)..start.min(wanted) + excess;
        }
        Ok(without(value, &cuts))
    }
}

/// A grid or a list without these layers, rows and columns.
pub fn without(value: &Value, cuts: &[Range<usize>; 3]) -> Value {
    let Value::Grid(grid) = value else {
        return Value::List(
            (0..).zip(items(value)).filter(|(at, _)| !cuts[2].contains(at)).map(|(_, item)| item).collect(),
        );
    };
    let is_kept = |cell: &Cell| cell.parts().iter().zip(cuts).all(|(&at, cut)| !cut.contains(&(at as usize)));
    let (old, lost) = (grid.shape(), cuts.each_ref().map(|cut| cut.len() as u32));
    let shape = Shape { layers: old.layers - lost[0], rows: old.rows - lost[1], cols: old.cols - lost[2], ..old };
    Value::Grid(Arc::new(Grid::from_values(
        shape,
        old.cells().filter(is_kept).filter_map(|cell| grid.get(cell)).collect(),
    )))
}

/// A list or a grid with each int replaced by its rank, counted from `first`.
fn ranked(value: &Value, first: Option<Value>) -> Value {
    let mut ints = items(value);
    let mut order: Vec<_> = ints.iter().map(Value::int).zip(0_u32..).collect();
    order.sort();
    (first.map_or(0, |first| first.int())..)
        .zip(order)
        .for_each(|(rank, (_, at))| ints[at as usize] = Value::Int(rank));
    match value {
        Value::Grid(grid) => Value::Grid(Arc::new(Grid::from_values(grid.shape(), ints))),
        _ => Value::List(ints.into()),
    }
}
