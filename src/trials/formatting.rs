//! The formatter, on the random puzzles.

use super::{USUAL_TRIALS, generate};
use crate::syntax::assert_faithful;

#[test]
fn formatting_keeps_the_meaning_of_random_puzzles() {
    for seed in 0..USUAL_TRIALS {
        let puzzle = generate::trial(seed).puzzle;
        assert!(assert_faithful(&puzzle).is_some(), "{puzzle}");
        assert_faithful(&puzzle.replace(", ", " ,\n").replace("{ ", "{\n").replace(" if ", " # why\n if "));
    }
}
