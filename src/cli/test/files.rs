//! The files of a test run, always in the order of their names.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::service::disk::open;
use crate::text::{Feed, read_all, unreadable};

/// The path itself or, if it is a folder, the puzzles at any depth in it. A link to a folder is not followed, since it
/// may lead in a circle.
pub fn puzzles(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let is_wanted = |entry: &PathBuf| if entry.is_dir() { !entry.is_symlink() } else { has_extension(entry, "puzzle") };
    match entries(path) {
        Ok(entries) => entries.into_iter().filter(is_wanted).flat_map(|entry| puzzles(&entry)).collect(),
        Err(error) => vec![Err(error)],
    }
}

/// Each `X.in` of a folder, with where its `X.out` should be.
pub fn cases(folder: &Path) -> Result<Vec<(PathBuf, PathBuf)>> {
    let entries = entries(folder)?;
    let output = |input: &PathBuf| {
        let capitals = input.with_extension("OUT");
        if entries.contains(&capitals) { capitals } else { input.with_extension("out") }
    };
    Ok(entries.iter().filter(|entry| has_extension(entry, "in")).map(|input| (input.clone(), output(input))).collect())
}

/// The text of an `X.out`, however it was saved.
pub fn expected(path: &Path, budget: &Budget) -> Result<String> {
    let file = open(path).map_err(|error| error.with_help("each X.in needs an X.out beside it"))?;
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
