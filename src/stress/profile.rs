//! What the examples show of each site: the range of its values, and the likely invariants that tie it to earlier
//! fields.

use std::{mem, ptr};

use foldhash::HashMap;

use super::sample::{FormatSite, Sample, SiteId, board, extents, sites};
use super::tiles::TileProfile;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::format::{Format, Length, TileFormat};
use crate::program::{Expr, ExprKind, Field, Input, Program};
use crate::value::Value;

pub struct Profiles<'a> {
    by_site: HashMap<SiteId, SiteProfile>,
    /// The fields that are sizes, or bounds on other numbers. They are kept small.
    sizes: Vec<&'a Field>,
    /// That of a site which no example has a value for.
    unseen: SiteProfile,
}

#[derive(Default)]
pub struct SiteProfile {
    /// All its values in the examples.
    pub seen: Vec<Value>,
    /// The least and the greatest of its ints, or of the coordinates of its cells.
    pub range: Option<(i64, i64)>,
    /// The earlier fields that none of those numbers exceeds, as `n` is for the ends of an edge.
    pub bounds: Vec<usize>,
    /// Whether one of them equals such a field.
    pub reaches_bound: bool,
    /// For each axis whose extent the format does not state, the earlier field that it always equals.
    pub tied_extents: [Option<usize>; 3],
    /// Whether each list or grid holds consecutive ints, each once.
    pub is_permutation: bool,
    /// The tiles under its cells, if all lie on the board.
    pub tiles_under: Option<Vec<Value>>,
    pub tiles: Option<TileProfile>,
}

/// The values of one site, each with the fields of its case.
struct Observations<'a, 's> {
    site: FormatSite<'a>,
    /// The index of the input's field that the site is part of.
    field: usize,
    values: Vec<(Value, &'s [Value])>,
}

impl<'a> Profiles<'a> {
    pub fn new(program: &Program, input: &'a Input, samples: &[Sample]) -> Self {
        let mut all: Vec<Observations> = Vec::new();
        for case in samples.iter().flat_map(|sample| &sample.cases) {
            for (field, site, value) in sites(&input.fields, case) {
                site.visit(value, &mut |site, value| {
                    let index = all.iter().position(|known| known.site.id() == site.id()).unwrap_or(all.len());
                    if index == all.len() {
                        all.push(Observations { site, field, values: Vec::new() });
                    }
                    all[index].values.push((value.clone(), case));
                });
            }
        }
        let mut sizes = Vec::new();
        input.fields.iter().filter_map(Field::format).for_each(|format| fields_read(program, format, &mut sizes));
        // A field that bounds the items of a list counts something, and so bounds single numbers too.
        let mut by_site = HashMap::default();
        let (wholes, parts): (Vec<_>, Vec<_>) = all.iter().partition(|observations| observations.is_whole_field(input));
        for observations in parts.into_iter().chain(wholes) {
            let is_whole = observations.is_whole_field(input);
            let is_size = is_whole && sizes.contains(&observations.field);
            let may_bound = |field| !is_size && (!is_whole || sizes.contains(&field));
            let profile = observations.profile(program, may_bound);
            sizes.extend(profile.bounds.iter().chain(profile.tied_extents.iter().flatten()));
            by_site.insert(observations.site.id(), profile);
        }
        let sizes = sizes.into_iter().map(|index| &input.fields[index]).collect();
        Self { by_site, sizes, unseen: SiteProfile::default() }
    }

    pub fn of(&self, site: FormatSite) -> &SiteProfile {
        self.by_site.get(&site.id()).unwrap_or(&self.unseen)
    }

    pub fn is_size(&self, site: FormatSite) -> bool {
        site.field.local.is_some() || self.sizes.iter().any(|&size| ptr::eq(size, site.field))
    }

    /// Refuses a format with text or tiles if there is no example to draw them from.
    pub fn require_examples(&self, input: &Input) -> Result<()> {
        match input.fields.iter().find(|field| self.by_site.is_empty() && field.format().is_some_and(has_text)) {
            None => Ok(()),
            Some(field) => {
                let message = format!("no example shows what `{}` may hold", field.span.text());
                Err(Diagnostic::new(Code::BadCall, message)
                    .at(&field.span, "random values are drawn from those of the examples")
                    .with_help("add an `example` with the problem's sample input, which the format must read whole"))
            }
        }
    }
}

impl Observations<'_, '_> {
    fn is_whole_field(&self, input: &Input) -> bool {
        FormatSite::of(&input.fields[self.field]).is_some_and(|whole| whole.id() == self.site.id())
    }

    fn profile(&self, program: &Program, may_bound: impl Fn(usize) -> bool) -> SiteProfile {
        let seen: Vec<_> = self.values.iter().map(|(value, _)| value.clone()).collect();
        let all_numbers = || seen.iter().flat_map(numbers);
        let range = all_numbers().min().zip(all_numbers().max());
        let is_countable = range.is_some_and(|(least, _)| least >= 0) && !matches!(self.site.format, Format::Range(_));
        let bounds = self.earlier_ints(|value, bound| numbers(value).iter().all(|&number| number <= bound));
        let bounds: Vec<_> = bounds.filter(|&field| is_countable && may_bound(field)).collect();
        let is_bound = |number, case: &[Value]| bounds.iter().any(|&field| case[field].int() == number);
        let tiles_under = self.values.iter().map(|(value, case)| match value {
            Value::Cell(cell) => board(case)?.get(*cell),
            _ => None,
        });
        SiteProfile {
            range,
            reaches_bound: self.values.iter().any(|(value, case)| numbers(value).iter().any(|&n| is_bound(n, case))),
            bounds,
            tied_extents: self.tied_extents(),
            is_permutation: !matches!(self.site.format, Format::Record(_)) && seen.iter().all(is_permutation),
            tiles_under: tiles_under.collect(),
            tiles: matches!(self.site.format, Format::Grid(_)).then(|| TileProfile::new(&seen, &program.named_tiles)),
            seen,
        }
    }

    /// The earlier fields that are ints, and stand in this relation to every value.
    fn earlier_ints(&self, holds: impl Fn(&Value, i64) -> bool) -> impl Iterator<Item = usize> {
        (0..self.field).filter(move |&field| {
            self.values.iter().all(|(value, case)| matches!(case[field], Value::Int(other) if holds(value, other)))
        })
    }

    fn tied_extents(&self) -> [Option<usize>; 3] {
        let equal =
            |axis: usize| self.earlier_ints(move |value, n| extents(value).is_some_and(|it| it[axis] as i64 == n));
        match self.site.format {
            Format::Word | Format::Line | Format::List { length: Length::Open | Length::UntilBlank, .. } => {
                [None, None, equal(2).next()]
            }
            Format::Grid(grid) if grid.size.is_empty() => [None, equal(1).next(), equal(2).last()],
            _ => [None; 3],
        }
    }
}

/// An int, or the coordinates of a cell.
fn numbers(value: &Value) -> Vec<i64> {
    match value {
        Value::Int(number) => vec![*number],
        Value::Cell(cell) => vec![cell.row, cell.col],
        _ => Vec::new(),
    }
}

/// The items of a list, or the tiles of a grid.
pub fn items(value: &Value) -> Vec<Value> {
    match value {
        Value::List(list) => list.iter().collect(),
        Value::Grid(grid) => grid.iter().collect(),
        _ => Vec::new(),
    }
}

/// Whether it holds the ints from 0 or from 1, each once. Fewer than four may do so by chance.
fn is_permutation(value: &Value) -> bool {
    let mut items = items(value);
    items.sort();
    items.len() >= 4 && [0, 1].into_iter().any(|first| (first..).map(Value::Int).zip(&items).all(|(a, b)| a == *b))
}

fn has_text(format: &Format<Expr>) -> bool {
    match format {
        Format::Int | Format::Real(_) | Format::Range(_) | Format::Cell { .. } => false,
        Format::Char | Format::Word | Format::Line => true,
        Format::List { item, .. } => has_text(item),
        Format::Record(fields) => fields.iter().filter_map(Field::format).any(has_text),
        Format::Grid(grid) => grid.tiles != TileFormat::Ints,
    }
}

/// Adds the indexes of the input's fields that the sizes and ranges of a format read.
fn fields_read(program: &Program, format: &Format<Expr>, found: &mut Vec<usize>) {
    let mut pending: Vec<Expr> = match format {
        Format::Range(range) => vec![range.clone()],
        Format::Grid(grid) => grid.size.clone(),
        Format::Record(fields) => {
            return fields.iter().filter_map(Field::format).for_each(|format| fields_read(program, format, found));
        }
        Format::List { item, length } => {
            fields_read(program, item, found);
            if let Length::Stated(length) = length { vec![length.clone()] } else { Vec::new() }
        }
        _ => Vec::new(),
    };
    let mut is_visited = vec![false; program.constants.len()];
    while let Some(mut expr) = pending.pop() {
        match expr.kind {
            ExprKind::Field(field) => found.push(field.0),
            ExprKind::Constant(id) if !mem::replace(&mut is_visited[id.0], true) => {
                pending.push(program.constants[id.0].value.clone())
            }
            _ => pending
                .extend(expr.kind.parts_mut().into_iter().filter(|part| part.reads.input).map(|part| part.clone())),
        }
    }
}
