//! Enumerates every path of a graph that repeats no node, by backtracking. The paths are shared among threads by their
//! prefixes.

use super::count::Count;
use super::graph::{Edge, StateGraph};
use super::numbered::NumberedSearch;
use super::space::add_cost;
use super::thread_pool::Abandoned;
use super::{Cost, Found, Meter};

/// Paths are extended breadth first until there are this many, or until they have `MAX_PREFIX` moves.
const TASKS: usize = 256;
const MAX_PREFIX: usize = 32;
/// The meter is told of the work after this many moves.
const MOVES_A_TICK: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Count,
    Routes,
    LongestToGoal,
    LongestAnywhere,
}

/// What was found among the paths of one task.
#[derive(Default)]
pub(super) struct PathSummary {
    pub paths: Count,
    pub longest: Incumbent,
    pub routes: Vec<Vec<u32>>,
}

/// The first of the most expensive paths so far. A better one is copied only from where it parts from this one, so a
/// path that improves at every move takes linear time.
#[derive(Default)]
pub(super) struct Incumbent {
    pub cost: Option<Cost>,
    nodes: Vec<u32>,
    /// How many nodes it is known to share with the start of the current path.
    shared: usize,
}

impl Incumbent {
    #[inline]
    pub fn offer(&mut self, path: &[u32], cost: Cost, meter: &Meter) {
        if self.cost.is_none_or(|known| cost > known) {
            self.nodes.truncate(self.shared);
            self.nodes.extend(&path[self.shared..]);
            (self.cost, self.shared) = (Some(cost), path.len());
            meter.note_longest(cost);
        }
    }

    /// Takes note that the current path has shrunk to this many nodes.
    #[inline]
    pub fn retreat(&mut self, len: usize) {
        self.shared = self.shared.min(len);
    }

    pub fn finish(self) -> Option<(Cost, Vec<u32>)> {
        Some((self.cost?, self.nodes))
    }
}

/// A path and, unless it is closed, all that extend it.
#[derive(Clone)]
struct Prefix {
    path: Vec<u32>,
    cost: Cost,
    ways: Count,
    is_closed: bool,
}

impl NumberedSearch<'_> {
    /// One summary for each task, in the order of the paths.
    pub(super) fn backtrack(
        &self,
        graph: &StateGraph,
        wanted: Wanted,
        modulo: Option<i64>,
    ) -> Found<Vec<PathSummary>, u32> {
        let (prefixes, meter) = (graph.prefixes(modulo)?, self.meter);
        let tasks: Vec<_> = prefixes.chunks(prefixes.len().div_ceil(4 * TASKS).max(1)).collect();
        let task = |index: usize, abandoned: Abandoned| {
            let (on_path, summary) = (vec![false; graph.nodes.len()], PathSummary::default());
            let mut backtracker = Backtracker { graph, wanted, modulo, meter, abandoned, on_path, summary };
            tasks[index].iter().try_for_each(|prefix| backtracker.run(prefix)).map(|()| backtracker.summary)
        };
        self.pool.in_order(tasks.len(), &task, Some(&task))
    }
}

impl StateGraph {
    fn prefixes(&self, modulo: Option<i64>) -> Found<Vec<Prefix>, u32> {
        let root = |start| Prefix { path: vec![start], cost: 0, ways: Count::of(1, modulo), is_closed: false };
        let mut prefixes: Vec<Prefix> = self.starts().map(root).collect();
        for _ in 0..MAX_PREFIX {
            if prefixes.len() >= TASKS {
                break;
            }
            for prefix in std::mem::take(&mut prefixes) {
                let last = prefix.path[prefix.path.len() - 1];
                prefixes.push(Prefix { is_closed: true, ..prefix.clone() });
                for edge in self.edges(last).iter().filter(|edge| !prefix.is_closed && !prefix.path.contains(&edge.to))
                {
                    if let Some(cost) = self.follow(last, prefix.cost, edge)? {
                        let (path, ways) =
                            ([&prefix.path[..], &[edge.to]].concat(), prefix.ways.times(self.ways(edge), modulo));
                        prefixes.push(Prefix { path, cost, ways, is_closed: false });
                    }
                }
            }
        }
        Ok(prefixes)
    }

    /// The total cost after a move, if that is in time.
    #[inline]
    fn follow(&self, from: u32, cost: Cost, edge: &Edge) -> Found<Option<Cost>, u32> {
        let total = add_cost(cost, edge.cost, &from)?;
        Ok((total <= self.node(edge.to).deadline).then_some(total))
    }
}

struct Backtracker<'a> {
    graph: &'a StateGraph,
    wanted: Wanted,
    modulo: Option<i64>,
    meter: &'a Meter<'a>,
    abandoned: Abandoned<'a>,
    /// All false between prefixes.
    on_path: Vec<bool>,
    summary: PathSummary,
}

impl Backtracker<'_> {
    fn run(&mut self, prefix: &Prefix) -> Found<(), u32> {
        let Prefix { mut path, mut cost, mut ways, is_closed } = prefix.clone();
        self.summary.longest.retreat(0);
        self.visit(&path, cost, ways);
        if is_closed {
            return Ok(());
        }
        path.iter().for_each(|&node| self.on_path[node as usize] = true);
        let (graph, mut node) = (self.graph, path[path.len() - 1]);
        let (mut edges, mut moves, mut above) = (graph.edges(node).iter(), 0, Vec::new());
        loop {
            if let Some(edge) = edges.find(|edge| !self.on_path[edge.to as usize]) {
                let Some(total) = graph.follow(node, cost, edge)? else { continue };
                above.push((node, cost, ways, std::mem::replace(&mut edges, graph.edges(edge.to).iter())));
                (node, cost, ways) = (edge.to, total, ways.times(graph.ways(edge), self.modulo));
                self.on_path[node as usize] = true;
                path.push(node);
                self.visit(&path, cost, ways);
                moves += 1;
                if moves == MOVES_A_TICK {
                    self.meter.tick(0, std::mem::take(&mut moves), path.len() as Cost)?;
                    if (self.abandoned)() {
                        break;
                    }
                }
            } else {
                self.on_path[node as usize] = false;
                path.pop();
                self.summary.longest.retreat(path.len());
                let Some(parent) = above.pop() else { break };
                (node, cost, ways, edges) = parent;
            }
        }
        path.iter().for_each(|&node| self.on_path[node as usize] = false);
        Ok(self.meter.tick(0, moves, path.len() as Cost)?)
    }

    #[inline]
    fn visit(&mut self, path: &[u32], cost: Cost, ways: Count) {
        let summary = &mut self.summary;
        match self.wanted {
            Wanted::LongestAnywhere => summary.longest.offer(path, cost, self.meter),
            _ if !self.graph.node(path[path.len() - 1]).is_goal => {}
            Wanted::LongestToGoal => summary.longest.offer(path, cost, self.meter),
            Wanted::Count | Wanted::Routes => {
                summary.paths = summary.paths.plus(ways, self.modulo);
                summary.routes.extend((self.wanted == Wanted::Routes).then(|| path.to_vec()));
            }
        }
    }
}
