//! `puzzle check`: finds mistakes without searching, and shows how an input is read.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::console::Console;
use super::flags::{Limits, Settings};
use super::inputs::Inputs;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::format::Format;
use crate::service::render::style::STRONG;
use crate::service::render::{fields, json};
use crate::service::{self, Field, Program};
use crate::value::Case;

const EXAMPLES: &str = "\
Examples:
  puzzle check maze.puzzle
  puzzle check maze.puzzle --input input.txt";

/// Report errors and warnings without searching
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// The puzzles
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Read this input too, or standard input for `-`, and print each field as it was read; repeat it for several files
    #[arg(long)]
    input: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Print each diagnostic and field as one line of JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Check {
    pub fn execute(self, console: &Arc<Console>) -> Result<()> {
        if !self.input.is_empty() && self.files.len() > 1 {
            return Err(Diagnostic::new(Code::BadCall, "`--input` goes with one puzzle")
                .with_help("name one FILE, and write `--input` before each input"));
        }
        let budget = self.limits.guarded_budget(console);
        for file in &self.files {
            let (program, diagnostics) = service::check(self.settings.load(file, &budget), &budget);
            console.diagnostics(&diagnostics);
            if diagnostics.iter().any(Diagnostic::is_limit) {
                break;
            }
            if let Some(program) = program.filter(|_| !self.input.is_empty()) {
                print_input(&program, &self.input, console, &budget)?;
            }
        }
        Ok(())
    }
}

fn print_input(program: &Program, paths: &[PathBuf], console: &Console, budget: &Budget) -> Result<()> {
    let Some(format) = &program.input else {
        return Err(Diagnostic::new(Code::BadCall, "this puzzle reads no input")
            .with_help("leave out `--input`, or state the format in the puzzle, as in `input { maze: grid }`"));
    };
    let left_over = service::read_cases(program, Inputs::paths(paths).open()?, budget, &mut |case| {
        print_case(&format.fields, if case.number == 1 { 0 } else { format.header }, case, console, budget)?;
        console.flush();
        Ok(if console.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    left_over.iter().for_each(|warning| console.diagnostic(warning));
    Ok(())
}

/// Prints the fields from `first` on, so that a header is printed only with the first case.
fn print_case(fields: &[Field], first: usize, case: &Case, console: &Console, budget: &Budget) -> Result<()> {
    if !console.is_json {
        console.report(&format!("{STRONG}case {}{STRONG:#}\n", case.number));
    }
    for (field, value) in fields.iter().zip(&case.fields).skip(first) {
        let Some(ty) = field.format().map(Format::ty) else { continue };
        if console.is_json {
            console.object(&json::field(case.number, field.span.text(), value, &ty));
        } else {
            console.report(&fields::render(field.span.text(), value, &ty, budget)?);
        }
    }
    Ok(())
}
