//! Tries random puzzles on every space, under every strategy and on one thread and several, and demands that they agree.
//!
//! `PUZZLE_TRIALS` sets how many puzzles are tried, and `PUZZLE_SEED` the seed of the first. With one trial, it prints
//! the puzzle.

mod agreement;
mod formatting;
mod generate;
mod replay;
mod shrink;
#[cfg(feature = "jit")]
mod techniques;
mod transcript;

use std::collections::BTreeMap;
use std::io::Write;

use agreement::{Feature, judge};

const USUAL_TRIALS: u64 = 300;
const MAX_FAILURES: usize = 5;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[test]
fn spaces_strategies_and_threads_agree_on_random_puzzles() {
    let thread = std::thread::Builder::new().stack_size(crate::host::stack::size());
    let (first, count) = (setting("PUZZLE_SEED", 0), setting("PUZZLE_TRIALS", USUAL_TRIALS));
    let tally = thread.spawn(move || try_seeds(first..first + count)).unwrap().join().expect("no trial fails");
    println!("{count} puzzles, from seed {first}:");
    tally.iter().for_each(|(feature, puzzles)| println!("{puzzles:>8} {feature}"));
    // Trials that all fail early, find nothing or run on one space would agree without showing anything.
    for feature in Feature::expected().filter(|_| count >= USUAL_TRIALS) {
        assert!(tally.get(&feature).is_some_and(|&puzzles| puzzles >= count / 20), "too few puzzles {feature}");
    }
}

/// How many of the puzzles had each feature. Each that fails is shrunk and printed.
fn try_seeds(seeds: std::ops::Range<u64>) -> BTreeMap<Feature, u64> {
    let (mut tally, mut failed) = (BTreeMap::new(), Vec::new());
    for seed in seeds.clone() {
        let trial = generate::trial(seed);
        if seeds.end - seeds.start == 1 {
            println!("{trial}");
        }
        // Compiled code that leaves its bounds ends the process, and then only this tells where.
        let _ = write!(std::io::stderr(), "seed {seed}\r");
        match judge(&trial) {
            Ok(features) => features.into_iter().for_each(|feature| *tally.entry(feature).or_default() += 1),
            Err(fault) => {
                let (trial, fault) = shrink::shrunk(trial, fault);
                println!("=== seed {seed}: {}\n{}\n{trial}", fault.what, fault.detail);
                failed.push(seed);
            }
        }
        if failed.len() == MAX_FAILURES {
            break;
        }
    }
    assert!(failed.is_empty(), "the seeds {failed:?} fail");
    tally
}
