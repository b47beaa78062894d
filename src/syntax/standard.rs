//! The standard rules, which `standard.puzzle` defines. There each rule follows its comment and an empty line follows
//! it; a line that starts with `##` is a remark. A rule is parsed only where a puzzle uses it.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use crate::diagnostic::{Source, Span};
use crate::text::embedded;

/// That of their source.
pub const NAME: &str = "<standard rules>";
static SOURCE: LazyLock<Arc<Source>> = LazyLock::new(|| Source::new(NAME, embedded!("standard.puzzle")));

pub struct StandardRule {
    pub name: &'static str,
    /// The name, with its parameters if it has any.
    pub usage: &'static str,
    /// What it does, and the names that it offers.
    pub doc: String,
    statement: Range<usize>,
}

/// In the order of the manual.
pub fn rules() -> &'static [StandardRule] {
    static RULES: LazyLock<Vec<StandardRule>> = LazyLock::new(|| {
        let text = SOURCE.text.as_str();
        text.match_indices("\nrule ")
            .map(|(at, _)| StandardRule::at(text, at + 1).expect("a comment, then a rule"))
            .collect()
    });
    &RULES
}

/// The statement that defines the standard rule of a name.
pub(super) fn statement(name: &str) -> Option<Span> {
    rules().iter().find(|rule| rule.name == name).map(|rule| Span::new(&SOURCE, rule.statement.clone()))
}

impl StandardRule {
    /// The first sentence of its doc, without the stop.
    pub fn summary(&self) -> &str {
        self.doc.split(". ").next().unwrap_or_default().trim_end_matches('.')
    }

    fn at(text: &'static str, start: usize) -> Option<Self> {
        let (before, rest) = text.split_at(start);
        let (usage, _) = rest.strip_prefix("rule ")?.split_once(" {\n")?;
        let comment = before.rsplit("\n\n").next()?.lines().map(|line| line.strip_prefix("# "));
        let doc = comment.collect::<Option<Vec<_>>>()?.join(" ");
        let statement = start..start + rest.find("\n}")? + 2;
        Some(Self { name: usage.split('(').next()?, usage, doc, statement })
    }
}
