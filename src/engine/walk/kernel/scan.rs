//! The scan of one term of a measure: each row's sums from those of the rows that its rays lead into.

use super::lookup::Lookup;
use super::rays::Term;
use crate::host::cpu::widest;

/// The type in which sums are accumulated.
pub trait ScanSum: Copy + Ord + Default + Into<i64> + std::ops::BitAnd<Output = Self> {
    const LEAST: Self;
    /// A sum that may have saturated.
    const FULL: Self;
    const ONES: Self;
    fn of(weight: i32) -> Self;
    fn plus(self, other: Self) -> Self;
}

impl ScanSum for u8 {
    const LEAST: Self = 0;
    const FULL: Self = Self::MAX;
    const ONES: Self = !0;

    fn of(weight: i32) -> Self {
        weight as Self
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }
}

impl ScanSum for i32 {
    const LEAST: Self = Self::MIN;
    const FULL: Self = Self::MAX;
    const ONES: Self = !0;

    fn of(weight: i32) -> Self {
        weight
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }
}

/// One term, computed row after row against its direction.
pub struct Scan<T> {
    pub rise: isize,
    run: isize,
    weights: Lookup<T>,
    /// All ones for a tile that the ray passes.
    passes: Lookup<T>,
    /// For the last `rise` rows, in a ring: what a ray that enters each cell gains from there on.
    pub behind: Vec<T>,
    /// Four rows.
    scratch: Vec<T>,
}

impl<T: ScanSum> Scan<T> {
    pub fn new(term: &Term, cols: usize) -> Self {
        let (rise, run) = term.step();
        let passes = match term {
            Term::Tile(_) => Lookup::new([]),
            Term::Ray { stops, .. } => stops.map(|stops| if stops { T::default() } else { T::ONES }),
        };
        let [behind, scratch] = [rise.unsigned_abs(), 4].map(|rows| vec![T::default(); rows * cols]);
        Self { rise, run, weights: term.weights().map(T::of), passes, behind, scratch }
    }

    /// Adds the term to the sums of one row.
    #[inline(never)]
    pub fn add_row(&mut self, row: usize, tiles: &[u8], sums: &mut [T]) {
        widest(
            #[inline(always)]
            || self.scan_row(row, tiles, sums),
        );
    }

    #[inline(always)]
    fn scan_row(&mut self, row: usize, tiles: &[u8], sums: &mut [T]) {
        let cols = tiles.len();
        let (now, spare) = self.scratch.split_at_mut(2 * cols);
        let (mut gains, mut passes) = now.split_at_mut(cols);
        self.weights.apply(tiles, gains);
        if (self.rise, self.run) == (0, 0) {
            return add(sums, gains, 0);
        }
        self.passes.apply(tiles, passes);
        if self.rise != 0 {
            let behind = &mut self.behind[row % self.rise.unsigned_abs() * cols..][..cols];
            add(sums, behind, self.run);
            add(gains, behind, self.run);
            for ((behind, &gain), &passes) in behind.iter_mut().zip(&*gains).zip(&*passes) {
                *behind = gain & passes;
            }
            return;
        }
        // Along a row each sum depends on the next, so this is a parallel prefix sum: each pass doubles the span of
        // each.
        gains.iter_mut().zip(&*passes).for_each(|(gain, &passes)| *gain = *gain & passes);
        let (mut next_gains, mut next_passes) = spare.split_at_mut(cols);
        let (mut reach, mut going) = (self.run, true);
        while going && reach.unsigned_abs() < cols {
            let (near, far) = overlap(cols, reach);
            let rest = if reach > 0 { near.end..cols } else { 0..near.start };
            next_gains[rest.clone()].copy_from_slice(&gains[rest.clone()]);
            next_passes[rest].fill(T::default());
            going = double(
                [&gains[near.clone()], &passes[near.clone()]],
                [&gains[far.clone()], &passes[far]],
                &mut next_gains[near.clone()],
                &mut next_passes[near],
            );
            (gains, passes, next_gains, next_passes) = (next_gains, next_passes, gains, passes);
            reach *= 2;
        }
        add(sums, gains, self.run);
    }
}

/// Joins each stretch of a row to the one that follows it, and tells whether a ray passes all of some joined stretch.
#[inline(always)]
fn double<T: ScanSum>(near: [&[T]; 2], far: [&[T]; 2], gains: &mut [T], passes: &mut [T]) -> bool {
    let len = gains.len();
    let [near_gains, near_passes, far_gains, far_passes] = [near[0], near[1], far[0], far[1]].map(|row| &row[..len]);
    let passes = &mut passes[..len];
    let mut all_stop = true;
    for col in 0..len {
        gains[col] = near_gains[col].plus(far_gains[col] & near_passes[col]);
        passes[col] = near_passes[col] & far_passes[col];
        all_stop &= passes[col] == T::default();
    }
    !all_stop
}

/// The columns that have another `shift` further on, and those others.
#[inline(always)]
fn overlap(cols: usize, shift: isize) -> (std::ops::Range<usize>, std::ops::Range<usize>) {
    let lost = shift.unsigned_abs().min(cols);
    if shift < 0 { (lost..cols, 0..cols - lost) } else { (0..cols - lost, lost..cols) }
}

/// Adds to each sum the value `shift` columns further on.
#[inline(always)]
fn add<T: ScanSum>(sums: &mut [T], values: &[T], shift: isize) {
    let (near, far) = overlap(sums.len(), shift);
    for (sum, &value) in sums[near].iter_mut().zip(&values[far]) {
        *sum = sum.plus(value);
    }
}
