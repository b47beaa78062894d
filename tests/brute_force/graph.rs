//! Small random graphs, and what each objective means on them, found by trying everything.

use std::collections::BTreeMap;

use fastrand::Rng;

pub const INF: i64 = 10i64.pow(18);

#[derive(Clone, Copy)]
pub struct Arc {
    pub from: usize,
    pub to: usize,
    pub cost: i64,
    pub ways: i64,
}

pub struct Graph {
    pub arcs: Vec<Arc>,
    pub starts: Vec<usize>,
    pub goals: Vec<bool>,
    /// A number for each node, for the objectives that take one.
    pub values: Vec<i64>,
    pub limit: i64,
}

/// A path, with its cost and the number of times that it counts.
pub struct Path {
    pub nodes: Vec<usize>,
    pub cost: i64,
    pub ways: i64,
}

impl Graph {
    pub fn random(rng: &mut Rng, costs: &std::ops::RangeInclusive<i64>) -> Self {
        let (size, is_acyclic) = (rng.usize(1..=7), rng.u8(..3) == 0);
        let arc = |rng: &mut Rng| {
            let (a, b) = (rng.usize(..size), rng.usize(..size));
            let (from, to) = if is_acyclic { (a.min(b), a.max(b)) } else { (a, b) };
            Arc { from, to, cost: rng.i64(costs.clone()), ways: rng.i64(1..=3) }
        };
        Self {
            arcs: (0..rng.usize(..=3 * size)).map(|_| arc(rng)).collect(),
            starts: (0..size).filter(|&node| node == 0 || rng.u8(..6) == 0).collect(),
            goals: (0..size).map(|node| node + 1 == size || rng.u8(..8) == 0).collect(),
            values: (0..size).map(|_| rng.i64(-9..=9)).collect(),
            limit: rng.i64(0..=2 * costs.end()),
        }
    }

    pub fn nodes(&self) -> std::ops::Range<usize> {
        0..self.goals.len()
    }

    /// Every path from one of `starts` that repeats no node, never costs more than `limit` and, if `ends_at_goals`,
    /// does not go on from a goal. Each arc makes paths of its own.
    pub fn paths(&self, starts: &[usize], limit: i64, ends_at_goals: bool) -> Vec<Path> {
        let mut paths: Vec<_> = starts.iter().map(|&start| Path { nodes: vec![start], cost: 0, ways: 1 }).collect();
        let mut done = 0;
        while let Some(Path { nodes, cost, ways }) = paths.get(done) {
            let last = nodes[nodes.len() - 1];
            let is_legal = |arc: &&Arc| arc.from == last && !nodes.contains(&arc.to) && cost + arc.cost <= limit;
            let extended = |arc: &Arc| Path {
                nodes: [nodes, &[arc.to][..]].concat(),
                cost: cost + arc.cost,
                ways: ways * arc.ways,
            };
            let longer: Vec<_> = self.arcs.iter().filter(is_legal).map(extended).collect();
            paths.extend(longer.into_iter().filter(|_| !(ends_at_goals && self.goals[last])));
            done += 1;
        }
        paths
    }

    pub fn paths_to_goals(&self, starts: &[usize], limit: i64) -> Vec<Path> {
        let mut paths = self.paths(starts, limit, true);
        paths.retain(|path| self.goals[path.last()]);
        paths
    }

    /// The least cost of each node that is reached. No cost may be negative.
    pub fn distances(&self, starts: &[usize], limit: i64) -> BTreeMap<usize, i64> {
        let paths = self.paths(starts, limit, false);
        let least = |node| paths.iter().filter(|path| path.last() == node).map(|path| (node, path.cost)).min();
        self.nodes().filter_map(least).collect()
    }

    pub fn remaining(&self, node: usize) -> i64 {
        self.paths_to_goals(&[node], INF).iter().map(|path| path.cost).min().unwrap_or(INF)
    }

    /// The least cost of each node over walks, which may repeat nodes: `-INF` if longer walks keep lowering it.
    pub fn least_over_walks(&self, limit: i64, ends_at_goals: bool) -> Vec<i64> {
        let mut costs: Vec<_> = self.nodes().map(|node| if self.starts.contains(&node) { 0 } else { INF }).collect();
        let mut run = |rounds| {
            for arc in (0..rounds).flat_map(|_| &self.arcs).filter(|arc| !(ends_at_goals && self.goals[arc.from])) {
                if costs[arc.from] < INF && costs[arc.from] + arc.cost <= limit {
                    costs[arc.to] = costs[arc.to].min(costs[arc.from] + arc.cost);
                }
            }
            costs.clone()
        };
        let (early, late) = (run(500), run(500));
        early.iter().zip(late).map(|(&early, late)| if late < early { -INF } else { late }).collect()
    }

    /// For each node, the least node that a chain of arcs in either direction links it to.
    pub fn leaders(&self) -> Vec<usize> {
        let mut leaders: Vec<_> = self.nodes().collect();
        for arc in self.nodes().flat_map(|_| &self.arcs) {
            let least = leaders[arc.from].min(leaders[arc.to]);
            (leaders[arc.from], leaders[arc.to]) = (least, least);
        }
        leaders
    }

    /// The graph in which parallel arcs without `ways` are one: the cheapest.
    pub fn merged(&self) -> Self {
        let mut cheapest = BTreeMap::new();
        for arc in &self.arcs {
            let known = cheapest.entry((arc.from, arc.to)).or_insert(Arc { ways: 1, ..*arc });
            known.cost = known.cost.min(arc.cost);
        }
        let (starts, goals, values) = (self.starts.clone(), self.goals.clone(), self.values.clone());
        Self { arcs: cheapest.into_values().collect(), starts, goals, values, limit: self.limit }
    }
}

impl Path {
    pub fn last(&self) -> usize {
        self.nodes[self.nodes.len() - 1]
    }
}
