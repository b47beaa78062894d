//! Positions and extents, in two dimensions or three.

/// Whether a cell or a grid has layers. It is part of its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Dims {
    Two,
    Three,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    Layer,
    Row,
    Col,
}

/// A position or an offset. Cells order as they are read; a flat one has layer 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub layer: i64,
    pub row: i64,
    pub col: i64,
    pub dims: Dims,
}

impl Cell {
    pub fn new(dims: Dims, [layer, row, col]: [i64; 3]) -> Self {
        Self { layer, row, col, dims }
    }

    pub fn flat(row: i64, col: i64) -> Self {
        Self::new(Dims::Two, [0, row, col])
    }

    /// Layer, row and column, as `Axis as usize` indexes them.
    pub fn parts(self) -> [i64; 3] {
        [self.layer, self.row, self.col]
    }

    /// The name of one of the four flat directions.
    pub fn direction_name(self) -> Option<&'static str> {
        match (self.dims, self.row, self.col) {
            (Dims::Two, -1, 0) => Some("up"),
            (Dims::Two, 0, 1) => Some("right"),
            (Dims::Two, 1, 0) => Some("down"),
            (Dims::Two, 0, -1) => Some("left"),
            _ => None,
        }
    }

    /// Combines two cells part by part; `None` if any part does.
    pub fn zip(self, other: Self, op: impl Fn(i64, i64) -> Option<i64>) -> Option<Self> {
        let parts = [op(self.layer, other.layer)?, op(self.row, other.row)?, op(self.col, other.col)?];
        Some(Self::new(self.dims, parts))
    }
}

/// The extent of a grid. A flat one has one layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    pub layers: u32,
    pub rows: u32,
    pub cols: u32,
    pub dims: Dims,
}

impl Shape {
    pub fn flat(rows: u32, cols: u32) -> Self {
        Self { layers: 1, rows, cols, dims: Dims::Two }
    }

    /// Layers, rows and columns, as `Axis as usize` indexes them.
    pub fn extents(self) -> [i64; 3] {
        [self.layers, self.rows, self.cols].map(i64::from)
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.layers as usize * self.rows as usize * self.cols as usize
    }

    /// The cell's place in reading order, if it is inside.
    #[inline]
    pub fn index(self, cell: Cell) -> Option<usize> {
        let [layers, rows, cols] = self.extents();
        let inside =
            (0..layers).contains(&cell.layer) && (0..rows).contains(&cell.row) && (0..cols).contains(&cell.col);
        inside.then(|| ((cell.layer * rows + cell.row) * cols + cell.col) as usize)
    }

    /// The cell at a place in reading order.
    #[inline]
    pub fn cell(self, index: usize) -> Cell {
        let [_, rows, cols] = self.extents();
        let (line, col) = (index as i64 / cols, index as i64 % cols);
        Cell::new(self.dims, [line / rows, line % rows, col])
    }

    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell> {
        (0..self.area()).map(move |index| self.cell(index))
    }
}
