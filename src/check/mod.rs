//! Names and types: a tree to a typed `Program`. It evaluates nothing.
//!
//! A definition is checked when it is first needed, and a function once for each list of argument types. An expression
//! with a mistake in it gets the type `Unknown`, which fits anywhere, so that one mistake is reported once.

mod actions;
mod advice;
mod block;
mod board;
mod call;
mod checker;
mod clauses;
mod comparison;
mod comprehension;
mod convert;
mod costs;
mod definition;
mod demand;
mod draw;
mod duplicate;
mod expr;
mod find;
mod fixpoint;
mod frame;
mod habits;
mod hoist;
mod hooks;
mod index;
mod index_names;
mod inner;
mod input;
mod instance;
mod limits;
#[cfg(test)]
mod manual;
mod methods;
mod named_tiles;
mod names;
mod namespace;
mod needs;
mod operators;
mod outline;
mod overrides;
mod parts;
mod place;
pub mod prelude;
mod pruning;
mod qualified;
mod records;
mod reporting;
mod returns;
mod rules;
mod state;
mod stateless;
mod strategy;
mod terrain;
#[cfg(test)]
mod tests;
mod unknown;
mod walks;
mod warnings;

use checker::{Assumptions, Checked, Checker};
pub use index::{Index, Meaning, Role};
use outline::Outline;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::Program;
use crate::syntax::tree::{Binding, Tree};
use crate::value::Dims;

/// How many passes may infer the type of a param whose value is `[]`, of a recursive function or of a `var`.
const MAX_PASSES: usize = 16;

/// The program, unless it has an error or a broken statement, and all errors and warnings in the order of the text.
/// `settings` are the caller's `--set` values.
pub fn check(tree: &Tree, settings: &[Binding], budget: &Budget) -> (Option<Program>, Vec<Diagnostic>) {
    let Checked { program, diagnostics, .. } =
        Session { span: &tree.span, outlines: Outline::all(tree), settings, budget, indexes: false }.run();
    (program, diagnostics)
}

/// `check` for an editor, which also learns what each name means, whatever errors the file has.
pub fn check_and_index(tree: &Tree, budget: &Budget) -> (Option<Program>, Vec<Diagnostic>, Index) {
    let checked =
        Session { span: &tree.span, outlines: Outline::all(tree), settings: &[], budget, indexes: true }.run();
    (checked.program, checked.diagnostics, checked.index)
}

/// What all the passes over a file share.
struct Session<'a> {
    /// The whole of the main file.
    span: &'a Span,
    /// That of the file, and then those of its inner puzzles.
    outlines: Vec<Outline<'a>>,
    settings: &'a [Binding],
    budget: &'a Budget,
    /// Whether to fill in an `Index`.
    indexes: bool,
}

impl Session<'_> {
    /// Checks the puzzle as it is written. If it has mistakes, and a board or a walker may be out of sight, it is also
    /// checked as if it had them, and the reading with the fewest mistakes is reported.
    fn run(&self) -> Checked {
        let (file, mut best) = (&self.outlines[0], self.attempt(None));
        for dims in [Dims::Two, Dims::Three] {
            if best.penalty() != (false, 0) && !best.is_cut_short() && !file.has_walker() && file.may_hide_walker() {
                best = std::cmp::min_by_key(best, self.attempt(Some(dims)), Checked::penalty);
            }
        }
        best
    }

    fn attempt(&self, walker: Option<Dims>) -> Checked {
        let mut assumptions = Assumptions { walker, ..Assumptions::default() };
        for round in 1.. {
            assumptions.is_final = round == MAX_PASSES;
            let checked = Checker::new(self, &assumptions).run();
            if checked.learnt.is_empty() || checked.is_cut_short() {
                return checked;
            }
            assumptions.inferred.extend(checked.learnt);
        }
        unreachable!("the final pass learns nothing")
    }
}
