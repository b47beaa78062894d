//! The reference meaning of the language: expressions and rules, evaluated on plain values. The faster spaces are
//! tested against it, and it words their errors.

mod assignment;
mod block;
mod call;
mod collections;
mod convert;
mod domain;
mod draw;
mod expr;
mod frame;
mod header;
mod landing;
mod lints;
mod loops;
mod memo;
mod moves;
mod observer;
mod operators;
mod repeat;
mod rules;
mod scalars;
mod scope;
mod standard;
mod starts;

pub use domain::Domain;
pub use draw::Drawn;
pub use frame::{Frame, State};
pub use header::HeaderCache;
pub use lints::lints;
pub use moves::Move;
pub use observer::{Attempt, Cancellation, Cause, Observer};
pub use operators::arithmetic;
pub use rules::Rules;
pub use scope::{Scope, Solver};
pub use starts::Starts;

use crate::diagnostic::{Diagnostic, Span};

/// Gives its place to an error that has none yet. A limit is no fault of any expression, and stays as it is.
fn placed(error: Diagnostic, span: &Span) -> Diagnostic {
    if error.is_limit() || !error.places().is_empty() { error } else { error.at(span, "while evaluating this") }
}
