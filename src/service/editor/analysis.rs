//! All that is known of one version of a file.

use std::sync::Arc;
use std::time::Duration;

use crate::budget::Budget;
use crate::check::{self, Index};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::run;
use crate::syntax::token::tokens;
use crate::syntax::tree::{Name, StatementKind};
use crate::syntax::{self, Loader};

pub struct Analysis {
    pub source: Arc<Source>,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) index: Index,
    /// The names in half-written statements, which the index knows nothing of.
    pub(super) loose_names: Vec<Name>,
}

impl Analysis {
    /// How long one check should keep an editor waiting.
    pub const TIME_LIMIT: Duration = Duration::from_secs(5);

    /// Checks a text as `puzzle check` would. It must run on the large stack of `host::stack`.
    pub fn new(source: Arc<Source>, loader: &dyn Loader, budget: &Budget) -> Self {
        let (tree, mut diagnostics) = syntax::parse(&source, loader, budget);
        let (program, found, index) = check::check_and_index(&tree, budget);
        if !diagnostics.iter().any(Diagnostic::is_limit) {
            diagnostics.extend(found);
        }
        if let Some(program) = program.filter(|_| !diagnostics.iter().any(Diagnostic::is_error)) {
            diagnostics.extend(run::prepare(&program, budget));
        }
        let loose_names = tree.statements.into_iter().flat_map(|statement| match statement.kind {
            StatementKind::Broken { names, .. } => names,
            _ => Vec::new(),
        });
        Self { source, diagnostics, index, loose_names: loose_names.collect() }
    }

    /// For a file that is not text, or is too large.
    pub fn refused(source: Arc<Source>, refusal: Diagnostic) -> Self {
        Self { source, diagnostics: vec![refusal], index: Index::default(), loose_names: Vec::new() }
    }

    /// Whether a span is in this file, and not in one that it uses. Each use of a rule has its own copy of the file.
    pub fn holds(&self, span: &Span) -> bool {
        span.source.name == self.source.name
    }

    /// Whether a change to another file may change this analysis.
    pub fn uses_files(&self) -> bool {
        tokens(&self.source.text).any(|token| token.is("use"))
    }
}
