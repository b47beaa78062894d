//! A game, as the position that a list of choices leads to.

use std::time::Duration;

use serde::Serialize;

use super::puzzle_and_input::{PuzzleAndInput, Report, STATE_LIMIT, budget, plain};
use crate::diagnostic::Result;
use crate::service::inspect::{self, Game, GameState, Hint, LegalMove};
use crate::service::render::columns::one_line;
use crate::service::render::picture::{BoardPicture, SizeLimit, StatePicture};
use crate::service::render::play;
use crate::service::render::replay::StateData;
use crate::value::Cell;

const BOARD_SIZE: SizeLimit = SizeLimit { rows: 40, cols: 60, squares: 2_400 };
const TIME_LIMIT: Duration = Duration::from_secs(10);
const MAX_CHOICES: usize = 500;
const TEXT_LENGTH: usize = 60;
const DIRECTIONS: [&str; 4] = ["up", "right", "down", "left"];

#[derive(Serialize)]
#[serde(untagged)]
pub enum GameReply {
    Position(Box<PositionData>),
    Unplayable { reports: Vec<Report> },
}

#[derive(Serialize)]
pub struct PositionData {
    picture: StateData,
    progress: String,
    solved: bool,
    choices: Vec<ChoiceData>,
    /// How many more there are.
    omitted: usize,
    /// For each of the four directions, the move that its arrow key makes, and else why there is none.
    arrows: Vec<(&'static str, Option<usize>, String)>,
    /// What a hint says, and the move that it names.
    hint: Option<(String, Option<usize>)>,
}

#[derive(Serialize)]
struct ChoiceData {
    label: String,
    direction: Option<&'static str>,
    state: String,
    /// The squares of the picture's first grid that stand for it, and those that it changes.
    squares: Vec<usize>,
    changes: Vec<usize>,
}

pub fn play(problem: &PuzzleAndInput, case: usize, moves: &[usize], wants_hint: bool) -> GameReply {
    let budget = budget(Some(TIME_LIMIT));
    let (program, diagnostics) = problem.load(&budget);
    let Some(program) = program else {
        return GameReply::Unplayable { reports: diagnostics.iter().map(Report::of).collect() };
    };
    let played = inspect::play(&program, problem.feeds(), case, &problem.options(&program), &budget, |game| {
        let mut history = game.opening();
        for &index in moves {
            history.extend(game.choices(history.last())?.0.into_iter().nth(index).map(|choice| choice.to));
        }
        position(game, history.last(), history.len().saturating_sub(1), wants_hint)
    });
    played.map_or_else(
        |error| GameReply::Unplayable { reports: vec![Report::of(&error)] },
        |position| GameReply::Position(Box::new(position)),
    )
}

fn position(game: &Game, now: Option<&GameState>, moves: usize, wants_hint: bool) -> Result<PositionData> {
    let (choices, refused) = game.choices(now)?;
    let draw = |position: &GameState| -> Result<StatePicture> {
        Ok(StatePicture::of(&position.state, game.drawn(position)?.as_ref(), None, &game.outline, BOARD_SIZE))
    };
    let picture = draw(now.unwrap_or_else(|| &choices[0].to))?;
    let choice = |choice: &LegalMove| {
        let (board, after) = (picture.boards.first(), draw(&choice.to)?);
        let boards = board.zip(after.boards.first());
        Ok(ChoiceData {
            label: one_line(choice.name.readable(), TEXT_LENGTH),
            direction: choice.direction.or_else(|| boards.and_then(|(before, after)| heading(before, after))),
            state: one_line(&game.describe(&choice.to), TEXT_LENGTH),
            squares: choice.cells().filter_map(|cell| board?.viewport.square(cell)).collect(),
            changes: boards.map_or_else(Vec::new, |(before, after)| changes(before, after)),
        })
    };
    let arrow = |direction: &'static str| {
        let refusal = refused.iter().find(|refusal| refusal.name.direction() == Some(direction));
        let why = refusal.map(|refusal| plain(&play::illegal(direction, Some(refusal), &[])));
        (direction, LegalMove::nearest(&choices, direction), why.unwrap_or_default())
    };
    let hint = wants_hint.then(|| game.hint(now, STATE_LIMIT)).transpose()?.map(|hint| {
        let is_hinted = |choice: &LegalMove| {
            matches!(&hint, Hint::Move { name, to, .. } if choice.to.state == *to && choice.name.label == name.label)
        };
        (plain(&play::hint(&hint, &[])), choices.iter().position(is_hinted))
    });
    Ok(PositionData {
        picture: StateData::of(&picture),
        progress: now.map(|now| play::progress(moves, now)).unwrap_or_default(),
        solved: now.map_or(Ok(false), |now| game.is_goal(now))?,
        choices: choices.iter().take(MAX_CHOICES).map(choice).collect::<Result<_>>()?,
        omitted: choices.len().saturating_sub(MAX_CHOICES),
        arrows: DIRECTIONS.map(arrow).into(),
        hint,
    })
}

/// The first square that has a piece in one picture and none in another.
fn vacated(before: &BoardPicture, after: &BoardPicture) -> Option<usize> {
    before.squares.iter().zip(&after.squares).position(|(old, new)| old.piece().is_some() && new.piece().is_none())
}

/// The way that a piece has gone, for a move that names no direction.
fn heading(before: &BoardPicture, after: &BoardPicture) -> Option<&'static str> {
    let (from, to) =
        (before.viewport.position(vacated(before, after)?), after.viewport.position(vacated(after, before)?));
    let sign = |axis: usize| (to[axis] as i64 - from[axis] as i64).signum();
    Cell::flat(sign(1), sign(2)).direction_name()
}

/// The squares that look different after a move, and all those of the piece that it moves.
fn changes(before: &BoardPicture, after: &BoardPicture) -> Vec<usize> {
    let moved = vacated(before, after);
    let is_changed = |&index: &usize| {
        let (old, new) = (&before.squares[index], &after.squares[index]);
        old.tile != new.tile || old.mark != new.mark || moved.is_some_and(|moved| before.joins(moved, index))
    };
    (0..before.squares.len().min(after.squares.len())).filter(is_changed).collect()
}
