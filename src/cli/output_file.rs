//! A file that a picture or an input is to be written to. It is checked before the search, so that no work is lost to a
//! refusal.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Result};

pub struct OutputFile {
    path: PathBuf,
    may_replace: bool,
}

impl OutputFile {
    /// `read` are the files that the run reads, which nothing replaces.
    pub fn new(path: &Path, is_forced: bool, read: &[&Path]) -> Result<Self> {
        let refusal = |why: &str, help: &str| Err(unwritable(path, why).with_help(help));
        let is_puzzle = || resolved(path).is_some_and(|path| path.extension().is_some_and(|end| end == "puzzle"));
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => refusal("it is a folder", "name a file"),
            // A pipe or a device has nothing to lose.
            Ok(existing) if !existing.is_file() => Ok(Self { path: path.to_owned(), may_replace: true }),
            Ok(_) if is_puzzle() || read.iter().any(|read| is_same_file(path, read)) => {
                refusal("it is a puzzle, or the input of this one", "name another file")
            }
            Ok(_) if !is_forced => refusal("it exists", "name another file, or replace this one with `--force`"),
            Err(_) if resolved(path).is_none() => refusal("its folder does not exist", "make the folder first"),
            _ => Ok(Self { path: path.to_owned(), may_replace: is_forced }),
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        resolved(&self.path).is_some_and(|own| resolved(&other.path) == Some(own))
            || is_same_file(&self.path, &other.path)
    }

    pub fn write(&self, contents: &str) -> Result<()> {
        let file = if self.may_replace { File::create(&self.path) } else { File::create_new(&self.path) };
        file.and_then(|mut file| file.write_all(contents.as_bytes())).map_err(|error: io::Error| {
            unwritable(&self.path, &error.to_string())
                .with_help("check that the folder may be written to, and has room")
        })
    }
}

pub fn unwritable(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::new(Code::UnwritableFile, format!("cannot write `{}`: {why}", path.display()))
}

/// The path without links or dots, even of a file that is yet to be made; `None` if its folder is missing.
fn resolved(path: &Path) -> Option<PathBuf> {
    let in_folder = || {
        let folder = fs::canonicalize(Path::new(".").join(path.parent()?)).ok().filter(|folder| folder.is_dir())?;
        Some(folder.join(path.file_name()?))
    };
    fs::canonicalize(path).ok().or_else(in_folder)
}

#[cfg(unix)]
fn is_same_file(a: &Path, b: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    let identity = |path| fs::metadata(path).map(|file| (file.dev(), file.ino())).ok();
    identity(a).is_some_and(|a| identity(b) == Some(a))
}

#[cfg(not(unix))]
fn is_same_file(a: &Path, b: &Path) -> bool {
    resolved(a).is_some_and(|a| resolved(b) == Some(a))
}
