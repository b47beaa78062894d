//! Random puzzles aimed at the techniques of `search::improve`: each allows one, or only just fails to. Whatever is
//! used, the results must be those of the reference evaluator, which uses none.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;

use super::runs::without_numbers;
use super::setting;
use super::tally::{Group, Tally};
use super::transcript::{Transcript, Way, described, load};
use crate::run::Engine;
use crate::vocabulary::Strategy;

const USUAL_TRIALS: u64 = 40;
/// Beyond the usual number, each generator is tried once for so many of `PUZZLE_TRIALS`, since its puzzles have many
/// cases.
const TRIALS_FOR_ONE: u64 = 100;
const PATIENCE: Duration = Duration::from_secs(120);

/// A puzzle, and its input.
type Sample = (String, String);

fn one_of<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn row<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string() + " ").collect::<String>() + "\n"
}

fn shuffled(rng: &mut Rng, len: usize) -> Vec<usize> {
    let mut items: Vec<_> = (0..len).collect();
    rng.shuffle(&mut items);
    items
}

/// A `find`, whose result may read the path or the last value of a variable.
fn search(rng: &mut Rng, strategies: &[&str], variable: &str) -> String {
    let within = if rng.u8(..4) == 0 { format!("within {}", rng.i32(-1..12)) } else { String::new() };
    let result = match rng.u8(..4) {
        0 => format!("as \"{{answer}} {{{variable}}}\""),
        1 => String::new(),
        _ => "as \"{answer} {path}\"".into(),
    };
    format!("find shortest {within} {} {result}\n", one_of(rng, strategies))
}

/// Counters that step up and down, with a flaw at a few states.
fn counters(rng: &mut Rng) -> Sample {
    let (size, [a, b, c]) = (rng.usize(9..24), [0; 3].map(|_| rng.usize(1..9)));
    let flaw = match rng.u8(..12) {
        0 => format!("move leap if x == {a} and y == {b} {{ x = {size} - 1  y = {c} }}"),
        1 => format!("blocked (x * {a} + y * {b}) % 7 == 0"),
        2 => format!("move leave if z {{ z = false  x = {a} }}"),
        3 => format!("move finish if x == {a} and not z {{ z = true }}"),
        4 => format!("move fail if x == {a} and 1 / (y - {b}) == 7 {{ x = 0 }}"),
        5 => format!("move toll for d in [-1, 1] cost {c} {{ x += 2 * d }}"),
        6 => "move exchange { swap x, y }".into(),
        7 => format!("move toggle if x == {a} {{ z = not z }}"),
        _ => String::new(),
    };
    let guard = one_of(rng, &["", "", "if not z", "if x + y != 11 or d > 0", "if y != wanted[1]"]);
    let across = one_of(rng, &["x += d", "x = (x + 2 * d) % size", "x = (x + d * (y + 1)) % size"]);
    let goal =
        one_of(rng, &["[x, y] == wanted", "[x, y] == wanted and z", "x == wanted[0] and y % 5 == 0", "x * y == 12"]);
    let puzzle = format!(
        "input counted {{ given, wanted: [int; 2], is_set: int }}
        let size = {size}
        state x: 0..size = given[0]
        state y: 0..size = given[1]
        state z: bool = is_set == 1
        move across for d in [-1, 1] {guard} {{ {across} }}
        move along for d in [1, -1] {{ y += d }}
        {flaw}
        goal {goal}
        {}",
        search(rng, &["", "", "using dijkstra"], "x")
    );
    let (mut input, mut wanted) = ("12\n".to_owned(), [0; 2]);
    for case in 0..12 {
        wanted = if case % 4 == 0 { wanted.map(|_| rng.usize(..size)) } else { wanted };
        input += &row([rng.usize(..size), rng.usize(..size), wanted[0], wanted[1], usize::from(rng.u8(..4) == 0)]);
    }
    (puzzle, input)
}

/// A list that fixed permutations rearrange, not all of which can be undone.
fn permutations(rng: &mut Rng) -> Sample {
    let len = rng.usize(5..7);
    let order = format!("{:?}", shuffled(rng, len));
    let mut moves = vec![
        one_of(
            rng,
            &["move flip for k in 2..=n { s = reverse(s[0..k]) + s[k..n] }", "move spin { s = s[1..n] + s[0..1] }"],
        ),
        one_of(
            rng,
            &[
                "move trade { swap s[0], s[1] }",
                "move cycle for i in 0..n - 2 { s = s[0..i] + [s[i + 2], s[i], s[i + 1]] + s[i + 3..n] }",
            ],
        ),
    ];
    let extra = [
        "move mix { s = [s[i] for i in order] }",
        "move wind { turned = not turned }  move mix if turned { s = [s[i] for i in order] }",
        "move peek if s == order { swap s[0], s[n - 1] }",
        "move lift if s[0] == 2 and s[1] == 1 { s[0] = 1 }",
        "move follow { swap s[0], s[s[0]] }",
        "",
        "",
    ];
    moves.push(one_of(rng, &extra));
    let goal = one_of(
        rng,
        &["s == wanted", "s == wanted", "s[0..3] == wanted[0..3]", "all(s[i] <= s[i + 1] for i in 0..n - 1)"],
    );
    let estimate = one_of(rng, &["", "", "estimate 0"]);
    let puzzle = format!(
        "input counted {{ given, wanted: [int; {len}] }}
        let n = {len}
        let order = {order}
        state s: [0..n; n] = given
        state turned: bool = false
        {}
        goal {goal}
        {estimate}
        {}",
        moves.join("\n"),
        search(rng, &["", "", "using bfs", "using idastar"], "s")
    );
    let (mut input, mut wanted) = ("8\n".to_owned(), Vec::new());
    for case in 0..8 {
        wanted = if case % 4 == 0 { shuffled(rng, len) } else { wanted };
        let mut given = shuffled(rng, len);
        given[0] = if rng.u8(..10) == 0 { given[1] } else { given[0] };
        input += &(row(given) + &row(&wanted));
    }
    (puzzle, input)
}

/// Tiles that slide in a small frame.
fn tiles(rng: &mut Rng) -> Sample {
    let (rows, cols) = [(2, 3), (3, 2), (3, 3), (3, 3)][rng.usize(..4)];
    let is_small = rows * cols < 9;
    let flaws = [
        "",
        "",
        "if dir != left or here.row == 0 or here.col == 2",
        "if tiles[next] != 3 or dir != up",
        "cost 1 + here.row",
    ];
    let flaw = if is_small { one_of(rng, &flaws) } else { "" };
    let steps = if is_small { one_of(rng, &["orthogonal", "orthogonal", "king"]) } else { "orthogonal" };
    let estimate = one_of(rng, &["", "estimate count(tiles[c] != wanted[c] and tiles[c] != 0 for c in cells())"]);
    let puzzle = format!(
        "input counted {{ given, wanted: grid({rows}, {cols}) of int }}
        grid given
        state tiles: grid of 0..{rows} * {cols} = given
        start 0
        moves {steps} {flaw} {{ swap tiles[here], tiles[next] }}
        goal tiles == wanted
        {estimate}
        {}",
        search(rng, if flaw.starts_with("cost") { &[""] } else { &["", "using bfs", "using idastar"] }, "here")
    );
    let (mut input, mut wanted) = ("6\n".to_owned(), Vec::new());
    for case in 0..6 {
        wanted = if case % 3 == 0 { shuffled(rng, rows * cols) } else { wanted };
        let mut given = if is_small && rng.bool() { shuffled(rng, rows * cols) } else { wanted.clone() };
        let mut places = vec![given.iter().position(|&tile| tile == 0).unwrap(); 2];
        for _ in 0..rng.usize(5..12) {
            let [last, gap] = *places.last_chunk().unwrap();
            let is_beside =
                |&place: &usize| (place / cols).abs_diff(gap / cols) + (place % cols).abs_diff(gap % cols) == 1;
            let next = shuffled(rng, rows * cols).into_iter().filter(is_beside).find(|&place| place != last).unwrap();
            given.swap(gap, next);
            places.push(next);
        }
        input += &[&given, &wanted].map(|board| board.chunks(cols).map(row).collect::<String>()).concat();
    }
    (puzzle, input)
}

/// Many journeys on a network whose costs may be zero or huge, and whose parts may not connect.
fn roads(rng: &mut Rng) -> Sample {
    let towns = rng.usize(20..60);
    let back = one_of(rng, &["", "+ [[r[1], r[0], r[2]] for r in roads]", "+ [[r[1], r[0], r[2] + 1] for r in roads]"]);
    let goal = one_of(rng, &["town == j[1]", "town == j[1]", "town % 9 == j[1] % 9", "100 / (town - j[1] + 57) == 1"]);
    let clause = one_of(rng, &["", "", "within 40", "using astar"]);
    let toll = one_of(rng, &["", "", ", toll = j[0] / 25"]);
    let puzzle = format!(
        "input counted {{ m: int, roads: [[int; 3]; m], journeys: [[int; 2]; 60] }}
        param toll = 0
        let leaving = {{r[0]: r for r in roads {back}}}
        state town: 0..{towns} = 0
        moves r[1] for r in leaving[town] cost r[2] + toll
        print [(find shortest to {goal} with town = j[0] {toll} {clause} else -1) for j in journeys]"
    );
    let mut input = "2\n".to_owned();
    for _ in 0..2 {
        let (roads, most) = (rng.usize(towns..3 * towns), [3, 30, 1000, 1 << 40][rng.usize(..4)]);
        input += &row([roads]);
        input.extend((0..roads).map(|_| row([rng.usize(..towns) as u64, rng.usize(..towns) as u64, rng.u64(..most)])));
        input.extend((0..60).map(|_| row([rng.usize(..towns), rng.usize(..towns)])));
    }
    (puzzle, input)
}

/// Many journeys over weighted terrain.
fn terrain(rng: &mut Rng) -> Sample {
    let side = rng.usize(5..9);
    let digits = |_| (0..side).map(|_| char::from(b"#1123459"[rng.usize(..8)])).collect::<String>();
    let board = (0..side).map(digits).collect::<Vec<_>>().join("\\n");
    let cost = one_of(rng, &["digit(board[next])", "digit(tile) + digit(board[next])", "1 + int(dir == up)"]);
    let estimate = one_of(rng, &["", "estimate manhattan(here, target)"]);
    let puzzle = format!(
        "input counted {{ origin, target: cell }}
        grid \"{board}\"
        start origin
        blocked '#'
        moves orthogonal cost {cost}
        goal here == target
        {estimate}
        find shortest"
    );
    (puzzle, "80\n".to_owned() + &(0..80).map(|_| row([0; 4].map(|_| rng.usize(..side)))).collect::<String>())
}

/// Tries the puzzles of a generator, and demands that a tenth of them used each of some techniques.
fn agree(name: &str, generate: fn(&mut Rng) -> Sample, techniques: &[&str]) {
    let (first, asked) = (setting("PUZZLE_SEED", 0), setting("PUZZLE_TRIALS", USUAL_TRIALS));
    let count = asked.min(USUAL_TRIALS).max(asked / TRIALS_FOR_ONE);
    let (mut tally, mut uses) = (Tally::expecting([]), vec![0; techniques.len()]);
    for seed in first..first + count {
        let (puzzle, input) = generate(&mut Rng::with_seed(seed));
        let program = load(&puzzle).unwrap_or_else(|error| panic!("{} in\n{puzzle}", described(&error)));
        let run =
            |engine, strategy, threads| Transcript::of(&program, &input, Way { engine, strategy, threads }, PATIENCE);
        // IDA* must give the path of breadth-first search, which ends much sooner where there is none.
        let reference = run(Engine::Reference, puzzle.contains("idastar").then_some(Strategy::Bfs), 1);
        let fastest = run(Engine::Fastest, None, if seed % 4 == 0 { 3 } else { 1 });
        assert_eq!(fastest.lines(), reference.lines(), "seed {seed}:\n{puzzle}\n{input}");
        let remarks: BTreeSet<_> = fastest
            .outcomes
            .into_iter()
            .filter_map(|outcome| Some(without_numbers(&outcome.stats?.technique?)))
            .collect();
        for (technique, uses) in techniques.iter().zip(&mut uses) {
            *uses += u64::from(remarks.iter().any(|remark| remark.starts_with(technique)));
        }
        tally.add(remarks.into_iter().map(|remark| Group::Techniques.feature(remark)));
    }
    println!("{count} puzzles of {name}, from seed {first}:\n{tally}");
    for (technique, uses) in techniques.iter().zip(uses) {
        assert!(count < USUAL_TRIALS || uses >= count / 10, "too few puzzles had `{technique}`");
    }
}

#[test]
fn counters_that_are_nearly_reversible_agree_with_the_reference() {
    agree("counters", counters, &["bidirectional", "none: a move"]);
}

#[test]
fn rearranged_lists_agree_with_the_reference() {
    agree("permutations", permutations, &["patterns: the moves rearrange"]);
}

#[test]
fn sliding_tiles_agree_with_the_reference() {
    agree("tiles", tiles, &["patterns: each move slides", "unsolvable: no move changes a parity"]);
}

#[test]
fn journeys_on_roads_agree_with_the_reference() {
    agree("roads", roads, &["landmarks"]);
}

#[test]
fn journeys_over_weighted_terrain_agree_with_the_reference() {
    agree("terrain", terrain, &["landmarks"]);
}
