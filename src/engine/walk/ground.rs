//! A course laid on one board, and the cells that a search starts from there.

use std::sync::Arc;

use super::Walk;
use super::kernel::{Lattice, Lookup};
use super::proof::{Area, Course};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::{Cell, List, Pace, Shape};

/// More cells than this are named by their tiles until a list of them is needed.
pub const FEW: usize = 64;

/// It serves every search of a case under the same rules.
pub struct Ground {
    pub course: Arc<Course>,
    /// The course's offsets that are shorter than the board.
    pub offsets: Vec<Cell>,
    /// The places of the course's closed cells, in rising order.
    pub closed: Vec<usize>,
    /// Made when first needed.
    pub lattice: Option<Lattice>,
    /// Whether the last search met few of the cells, as the next then likely will.
    pub is_narrow: bool,
}

pub enum Starts<'a> {
    /// Distinct places that are not terrain, in order.
    Few(Vec<usize>),
    /// The cells of these tiles that are not terrain.
    Many(&'a Lookup<bool>),
}

impl Ground {
    pub fn new(course: Arc<Course>, shape: Shape, budget: &Budget) -> Result<Self> {
        let fits =
            |step: &Cell| step.parts().into_iter().zip(shape.extents()).all(|(part, extent)| part.abs() < extent);
        let offsets = course.offsets.iter().copied().filter(fits).collect();
        let closed = sorted_places(&course.closed, shape, budget)?;
        Ok(Self { course, offsets, closed, lattice: None, is_narrow: false })
    }

    fn is_open(&self, place: usize, tiles: &[u8]) -> bool {
        self.course.open.get(tiles[place]) && self.closed.binary_search(&place).is_err()
    }
}

impl Walk<'_> {
    /// The starts, from what is proved of them or else from the reference evaluator.
    pub(super) fn starts<'s>(&self, start: Option<&'s Area>) -> Result<Starts<'s>> {
        let (rules, budget) = (self.job.rules, self.job.meter.budget);
        let mut places = Vec::new();
        match start {
            Some(Area::Tiles(tiles)) => {
                places.extend(self.open_places(tiles).take(FEW + 1));
                return Ok(if places.len() > FEW { Starts::Many(tiles) } else { Starts::Few(places) });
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
        places.retain(|&place| self.ground.is_open(place, self.tiles));
        Ok(Starts::Few(places))
    }

    pub(super) fn open_places(&self, tiles: &Lookup<bool>) -> impl Iterator<Item = usize> {
        tiles.places(self.tiles).filter(|&place| self.ground.is_open(place, self.tiles))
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
