//! Diagnostics and their fixes as an editor shows them. One that lies in a used file is shown at the `use`.

use std::ops::Range;

use super::analysis::Analysis;
use crate::diagnostic::{Code, Diagnostic, Fix, Label};

/// The most characters of a fix that its title shows.
const MAX_TITLE: usize = 40;

pub struct Problem {
    pub code: Code,
    /// In the analysed text. It is `0..0` for a problem that has no place.
    pub range: Range<usize>,
    /// With its notes and its help, each on a line.
    pub message: String,
    /// The other places that it involves, in any file.
    pub related: Vec<Label>,
    pub fix: Option<QuickFix>,
}

/// An edit to the analysed text.
pub struct QuickFix {
    pub title: String,
    pub range: Range<usize>,
    pub replacement: String,
}

impl Analysis {
    /// In the order of the text.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems: Vec<_> = self.diagnostics.iter().map(|diagnostic| self.problem(diagnostic)).collect();
        problems.sort_by_cached_key(|problem| problem.range.start);
        problems
    }

    fn problem(&self, diagnostic: &Diagnostic) -> Problem {
        let labels = diagnostic.places();
        let mut leading_here = labels
            .iter()
            .flat_map(|label| std::iter::successors(Some(&label.span), |span| span.source.used_at.as_ref()));
        let range = leading_here.find(|span| self.holds(span)).map_or(0..0, |span| span.range.clone());

        let elsewhere = labels.first().map(|label| &label.span).filter(|span| !self.holds(span));
        let origin = elsewhere.filter(|span| span.source.used_at.is_some()).map(|span| {
            let file = span.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
            format!("in `{file}`, line {}: ", span.line())
        });
        let mut lines = vec![origin.unwrap_or_default() + diagnostic.message()];
        lines.extend(diagnostic.notes().iter().cloned());
        // The help for a limit is about a run, and this was only a check.
        lines.extend(diagnostic.advice().filter(|_| !diagnostic.is_limit()).map(|help| format!("help: {help}")));

        Problem {
            code: diagnostic.kind(),
            range,
            message: lines.join("\n"),
            related: labels.iter().skip(usize::from(elsewhere.is_none())).cloned().collect(),
            fix: diagnostic.fix().filter(|fix| self.holds(&fix.span)).map(QuickFix::new),
        }
    }
}

impl QuickFix {
    fn new(fix: &Fix) -> Self {
        let brief = |text: &str| {
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            words.char_indices().nth(MAX_TITLE).map_or_else(|| words.clone(), |(at, _)| format!("{}…", &words[..at]))
        };
        let title = match (brief(fix.span.text()), brief(&fix.replacement)) {
            (old, new) if old.is_empty() => format!("Insert `{new}`"),
            (old, new) if new.is_empty() => format!("Remove `{old}`"),
            (old, new) => format!("Change `{old}` to `{new}`"),
        };
        Self { title, range: fix.span.range.clone(), replacement: fix.replacement.clone() }
    }
}
