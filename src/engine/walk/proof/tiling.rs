//! A board as one byte a cell, whatever its tiles are.

use std::cell::OnceCell;
use std::sync::{Arc, LazyLock};

use super::Verdict;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::value::{Grid, Pace, Tiles, Value};

/// The tile that each byte stands for. It may list tiles that the board lacks, so that many boards share one.
pub(super) type Palette = Arc<[Value]>;

const BYTES: usize = 256;

pub struct Tiling {
    pub grid: Arc<Grid>,
    pub(super) palette: Palette,
    /// Empty if the grid is stored as bytes.
    numbered: Vec<u8>,
    present: OnceCell<Vec<bool>>,
}

impl Tiling {
    pub fn new(grid: Arc<Grid>, budget: &Budget) -> Result<Verdict<Self>> {
        static CHARS: LazyLock<Palette> =
            LazyLock::new(|| (0..=u8::MAX).map(|byte| Value::Char(byte.into())).collect());
        let (area, mut numbered) = (grid.shape().area(), Vec::new());
        let palette = match grid.tiles() {
            _ if area == 0 => return Ok(Err("the board has no cells")),
            Tiles::Bytes(_) => CHARS.clone(),
            Tiles::Ints(ints) if let ones @ 0..256 = ints.iter().fold(0, |ones, int| ones | int) => {
                budget.grow(&mut numbered, area)?;
                numbered.extend(ints.iter().map(|&int| int as u8));
                (0..(ones as u64 + 1).next_power_of_two() as i64).map(Value::Int).collect()
            }
            _ => match number(&grid, &mut numbered, budget)? {
                Some(palette) => palette,
                None => return Ok(Err("the board has more than 256 kinds of tile")),
            },
        };
        Ok(Ok(Self { grid, palette, numbered, present: OnceCell::new() }))
    }

    /// The byte of each cell, in reading order.
    pub fn tiles(&self) -> &[u8] {
        if let Tiles::Bytes(bytes) = self.grid.tiles() { bytes } else { &self.numbered }
    }

    pub(super) fn holds(&self, byte: usize) -> bool {
        let scan = || {
            let mut present = [false; BYTES];
            self.tiles().iter().for_each(|&tile| present[usize::from(tile)] = true);
            present.to_vec()
        };
        self.present.get_or_init(scan)[byte]
    }
}

/// Numbers the tiles as they are met, unless there are too many kinds.
fn number(grid: &Grid, numbered: &mut Vec<u8>, budget: &Budget) -> Result<Option<Palette>> {
    budget.grow(numbered, grid.shape().area())?;
    let (mut palette, mut bytes, pace) = (Vec::new(), foldhash::HashMap::default(), Pace::new(budget));
    for tile in grid.iter() {
        pace.charge(tile.weight())?;
        let next = palette.len();
        let byte = *bytes.entry(tile).or_insert_with_key(|tile: &Value| {
            palette.push(tile.clone());
            next
        });
        let Ok(byte) = u8::try_from(byte) else { return Ok(None) };
        numbered.push(byte);
    }
    Ok(Some(palette.into()))
}
