//! Random samples.

use std::sync::Arc;

use fastrand::Rng;

use super::InputModel;
use super::constraints::{PartialCase, Rejection, if_valid};
use super::profile::{SiteProfile, items};
use super::sample::{FormatSite, Sample, board, extents, sites};
use crate::diagnostic::Diagnostic;
use crate::format::Format;
use crate::input::NO_VALUE;
use crate::value::{Cell, Dims, Grid, List, Real, Shape, Value, distinct};

/// With up to this many different words and some of them repeated, they are taken for keywords.
const MAX_KEYWORDS: usize = 8;
/// Below this scale, all numbers are small. Few inputs reach it, since large numbers make slow searches.
const WIDE_SCALE: usize = 9;

pub struct Sampler<'m, 'a> {
    partial: PartialCase<'m, 'a>,
    rng: &'m mut Rng,
    /// About the greatest size.
    scale: usize,
}

impl<'m, 'a> Sampler<'m, 'a> {
    pub fn new(model: &'m InputModel<'a>, rng: &'m mut Rng, scale: usize) -> Self {
        Self { partial: PartialCase::new(model, 1), rng, scale }
    }

    /// `None` if the sizes that it drew leave no room for the rest.
    pub fn sample(mut self, cases: usize) -> Result<Option<Sample>, Diagnostic> {
        if_valid((1..=cases).map(|number| self.case(number)).collect::<Result<_, _>>().map(|cases| Sample { cases }))
    }

    /// A later case keeps the header of the first.
    fn case(&mut self, number: usize) -> Result<Vec<Value>, Rejection> {
        let input = self.partial.model.input;
        self.partial.case.number = number;
        self.partial.case.fields.truncate(input.header);
        let kept = self.partial.case.fields.len();
        for field in &input.fields[kept..] {
            let value = FormatSite::of(field).map_or(Ok(NO_VALUE), |site| self.value(site))?;
            self.partial.case.fields.push(value);
        }
        self.put_cells_on_board(kept)?;
        Ok(self.partial.case.fields.clone())
    }

    /// Moves the cells of the fields from `first` on to such tiles as they had in the examples. A cell may be read
    /// before the board, so this comes last.
    fn put_cells_on_board(&mut self, first: usize) -> Result<(), Rejection> {
        let (model, case) = (self.partial.model, self.partial.case.fields.clone());
        let Some(board) = board(&case) else { return Ok(()) };
        let mut is_valid = true;
        for (index, site, value) in sites(&model.input.fields, &case).filter(|&(index, ..)| index >= first) {
            self.partial.case.fields[index] = site.map(value, &mut |site, _| {
                let tiles = model.profiles.of(site).tiles_under.as_ref()?;
                let cell = self.rng.choice(board.cells_of(tiles).collect::<Vec<_>>());
                is_valid &= cell.is_some();
                cell.map(Value::Cell)
            });
        }
        if is_valid { Ok(()) } else { Err(Rejection::Invalid) }
    }

    fn value(&mut self, site: FormatSite<'a>) -> Result<Value, Rejection> {
        let profile = self.partial.model.profiles.of(site);
        self.partial.model.budget.poll().map_err(Rejection::Limit)?;
        Ok(match site.format {
            Format::Int | Format::Range(_) => Value::Int(self.int(site)?),
            Format::Real(_) => Value::Real(self.real(profile)),
            Format::Cell { .. } => Value::Cell(Cell::flat(self.int(site)?, self.int(site)?)),
            Format::Char => self.rng.choice(&profile.seen).ok_or(Rejection::Invalid)?.clone(),
            Format::Word | Format::Line => self.text(site, profile)?,
            Format::List { .. } => {
                let [.., length] = self.extents(site, profile)?;
                let items = match profile.is_permutation {
                    true => self.permutation(profile, length),
                    false => site.parts().take(length).map(|part| self.value(part)).collect::<Result<_, _>>()?,
                };
                Value::List(items.into())
            }
            Format::Record(_) => {
                let mut values = Vec::new();
                for part in site.parts() {
                    let value = self.value(part)?;
                    self.partial.bind(part.field, &value);
                    values.push(value);
                }
                Value::List(values.into())
            }
            Format::Grid(format) => {
                let dims = if format.size.len() == 3 { Dims::Three } else { Dims::Two };
                let shape = Shape::bounded(dims, self.extents(site, profile)?).map_err(|_| Rejection::Invalid)?;
                Value::Grid(Arc::new(self.grid(shape, profile).ok_or(Rejection::Invalid)?))
            }
        })
    }

    /// A size is small. Another int is mostly small too, and otherwise an end of its range or anywhere in it.
    fn int(&mut self, site: FormatSite) -> Result<i64, Rejection> {
        let allowed = self.partial.allowed_ints(site)?;
        let last = allowed.len().checked_sub(1).ok_or(Rejection::Invalid)?;
        let index = match self.rng.u8(..20) {
            _ if self.partial.model.profiles.is_size(site) => self.rng.usize(..=last.min(self.scale)),
            0 => 0,
            1..=6 if self.scale >= WIDE_SCALE => last,
            7..=11 if self.scale >= WIDE_SCALE => self.rng.usize(..=last),
            _ => {
                let (centre, reach) = (nearest_zero(&allowed), 4 * self.scale);
                self.rng.usize(centre.saturating_sub(reach)..=last.min(centre.saturating_add(reach)))
            }
        };
        Ok(allowed.get(index).expect("the index is at most the last").int())
    }

    /// One of two decimals, up to about the greatest of the examples, and negative only if one of them is.
    fn real(&mut self, profile: &SiteProfile) -> Real {
        let seen = || {
            profile.seen.iter().filter_map(|value| if let Value::Real(real) = value { Some(real.get()) } else { None })
        };
        let most = (100.0 * seen().fold(1.0, |most: f64, real| most.max(real.abs())).min(1e12)) as i64;
        let least = if seen().any(|real| real < 0.0) { -most } else { 1 };
        Real::new(self.rng.i64(least..=most) as f64 / 100.0).expect("it is finite")
    }

    /// One of the examples' strings or, unless they look like keywords or prose, a new one from their characters.
    fn text(&mut self, site: FormatSite, profile: &SiteProfile) -> Result<Value, Rejection> {
        let [.., tied] = self.partial.extents(site)?;
        let mut chars = items(self.rng.choice(&profile.seen).ok_or(Rejection::Invalid)?);
        let different = distinct(profile.seen.clone()).len();
        let is_fixed = different < profile.seen.len() && different <= MAX_KEYWORDS || chars.contains(&Value::Char(' '));
        let alphabet: Vec<_> = profile.seen.iter().flat_map(items).collect();
        let length = match tied {
            Some(length) => length,
            None if is_fixed || !site.field.is_named() || self.rng.bool() => return Ok(Value::List(chars.into())),
            None if profile.seen.iter().all(|text| text.list().len() == chars.len()) => {
                // Strings of one length are often arrangements of the same characters.
                self.rng.shuffle(&mut chars);
                return Ok(Value::List(chars.into()));
            }
            None => self.rng.usize(1..=self.scale.min(chars.len().max(1))),
        };
        let chars = (0..length).map(|_| self.rng.choice(&alphabet).cloned());
        chars.collect::<Option<List>>().map(Value::List).ok_or(Rejection::Invalid)
    }

    /// A free extent is small, and not much above the examples'. One that is the same in many of them stays.
    fn extents(&mut self, site: FormatSite, profile: &SiteProfile) -> Result<[usize; 3], Rejection> {
        let fixed = self.partial.extents(site)?;
        let is_grid = matches!(site.format, Format::Grid(_));
        Ok(std::array::from_fn(|axis| {
            let seen = || profile.seen.iter().filter_map(extents).map(|extents| extents[axis]);
            match (fixed[axis], seen().max()) {
                (Some(extent), _) => extent,
                _ if axis == 0 || axis == 1 && !is_grid => 1,
                (_, Some(most)) if !is_grid && seen().count() >= 3 && seen().min() == Some(most) => most,
                (_, most) => self.rng.usize(1..=(1 + self.scale).min(most.unwrap_or(0).max(4) + 2)),
            }
        }))
    }

    fn grid(&mut self, shape: Shape, profile: &SiteProfile) -> Option<Grid> {
        match &profile.tiles {
            _ if profile.is_permutation => Some(Grid::from_values(shape, self.permutation(profile, shape.area()))),
            Some(tiles) => tiles.generate(shape, self.rng),
            None => {
                Some(Grid::from_values(shape, (0..shape.area()).map(|_| Value::Int(self.rng.i64(0..=2))).collect()))
            }
        }
    }

    fn permutation(&mut self, profile: &SiteProfile, length: usize) -> Vec<Value> {
        let first = profile.seen.iter().flat_map(items).min().map_or(0, |first| first.int());
        let mut ints: Vec<_> = (first..).take(length).map(Value::Int).collect();
        self.rng.shuffle(&mut ints);
        ints
    }
}

/// The index of the int that is nearest to 0 in a range.
fn nearest_zero(ints: &List) -> usize {
    let is_negative = ints.iter().next_back().is_some_and(|last| last.int() < 0);
    ints.position(&Value::Int(0)).unwrap_or(if is_negative { ints.len() - 1 } else { 0 })
}
