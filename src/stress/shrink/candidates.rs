//! The order in which samples count as smaller, and the smaller values to try in place of one.

use std::ops::Range;
use std::sync::Arc;

use super::edit::without;
use crate::format::Format;
use crate::stress::InputModel;
use crate::stress::sample::{FormatSite, Sample, extents, sites};
use crate::value::{Cell, Grid, Real, Value};

/// About how many places are tried for a cut of one length.
const MAX_CUTS: usize = 24;

impl InputModel<'_> {
    /// What shrinking lowers: the number of values and tiles, and then their distance from zero or from bare floor.
    pub(super) fn size(&self, sample: &Sample) -> (usize, u128) {
        let (mut count, mut magnitude) = (0, 0_u128);
        for (_, site, value) in sample.cases.iter().flat_map(|case| sites(&self.input.fields, case)) {
            site.visit(value, &mut |site, value| {
                count += 1 + extents(value).map_or(0, |extents| extents.iter().product());
                magnitude += match (value, &self.profiles.of(site).tiles) {
                    (Value::Int(number), _) => number.unsigned_abs().into(),
                    (Value::Real(real), _) => ((100.0 * real.get().abs()) as u64).into(),
                    (Value::Cell(cell), _) => u128::from(cell.row.unsigned_abs()) + u128::from(cell.col.unsigned_abs()),
                    (Value::Grid(grid), Some(tiles)) => grid.iter().filter(|tile| *tile != tiles.floor).count() as u128,
                    _ => 0,
                };
            });
        }
        (count, magnitude)
    }

    /// The values to try in place of one, boldest first, each with its `cut` and its `renumbering`.
    pub(super) fn smaller<'s>(
        &'s self,
        site: FormatSite,
        value: &'s Value,
    ) -> Box<dyn Iterator<Item = (Value, [usize; 2], i64)> + 's> {
        let plain = |value| (value, [0, 0], 0);
        match (value, site.format) {
            (&Value::Int(size), _) if size > 0 && self.profiles.is_size(site) => {
                Box::new(cuts(size as usize).flat_map(move |cut| {
                    let (smaller, mirrored) = (Value::Int(size - cut.len() as i64), size as usize - cut.end);
                    [([cut.start; 2], 0), ([cut.start; 2], cut.len() as i64), ([cut.start, mirrored], 0)]
                        .map(|(cut, renumbering)| (smaller.clone(), cut, renumbering))
                }))
            }
            (&Value::Int(number), _) => Box::new(nearer_zero(number).map(Value::Int).map(plain)),
            (Value::Real(real), _) => {
                let reals = [1.0, (real.get() / 2.0).trunc(), real.get().trunc()].map(Real::new);
                Box::new(reals.into_iter().flatten().map(Value::Real).map(plain))
            }
            (&Value::Cell(cell), _) => {
                let rows = nearer_zero(cell.row).map(move |row| Cell { row, ..cell });
                Box::new(
                    rows.chain(nearer_zero(cell.col).map(move |col| Cell { col, ..cell })).map(Value::Cell).map(plain),
                )
            }
            (Value::Grid(grid), Format::Grid(format)) => {
                let [_, rows, cols] = if format.size.is_empty() { grid.shape().extents() } else { [0; 3] };
                let rows = cuts(rows as usize).map(|cut| [0..0, cut, 0..0]);
                let cuts = rows.chain(cuts(cols as usize).map(|cut| [0..0, 0..0, cut]));
                let cut = cuts.map(|cuts| (without(value, &cuts), [cuts[1].start, cuts[2].start], 0));
                let floor = self.profiles.of(site).tiles.as_ref().map(|tiles| &tiles.floor);
                let cleared = (0..grid.shape().area()).filter_map(move |at| {
                    let mut cleared = Grid::clone(floor.filter(|&floor| grid.tile(at) != *floor).and(Some(grid))?);
                    cleared.set(at, floor?.clone(), self.budget).ok()?;
                    Some(Value::Grid(Arc::new(cleared)))
                });
                Box::new(cut.chain(cleared.map(plain)))
            }
            (Value::List(list), Format::List { .. } | Format::Word | Format::Line) => {
                // The examples may show that all have one length.
                let seen = &self.profiles.of(site).seen;
                let is_text = !matches!(site.format, Format::List { .. });
                let is_fixed =
                    seen.iter().all(|other| other.list().len() == list.len()) && (is_text || seen.len() >= 3);
                let shortest = if is_text { seen.iter().map(|text| text.list().len()).min().unwrap_or(1) } else { 1 };
                let cuts = cuts(list.len()).filter(move |cut| !is_fixed && list.len() - cut.len() >= shortest);
                Box::new(cuts.map(|cut| without(value, &[0..0, 0..0, cut])).map(plain))
            }
            _ => Box::new(std::iter::empty()),
        }
    }
}

/// The ranges to cut from this many items: all of them, then halves, quarters and so on.
fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(length), |&cut| (cut > 1).then_some(cut / 2)).filter(|&cut| cut > 0);
    lengths.flat_map(move |cut| {
        let step = if cut == 1 { 1 } else { cut / 2 }.max(length / MAX_CUTS);
        (0..=length - cut).rev().step_by(step).map(move |start| start..start + cut)
    })
}

/// The ints between a number and 0 that a bisection would try, nearest to 0 first.
fn nearer_zero(number: i64) -> impl Iterator<Item = i64> {
    let steps = std::iter::successors(Some(number), |step| Some(step / 2)).take_while(|&step| step != 0);
    let smallest = (0..4).map(move |small| small * number.signum());
    smallest.chain(steps.map(move |step| number - step))
}
