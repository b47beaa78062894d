//! The `puzzle` command: one file for each subcommand, and the only part that prints.
//!
//! A subcommand is a struct of arguments with an `execute`. It tells the [`Console`] what happened, and the console
//! keeps the exit status.

mod allocator;
mod check;
mod compare;
mod completions;
mod console;
mod explain;
mod flags;
mod fmt;
mod inputs;
mod lsp;
mod new;
mod output_file;
mod pictures;
mod play;
mod progress;
mod puzzle_args;
mod run;
mod stress;
mod test;
mod watchdog;

use std::process::ExitCode;
use std::sync::Arc;

use clap::error::{ContextKind, ContextValue};
use clap::{ColorChoice, Parser, Subcommand};

use crate::diagnostic::{Code, Diagnostic, Result, nearest};
use crate::host::stack::with_stack;
pub use allocator::Allocator;
use console::Console;

const EXAMPLES: &str = "\
Examples:
  puzzle new maze.puzzle --from knight-cow
  puzzle run maze.puzzle input.txt
  puzzle test maze.puzzle

Exit status: 0 done, 1 a test or a solution failed, 2 a mistake in the puzzle, the input or the call, 3 a limit reached.";

/// Solves grid and state-space puzzles that are written as `.puzzle` files
#[derive(Parser)]
#[command(name = "puzzle", version, after_help = EXAMPLES)]
struct Call {
    #[command(subcommand)]
    command: Command,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Test(test::Test),
    Stress(stress::Stress),
    Compare(compare::Compare),
    Play(play::Play),
    New(new::New),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    Explain(explain::Explain),
    Completions(completions::Completions),
}

impl Command {
    fn wants_json(&self) -> bool {
        matches!(self, Self::Run(run::Run { json: true, .. }) | Self::Check(check::Check { json: true, .. }))
    }

    fn execute(self, console: &Arc<Console>) -> Result<()> {
        match self {
            Self::Run(command) => command.execute(console),
            Self::Check(command) => command.execute(console),
            Self::Test(command) => command.execute(console),
            Self::Stress(command) => command.execute(console),
            Self::Compare(command) => command.execute(console),
            Self::Play(command) => command.execute(console),
            Self::Fmt(command) => command.execute(console),
            Self::Lsp(command) => command.execute(console),
            Self::Explain(command) => command.execute(console),
            Self::New(command) => command.execute(console),
            Self::Completions(command) => command.execute(console),
        }
    }
}

/// The whole of the `puzzle` binary, and no part of the library's API.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    let call = Call::try_parse().unwrap_or_else(|error| refuse(error));
    match call.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let console = Arc::new(Console::new(call.command.wants_json()));
    allocator::report_to(&console);
    if let Err(error) = with_stack(|| call.command.execute(&console)) {
        console.diagnostic(&error);
    }
    ExitCode::from(console.finish() as u8)
}

/// Shows the help, the version or what is wrong with the call. A caller that asked for JSON gets that too.
fn refuse(mut error: clap::Error) -> ! {
    if let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
        && word.ends_with(".puzzle")
    {
        let tip = format!("to solve it, write `puzzle run {word}`");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    // clap's own measure of likeness misses two letters exchanged in a short word.
    if let (Some(ContextValue::String(given)), Some(ContextValue::Strings(valid))) =
        (error.get(ContextKind::InvalidValue), error.get(ContextKind::ValidValue))
        && let Some(meant) = nearest(given, valid.iter().map(String::as_str)).map(String::from)
    {
        error.insert(ContextKind::SuggestedValue, ContextValue::String(meant));
    }
    if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
        let text = error.to_string();
        let message = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let help = text.split_once("tip: ").and_then(|(_, tip)| tip.lines().next());
        let console = Console::new(true);
        console.diagnostic(&Diagnostic::new(Code::BadCall, message).with_help(help.unwrap_or("see `puzzle --help`")));
        console.finish();
    }
    error.exit()
}
