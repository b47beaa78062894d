//! `puzzle fmt`: formats puzzles in place, and keeps each file's line ends and byte order mark.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::{Console, Status};
use super::output_file::unwritable;
use super::test::files::puzzles;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::service::{disk, editor};
use crate::text::{self, MAX_PUZZLE_BYTES};

const EXAMPLES: &str = "\
Examples:
  puzzle fmt maze.puzzle
  puzzle fmt --check puzzles";

/// Set the indentation and spacing of puzzles
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Fmt {
    /// Puzzles, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing: name the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

impl Fmt {
    pub fn execute(self, console: &Console) -> Result<()> {
        for file in self.paths.iter().flat_map(|path| puzzles(path)) {
            if let Err(error) = file.and_then(|file| self.format(&file, console)) {
                console.diagnostic(&error);
            }
        }
        Ok(())
    }

    fn format(&self, path: &Path, console: &Console) -> Result<()> {
        let (name, budget) = (path.to_string_lossy(), Budget::default());
        let saved = read(path)?;
        match editor::format(&name, &saved, &budget) {
            Err(mistakes) => console.diagnostics(&mistakes),
            Ok(formatted) if formatted == saved => {}
            Ok(_) if self.check => {
                console.result(&name);
                console.raise(Status::Failed);
            }
            Ok(formatted) => fs::write(path, formatted).map_err(|error| {
                unwritable(path, &error.to_string()).with_help("check that the file may be written to")
            })?,
        }
        Ok(())
    }
}

/// A file in another encoding is refused, since writing it back would change what it says.
fn read(path: &Path) -> Result<String> {
    let name = path.to_string_lossy();
    // More than this is too large whatever its line ends are, which decoding reports.
    io::read_to_string(disk::open(path)?.take(2 * MAX_PUZZLE_BYTES as u64 + 64)).map_err(|error| match error.kind() {
        io::ErrorKind::InvalidData => {
            Diagnostic::new(Code::NotText, format!("`{name}` is not in UTF-8, so it is left as it is"))
                .with_help("save it as UTF-8")
        }
        _ => text::unreadable(&name, &error),
    })
}
