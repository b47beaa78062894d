//! The files that the editor has open. What it holds for a file counts, even where that is not saved.

use std::collections::HashMap;
use std::sync::Arc;

use gen_lsp_types::{PublishDiagnosticsParams, Uri};

use super::analysis::{self, Analysis};
use super::{diagnostics, place};
use crate::budget::Budget;
use crate::diagnostic::{Result, Source};
use crate::service::disk::Disk;
use crate::syntax::{Loaded, Loader};
use crate::text;

#[derive(Default)]
pub struct Workspace {
    documents: HashMap<Uri, Document>,
}

struct Document {
    name: String,
    version: i32,
    text: String,
    /// None when the text, or a file that it uses, may have changed.
    analysis: Option<Analysis>,
}

impl Workspace {
    pub fn set(&mut self, uri: Uri, version: i32, text: String) {
        // A byte order mark takes up a column in the editor, so a blank stands in for it.
        let text = text.strip_prefix('\u{feff}').map(|rest| format!(" {rest}")).unwrap_or(text);
        self.documents.insert(uri.clone(), Document { name: place::name(&uri), version, text, analysis: None });
        self.touch();
    }

    pub fn close(&mut self, uri: &Uri) {
        self.documents.remove(uri);
        self.touch();
    }

    /// Forgets whatever rests on another file.
    pub fn touch(&mut self) {
        for document in self.documents.values_mut() {
            document.analysis.take_if(|analysis| analysis.uses_files());
        }
    }

    pub fn analysis(&self, uri: &Uri) -> Option<&Analysis> {
        self.documents.get(uri)?.analysis.as_ref()
    }

    /// Checks each file that needs it.
    pub fn refresh(&mut self) -> Vec<PublishDiagnosticsParams> {
        let stale = self.documents.iter().filter(|(_, document)| document.analysis.is_none());
        let fresh: Vec<_> = stale.map(|(uri, document)| (uri.clone(), self.analyse(document))).collect();
        let reports = fresh.into_iter().filter_map(|(uri, analysis)| {
            let document = self.documents.get_mut(&uri)?;
            let diagnostics = diagnostics::all(document.analysis.insert(analysis), &uri);
            Some(PublishDiagnosticsParams { uri, version: Some(document.version), diagnostics })
        });
        reports.collect()
    }

    fn analyse(&self, document: &Document) -> Analysis {
        let budget = Budget::new(Some(analysis::PATIENCE), None);
        match document.source(&budget) {
            Ok(source) => Analysis::new(source, &Buffers { workspace: self, disk: Disk { budget: &budget } }, &budget),
            Err(refusal) => Analysis::refused(Source::new(&document.name, ""), refusal),
        }
    }
}

impl Document {
    fn source(&self, budget: &Budget) -> Result<Arc<Source>> {
        Ok(Source::new(&self.name, text::decode(&self.name, self.text.as_bytes(), budget)?))
    }
}

/// Finds a used file among the open ones, or else on disk.
struct Buffers<'a> {
    workspace: &'a Workspace,
    disk: Disk<'a>,
}

impl Loader for Buffers<'_> {
    fn load(&self, from: &Source, path: &str) -> Result<Loaded> {
        let identity = |name: &str| self.identity(&Source::new(name, ""));
        let wanted = identity(&Disk::resolve(from, path).to_string_lossy());
        match self.workspace.documents.values().find(|document| identity(&document.name) == wanted) {
            Some(open) => Ok(Loaded { name: open.name.clone(), text: open.source(self.disk.budget)?.text.clone() }),
            None => self.disk.load(from, path),
        }
    }

    fn identity(&self, source: &Source) -> String {
        self.disk.identity(source)
    }
}
