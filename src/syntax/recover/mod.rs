//! Error recovery. Where the grammar refuses a text, the table in `hints.txt` proposes explanations with repairs, and
//! each repair is tried. The draft is repaired and read again, so one run meets every error; what cannot be repaired is
//! skipped, up to the next statement. An error that is likely to be a cascade of the last one is not reported.
//!
//! To teach it a new error, add a row to `hints.txt`.

mod brackets;
mod characters;
mod error;
mod fallback;
mod hints;
mod pattern;
mod quotes;
mod site;
mod trial;
mod words;

use std::ops::Range;

use super::draft::Draft;
use super::grammar::{Failure, STATEMENTS};
use super::limits;
use super::token::{Token, tokens};
use super::tree::{Statement, StatementKind};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
pub use error::SyntaxError;
use site::Site;
use trial::{Reach, Trials};

/// How many places one diagnostic shows when a statement repeats an error.
const MAX_REPEATS_SHOWN: usize = 4;

/// What is remembered from one failure in a file to the next.
#[derive(Default)]
pub struct Recovery {
    trials: Trials,
    /// The bytes of the source that have been replaced.
    repaired: Vec<Range<usize>>,
    /// The errors of the statement in hand: the family of each, and its index among the mistakes.
    reported: Vec<(String, usize)>,
    /// The place of the last error, and whether it was lexical. Another on its line may be only a cascade.
    latest: Option<(Span, bool)>,
    /// The reserved words that have been reported as names. Their other uses are the same mistake.
    misused: Vec<String>,
}

impl Recovery {
    /// Reports the failure and edits the draft so that the parser gets further. Returns a statement that was skipped.
    pub fn recover(
        &mut self,
        draft: &mut Draft,
        failure: Failure,
        mistakes: &mut Vec<Diagnostic>,
    ) -> Result<Option<Statement>> {
        let site = Site::new(draft.text(), failure);
        self.trials.begin(draft.text(), &site);
        let (error, reach) = self.choose(draft.text(), &site);
        // Once the trials have run out every failure counts, so that the reading comes to an end.
        if !self.is_cascade(&site, &error, reach, draft) || !self.trials.remain() {
            self.report(&error, draft, mistakes);
        }
        let repair = error.repair.filter(|_| reach > Reach::Nowhere).map(|repair| (repair.range, repair.text));
        let skipped_step = || site.lone_step().filter(|_| self.trials.remain()).map(|line| (line, ";".into()));
        if let Some((range, text)) = repair.or_else(skipped_step) {
            self.repaired.push(draft.span(range.clone()).range);
            draft.replace(range, &text);
            return Ok(None);
        }
        let range = site.rest_of_statement();
        // Within a body, it is the enclosing statement that is broken.
        let skipped = (!site.is_nested).then(|| broken(draft, range.clone()));
        self.repaired.extend(site.is_nested.then(|| draft.span(range.clone()).range));
        draft.replace(range, ";\n");
        self.end_statement();
        // The rest may split into strings and code in a new way now.
        limits::measure(draft)?;
        Ok(skipped)
    }

    pub fn end_statement(&mut self) {
        self.reported.clear();
    }

    pub fn has_repaired(&self, statement: &Span) -> bool {
        self.repaired.iter().any(|edit| edit.start <= statement.range.end && statement.range.start <= edit.end)
    }

    /// The first guess that makes the statement whole; else the guess that gets furthest; else the first sure error.
    fn choose(&mut self, text: &str, site: &Site) -> (SyntaxError, Reach) {
        let mut best: Option<(SyntaxError, Reach)> = None;
        for error in hints::explain(site) {
            let reach = error.repair.as_ref().map_or(Reach::Nowhere, |repair| self.trials.reach(text, site, repair));
            if reach == Reach::Whole {
                return (error, reach);
            } else if !error.is_guess {
                return best.filter(|(_, reach)| reach.is_convincing()).unwrap_or((error, reach));
            } else if best.as_ref().is_none_or(|(_, furthest)| reach > *furthest) {
                best = Some((error, reach));
            }
        }
        // With no rival, a word or a sign that is known to mislead needs little proof.
        let best = best.filter(|(error, reach)| reach.is_convincing() || error.is_lexical() && *reach > Reach::Past(0));
        best.unwrap_or_else(|| (fallback::unexplained(site), Reach::Nowhere))
    }

    /// Whether the failure is likely to stem from a mistake that has been reported.
    fn is_cascade(&self, site: &Site, error: &SyntaxError, reach: Reach, draft: &Draft) -> bool {
        let is_misused = |word: &str| self.misused.iter().any(|misused| misused == word);
        if error.code == Code::ReservedWord {
            return is_misused(site.token.text);
        }
        if error.code == Code::Syntax
            && [site.previous, site.token].iter().any(|word| !word.first_on_line && is_misused(word.text))
        {
            return true;
        }
        let Some((latest, was_lexical)) = &self.latest else { return false };
        let here = draft.span(error.place());
        let (a, b) = (latest.range.start, here.range.start);
        let same_line = !here.source.text[a.min(b)..a.max(b)].contains('\n');
        let repeated = self.reported.iter().any(|(family, _)| family == error.family());
        let stands_alone = *was_lexical && (error.is_lexical() || reach == Reach::Whole)
            || error.is_lexical() && !error.is_guess && reach > Reach::Nowhere;
        same_line && !repeated && !stands_alone
    }

    fn report(&mut self, error: &SyntaxError, draft: &Draft, mistakes: &mut Vec<Diagnostic>) {
        let diagnostic = error.diagnostic(draft);
        let place = draft.span(error.place());
        if error.code == Code::ReservedWord {
            self.misused.push(place.text().to_owned());
        }
        self.latest = Some((place, error.is_lexical()));
        match self.reported.iter().find(|(family, _)| family == error.family()) {
            Some(&(_, index)) => mistakes[index] = repeated(mistakes[index].clone(), &diagnostic),
            None => {
                self.reported.push((error.family().to_owned(), mistakes.len()));
                mistakes.push(diagnostic);
            }
        }
    }
}

/// One diagnostic, with one fix, for an error and its repeat further on.
fn repeated(mut first: Diagnostic, again: &Diagnostic) -> Diagnostic {
    if let Some(label) = again.places().first().filter(|_| first.places().len() < MAX_REPEATS_SHOWN) {
        first = first.at(&label.span, &label.text);
    }
    match (first.fix().cloned(), again.fix()) {
        (Some(early), Some(late)) if early.span.range.end <= late.span.range.start => {
            let between = &early.span.source.text[early.span.range.end..late.span.range.start];
            first.with_fix(&early.span.to(&late.span), [&early.replacement, between, &late.replacement].concat())
        }
        _ => first,
    }
}

/// Explains a setting that is not `NAME=VALUE`.
pub fn setting(draft: &Draft, failure: Failure) -> Diagnostic {
    let site = Site::new(draft.text(), failure);
    let error = characters::diagnose(&site).or_else(|| quotes::diagnose(&site)).unwrap_or_else(|| {
        SyntaxError::new(Code::Syntax, "this setting is not of the form `NAME=VALUE`").at(site.place(), "cannot be read from here")
            .help("write the value as in a puzzle: `size=6`, `origin=(0, 0)`, `name=\"text\"`; a shell needs quotes around the last two")
    });
    error.diagnostic(draft)
}

/// Stands in the tree for a part of the draft that has a mistake in it.
pub fn broken(draft: &Draft, range: Range<usize>) -> Statement {
    let first = tokens(&draft.text()[range.clone()]).next();
    let keyword = first.and_then(|first| STATEMENTS.iter().copied().find(|keyword| first.is(keyword)));
    let span = draft.span(range);
    let in_source = |name: Token| span.range.start + name.start..span.range.start + name.end();
    let names =
        tokens(span.text()).filter(Token::is_name).map(|name| Span::new(&span.source, in_source(name))).collect();
    Statement { kind: StatementKind::Broken { keyword, names }, span }
}
