//! The board of one case, for painting on. It needs no search, so it is there even if the puzzle has no start.

use std::time::Duration;

use serde::Serialize;

use super::puzzle_and_input::{PuzzleAndInput, budget};
use crate::service::inspect::{self, CellKind};
use crate::service::render::picture::{BoardPicture, SizeLimit, Viewport};
use crate::service::render::replay::GridData;
use crate::value::{Value, quoted};

/// A larger board is not painted.
const MAX_SIZE: SizeLimit = SizeLimit { rows: 200, cols: 200, squares: 24_000 };
const TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(Serialize)]
pub struct PaintableBoard {
    picture: GridData,
    /// In reading order, as an input has them.
    tiles: Vec<String>,
    /// Whether they are numbers, which need something between them.
    numeric: bool,
    /// Places in reading order.
    starts: Vec<usize>,
    goals: Vec<usize>,
}

pub fn board(problem: &PuzzleAndInput, case: usize) -> Option<PaintableBoard> {
    let budget = budget(Some(TIME_LIMIT));
    let program = problem.load(&budget).0?;
    let map = inspect::board_map(&program, problem.feeds(), case, &problem.options(&program), &budget).ok()??;
    let viewport =
        Some(Viewport::fit(map.grid.shape(), [], MAX_SIZE)).filter(|viewport| viewport.remark().is_none())?;
    let text = |tile: Value| if let Value::Char(c) = tile { c.to_string() } else { quoted(&tile) };
    let places = |kind| (0..map.kinds.len()).filter(|&place| map.kinds[place] == kind).collect();
    Some(PaintableBoard {
        picture: GridData::of(&BoardPicture::of_map(&map, viewport)),
        tiles: map.grid.iter().map(text).collect(),
        numeric: map.grid.iter().any(|tile| !matches!(tile, Value::Char(_))),
        starts: places(CellKind::Start),
        goals: places(CellKind::Goal),
    })
}
