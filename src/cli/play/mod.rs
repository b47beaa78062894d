//! `puzzle play`: lets the author make the moves, or checks a solution that is piped in.

mod interactive;
mod prompt;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::Arc;

use clap::Args;

use super::console::{Console, Status};
use super::flags::{Limits, Observing};
use super::puzzle_args::PuzzleArgs;
use super::watchdog::Watched;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::service::Options;
use crate::service::inspect::{self, Game};
use crate::service::render::play;
use crate::text;
use interactive::InteractiveGame;
use prompt::Prompt;

const EXAMPLES: &str = "\
Examples:
  puzzle play maze.puzzle input.txt
  printf 'down\\nright\\n' | puzzle play maze.puzzle input.txt";

const MOVES: &str = "standard input";

/// Make a puzzle's moves by hand, or check a solution that is piped in, one label a line
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("input", |input| input.help("Its input [default: the first example]")))]
pub struct Play {
    #[command(flatten)]
    problem: PuzzleArgs,
    /// Play the Nth case of the input
    #[arg(long, value_name = "N", default_value = "1")]
    case: NonZeroUsize,
    /// Show each state and take commands, even if standard input is no terminal
    #[arg(long)]
    interactive: bool,
    #[command(flatten)]
    observing: Observing,
    #[command(flatten)]
    limits: Limits,
}

impl Play {
    pub fn execute(self, console: &Arc<Console>) -> Result<()> {
        let budget = self.limits.guarded_budget(console);
        let Some(program) = self.problem.load(console, &budget) else { return Ok(()) };
        let input = self.problem.input_for_game(&program, console)?;
        let options = Options { example: input.as_example(), ..Options::default() };
        inspect::play(&program, input.open()?, self.case.get(), &options, &budget, |game| {
            if self.interactive || io::stdin().is_terminal() {
                InteractiveGame { game, console, prompt: Prompt::new(console), limit: self.observing.limit() }.play()
            } else {
                check(game, console, &budget)
            }
        })
    }
}

fn check(game: &Game, console: &Console, budget: &Budget) -> Result<()> {
    let verdict = game.check_solution(text::decode(MOVES, Watched(io::stdin()), budget)?.lines())?;
    let is_unknown = verdict.illegal.is_some() && verdict.refusal.is_none() && !verdict.is_goal;
    let legal = if is_unknown { game.moves(&verdict.position)?.0 } else { Vec::new() };
    console.report(&play::verdict(game, &verdict, &legal));
    console.raise(if verdict.is_goal && verdict.illegal.is_none() { Status::Done } else { Status::Failed });
    Ok(())
}
