//! The files that the editor has open. What it holds for a file counts, even where that is not saved.

use std::collections::HashMap;
use std::sync::Arc;

use gen_lsp_types::{TextEdit, Uri};

use super::place;
use crate::budget::Budget;
use crate::diagnostic::{Result, Source};
use crate::service::disk::Disk;
use crate::service::editor::{self, Analysis};
use crate::service::{Loaded, Loader};
use crate::text;

#[derive(Default)]
pub struct Workspace {
    buffers: HashMap<Uri, Buffer>,
}

struct Buffer {
    name: String,
    version: i32,
    text: String,
    /// None when the text, or a file that it uses, may have changed.
    analysis: Option<Analysis>,
}

impl Workspace {
    pub fn set(&mut self, uri: Uri, version: i32, text: String) {
        self.buffers.insert(uri.clone(), Buffer { name: place::name(&uri), version, text, analysis: None });
        self.touch();
    }

    pub fn close(&mut self, uri: &Uri) {
        self.buffers.remove(uri);
        self.touch();
    }

    /// Forgets whatever rests on another file.
    pub fn touch(&mut self) {
        for buffer in self.buffers.values_mut() {
            buffer.analysis.take_if(|analysis| analysis.uses_files());
        }
    }

    pub fn analysis(&self, uri: &Uri) -> Option<&Analysis> {
        self.buffers.get(uri)?.analysis.as_ref()
    }

    /// Checks each file that needs it, and gives those files with their versions.
    pub fn refresh(&mut self) -> Vec<(Uri, i32)> {
        let stale = self.buffers.iter().filter(|(_, buffer)| buffer.analysis.is_none());
        let fresh: Vec<_> = stale.map(|(uri, buffer)| (uri.clone(), self.analyse(buffer))).collect();
        let checked = fresh.into_iter().filter_map(|(uri, analysis)| {
            let buffer = self.buffers.get_mut(&uri)?;
            buffer.analysis = Some(analysis);
            Some((uri, buffer.version))
        });
        checked.collect()
    }

    /// One edit of the whole text, or none if it is formatted already. A broken text has no result.
    pub fn format(&self, uri: &Uri) -> Option<Vec<TextEdit>> {
        let Buffer { name, text, .. } = self.buffers.get(uri)?;
        let formatted = editor::format(name, text, &Budget::new(Some(Analysis::TIME_LIMIT), None)).ok()?;
        let whole = text.replace("\r\n", "\n").replace('\r', "\n");
        let edit = (formatted != *text).then(|| TextEdit::new(place::range(&whole, &(0..whole.len())), formatted));
        Some(Vec::from_iter(edit))
    }

    /// Runs one check, with a loader that sees the unsaved texts.
    pub fn with_loader<T>(&self, check: impl FnOnce(&dyn Loader, &Budget) -> T) -> T {
        let budget = Budget::new(Some(Analysis::TIME_LIMIT), None);
        check(&Overlay { workspace: self, disk: Disk { budget: &budget } }, &budget)
    }

    fn analyse(&self, buffer: &Buffer) -> Analysis {
        self.with_loader(|loader, budget| match buffer.source(budget) {
            Ok(source) => Analysis::new(source, loader, budget),
            Err(refusal) => Analysis::refused(Source::new(&buffer.name, ""), refusal),
        })
    }
}

impl Buffer {
    fn source(&self, budget: &Budget) -> Result<Arc<Source>> {
        // A byte order mark takes up a column in the editor, so a blank stands in for it.
        let unmarked = self.text.strip_prefix('\u{feff}').map(|rest| format!(" {rest}"));
        Ok(Source::new(
            &self.name,
            text::decode(&self.name, unmarked.as_ref().unwrap_or(&self.text).as_bytes(), budget)?,
        ))
    }
}

/// Finds a used file among the open ones, or else on disk.
struct Overlay<'a> {
    workspace: &'a Workspace,
    disk: Disk<'a>,
}

impl Loader for Overlay<'_> {
    fn load(&self, from: &Source, path: &str) -> Result<Loaded> {
        let identity = |name: &str| self.identity(&Source::new(name, ""));
        let wanted = identity(&Disk::resolve(from, path).to_string_lossy());
        match self.workspace.buffers.values().find(|buffer| identity(&buffer.name) == wanted) {
            Some(open) => Ok(Loaded { name: open.name.clone(), text: open.source(self.disk.budget)?.text.clone() }),
            None => self.disk.load(from, path),
        }
    }

    fn identity(&self, source: &Source) -> String {
        self.disk.identity(source)
    }
}
