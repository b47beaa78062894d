//! The built-in names that are written in the language. In `prelude.puzzle` each is a doc line and a `let` line;
//! a line that starts with `##` is a remark or, with `###`, a heading of the manual. A definition is parsed only when
//! a puzzle first uses it.

use std::sync::{LazyLock, OnceLock};

use super::outline::{Definition, DefinitionId};
use crate::budget::Budget;
use crate::diagnostic::Source;
use crate::program::PRELUDE;
use crate::syntax::tree::Tree;
use crate::syntax::{self, EmptyFiles};
use crate::text::embedded;

pub(super) fn text() -> &'static str {
    embedded!("prelude.puzzle")
}

pub struct PreludeEntry {
    pub name: &'static str,
    /// The name, with its parameters if it has any.
    pub usage: &'static str,
    /// What it gives, in one sentence.
    pub doc: &'static str,
    line: &'static str,
    tree: OnceLock<Tree>,
}

/// In the order of the manual.
pub fn entries() -> &'static [PreludeEntry] {
    static ENTRIES: LazyLock<Vec<PreludeEntry>> = LazyLock::new(|| {
        let mut lines = text().lines().filter(|line| !line.is_empty() && !line.starts_with("##"));
        std::iter::from_fn(|| Some(PreludeEntry::new(lines.next()?, lines.next()?).expect("a doc line, then a `let`")))
            .collect()
    });
    &ENTRIES
}

pub(super) fn named(name: &str) -> Option<&'static PreludeEntry> {
    entries().iter().find(|entry| entry.name == name)
}

impl PreludeEntry {
    fn new(comment: &'static str, line: &'static str) -> Option<Self> {
        let (usage, _) = line.strip_prefix("let ")?.split_once(" = ")?;
        let (name, doc) = (usage.split('(').next()?, comment.strip_prefix("# ")?);
        Some(Self { name, usage, doc, line, tree: OnceLock::new() })
    }

    pub fn is_function(&self) -> bool {
        self.usage != self.name
    }

    pub(super) fn definition(&'static self) -> Definition<'static> {
        let parse = || syntax::parse(&Source::new(PRELUDE, self.line), &EmptyFiles, &Budget::default()).0;
        let statement = self.tree.get_or_init(parse).statements.first();
        statement
            .and_then(|statement| Definition::of(DefinitionId::Prelude(self.name), statement))
            .expect("the prelude holds only valid definitions")
    }
}
