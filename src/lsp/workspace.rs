//! The files that the editor has open. What it holds for a file counts, even where that is not saved.

use std::sync::Arc;

use serde_json::Value;

use super::place;
use crate::budget::Budget;
use crate::diagnostic::{Result, Source};
use crate::service::disk::Disk;
use crate::service::editor::{self, Analysis};
use crate::service::{Loaded, Loader};
use crate::text;

#[derive(Default)]
pub struct Workspace {
    buffers: Vec<Buffer>,
}

struct Buffer {
    uri: String,
    name: String,
    version: i64,
    text: String,
    /// None when the text, or a file that it uses, may have changed.
    analysis: Option<Analysis>,
}

impl Workspace {
    pub fn set(&mut self, uri: &str, version: i64, text: &str) {
        self.close(uri);
        let name = place::name(uri);
        self.buffers.push(Buffer { uri: uri.to_owned(), name, version, text: text.to_owned(), analysis: None });
    }

    pub fn close(&mut self, uri: &str) {
        self.buffers.retain(|buffer| buffer.uri != uri);
        self.touch();
    }

    /// Forgets whatever rests on another file.
    pub fn touch(&mut self) {
        for buffer in &mut self.buffers {
            buffer.analysis.take_if(|analysis| analysis.uses_files());
        }
    }

    pub fn analysis(&self, uri: &str) -> Option<&Analysis> {
        self.buffer(uri)?.analysis.as_ref()
    }

    /// Checks one file that needs it, the last edited first, and gives its URI and its version.
    pub fn check_next(&mut self) -> Option<(String, i64)> {
        let index = self.buffers.iter().rposition(|buffer| buffer.analysis.is_none())?;
        self.buffers[index].analysis = Some(self.analyse(&self.buffers[index]));
        Some((self.buffers[index].uri.clone(), self.buffers[index].version))
    }

    /// One edit of the whole text, or none if it is formatted already. A broken text has no result.
    pub fn format(&self, uri: &str) -> Option<Value> {
        let Buffer { name, text, .. } = self.buffer(uri)?;
        let formatted = editor::format(name, text, &Budget::new(Some(Analysis::TIME_LIMIT), None)).ok()?;
        let whole = text.replace("\r\n", "\n").replace('\r', "\n");
        Some(Value::from_iter((formatted != *text).then(|| place::edit(&whole, &(0..whole.len()), &formatted))))
    }

    /// Runs one check, with a loader that sees the unsaved texts.
    pub fn with_loader<T>(&self, check: impl FnOnce(&dyn Loader, &Budget) -> T) -> T {
        let budget = Budget::new(Some(Analysis::TIME_LIMIT), None);
        check(&Overlay { workspace: self, disk: Disk { budget: &budget } }, &budget)
    }

    fn buffer(&self, uri: &str) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.uri == uri)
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
        match self.workspace.buffers.iter().find(|buffer| identity(&buffer.name) == wanted) {
            Some(open) => Ok(Loaded { name: open.name.clone(), text: open.source(self.disk.budget)?.text.clone() }),
            None => self.disk.load(from, path),
        }
    }

    fn identity(&self, source: &Source) -> String {
        self.disk.identity(source)
    }
}
