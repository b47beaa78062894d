//! Keeps the diagnostics of a pass: each mistake once, no more than can be read, and in the order of the text.

use std::mem;

use super::checker::Checker;
use crate::diagnostic::{Code, Diagnostic, Span};

/// After this many errors, or warnings, more would only bury the first.
pub const MAX_REPORTS: usize = 20;
/// After this many errors, repeats included, it is not worth the time to look for more.
const MAX_MET: usize = 200;
/// The most places that are shown for one unknown name.
const MAX_PLACES: usize = 4;

impl Checker<'_> {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.is_error());
        self.is_stopped |= self.errors > MAX_MET;
        if self.is_stopped {
            return;
        }
        let diagnostic = self.with_arguments(diagnostic);
        if let Some(earlier) = self.diagnostics.iter_mut().find(|earlier| is_same_mistake(earlier, &diagnostic)) {
            *earlier = merged(earlier.clone(), diagnostic);
        } else if self.diagnostics.iter().filter(|other| other.is_error() == diagnostic.is_error()).count()
            < MAX_REPORTS
        {
            self.diagnostics.push(diagnostic);
        } else {
            self.is_stopped = diagnostic.is_error();
        }
    }

    /// Reports a mistake that leaves nothing to go on with.
    pub fn reject<T>(&mut self, mistake: Diagnostic) -> Option<T> {
        self.report(mistake);
        None
    }

    /// Reports a limit, and gives up.
    pub fn stop(&mut self, limit: Diagnostic) {
        self.errors += 1;
        if !mem::replace(&mut self.is_stopped, true) {
            self.diagnostics.push(limit);
        }
    }

    pub fn has_reported(&self, code: Code) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.kind() == code)
    }
}

/// A function is checked once for each list of types, a missing statement is missed by all that need it, and a
/// missing definition by each use of its name.
fn is_same_mistake(one: &Diagnostic, other: &Diagnostic) -> bool {
    one.kind() == other.kind()
        && match one.kind() {
            Code::IncompleteSearch | Code::NoBoard => one.advice() == other.advice(),
            Code::UnknownName if one.message() == other.message() => true,
            _ => place(one).map(position) == place(other).map(position),
        }
}

/// The report that comes first in the text. That of an unknown name also points at the other uses.
fn merged(one: Diagnostic, other: Diagnostic) -> Diagnostic {
    let (first, second) = if other.order() < one.order() { (other, one) } else { (one, other) };
    let Some(span) = place(&second).filter(|_| first.kind() == Code::UnknownName) else { return first };
    let is_new = first.places().iter().all(|label| label.span != *span);
    if is_new && first.places().len() < MAX_PLACES { first.at(span, "also used here") } else { first }
}

/// Where a span is, whichever use of a rule it comes from.
fn position(span: &Span) -> (&str, &std::ops::Range<usize>) {
    (&span.source.name, &span.range)
}

fn place(diagnostic: &Diagnostic) -> Option<&Span> {
    diagnostic.places().first().map(|label| &label.span)
}
