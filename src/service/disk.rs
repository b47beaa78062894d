//! Puzzles and inputs on disk.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Source, nearest};
use crate::host::files;
use crate::syntax::{Loaded, Loader};
use crate::text;

pub fn open(path: &Path) -> Result<impl Read + use<>> {
    files::open(path).map_err(|error| {
        let unreadable = text::unreadable(&path.to_string_lossy(), &error);
        match lookalike(path).filter(|_| error.kind() == io::ErrorKind::NotFound) {
            Some(near) => unreadable.with_note(format!("there is a file `{}`", near.display())),
            None => unreadable,
        }
    })
}

/// A file in the same folder whose name is this one's but for a typo, or for an extension that was left off.
fn lookalike(path: &Path) -> Option<PathBuf> {
    /// A larger folder is not searched to its end.
    const MAX_ENTRIES: usize = 2_000;
    let (name, names) = (path.file_name()?.to_str()?, files::names_beside(path, MAX_ENTRIES));
    let names = || names.iter().map(String::as_str);
    let same_kind = names().filter(|other| Path::new(other).extension() == path.extension());
    let longer = names().find(|other| Path::new(other).file_stem() == Some(name.as_ref()) && *other != name);
    Some(path.with_file_name(longer.or_else(|| nearest(name, same_kind))?))
}

pub fn read_source(path: &Path, budget: &Budget) -> Result<Arc<Source>> {
    let name = path.to_string_lossy();
    let text = text::decode(&name, open(path)?, budget)?;
    Ok(Source::new(name, text))
}

/// Finds used files on disk, taking the name of a source as its path.
pub struct Disk<'a> {
    pub budget: &'a Budget,
}

impl Disk<'_> {
    /// The file that a `use` in `from` names.
    pub fn resolve(from: &Source, path: &str) -> PathBuf {
        Path::new(&from.name).parent().unwrap_or(Path::new("")).join(path)
    }
}

impl Loader for Disk<'_> {
    fn load(&self, from: &Source, path: &str) -> Result<Loaded> {
        let path = Self::resolve(from, path);
        let name = path.to_string_lossy().into_owned();
        if files::is_special(&path) {
            return Err(Diagnostic::new(Code::UnreadableFile, format!("`{name}` is not an ordinary file"))
                .with_help("`use` takes the path of a `.puzzle` file"));
        }
        let file = open(&path).map_err(|error| {
            error.with_help("check the spelling; the path is taken from the folder of the file that has the `use`")
        })?;
        Ok(Loaded { text: text::decode(&name, file, self.budget)?, name })
    }

    fn identity(&self, source: &Source) -> String {
        files::canonical(source.name.as_ref())
            .map_or_else(|| source.name.clone(), |path| path.to_string_lossy().into_owned())
    }
}
