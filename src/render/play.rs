//! A game in words: a position with its moves, a hint, and the verdict on a solution. Each line ends in a line break.

use super::columns::{aligned, one_line};
use super::picture::terminal::{self, Screen};
use super::picture::{StatePicture, key, reached};
use super::style::{BAD, GOOD, REMARK, STRONG};
use super::why::{quoted_line, reason_text};
use crate::diagnostic::{Result, counted, listed, nearest};
use crate::run::inspect::{Game, GameState, Hint, LegalMove, Refusal, SolutionCheck};

const LABEL_LENGTH: usize = 60;
/// More can still be chosen, by label or by number.
const MAX_LISTED: usize = 40;

/// The last position of a game so far.
pub fn position(game: &Game, history: &[GameState], screen: Screen) -> Result<String> {
    let (now, before) =
        (&history[history.len() - 1], history.len().checked_sub(2).map(|last| &history[last].state[..]));
    let mut picture =
        StatePicture::of(&now.state, game.drawn(now)?.as_ref(), before, &game.outline, screen.size_limit());
    picture.heading = format!("after {}", progress(history.len() - 1, now));
    picture.lines.extend(key(&game.outline));
    Ok(format!("\n{}", terminal::render_state(&picture, screen)))
}

/// Numbered choices, each with the state that it leads to.
pub fn menu(game: &Game, choices: &[LegalMove]) -> String {
    let row = |(index, LegalMove { name, to, .. }): (usize, &LegalMove)| {
        let state = one_line(&game.describe(to), LABEL_LENGTH);
        vec![
            format!("#{}", index + 1),
            format!("{STRONG}{}{STRONG:#}", one_line(name.readable(), LABEL_LENGTH)),
            format!("{REMARK}{state}{REMARK:#}"),
        ]
    };
    let mut lines = aligned(&choices.iter().enumerate().take(MAX_LISTED).map(row).collect::<Vec<_>>(), &[0]);
    lines.extend((choices.len() > MAX_LISTED).then(|| format!("and so on, to #{}", choices.len())));
    lines.iter().map(|line| format!("  {line}\n")).collect()
}

/// A move whose label is shared with another of the `choices` is named by its number too.
pub fn hint(hint: &Hint, choices: &[LegalMove]) -> String {
    match hint {
        Hint::Move { name, to, cost } => {
            let (label, is_namesake) = (name.readable(), |choice: &LegalMove| choice.name.label == name.label);
            let is_shared = choices.iter().any(|choice| is_namesake(choice) && choice.to.state != *to);
            let index = choices.iter().position(|choice| is_shared && is_namesake(choice) && choice.to.state == *to);
            let number = index.map(|index| format!("#{}, ", index + 1)).unwrap_or_default();
            format!("Try {number}{}: a goal is {cost} away.\n", named(label))
        }
        Hint::NoStartChosen => "Choose a start first.\n".to_owned(),
        Hint::NoGoal => "This puzzle has no goal to head for.\n".to_owned(),
        Hint::AtGoal => "This is a goal.\n".to_owned(),
        Hint::NoWay => "No goal can be reached from here.\n".to_owned(),
        Hint::Unknown(states, why) => format!("No goal is among {}: {}.\n", reached(*states), one_line(why, 200)),
    }
}

pub fn solved(moves: usize, end: &GameState) -> String {
    format!("{GOOD}solved{GOOD:#} in {}\n", progress(moves, end))
}

/// `legal` are the moves from the verdict's position.
pub fn verdict(game: &Game, verdict: &SolutionCheck, legal: &[LegalMove]) -> String {
    let (moves, state) = (verdict.moves, one_line(&game.describe(&verdict.position), 400));
    match &verdict.illegal {
        None if verdict.is_goal => solved(moves, &verdict.position),
        None => format!(
            "{BAD}not solved{BAD:#}: there is no goal after {}\n  in the state {state}\n",
            counted(moves, "move")
        ),
        Some(label) => {
            let reason = match verdict.is_goal {
                true => format!("{} comes after a goal, where a path ends\n", named(label)),
                false => illegal(label, verdict.refusal.as_ref(), legal),
            };
            format!("{BAD}illegal move {}{BAD:#}: {reason}  in the state {state}\n", moves + 1)
        }
    }
}

/// Why a label cannot be played.
pub fn illegal(label: &str, refusal: Option<&Refusal>, legal: &[LegalMove]) -> String {
    if let Some(Refusal { reason, .. }) = refusal {
        return format!("{} is cancelled by {}\n  {}\n", named(label), reason_text(reason), quoted_line(&reason.span));
    }
    let labels = legal.iter().map(|legal| legal.name.readable());
    let names: Vec<_> = labels.clone().take(MAX_LISTED).map(named).collect();
    let advice = match nearest(label, labels) {
        Some(meant) => format!("did you mean {}?", named(meant)),
        None if names.is_empty() => "no move is legal".to_owned(),
        None => {
            format!("the legal moves are {}{}", names.join(", "), if legal.len() > MAX_LISTED { ", …" } else { "" })
        }
    };
    format!("no rule has a move {} here\n  {advice}\n", named(label))
}

/// For a direction or a cell that fits the moves with these indexes.
pub fn ambiguous(meant: &str, indexes: &[usize]) -> String {
    let numbers: Vec<_> = indexes.iter().take(MAX_LISTED).map(|index| format!("#{}", index + 1)).collect();
    format!("{} could be {}: give the number\n", named(meant), listed(&numbers, "or"))
}

fn named(label: &str) -> String {
    format!("`{}`", one_line(label, LABEL_LENGTH))
}

pub fn progress(moves: usize, at: &GameState) -> String {
    let cost =
        if at.cost == moves as i64 { String::new() } else { format!(", at a cost of {}", at.unit.text(at.cost)) };
    format!("{}{cost}", counted(moves, "move"))
}
