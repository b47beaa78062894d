//! Every search against the `pathfinding` crate, on random graphs with free moves, repeated moves and deadlines.

mod network;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow::Continue;

use pathfinding::prelude::{connected_components, count_paths, dfs_reach};

use super::{Counting, SearchError, Trace, Within};
use crate::vocabulary::Strategy::{self, Astar, Bfs, Dfs, Dijkstra, Idastar};
use network::{Network, Node, Plan, index};

const ROUTES: Counting = Counting { modulo: None, has_ways: false, wants_routes: true };
/// Few enough paths to list.
const SMALL: Plan = Plan { most_nodes: 9, most_moves: 5, least_cost: 0, is_acyclic: false };
/// Wide enough for several batches a layer, and for trees that are shared among threads.
const LARGE: Plan = Plan { most_nodes: 3000, most_moves: 6, ..SMALL };
/// Enough moves a node that repeats are merged through a table.
const BUSY: Plan = Plan { most_nodes: 40, most_moves: 30, ..SMALL };

/// Runs a check on one network for each seed, and names the seed that fails it.
fn for_networks(plans: &[(Plan, u64)], check: impl Fn(Network)) {
    for (place, &(plan, count)) in plans.iter().enumerate() {
        for seed in 0..count {
            let checked = std::panic::AssertUnwindSafe(|| check(Network::random(seed, plan)));
            assert!(std::panic::catch_unwind(checked).is_ok(), "seed {seed} of plan {place}");
        }
    }
}

fn exact(network: &Network, strategies: &[Strategy]) -> Vec<Strategy> {
    strategies.iter().copied().filter(|&strategy| strategy != Bfs || !network.has_costs).collect()
}

#[test]
fn a_traversal_enters_each_state_once_at_its_least_cost() {
    for_networks(&[(SMALL, 300), (LARGE, 24)], |network| {
        for strategy in exact(&network, &[Bfs, Dijkstra]) {
            let entered = network.searched(|search| {
                let mut entered = Vec::new();
                search.traverse(strategy, Trace::Nothing, &mut |states, _, cost| {
                    entered.extend(states.iter().map(|&state| (state, cost)));
                    Ok(Continue(()))
                })?;
                Ok(entered)
            });
            assert!(entered.is_sorted_by_key(|&(_, cost)| cost));
            let least = network.least_costs(false);
            assert_eq!(entered.len(), least.len());
            assert_eq!(entered.into_iter().collect::<BTreeMap<_, _>>(), least, "{strategy}");
        }
    });
}

#[test]
fn depth_first_search_takes_the_order_of_the_recursive_one() {
    for_networks(&[(SMALL, 300), (BUSY, 50), (LARGE, 6)], |mut network| {
        network.within = Within::Unbounded;
        let onward = |node: &Option<Node>| -> Vec<_> {
            let moves = |from| network.distinct_moves(from).into_iter().map(|(to, _)| to).collect();
            node.map_or_else(|| network.starts.clone(), moves).into_iter().map(Some).collect()
        };
        let first_goal = dfs_reach(None, onward).flatten().find(|&node| network.is_goal[index(node)]);
        let found = network.searched(|search| search.reach_goal(Dfs, Trace::Path));
        assert_eq!(found.as_ref().and_then(|(_, path)| path.last().copied()), first_goal);
        assert!(found.is_none_or(|(cost, path)| network.replay(&path) == cost));
    });
}

#[test]
fn every_strategy_finds_a_legal_path_of_the_least_cost() {
    for_networks(&[(SMALL, 400), (BUSY, 60), (LARGE, 30)], |network| {
        let least = network.least_costs(true).into_iter().filter(|&(node, _)| network.is_goal[index(node)]);
        let least = least.map(|(_, cost)| cost).min();
        // IDA* takes a thousand times the work of the others to see that there is no path.
        let is_quick = |&strategy: &Strategy| strategy != Idastar || least.is_some() || network.moves.len() < 100;
        for strategy in exact(&network, &[Bfs, Dijkstra, Astar, Idastar]).into_iter().filter(is_quick) {
            let found = network.searched(|search| search.reach_goal(strategy, Trace::Path));
            assert_eq!(found.as_ref().map(|&(cost, _)| cost), least, "{strategy}");
            assert!(found.is_none_or(|(cost, path)| network.replay(&path) == cost && network.ends_at_goal(&path)));
        }
    });
}

#[test]
fn without_costs_or_estimates_every_strategy_takes_the_first_path() {
    for_networks(&[(SMALL, 600), (LARGE, 60)], |mut network| {
        if network.has_costs {
            return;
        }
        network.estimates.fill(0);
        let first = network.searched(|search| search.reach_goal(Bfs, Trace::Path));
        if network.moves.len() <= SMALL.most_nodes {
            let paths = network.simple_paths().into_iter().filter(|(path, _)| network.ends_at_goal(path));
            assert_eq!(first, paths.min_by_key(|&(_, cost)| cost).map(|(path, cost)| (cost, path)));
        }
        for strategy in [Dijkstra, Astar, Idastar] {
            assert_eq!(network.searched(|search| search.reach_goal(strategy, Trace::Path)), first, "{strategy}");
        }
    });
}

#[test]
fn an_estimate_that_is_too_high_on_the_path_is_caught() {
    let mut network = Network::ring(5);
    network.is_goal[3] = true;
    network.estimates[1] = 3;
    for strategy in [Astar, Idastar] {
        assert!(network.searched(|search| {
            let error = search.reach_goal(strategy, Trace::Nothing).unwrap_err();
            Ok(matches!(error, SearchError::Overestimate { state: [1], estimate: 3, cost: 2 }))
        }));
    }
}

#[test]
fn paths_are_counted_and_listed_in_order() {
    for_networks(&[(SMALL, 500), (Plan { most_nodes: 20, is_acyclic: true, ..SMALL }, 100)], |network| {
        let paths = network.simple_paths().into_iter().map(|(path, _)| path);
        let routes: Vec<_> = paths.filter(|path| network.ends_at_goal(path)).collect();
        let count = Some(routes.len() as i64).filter(|&count| count > 0);
        assert_eq!(network.searched(|search| Ok(search.count_paths(Counting::default())?.count)), count);
        assert_eq!(
            network
                .searched(|search| Ok(search.count_paths(Counting { modulo: Some(3), ..Counting::default() })?.count)),
            count.map(|n| n % 3)
        );
        assert_eq!(network.searched(|search| Ok(routes_of(&search.count_paths(ROUTES)?))), routes);
    });
}

fn routes_of<S: Clone>(counted: &super::Counted<S>) -> Vec<Vec<S>> {
    let states = |route: &Vec<u32>| route.iter().map(|&number| counted.states[number as usize].clone()).collect();
    counted.routes.iter().map(states).collect()
}

#[test]
fn paths_without_cycles_are_counted_though_too_many_to_walk() {
    for_networks(&[(Plan { most_nodes: 150, most_moves: 8, is_acyclic: true, ..SMALL }, 40)], |mut network| {
        network.within = Within::Unbounded;
        let onward = |&node: &Node| network.distinct_moves(node).into_iter().map(|(to, _)| to);
        let from = |&start: &Node| count_paths(start, onward, |&node| network.is_goal[index(node)]) as i64;
        let count = network.searched(|search| Ok(search.count_paths(Counting::default())?.count));
        assert_eq!(count.unwrap_or(0), network.starts.iter().map(from).sum::<i64>());
    });
}

#[test]
fn counting_paths_ends_on_a_long_cycle() {
    assert_eq!(Network::ring(40_000).searched(|search| Ok(search.count_paths(Counting::default())?.count)), None);
}

#[test]
fn the_longest_path_is_legal_and_none_is_longer() {
    for_networks(&[(SMALL, 500), (Plan { most_nodes: 20, is_acyclic: true, ..SMALL }, 100)], |mut network| {
        for to_goal in [true, false] {
            let paths = network.simple_paths().into_iter().filter(|(path, _)| !to_goal || network.ends_at_goal(path));
            let found = network.searched(|search| search.longest(to_goal));
            assert_eq!(found.as_ref().map(|&(cost, _)| cost), paths.map(|(_, cost)| cost).max());
            if let Some((cost, path)) = found {
                assert_eq!((network.replay(&path), network.ends_at_goal(&path)), (cost, to_goal));
                assert_eq!(path.iter().collect::<BTreeSet<_>>().len(), path.len());
            }
            network.is_goal.fill(false);
        }
    });
}

#[test]
fn paths_through_corridors_are_those_of_a_walk_step_by_step() {
    for_networks(&[(Plan { most_nodes: 16, most_moves: 2, ..SMALL }, 1500)], |mut network| {
        network.within = Within::Unbounded;
        // Most moves get a way back, as in a maze.
        for (from, moves) in network.moves.clone().into_iter().enumerate() {
            for (to, cost) in moves.into_iter().filter(|&(to, _)| !(from + index(to)).is_multiple_of(5)) {
                network.moves[index(to)].push(([from as u64], cost));
            }
        }
        let paths: Vec<_> = network.simple_paths().into_iter().filter(|(path, _)| network.ends_at_goal(path)).collect();
        let count = network.searched(|search| Ok(search.count_paths(Counting::default())?.count));
        assert_eq!(count.unwrap_or(0), paths.len() as i64);
        let first_longest = paths.into_iter().map(|(path, cost)| (cost, path)).min_by_key(|&(cost, _)| -cost);
        assert_eq!(network.searched(|search| search.longest(true)), first_longest);
    });
}

#[test]
fn shortest_paths_are_counted_and_listed_in_order() {
    for_networks(&[(Plan { least_cost: 1, ..SMALL }, 800)], |network| {
        let paths: Vec<_> = network.simple_paths().into_iter().filter(|(path, _)| network.ends_at_goal(path)).collect();
        let least = paths.iter().map(|&(_, cost)| cost).min();
        let routes: Vec<_> = paths.into_iter().filter(|&(_, cost)| Some(cost) == least).map(|(path, _)| path).collect();
        let found = network.searched(|search| search.count_shortest_paths(ROUTES).map(|it| (it.count, routes_of(&it))));
        assert_eq!(found, (least.map(|_| routes.len() as i64), routes));
    });
}

#[test]
fn a_state_is_on_a_shortest_path_if_its_two_costs_add_up_to_the_least() {
    for_networks(&[(SMALL, 500), (BUSY, 100), (LARGE, 10)], |mut network| {
        network.within = Within::Unbounded;
        let rest = network.costs_to_goal();
        let through = |(node, cost)| Some((node, cost + rest[index(node)]?));
        let totals: Vec<_> = network.least_costs(true).into_iter().filter_map(through).collect();
        let least = totals.iter().map(|&(_, total)| total).min();
        let on_one = totals.into_iter().filter(|&(_, total)| Some(total) == least).map(|(node, _)| node);
        let found = network.searched(|search| Ok(search.on_shortest()?.into_iter().collect::<BTreeSet<_>>()));
        assert_eq!(found, on_one.collect());
    });
}

#[test]
fn regions_are_the_connected_components() {
    for_networks(&[(Plan { most_moves: 1, ..SMALL }, 200), (Plan { most_moves: 1, ..LARGE }, 10)], |mut network| {
        let size = network.moves.len();
        network.starts = (0..size as u64).map(|node| [node]).collect();
        let mut linked = vec![Vec::new(); size];
        for (from, moves) in network.moves.iter().enumerate() {
            for &(to, _) in moves {
                linked[from].push(index(to));
                linked[index(to)].push(from);
            }
        }
        let mut leaders = vec![0; size];
        for group in connected_components(&Vec::from_iter(0..size), |&node| linked[node].clone()) {
            let least = *group.iter().min().unwrap();
            group.into_iter().for_each(|node| leaders[node] = least as u32);
        }
        assert_eq!(network.searched(|search| search.regions(size, &|&node| index(node))), leaders);
    });
}
