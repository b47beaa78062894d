//! What is the same in every state: the board, and how each variable is drawn.

use std::sync::Arc;

use super::ignoring_mistakes;
use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::program::{Domain, Draw, Place, PlaceList, Program, Variable, VariableId};
use crate::value::{Cell, Grid, Pace, Type, Value};
use crate::vocabulary::Objective;

#[derive(Debug)]
pub struct StateOutline {
    /// The name and the role of each variable of a state.
    pub variables: Vec<(String, VariableRole)>,
    /// The board, if anything moves on it.
    pub map: Option<BoardMap>,
    /// Whether the puzzle or its rules have `draw` lines.
    pub has_draws: bool,
    /// For each variable, whether those lines stand for it.
    pub is_drawn: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableRole {
    Walker,
    /// A cell of the board, or a list or a set of them.
    Pieces,
    Grid,
    Plain,
}

#[derive(Debug)]
pub struct BoardMap {
    pub grid: Arc<Grid>,
    pub wraps: bool,
    /// Whether the start is given by a tile, rather than by its cell.
    pub has_start_tile: bool,
    /// One for each cell, in reading order.
    pub kinds: Vec<CellKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellKind {
    Open,
    Terrain,
    Start,
    /// Only where the goal reads no state but `here`.
    Goal,
    /// An open cell whose tile only marks where a piece starts.
    PieceStart,
}

impl StateOutline {
    pub(super) fn of(rules: &Rules, start: Option<&State>) -> Result<Self> {
        let program = rules.scope.program;
        let describe = |variable: &Variable| (variable.name.clone(), role(variable, program));
        let drawing = &program.drawing;
        let is_drawn = |index| drawing.is_own || drawing.of_rules.contains(&VariableId(index));
        let mut outline = Self {
            variables: program.variables.iter().map(describe).collect(),
            map: None,
            has_draws: !drawing.lines.is_empty(),
            is_drawn: (0..program.variables.len()).map(is_drawn).collect(),
        };
        let draws_tiles = drawing.lines.iter().any(|line| matches!(line, Draw::Tile { .. }));
        if (outline.has(VariableRole::Walker) || outline.has(VariableRole::Pieces) || draws_tiles)
            && let Some(mut map) = BoardMap::of(rules)?
        {
            start.into_iter().flat_map(|start| outline.pieces(start)).for_each(|pieces| map.mark_piece_starts(pieces));
            if let Some(start) = start.filter(|_| draws_tiles) {
                map.mark_drawn_starts(&rules.drawn(start)?.tiles);
            }
            outline.map = Some(map);
        }
        Ok(outline)
    }

    pub fn has(&self, role: VariableRole) -> bool {
        self.variables.iter().any(|(_, own)| *own == role)
    }

    /// The value in a state of each variable that stands on the board, and that no `draw` line stands for.
    fn pieces<'s>(&self, state: &'s [Value]) -> impl Iterator<Item = &'s Value> {
        let is_piece = |&index: &usize| self.variables[index].1 == VariableRole::Pieces && !self.is_drawn[index];
        (0..state.len()).filter(is_piece).map(|index| &state[index])
    }

    /// The board, if the walker's path is worth drawing on it. It is not where the walker only rearranges a grid.
    pub fn walker_board(&self) -> Option<&BoardMap> {
        self.map.as_ref().filter(|map| {
            self.has(VariableRole::Walker) && (!self.has(VariableRole::Grid) || map.kinds.contains(&CellKind::Terrain))
        })
    }

    pub fn has_lone_walker(&self) -> bool {
        matches!(self.variables[..], [(_, VariableRole::Walker)])
    }
}

impl BoardMap {
    /// `None` if the puzzle has no board.
    pub(super) fn of(rules: &Rules) -> Result<Option<Self>> {
        let Some(board) = &rules.scope.program.board else { return Ok(None) };
        let grid = rules.scope.board()?;
        let has_start_tile = rules.start().is_some_and(|start| matches!(start.list, Some(PlaceList::Tiles(_))));
        Ok(Some(Self { has_start_tile, kinds: kinds(&grid, rules)?, grid, wraps: board.wrap }))
    }

    /// The walker's cell in a state, as its place in reading order.
    pub fn place(&self, state: &[Value]) -> usize {
        self.grid.shape().index(state[0].cell()).expect("the walker is on the board")
    }

    /// Marks the cells on which a start draws the board's own tile, so that the tile does not stay behind.
    fn mark_drawn_starts(&mut self, drawn: &[(Cell, Value)]) {
        for (cell, tile) in drawn {
            let place = self.grid.shape().index(*cell).filter(|&place| self.grid.tile(place) == *tile);
            if let Some(kind @ CellKind::Open) = place.map(|place| &mut self.kinds[place]) {
                *kind = CellKind::PieceStart;
            }
        }
    }

    /// Marks the cells of pieces that begin on all the cells of one tile, and on no other.
    fn mark_piece_starts(&mut self, pieces: &Value) {
        let Some(tile) = cells_in(pieces).next().and_then(|cell| self.grid.get(cell)) else { return };
        let place = |cell| self.grid.shape().index(cell).unwrap_or(usize::MAX);
        let mut places: Vec<usize> = cells_in(pieces).map(place).collect();
        places.sort_unstable();
        places.dedup();
        if self.grid.cells_of(&[tile]).map(place).eq(places.iter().copied()) {
            for place in places {
                if self.kinds[place] == CellKind::Open {
                    self.kinds[place] = CellKind::PieceStart;
                }
            }
        }
    }
}

fn role(variable: &Variable, program: &Program) -> VariableRole {
    let is_cell = |domain: &Domain| program.board.is_some() && matches!(domain, Domain::Cell);
    match (&variable.domain, &variable.ty) {
        _ if variable.first.is_none() => VariableRole::Walker,
        (_, Type::Grid(..)) => VariableRole::Grid,
        (domain, _) if is_cell(domain) => VariableRole::Pieces,
        (Domain::List(item, _) | Domain::Set(item), _) if is_cell(item) => VariableRole::Pieces,
        (_, Type::Set(item)) if program.has_walker && matches!(**item, Type::Cell(_)) => VariableRole::Pieces,
        _ => VariableRole::Plain,
    }
}

fn kinds(grid: &Grid, rules: &Rules) -> Result<Vec<CellKind>> {
    let (program, shape) = (rules.scope.program, grid.shape());
    rules.scope.budget.reserve(shape.area())?;
    let mut kinds = vec![CellKind::Open; shape.area()];
    if !program.has_walker {
        return Ok(kinds);
    }
    let mut mark = |place: &Place, kind| each_cell(place, grid, rules, |index| kinds[index] = kind);
    rules.goal().filter(|goal| goal.test.reads.only_here()).map_or(Ok(()), |goal| mark(goal, CellKind::Goal))?;
    if rules.find.objective != Objective::Regions {
        rules.start().map_or(Ok(()), |start| mark(start, CellKind::Start))?;
    }
    program.terrain.iter().try_for_each(|line| mark(line, CellKind::Terrain))?;
    Ok(kinds)
}

/// Hands over the index of each cell that is at a place which reads no state but `here`.
fn each_cell(place: &Place, grid: &Grid, rules: &Rules, mut take: impl FnMut(usize)) -> Result<()> {
    let (shape, pace) = (grid.shape(), Pace::new(rules.scope.budget));
    let holds = |index| {
        let value = ignoring_mistakes(rules.at(&place.test, &[Value::Cell(shape.cell(index))], &[]))?;
        Ok(value.is_some_and(|value| value.bool()))
    };
    match &place.list {
        Some(PlaceList::Cells(cells)) if !cells.reads.state() => {
            let cells = ignoring_mistakes(rules.at(cells, &[], &[]))?;
            cells.iter().flat_map(cells_in).filter_map(|cell| shape.index(cell)).for_each(take);
        }
        list => {
            // A board may have many millions of cells, but it has few kinds of tile.
            let is_by_tile = matches!(list, Some(PlaceList::Tiles(tiles)) if !tiles.reads.state());
            let mut known = foldhash::HashMap::default();
            for index in 0..shape.area() {
                pace.charge(1)?;
                let tile = is_by_tile.then(|| grid.tile(index).ordinal()).flatten();
                let is_there = match tile.and_then(|tile| known.get(&tile)) {
                    Some(&is_there) => is_there,
                    None => holds(index).inspect(|&is_there| known.extend(tile.map(|tile| (tile, is_there))))?,
                };
                is_there.then(|| take(index));
            }
        }
    }
    Ok(())
}

/// The cells of a value that is one cell or a list of them.
pub fn cells_in(value: &Value) -> impl Iterator<Item = Cell> {
    let (one, many) = if let Value::List(list) = value { (None, Some(list)) } else { (Some(value.clone()), None) };
    one.into_iter().chain(many.into_iter().flat_map(|list| list.iter())).map(|cell| cell.cell())
}
