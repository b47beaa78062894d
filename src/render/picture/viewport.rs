//! The part of a grid that a picture shows, and at what scale.

use std::ops::Range;

use crate::value::{Cell, Dims, Shape};

const MAX_LAYERS: usize = 32;
/// The cells that are left around what a cropped picture is about.
const MARGIN: usize = 2;

/// How many squares a picture has room for: in one layer, and in all.
#[derive(Clone, Copy, Debug)]
pub struct SizeLimit {
    pub rows: usize,
    pub cols: usize,
    pub squares: usize,
}

/// Its squares are numbered in reading order, and each stands for `scale` by `scale` cells of one layer.
#[derive(Clone, Debug)]
pub struct Viewport {
    pub whole: Shape,
    pub layers: Range<usize>,
    pub rows: Range<usize>,
    pub cols: Range<usize>,
    pub scale: usize,
}

impl Viewport {
    /// The whole grid if it fits; otherwise the box around these places, scaled down if that is still too large.
    pub fn fit(whole: Shape, focus: impl IntoIterator<Item = usize>, limit: SizeLimit) -> Self {
        let extents = whole.extents().map(|extent| extent as usize);
        let mut viewport = Self::of(whole, extents.map(|extent| 0..extent));
        if !viewport.fits(limit) {
            let corners = focus.into_iter().map(|place| whole.cell(place).parts().map(|part| part as usize));
            let joined = |(low, high): ([usize; 3], [usize; 3]), (at, _): ([usize; 3], _)| {
                ([0, 1, 2].map(|axis| low[axis].min(at[axis])), [0, 1, 2].map(|axis| high[axis].max(at[axis])))
            };
            if let Some((low, high)) = corners.map(|at| (at, at)).reduce(joined) {
                let around = |axis: usize, by| low[axis].saturating_sub(by)..extents[axis].min(high[axis] + 1 + by);
                viewport = Self::of(whole, [around(0, 0), around(1, MARGIN), around(2, MARGIN)]);
            }
            viewport.layers.end = viewport.layers.end.min(viewport.layers.start + MAX_LAYERS.min(limit.squares));
        }
        while !viewport.fits(limit) {
            viewport.scale += 1;
        }
        viewport
    }

    /// As much as fits around one cell, never scaled down.
    pub fn around(whole: Shape, centre: Option<Cell>, limit: SizeLimit) -> Self {
        let (extents, centre) = (whole.extents().map(|extent| extent as usize), centre.map_or([0; 3], Cell::parts));
        let (rows, cols) = (extents[1].min(limit.rows), extents[2].min(limit.cols));
        let sizes = [extents[0].min((limit.squares / (rows * cols).max(1)).clamp(1, MAX_LAYERS)), rows, cols];
        let range = |axis: usize| {
            let middle = usize::try_from(centre[axis]).unwrap_or(0);
            let first = middle.saturating_sub(sizes[axis] / 2).min(extents[axis].saturating_sub(sizes[axis]));
            first..first + sizes[axis]
        };
        Self::of(whole, [0, 1, 2].map(range))
    }

    fn of(whole: Shape, [layers, rows, cols]: [Range<usize>; 3]) -> Self {
        Self { whole, layers, rows, cols, scale: 1 }
    }

    fn fits(&self, limit: SizeLimit) -> bool {
        let [layers, rows, cols] = self.size();
        layers <= MAX_LAYERS && rows <= limit.rows && cols <= limit.cols && layers * rows * cols <= limit.squares
    }

    /// The layers, rows and columns of squares.
    pub fn size(&self) -> [usize; 3] {
        [self.layers.len(), self.rows.len().div_ceil(self.scale), self.cols.len().div_ceil(self.scale)]
    }

    pub fn squares(&self) -> Range<usize> {
        0..self.size().iter().product()
    }

    /// The square that shows a cell, if one does.
    pub fn square(&self, cell: Cell) -> Option<usize> {
        let offset = |part: i64, range: &Range<usize>| {
            usize::try_from(part).ok().filter(|part| range.contains(part)).map(|part| part - range.start)
        };
        let (layer, row, col) =
            (offset(cell.layer, &self.layers)?, offset(cell.row, &self.rows)?, offset(cell.col, &self.cols)?);
        let [_, rows, cols] = self.size();
        Some((layer * rows + row / self.scale) * cols + col / self.scale)
    }

    /// The layer, the row and the column of a square within the viewport.
    pub fn position(&self, square: usize) -> [usize; 3] {
        let [_, rows, cols] = self.size();
        [square / cols / rows, square / cols % rows, square % cols]
    }

    /// The places in reading order of the cells that a square stands for.
    pub fn places(&self, square: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        let [layer, row, col] = self.position(square);
        let block = |range: &Range<usize>, index: usize| {
            let first = range.start + index * self.scale;
            first..range.end.min(first + self.scale)
        };
        let (cols, width) = (block(&self.cols, col), self.whole.cols as usize);
        let above = (self.layers.start + layer) * self.whole.rows as usize;
        block(&self.rows, row).flat_map(move |row| cols.clone().map(move |col| (above + row) * width + col))
    }

    /// The heading of one of its layers, if the grid has layers.
    pub fn heading(&self, layer: usize) -> Option<String> {
        (self.whole.dims == Dims::Three).then(|| format!("layer {}", self.layers.start + layer))
    }

    /// What it leaves out, if anything.
    pub fn remark(&self) -> Option<String> {
        let axes = [("layers", &self.layers), ("rows", &self.rows), ("columns", &self.cols)];
        let cropped =
            axes.into_iter().zip(self.whole.extents()).filter(|((_, range), whole)| range.len() < *whole as usize);
        let mut parts: Vec<_> =
            cropped.map(|((name, range), whole)| format!("{name} {}..{} of {whole}", range.start, range.end)).collect();
        parts.extend((self.scale > 1).then(|| format!("a square is {0} by {0} cells", self.scale)));
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
