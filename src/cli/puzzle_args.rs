//! A puzzle and its input, as every command that solves one is given them.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;

use super::console::Console;
use super::flags::Settings;
use super::inputs::Inputs;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::service::{Example, Program};

#[derive(Args)]
pub struct PuzzleArgs {
    /// The puzzle
    file: PathBuf,
    /// Its input: one file or several in order, `-` being standard input [default: what is piped in, or else the first
    /// example]
    input: Vec<PathBuf>,
    /// Take the input and the params of the puzzle's Nth example
    #[arg(long, value_name = "N", conflicts_with = "input")]
    example: Option<NonZeroUsize>,
    #[command(flatten)]
    settings: Settings,
}

impl PuzzleArgs {
    /// Shows what there is to say about the puzzle, and gives its program if that was no error.
    pub fn load(&self, console: &Console, budget: &Budget) -> Option<Program> {
        let (program, diagnostics) = self.settings.load(&self.file, budget);
        console.diagnostics(&diagnostics);
        let is_puzzle = |path: &Path| path.extension() == Some("puzzle".as_ref());
        if program.is_none() && !is_puzzle(&self.file) && self.input.iter().any(|path| is_puzzle(path)) {
            console.note("the two files look swapped: the puzzle comes first, and then its input");
        }
        program
    }

    /// Chooses the input, with a note where the choice might surprise.
    pub fn input<'a>(&self, program: &'a Program, console: &Console) -> Result<Inputs<'a>> {
        let file = self.file.display();
        if let Some(number) = self.example {
            let example = program.examples.get(number.get() - 1).ok_or_else(|| self.no_example(number, program))?;
            return Ok(Inputs::example(example));
        }
        let dash = Path::new("-");
        match (self.input.first(), &program.input, program.examples.first()) {
            (Some(path), None, _) if path != dash => {
                console.note(&format!("`{file}` has no `input` statement, so `{}` is not read", path.display()));
            }
            (None, Some(_), Some(example)) if io::stdin().is_terminal() || is_input_null() => {
                return Ok(self.fall_back_on(example, console));
            }
            (None, Some(_), None) if io::stdin().is_terminal() => {
                let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                console.note(&format!("`{file}` has no example, so type its input, and end it with {end}"));
            }
            _ => {}
        }
        match self.input.iter().filter(|&path| path == dash).count() {
            _ if self.input.is_empty() => Ok(Inputs::path(dash)),
            0 | 1 => Ok(Inputs::paths(&self.input)),
            _ => Err(Diagnostic::new(Code::BadCall, "standard input can be read only once").with_help("write one `-`")),
        }
    }

    /// Likewise, for a command that has its own use for standard input.
    pub fn input_for_game<'a>(&self, program: &'a Program, console: &Console) -> Result<Inputs<'a>> {
        let is_named = self.example.is_some() || !self.input.is_empty() && !self.input.contains(&"-".into());
        match program.examples.first() {
            _ if is_named || program.input.is_none() => self.input(program, console),
            Some(example) if self.input.is_empty() => Ok(self.fall_back_on(example, console)),
            _ => Err(Diagnostic::new(Code::BadCall, "standard input is for the moves, so it cannot hold the input")
                .with_help("name an input file after the puzzle")),
        }
    }

    /// The puzzle's file name, without its folder and its ending.
    pub fn name(&self) -> String {
        self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The puzzle, and what may be its input.
    pub fn files(&self) -> Vec<&Path> {
        self.input.iter().map(PathBuf::as_path).chain([&*self.file, Path::new("/dev/stdin")]).collect()
    }

    /// The last arguments of another `puzzle run` of this problem.
    pub fn arguments(&self, program: &Program, input: &Inputs) -> Vec<OsString> {
        let example = input.as_example().and_then(|own| program.examples.iter().position(|e| std::ptr::eq(e, own)));
        let flags = self.settings.arguments().chain(example.map(|index| format!("--example={}", index + 1)));
        let flags = flags.chain(["--".to_owned()]).map(OsString::from);
        flags.chain([self.file.clone().into()]).chain(input.arguments()).collect()
    }

    fn fall_back_on<'a>(&self, example: &'a Example, console: &Console) -> Inputs<'a> {
        console.note(&format!("no input was given, so this is the first example of `{}`", self.file.display()));
        Inputs::example(example)
    }

    fn no_example(&self, number: NonZeroUsize, program: &Program) -> Diagnostic {
        let count = program.examples.len();
        let message =
            format!("there is no example {number}: `{}` has {}", self.file.display(), counted(count, "example"));
        Diagnostic::new(Code::BadCall, message).with_help(match count {
            0 => "add one, as in `example \"5 17\" => \"4\"`".to_owned(),
            1 => "write `--example 1`".to_owned(),
            _ => format!("write a number from 1 to {count}"),
        })
    }
}

#[cfg(unix)]
fn is_input_null() -> bool {
    use std::fs::{self, File};
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};

    let input = io::stdin().as_fd().try_clone_to_owned().and_then(|input| File::from(input).metadata());
    let is_null = |device| fs::metadata("/dev/null").is_ok_and(|null| null.rdev() == device);
    input.is_ok_and(|input| input.file_type().is_char_device() && is_null(input.rdev()))
}

/// Elsewhere the null device cannot be told from other streams, and reads as an empty input.
#[cfg(not(unix))]
fn is_input_null() -> bool {
    false
}
