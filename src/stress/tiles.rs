//! What the examples' grids have in common: the proportions of their tiles, the tiles that stand once, and a border.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::value::{Dims, Grid, Shape, Value, distinct};

/// Ints of more different values than this are taken for quantities, so that one of them stands once only by chance.
const MAX_KINDS_OF_INT: usize = 5;

pub struct TileProfile {
    /// Those that stand once in each grid, such as a start.
    singles: Vec<Value>,
    /// The other tiles within the border, as often as they stand there. There is at least one.
    common: Vec<Value>,
    /// The most frequent of those.
    pub floor: Value,
    /// The tile that surrounds each grid.
    border: Option<Value>,
    named: Vec<Value>,
}

impl TileProfile {
    /// `named` are the characters that the puzzle names as tiles.
    pub fn new(grids: &[Value], named: &BTreeSet<char>) -> Self {
        let grids: Vec<&Grid> = grids.iter().map(|grid| &**grid.grid()).collect();
        let named: Vec<_> = named.iter().copied().map(Value::Char).collect();
        let kinds = distinct(grids.iter().flat_map(|grid| grid.iter()).collect());
        let is_single = |tile: &&Value| grids.iter().all(|grid| grid.iter().filter(|it| it == *tile).count() == 1);
        let are_quantities = matches!(kinds.first(), Some(Value::Int(_))) && kinds.len() > MAX_KINDS_OF_INT;
        let mut singles: Vec<_> = kinds.iter().filter(|_| !are_quantities).filter(is_single).cloned().collect();
        if singles.len() == kinds.len() {
            singles.retain(|tile| named.contains(tile));
        }
        let tiles_where = |on_edge: Option<bool>| -> Vec<Value> {
            let placed = grids
                .iter()
                .flat_map(|grid| (0..).zip(grid.iter()).map(|(at, tile)| (is_on_edge(grid.shape(), at), tile)));
            placed
                .filter(|(edge, tile)| on_edge.is_none_or(|it| it == *edge) && !singles.contains(tile))
                .map(|(_, tile)| tile)
                .collect()
        };
        let inside = tiles_where(Some(false));
        // The blanks around a ragged level lie outside its wall.
        let mut edge = distinct(tiles_where(Some(true)));
        edge.retain(|tile| *tile != Value::Char(' '));
        let is_wall = |tile: &Value| named.contains(tile) || most_frequent(&inside).as_ref() != Some(tile);
        let border = edge.first().filter(|tile| edge.len() == 1 && !inside.is_empty() && is_wall(tile)).cloned();
        let mut common = if border.is_some() { inside } else { tiles_where(None) };
        if common.is_empty() {
            common.push(if matches!(kinds.first(), Some(Value::Int(_))) { Value::Int(0) } else { Value::Char('.') });
        }
        let open: Vec<_> = common.iter().filter(|&tile| Some(tile) != border.as_ref()).cloned().collect();
        let floor = most_frequent(&open).unwrap_or_else(|| common[0].clone());
        Self { singles, common, floor, border, named }
    }

    /// `None` if the shape has no room for the single tiles.
    pub fn generate(&self, shape: Shape, rng: &mut Rng) -> Option<Grid> {
        let mut tiles: Vec<_> =
            (0..shape.area()).map(|_| self.common[rng.usize(..self.common.len())].clone()).collect();
        let (edge, mut inside): (Vec<_>, Vec<_>) = (0..shape.area()).partition(|&at| self.is_border(shape, at));
        if inside.len() < self.singles.len().max(shape.area().min(1)) {
            return None;
        }
        rng.shuffle(&mut inside);
        let placed = inside.into_iter().zip(&self.singles).chain(edge.into_iter().zip(self.border.iter().cycle()));
        placed.for_each(|(at, tile)| tiles[at] = tile.clone());
        Some(Grid::from_values(shape, tiles))
    }

    /// Whether a grid that is being shrunk still has its border, and the single tiles that the puzzle names.
    pub fn admits(&self, grid: &Grid) -> bool {
        let is_part_of_border = |tile: &Value| {
            Some(tile) == self.border.as_ref() || *tile == Value::Char(' ') || self.singles.contains(tile)
        };
        let is_needed = |tile: &&Value| self.named.contains(tile) || matches!(tile, Value::Int(_));
        (0..).zip(grid.iter()).all(|(at, tile)| !self.is_border(grid.shape(), at) || is_part_of_border(&tile))
            && self.singles.iter().filter(is_needed).all(|single| grid.iter().any(|tile| tile == *single))
    }

    fn is_border(&self, shape: Shape, at: usize) -> bool {
        self.border.is_some() && is_on_edge(shape, at)
    }
}

fn is_on_edge(shape: Shape, at: usize) -> bool {
    let (cell, [_, rows, cols]) = (shape.cell(at), shape.extents());
    shape.dims == Dims::Two && (cell.row == 0 || cell.col == 0 || cell.row == rows - 1 || cell.col == cols - 1)
}

fn most_frequent(tiles: &[Value]) -> Option<Value> {
    let mut tiles = tiles.to_vec();
    tiles.sort();
    tiles.chunk_by(Value::eq).max_by_key(|run| run.len()).map(|run| run[0].clone())
}
