//! Random graphs as spaces, and what the `pathfinding` crate says of them.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::time::Duration;

use fastrand::Rng;
use pathfinding::prelude::{bfs_reach, dfs_reach, dijkstra_reach};

use crate::budget::Budget;
use crate::search::{
    Cost, Found, Meter, Moves, Numbering, Search, Seen, Space, StateQuery, ThreadPool, Tolerance, Tuning, Within,
    seen_words,
};

pub type Node = [u64; 1];

pub struct Network {
    pub moves: Vec<Vec<(Node, Cost)>>,
    pub starts: Vec<Node>,
    pub is_goal: Vec<bool>,
    pub estimates: Vec<Cost>,
    pub within: Within,
    pub has_costs: bool,
    deadlines: Vec<Cost>,
    /// Which kind of set holds the states met: a hash table, bits, or first one and then the other.
    store: u8,
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub most_nodes: usize,
    pub most_moves: usize,
    pub least_cost: Cost,
    pub is_acyclic: bool,
}

pub fn index([node]: Node) -> usize {
    node as usize
}

impl Network {
    pub fn random(seed: u64, plan: Plan) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let size = rng.usize(1..=plan.most_nodes);
        // The dearest moves pass the reach of the queue's near buckets.
        let dearest = [None, Some(1), Some(4), Some(150)][rng.usize(..4)];
        let mut moves = vec![Vec::new(); size];
        for (from, moves) in moves.iter_mut().enumerate() {
            let targets = if plan.is_acyclic { from + 1..size.min(from + 12) } else { 0..size };
            for _ in 0..rng.usize(..=plan.most_moves).min(2 * targets.len()) {
                let cost = dearest.map_or(1, |dearest| rng.i64(plan.least_cost..=dearest));
                moves.push(([rng.usize(targets.clone()) as u64], cost));
            }
        }
        let mut starts: Vec<_> = (0..size.min(8) as u64).map(|node| [node]).collect();
        rng.shuffle(&mut starts);
        starts.truncate(rng.usize(1..=3));
        let latest = 5 * dearest.unwrap_or(1);
        let mut network = Self {
            moves,
            starts,
            is_goal: (0..size).map(|_| rng.usize(..size) < 2).collect(),
            estimates: vec![0; size],
            within: [Within::Unbounded, Within::Unbounded, Within::Fixed(rng.i64(-1..latest)), Within::Deadline]
                [rng.usize(..4)],
            has_costs: dearest.is_some(),
            deadlines: (0..size).map(|_| rng.i64(-1..2 * latest)).collect(),
            store: rng.u8(..3),
        };
        if rng.bool() {
            // Lower bounds that are not consistent, so that A* must open states again.
            let bound =
                |cost: Option<Cost>| if rng.bool() { cost.unwrap_or(1000) } else { rng.i64(0..=cost.unwrap_or(9)) };
            network.estimates = network.costs_to_goal().into_iter().map(bound).collect();
        }
        network
    }

    /// One cycle through every node, from node 0.
    pub fn ring(size: usize) -> Self {
        Self {
            moves: (1..=size).map(|next| vec![([(next % size) as u64], 1)]).collect(),
            starts: vec![[0]],
            is_goal: vec![false; size],
            estimates: vec![0; size],
            within: Within::Unbounded,
            has_costs: false,
            deadlines: Vec::new(),
            store: 0,
        }
    }

    /// What a search finds, which must be the same on one thread and on three.
    pub fn searched<T: PartialEq + std::fmt::Debug>(&self, search: impl Fn(&Search<Node>) -> Found<T, Node>) -> T {
        thread_local! {
            static POOLS: [ThreadPool; 2] = [1, 3].map(|threads| ThreadPool::new(NonZeroUsize::new(threads), &Tuning::SMALL));
        }
        let budget = Budget::new(Some(Duration::from_secs(60)), None);
        let [alone, shared] = POOLS.with(|pools| {
            pools.each_ref().map(|pool| {
                let meter = &Meter::new(&budget);
                search(&Search {
                    space: self,
                    starts: &self.starts,
                    within: self.within,
                    meter,
                    pool,
                    tuning: &Tuning::SMALL,
                    tolerance: Tolerance::Exact,
                })
                .unwrap()
            })
        });
        assert_eq!(alone, shared);
        alone
    }

    pub fn deadline(&self, node: Node) -> Cost {
        match self.within {
            Within::Unbounded => Cost::MAX,
            Within::Fixed(bound) => bound,
            Within::Deadline => self.deadlines[index(node)],
            Within::Estimated(_) => unreachable!("only a search makes such a bound, for itself"),
        }
    }

    /// The moves of a node, of those to one node only the first of the cheapest.
    pub fn distinct_moves(&self, from: Node) -> Vec<(Node, Cost)> {
        let moves = &self.moves[index(from)];
        let best = |to: Node| (0..moves.len()).filter(|&i| moves[i].0 == to).min_by_key(|&i| moves[i].1);
        (0..moves.len()).filter(|&i| best(moves[i].0) == Some(i)).map(|i| moves[i]).collect()
    }

    /// The least cost of each node that can be entered.
    pub fn least_costs(&self, stops_at_goals: bool) -> BTreeMap<Node, Cost> {
        // `None` is a node before all the starts.
        let onward = |node: Option<Node>| match node {
            None => self.starts.iter().map(|&start| (start, 0)).collect(),
            Some(node) if stops_at_goals && self.is_goal[index(node)] => Vec::new(),
            Some(node) => self.moves[index(node)].clone(),
        };
        if self.within == Within::Unbounded {
            let reached = dijkstra_reach(&None, |&node| onward(node).into_iter().map(|(to, cost)| (Some(to), cost)));
            return reached.filter_map(|item| Some((item.node?, item.total_cost))).collect();
        }
        let arrivals = bfs_reach((None, 0), |&(node, total)| {
            let arrivals = onward(node).into_iter().map(move |(to, cost)| (to, total + cost));
            arrivals.filter(|&(to, total)| total <= self.deadline(to)).map(|(to, total)| (Some(to), total))
        });
        let mut least = BTreeMap::new();
        for (node, total) in arrivals.filter_map(|(node, total)| Some((node?, total))) {
            least.entry(node).and_modify(|known| *known = total.min(*known)).or_insert(total);
        }
        least
    }

    /// Every path that repeats no node and goes on past no goal, with its cost, by start and then by move.
    pub fn simple_paths(&self) -> Vec<(Vec<Node>, Cost)> {
        let longer = |(path, total): &(Vec<Node>, Cost)| -> Vec<_> {
            let moves = match path.last() {
                None => self.starts.iter().map(|&start| (start, 0)).collect(),
                Some(&last) if self.is_goal[index(last)] => Vec::new(),
                Some(&last) => self.distinct_moves(last),
            };
            let legal = moves.into_iter().filter(|(to, cost)| !path.contains(to) && total + cost <= self.deadline(*to));
            legal.map(|(to, cost)| ([&path[..], &[to]].concat(), total + cost)).collect()
        };
        dfs_reach((Vec::new(), 0), longer).skip(1).collect()
    }

    pub fn ends_at_goal(&self, path: &[Node]) -> bool {
        path.last().is_some_and(|&last| self.is_goal[index(last)])
    }

    /// The cost of a path. It panics unless the path leaves a start, keeps to the moves and is never late.
    pub fn replay(&self, path: &[Node]) -> Cost {
        assert!(self.starts.contains(&path[0]) && self.deadline(path[0]) >= 0);
        path.windows(2).fold(0, |total, pair| {
            assert!(!self.is_goal[index(pair[0])], "a path ends at its first goal");
            let (to, cost) = self.distinct_moves(pair[0]).into_iter().find(|&(to, _)| to == pair[1]).unwrap();
            assert!(total + cost <= self.deadline(to));
            total + cost
        })
    }

    pub fn costs_to_goal(&self) -> Vec<Option<Cost>> {
        let size = self.moves.len();
        // The extra node comes after all the goals.
        let mut into = vec![Vec::new(); size + 1];
        for (from, moves) in self.moves.iter().enumerate() {
            moves.iter().for_each(|&(to, cost)| into[index(to)].push((from, cost)));
            into[size].extend(self.is_goal[from].then_some((from, 0)));
        }
        let mut costs = vec![None; size + 1];
        dijkstra_reach(&size, |&node| into[node].clone()).for_each(|item| costs[item.node] = Some(item.total_cost));
        costs.pop();
        costs
    }
}

impl Space for Network {
    type State = Node;

    fn has_costs(&self) -> bool {
        self.has_costs
    }

    fn expand(&self, states: &[Node], moves: &mut Moves<Node>) -> Found<(), Node> {
        moves.clear();
        for (origin, &state) in states.iter().enumerate() {
            for &(to, cost) in &self.moves[index(state)] {
                moves.push(origin, to, self.has_costs.then_some(cost));
            }
        }
        Ok(())
    }

    fn read(&self, query: StateQuery, states: &[Node], values: &mut Vec<i64>) -> Found<(), Node> {
        values.clear();
        values.extend(states.iter().map(|&state| match query {
            StateQuery::Goal => self.is_goal[index(state)].into(),
            StateQuery::Estimate => self.estimates[index(state)],
            StateQuery::Deadline => self.deadline(state),
        }));
        Ok(())
    }

    fn seen(&self) -> Box<dyn Seen<Node> + '_> {
        // The larger range starts as a hash table, and earns its bits midway.
        let count = [None, Some(self.moves.len() as u128), Some(1 << 20)][usize::from(self.store)];
        seen_words(count.and_then(|count| Numbering::new(count, None)))
    }

    fn shared(&self) -> Option<&(dyn Space<State = Node> + Sync)> {
        Some(self)
    }
}
