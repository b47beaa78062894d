//! `puzzle play`: lets the author make the moves, or checks a solution that is piped in.

use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::num::NonZeroUsize;
use std::sync::Arc;

use clap::Args;

use super::console::{Console, Status};
use super::flags::{Limits, Observing};
use super::problem::Problem;
use super::watchdog::Watched;
use crate::budget::Budget;
use crate::diagnostic::{Result, shown};
use crate::service::Options;
use crate::service::inspect::{self, Game, LegalMove, Position};
use crate::service::render::play;
use crate::text;

const EXAMPLES: &str = "\
Examples:
  puzzle play maze.puzzle input.txt
  printf 'down\\nright\\n' | puzzle play maze.puzzle input.txt";

const MOVES: &str = "standard input";
const PROMPT: &str = "move (a label or its #number), undo, hint or quit> ";
/// In bytes. The rest of a longer line is taken for another.
const LONGEST_LINE: u64 = 1 << 16;

/// Make a puzzle's moves by hand, or check a solution that is piped in, one label a line
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("input", |input| input.help("Its input [default: the first example]")))]
pub struct Play {
    #[command(flatten)]
    problem: Problem,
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
        let input = self.problem.input_apart(&program, console)?;
        let options = Options { example: input.as_example(), ..Options::default() };
        inspect::play(&program, input.open()?, self.case.get(), &options, &budget, |game| {
            if self.interactive || io::stdin().is_terminal() {
                let lines = BufReader::new(Watched(io::stdin()));
                InteractiveGame { game, console, lines, max_states: self.observing.max_states() }.play()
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

/// A game that prompts for each move.
struct InteractiveGame<'a, R> {
    game: &'a Game<'a>,
    console: &'a Console,
    lines: R,
    max_states: usize,
}

impl<R: BufRead> InteractiveGame<'_, R> {
    fn play(mut self) -> Result<()> {
        let mut history: Vec<Position> = Vec::new();
        loop {
            let depth = history.len();
            let (choices, refused) = match (history.last(), &self.game.starts[..]) {
                (None, [only]) => {
                    history.push(only.clone());
                    continue;
                }
                (None, starts) => {
                    (starts.iter().map(|start| ("start".to_owned(), start.clone())).collect(), Vec::new())
                }
                (Some(now), _) if self.game.is_goal(now)? => Default::default(),
                (Some(now), _) => self.game.moves(now)?,
            };
            self.show(&history, &choices)?;
            while history.len() == depth {
                let Some(line) = self.ask()? else { return Ok(()) };
                match (chosen(&line, &choices), line.trim_start_matches(':')) {
                    (Some(next), _) => history.push(next.clone()),
                    (None, "quit" | "q") => return Ok(()),
                    (None, "undo" | "u") if depth > usize::from(self.game.starts.len() == 1) => drop(history.pop()),
                    (None, "undo" | "u") => self.console.report("There is nothing to undo.\n"),
                    (None, "hint" | "h") => self.console.report(&self.hint(history.last(), &choices)?),
                    (None, "") => {}
                    (None, _) => {
                        let refusal = refused.iter().find(|refusal| refusal.label.trim() == line);
                        self.console.report(&play::illegal(&line, refusal, &choices));
                    }
                }
            }
        }
    }

    fn show(&self, history: &[Position], choices: &[LegalMove]) -> Result<()> {
        let (game, console) = (self.game, self.console);
        match history.last() {
            None => console.report("\nThere are several starts.\n"),
            Some(now) => {
                console.report(&play::position(game, history, console.screen()));
                if game.is_goal(now)? {
                    console.report(&play::solved(history.len() - 1, now));
                } else if choices.is_empty() {
                    console.report("No move is legal.\n");
                }
            }
        }
        console.report(&play::menu(game, choices));
        Ok(())
    }

    fn hint(&self, now: Option<&Position>, choices: &[LegalMove]) -> Result<String> {
        Ok(match now {
            None => "Choose a start first.\n".to_owned(),
            Some(_) if !self.game.has_goal() => "This puzzle has no goal to head for.\n".to_owned(),
            Some(now) if self.game.is_goal(now)? => "This is a goal.\n".to_owned(),
            Some(now) => play::hint(&self.game.hint(now, self.max_states)?, choices),
        })
    }

    /// The next line without the blanks around it, or `None` when nobody is left to play.
    fn ask(&mut self) -> Result<Option<String>> {
        self.console.report(PROMPT);
        self.console.flush();
        let mut line = Vec::new();
        let read = self.lines.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line);
        let is_over = read.map_err(|error| text::unreadable(MOVES, &error))? == 0 || self.console.is_closed();
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        // Only a terminal shows what is typed.
        if is_over || !io::stdin().is_terminal() {
            self.console.report(&format!("{}\n", shown(&line)));
        }
        Ok((!is_over).then_some(line))
    }
}

/// A label wins over a number and over a command, which `#` and `:` therefore spell out.
fn chosen<'c>(line: &str, choices: &'c [LegalMove]) -> Option<&'c Position> {
    let numbered = || choices.get(line.strip_prefix('#').unwrap_or(line).parse::<usize>().ok()?.checked_sub(1)?);
    let labelled = choices.iter().filter(|(label, _)| !line.is_empty() && label.trim() == line);
    labelled.min_by_key(|(_, to)| to.cost).or_else(numbered).map(|(_, to)| to)
}
