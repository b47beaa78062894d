//! Connected regions, by union-find over runs: the stretches of a row whose cells are linked side by side.
//!
//! Runs are numbered in reading order, and a run's parent never comes before it. So the runs that no step can reach any
//! more are never looked at again, and merely counting the regions needs only a few rows of memory.

use super::mask::{CELLS_A_UNIT, Mask, SIDE, TOP_ROW};
use super::shrink::LevialdiShrinker;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::host::cpu::widest;
use crate::search::bits::{WORD, ones};
use crate::value::{Cell, Pace};

/// Rows narrower than this are too short to be worth shrinking.
const SHRINK_COLS: u32 = 256;
/// Rows are padded to a multiple of this many words, which vector loops take with none left over.
const WORDS_AT_ONCE: usize = 8;

/// The cells of a board and the steps that link them.
pub struct Regions<'a> {
    open: &'a Mask,
    /// The open cells that a step may enter, if not all of them.
    enterable: Option<&'a Mask>,
    /// The link of a cell to the one on its left, which makes runs.
    beside: BackwardLink,
    links: Vec<BackwardLink>,
    budget: &'a Budget,
}

/// How a cell is linked to one that comes before it.
#[derive(Clone, Copy, Default)]
struct BackwardLink {
    /// The later cell less the earlier.
    offset: [i64; 3],
    /// All ones if there is a step from the earlier cell to the later, and if there is one back.
    forth: u64,
    back: u64,
}

/// One row of the board, 64 cells to a word.
#[derive(Clone)]
struct BitRow {
    open: Vec<u64>,
    words: Vec<RowWord>,
}

#[derive(Clone, Copy, Default)]
struct RowWord {
    open: u64,
    enterable: u64,
    /// The first cell of each run.
    starts: u64,
    /// The number of runs that start before this word, on the whole board.
    runs_before: u32,
}

impl<'a> Regions<'a> {
    /// No step may be as long as the board.
    pub fn new(open: &'a Mask, enterable: Option<&'a Mask>, offsets: &[Cell], budget: &'a Budget) -> Self {
        let mut beside = BackwardLink { offset: [0, 0, 1], ..BackwardLink::default() };
        let mut links: Vec<BackwardLink> = Vec::new();
        for step in offsets.iter().map(|offset| offset.parts()).filter(|&step| step != [0; 3]) {
            let offset = step.max(step.map(|part| -part));
            let link = if offset == beside.offset {
                &mut beside
            } else if let Some(known) = links.iter().position(|link| link.offset == offset) {
                &mut links[known]
            } else {
                links.push_mut(BackwardLink { offset, ..BackwardLink::default() })
            };
            *(if step == offset { &mut link.forth } else { &mut link.back }) = u64::MAX;
        }
        Self { open, enterable, beside, links, budget }
    }

    pub fn count(&self) -> Result<usize> {
        let live_runs = self.rows_kept() * self.open.layout.shape.cols as usize;
        let mut shrinker = self.may_shrink().then(|| LevialdiShrinker::new(self.empty_row().open.len()));
        let left = self.unite(live_runs, shrinker.as_mut())?.1;
        Ok(left + shrinker.map_or(0, |shrinker| shrinker.vanished() as usize))
    }

    /// Whether open cells are linked just when they share a side, on a flat and wide board.
    fn may_shrink(&self) -> bool {
        let shape = self.open.layout.shape;
        let orthogonal = self.beside.forth | self.beside.back != 0
            && matches!(self.links[..], [BackwardLink { offset: [0, 1, 0], .. }]);
        orthogonal && self.enterable.is_none() && shape.layers == 1 && shape.cols >= SHRINK_COLS
    }

    /// Calls `visit` with the place and the region of each open cell, in reading order. Regions are numbered from 0 as
    /// they are met.
    pub fn label(&self, mut visit: impl FnMut(usize, usize)) -> Result<()> {
        let (mut row, mut runs) = (self.empty_row(), 0);
        for (layer, index) in self.rows() {
            runs = self.read(layer, index, runs, None, &mut row);
        }
        let (mut forest, _) = self.unite(runs as usize, None)?;
        forest.flatten(0..runs);
        self.budget.reserve(runs as usize * size_of::<u32>())?;
        let (mut labels, mut regions, mut runs) = (vec![u32::MAX; runs as usize], 0, 0);
        let cols = self.open.layout.shape.cols as usize;
        let pace = Pace::new(self.budget);
        for (line, (layer, index)) in self.rows().enumerate() {
            runs = self.read(layer, index, runs, None, &mut row);
            for (place, word) in row.words.iter().enumerate() {
                for bit in ones(word.open) {
                    let label = &mut labels[forest.parent(word.run_at(u64::MAX >> (WORD - 1 - bit))) as usize];
                    if *label == u32::MAX {
                        (*label, regions) = (regions, regions + 1);
                    }
                    visit(line * cols + place * WORD + bit, *label as usize);
                }
            }
            pace.charge(cols.div_ceil(CELLS_A_UNIT))?;
        }
        Ok(())
    }

    /// Links all the runs, remembering the last `live_runs`, and counts the regions.
    fn unite(&self, live_runs: usize, shrinker: Option<&mut LevialdiShrinker>) -> Result<(UnionFind, usize)> {
        let size = live_runs.next_power_of_two();
        let row = self.empty_row();
        self.budget.reserve(live_runs * size_of::<u32>() + self.rows_kept() * size_of_val(&*row.words))?;
        let mut forest = UnionFind { parents: vec![0; size] };
        let mut rows = vec![row; self.rows_kept()];
        let regions = widest(
            #[inline(always)]
            || self.unite_rows(&mut rows, shrinker, &mut forest),
        )?;
        Ok((forest, regions))
    }

    #[inline(always)]
    fn unite_rows(
        &self,
        kept: &mut [BitRow],
        mut shrinker: Option<&mut LevialdiShrinker>,
        forest: &mut UnionFind,
    ) -> Result<usize> {
        let [_, rows, cols] = self.open.layout.shape.extents();
        let (mut runs, mut unions) = (0, 0);
        let pace = Pace::new(self.budget);
        for (line, (layer, row)) in self.rows().enumerate() {
            let first = runs;
            runs = self.read(layer, row, first, shrinker.as_deref_mut(), &mut kept[line % kept.len()]);
            forest.make_sets(first..runs);
            for link in &self.links {
                let [layers_back, rows_back, _] = link.offset;
                if layers_back <= layer as i64 && (0..rows).contains(&(row as i64 - rows_back)) {
                    let earlier = line - (layers_back * rows + rows_back) as usize;
                    unions += link.unite(&kept[earlier % kept.len()], &kept[line % kept.len()], forest);
                }
                pace.charge((cols as usize).div_ceil(CELLS_A_UNIT))?;
            }
            forest.flatten(first..runs);
        }
        Ok(runs as usize - unions)
    }

    /// Finds the runs of a row, numbering them from `runs`, and returns the next number.
    #[inline(always)]
    fn read(
        &self,
        layer: usize,
        index: usize,
        mut runs: u32,
        shrinker: Option<&mut LevialdiShrinker>,
        row: &mut BitRow,
    ) -> u32 {
        for (word, blocks) in row.open.iter_mut().zip(self.open.band(layer, index).chunks(WORD / SIDE)) {
            *word = gather(blocks, index);
        }
        if let Some(shrinker) = shrinker {
            shrinker.shrink(&mut row.open);
        }
        let mut enterable = self.enterable.map(|mask| mask.band(layer, index).chunks(WORD / SIDE));
        let mut left = RowWord::default();
        for (word, &open) in row.words.iter_mut().zip(&row.open) {
            word.open = open;
            word.enterable = enterable.as_mut().and_then(Iterator::next).map_or(open, |blocks| gather(blocks, index));
            word.starts = word.open & !self.beside.between(&left.followed_by(word, WORD as u32 - 1), word);
            word.runs_before = runs;
            runs += word.starts.count_ones();
            left = *word;
        }
        runs
    }

    fn rows(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let [layers, rows, _] = self.open.layout.shape.extents().map(|extent| extent as usize);
        (0..layers).flat_map(move |layer| (0..rows).map(move |row| (layer, row)))
    }

    /// How many rows a link can span, its own included.
    fn rows_kept(&self) -> usize {
        let rows = i64::from(self.open.layout.shape.rows);
        self.links.iter().map(|link| (link.offset[0] * rows + link.offset[1]) as usize).max().unwrap_or(0) + 1
    }

    fn empty_row(&self) -> BitRow {
        let words = (self.open.layout.shape.cols as usize).div_ceil(WORD);
        BitRow { open: vec![0; words.next_multiple_of(WORDS_AT_ONCE)], words: vec![RowWord::default(); words] }
    }
}

/// One row of up to eight blocks, as a word.
#[inline(always)]
fn gather(blocks: &[u64], row: usize) -> u64 {
    let byte = |block: u64| (block >> (row % SIDE) & TOP_ROW).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let word = |blocks: &[u64]| blocks.iter().rev().fold(0, |word, &block| word << SIDE | byte(block));
    // A whole word's loop has a known length, and is unrolled.
    <&[u64; WORD / SIDE]>::try_from(blocks).map_or_else(|_| word(blocks), |whole| word(whole))
}

impl BackwardLink {
    /// The cells of `later` that are linked to those at the same places of `earlier`.
    #[inline(always)]
    fn between(&self, earlier: &RowWord, later: &RowWord) -> u64 {
        self.forth & earlier.open & later.enterable | self.back & earlier.enterable & later.open
    }

    /// Joins the runs that this links, and counts the joins that made two regions one.
    #[inline(always)]
    fn unite(&self, earlier: &BitRow, later: &BitRow, forest: &mut UnionFind) -> usize {
        let mut unions = 0;
        for (place, later) in later.words.iter().enumerate() {
            let earlier = earlier.word_from((place * WORD) as i64 - self.offset[2]);
            let linked = self.between(&earlier, later);
            // A link beside another between the same two runs adds nothing.
            let mut needed = linked & (!(linked << 1) | earlier.starts | later.starts);
            while needed != 0 {
                let so_far = needed ^ (needed - 1);
                unions += usize::from(forest.unite(earlier.run_at(so_far), later.run_at(so_far)));
                needed &= needed - 1;
            }
        }
        unions
    }
}

impl BitRow {
    /// The 64 cells from a column on, which may be off the board.
    #[inline(always)]
    fn word_from(&self, col: i64) -> RowWord {
        let (place, skip) = (col.div_euclid(WORD as i64), col.rem_euclid(WORD as i64) as u32);
        let outside = RowWord { runs_before: self.words[0].runs_before, ..RowWord::default() };
        let word = |place: i64| self.words.get(place as usize).unwrap_or(&outside);
        if skip == 0 { *word(place) } else { word(place).followed_by(word(place + 1), skip) }
    }
}

impl RowWord {
    /// The 64 cells that follow the first `skip`, which is 1 to 63.
    #[inline(always)]
    fn followed_by(&self, next: &Self, skip: u32) -> Self {
        let join = |low: u64, high: u64| low >> skip | high << (u64::BITS - skip);
        Self {
            open: join(self.open, next.open),
            enterable: join(self.enterable, next.enterable),
            starts: join(self.starts, next.starts),
            runs_before: self.runs_before + (self.starts << (u64::BITS - skip)).count_ones(),
        }
    }

    /// The run of an open cell, given the bits up to and including its own.
    #[inline(always)]
    fn run_at(&self, so_far: u64) -> u32 {
        self.runs_before + (self.starts & so_far).count_ones() - 1
    }
}

/// The parents of the latest runs, in a ring whose length is a power of two.
struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    #[inline(always)]
    fn parent(&self, run: u32) -> u32 {
        self.parents[run as usize & (self.parents.len() - 1)]
    }

    #[inline(always)]
    fn set_parent(&mut self, run: u32, parent: u32) {
        let ring = self.parents.len() - 1;
        self.parents[run as usize & ring] = parent;
    }

    #[inline(always)]
    fn make_sets(&mut self, runs: std::ops::Range<u32>) {
        runs.for_each(|run| self.set_parent(run, run));
    }

    /// Points each of the latest runs at its root.
    #[inline(always)]
    fn flatten(&mut self, runs: std::ops::Range<u32>) {
        runs.rev().for_each(|run| self.set_parent(run, self.parent(self.parent(run))));
    }

    #[inline(always)]
    fn root(&mut self, mut run: u32) -> u32 {
        while self.parent(run) != run {
            let grandparent = self.parent(self.parent(run));
            self.set_parent(run, grandparent);
            run = grandparent;
        }
        run
    }

    /// Whether the two runs were in different regions.
    #[inline(always)]
    fn unite(&mut self, earlier: u32, later: u32) -> bool {
        // The earlier run's root is nearly always within three hops, and three loads cost less than a mispredicted
        // branch.
        let a = self.root(self.parent(self.parent(self.parent(earlier))));
        let b = self.root(later);
        self.set_parent(a.min(b), a.max(b));
        a != b
    }
}
