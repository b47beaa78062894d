//! Rectangles and boxes of values, stored in reading order as compactly as their tiles allow.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::list::HASHED_ITEMS;
use super::{Cell, FlatKind, List, ListBuilder, MAX_ITEMS, MAX_TILES, Pace, Shape, Value, check_weight};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// How the tiles are stored. Equal grids may be stored differently.
#[derive(Clone, Debug)]
pub enum Tiles {
    /// Chars up to U+00FF, each as its code point.
    Bytes(Vec<u8>),
    Ints(Vec<i64>),
    Values(Vec<Value>),
}

#[derive(Clone, Debug)]
pub struct Grid {
    shape: Shape,
    tiles: Tiles,
    weight: usize,
}

impl Grid {
    pub fn new(shape: Shape, tiles: Tiles) -> Self {
        const BYTES_AN_ITEM: usize = MAX_TILES / MAX_ITEMS;
        let (len, weight) = match &tiles {
            Tiles::Bytes(bytes) => (bytes.len(), bytes.len() / BYTES_AN_ITEM),
            Tiles::Ints(ints) => (ints.len(), size_of_val(&ints[..]) / BYTES_AN_ITEM),
            Tiles::Values(values) => (values.len(), values.iter().map(Value::weight).sum()),
        };
        assert_eq!(len, shape.area(), "a grid has one tile a cell");
        Self { shape, tiles, weight }
    }

    /// A grid of these values in reading order, in the most compact storage that holds them.
    pub fn from_values(shape: Shape, values: Vec<Value>) -> Self {
        let tiles = if let Some(bytes) = values.iter().map(byte).collect() {
            Tiles::Bytes(bytes)
        } else if let Some(Value::Int(_)) = values.first() {
            Tiles::Ints(values.iter().map(Value::int).collect())
        } else {
            Tiles::Values(values)
        };
        Self::new(shape, tiles)
    }

    /// Likewise, of the items of a list.
    pub fn from_list(shape: Shape, tiles: &List) -> Self {
        let flat = if let List::Flat(flat) = tiles { Some((flat.layout(), flat.numbers())) } else { None };
        match flat {
            Some((FlatKind::Ints, ints @ [_, ..])) => Self::new(shape, Tiles::Ints(ints.to_vec())),
            Some((FlatKind::Chars, codes)) if codes.iter().all(|&code| code <= u8::MAX.into()) => {
                Self::new(shape, Tiles::Bytes(codes.iter().map(|&code| code as u8).collect()))
            }
            _ => Self::from_values(shape, tiles.iter().collect()),
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn tiles(&self) -> &Tiles {
        &self.tiles
    }

    /// The weight of the tiles. Those that are stored compactly weigh less than one each.
    pub fn weight(&self) -> usize {
        self.weight
    }

    /// The tile at a place in reading order.
    #[inline]
    pub fn tile(&self, index: usize) -> Value {
        match &self.tiles {
            Tiles::Bytes(bytes) => Value::Char(bytes[index].into()),
            Tiles::Ints(ints) => Value::Int(ints[index]),
            Tiles::Values(values) => values[index].clone(),
        }
    }

    pub fn get(&self, cell: Cell) -> Option<Value> {
        self.shape.index(cell).map(|index| self.tile(index))
    }

    pub fn set(&mut self, index: usize, value: Value, budget: &Budget) -> Result<()> {
        match (&mut self.tiles, byte(&value)) {
            (Tiles::Bytes(bytes), Some(byte)) => bytes[index] = byte,
            (Tiles::Bytes(_), None) => {
                check_weight(self.shape.area())?;
                budget.reserve(self.shape.area() * size_of::<Value>())?;
                *self = Self::new(self.shape, Tiles::Values(self.iter().collect()));
                return self.set(index, value, budget);
            }
            (Tiles::Ints(ints), _) => ints[index] = value.int(),
            (Tiles::Values(values), _) => {
                self.weight = self.weight - values[index].weight() + value.weight();
                values[index] = value;
            }
        }
        Ok(())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.shape.area()).map(|index| self.tile(index))
    }

    pub fn holds_any(&self, wanted: &List) -> bool {
        match &self.tiles {
            Tiles::Bytes(_) => self.cells_of(&Vec::from_iter(wanted.iter())).next().is_some(),
            _ => self.iter().any(|tile| wanted.contains(&tile)),
        }
    }

    /// The list of the cells that hold one of `wanted`, in reading order.
    pub fn cells_holding(&self, wanted: &List, budget: &Budget) -> Result<List> {
        if let Tiles::Bytes(_) = self.tiles {
            return List::bounded(self.cells_of(&Vec::from_iter(wanted.iter())).map(Value::Cell), budget);
        }
        let pace = Pace::new(budget);
        let mut cells = ListBuilder::new(budget);
        for (index, tile) in self.iter().enumerate() {
            pace.charge(tile.weight())?;
            if wanted.contains(&tile) {
                cells.push(Value::Cell(self.shape.cell(index)))?;
            }
        }
        Ok(cells.finish())
    }

    /// The cells that hold one of `wanted`, in reading order.
    pub fn cells_of<'a>(&'a self, wanted: &'a [Value]) -> impl Iterator<Item = Cell> + 'a {
        let indexes: Box<dyn Iterator<Item = usize>> = match &self.tiles {
            Tiles::Bytes(bytes) => match wanted.iter().filter_map(byte).collect::<Vec<_>>() {
                one if one.len() == 1 => Box::new(memchr::memchr_iter(one[0], bytes)),
                several => {
                    let mut is_wanted = [false; 256];
                    several.iter().for_each(|&byte| is_wanted[usize::from(byte)] = true);
                    Box::new((0..bytes.len()).filter(move |&index| is_wanted[usize::from(bytes[index])]))
                }
            },
            _ => Box::new((0..self.shape.area()).filter(|&index| wanted.contains(&self.tile(index)))),
        };
        indexes.map(|index| self.shape.cell(index))
    }
}

fn byte(value: &Value) -> Option<u8> {
    match value {
        Value::Char(c) => u8::try_from(*c).ok(),
        _ => None,
    }
}

impl Ord for Grid {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_tiles = match (&self.tiles, &other.tiles) {
            (Tiles::Bytes(ours), Tiles::Bytes(theirs)) => ours.cmp(theirs),
            (Tiles::Ints(ours), Tiles::Ints(theirs)) => ours.cmp(theirs),
            _ => self.iter().cmp(other.iter()),
        };
        by_tiles.then(self.shape.cmp(&other.shape))
    }
}

impl PartialOrd for Grid {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.cmp(other).is_eq()
    }
}

impl Eq for Grid {}

impl Hash for Grid {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.tiles {
            // Ints, unlike chars, are stored in only one way.
            Tiles::Ints(ints) if !ints.is_empty() => ints[..ints.len().min(HASHED_ITEMS)].hash(hasher),
            _ => self.iter().take(HASHED_ITEMS).for_each(|tile| tile.hash(hasher)),
        }
    }
}
