//! The editor services, with places in UTF-16 code units as the page counts them.

use std::ops::Range;

use serde_json::{Value, json};

use super::puzzle_and_input::{budget, source};
use crate::diagnostic::Severity;
use crate::service::editor::{Analysis, Problem, Symbol};
use crate::service::{self, Example, library};

/// The problems, the highlighting and, if there is no error, the examples.
pub fn analyse(text: &str) -> Value {
    let (analysis, offsets) = (analysis(text), Offsets::of(text));
    let problem = |Problem { code, range, message, fix, .. }: Problem| {
        let fix =
            fix.map(|fix| json!({ "title": fix.title, "range": offsets.units(&fix.range), "text": fix.replacement }));
        let is_warning = code.severity() == Severity::Warning;
        json!({ "code": code.name(), "isWarning": is_warning, "range": offsets.units(&range), "message": message, "fix": fix })
    };
    let highlights = analysis.highlights();
    let highlights = highlights.iter().map(|(range, class)| (offsets.units(range), lowercase(class)));
    let (program, _) = service::load(&source(text), &[], &library::Files, &budget(Some(Analysis::TIME_LIMIT)));
    let example = |example: &Example| json!({ "input": example.input, "hasParams": !example.with.is_empty() });
    let outline = program.map(|program| {
        let examples: Vec<_> = program.examples.iter().map(example).collect();
        json!({ "readsInput": program.input.is_some(), "examples": examples })
    });
    let problems: Vec<_> = analysis.problems().into_iter().map(problem).collect();
    json!({ "problems": problems, "highlights": highlights.collect::<Vec<_>>(), "outline": outline })
}

pub fn hover(text: &str, offset: usize) -> Option<Value> {
    let offsets = Offsets::of(text);
    let (range, found) = analysis(text).hover(offsets.byte(offset))?;
    Some(json!({ "range": offsets.units(&range), "symbol": symbol(found) }))
}

pub fn complete(text: &str, offset: usize) -> Vec<Value> {
    analysis(text).completions(Offsets::of(text).byte(offset)).into_iter().map(symbol).collect()
}

fn analysis(text: &str) -> Analysis {
    Analysis::new(source(text), &library::Files, &budget(Some(Analysis::TIME_LIMIT)))
}

fn symbol(Symbol { name, kind, signature, doc }: Symbol) -> Value {
    json!({ "name": name, "kind": lowercase(&kind), "signature": signature, "doc": doc })
}

fn lowercase(variant: &impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// For each UTF-16 code unit of a text, and for its end, the byte at which its character starts.
struct Offsets(Vec<usize>);

impl Offsets {
    fn of(text: &str) -> Self {
        let starts = text.char_indices().flat_map(|(byte, c)| std::iter::repeat_n(byte, c.len_utf16()));
        Self(starts.chain([text.len()]).collect())
    }

    fn byte(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    fn units(&self, bytes: &Range<usize>) -> [usize; 2] {
        [bytes.start, bytes.end].map(|byte| self.0.partition_point(|&start| start < byte))
    }
}
