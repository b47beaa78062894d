//! A game that shows each state and prompts for each move.

use super::prompt::{PlayerInput, Prompt};
use crate::cli::console::Console;
use crate::diagnostic::Result;
use crate::service::inspect::{Game, GameState, LegalMove, Refusal, StateLimit};
use crate::service::render::play;
use crate::value::{Cell, Dims};

pub struct InteractiveGame<'a> {
    pub game: &'a Game<'a>,
    pub console: &'a Console,
    pub prompt: Prompt<'a>,
    pub limit: StateLimit,
}

enum Intent {
    Move(GameState),
    Undo,
    Restart,
    Hint,
    Quit,
    Say(String),
}

impl InteractiveGame<'_> {
    pub fn play(mut self) -> Result<()> {
        let mut history = self.game.opening();
        let opening = history.len();
        loop {
            let depth = history.len();
            let (choices, refused) = self.game.choices(history.last())?;
            self.show(&history, &choices)?;
            while history.len() == depth {
                let Some(reply) = self.prompt.ask()? else { return Ok(()) };
                match intent(&reply, &choices, &refused) {
                    Intent::Move(next) => history.push(next),
                    Intent::Undo | Intent::Restart if depth == opening => {
                        self.console.report("There is nothing to undo.\n");
                    }
                    Intent::Undo => drop(history.pop()),
                    Intent::Restart => history.truncate(opening),
                    Intent::Hint => {
                        self.console.report(&play::hint(&self.game.hint(history.last(), self.limit)?, &choices));
                    }
                    Intent::Quit => return Ok(()),
                    Intent::Say(text) => self.console.report(&text),
                }
            }
        }
    }

    fn show(&self, history: &[GameState], choices: &[LegalMove]) -> Result<()> {
        let (game, console) = (self.game, self.console);
        match history.last() {
            None => console.report("\nThere are several starts.\n"),
            Some(now) => {
                console.report(&play::position(game, history, console.screen())?);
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
}

/// A label wins over a number, a cell and a command, which `#` and `:` therefore spell out.
fn intent(reply: &PlayerInput, choices: &[LegalMove], refused: &[Refusal]) -> Intent {
    let line = match reply {
        PlayerInput::Arrow(direction) => return towards(direction, choices, refused),
        PlayerInput::Line(line) => line,
    };
    let numbered = || choices.get(line.strip_prefix('#').unwrap_or(line).parse::<usize>().ok()?.checked_sub(1)?);
    let labelled = choices.iter().filter(|choice| !line.is_empty() && choice.name.is(line));
    if let Some(choice) = labelled.min_by_key(|choice| choice.to.cost).or_else(numbered) {
        return Intent::Move(choice.to.clone());
    }
    let refusal = refused.iter().find(|refusal| refusal.name.is(line));
    match (line.trim_start_matches(':'), refusal) {
        ("quit" | "q", _) => Intent::Quit,
        ("undo" | "u", _) => Intent::Undo,
        ("restart" | "r", _) => Intent::Restart,
        ("hint" | "h", _) => Intent::Hint,
        ("", _) => Intent::Say(String::new()),
        (direction @ ("up" | "right" | "down" | "left"), None) => towards(direction, choices, refused),
        (text, None) if let Some(cell) = cell_in(text) => {
            let refusal = refused.iter().find(|refusal| refusal.name.aim == Some(cell));
            one_of(&cell.to_string(), choices, |choice| choice.cells().any(|own| own == cell), refusal)
        }
        _ => Intent::Say(play::illegal(line, refusal, choices)),
    }
}

fn towards(direction: &str, choices: &[LegalMove], refused: &[Refusal]) -> Intent {
    let refusal = refused.iter().find(|refusal| refusal.name.direction() == Some(direction));
    match LegalMove::nearest(choices, direction) {
        Some(index) => Intent::Move(choices[index].to.clone()),
        None => one_of(direction, choices, |choice| choice.direction == Some(direction), refusal),
    }
}

/// The one move that a direction or a cell stands for, or else why there is none.
fn one_of(meant: &str, choices: &[LegalMove], fits: impl Fn(&LegalMove) -> bool, refusal: Option<&Refusal>) -> Intent {
    let fitting: Vec<_> = (0..choices.len()).filter(|&index| fits(&choices[index])).collect();
    match fitting[..] {
        [] => Intent::Say(play::illegal(meant, refusal, choices)),
        [only] => Intent::Move(choices[only].to.clone()),
        _ => Intent::Say(play::ambiguous(meant, &fitting)),
    }
}

/// `3,4`, `3 4` or `(3,4)`, with a layer first on a board that has them.
fn cell_in(text: &str) -> Option<Cell> {
    let parts = text.split([',', ' ', '(', ')']).filter(|part| !part.is_empty()).map(|part| part.parse().ok());
    match parts.collect::<Option<Vec<i64>>>()?[..] {
        [row, col] => Some(Cell::flat(row, col)),
        [layer, row, col] => Some(Cell::new(Dims::Three, [layer, row, col])),
        _ => None,
    }
}
