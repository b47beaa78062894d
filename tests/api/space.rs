//! The searches on a Rust type.

use std::num::NonZeroUsize;
use std::time::Duration;

use puzzle::{Moves, Options, Search, Space, Strategy};

/// The cells of a square, with the goal in the far corner.
struct Square(u8);

impl Space for Square {
    type State = (u8, u8);

    fn moves(&self, &(row, col): &(u8, u8), moves: &mut Moves<'_, (u8, u8)>) {
        let around = [(row.wrapping_sub(1), col), (row, col + 1), (row + 1, col), (row, col.wrapping_sub(1))];
        moves.extend(around.into_iter().filter(|&(row, col)| row < self.0 && col < self.0));
    }

    fn is_goal(&self, &cell: &(u8, u8)) -> bool {
        cell == (self.0 - 1, self.0 - 1)
    }
}

/// From 0 to 10, by steps of 1 at a cost of 1 and jumps of 5.
#[derive(Clone, Copy)]
struct Road {
    jump: u64,
    has_costs: bool,
    estimate: Option<u64>,
}

const ROAD: Road = Road { jump: 7, has_costs: true, estimate: None };

impl Space for Road {
    type State = u64;

    fn moves(&self, &x: &u64, moves: &mut Moves<'_, u64>) {
        moves.push_with_cost(x + 5, self.jump);
        moves.push(x + 1);
    }

    fn is_goal(&self, &x: &u64) -> bool {
        x == 10
    }

    fn has_costs(&self) -> bool {
        self.has_costs
    }

    fn estimate(&self, &x: &u64) -> Option<u64> {
        self.estimate.filter(|_| x == 0)
    }
}

#[test]
fn each_search_gives_the_known_figure() {
    for threads in [1, 3].into_iter().filter_map(NonZeroUsize::new) {
        let search = Search::new(&Square(5), [(0, 0), (0, 0)]).options(Options::new().threads(threads));
        assert_eq!((search.count(), search.paths(), search.shortest_paths()), (Ok(25), Ok(8512), Ok(70)));
        let routes = [search.shortest(), search.longest(), search.any()];
        let lengths = routes.map(|route| route.ok().flatten().map(|route| (route.cost(), route.states().len())));
        assert_eq!(lengths, [Some((8, 9)), Some((24, 25)), Some((8, 9))]);
    }
}

#[test]
fn within_bounds_the_cost() {
    let search = Search::new(&Square(5), [(0, 0)]).within(1);
    assert_eq!(search.distances(), Ok(vec![((0, 0), 0), ((0, 1), 1), ((1, 0), 1)]));
    assert_eq!((search.count(), search.shortest(), search.any()), (Ok(3), Ok(None), Ok(None)));
}

#[test]
fn costs_count_in_every_strategy_that_accepts_them() {
    let cost =
        |options| Search::new(&ROAD, [0]).options(options).shortest().map(|route| route.map(|route| route.cost()));
    assert_eq!(cost(Options::new()), Ok(Some(10)));
    for strategy in [Strategy::Dijkstra, Strategy::Astar, Strategy::Idastar] {
        assert_eq!(cost(Options::new().strategy(strategy)), Ok(Some(10)));
    }
    for strategy in [Strategy::Bfs, Strategy::Dfs] {
        assert_eq!(cost(Options::new().strategy(strategy)).map_err(|error| error.code()), Err("bad-strategy"));
    }
}

#[test]
fn a_space_that_misleads_is_an_error() {
    let code = |road| Search::new(&road, [0]).shortest().map_err(|error| error.code());
    assert_eq!(code(Road { has_costs: false, ..ROAD }), Err("bad-cost"));
    assert_eq!(code(Road { jump: u64::MAX, ..ROAD }), Err("overflow"));
    assert_eq!(code(Road { estimate: Some(11), ..ROAD }), Err("overestimate"));
}

#[test]
fn an_endless_space_stops_at_the_limit() {
    let options = Options::new().timeout(Duration::from_millis(50));
    assert!(Search::new(&ROAD, [0]).options(options).count().is_err_and(|error| error.is_limit()));
}

#[test]
fn remaining_is_the_cost_to_the_goal() {
    let remaining = Search::new(&Square(3), [(1, 1)]).remaining().expect("no limit is reached");
    assert_eq!(remaining.len(), 9);
    assert!(remaining.iter().all(|&((row, col), cost)| cost == u64::from(4 - row - col)));
}
