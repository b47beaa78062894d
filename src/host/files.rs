//! The file system, for reading only.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Whether this is a pipe or a device, which may block when it is opened.
pub fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// The path without links or dots, if the file exists.
pub fn canonical(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok()
}

/// The names in the folder of `path`, sorted. Of a larger folder, only `max` are read.
pub fn names_beside(path: &Path, max: usize) -> Vec<String> {
    let entries = fs::read_dir(path.with_file_name(".")).into_iter().flatten().take(max);
    let mut names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    names
}
