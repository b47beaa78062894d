//! What a value must satisfy, given the values before it: what the format states, and what the examples suggest.

use super::sample::FormatSite;
use super::{InputModel, only_limits};
use crate::diagnostic::Diagnostic;
use crate::eval::Frame;
use crate::format::{Format, Length};
use crate::program::{Expr, Field, LocalId};
use crate::run::evaluate_in_format;
use crate::value::{Case, List, Value};

/// The most items or tiles that are made for one list or grid.
const MAX_EXTENT: usize = 1 << 20;
/// With this many values seen, their range is taken to be the site's.
const ENOUGH_VALUES: usize = 4;
/// A number above this may be a limit of the problem, and is not exceeded.
const MAX_DOUBLED: i64 = 100;

/// Why a case cannot be completed.
pub enum Rejection {
    /// Its values break a constraint, so another must be tried.
    Invalid,
    Limit(Diagnostic),
}

/// Turns `Invalid` into `None`.
pub fn if_valid<T>(result: Result<T, Rejection>) -> Result<Option<T>, Diagnostic> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Rejection::Invalid) => Ok(None),
        Err(Rejection::Limit(limit)) => Err(limit),
    }
}

/// A case that is being built from its first field on.
pub struct PartialCase<'m, 'a> {
    pub model: &'m InputModel<'a>,
    pub case: Case,
    /// The fields so far of the records being built.
    frame: Frame,
}

impl<'m, 'a> PartialCase<'m, 'a> {
    pub fn new(model: &'m InputModel<'a>, number: usize) -> Self {
        Self { model, case: Case { number, fields: Vec::new() }, frame: Frame::default() }
    }

    /// Makes the value of a record's field known to the formats after it.
    pub fn bind(&mut self, field: &Field, value: &Value) {
        field.local.into_iter().for_each(|local| self.frame.set(LocalId(local), value.clone()));
    }

    /// The ints that a site may hold, or that the coordinates of its cells may be.
    pub fn allowed_ints(&self, site: FormatSite) -> Result<List, Rejection> {
        if let Format::Range(range) = site.format {
            return Ok(self.evaluate(range)?.list().clone());
        }
        let profile = self.model.profiles.of(site);
        let (least, most) = profile.range.unwrap_or((1, 1));
        let lowest = least.min((!matches!(site.format, Format::Cell { .. })).into());
        let bound = profile.bounds.iter().map(|&field| self.case.fields[field].int()).min();
        let (first, last) = match bound {
            // Numbers that count from 0 stay below their bound.
            Some(bound) => (lowest, bound.saturating_sub((lowest == 0 && !profile.reaches_bound).into())),
            None if self.model.profiles.is_size(site) => (lowest, most.saturating_add(2).max(6)),
            None if profile.seen.len() >= ENOUGH_VALUES => (least, most),
            None => {
                let widened = |end: i64| {
                    if end.unsigned_abs() < MAX_DOUBLED as u64 { 2 * end.abs().max(5) * end.signum() } else { end }
                };
                (if least < 0 { widened(least) } else { lowest.max(least / 10) }, widened(most.max(1)))
            }
        };
        let len = usize::try_from(i128::from(last) - i128::from(first) + 1).map_err(|_| Rejection::Invalid)?;
        Ok(List::Range { first, len })
    }

    /// The layers, rows and columns that a grid, a list or a string must have. `None` leaves one free.
    pub fn extents(&self, site: FormatSite) -> Result<[Option<usize>; 3], Rejection> {
        let tied = self.model.profiles.of(site).tied_extents;
        let mut extents = tied.map(|field| field.map(|field| self.case.fields[field].int()));
        let stated = match site.format {
            Format::List { length: Length::Stated(length), .. } => std::slice::from_ref(length),
            Format::Grid(grid) => &grid.size,
            _ => &[],
        };
        for (extent, expr) in extents[3 - stated.len()..].iter_mut().zip(stated) {
            *extent = Some(self.evaluate(expr)?.int());
        }
        let area =
            extents.iter().flatten().try_fold(1_usize, |area, &it| area.checked_mul(usize::try_from(it.max(1)).ok()?));
        if area.is_none_or(|area| area > MAX_EXTENT) || extents.iter().flatten().any(|&extent| extent < 0) {
            return Err(Rejection::Invalid);
        }
        Ok(extents.map(|extent| extent.map(|extent| extent as usize)))
    }

    fn evaluate(&self, expr: &Expr) -> Result<Value, Rejection> {
        let value = evaluate_in_format(self.model.program, expr, &self.case, &self.frame, self.model.budget);
        only_limits(value).map_err(Rejection::Limit)?.ok_or(Rejection::Invalid)
    }
}
