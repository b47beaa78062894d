//! From a file to a checked program. It must run on the large stack of [`with_stack`].

use std::fs::{self, File};
use std::hint::black_box;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Source, nearest};
use crate::program::Program;
use crate::run::STACK_SIZE;
use crate::syntax::{self, Loaded, Loader};
use crate::{check, text};

/// Does `work` on this thread, but on a stack that the deepest puzzle within the limits cannot overflow.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    // Under a tight limit on address space, as some judges set, a smaller stack still holds any ordinary puzzle.
    let can_spare = |size: &usize| black_box(&mut Vec::<u8>::new()).try_reserve_exact(2 * size).is_ok();
    let size = [STACK_SIZE, STACK_SIZE / 4].into_iter().find(can_spare).unwrap_or(STACK_SIZE / 32);
    stacker::grow(size, work)
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| {
        let unreadable = text::unreadable(&path.to_string_lossy(), &error);
        match lookalike(path).filter(|_| error.kind() == io::ErrorKind::NotFound) {
            Some(near) => unreadable.with_note(format!("there is a file `{}`", near.display())),
            None => unreadable,
        }
    })
}

/// A file in the same folder whose name is this one's but for a slip, or for an extension that was left off.
fn lookalike(path: &Path) -> Option<PathBuf> {
    /// A larger folder is not searched to its end.
    const MAX_ENTRIES: usize = 2_000;
    let (name, entries) = (path.file_name()?.to_str()?, fs::read_dir(path.with_file_name(".")).ok()?);
    let names = entries.take(MAX_ENTRIES).filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let mut names: Vec<String> = names.collect();
    names.sort();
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

/// The program, if there is no error, and all that there is to say about it, in the order of the text. Each setting is
/// a `NAME=VALUE`.
pub fn load(source: &Arc<Source>, settings: &[Arc<Source>], budget: &Budget) -> (Option<Program>, Vec<Diagnostic>) {
    let (tree, mut diagnostics) = syntax::parse(source, &Files { budget }, budget);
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

/// Finds used files on disk, taking the name of a source as its path.
pub struct Files<'a> {
    pub budget: &'a Budget,
}

impl Files<'_> {
    /// The file that a `use` in `from` names.
    pub fn resolve(from: &Source, path: &str) -> PathBuf {
        Path::new(&from.name).parent().unwrap_or(Path::new("")).join(path)
    }
}

impl Loader for Files<'_> {
    fn load(&self, from: &Source, path: &str) -> Result<Loaded> {
        let path = Self::resolve(from, path);
        let name = path.to_string_lossy().into_owned();
        // Merely opening a pipe or a device can wait for ever.
        if fs::metadata(&path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()) {
            return Err(Diagnostic::new(Code::UnreadableFile, format!("`{name}` is not an ordinary file"))
                .with_help("`use` takes the path of a `.puzzle` file"));
        }
        let file = open(&path).map_err(|error| {
            error.with_help("check the spelling; the path is taken from the folder of the file that has the `use`")
        })?;
        Ok(Loaded { text: text::decode(&name, file, self.budget)?, name })
    }

    fn identity(&self, source: &Source) -> String {
        fs::canonicalize(&source.name).map_or_else(|_| source.name.clone(), |path| path.to_string_lossy().into_owned())
    }
}
