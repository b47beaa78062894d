//! The limits on what a puzzle comes to once its definitions, hooks and actions are written out.

use super::checker::Checker;
use super::hoist::Extent;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::limits::{MAX_TYPE_SIZE, passed, type_too_large};
use crate::value::Type;

/// The operations of one expression, with each function that it calls written out.
const MAX_SIZE: usize = 4_000_000;
/// How deep evaluating an expression may go, through all that it depends on.
const MAX_HEIGHT: usize = 12_000;
/// The levels that a search counts for, since it takes far more of the stack than an operator.
pub const SEARCH_HEIGHT: usize = 50;
/// The expressions that one pass may check, with a function counted once for each list of types, and a hook or an
/// action wherever it runs.
const MAX_CHECKED: usize = 1_500_000;
const POLL_INTERVAL: usize = 1 << 10;

impl Checker<'_> {
    /// Refuses an expression whose extent is too great.
    pub fn limit(&mut self, extent: Extent, span: &Span) {
        if extent.height > MAX_HEIGHT {
            self.stop(too_deep(span));
        } else if extent.size > MAX_SIZE {
            self.stop(too_large(span));
        }
    }

    /// Checks steps that lie some levels deeper than those around them.
    pub fn nested<T>(&mut self, levels: usize, check: impl FnOnce(&mut Self) -> T) -> T {
        self.extents.depth += levels;
        self.frame.nesting += levels;
        let checked = check(self);
        self.extents.depth -= levels;
        self.frame.nesting -= levels;
        checked
    }

    /// Counts one more expression checked. It fails once the checker should go no further.
    pub fn may_check(&mut self, span: &Span) -> bool {
        self.extents.checked += 1;
        if self.extents.depth > MAX_HEIGHT {
            self.stop(too_deep(span));
        } else if self.extents.checked > MAX_CHECKED {
            self.stop(too_large(span));
        } else if self.extents.checked.is_multiple_of(POLL_INTERVAL)
            && let Err(limit) = self.session.budget.poll()
        {
            self.stop(limit);
        }
        !self.is_stopped
    }

    /// The type, unless it has grown past all use.
    pub fn bounded(&mut self, ty: Type, span: &Span) -> Type {
        if type_size(&ty) <= MAX_TYPE_SIZE {
            return ty;
        }
        self.stop(type_too_large(span));
        Type::Unknown
    }
}

fn type_size(ty: &Type) -> usize {
    match ty {
        Type::List(item) | Type::Set(item) | Type::Grid(_, item) => 1 + type_size(item),
        Type::Table(key, value) => 1 + type_size(key) + type_size(value),
        Type::Record(fields) => 1 + fields.iter().map(|(_, field)| type_size(field)).sum::<usize>(),
        _ => 0,
    }
}

fn too_deep(span: &Span) -> Diagnostic {
    let message = format!("this goes more than {MAX_HEIGHT} levels deep, through the definitions it uses");
    let help = "replace the long chain of definitions by a list, or by `moves` and a search";
    passed(Code::TooDeep, message, &span.first_line(), help)
}

fn too_large(span: &Span) -> Diagnostic {
    let message = "this is too large once the definitions that it uses are written out".into();
    let help = "use each such definition once, as in `2 * f(x)` for `f(x) + f(x)`";
    passed(Code::TooLarge, message, &span.first_line(), help)
        .with_note("a function, an action, a hook or a `let` that reads the state counts again at each use")
}
