//! Names and types: a tree to a typed `Program`. It works out no value.
//!
//! A definition is checked when it is first needed, and a function once for each list of argument types. An expression
//! with a mistake in it gets the type `Unknown`, which fits anywhere, so that one mistake is reported once.

mod advice;
mod block;
mod board;
mod call;
mod checker;
mod clauses;
mod comparison;
mod convert;
mod definition;
mod demand;
mod expr;
mod find;
mod frame;
mod index;
mod input;
mod names;
mod needs;
mod operators;
mod outline;
mod overrides;
mod parts;
mod place;
pub mod prelude;
mod rules;
mod seal;
mod state;
mod strategy;
mod unknown;

use checker::{Assumptions, Checked, Checker};
pub use index::{Index, Meaning, Mention, Role, Visible};
use outline::Outline;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::program::Program;
use crate::syntax::tree::{Binding, Tree};
use crate::value::Dims;

/// How many times the overrides of a param whose value is `[]` may sharpen its type.
const MAX_SHARPENINGS: usize = 8;

/// The program, unless it has an error or a broken statement, and all errors and warnings in the order of the text.
/// `settings` are the caller's `--set` values.
pub fn check(tree: &Tree, settings: &[Binding], budget: &Budget) -> (Option<Program>, Vec<Diagnostic>) {
    let Checked { program, diagnostics, .. } =
        Job { outline: Outline::new(tree), settings, budget, indexes: false }.run();
    (program, diagnostics)
}

/// `check` for an editor, which also learns what each name means, whatever errors the file has.
pub fn check_and_index(tree: &Tree, budget: &Budget) -> (Option<Program>, Vec<Diagnostic>, Index) {
    let checked = Job { outline: Outline::new(tree), settings: &[], budget, indexes: true }.run();
    (checked.program, checked.diagnostics, checked.index)
}

struct Job<'a> {
    outline: Outline<'a>,
    settings: &'a [Binding],
    budget: &'a Budget,
    /// Whether to fill in an `Index`.
    indexes: bool,
}

impl Job<'_> {
    /// Checks the puzzle as it is written. If it has mistakes, they may all come of one absent statement, so it is
    /// checked again as if it had a board and a walker, and the reading with the fewest mistakes is reported.
    fn run(&self) -> Checked {
        let mut best = self.attempt(None);
        let lacks_board = best.diagnostics.iter().find(|mistake| mistake.kind() == Code::NoBoard).cloned();
        let is_excused = self.outline.may_hide_walker();
        if best.errors() == 0 || self.outline.has_walker() || !is_excused && lacks_board.is_none() {
            return best;
        }
        for dims in [Dims::Two, Dims::Three] {
            let mut other = self.attempt(Some(dims));
            // Where the board is there, the assumption brings to light the statement that is really missing.
            let is_explained = self.outline.has_board() && other.errors() > 0;
            if !is_excused && !is_explained {
                other.diagnostics.splice(..0, lacks_board.clone());
                other.program = None;
            }
            if other.errors() < best.errors() || is_explained && dims == Dims::Two {
                best = other;
            }
        }
        best
    }

    fn attempt(&self, walker: Option<Dims>) -> Checked {
        let mut assumptions = Assumptions { walker, ..Assumptions::default() };
        for round in 1.. {
            assumptions.is_final = round == MAX_SHARPENINGS;
            let checked = Checker::new(self, &assumptions).run();
            if checked.sharpened.is_empty() {
                return checked;
            }
            assumptions.param_types.extend(checked.sharpened);
        }
        unreachable!("the final round sharpens nothing")
    }
}
