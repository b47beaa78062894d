//! Counts the inputs of a stress test, and tells when and why to give up on them.

use foldhash::HashSet;

use crate::diagnostic::counted;
use crate::service::stress::Unusable;

/// After this many inputs in a row that were all tried before, there are taken to be no others.
const MAX_REPEATS: usize = 300;
/// How many unusable inputs are allowed at the start, and how many more for each one that is used.
const MAX_UNUSABLE: (usize, usize) = (1_000, 50);
/// Likewise for those that reach a limit, which cost far more.
const MAX_AT_LIMIT: (usize, usize) = (5, 1);

#[derive(Default)]
pub struct InputCounts {
    pub used: usize,
    /// Each input so far.
    seen: HashSet<String>,
    repeats: usize,
    /// The first of each kind, with its input, and the number of that kind.
    unusable: Vec<(Unusable, String, usize)>,
}

impl InputCounts {
    /// Notes an input, and says whether it is the first of its text.
    pub fn is_new(&mut self, input: &str) -> bool {
        let is_new = self.seen.insert(input.to_owned());
        self.repeats = if is_new { 0 } else { self.repeats + 1 };
        is_new
    }

    pub fn reject(&mut self, why: Unusable, input: &str) {
        match self.unusable.iter_mut().find(|(known, ..)| code(known) == code(&why)) {
            Some((.., count)) => *count += 1,
            None => self.unusable.push((why, input.to_owned(), 1)),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.repeats >= MAX_REPEATS
    }

    pub fn is_hopeless(&self) -> bool {
        let is_limit = |why: &Unusable| matches!(why, Unusable::Diagnostic(diagnostic) if diagnostic.is_limit());
        let at_limit: usize = self.unusable.iter().filter(|(why, ..)| is_limit(why)).map(|(.., count)| count).sum();
        let passes = |count, (first, each): (usize, usize)| count > first + each * self.used;
        passes(self.rejected(), MAX_UNUSABLE) || passes(at_limit, MAX_AT_LIMIT)
    }

    pub fn rejected(&self) -> usize {
        self.unusable.iter().map(|(.., count)| count).sum()
    }

    /// If few inputs could be used, a sentence on the most frequent reason, that reason, and an input that has it.
    pub fn shortage(&self) -> Option<(String, &Unusable, &str)> {
        let (why, input, count) = self.unusable.iter().max_by_key(|(.., count)| count)?;
        let reason = match why {
            Unusable::NoSolution => "the puzzle finds no solution".to_owned(),
            Unusable::Diagnostic(diagnostic) => format!("the puzzle reports `{}`", diagnostic.code()),
        };
        let (used, all) = (self.used, counted(self.used + self.rejected(), "input"));
        let sentence = format!("{used} of {all} could be used: on {count} of them, {reason}");
        (self.is_hopeless() || self.rejected() > 4 * used).then_some((sentence, why, input))
    }
}

fn code(why: &Unusable) -> Option<&'static str> {
    if let Unusable::Diagnostic(diagnostic) = why { Some(diagnostic.code()) } else { None }
}
