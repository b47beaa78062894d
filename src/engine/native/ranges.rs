//! Finds a narrow range for each `int` variable: one that the conditions on its moves keep it in, or else a guess.

use super::error::Lowered;
use super::guess::RangeGuesser;
use super::ir::Interval;
use super::layout::Layout;
use super::lower::LoweredRules;
use crate::eval::{Domain, Starts};

#[derive(Default)]
pub struct Ranges {
    /// One for each variable. They are tried first for the next search.
    latest: Vec<Interval>,
    pub are_guessed: bool,
    guesser: RangeGuesser,
}

impl Ranges {
    /// What `lower` makes of the narrowest ranges that can be found.
    pub fn narrowest(
        &mut self,
        starts: &Starts,
        may_guess: bool,
        lower: impl Fn(&[Interval]) -> Lowered<(LoweredRules, Layout)>,
    ) -> Lowered<(LoweredRules, Layout)> {
        let if_kept_to = |ranges: &[Interval]| -> Lowered<_> {
            Ok(Some(lower(ranges)?).filter(|(product, _)| are_within(held(&product.reach, starts), ranges)))
        };
        if !self.latest.is_empty() && are_within(first_ranges(starts), &self.latest) {
            let again = if self.are_guessed { Some(lower(&self.latest)?) } else { if_kept_to(&self.latest)? };
            if let Some(lowered) = again {
                return Ok(lowered);
            }
        }
        let mut ranges = vec![Interval::ANY; starts.domains.len()];
        let mut lowered = lower(&ranges)?;
        let rounded: Vec<_> =
            held(&lowered.0.reach, starts).map(|held| held.map_or(Interval::ANY, Interval::rounded)).collect();
        if rounded != ranges
            && let Some(narrow) = if_kept_to(&rounded)?
        {
            (ranges, lowered) = (rounded, narrow);
        }
        let open =
            first_ranges(starts).zip(&ranges).filter_map(|(first, &range)| first.filter(|_| range == Interval::ANY));
        let guess = may_guess.then(|| self.guesser.guess(&open.collect::<Vec<_>>(), &lowered.1)).flatten();
        if let Some(guess) = guess {
            let unsigned = guess.fill(&ranges, first_ranges(starts));
            lowered = lower(&unsigned)?;
            // Work on the bits of a signed variable is slower, so a move of which nothing is known does not make one.
            let known = lowered.0.reach.iter().map(|reach| reach.filter(|&reach| reach != Interval::ANY));
            ranges = guess.fill(&ranges, held(&known.collect::<Vec<_>>(), starts));
            if ranges != unsigned {
                lowered = lower(&ranges)?;
            }
        }
        (self.latest, self.are_guessed) = (ranges, guess.is_some());
        Ok(lowered)
    }

    /// Gives up the latest guess.
    pub fn widen(&mut self) {
        self.guesser.give_up();
        self.latest.clear();
    }
}

fn are_within(values: impl Iterator<Item = Option<Interval>>, ranges: &[Interval]) -> bool {
    values.zip(ranges).all(|(values, &range)| values.is_none_or(|values| values.is_within(range)))
}

/// For each `int` variable, the values that it starts from.
fn first_ranges(starts: &Starts) -> impl Iterator<Item = Option<Interval>> {
    starts.domains.iter().enumerate().map(|(index, domain)| {
        let first_ranges =
            starts.states.iter().map(|state| state[index].int()).map(|first| Interval::new(first, first));
        (*domain == Domain::Int).then(|| first_ranges.reduce(Interval::hull))?
    })
}

/// Those values, and those that moves may bring it to.
fn held(reach: &[Option<Interval>], starts: &Starts) -> impl Iterator<Item = Option<Interval>> {
    first_ranges(starts).zip(reach).map(|(first, &reach)| first.into_iter().chain(reach).reduce(Interval::hull))
}
