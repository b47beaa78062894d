//! From a text to a checked program. It must run on the large stack of `host::stack`.

use std::sync::Arc;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Source};
use crate::program::Program;
use crate::syntax::{self, Loader};
use crate::{check, run};

/// The program, if there is no error, and all that there is to say about it, in the order of the text.
pub type Loading = (Option<Program>, Vec<Diagnostic>);

/// Parses and checks a puzzle and the files that it uses. Each setting is a `NAME=VALUE`.
pub fn load(source: &Arc<Source>, settings: &[Arc<Source>], loader: &dyn Loader, budget: &Budget) -> Loading {
    let (tree, mut diagnostics) = syntax::parse(source, loader, budget);
    if diagnostics.iter().any(Diagnostic::is_limit) {
        return (None, diagnostics);
    }
    let bindings: Vec<_> = settings
        .iter()
        .filter_map(|setting| syntax::parse_setting(setting).map_err(|mistake| diagnostics.push(mistake)).ok())
        .collect();
    let (program, found) = check::check(&tree, &bindings, budget);
    diagnostics.extend(found);
    diagnostics.sort_by_cached_key(Diagnostic::order);
    (program.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)), diagnostics)
}

/// Adds to a loading the mistakes that need values but no input. It starts no search.
pub fn check((program, mut diagnostics): Loading, budget: &Budget) -> Loading {
    diagnostics.extend(program.iter().flat_map(|program| run::prepare(program, budget)));
    (program, diagnostics)
}
