//! Walks in many wordings against the reference evaluator, on seeded random boards.

use std::ops::ControlFlow::Continue;

use fastrand::Rng;

use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::SpaceKind;
use crate::run::{Engine, Event, Feed, Options, run};
use crate::search::Tuning;
use crate::syntax::{Loaded, Loader, parse};

/// The tiles that the wordings use, and what stands for them on other kinds of board.
const TILES: [[&str; 4]; 4] =
    [["'.'", "'#'", "'G'", "'S'"], ["'·'", "'墙'", "'G'", "'🐄'"], ["0", "1", "7", "2"], ["5", "(-1)", "900", "0"]];

const PREAMBLE: &str = "
    param wall = '#'
    let corner = last(cells())
    let g = level
    let is_free(b, c) = c in b and b[c] != wall
    let weight(t) = if t == 'G' then 3 else if t == '.' then 0 else -2
    let seen(c, d) = count(g[p] == 'G' for p in ray(c, d, wall))
";

const TERRAIN: &[&str] = &[
    "",
    "blocked '#'",
    "blocked wall; blocked 'G'",
    "blocked tile in ['#', 'G']",
    "blocked not is_free(g, here)",
    "blocked any(level[here] == t for t in ['G', '#'])",
    "blocked tile == mark",
    "blocked [spot, corner * 2]; blocked '#'",
    "blocked '#'; blocked tile != 'S' and 6 / (weight(tile) + 2) < 2",
];

/// Each takes its steps from `steps`.
const MOVES: &[&str] = &[
    "moves steps",
    "moves d for d in reverse(steps); moves steps[0], steps[0] * 0, steps[1] * 3",
    "moves steps if board[next] != '#'",
    "moves steps if dir != steps[0] and g[here + dir] != mark",
    "moves steps[i] for i in 0..len(steps) if i % 3 != 1 { let t = g[next]; require t != 'G' }",
    "moves to [here + d for d in steps]",
    "move go for d in steps { here += d }",
    "move go for d in steps if is_free(board, here - d) { here = here - d }",
    "move go for d in steps if get(g, d + here, '#') != '#' { here += d }",
    "move go for d in steps { here += d; here += d; require tile != 'G' }",
];

const FLAT_STEPS: &[&str] =
    &["orthogonal", "king", "knight", "hex", "[right, down]", "leaper(1, 6)", "[(0, 1), (-4, 3), (1, -4), (0, case)]"];
const DEEP_STEPS: &[&str] = &["orthogonal3", "[(0, 1, 0), (0, 0, 1)]", "[(1, 2, 0), (-1, 0, 1), (0, -1, -1)]"];

const STARTS: &[&str] =
    &["'S'", "'.'", "spot", "[corner, spot, corner]", "tile == 'G'", "here == spot", "on_edge(here)"];
const GOALS: &[&str] = &["'G'", "corner", "[spot, corner * 2]", "tile == mark", "corner == here", "weight(tile) > 5"];

const FINDS: &[&str] = &[
    "find shortest",
    "find shortest within 3 - case * 2",
    "find shortest as \"{answer} {here}\" using dijkstra",
    "find shortest as \"{path} {trail(here)}\"",
    "find shortest as path using astar",
    "find shortest within 3 using idastar",
    "find shortest with wall = 'G'; find shortest",
    "find shortest paths modulo 1000",
    "find any using bfs",
    "find any as \"{answer} {here}\"",
    "find paths within 2",
    "find longest within 2 as path",
    "find count; find max distance; find count where distance % 2 == 0",
    "find count within 5 where tile == 'G'",
    "find count where on_shortest",
    "find count where here in [spot, corner] using dfs",
    "find sum weight(tile) else -1",
    "find sum 6 / weight(tile) where tile != '.'",
    "find max distance where tile == 'G' as \"{answer} {here}\"",
    "find min tile as \"{answer} {here} {path}\"",
    "find each tile",
    "find distances within 20",
    "find regions",
    "find regions as \"{sizes} {region}\" else \"none\"",
    "find max sum(seen(here, d) for d in steps) as \"{answer} {here}\"",
    "find max seen(here, steps[0]) as \"{here} {path}\" within 30",
    "find min 2 * seen(here, steps[0]) - len(ray(here, steps[1], 'G')) + weight(tile) as \"{answer} {here}\"",
    "find sum sum(weight(g[c]) * k for c in ray(here, steps[1], '#'), k in 1..3 if g[c] != 'S')",
    "print [(find count from c within 2 where tile == g[c]) for c in [spot, corner, spot]]",
    "print [(find shortest from spot to c else -1) for c in [spot, corner, corner * 0]]",
];

/// Each comes close to a walk. Whichever space runs it must give the reference's result, or its error.
const NEAR_MISSES: &[&str] = &[
    "moves steps if tile != 'G'",
    "moves steps if g[next] != tile",
    "moves steps if g[next + dir] != '#'",
    "moves steps if next + dir in g",
    "moves steps[0] if g[next] != 'G'; moves steps[1]",
    "moves steps if 1 / weight(g[next]) < 5",
    "moves steps { next = next + dir }",
    "moves steps cost 2",
    "moves slide steps",
    "move go for d in steps if g[here + d] != '#' { here += d }",
    "move go for d in steps { here += 2 * d; here -= d }",
    "move go for d in steps { if tile == '.' { here += d } }",
    "moves steps; blocked 1 / weight(tile) == 1",
    "moves steps; find sum 1 / (weight(tile) + 2)",
    "moves steps; find max seen(here + steps[0], steps[1])",
    "moves steps; find max seen(here, steps[0] * 0)",
    "moves steps; find sum seen(here, steps[0]) * inf",
    "moves steps; find max count(tile == 'G' for c in ray(here, steps[0], '#'))",
    "moves steps; let f(r) = sum(count(g[a] == 'G' for b in r) for a in r); find max f(ray(here, steps[0], '#'))",
    "moves steps; find count where tile == 'G' and distance > 2",
];

struct NoFiles;

impl Loader for NoFiles {
    fn load(&self, _: &Source, _: &str) -> Result<Loaded> {
        unreachable!("no puzzle here uses a file")
    }

    fn identity(&self, source: &Source) -> String {
        source.name.clone()
    }
}

/// A puzzle with these moves and searches, and an input with a case for each of the sides.
fn generate(rng: &mut Rng, moves: &str, finds: &str, sides: &[u32]) -> (String, String) {
    let (tiles, is_deep) = (TILES[rng.usize(..6).saturating_sub(2)], rng.u8(..5) == 0);
    let of_int = if tiles[0].starts_with('\'') { "" } else { "of int" };
    let (size, spot) = if is_deep { ("2, rows, cols", "(1, r, c)") } else { ("rows, cols", "(r, c)") };
    let [terrain, steps, start, goal] =
        [TERRAIN, if is_deep { DEEP_STEPS } else { FLAT_STEPS }, STARTS, GOALS].map(|all| all[rng.usize(..all.len())]);
    let puzzle = format!(
        "input counted {{ rows, cols, r, c: int, level: grid({size}) {of_int} }}
        let spot = {spot}; let mark = g[spot]; let steps = {steps}
        {PREAMBLE}\n{terrain}\n{moves}\nstart {start}\ngoal {goal}\n{finds}\n"
    );
    let puzzle = TILES[0].iter().zip(tiles).fold(puzzle, |puzzle, (written, tile)| puzzle.replace(written, tile));
    let mut input = format!("{}\n", sides.len());
    for &side in sides {
        let (rows, cols) = (rng.u32(side..side + 8), rng.u32(side..side + 8));
        let (walls, enemies) = (rng.u32(..45), rng.u32(..3) * 10);
        input += &format!("{rows} {cols} {} {}\n", rng.u32(..rows), rng.u32(..cols));
        let area = rows * cols * (1 + u32::from(is_deep));
        let start = rng.u32(..area);
        for place in 0..area {
            let roll = rng.u32(..100);
            let tile =
                if place == start { 3 } else { usize::from(roll < walls + enemies) + usize::from(roll < enemies) };
            input += tiles[tile].trim_matches(['\'', '(', ')']);
            input.push(if (place + 1) % cols == 0 { '\n' } else { ' ' });
        }
    }
    (puzzle, input)
}

/// Runs a puzzle on both engines, demands the same results, warnings and error, and gives the spaces that were used.
fn spaces_used(puzzle: &str, input: &str) -> Vec<SpaceKind> {
    let budget = Budget::default();
    let (tree, mistakes) = parse(&Source::new("walk.puzzle", puzzle), &NoFiles, &budget);
    let (program, errors) = crate::check::check(&tree, &[], &budget);
    let messages = || mistakes.iter().chain(&errors).map(Diagnostic::message).collect::<Vec<_>>();
    let program = program.unwrap_or_else(|| panic!("{:?} in\n{puzzle}", messages()));
    let [(fastest, spaces), (reference, _)] = [Engine::Fastest, Engine::Reference].map(|engine| {
        let (mut said, mut spaces) = (Vec::new(), Vec::new());
        let feed = Feed { name: "the input", stream: Box::new(input.as_bytes()) };
        let threads = Some(std::num::NonZeroUsize::MIN);
        let options = Options { engine, threads, tuning: Tuning::SMALL, ..Options::default() };
        let ending = run(&program, Some(feed), &options, &budget, &mut |event| {
            match event {
                Event::Outcome(outcome) => {
                    spaces.extend(outcome.stats.map(|stats| stats.space));
                    said.push(Ok(outcome.text));
                }
                Event::Warning(warning) => said.push(Err(warning)),
                Event::Pause => {}
            }
            Continue(())
        });
        ((said, ending), spaces)
    });
    assert!(fastest == reference, "{puzzle}\n{input}\nfastest: {fastest:?}\nreference: {reference:?}");
    spaces
}

fn walks_agree(seeds: std::ops::Range<usize>, sides: &[u32]) {
    let mut searches = 0;
    for seed in seeds.clone() {
        let mut rng = Rng::with_seed(seed as u64);
        let moves = MOVES[rng.usize(..MOVES.len())];
        let (puzzle, input) = generate(&mut rng, moves, FINDS[seed % FINDS.len()], sides);
        let spaces = spaces_used(&puzzle, &input);
        // A count of paths is no walk if a step is listed twice.
        let counts_paths = FINDS[seed % FINDS.len()].contains("paths");
        assert!(
            counts_paths || spaces.iter().all(|&space| space == SpaceKind::Walk),
            "{spaces:?} for\n{puzzle}\n{input}"
        );
        searches += spaces.len();
    }
    assert!(searches >= seeds.len() * sides.len() / 2, "most puzzles failed before they searched");
}

#[test]
fn walks_on_small_boards_agree_with_the_reference() {
    walks_agree(0..20 * FINDS.len(), &[1, 3, 1]);
}

#[test]
fn walks_on_boards_fit_for_the_bit_kernels_agree_with_the_reference() {
    walks_agree(0..2 * FINDS.len(), &[64]);
}

#[test]
fn what_only_resembles_a_walk_agrees_with_the_reference() {
    for seed in 0..10 * NEAR_MISSES.len() {
        let (rng, moves) = (&mut Rng::with_seed(seed as u64), NEAR_MISSES[seed % NEAR_MISSES.len()]);
        let (puzzle, input) = generate(rng, moves, "find distances; find regions", &[3, 2]);
        spaces_used(&puzzle, &input);
    }
}

#[test]
fn a_cell_may_be_put_together_from_its_parts() {
    let puzzle = "grid \"..#\\n#..\"; start (0, 0); blocked '#'; find distances
        move south { here = (here.row + 1, here.col) } move east { here = (here.row, 1 + here.col) }";
    assert_eq!(spaces_used(puzzle, ""), [SpaceKind::Walk]);
    assert_ne!(spaces_used(&puzzle.replace("here.row, 1", "here.col, 1"), ""), [SpaceKind::Walk]);
}

#[test]
fn a_name_in_the_goal_is_not_taken_for_one_around_the_search() {
    let puzzle = "grid \"SabbG\"; start 'S'; moves right; goal any(tile == t for t in \"G\")
        print [(find max tile == t where on_shortest else false) for t in \"bz\"]";
    assert_eq!(spaces_used(puzzle, ""), [SpaceKind::Walk]);
}
