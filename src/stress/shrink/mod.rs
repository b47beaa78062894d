//! Greedy shrinking: applies any one edit that keeps the failure, until none does. An edit lowers a number, cuts rows
//! or items, or clears a tile. The rest of the case is then made to fit, so that sizes and counts stay consistent.

mod candidates;
mod edit;

use edit::Edit;
use fastrand::Rng;
use foldhash::HashSet;

use super::constraints::if_valid;
use super::generate::Sampler;
use super::sample::{FormatSite, Sample};
use super::{InputModel, read};
use crate::diagnostic::Diagnostic;
use crate::value::Value;

/// How many times random inputs are drawn and the best is then edited, and how many are drawn each time.
const ROUNDS: usize = 3;
const DRAWS_A_ROUND: usize = 150;
const MAX_DRAWN_SCALE: usize = 4;

/// Says whether an input still shows the failure.
pub type StillFails<'f> = &'f mut dyn FnMut(&str) -> Result<bool, Diagnostic>;

struct InputShrinker<'m, 'a> {
    model: &'m InputModel<'a>,
    best: Sample,
    tried: HashSet<String>,
    still_fails: StillFails<'m>,
}

impl InputModel<'_> {
    /// Offers ever smaller inputs to `still_fails`. The last that it accepts is the smallest found; an error from it
    /// ends the search.
    pub fn shrink(&self, input: &str, rng: &mut Rng, still_fails: StillFails) -> Result<(), Diagnostic> {
        let Some(best) = read(self.program, input, self.budget)? else { return Ok(()) };
        let mut shrinker = InputShrinker { model: self, best, tried: HashSet::default(), still_fails };
        // A tiny random input that fails too is the quickest way down, and a way out of a local minimum.
        for _ in 0..ROUNDS {
            for draw in 0..DRAWS_A_ROUND {
                let (scale, cases) = (1 + draw % MAX_DRAWN_SCALE, rng.usize(1..=shrinker.best.cases.len()));
                if let Some(sample) = Sampler::new(self, rng, scale).sample(cases)? {
                    shrinker.offer(sample)?;
                }
            }
            shrinker.descend()?;
        }
        Ok(())
    }
}

impl InputShrinker<'_, '_> {
    fn descend(&mut self) -> Result<(), Diagnostic> {
        loop {
            let before = self.model.size(&self.best);
            for case in (0..self.best.cases.len()).rev() {
                let mut fewer = self.best.clone();
                fewer.cases.remove(case);
                if fewer.cases.is_empty() || !self.offer(fewer)? {
                    self.edit_case(case)?;
                }
            }
            if self.model.size(&self.best) == before {
                return Ok(());
            }
        }
    }

    /// Goes through the parts of a case, staying at each for as long as an edit of it is accepted.
    fn edit_case(&mut self, case: usize) -> Result<(), Diagnostic> {
        let model = self.model;
        for (field, site) in
            model.input.fields.iter().enumerate().filter_map(|(at, it)| Some((at, FormatSite::of(it)?)))
        {
            let mut part = 0;
            'parts: while let Some((site, value)) = nth_part(site, &self.best.cases[case][field], part) {
                for (value, cut, renumbering) in model.smaller(site, &value) {
                    let edit = Edit { field, part, value, cut, renumbering };
                    if let Some(sample) = if_valid(edit.apply(model, &self.best, case))?
                        && self.offer(sample)?
                    {
                        continue 'parts;
                    }
                }
                part += 1;
            }
        }
        Ok(())
    }

    /// Keeps a sample if it is smaller and still fails.
    fn offer(&mut self, sample: Sample) -> Result<bool, Diagnostic> {
        self.model.budget.poll()?;
        if self.model.size(&sample) >= self.model.size(&self.best) {
            return Ok(false);
        }
        let Some(text) = self.model.write(&sample)? else { return Ok(false) };
        let is_kept = self.tried.insert(text.clone()) && (self.still_fails)(&text)?;
        if is_kept {
            self.best = sample;
        }
        Ok(is_kept)
    }
}

fn nth_part<'a>(site: FormatSite<'a>, value: &Value, wanted: usize) -> Option<(FormatSite<'a>, Value)> {
    let (mut count, mut found) = (0, None);
    site.visit(value, &mut |site, part| {
        if count == wanted {
            found = Some((site, part.clone()));
        }
        count += 1;
    });
    found
}
