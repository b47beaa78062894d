//! A student's solutions to the founding puzzles, as a program of its own: `student PROBLEM [BUG]`.

use std::collections::{HashMap, VecDeque};
use std::io::Read;

type Cell = (i64, i64);
type Words<'a> = std::str::SplitWhitespace<'a>;

const ORTHOGONAL: [Cell; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];
const DIAGONAL: [Cell; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const KNIGHT: [Cell; 8] = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let bug = arguments.get(2).map_or("", String::as_str);
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let words = &mut input.split_whitespace();
    match arguments[1].as_str() {
        "bomberman" => bomberman(words, bug),
        "cell-count" => cell_count(words, bug),
        "knight-cow" => knight_cow(words, bug),
        "catch-that-cow" => catch_that_cow(words, bug),
        "roads" => roads(words, bug),
        "crash" => assert!(int(words) < 7, "too many"),
        "hang" => while int(&mut input.split_whitespace()) > 0 {},
        "flood" => loop {
            println!("{}", "x".repeat(1 << 16));
        },
        "generate" => println!("{} {}", 100 + bug.parse::<i64>().unwrap(), 255),
        other => panic!("{other}"),
    }
}

fn int(words: &mut Words) -> i64 {
    words.next().unwrap().parse().unwrap()
}

fn grid(words: &mut Words, rows: i64, cols: i64) -> HashMap<Cell, char> {
    let tiles = words.flat_map(str::chars);
    (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))).zip(tiles).collect()
}

fn distances(start: Cell, next: impl Fn(Cell) -> Vec<Cell>) -> HashMap<Cell, i64> {
    let (mut known, mut queue) = (HashMap::from([(start, 0)]), VecDeque::from([start]));
    while let Some(cell) = queue.pop_front() {
        for other in next(cell) {
            if !known.contains_key(&other) {
                known.insert(other, known[&cell] + 1);
                queue.push_back(other);
            }
        }
    }
    known
}

fn walk(grid: &HashMap<Cell, char>, start: Cell, steps: &[Cell], blocked: &str) -> HashMap<Cell, i64> {
    let is_open = |cell: &Cell| grid.get(cell).is_some_and(|&tile| !blocked.contains(tile));
    distances(start, |(row, col)| steps.iter().map(|step| (row + step.0, col + step.1)).filter(is_open).collect())
}

fn bomberman(words: &mut Words, bug: &str) {
    let (rows, cols, start) = (int(words), int(words), (int(words), int(words)));
    let level = grid(words, rows, cols);
    let kills = |(row, col): Cell| -> usize {
        // It relies on the wall around the level.
        let ray = |(down, right): Cell| (1..).map(move |n| (row + n * down, col + n * right)).map(|cell| level[&cell]);
        ORTHOGONAL.iter().map(|&step| ray(step).take_while(|&tile| tile != '#').filter(|&tile| tile == 'G').count()).sum()
    };
    let reached = walk(&level, start, &ORTHOGONAL, "#G");
    let is_scored = |cell: &Cell| match bug {
        "skips-start" => reached.contains_key(cell) && *cell != start,
        "goes-anywhere" => level[cell] == '.',
        _ => reached.contains_key(cell),
    };
    println!("{}", level.keys().copied().filter(is_scored).map(kills).max().unwrap_or(0));
}

fn cell_count(words: &mut Words, bug: &str) {
    let (rows, cols) = (int(words), int(words));
    let mut sample = grid(words, rows, cols);
    let steps = if bug == "joins-diagonals" { [ORTHOGONAL, DIAGONAL].concat() } else { ORTHOGONAL.to_vec() };
    let mut count = 0;
    while let Some((&start, _)) = sample.iter().find(|(_, tile)| **tile != '0') {
        sample.extend(walk(&sample, start, &steps, "0").into_keys().map(|cell| (cell, '0')));
        count += 1;
    }
    println!("{count}");
}

fn knight_cow(words: &mut Words, bug: &str) {
    let (cols, rows) = (int(words), int(words));
    let farm = if bug == "swaps-size" { grid(words, cols, rows) } else { grid(words, rows, cols) };
    let find = |wanted| *farm.iter().find(|(_, tile)| **tile == wanted).unwrap().0;
    let jumps = if bug == "lacks-a-jump" { &KNIGHT[1..] } else { &KNIGHT };
    println!("{}", walk(&farm, find('K'), jumps, "*").get(&find('H')).unwrap_or(&-1));
}

fn catch_that_cow(words: &mut Words, bug: &str) {
    while let Some(farmer) = words.next() {
        let (farmer, cow): (i64, i64) = (farmer.parse().unwrap(), int(words));
        let end = if bug == "stops-at-k" { cow } else { 2 * cow }.max(farmer);
        let next = |(x, _)| [x - 1, x + 1, 2 * x].into_iter().filter(|x| (0..=end).contains(x)).map(|x| (x, 0)).collect();
        println!("{}", distances((farmer, 0), next)[&(cow, 0)]);
        if bug == "reads-one-case" {
            break;
        }
    }
}

/// The shortest way from town 1 to town n.
fn roads(words: &mut Words, bug: &str) {
    let (towns, count) = (int(words) as usize, int(words));
    let mut length = vec![vec![i64::MAX / 4; towns]; towns];
    (0..towns).for_each(|town| length[town][town] = 0);
    for _ in 0..count {
        let (from, to, given) = (int(words) as usize - 1, int(words) as usize - 1, int(words));
        length[from][to] = if bug == "keeps-last-road" && from != to { given } else { given.min(length[from][to]) };
    }
    for via in 0..towns {
        for from in 0..towns {
            for to in 0..towns {
                length[from][to] = length[from][to].min(length[from][via] + length[via][to]);
            }
        }
    }
    println!("{}", length[0][towns - 1]);
}
