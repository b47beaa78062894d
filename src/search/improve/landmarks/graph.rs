//! A space stored as adjacency arrays, and best-first search over them.

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::search::buckets::Buckets;
use crate::search::state_index::StateIndex;
use crate::search::{BATCH, Cost, Moves, Space};

/// How many vertices a search expands between two polls of the budget.
const POLL_INTERVAL: usize = 1 << 12;

pub(super) type Vertex = u32;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WeightedArc {
    pub to: Vertex,
    pub cost: Cost,
}

#[derive(PartialEq)]
pub(super) struct Adjacency {
    /// Where the arcs of each vertex begin, and then where the last ones end.
    offsets: Vec<usize>,
    /// Those of one vertex are in rising order.
    arcs: Vec<WeightedArc>,
}

/// All the states that can be reached from some roots.
pub(super) struct StoredGraph<const N: usize> {
    pub vertices: StateIndex<[u64; N]>,
    pub adjacency: Adjacency,
}

impl<const N: usize> StoredGraph<N> {
    /// `None` if it has more states or arcs than allowed, if a move fails, or if a limit is reached.
    pub fn explore(
        space: &dyn Space<State = [u64; N]>,
        roots: &[[u64; N]],
        [max_states, max_arcs]: [usize; 2],
        budget: &Budget,
    ) -> Option<Self> {
        let (mut vertices, mut offsets, mut arcs) = (StateIndex::new(), vec![0], Vec::new());
        let (mut done, mut moves, mut targets) = (0, Moves::new(true), Vec::new());
        vertices.insert(roots, &mut targets, budget).ok()?;
        while done < vertices.states().len() {
            let count = BATCH.min(vertices.states().len() - done);
            space.expand(&vertices.states()[done..done + count], &mut moves).ok()?;
            budget.poll().ok()?;
            budget.grow(&mut arcs, moves.to.len()).ok()?;
            vertices.insert(&moves.to, &mut targets, budget).ok()?;
            let mut index = 0;
            for origin in 0..count as u32 {
                let first = arcs.len();
                while moves.origins.get(index) == Some(&origin) {
                    arcs.push(WeightedArc { to: targets[index], cost: moves.cost(index) });
                    index += 1;
                }
                arcs[first..].sort_unstable();
                offsets.push(arcs.len());
            }
            done += count;
            if vertices.states().len() > max_states || arcs.len() > max_arcs {
                return None;
            }
        }
        Some(Self { vertices, adjacency: Adjacency { offsets, arcs } })
    }

    pub fn states(&self) -> &[[u64; N]] {
        self.vertices.states()
    }
}

impl Adjacency {
    pub fn vertex_count(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline(always)]
    pub fn arcs_of(&self, vertex: Vertex) -> &[WeightedArc] {
        &self.arcs[self.offsets[vertex as usize]..self.offsets[vertex as usize + 1]]
    }

    /// No path that enters each vertex at most once costs more than this. `None` if it overflows, or a cost is
    /// negative.
    pub fn cost_bound(&self) -> Option<Cost> {
        let greatest = |vertex| self.arcs_of(vertex).iter().map(|arc| arc.cost).max().unwrap_or(0);
        let bound = (0..self.vertex_count() as Vertex).map(greatest).try_fold(0, Cost::checked_add);
        bound.filter(|_| self.arcs.iter().all(|arc| arc.cost >= 0))
    }

    pub fn reversed(&self, budget: &Budget) -> Result<Self> {
        budget.reserve(size_of_val(&*self.arcs) + size_of_val(&*self.offsets))?;
        let mut offsets = vec![0; self.offsets.len()];
        self.arcs.iter().for_each(|arc| offsets[arc.to as usize] += 1);
        (1..offsets.len()).for_each(|index| offsets[index] += offsets[index - 1]);
        let mut arcs = vec![WeightedArc::default(); self.arcs.len()];
        for from in (0..self.vertex_count() as Vertex).rev() {
            for arc in self.arcs_of(from).iter().rev() {
                offsets[arc.to as usize] -= 1;
                arcs[offsets[arc.to as usize]] = WeightedArc { to: from, cost: arc.cost };
            }
        }
        Ok(Self { offsets, arcs })
    }
}

#[derive(Clone, Copy, Default)]
struct VertexLabel {
    cost: Cost,
    /// That of a source is the vertex itself.
    parent: Vertex,
    /// The search's stamp if the vertex is open, and one more if it is closed. With any less, it has not been met.
    stamp: u32,
}

/// A* under a consistent heuristic. Its memory serves one search after another without being cleared.
pub(super) struct GraphSearch {
    labels: Vec<VertexLabel>,
    stamp: u32,
    queue: Buckets<Vertex>,
    /// How many vertices the last search expanded, and how many arcs.
    pub expanded: [usize; 2],
}

impl GraphSearch {
    pub fn new(vertices: usize) -> Self {
        Self { labels: vec![VertexLabel::default(); vertices], stamp: 0, queue: Buckets::new(), expanded: [0; 2] }
    }

    /// Closes vertices by rising cost plus heuristic, and gives the first at which `is_end` holds. That is told the
    /// cost of the vertex, and its heuristic. Each arc costs `cost >> shift`, and a vertex without a heuristic is not
    /// entered.
    #[inline(always)]
    pub fn run(
        &mut self,
        (adjacency, shift): (&Adjacency, u32),
        sources: &[Vertex],
        heuristic: impl Fn(Vertex) -> Option<Cost>,
        mut is_end: impl FnMut(Vertex, Cost, Cost) -> bool,
        budget: &Budget,
    ) -> Result<Option<Vertex>> {
        if self.stamp > u32::MAX - 4 {
            *self = Self::new(self.labels.len());
        }
        (self.stamp, self.expanded) = (self.stamp + 2, [0; 2]);
        self.queue.clear();
        let (open, labels, queue) = (self.stamp, &mut self.labels[..], &mut self.queue);
        for &source in sources {
            labels[source as usize] = VertexLabel { cost: 0, parent: source, stamp: open };
            heuristic(source).into_iter().for_each(|total| queue.push(total, source));
        }
        // Among equal totals the latest goes first, which follows one cheapest path instead of all.
        let mut stack = Vec::new();
        while let Some(now) = queue.pop(&mut stack) {
            while let Some(vertex) = stack.pop() {
                let VertexLabel { cost, stamp, .. } = labels[vertex as usize];
                if stamp != open {
                    continue;
                }
                labels[vertex as usize].stamp = open + 1;
                if is_end(vertex, cost, now - cost) {
                    return Ok(Some(vertex));
                }
                let arcs = adjacency.arcs_of(vertex);
                self.expanded = [self.expanded[0] + 1, self.expanded[1] + arcs.len()];
                if self.expanded[0].is_multiple_of(POLL_INTERVAL) {
                    budget.poll()?;
                }
                for arc in arcs {
                    let (cost, label) = (cost + (arc.cost >> shift), &mut labels[arc.to as usize]);
                    if label.stamp >= open && label.cost <= cost {
                        continue;
                    }
                    *label = VertexLabel { cost, parent: vertex, stamp: open };
                    match heuristic(arc.to).map(|rest| cost + rest) {
                        Some(total) if total == now => stack.push(arc.to),
                        Some(total) => queue.push(total, arc.to),
                        None => {}
                    }
                }
            }
        }
        Ok(None)
    }

    /// The vertices from one that the last search closed back to a source, with their costs.
    pub fn path_from(&self, end: Vertex) -> impl Iterator<Item = (Vertex, Cost)> {
        let parent = |&vertex: &Vertex| Some(self.labels[vertex as usize].parent).filter(|&parent| parent != vertex);
        std::iter::successors(Some(end), parent).map(|vertex| (vertex, self.labels[vertex as usize].cost))
    }
}
