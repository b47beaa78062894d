//! The sources of an input: files, standard input, or an example.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::watchdog::Watched;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::service::disk::open;
use crate::service::{Example, Feed};
use crate::text::read_all;

/// Where the cases come from: one or more sources, each with its name.
pub struct Inputs<'a>(Vec<(String, InputSource<'a>)>);

enum InputSource<'a> {
    Standard,
    File(PathBuf),
    Example(&'a Example),
    /// The text of a stream that cannot be read twice.
    Held(Vec<u8>),
}

impl<'a> Inputs<'a> {
    /// A file, or standard input for `-`.
    pub fn path(path: &Path) -> Self {
        Self::paths(&[path.to_owned()])
    }

    pub fn paths(paths: &[PathBuf]) -> Self {
        let named = |path: &PathBuf| match path.to_string_lossy() {
            name if name == "-" => ("standard input".to_owned(), InputSource::Standard),
            name => (name.into_owned(), InputSource::File(path.clone())),
        };
        Self(paths.iter().map(named).collect())
    }

    pub fn example(example: &'a Example) -> Self {
        Self(vec![(format!("the example on line {} (its input)", example.span.line()), InputSource::Example(example))])
    }

    pub fn as_example(&self) -> Option<&'a Example> {
        if let [(_, InputSource::Example(example))] = self.0[..] { Some(example) } else { None }
    }

    pub fn open(&self) -> Result<Vec<Feed<'_>>> {
        self.0.iter().map(|(name, source)| source.open(name)).collect()
    }

    /// Lets another process read it all, any number of times: an ordinary file by its real path, and one stream, such
    /// as a pipe, from memory.
    pub fn hold(&mut self, budget: &Budget) -> Result<()> {
        let mut has_stream = false;
        for (name, source) in &mut self.0 {
            *source = match &*source {
                InputSource::Example(_) => continue,
                InputSource::File(path)
                    if let Some(real) = fs::canonicalize(path).ok().filter(|real| real.is_file()) =>
                {
                    InputSource::File(real)
                }
                _ => {
                    let feed = source.open(name)?;
                    if std::mem::replace(&mut has_stream, true) {
                        return Err(Diagnostic::new(Code::BadCall, "only one of the inputs can be a pipe")
                            .with_help(format!("save `{name}` in a file")));
                    }
                    InputSource::Held(read_all([feed], budget)?)
                }
            };
        }
        Ok(())
    }

    /// What names the sources to that process, whose standard input must be what is [`held`](Self::held).
    pub fn arguments(&self) -> impl Iterator<Item = OsString> {
        self.0.iter().filter_map(|(_, source)| match source {
            InputSource::File(path) => Some(path.into()),
            InputSource::Held(_) => Some("-".into()),
            InputSource::Standard | InputSource::Example(_) => None,
        })
    }

    /// What [`hold`](Self::hold) has kept in memory.
    pub fn held(&self) -> &[u8] {
        let held =
            self.0.iter().find_map(|(_, source)| if let InputSource::Held(text) = source { Some(text) } else { None });
        held.map_or(&[], Vec::as_slice)
    }
}

impl InputSource<'_> {
    fn open<'f>(&'f self, name: &'f str) -> Result<Feed<'f>> {
        let stream: Box<dyn io::Read> = match self {
            Self::Standard => Box::new(Watched(io::stdin())),
            Self::File(path) => Box::new(Watched(open(path)?)),
            Self::Example(example) => Box::new(example.input.as_deref().unwrap_or_default().as_bytes()),
            Self::Held(text) => Box::new(&text[..]),
        };
        Ok(Feed { name, stream })
    }
}
