//! What the `draw` lines give for a state.

use super::{Frame, Rules};
use crate::diagnostic::Result;
use crate::program::{Draw, DrawnAt, HERE, PlaceList};
use crate::value::{Cell, List, ListBuilder, Value, check_weight};

#[derive(Debug, Default)]
pub struct Drawn {
    /// A string or a grid, which stands in place of the board.
    pub picture: Option<Value>,
    /// Tiles at cells of the board, of which later ones cover earlier ones. A blank stands for bare floor.
    pub tiles: Vec<(Cell, Value)>,
}

impl Rules<'_> {
    pub fn drawn(&self, state: &[Value]) -> Result<Drawn> {
        let mut drawn = Drawn::default();
        for line in &self.scope.program.drawing.lines {
            let mut frame = Frame::new(state.to_vec(), Vec::new());
            self.draw(line, &mut frame, &mut drawn).map_err(|error| self.in_state(error, state))?;
        }
        Ok(drawn)
    }

    fn draw(&self, line: &Draw, frame: &mut Frame, drawn: &mut Drawn) -> Result<()> {
        let scope = self.scope;
        match line {
            Draw::Picture(picture) => *drawn = Drawn { picture: Some(scope.eval(picture, frame)?), tiles: Vec::new() },
            Draw::Tile { tile, at, loops, condition } => {
                let shape = scope.borrow_board()?.shape();
                scope.for_all(loops, condition.as_deref(), frame, &mut |frame| {
                    let (tile, cells) = (scope.eval(tile, frame)?, self.cells_at(at, frame)?);
                    check_weight(drawn.tiles.len() + cells.len())?;
                    scope.budget.grow(&mut drawn.tiles, cells.len())?;
                    let cells = cells.iter().map(|cell| cell.cell()).filter(|&cell| shape.index(cell).is_some());
                    drawn.tiles.extend(cells.map(|cell| (cell, tile.clone())));
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    fn cells_at(&self, at: &DrawnAt, frame: &mut Frame) -> Result<List> {
        let (scope, board) = (self.scope, self.scope.borrow_board()?);
        match at {
            DrawnAt::Listed(PlaceList::Tiles(tiles)) => {
                board.cells_holding(&scope.tile_list(tiles, &scope.eval(tiles, frame)?), scope.budget)
            }
            DrawnAt::Listed(PlaceList::Cells(cells)) => scope.eval(cells, frame).map(Value::into_list),
            DrawnAt::Condition(condition) => {
                let (mut frame, mut cells) = (frame.clone(), ListBuilder::new(scope.budget));
                for cell in board.shape().cells().map(Value::Cell) {
                    if scope.program.has_walker {
                        frame.state[HERE.0] = cell.clone();
                    }
                    if scope.holds(condition, &mut frame)? {
                        cells.push(cell)?;
                    }
                }
                Ok(cells.finish())
            }
        }
    }
}
