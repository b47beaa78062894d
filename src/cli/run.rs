//! `puzzle run`: solves a puzzle, and prints each result as it comes.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::console::Console;
use super::flags::{Limits, Searching, seconds};
use super::pictures::PictureFlags;
use super::puzzle_args::PuzzleArgs;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::service::render::{json, stats};
use crate::service::{self, Event, Options, Outcome};

const EXAMPLES: &str = "\
Examples:
  puzzle run maze.puzzle input.txt
  puzzle run routes.puzzle map.txt queries.txt
  puzzle run maze.puzzle --example 2 --stats
  puzzle run maze.puzzle input.txt --show --html replay.html
  puzzle run queens.puzzle --set n=10 --timeout 5
  puzzle run sokoban.puzzle levels.txt --case-timeout 10";

/// Solve a puzzle
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    #[command(flatten)]
    problem: PuzzleArgs,
    /// Say how each search ran, and why, on standard error
    #[arg(long)]
    stats: bool,
    /// Print each result and diagnostic as one line of JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    picture_flags: PictureFlags,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    limits: Limits,
    /// Give up on a case after this long, and go on to the next
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, help_heading = "Limits")]
    case_timeout: Option<Duration>,
}

impl Run {
    pub fn execute(self, console: &Arc<Console>) -> Result<()> {
        let budget = self.limits.guarded_budget(console);
        let Some(program) = self.problem.load(console, &budget) else { return Ok(()) };
        // The process is about to end, and the system frees it faster.
        let program = &*Box::leak(Box::new(program));
        let input = self.problem.input(program, console)?;
        let (inspection, mut pictures) =
            (self.picture_flags.inspection(), self.picture_flags.writer(&self.problem, program)?);
        let options = Options {
            inspection: inspection.as_ref(),
            case_timeout: self.case_timeout,
            ..self.searching.options(input.as_example())
        };
        let mut has_results = false;
        let ended = service::run(program, input.open()?, &options, &budget, &mut |event| {
            has_results |= matches!(event, Event::Outcome(_));
            match event {
                Event::Outcome(outcome) => {
                    self.print(&outcome, console, &budget);
                    for observation in outcome.observations {
                        match observation {
                            Ok(observation) => pictures.add(observation, console),
                            Err(error) => {
                                console
                                    .diagnostic(&error.with_note("the result stands, but its search cannot be shown"));
                                return ControlFlow::Break(());
                            }
                        }
                    }
                }
                Event::Warning(limit) if limit.is_limit() => {
                    has_results = true;
                    console.diagnostic(&limit);
                }
                Event::Warning(warning) => console.warning(&warning),
                Event::Pause => console.flush(),
            }
            if console.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if ended.is_ok() && !has_results {
            console.note("the input holds no case, so there is nothing to solve");
        }
        if let Some(error) = ended.err().filter(|_| !console.is_closed()) {
            console.diagnostic(&error);
        }
        inspection.as_ref().map_or(Ok(()), |inspection| pictures.close(inspection, console))
    }

    fn print(&self, outcome: &Outcome, console: &Console, budget: &Budget) {
        if self.json {
            console.object(&json::outcome(outcome, budget.peak_memory()));
        } else {
            console.result(&outcome.text);
        }
        if let Some(figures) = outcome.stats.as_ref().filter(|_| self.stats) {
            console.aside(&stats::render(outcome.case, figures, budget.peak_memory()));
        }
    }
}
