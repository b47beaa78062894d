//! Where a step leads, and whether the walker may land there.

use super::{Cancellation, Cause, Domain, Rules};
use crate::diagnostic::{Result, Span};
use crate::program::HERE;
use crate::value::{Cell, Value};

impl<'a> Rules<'a> {
    /// One step from a cell of the board. A step too long to add up is off any board.
    pub(super) fn stepped(&self, from: Cell, step: Cell) -> Cell {
        let wraps = self.scope.program.board.as_ref().is_some_and(|board| board.wrap);
        let (from, offsets) = (from.parts(), step.parts());
        let part = |axis: usize| match &self.domains()[HERE.0] {
            Domain::Board(shape) if wraps => {
                let extent = shape.extents()[axis];
                (from[axis] + offsets[axis].rem_euclid(extent)) % extent
            }
            _ => from[axis].saturating_add(offsets[axis]),
        };
        Cell::new(step.dims, [0, 1, 2].map(part))
    }

    /// What bars a value of the first variable: the edge or its domain, which are laid to `span`, or terrain.
    pub(super) fn obstacle(&self, next: &Value, span: &'a Span) -> Result<Option<Cancellation<'a>>> {
        let has_walker = self.scope.program.has_walker;
        if !self.domains()[0].contains(next) {
            return Ok(Some(Cancellation { cause: if has_walker { Cause::Edge } else { Cause::Domain }, span }));
        }
        let terrain = if has_walker { self.terrain_at(next.cell())? } else { None };
        Ok(terrain.map(|line| Cancellation { cause: Cause::Terrain, span: &line.span }))
    }
}
