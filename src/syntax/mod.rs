//! The text of a puzzle to a tree with spans. It knows nothing of types, and opens no file itself.

mod build;
mod draft;
mod file;
mod format;
pub mod grammar;
pub mod limits;
mod link;
mod recover;
pub mod standard;
#[cfg(test)]
mod tests;
pub mod token;
pub mod tree;

use std::sync::Arc;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Source, Span};
use build::Builder;
use draft::Draft;
pub use format::format;
#[cfg(test)]
pub use format::tests::assert_faithful;
use grammar::Rule;
pub use grammar::{RESERVED, STATEMENTS};
use tree::{Binding, Tree};

/// Finds the files that `use` names.
pub trait Loader {
    /// The file at `path`, which is relative to `from`. An error with no place gets that of the `use`.
    fn load(&self, from: &Source, path: &str) -> Result<Loaded>;

    /// A text that is the same for two sources just when they are one file, whatever paths led to it.
    fn identity(&self, source: &Source) -> String;
}

/// A used file, decoded.
pub struct Loaded {
    pub name: String,
    pub text: String,
}

/// For reading a file by itself, whatever those that it uses hold.
pub struct EmptyFiles;

impl Loader for EmptyFiles {
    fn load(&self, _: &Source, path: &str) -> Result<Loaded> {
        Ok(Loaded { name: path.into(), text: String::new() })
    }

    fn identity(&self, source: &Source) -> String {
        source.used_at.is_some().to_string()
    }
}

/// Reads a puzzle and the files that it uses. Each statement with a mistake in it is `Broken` in the tree.
pub fn parse(source: &Arc<Source>, loader: &dyn Loader, budget: &Budget) -> (Tree, Vec<Diagnostic>) {
    let (statements, mistakes) = file::read(source, loader, link::link, budget);
    (Tree { statements, span: Span::new(source, 0..source.text.len()) }, mistakes)
}

/// Reads the `NAME=VALUE` of `--set`.
pub fn parse_setting(source: &Arc<Source>) -> Result<Binding> {
    limits::admit(source, &Budget::default())?;
    let draft = Draft::new(source);
    let pair = grammar::first(Rule::setting, draft.text()).map_err(|failure| recover::setting(&draft, failure))?;
    let builder = Builder::new(&draft);
    let binding = builder.binding(pair);
    builder.into_mistakes().into_iter().next().map_or(Ok(binding), Err)
}
