//! `puzzle new`: lists the built-in puzzles, and copies one as a start for the user's own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::Console;
use super::output_file::unwritable;
use crate::diagnostic::{Code, Diagnostic, Result, nearest};
use crate::service::library::{self, Entry};
use crate::service::render::style::{REMARK, STRONG};

const EXAMPLES: &str = "\
Examples:
  puzzle new
  puzzle new farm.puzzle --from knight-cow";

/// List the built-in puzzles and rules, or copy a puzzle to start from
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    /// The file to write; the rule files that it uses go in a folder beside it
    #[arg(requires = "from")]
    file: Option<PathBuf>,
    /// The built-in puzzle to copy, as `puzzle new` lists it
    #[arg(long, value_name = "NAME", requires = "file")]
    from: Option<String>,
}

impl New {
    pub fn execute(self, console: &Console) -> Result<()> {
        match self.file.zip(self.from) {
            Some((file, name)) => copy(find(&name)?, &file, console),
            None => {
                console.report(&listing());
                Ok(())
            }
        }
    }
}

fn listing() -> String {
    let puzzles = library::puzzles();
    let width = puzzles.iter().map(|entry| entry.name().len()).max().unwrap_or(0);
    let mut text = String::new();
    for group in puzzles.chunk_by(|a, b| a.folder() == b.folder()) {
        let heading = Some(group[0].folder()).filter(|folder| !folder.is_empty()).unwrap_or("first steps");
        text += &format!("{STRONG}{heading}{STRONG:#}\n");
        for entry in group {
            text += &format!("  {REMARK}{:width$}{REMARK:#}  {}\n", entry.name(), entry.read().0.unwrap_or_default());
        }
        text.push('\n');
    }
    text += &format!("{STRONG}standard rules{STRONG:#}, which any puzzle may `use`\n");
    let width = library::standard_rules().iter().map(|rule| rule.usage.len()).max().unwrap_or(0);
    for rule in library::standard_rules() {
        text += &format!("  {REMARK}{:width$}{REMARK:#}  {}\n", rule.usage, rule.summary());
    }
    text + "\nCopy a puzzle with `puzzle new FILE --from NAME`.\n"
}

/// The puzzle of that name, which may come with its folder and its extension.
fn find(name: &str) -> Result<Entry> {
    let (puzzles, name) = (library::puzzles(), name.trim_end_matches(".puzzle"));
    let is_named = |entry: &&Entry| entry.name() == name || entry.path().strip_suffix(".puzzle") == Some(name);
    puzzles.iter().find(is_named).copied().ok_or_else(|| {
        let names = || puzzles.iter().map(|entry| entry.name());
        let near = nearest(name, names()).or_else(|| names().find(|known| known.contains(name)));
        let guess = near.map(|near| format!("did you mean `{near}`? ")).unwrap_or_default();
        Diagnostic::new(Code::UnknownName, format!("there is no built-in puzzle called `{name}`"))
            .with_help(guess + "`puzzle new` lists them all")
    })
}

/// Writes nothing unless all can be written. A rule file that is there already, unchanged, is shared.
fn copy(entry: Entry, file: &Path, console: &Console) -> Result<()> {
    let folder = file.parent().unwrap_or(Path::new(""));
    let rules = entry.read().1.into_iter().map(|rule| (folder.join(rule.path()), rule.text().into_owned()));
    let mut files = vec![(file.to_owned(), entry.text_at_top())];
    files.extend(
        rules.filter(|(path, text)| !path.is_file() || fs::read(path).ok().as_deref() != Some(text.as_bytes())),
    );
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let (message, help) = if taken == file {
            ("exists already", "choose another name, or delete that file first")
        } else {
            ("exists already, and is not the rule file that this puzzle uses", "write the puzzle into another folder")
        };
        return Err(Diagnostic::new(Code::UnwritableFile, format!("`{}` {message}", taken.display())).with_help(help));
    }
    // The puzzle comes last, so that it is never there without its rules.
    for (path, text) in files.iter().rev() {
        create(path, text)
            .map_err(|error| unwritable(path, &error.to_string()).with_help("choose a folder that you may write to"))?;
        console.result(&format!("wrote {}", path.display()));
    }
    Ok(())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
