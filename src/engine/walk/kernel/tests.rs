//! Each kernel against a plain search, on seeded random boards.

use std::collections::VecDeque;

use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::search::{Meter, Moves};
use crate::value::{Cell, Dims, Shape};

const WALL: u8 = b'#';
/// A tile that is open, but that no step may enter.
const NEST: u8 = b'n';
const GOAL: u8 = b'G';

struct RandomBoard {
    shape: Shape,
    tiles: Vec<u8>,
    offsets: Vec<Cell>,
    starts: Vec<usize>,
}

fn among(tiles: &[u8]) -> Lookup<bool> {
    Lookup::new((0..=u8::MAX).map(|tile| Some(tiles.contains(&tile))))
}

impl RandomBoard {
    /// Steps go up to `reach` along a row or a column, and change layers only if they may be longer than 4.
    fn random(rng: &mut Rng, reach: i64) -> Self {
        let (rows, cols) = match rng.u8(..4) {
            0 => (rng.u32(1..24), rng.u32(250..330)),
            1 => (rng.u32(60..140), rng.u32(1..20)),
            _ => (rng.u32(1..30), rng.u32(1..70)),
        };
        let shape = Shape { layers: if rng.u8(..4) == 0 { 3 } else { 1 }, rows, cols, dims: Dims::Three };
        let (walls, nests, goals) = (rng.u32(..600), rng.u32(..2) * 100, rng.u32(..20));
        let tile = |_| match rng.u32(..1000) {
            roll if roll < walls => WALL,
            roll if roll < walls + nests => NEST,
            roll if roll < walls + nests + goals => GOAL,
            _ => b'.',
        };
        let tiles: Vec<_> = (0..shape.area()).map(tile).collect();
        let mut offsets = vec![[0, -1, 0], [0, 0, 1], [0, 1, 0], [0, 0, -1]];
        if rng.bool() {
            offsets.retain(|_| rng.bool());
            let rise = i64::from(reach > 4);
            offsets.extend((0..rng.u8(..6)).map(|_| [rise, reach, reach].map(|most| rng.i64(-most..=most))));
        }
        offsets.retain(|step| step.iter().zip(shape.extents()).all(|(part, extent)| part.abs() < extent));
        let offsets = offsets.into_iter().map(|step| Cell::new(Dims::Three, step)).collect();
        let mut starts: Vec<_> = (0..1 + rng.u8(..3) * rng.u8(..40)).map(|_| rng.usize(..shape.area())).collect();
        starts.sort_unstable();
        starts.dedup();
        Self { shape, tiles, offsets, starts }
    }

    fn mask(&self, tiles: &[u8]) -> Mask {
        Mask::of_tiles(BlockLayout::new(self.shape), &self.tiles, &among(tiles), &Budget::default()).unwrap()
    }

    fn patches(&self, places: &[usize]) -> Vec<Patch> {
        BlockLayout::new(self.shape).patches(places, &Budget::default()).unwrap()
    }

    fn shifted(&self, place: usize, step: Cell) -> Option<usize> {
        self.shape.index(self.shape.cell(place).zip(step, i64::checked_add)?)
    }

    fn moves(&self, from: usize) -> impl Iterator<Item = usize> {
        let landings = self.offsets.iter().filter_map(move |&step| self.shifted(from, step));
        landings.filter(|&next| ![WALL, NEST].contains(&self.tiles[next]))
    }

    fn distances(&self) -> Vec<Option<i64>> {
        let mut distances = vec![None; self.tiles.len()];
        let mut queue: VecDeque<_> = self.starts.iter().map(|&start| (start, 0)).collect();
        while let Some((place, distance)) = queue.pop_front() {
            if distances[place].is_none() {
                distances[place] = Some(distance);
                queue.extend(self.moves(place).map(|next| (next, distance + 1)));
            }
        }
        distances
    }

    fn nearest_goal(&self) -> Option<i64> {
        self.distances().into_iter().zip(&self.tiles).filter_map(|(far, &tile)| far.filter(|_| tile == GOAL)).min()
    }
}

fn for_boards(reach: i64, test: impl Fn(&RandomBoard, &mut Rng, u64)) {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        test(&RandomBoard::random(&mut rng, reach), &mut rng, seed);
    }
}

fn members(mask: &Mask) -> Vec<usize> {
    let patches = mask.patches(&Budget::default()).unwrap();
    let mut places: Vec<_> = patches.into_iter().flat_map(|patch| mask.layout().places(patch)).collect();
    places.sort_unstable();
    places
}

#[test]
fn a_lookup_gives_each_tile_its_value_however_many_ranges_it_has() {
    let tiles: Vec<u8> = (0..2000).map(|place| (place * 7) as u8).collect();
    for width in [1, 3, 40, 200, 256] {
        let value = |tile: u8| usize::from(tile) / width % 3;
        let (lookup, mut values) = (Lookup::new((0..=u8::MAX).map(|tile| Some(value(tile)))), vec![9; tiles.len()]);
        lookup.apply(&tiles, &mut values);
        assert!(values.into_iter().eq(tiles.iter().map(|&tile| value(tile))));
        let places = (0..tiles.len()).filter(|&place| value(tiles[place]) == 1);
        assert!(lookup.map(|value| value == 1).places(&tiles).eq(places));
    }
}

#[test]
fn the_frontier_meets_each_cell_at_its_distance() {
    for_boards(4, |board, _, seed| {
        let (budget, mut unseen) = (Budget::default(), board.mask(b".G"));
        let (meter, layout, steps) = (Meter::new(&budget), unseen.layout(), StepTable::new(&board.offsets).unwrap());
        let goal = board.mask(b"G");
        let (mut distances, mut nearest, mut count) = (vec![None; board.tiles.len()], None, 0);
        let searched = by_distance(&steps, &mut unseen, board.patches(&board.starts), &meter, |level| {
            for place in level.patches.iter().flat_map(|&patch| layout.places(patch)) {
                assert_eq!(distances[place].replace(level.distance), None, "seed {seed}");
            }
            nearest = nearest.or(goal.meets(level.patches).then_some(level.distance));
            count += level.count;
            true
        });
        searched.unwrap();
        assert_eq!((&distances, nearest), (&board.distances(), board.nearest_goal()), "seed {seed}");
        assert_eq!([count, meter.progress().states as usize], [distances.iter().flatten().count(); 2]);
    });
}

#[test]
fn a_flood_leaves_just_the_cells_out_of_reach() {
    for_boards(4, |board, _, seed| {
        let (mut unseen, distances) = (board.mask(b".G"), board.distances());
        let left: Vec<_> = members(&unseen).into_iter().filter(|&place| distances[place].is_none()).collect();
        let steps = StepTable::new(&board.offsets).unwrap();
        flood(&steps, &mut unseen, board.patches(&board.starts), &Budget::default()).unwrap();
        assert_eq!(members(&unseen), left, "seed {seed}");
    });
}

#[test]
fn a_lattice_takes_the_plain_moves_before_and_after_a_search() {
    for_boards(20, |board, rng, seed| {
        let budget = Budget::default();
        let mut lattice = Lattice::new(board.shape, &board.tiles, &among(b".G"), &board.offsets, &budget).unwrap();
        let starts: Vec<_> = board.starts.iter().map(|&place| lattice.site(place)).collect();
        for most in [rng.i64(-1..6), i64::MAX] {
            let fewest = lattice.fewest_steps(&starts, |_, tile| tile == GOAL, most, &Meter::new(&budget));
            assert_eq!(fewest.unwrap(), board.nearest_goal().filter(|&fewest| fewest <= most), "seed {seed}");
        }
        let (places, mut moves) = (0..board.tiles.len(), Moves::new(true));
        lattice.expand(&places.clone().map(|place| [lattice.site(place) as u64]).collect::<Vec<_>>(), &mut moves);
        let taken =
            moves.origins.iter().zip(&moves.to).map(|(&from, &[to])| (from as usize, lattice.place(to as usize)));
        assert!(taken.eq(places.flat_map(|from| board.moves(from).map(move |to| (from, to)))), "seed {seed}");
    });
}

#[test]
fn regions_are_those_that_moves_link_in_either_direction() {
    for_boards(90, |board, _, seed| {
        let open_places = || (0..board.tiles.len()).filter(|&place| board.tiles[place] != WALL);
        let mut links = vec![Vec::new(); board.tiles.len()];
        for (from, to) in open_places().flat_map(|from| board.moves(from).map(move |to| (from, to))) {
            links[from].push(to);
            links[to].push(from);
        }
        let (mut expected, mut count) = (vec![None; board.tiles.len()], 0);
        for first in open_places() {
            let (mut stack, region) = (vec![first], count);
            count += usize::from(expected[first].is_none());
            while let Some(place) = stack.pop() {
                expected[place] = expected[place].or(Some(region));
                stack.append(&mut links[place]);
            }
        }
        let (budget, open, enterable) = (Budget::default(), board.mask(b".Gn"), board.mask(b".G"));
        let regions = Regions::new(&open, board.tiles.contains(&NEST).then_some(&enterable), &board.offsets, &budget);
        let mut labels = vec![None; board.tiles.len()];
        regions.label(|place, region| labels[place] = Some(region)).unwrap();
        assert_eq!((regions.count().unwrap(), labels), (count, expected), "seed {seed}");
    });
}

#[test]
fn scans_agree_with_walking_each_ray() {
    for_boards(4, |board, rng, seed| {
        // Small weights fit a byte, large ones fill it, and negative ones never try it.
        let (least, most) = [(0, 1), (0, 1), (0, 90), (-5, 5)][rng.usize(..4)];
        let mut weights = || Lookup::new((0..256).map(|_| Some(rng.i32(least..=most))));
        let rays = board.offsets.iter().filter(|step| step.parts() != [0; 3]);
        let mut terms: Vec<_> = rays.map(|&step| Term::Ray { step, weights: weights(), stops: among(b"#") }).collect();
        terms.push(Term::Tile(weights()));
        let budget = Budget::default();
        let measure = Measure::new(board.shape, &board.tiles, &terms, &budget).unwrap();
        if measure.can_scan() {
            let cells = board.mask(if rng.bool() { b"G" } else { b"." });
            let sums: Vec<_> = members(&cells).into_iter().map(|place| (measure.at(place), place)).collect();
            let greatest = sums.iter().copied().min_by_key(|&(sum, _)| -sum);
            let reduced = |reduction| measure.reduce(reduction, &cells).unwrap();
            let best = |reduction| reduced(reduction).place.map(|place| (reduced(reduction).value, place));
            assert_eq!(best(Reduction::Max), greatest, "seed {seed}");
            assert_eq!(best(Reduction::Min), sums.iter().copied().min(), "seed {seed}");
            assert_eq!(reduced(Reduction::Total).value, sums.iter().map(|(sum, _)| sum).sum::<i64>(), "seed {seed}");
        }
    });
}
