//! The files of a test run, always in the order of their names.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::service::disk::open;
use crate::text::{Feed, read_all, unreadable};

/// The path itself or, if it is a folder, the puzzles at any depth in it.
pub fn puzzles(path: &Path) -> Vec<Result<PathBuf>> {
    if path.is_dir() { files_within(path, "puzzle") } else { vec![Ok(path.to_owned())] }
}

/// Each `X.in` at any depth in a folder, with its `X.ans` or else where its `X.out` should be.
pub fn cases(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let with_output = |input: PathBuf| {
        let output = ["ans", "ANS", "out", "OUT"].into_iter().map(|it| input.with_extension(it)).find(|it| it.exists());
        let output = output.unwrap_or_else(|| input.with_extension("out"));
        (input, output)
    };
    files_within(folder, "in").into_iter().map(|input| input.map(with_output)).collect()
}

/// A link to a folder is not followed, since it may lead in a circle. Nor is the folder of a Kattis package whose
/// inputs are invalid on purpose.
fn files_within(folder: &Path, extension: &str) -> Vec<Result<PathBuf>> {
    let is_invalid =
        |entry: &Path| extension == "in" && (entry.ends_with("invalid_input") || entry.ends_with("invalid_inputs"));
    let found = |entry: PathBuf| match entry.is_dir() {
        true if !entry.is_symlink() && !is_invalid(&entry) => files_within(&entry, extension),
        false if has_extension(&entry, extension) => vec![Ok(entry)],
        _ => Vec::new(),
    };
    entries(folder).map_or_else(|error| vec![Err(error)], |entries| entries.into_iter().flat_map(found).collect())
}

/// The text of an `X.out`, however it was saved.
pub fn expected(path: &Path, budget: &Budget) -> Result<String> {
    let file = open(path).map_err(|error| error.with_help("each X.in needs an X.out or an X.ans beside it"))?;
    let text = read_all([Feed { name: &path.to_string_lossy(), stream: Box::new(file) }], budget)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// What a folder holds, less what is hidden. `2.in` comes before `10.in`.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let names = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    let mut names: Vec<_> = names.map_err(|error: io::Error| unreadable(&folder.to_string_lossy(), &error))?;
    names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
    names.sort_by_cached_key(|name| {
        let runs = name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| (run.len(), run.to_vec())).collect::<Vec<_>>()
    });
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}
