//! The distances between each vertex and a few landmarks. By the triangle inequality they bound every other distance.

use super::graph::{Adjacency, GraphSearch, Vertex};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::search::Cost;

const MAX_LANDMARKS: usize = 16;
/// Every distance has at most this many bits.
const DISTANCE_BITS: u32 = 29;
/// Stands for the distance of what cannot be reached. A bound that it enters into exceeds every real distance.
const UNREACHED: i32 = 2 << DISTANCE_BITS;

/// One for each landmark, and 0 for those that are yet to be chosen.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct DistanceRow([i32; MAX_LANDMARKS]);

pub(super) struct LandmarkDistances {
    pub count: usize,
    /// Distances are those of the graph whose costs are shifted right by this, so that they fit.
    shift: u32,
    from_landmarks: Vec<DistanceRow>,
    /// The reversed graph and the distances in it, unless it is the same graph.
    to_landmarks: Option<(Adjacency, Vec<DistanceRow>)>,
}

impl LandmarkDistances {
    /// No path may cost more than `cost_bound`.
    pub fn new(adjacency: &Adjacency, cost_bound: Cost, budget: &Budget) -> Result<Self> {
        let rows = || {
            budget.reserve(adjacency.vertex_count() * size_of::<DistanceRow>())?;
            Result::Ok(vec![DistanceRow::default(); adjacency.vertex_count()])
        };
        let reversed = Some(adjacency.reversed(budget)?).filter(|reversed| reversed != adjacency);
        let to_landmarks = reversed.map(|reversed| rows().map(|rows| (reversed, rows))).transpose()?;
        let shift = (Cost::BITS - cost_bound.leading_zeros()).saturating_sub(DISTANCE_BITS);
        Ok(Self { count: 0, shift, from_landmarks: rows()?, to_landmarks })
    }

    /// How many vertices are expanded to add a landmark, if there is room for one.
    pub fn price(&self) -> Option<usize> {
        let searches = 1 + usize::from(self.to_landmarks.is_some());
        (self.count < MAX_LANDMARKS).then_some(searches * self.from_landmarks.len())
    }

    /// Adds `start` as a landmark if none reaches it, and otherwise the vertex that is farthest from them all.
    pub fn add(
        &mut self,
        adjacency: &Adjacency,
        start: Vertex,
        search: &mut GraphSearch,
        budget: &Budget,
    ) -> Result<()> {
        let (lane, shift) = (self.count, self.shift);
        let nearest = |vertex: Vertex| {
            self.from_landmarks[vertex as usize].0[..lane].iter().copied().min().filter(|&least| least < UNREACHED)
        };
        let farthest = || (0..adjacency.vertex_count() as Vertex).max_by_key(|&vertex| nearest(vertex));
        let landmark = nearest(start).and_then(|_| farthest()).unwrap_or(start);
        let reversed = self.to_landmarks.as_mut().map(|(reversed, rows)| (&*reversed, rows));
        for (adjacency, rows) in [(adjacency, &mut self.from_landmarks)].into_iter().chain(reversed) {
            let mut distances = vec![UNREACHED; rows.len()];
            let record = |vertex: Vertex, cost: Cost, _| {
                distances[vertex as usize] = cost as i32;
                false
            };
            search.run((adjacency, shift), &[landmark], |_| Some(0), record, budget)?;
            rows.iter_mut().zip(distances).for_each(|(row, distance)| row.0[lane] = distance);
        }
        self.count += 1;
        Ok(())
    }

    /// A consistent lower bound on the cost from a vertex to the nearest of `goals`, or `None` if it can reach none.
    #[inline(always)]
    pub fn heuristic(&self, goals: &[Vertex]) -> impl Fn(Vertex) -> Option<Cost> {
        let from = &self.from_landmarks[..];
        let to = self.to_landmarks.as_ref().map_or(from, |(_, rows)| rows);
        let (mut least_from, mut most_to, shift) = ([UNREACHED; MAX_LANDMARKS], [0; MAX_LANDMARKS], self.shift);
        for &goal in goals {
            for lane in 0..MAX_LANDMARKS {
                least_from[lane] = least_from[lane].min(from[goal as usize].0[lane]);
                most_to[lane] = most_to[lane].max(to[goal as usize].0[lane]);
            }
        }
        #[inline(always)]
        move |vertex| {
            let (from, to, mut bound) = (&from[vertex as usize].0, &to[vertex as usize].0, 0);
            for lane in 0..MAX_LANDMARKS {
                bound = bound.max((least_from[lane] - from[lane]).max(to[lane] - most_to[lane]));
            }
            (bound < 1 << DISTANCE_BITS).then(|| Cost::from(bound) << shift)
        }
    }
}
