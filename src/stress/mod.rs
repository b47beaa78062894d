//! Property-based testing of someone's own solution, with the puzzle as the oracle: random inputs that follow the
//! `input` format and resemble the examples, and the shrinking of one that fails. Running that solution is the caller's
//! job.

mod constraints;
mod generate;
mod layout;
mod oracle;
mod profile;
mod sample;
mod shrink;
mod tiles;

use std::ops::ControlFlow;

use fastrand::Rng;
use generate::Sampler;
use layout::TextLayout;
pub use oracle::{Oracle, Unusable};
use profile::Profiles;
use sample::Sample;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::format::Cases;
use crate::program::{Input, Program};
use crate::run::{Feed, read_cases};

/// What messages call an input that is made here.
const NAME: &str = "the generated input";
/// How often the making of one input is tried, since a size may come out too small for its tiles.
const MAX_DRAFTS: usize = 200;
/// The most cases in one input.
const MAX_CASES: usize = 3;
/// The greatest scale, which is about the greatest size.
const MAX_SCALE: usize = 24;

/// The inputs of one puzzle, as its format and its examples describe them.
pub struct InputModel<'a> {
    program: &'a Program,
    input: &'a Input,
    profiles: Profiles<'a>,
    layout: TextLayout,
    budget: &'a Budget,
}

impl<'a> InputModel<'a> {
    /// Learns from those of the `examples` that fit the format. Where they differ in layout, the first counts.
    pub fn new(program: &'a Program, input: &'a Input, examples: &[&str], budget: &'a Budget) -> Result<Self> {
        let mut samples = Vec::new();
        let mut layout = TextLayout::default();
        for text in examples {
            if let Some(sample) = read(program, text, budget)? {
                layout.learn(input, &sample, text);
                samples.push(sample);
            }
        }
        Ok(Self { program, input, profiles: Profiles::new(program, input, &samples), layout, budget })
    }

    /// The next random input of a series. They start tiny, and grow with `count`, the number made so far.
    pub fn generate(&self, count: usize, rng: &mut Rng, oracle: &Oracle) -> Result<String> {
        self.profiles.require_examples(self.input)?;
        let ceiling = (2 + count / 8).min(if rng.u8(..8) == 0 { MAX_SCALE } else { MAX_SCALE / 3 });
        for draft in 0..MAX_DRAFTS {
            let scale = rng.usize(1..=ceiling) + draft / 8;
            let cases = if self.input.cases == Cases::One { 1 } else { rng.usize(1..=MAX_CASES) };
            let Some(sample) = Sampler::new(self, rng, scale).sample(cases)? else { continue };
            if let Some(text) = self.write(&self.without_unusable_cases(sample, oracle)?)? {
                return Ok(text);
            }
        }
        Err(Diagnostic::new(Code::BadCall, "no input could be made that this format reads back as it was written")
            .at(&self.input.span, "the format")
            .with_help("add a small example with several items in each list, or supply a generator of your own"))
    }

    /// One unusable case would spoil the others. If all are, the first is kept, to tell why.
    fn without_unusable_cases(&self, sample: Sample, oracle: &Oracle) -> Result<Sample> {
        let mut kept = Vec::new();
        for case in sample.cases.iter().filter(|_| sample.cases.len() > 1) {
            if let Some(text) = self.write(&Sample { cases: vec![case.clone()] })?
                && oracle.solve(&text)?.is_ok()
            {
                kept.push(case.clone());
            }
        }
        Ok(Sample { cases: if kept.is_empty() { sample.cases[..1].to_vec() } else { kept } })
    }

    /// The text of a sample, if the reader makes just that sample of it.
    fn write(&self, sample: &Sample) -> Result<Option<String>> {
        let Some(text) = self.layout.write(self.input, sample) else { return Ok(None) };
        Ok((read(self.program, &text, self.budget)?.as_ref() == Some(sample)).then_some(text))
    }
}

/// The values of an input that has a case, fits the format, and has nothing left over.
fn read(program: &Program, text: &str, budget: &Budget) -> Result<Option<Sample>> {
    let mut cases = Vec::new();
    let feed = Feed { name: NAME, stream: Box::new(text.as_bytes()) };
    let left_over = read_cases(program, vec![feed], budget, &mut |case| {
        cases.push(case.fields.clone());
        Ok(ControlFlow::Continue(()))
    });
    Ok((only_limits(left_over)? == Some(None) && !cases.is_empty()).then_some(Sample { cases }))
}

/// Passes on a limit, and turns any other error into `None`.
fn only_limits<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_limit() => Err(error),
        result => Ok(result.ok()),
    }
}
