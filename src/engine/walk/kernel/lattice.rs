//! A board with a closed margin around it, so that a step is an addition and needs no test of the edge.

use super::Lookup;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::search::{Cost, Meter, Moves};
use crate::value::{Cell, Shape};

/// In a site: a step may enter it. The bits below are its tile.
const OPEN: u16 = 1 << 8;
/// How many sites a search enters between two ticks of the meter.
const SITES_A_TICK: usize = 1 << 12;

/// Sites are numbered in reading order, the margin's included.
pub struct Lattice {
    shape: Shape,
    /// The sites from one layer to the next, and from one row to the next.
    strides: [usize; 2],
    /// The site of the first cell.
    origin: usize,
    steps: Vec<isize>,
    sites: Vec<u16>,
    /// Kept from one search for the next.
    queue: Vec<usize>,
}

impl Lattice {
    /// No step may be as long as the board.
    pub fn new(
        shape: Shape,
        tiles: &[u8],
        enterable: &Lookup<bool>,
        offsets: &[Cell],
        budget: &Budget,
    ) -> Result<Self> {
        let reach = [0, 1, 2].map(|axis| offsets.iter().map(|step| step.parts()[axis].abs()).max().unwrap_or(0));
        let [layers, rows, cols] = shape.extents();
        // The margin after one row or layer also lies before the next.
        let (row_stride, layer_stride) = (cols + reach[2], (rows + reach[1]) * (cols + reach[2]));
        let distance = |[layer, row, col]: [i64; 3]| layer * layer_stride + row * row_stride + col;
        let (origin, strides) = (distance(reach) as usize, [layer_stride as usize, row_stride as usize]);
        let len = 2 * origin + distance([layers - 1, rows - 1, cols]) as usize;
        let mut sites = Vec::new();
        budget.grow(&mut sites, len)?;
        sites.resize(len, 0);
        for (layer, tiles) in tiles.chunks((rows * cols) as usize).enumerate() {
            for (row, tiles) in tiles.chunks(cols as usize).enumerate() {
                for (site, &tile) in sites[origin + layer * strides[0] + row * strides[1]..].iter_mut().zip(tiles) {
                    *site = u16::from(tile) | (u16::from(enterable.get(tile)) * OPEN);
                }
            }
        }
        let steps = offsets.iter().map(|step| distance(step.parts()) as isize).collect();
        Ok(Self { shape, strides, origin, steps, sites, queue: Vec::new() })
    }

    /// The number of sites.
    pub fn size(&self) -> usize {
        self.sites.len()
    }

    /// The site of a place in reading order.
    pub fn site(&self, place: usize) -> usize {
        let [layer, row, col] = self.shape.cell(place).parts().map(|part| part as usize);
        self.origin + layer * self.strides[0] + row * self.strides[1] + col
    }

    /// The place in reading order of a site on the board.
    #[inline]
    pub fn place(&self, site: usize) -> usize {
        let ([layer_stride, row_stride], site) = (self.strides, site - self.origin);
        let (layer, rest) = if site < layer_stride { (0, site) } else { (site / layer_stride, site % layer_stride) };
        (layer * self.shape.rows as usize + rest / row_stride) * self.shape.cols as usize + rest % row_stride
    }

    #[inline]
    pub fn tile(&self, site: usize) -> u8 {
        self.sites[site] as u8
    }

    /// Lets no step enter a site.
    pub fn close(&mut self, site: usize) {
        self.sites[site] &= !OPEN;
    }

    /// Replaces `moves` with those from each site in turn.
    pub fn expand(&self, from: &[[u64; 1]], moves: &mut Moves<[u64; 1]>) {
        let room = from.len() * self.steps.len();
        moves.to.resize(room, [0]);
        moves.origins.resize(room, 0);
        let mut count = 0;
        for (origin, &[site]) in (0..).zip(from) {
            for &step in &self.steps {
                let next = (site as usize).wrapping_add_signed(step);
                (moves.to[count], moves.origins[count]) = ([next as u64], origin);
                count += usize::from(self.sites[next] >= OPEN);
            }
        }
        moves.to.truncate(count);
        moves.origins.truncate(count);
    }

    /// The fewest steps, if at most `most` will do, from some distinct sites to one that `is_goal`, given it and its
    /// tile. Sites are closed as they are entered and opened again afterwards, so only those cost anything.
    pub fn fewest_steps(
        &mut self,
        starts: &[usize],
        is_goal: impl Fn(usize, u8) -> bool,
        most: Cost,
        meter: &Meter,
    ) -> Result<Option<Cost>> {
        let open_starts: Vec<_> = starts.iter().copied().filter(|&start| self.sites[start] >= OPEN).collect();
        open_starts.iter().for_each(|&start| self.close(start));
        self.queue.resize(self.queue.len().max(starts.len()), 0);
        self.queue[..starts.len()].copy_from_slice(starts);
        let mut entered = starts.len();
        let fewest = self.search(&mut entered, is_goal, most, meter);
        self.queue[starts.len()..entered].iter().chain(&open_starts).for_each(|&site| self.sites[site] |= OPEN);
        fewest
    }

    /// Goes on from the first `entered` sites of the queue, and keeps that count.
    fn search(
        &mut self,
        entered: &mut usize,
        is_goal: impl Fn(usize, u8) -> bool,
        most: Cost,
        meter: &Meter,
    ) -> Result<Option<Cost>> {
        let (sites, steps) = (&mut self.sites[..], &self.steps[..]);
        let (mut head, mut level_end, mut distance, mut fewest) = (0, *entered, 0, None);
        while head < *entered && distance <= most && fewest.is_none() {
            let (first, mut tail, batch) = (head, *entered, SITES_A_TICK.min(sites.len()));
            let room = (tail + batch * steps.len()).min(sites.len()) + 1;
            if let Some(more) = room.checked_sub(self.queue.len()) {
                meter.budget.grow(&mut self.queue, more)?;
                self.queue.resize(room, 0);
            }
            let queue = &mut self.queue[..];
            while head < tail.min(first + batch) && distance <= most {
                let site = queue[head];
                if is_goal(site, sites[site] as u8) {
                    fewest = Some(distance);
                    break;
                }
                // Each landing is written down, and kept only if it was open: that takes no branch.
                for &step in steps {
                    let next = site.wrapping_add_signed(step);
                    queue[tail] = next;
                    tail += usize::from(sites[next] / OPEN);
                    sites[next] &= !OPEN;
                }
                head += 1;
                distance += Cost::from(head == level_end);
                level_end = std::hint::select_unpredictable(head == level_end, tail, level_end);
            }
            *entered = tail;
            meter.tick(head - first + usize::from(fewest.is_some()), (head - first) * steps.len(), distance)?;
        }
        Ok(fewest)
    }
}
