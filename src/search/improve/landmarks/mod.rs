//! A* with landmarks (ALT), for many searches of one space. The space is stored as a graph once the searches have
//! expanded several times as many states as it has, and a landmark is added each time that they have paid for one.
//!
//! It needs no proof: every move is in the graph, and the goal is tested at every state of it.

mod distances;
mod graph;

use super::CheapestPath;
use super::analysis::Hindrance;
use crate::budget::Budget;
use crate::host::cpu::widest;
use crate::search::space::first_goal;
use crate::search::{Cost, Found, Moves, Path, Search, Space, StateQuery};
use distances::LandmarkDistances;
use graph::{GraphSearch, StoredGraph, Vertex};

/// A stored graph has at most this many states, and this many arcs.
const MAX_SIZE: [usize; 2] = [1 << 23, 1 << 26];
/// It is explored up to one part in this many of the states that the searches have expanded.
const EXPLORED_SHARE: usize = 4;
/// It is at most this many times as large as the mean search, since the goal is tested on all of it.
const MAX_SIZE_IN_SEARCHES: usize = 16;
/// After a failure, it is explored again once this many times as much is allowed.
const RETRY_FACTOR: usize = 3;
/// How many of the starts that lie outside the graph are remembered.
const MAX_ROOTS: usize = 1 << 10;
/// How many states the goal is tested on at once.
const SCAN_BATCH: usize = 1 << 10;

const TOO_LARGE: Hindrance = "the searches share a space, but it is too large to store";

/// What is known of the searches that share one space.
#[derive(Default)]
pub(super) struct Landmarks<const N: usize> {
    index: Option<LandmarkIndex<N>>,
    /// Starts that the graph does not have.
    roots: Vec<[u64; N]>,
    /// Of the searches that the graph has not served: how many there were, the states of all, and those of the largest.
    searches: usize,
    states: usize,
    largest: usize,
    /// The size up to which the space was last explored in vain.
    tried: usize,
}

struct LandmarkIndex<const N: usize> {
    graph: StoredGraph<N>,
    distances: LandmarkDistances,
    search: GraphSearch,
    /// The vertices that searches have expanded, less those expanded for landmarks.
    credit: usize,
    /// The vertex of the cheapest arc that costs anything. Real costs may be in another unit in a later search.
    sample: Vertex,
}

impl<const N: usize> Landmarks<N> {
    /// Takes note of a search that expanded this many states without the graph.
    pub fn note(&mut self, starts: &[[u64; N]], states: usize) {
        (self.searches, self.states, self.largest) =
            (self.searches + 1, self.states + states, self.largest.max(states));
        self.roots.extend(starts.iter().take(MAX_ROOTS - self.roots.len()));
    }

    pub fn hindrance(&self) -> Option<Hindrance> {
        (self.tried > 0).then_some(TOO_LARGE)
    }

    /// The size of the graph, and the number of landmarks.
    pub fn size(&self) -> [usize; 2] {
        self.index.as_ref().map_or([0; 2], |index| [index.graph.states().len(), index.distances.count])
    }

    /// Stores the graph if that is due.
    pub fn prepare(&mut self, space: &dyn Space<State = [u64; N]>, starts: &[[u64; N]], budget: &Budget) {
        let [stored, _] = self.size();
        let mean = self.states / self.searches.max(1);
        let allowed = (self.states / EXPLORED_SHARE).min(stored + MAX_SIZE_IN_SEARCHES * mean).min(MAX_SIZE[0]);
        // A new graph must make its landmarks again.
        if allowed <= (self.largest + self.largest / 4).max(RETRY_FACTOR * self.tried).max(4 * stored) {
            return;
        }
        let known = self.index.iter().flat_map(|index| index.graph.states());
        let roots: Vec<_> = known.chain(&self.roots).chain(starts).copied().collect();
        let index = StoredGraph::explore(space, &roots, [allowed, MAX_SIZE[1]], budget).and_then(|graph| {
            // A cost and a heuristic, each about this bound, must not overflow when they are added.
            let bound = graph.adjacency.cost_bound().filter(|&bound| bound < Cost::MAX / 8)?;
            let distances = LandmarkDistances::new(&graph.adjacency, bound, budget).ok()?;
            let cheapest = |&vertex: &Vertex| {
                graph
                    .adjacency
                    .arcs_of(vertex)
                    .iter()
                    .map(|arc| arc.cost)
                    .filter(|&cost| cost > 0)
                    .min()
                    .unwrap_or(Cost::MAX)
            };
            let sample = (0..graph.states().len() as Vertex).min_by_key(cheapest)?;
            Some(LandmarkIndex { search: GraphSearch::new(graph.states().len()), graph, distances, credit: 0, sample })
        });
        match index {
            Some(_) => *self = Self { index, ..Self::default() },
            None => self.tried = allowed,
        }
    }

    /// The cost of a cheapest path. `None` unless the graph has the starts, and the goal and any estimate that the
    /// search follows fail at none of its states.
    pub fn search(
        &mut self,
        search: &Search<[u64; N]>,
        follows_estimate: bool,
    ) -> Option<Found<CheapestPath<N>, [u64; N]>> {
        let index = self.index.as_mut().filter(|index| index.has_unit_of(search.space))?;
        let sources = search.starts.iter().map(|start| index.graph.vertices.get(start));
        let sources = sources.collect::<Option<Vec<_>>>().filter(|sources| !sources.is_empty())?;
        let (mut goals, mut values) = (Vec::new(), Vec::new());
        for (states, first) in index.graph.states().chunks(SCAN_BATCH).zip((0..).step_by(SCAN_BATCH)) {
            if first_goal(search.space, states, &mut values).ok()?.is_some() {
                search.space.read(StateQuery::Goal, states, &mut values).ok()?;
                goals.extend((first..).zip(&values).filter(|(_, is_goal)| **is_goal != 0).map(|(vertex, _)| vertex));
            }
            if follows_estimate {
                search.space.read(StateQuery::Estimate, states, &mut values).ok()?;
            }
        }
        Some(index.cheapest(search, &sources, &goals).and_then(|path| {
            path.iter().filter(|_| follows_estimate).try_for_each(|path| search.check_estimates(path))?;
            Ok(path.map(|path| (path.cost(), path.states)))
        }))
    }
}

impl<const N: usize> LandmarkIndex<N> {
    fn has_unit_of(&self, space: &dyn Space<State = [u64; N]>) -> bool {
        let (mut moves, arcs) = (Moves::new(false), self.graph.adjacency.arcs_of(self.sample));
        space.expand(&[self.graph.states()[self.sample as usize]], &mut moves).is_ok()
            && moves.costs.iter().all(|&cost| arcs.iter().any(|arc| arc.cost == cost))
    }

    /// `goals` are in rising order.
    fn cheapest(
        &mut self,
        search: &Search<[u64; N]>,
        sources: &[Vertex],
        goals: &[Vertex],
    ) -> Found<Option<Path<[u64; N]>>, [u64; N]> {
        let (adjacency, budget, within) = (&self.graph.adjacency, search.meter.budget, search.within);
        if goals.is_empty() {
            return Ok(None);
        }
        while let Some(price) = self.distances.price().map(|price| price / 2).filter(|&price| price <= self.credit) {
            self.distances.add(adjacency, sources[0], &mut self.search, budget)?;
            self.credit -= price;
        }
        let (heuristic, mut is_late) = (self.distances.heuristic(goals), false);
        let is_end = |vertex: Vertex, cost: Cost, rest: Cost| {
            is_late = within.is_past(cost + rest);
            is_late || rest == 0 && goals.binary_search(&vertex).is_ok()
        };
        let end = widest(
            #[inline(always)]
            || self.search.run((adjacency, 0), sources, heuristic, is_end, budget),
        )?;
        let [states, moves] = self.search.expanded;
        self.credit = self.credit.saturating_add(states);
        search.meter.tick(states, moves, 0)?;
        let steps = |end| self.search.path_from(end).map(|(vertex, cost)| (self.graph.states()[vertex as usize], cost));
        Ok(end.filter(|_| !is_late).map(|end| Path::from_end(steps(end))))
    }
}
