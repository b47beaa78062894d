//! Every wording of every benchmark gives its C++ baseline's answer and is compiled; the walks run as walks.

use crate::call::{Call, project};

const WORDINGS: [&str; 5] = ["puzzles", "reworded/a", "reworded/b", "reworded/c", "reworded/d"];

/// A workload, a small input, and what the baseline prints for it.
type Sample = (&'static str, &'static str, &'static str);

const WALKS: [Sample; 3] = [
    ("cells", "3 4\n1020\n1100\n0037\n", "3\n"),
    ("knight", "5 4\nK....\n..*..\n.....\n*...H\n", "3\n"),
    ("bomber", "4 5 0 0\n..G#G\nG#..G\n..G#.\n#GG..\n", "2\n"),
];

const HANOI: Sample = ("hanoi", "4\n", "9\n");

const OTHERS: [Sample; 7] = [
    ("cow", "5 17\n9 2\n", "4\n7\n"),
    ("crucible", "11111\n99991\n19191\n", "14\n"),
    ("keys", "3 9\n#########\n#b.A.@.a#\n#########\n", "8\n"),
    ("slide", "2 2\n", "12\n6\n"),
    HANOI,
    ("queens", "6\n", "4\n"),
    ("fifteen", "1 5 2 3\n4 6 10 7\n8 9 0 11\n12 13 14 15\n", "4\n"),
];

/// It has only the one wording.
const MAZE: Sample = ("maze", "2\n2 2\nS.\n#E\n1 3\nS#E\n", "2\n-1\n");

fn call(wording: &str, (workload, input, _): Sample) -> Call {
    Call::new("run").arg(project(&format!("benches/{wording}/{workload}.puzzle"))).stdin(input)
}

#[test]
fn each_wording_gives_the_answer_of_the_baseline() {
    for sample in WALKS.into_iter().chain(OTHERS) {
        for wording in WORDINGS {
            call(wording, sample).stdout(sample.2);
        }
    }
    call("puzzles", MAZE).stdout(MAZE.2);
    call("reworded/wide", HANOI).stdout(HANOI.2);
}

#[cfg(feature = "jit")]
#[test]
fn no_wording_falls_back_to_the_reference_evaluator() {
    for sample in OTHERS {
        WORDINGS.iter().for_each(|wording| call(wording, sample).runs_compiled());
    }
    call("puzzles", MAZE).runs_compiled();
}

#[test]
fn a_walk_runs_on_the_walk_space_in_each_wording() {
    for sample in WALKS {
        for wording in WORDINGS {
            let results = call(wording, sample).arg("--json").output().json();
            let space = match (wording, sample.0) {
                // This one keeps a row and a column in place of a walker.
                ("reworded/d", "knight") if cfg!(feature = "jit") => "Native",
                ("reworded/d", "knight") => "Reference",
                _ => "Walk",
            };
            assert_eq!(results[0]["stats"]["space"], space, "{wording}/{}", sample.0);
        }
    }
}

const EXPERT_WORDINGS: [&str; 3] = ["expert/puzzles", "expert/reworded/a", "expert/reworded/b"];

const EXPERT: [Sample; 5] = [
    ("tiles", "1\n1 5 2 3 4 6 10 7 8 9 0 11 12 13 14 15\n", "4\n"),
    ("cube", "1\n3 0 1 2 4 5 6 0 0 0 0 0 0 0\n", "1\n"),
    ("pancakes", "1\n4 1 3 0 2\n", "4\n"),
    ("pegs", "1\n4 0 0 0 0 3 3 3 3\n", "9\n"),
    ("roads", "3 3 2\n0 1 5\n1 2 5\n0 2 11\n0 2\n2 1\n", "10\n5\n"),
];

#[test]
fn each_wording_of_the_expert_suite_gives_the_answer_of_the_baseline() {
    for sample in EXPERT {
        for wording in EXPERT_WORDINGS {
            call(wording, sample).stdout(sample.2);
        }
    }
}

#[cfg(feature = "jit")]
#[test]
fn a_technique_takes_over_in_each_wording() {
    let stack = ("pancakes", "1\n10 4 7 0 9 6 2 8 3 1 5\n", "10\n");
    let swapped = ("tiles", "1\n0 2 1 3 4 5 6 7 8 9 10 11 12 13 14 15\n", "no solution\n");
    for (sample, technique) in [(stack, "bidirectional: "), (swapped, "unsolvable: ")] {
        for wording in EXPERT_WORDINGS {
            let result = &call(wording, sample).args("--json --timeout 300").output().json()[0];
            assert_eq!(result["text"], sample.2.trim_end(), "{wording}/{}", sample.0);
            assert!(result["stats"]["technique"].as_str().unwrap().starts_with(technique), "{result} in {wording}");
        }
    }
}
