//! Tries random puzzles on every space, under every strategy and on one thread and several, and demands that they
//! agree.
//!
//! `PUZZLE_TRIALS` sets how many puzzles are tried, and `PUZZLE_SEED` the seed of the first. With one trial, it prints
//! the puzzle.

mod agreement;
mod formatting;
mod forms;
mod generate;
mod replay;
mod runs;
mod shrink;
mod tally;
#[cfg(feature = "jit")]
mod techniques;
mod transcript;

use std::io::Write;

use agreement::judge;
use tally::Tally;

const USUAL_TRIALS: u64 = 300;
/// So many puzzles must reach every form. The usual number must reach half of those of each group.
const THOROUGH_TRIALS: u64 = 10_000;
const MAX_FAILURES: usize = 5;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[test]
fn spaces_strategies_and_threads_agree_on_random_puzzles() {
    let thread = std::thread::Builder::new().stack_size(crate::host::stack::size());
    let (first, count) = (setting("PUZZLE_SEED", 0), setting("PUZZLE_TRIALS", USUAL_TRIALS));
    let tally = thread.spawn(move || try_seeds(first..first + count)).unwrap().join().expect("no trial fails");
    println!("{count} puzzles, from seed {first}:\n{tally}");
    // Trials that all fail early, find nothing or run on one space would agree without showing anything.
    if count >= USUAL_TRIALS {
        for feature in runs::common() {
            assert!(tally.count(&feature) >= count / 20, "too few puzzles {}", feature.name);
        }
        let gaps = tally.gaps(if count < THOROUGH_TRIALS { 0.5 } else { 0.0 });
        assert!(gaps.is_empty(), "no puzzle reached {gaps:#?}");
    }
}

/// Each puzzle that fails is shrunk and printed.
fn try_seeds(seeds: std::ops::Range<u64>) -> Tally {
    let (mut tally, mut failed) = (Tally::expecting(forms::all().into_iter().chain(runs::techniques())), Vec::new());
    for seed in seeds.clone() {
        let trial = generate::trial(seed);
        if seeds.end - seeds.start == 1 {
            println!("{trial}");
        }
        // Compiled code that leaves its bounds ends the process, and then only this tells where.
        let _ = write!(std::io::stderr(), "seed {seed}\r");
        match judge(&trial) {
            Ok(features) => tally.add(features),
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
    assert!(failed.is_empty(), "the seeds {failed:?} fail, after these puzzles agreed:\n{tally}");
    tally
}
