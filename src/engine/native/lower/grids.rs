//! Cells on grids: bounds, tiles, steps and rays.

use std::rc::Rc;
use std::sync::Arc;

use super::Lowering;
use super::fold::Accumulator;
use super::sym::{CellParts, Element, Progression, Sym};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engine::native::error::{Lowered, unsupported};
use crate::engine::native::ir::{Node, Opcode, Over};
use crate::value::{Dims, Grid, List, Shape, TableBuilder, Type, Value};
use crate::vocabulary::Operator;

impl Lowering<'_> {
    pub(super) fn board(&mut self) -> Lowered<Sym> {
        let scope = self.rules.scope;
        let (board, varies) =
            (scope.board()?, scope.program.board.as_ref().is_some_and(|board| board.value.reads.varies()));
        if varies {
            self.case_reads = self.case_reads.take().and_then(|reads| reads.with_board(&board));
        }
        scope.program.board.iter().for_each(|board| self.note_params(&board.value));
        Ok(self.known(Value::Grid(board), varies && self.settings.is_general))
    }

    /// Layers, rows and columns.
    pub(super) fn extents(&mut self, grid: &Sym) -> Lowered<CellParts> {
        match grid {
            Sym::Known(value @ Value::Grid(grid), varies) => {
                let make = |this: &mut Self| this.new_extents(grid.shape(), *varies);
                self.remembered(|memo| &mut memo.extents, (value.clone(), *varies), make)
            }
            _ => self.new_extents(grid.shape().unwrap_or(Shape::flat(0, 0)), false),
        }
    }

    /// Those of a domain or a list of cells, which are most often the board's.
    pub(super) fn extents_of(&mut self, shape: Shape, varies: bool) -> Lowered<CellParts> {
        match self.rules.scope.program.has_walker.then(|| self.board()).transpose()? {
            Some(board) if board.shape() == Some(shape) => self.extents(&board),
            _ => self.new_extents(shape, varies),
        }
    }

    fn new_extents(&mut self, shape: Shape, varies: bool) -> Lowered<CellParts> {
        let layers = self.size(shape.layers as usize, varies && shape.dims == Dims::Three)?;
        Ok([layers, self.size(shape.rows as usize, varies)?, self.size(shape.cols as usize, varies)?])
    }

    pub(super) fn is_inside(&mut self, extents: CellParts, cell: CellParts) -> Node {
        let tests = [0, 1, 2].map(|axis| self.is_below(cell[axis], extents[axis]));
        self.graph.join(Opcode::And, Node::TRUE, tests)
    }

    /// The place in reading order of a cell that is inside.
    pub(super) fn place_of(&mut self, extents: CellParts, cell: CellParts) -> Node {
        [1, 2].into_iter().fold(cell[0], |line, axis| {
            let start = self.graph.mul(line, extents[axis]);
            self.graph.add(start, cell[axis])
        })
    }

    pub(super) fn cell_at(&mut self, [layers, rows, cols]: CellParts, place: Node) -> CellParts {
        let (line, col) = (self.graph.binary(Opcode::Div, place, cols), self.graph.binary(Opcode::Rem, place, cols));
        if layers == Node::ONE {
            return [Node::ZERO, line, col];
        }
        [self.graph.binary(Opcode::Div, line, rows), self.graph.binary(Opcode::Rem, line, rows), col]
    }

    /// The tile at a cell, which means nothing unless that is inside, and whether it is.
    pub(super) fn tile_at(&mut self, grid: &Sym, cell: CellParts) -> Lowered<(Sym, Node)> {
        let extents = self.extents(grid)?;
        let (place, is_inside) = (self.place_of(extents, cell), self.is_inside(extents, cell));
        let tile = match grid {
            Sym::Known(Value::Grid(grid), varies) => {
                self.column_of_grid(grid, *varies).map(|tiles| self.row(&tiles, place))?
            }
            Sym::Grid(_, tiles) => self.item_at(tiles, place)?,
            _ => Sym::Void,
        };
        Ok((tile, is_inside))
    }

    /// A cell of the board plus an offset. A sum that wraps round lands off the board, as it should.
    pub(super) fn stepped(&mut self, from: CellParts, offset: CellParts, wraps: bool) -> Lowered<CellParts> {
        if !wraps {
            return Ok([0, 1, 2].map(|axis| self.graph.add(from[axis], offset[axis])));
        }
        let extents = self.board().and_then(|board| self.extents(&board))?;
        Ok([0, 1, 2].map(|axis| {
            let forward = self.graph.binary(Opcode::Rem, offset[axis], extents[axis]);
            let sum = self.graph.add(from[axis], forward);
            if forward == Node::ZERO { sum } else { self.graph.binary(Opcode::Rem, sum, extents[axis]) }
        }))
    }

    /// The cells after `origin` in equal steps, for as long as they are open. An open cell is inside the grid.
    pub(super) fn line_from(
        &mut self,
        grid: &Sym,
        [origin, step]: [CellParts; 2],
        wraps: bool,
        is_open: &dyn Fn(&mut Self, CellParts) -> Lowered<Node>,
    ) -> Lowered<Rc<Progression>> {
        let extents = self.extents(grid)?;
        let sides = extents.map(|extent| self.graph.interval(extent).high);
        let most =
            if wraps { sides.into_iter().fold(1, i64::saturating_mul) } else { sides.into_iter().fold(0, i64::max) };
        let step =
            if wraps { [0, 1, 2].map(|axis| self.graph.binary(Opcode::Rem, step[axis], extents[axis])) } else { step };
        let first = self.stepped(origin, step, wraps)?;
        let mut line = Progression { first: Sym::Cell(first), step, len: self.graph.constant(most), wraps };
        let acc = Accumulator::new(vec![Sym::Scalar(Node::ZERO)]).stopping();
        let cells = Sym::Progression(Rc::new(Progression { first: line.first.clone(), ..line }));
        let acc = self.repeat(Over::Count(line.len), acc, &mut |this, index, acc| {
            let cell = this.item_at(&cells, index).map(|cell| this.parts(&cell))?;
            let (goes_on, len) = (is_open(this, cell)?, this.scalar(&acc.values[0]));
            let (flag, longer) = (this.graph.not(goes_on), this.graph.add(len, goes_on));
            Ok(Accumulator { flag, values: vec![Sym::Scalar(longer)], ..acc })
        })?;
        let len = self.scalar(&acc.values[0]);
        line.len = self.graph.with(Opcode::MinUnsigned, len, most);
        Ok(Rc::new(line))
    }

    /// Whether a tile is among TILES: one tile, or a list of them.
    fn is_among(&mut self, tile: &Sym, (tiles, is_one): (&Sym, bool)) -> Lowered<Node> {
        if is_one { self.equal(tile, tiles) } else { self.contains(tiles, tile) }
    }

    pub(super) fn ray(&mut self, grid: &Sym, [origin, step]: [CellParts; 2], stops: (&Sym, bool)) -> Lowered<Sym> {
        let is_still = self.equal(&Sym::Cell(step), &Sym::Cell([Node::ZERO; 3]))?;
        self.fault_if(is_still);
        // Once the first cell is inside, the later ones leave the grid before they can wrap round.
        self.checked_parts(Operator::Add, origin, step);
        let is_open = |this: &mut Self, cell| {
            let (tile, is_inside) = this.tile_at(grid, cell)?;
            let is_stop = this.is_among(&tile, stops)?;
            Ok(this.graph.unless(is_inside, is_stop))
        };
        self.line_from(grid, [origin, step], false, &is_open).map(Sym::Progression)
    }

    /// The cells of a grid that hold one of TILES.
    pub(super) fn cells_holding(&mut self, grid: &Sym, wanted: (&Sym, bool)) -> Lowered<Sym> {
        let Some(shape) = grid.shape() else { return Ok(Sym::Void) };
        if let (Sym::Known(value @ Value::Grid(grid), varies), (tile, true)) = (grid, wanted) {
            let make = |this: &mut Self| match cells_by_tile(grid, this.rules.scope.budget) {
                Err(error) if !error.is_limit() => unsupported("a look-up in a value this large"),
                table => Ok(table?),
            };
            let table = self.remembered(|memo| &mut memo.by_tile, (value.clone(), *varies), make)?;
            return self.look_up(table.table(), *varies, tile).map(|(cells, _)| cells);
        }
        let tiles = self.tiles(grid).and_then(|tiles| self.items(&tiles))?;
        let cell = |(tile, cell): (&Element, Value)| {
            Ok(Element { present: self.is_among(&tile.value, wanted)?, value: Sym::Known(cell, false) })
        };
        tiles.iter().zip(List::Cells(shape).iter()).map(cell).collect::<Lowered<_>>().map(Sym::Items)
    }

    pub(super) fn on_edge(&mut self, grid: &Sym, cell: CellParts, ty: &Type) -> Lowered<Node> {
        let extents = self.extents(grid)?;
        let mut is_outermost = Node::FALSE;
        for axis in usize::from(*ty != Type::Cell(Dims::Three))..3 {
            for end in [Node::ZERO, self.graph.sub(extents[axis], Node::ONE)] {
                let is_there = self.graph.same(cell[axis], end);
                is_outermost = self.graph.or(is_outermost, is_there);
            }
        }
        let is_inside = self.is_inside(extents, cell);
        Ok(self.graph.and(is_inside, is_outermost))
    }
}

/// A table from each tile of a grid to its cells.
fn cells_by_tile(grid: &Grid, budget: &Budget) -> Result<Value> {
    let mut table = TableBuilder::new(budget);
    table.reserve(grid.shape().area())?;
    for (tile, cell) in grid.iter().zip(grid.shape().cells()) {
        table.push_key(tile)?;
        table.values.push(Value::Cell(cell))?;
    }
    Ok(Value::Table(Arc::new(table.finish()?)))
}
