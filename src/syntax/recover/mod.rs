//! What happens when the grammar refuses a text. The place of the failure is shown to a row of diagnoses, each of which
//! knows some slips and how to mend them. The draft is mended and read again, so one run meets every mistake; what
//! cannot be mended is cut out, up to the next statement.
//!
//! To teach it a new slip, add a case to the diagnosis that fits, and a file to `tests/mistakes/`.

mod brackets;
mod characters;
mod declarations;
mod expectation;
mod operators;
mod phrases;
mod quotes;
mod rules;
mod searches;
mod site;
mod slip;
mod statements;
mod trial;
mod values;
mod words;

use std::ops::Range;

use super::draft::Draft;
use super::grammar::{Failure, STATEMENTS};
use super::limits;
use super::token::{Token, tokens};
use super::tree::{Statement, StatementKind};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use site::Site;
use slip::Slip;
use trial::{Reach, Trials};

/// Each gives the slips that could explain a failure, the likeliest first.
type Diagnosis = fn(&Site) -> Vec<Slip>;

/// From the slips that are plain to see to those that fit almost any failure.
const DIAGNOSES: &[Diagnosis] = &[
    operators::comments,
    quotes::bare_tiles,
    characters::diagnose,
    quotes::diagnose,
    phrases::diagnose,
    words::reserved,
    operators::diagnose,
    statements::diagnose,
    words::misspelt,
    declarations::diagnose,
    rules::diagnose,
    searches::diagnose,
    values::diagnose,
    brackets::diagnose,
    expectation::diagnose,
];

/// How many places one diagnostic shows when a statement repeats a slip.
const MAX_REPEATS_SHOWN: usize = 4;

/// What is remembered from one failure in a file to the next.
#[derive(Default)]
pub struct Recovery {
    trials: Trials,
    /// The bytes of the source that have been replaced.
    mended: Vec<Range<usize>>,
    /// The slips of the statement in hand: the family of each, and its index among the mistakes.
    reported: Vec<(String, usize)>,
    /// The place of the last slip, and whether it was plain. Another on its line may be only an echo of it.
    latest: Option<(Span, bool)>,
    /// The reserved words that have been reported as names. Their other uses are the same mistake.
    misused: Vec<String>,
}

impl Recovery {
    /// Reports the failure and edits the draft so that the parser gets further. Returns what had to be cut out.
    pub fn mend(
        &mut self,
        draft: &mut Draft,
        failure: &Failure,
        mistakes: &mut Vec<Diagnostic>,
    ) -> Result<Option<Statement>> {
        let site = Site::new(draft.text(), failure);
        self.trials.spend(site.text, site.token.start);
        let (slip, reach) = self.choose(&site);
        let echo = self.is_echo(&site, &slip, reach, draft);
        let edit = slip.edit.clone().filter(|_| reach > Reach::Nowhere);
        let edit = edit.or_else(|| site.lone_step().filter(|_| self.trials.remain()).map(|line| (line, ";".into())));

        // Once the trials have run out every failure counts, so that the reading comes to an end.
        if !echo || !self.trials.remain() {
            self.report(&slip, draft, mistakes);
        }
        if let Some((range, replacement)) = edit {
            self.mended.push(draft.span(range.clone()).range);
            draft.replace(range, &replacement);
            return Ok(None);
        }
        let spoilt = site.spoilt();
        let cut = broken(draft, spoilt.clone());
        draft.replace(spoilt, ";\n");
        self.end_statement();
        // The rest may split into strings and code in a new way now.
        limits::measure(draft)?;
        Ok(Some(cut))
    }

    pub fn end_statement(&mut self) {
        self.reported.clear();
    }

    pub fn has_mended(&self, statement: &Span) -> bool {
        self.mended.iter().any(|edit| edit.start <= statement.range.end && statement.range.start <= edit.end)
    }

    /// The first guess that makes the statement whole; else the guess that gets furthest; else the first sure slip.
    fn choose(&mut self, site: &Site) -> (Slip, Reach) {
        let mut best: Option<(Slip, Reach)> = None;
        for slip in DIAGNOSES.iter().flat_map(|diagnose| diagnose(site)) {
            let reach = slip.edit.as_ref().map_or(Reach::Nowhere, |edit| self.trials.reach(site, edit));
            if reach == Reach::Whole {
                return (slip, reach);
            } else if !slip.is_guess {
                return best.filter(|(_, reach)| reach.is_convincing()).unwrap_or((slip, reach));
            } else if best.as_ref().is_none_or(|(_, furthest)| reach > *furthest) {
                best = Some((slip, reach));
            }
        }
        // With no rival, a word or a sign that is known to mislead needs little proof.
        let best = best.filter(|(slip, reach)| reach.is_convincing() || slip.is_plain() && *reach > Reach::Past(0));
        best.unwrap_or_else(|| (expectation::last_resort(site), Reach::Nowhere))
    }

    /// Whether the failure is likely to stem from a mistake that has been reported.
    fn is_echo(&self, site: &Site, slip: &Slip, reach: Reach, draft: &Draft) -> bool {
        let is_misused = |word: &str| self.misused.iter().any(|misused| misused == word);
        if slip.code == Code::ReservedWord {
            return is_misused(site.token.text);
        }
        if slip.code == Code::Syntax
            && [site.previous, site.token].iter().any(|word| !word.first_on_line && is_misused(word.text))
        {
            return true;
        }
        let Some((latest, was_plain)) = &self.latest else { return false };
        let here = draft.span(slip.place());
        let (a, b) = (latest.range.start, here.range.start);
        let same_line = !here.source.text[a.min(b)..a.max(b)].contains('\n');
        let repeated = self.reported.iter().any(|(family, _)| family == slip.family());
        let stands_alone = *was_plain && (slip.is_plain() || reach == Reach::Whole)
            || slip.is_plain() && !slip.is_guess && reach > Reach::Nowhere;
        same_line && !repeated && !stands_alone
    }

    fn report(&mut self, slip: &Slip, draft: &Draft, mistakes: &mut Vec<Diagnostic>) {
        let diagnostic = slip.diagnostic(draft);
        let place = draft.span(slip.place());
        if slip.code == Code::ReservedWord {
            self.misused.push(place.text().to_owned());
        }
        self.latest = Some((place, slip.is_plain()));
        match self.reported.iter().find(|(family, _)| family == slip.family()) {
            Some(&(_, index)) => mistakes[index] = repeated(mistakes[index].clone(), &diagnostic),
            None => {
                self.reported.push((slip.family().to_owned(), mistakes.len()));
                mistakes.push(diagnostic);
            }
        }
    }
}

/// One diagnostic, with one fix, for a slip and its repeat further on.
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
pub fn setting(draft: &Draft, failure: &Failure) -> Diagnostic {
    let site = Site::new(draft.text(), failure);
    let plain = [characters::diagnose, quotes::diagnose, operators::diagnose, values::diagnose];
    let slip = plain.iter().flat_map(|diagnose| diagnose(&site)).find(|slip| !slip.is_guess);
    let slip = slip.unwrap_or_else(|| {
        Slip::new(Code::Syntax, "this setting is not of the form `NAME=VALUE`")
            .at(site.place(), "cannot be read from here")
            .help("write the value as in a puzzle: `size=6`, `origin=(0, 0)`, `name=\"text\"`; a shell needs quotes around the last two")
    });
    slip.diagnostic(draft)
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
