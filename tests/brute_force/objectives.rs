//! Every objective, on random graphs. They are the cases of one input, to puzzles that each ask many questions.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::graph::{Graph, INF, Path};
use super::joined;
use crate::call::Call;

const GRAPHS: usize = 100;
const NONE: &str = "no solution";

const READING: &str = "
input counted { n, m, k, limit: int, arcs: [[int; 4]; m], firsts: [int; k], is_goal, value, hint: [int; n] }
let leaving = {a[0]: a for a in arcs}
state at: 0..n = each firsts
goal is_goal[at] == 1
";

/// A `find` statement, and what it must print for a graph.
type Question = (&'static str, fn(&Graph) -> String);

struct Family {
    rules: &'static str,
    costs: RangeInclusive<i64>,
    /// A number for each node, which the puzzle reads as `hint[at]`.
    hint: fn(&Graph, usize, &mut Rng) -> i64,
}

impl Family {
    fn new(rules: &'static str, costs: RangeInclusive<i64>) -> Self {
        Self { rules, costs, hint: |_, _, _| 0 }
    }

    fn case(&self, graph: &Graph, rng: &mut Rng) -> String {
        let arcs = graph.arcs.iter().map(|arc| format!("{} {} {} {}", arc.from, arc.to, arc.cost, arc.ways));
        let sizes = format!("{} {} {} {}", graph.goals.len(), graph.arcs.len(), graph.starts.len(), graph.limit);
        let goals = joined(graph.goals.iter().map(|&is_goal| i64::from(is_goal)));
        let hints = joined(graph.nodes().map(|node| (self.hint)(graph, node, rng)));
        [sizes, joined(arcs), joined(&graph.starts), goals, joined(&graph.values), hints].join("\n") + "\n"
    }

    /// Asks the questions on each engine, and under each of these strategies besides the usual ones.
    fn ask(&self, strategies: &[&str], questions: &[Question]) {
        let rng = &mut Rng::with_seed(1);
        let graphs: Vec<_> = (0..GRAPHS).map(|_| Graph::random(rng, &self.costs)).collect();
        let cases: Vec<_> = graphs.iter().map(|graph| self.case(graph, rng)).collect();
        let finds: Vec<_> = questions.iter().map(|&(find, _)| find).collect();
        let puzzle = format!("{READING}{}\n{}", self.rules, finds.join("\n"));
        let forced = strategies.iter().map(|strategy| format!("--strategy {strategy}"));
        for flags in ["--engine reference".into(), String::new()].into_iter().chain(forced) {
            let output = Call::run(&puzzle).args(&flags).stdin(format!("{GRAPHS}\n{}", cases.concat())).output();
            assert_eq!(output.status, 0, "{flags}\n{}", output.stderr);
            let mut lines = output.stdout.lines();
            for (graph, case) in graphs.iter().zip(&cases) {
                for (find, answer) in questions {
                    assert_eq!(lines.next(), Some(&*answer(graph)), "`{find}` {flags}, with\n{case}");
                }
            }
        }
    }
}

fn or_none(answer: Option<impl ToString>) -> String {
    answer.map_or(NONE.into(), |answer| answer.to_string())
}

fn to_goals(graph: &Graph, limit: i64) -> Vec<Path> {
    graph.paths_to_goals(&graph.starts, limit)
}

fn least(graph: &Graph, limit: i64) -> Option<i64> {
    to_goals(graph, limit).iter().map(|path| path.cost).min()
}

fn greatest(graph: &Graph, limit: i64) -> Option<i64> {
    to_goals(&graph.merged(), limit).iter().map(|path| path.cost).max()
}

fn cheapest(graph: &Graph) -> Vec<Path> {
    to_goals(graph, least(graph, INF).unwrap_or(0))
}

fn ways(paths: &[Path]) -> i64 {
    paths.iter().map(|path| path.ways).sum()
}

fn values(graph: &Graph, limit: i64) -> impl Iterator<Item = i64> {
    graph.distances(&graph.starts, limit).into_keys().map(|node| graph.values[node])
}

/// A whole number of tenths, as a real is printed.
fn tenths(cost: i64) -> String {
    (cost as f64 / 10.0).to_string()
}

/// An estimate that is true but not consistent, so that A* meets a state again at a lower cost.
fn estimate(graph: &Graph, node: usize, rng: &mut Rng) -> i64 {
    graph.remaining(node).min(50) * rng.i64(0..=1)
}

const BY_LEAST_COSTS: &[Question] = &[
    ("find shortest", |g| or_none(least(g, INF))),
    ("find shortest within limit", |g| or_none(least(g, g.limit))),
    ("find any as \"found\"", |g| or_none(least(g, INF).map(|_| "found"))),
    ("find longest", |g| or_none(greatest(g, INF))),
    ("find longest within limit", |g| or_none(greatest(g, g.limit))),
    ("find paths", |g| ways(&to_goals(&g.merged(), INF)).to_string()),
    ("find paths within limit modulo 3", |g| (ways(&to_goals(&g.merged(), g.limit)) % 3).to_string()),
    ("find count within limit", |g| values(g, g.limit).count().to_string()),
    ("find sum value[at]", |g| values(g, INF).sum::<i64>().to_string()),
    ("find max value[at]", |g| or_none(values(g, INF).max())),
    ("find min value[at] where value[at] > 0", |g| or_none(values(g, INF).filter(|&value| value > 0).min())),
    ("find each distance", |g| joined(g.distances(&g.starts, INF).into_values().collect::<BTreeSet<_>>())),
    ("find distances", |g| {
        joined(g.nodes().map(|node| g.distances(&g.starts, INF).get(&node).map_or(-1, |&cost| cost)))
    }),
    ("find regions as [groups[group][0] for group in region]", |g| joined(g.leaders())),
    ("find each at + 10 * min(remaining, 99) within limit", |g| {
        let marked = |node: usize| node as i64 + 10 * g.remaining(node).min(99);
        joined(g.distances(&g.starts, g.limit).into_keys().map(marked).collect::<BTreeSet<_>>())
    }),
];

const BY_SHORTEST_PATHS: &[Question] = &[
    ("find shortest paths", |g| ways(&cheapest(&g.merged())).to_string()),
    ("find each at where on_shortest", |g| {
        joined(cheapest(g).into_iter().flat_map(|path| path.nodes).collect::<BTreeSet<_>>())
    }),
];

#[test]
fn every_objective_without_costs() {
    let questions = [BY_LEAST_COSTS, BY_SHORTEST_PATHS].concat();
    Family::new("moves a[1] for a in leaving[at]", 1..=1).ask(&["dfs", "dijkstra", "idastar"], &questions);
}

#[test]
fn every_objective_with_costs() {
    const RULES: &str = "moves a[1] for a in leaving[at] cost a[2]";
    Family::new(RULES, 0..=4).ask(&["astar", "idastar", "bellman"], BY_LEAST_COSTS);
    Family::new(RULES, 1..=3).ask(&[], BY_SHORTEST_PATHS);
}

#[test]
fn moves_with_ways_add_up() {
    let questions: &[Question] = &[
        ("find paths", |g| ways(&to_goals(g, INF)).to_string()),
        ("find paths modulo 5", |g| (ways(&to_goals(g, INF)) % 5).to_string()),
        ("find paths within limit", |g| ways(&to_goals(g, g.limit)).to_string()),
        ("find paths as len(routes)", |g| to_goals(&g.merged(), INF).len().to_string()),
        ("find shortest paths", |g| ways(&cheapest(g)).to_string()),
        ("find shortest paths as len(routes)", |g| cheapest(&g.merged()).len().to_string()),
    ];
    Family::new("moves a[1] for a in leaving[at] cost a[2] ways a[3]\nmoves n - 1 ways 0", 1..=3).ask(&[], questions);
}

#[test]
fn negative_costs() {
    fn to_goal(graph: &Graph, limit: i64) -> String {
        let costs = graph.least_over_walks(limit, true).into_iter().zip(&graph.goals);
        or_none(costs.filter(|&(cost, &is_goal)| is_goal && cost < INF).map(|(cost, _)| cost).min())
    }
    let questions: &[Question] = &[
        ("find shortest using bellman", |g| to_goal(g, INF)),
        ("find shortest using bellman within limit", |g| to_goal(g, g.limit)),
        ("find distances using bellman else inf", |g| joined(g.least_over_walks(INF, false))),
        ("find longest", |g| or_none(greatest(g, INF))),
        ("find longest within limit", |g| or_none(greatest(g, g.limit))),
    ];
    Family::new("moves a[1] for a in leaving[at] cost a[2]", -3..=6).ask(&[], questions);
}

#[test]
fn real_costs_that_differ_by_rounding_are_equal() {
    let questions: &[Question] = &[
        ("find shortest as answer * 3 / 10", |g| or_none(least(g, INF).map(tenths))),
        ("find longest as answer * 3 / 10", |g| or_none(greatest(g, INF).map(tenths))),
        ("find shortest paths", |g| ways(&cheapest(&g.merged())).to_string()),
        ("find paths within real(limit) / 3", |g| ways(&to_goals(&g.merged(), g.limit)).to_string()),
        ("find each distance as len(answer)", |g| {
            g.distances(&g.starts, INF).into_values().collect::<BTreeSet<_>>().len().to_string()
        }),
        ("find sum round(3 * min(remaining, 33))", |g| {
            g.distances(&g.starts, INF).into_keys().map(|node| g.remaining(node).min(99)).sum::<i64>().to_string()
        }),
    ];
    Family::new("moves a[1] for a in leaving[at] cost real(a[2]) / 3", 1..=4).ask(&["astar", "bellman"], questions);
}

#[test]
fn real_costs_may_be_tiny_or_huge() {
    let questions: &[Question] = &[
        ("find shortest as round(answer / unit)", |g| or_none(least(g, INF))),
        ("find longest as round(answer / unit)", |g| or_none(greatest(g, INF))),
        ("find paths within limit * unit", |g| ways(&to_goals(&g.merged(), g.limit)).to_string()),
    ];
    for rules in [
        "let unit = 1.0 / 7 / 10 ** 11\nmoves a[1] for a in leaving[at] cost a[2] * unit",
        "let unit = 1.0 / 7 * 10 ** 7\nmoves a[1] for a in leaving[at] cost a[2] * unit",
    ] {
        Family::new(rules, 1..=6).ask(&[], questions);
    }
}

#[test]
fn a_true_bound_leaves_the_answer_as_it_is() {
    // A bound rules out none of the first states of a search, so many come before the graph.
    const RULES: &str = "state wait: 0..=70 = 70\nmove idle cost 0 { wait -= 1 }\n\
                         move go for a in leaving[at] if wait == 0 cost a[2] { at = a[1] }";
    let family = |costs, hint| Family { hint, ..Family::new(RULES, costs) };
    family(0..=4, estimate).ask(&["idastar"], &[("find shortest bound hint[at]", |g| or_none(least(g, INF)))]);
    let most_to_add = |g: &Graph, node, rng: &mut Rng| {
        g.paths_to_goals(&[node], INF).iter().map(|path| path.cost).max().unwrap_or(-20) + rng.i64(0..4)
    };
    let longest: &[Question] = &[
        ("find longest bound hint[at]", |g| or_none(greatest(g, INF))),
        ("find longest bound hint[at] within limit", |g| or_none(greatest(g, g.limit))),
    ];
    family(-2..=5, most_to_add).ask(&[], longest);
    let best_ahead = |g: &Graph, node, rng: &mut Rng| {
        g.distances(&[node], INF).into_keys().map(|later| g.values[later]).max().unwrap_or(0) + rng.i64(0..3)
    };
    let best: &[Question] = &[
        ("find max value[at] bound hint[at]", |g| or_none(values(g, INF).max())),
        ("find min -value[at] bound -hint[at] within limit", |g| or_none(values(g, g.limit).map(|value| -value).min())),
        ("find max value[at] where distance % 2 == 1 bound hint[at]", |g| {
            let odd = g.distances(&g.starts, INF).into_iter().filter(|(_, cost)| cost % 2 == 1);
            or_none(odd.map(|(node, _)| g.values[node]).max())
        }),
    ];
    family(0..=4, best_ahead).ask(&["bfs", "dfs"], best);
}

#[test]
fn states_that_are_the_same_count_once() {
    let rules = "state noise: int = 0\nmove go for a in leaving[at] cost a[2] { at = a[1]  noise += a[3] }\nsame by at";
    let questions: &[Question] = &[
        ("find shortest", |g| or_none(least(g, INF))),
        ("find any as \"found\"", |g| or_none(least(g, INF).map(|_| "found"))),
        ("find count within limit", |g| values(g, g.limit).count().to_string()),
        ("find shortest bound hint[at]", |g| or_none(least(g, INF))),
        ("find sum distance", |g| g.distances(&g.starts, INF).into_values().sum::<i64>().to_string()),
    ];
    Family { hint: estimate, ..Family::new(rules, 0..=4) }.ask(&["astar", "idastar"], questions);
}

#[test]
fn dominated_states_are_not_needed() {
    /// The paths that never use more fuel than there is. A cycle only wastes it.
    fn affordable(graph: &Graph, ends_at_goals: bool) -> Vec<Path> {
        let mut paths = graph.paths(&graph.starts, INF, ends_at_goals);
        paths.retain(|path| path.ways <= 12);
        paths
    }
    fn least_affordable(graph: &Graph) -> String {
        or_none(affordable(graph, true).iter().filter(|path| graph.goals[path.last()]).map(|path| path.cost).min())
    }
    let rules = "state fuel: 1..=12 = 12\nstate wear: int = 0\nprefer more fuel less wear\n\
                 move go for a in leaving[at] cost a[2] { at = a[1]  fuel = fuel / a[3]  wear += 1 }";
    let questions: &[Question] = &[
        ("find shortest", least_affordable),
        ("find shortest bound hint[at]", least_affordable),
        ("find max value[at] + fuel - wear", |g| {
            let score = |path: &Path| g.values[path.last()] + 12 / path.ways - (path.nodes.len() as i64 - 1);
            or_none(affordable(g, false).iter().map(score).max())
        }),
    ];
    Family { hint: estimate, ..Family::new(rules, 0..=4) }.ask(&["astar", "dijkstra", "dfs"], questions);
}
