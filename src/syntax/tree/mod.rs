//! A puzzle as it was written. Names are not resolved and nothing is checked but the syntax.

mod block;
mod domain;
mod expr;
mod find;
mod input;
mod moves;
mod rule;
mod statement;

pub use block::*;
pub use domain::*;
pub use expr::*;
pub use find::*;
pub use input::*;
pub use moves::*;
pub use rule::*;
pub use statement::*;

use crate::diagnostic::Span;

/// The statements of a file in order, with those of each used file in place of its `use`, less their titles, output
/// and examples.
pub struct Tree {
    pub statements: Vec<Statement>,
    /// The whole of the main file.
    pub span: Span,
}

/// A name is the text of its span.
pub type Name = Span;
