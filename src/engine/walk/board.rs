//! A move model applied to one board, and the cells that a search starts from there.

use std::sync::Arc;

use super::Walk;
use super::kernel::{Lattice, Lookup};
use super::proof::{Area, MoveModel};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::{Cell, List, Pace, Shape};

/// A set of more cells than this is kept as a test of tiles, and not as a list.
pub const FEW: usize = 64;

/// It serves every search of a case under the same rules.
pub struct PreparedBoard {
    pub model: Arc<MoveModel>,
    /// The model's offsets that are shorter than the board.
    pub offsets: Vec<Cell>,
    /// The places of the model's closed cells, in rising order.
    pub closed: Vec<usize>,
    /// Made when first needed.
    pub lattice: Option<Lattice>,
    /// Whether the last search visited few of the cells, which predicts that the next will too.
    pub is_narrow: bool,
}

pub enum StartCells<'a> {
    /// Distinct places that are not terrain, in order.
    Few(Vec<usize>),
    /// The cells of these tiles that are not terrain.
    Many(&'a Lookup<bool>),
}

impl PreparedBoard {
    pub fn new(model: Arc<MoveModel>, shape: Shape, budget: &Budget) -> Result<Self> {
        let fits =
            |step: &Cell| step.parts().into_iter().zip(shape.extents()).all(|(part, extent)| part.abs() < extent);
        let offsets = model.offsets.iter().copied().filter(fits).collect();
        let closed = sorted_places(&model.closed, shape, budget)?;
        Ok(Self { model, offsets, closed, lattice: None, is_narrow: false })
    }

    fn is_open(&self, place: usize, tiles: &[u8]) -> bool {
        self.model.open.get(tiles[place]) && self.closed.binary_search(&place).is_err()
    }
}

impl Walk<'_> {
    /// The starts, from what is proved of them or else from the reference evaluator.
    pub(super) fn starts<'s>(&self, start: Option<&'s Area>) -> Result<StartCells<'s>> {
        let (rules, budget) = (self.job.rules, self.job.meter.budget);
        let mut places = Vec::new();
        match start {
            Some(Area::Tiles(tiles)) => {
                places.extend(self.open_places(tiles).take(FEW + 1));
                return Ok(if places.len() > FEW { StartCells::Many(tiles) } else { StartCells::Few(places) });
            }
            Some(Area::Cells(cells)) => places = sorted_places(std::slice::from_ref(cells), self.shape, budget)?,
            None => {
                append_places(&rules.start_cells()?, self.shape, &mut places, budget)?;
                if !places.is_sorted_by(|a, b| a < b) {
                    budget.reserve(2 * size_of_val(&*places))?;
                    let mut met = foldhash::HashSet::default();
                    places.retain(|&place| met.insert(place));
                }
            }
        }
        places.retain(|&place| self.prepared.is_open(place, self.tiles));
        Ok(StartCells::Few(places))
    }

    pub(super) fn open_places(&self, tiles: &Lookup<bool>) -> impl Iterator<Item = usize> {
        tiles.places(self.tiles).filter(|&place| self.prepared.is_open(place, self.tiles))
    }
}

/// The places of the cells that are on the board, each once and in rising order.
pub fn sorted_places(lists: &[List], shape: Shape, budget: &Budget) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    lists.iter().try_for_each(|cells| append_places(cells, shape, &mut places, budget))?;
    places.sort_unstable();
    places.dedup();
    Ok(places)
}

fn append_places(cells: &List, shape: Shape, places: &mut Vec<usize>, budget: &Budget) -> Result<()> {
    let pace = Pace::new(budget);
    budget.grow(places, cells.len())?;
    cells.iter().try_for_each(|cell| pace.charge(1).map(|()| places.extend(shape.index(cell.cell()))))
}
