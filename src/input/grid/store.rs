//! Where the tiles of a grid of chars are gathered.

use std::iter;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::prefer_huge_pages;
use crate::text::is_blank;
use crate::value::{Tiles, Value};

/// Whether every byte is printable ASCII from `least` up. It has no early exit, so that it is vectorised.
#[inline]
pub fn is_plain(bytes: &[u8], least: u8) -> bool {
    bytes.iter().fold(0, |most, byte| byte.wrapping_sub(least).max(most)) <= b'~' - least
}

/// Tiles as bytes, until one needs more.
pub struct TileStore<'a> {
    bytes: Vec<u8>,
    wide: Option<Vec<Value>>,
    budget: &'a Budget,
}

impl<'a> TileStore<'a> {
    pub fn with_room(area: usize, budget: &'a Budget) -> Result<Self> {
        let mut bytes = Vec::new();
        budget.grow(&mut bytes, area)?;
        // In a virtual machine, faulting in a huge page that the host has reclaimed costs more than small pages do.
        // This memory is written once, so huge pages are asked for only while they are few.
        if area <= 32 << 20 {
            prefer_huge_pages(bytes.spare_capacity_mut());
        }
        Ok(Self { bytes, wide: None, budget })
    }

    #[inline]
    pub fn push_ascii(&mut self, row: &[u8]) -> Result<()> {
        if self.wide.is_some() {
            return self.push_padded(row.iter().map(|&byte| byte.into()), row.len());
        }
        self.bytes.extend_from_slice(row);
        Ok(())
    }

    /// Adds a row, cut or padded to `cols`. Every kind of blank becomes a space.
    pub fn push_padded(&mut self, row: impl Iterator<Item = char>, cols: usize) -> Result<()> {
        for tile in row.map(|c| if is_blank(c) { ' ' } else { c }).chain(iter::repeat(' ')).take(cols) {
            match (&mut self.wide, u8::try_from(tile)) {
                (Some(wide), _) => wide.push(Value::Char(tile)),
                (None, Ok(byte)) => self.bytes.push(byte),
                (None, Err(_)) => {
                    let mut wide = Vec::new();
                    self.budget.grow(&mut wide, self.bytes.capacity())?;
                    wide.extend(self.bytes.iter().map(|&byte| byte.into()).chain([tile]).map(Value::Char));
                    self.wide = Some(wide);
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Tiles {
        self.wide.map_or(Tiles::Bytes(self.bytes), Tiles::Values)
    }
}
