//! What the statistics of a run show it to have put to the test.

use std::collections::BTreeSet;

use super::tally::{Feature, Group};
use super::transcript::Transcript;
use crate::engine::SpaceKind;
use crate::program::{Find, Output, Program};
use crate::run::{Outcome, Stats};
use crate::value::{Type, Value};
use crate::vocabulary::{Objective, Pruner, Strategy};

const MANY_STATES: u64 = 1000;
const MINUS_INF: i64 = -(10i64.pow(18));

pub const REPLAYED: &str = "had a path replayed";
pub const TOO_LONG: &str = "took the reference evaluator too long, and were left out";
const SEVERAL_CASES: &str = "solved several cases";
const FAILED: &str = "ended in an error";

/// A search that stands as a statement, and has met more than a few states.
struct Searched<'a> {
    program: &'a Program,
    find: &'a Find,
    stats: &'a Stats,
    answer: Option<&'a (Value, Type)>,
}

/// The name of a technique, and the test for it. Those of `search::improve` are named by the statistics instead.
type Technique = (&'static str, fn(&Searched) -> bool);

#[rustfmt::skip]
const TECHNIQUES: &[Technique] = &[
    ("pruning by `same by`",     |it| it.obeys(Pruner::SameBy) && it.program.same_by.is_some()),
    ("pruning by `prefer`",      |it| it.obeys(Pruner::Prefer) && it.program.prefer.is_some()),
    ("branch and bound",         |it| it.find.bound.is_some() && it.find.objective != Objective::Shortest),
    ("Bellman-Ford",             |it| it.stats.strategy == Strategy::Bellman),
    ("a negative cycle",         |it| it.stats.strategy == Strategy::Bellman && matches!(it.answer, Some((Value::Int(MINUS_INF), _)))),
    ("fixed-point real costs",   |it| it.find.objective.is_about_paths() && matches!(it.answer, Some((_, Type::Real)))),
    ("one pass for `remaining`", |it| it.find.findings.remaining.is_some()),
];

impl Searched<'_> {
    fn obeys(&self, pruner: Pruner) -> bool {
        self.find.uses_pruning && self.find.objective.is_pruned_by(pruner)
    }
}

fn answered_on(space: SpaceKind) -> Feature {
    Group::Runs.feature(format!("had an answer other than 0 from several states on {space}"))
}

/// What a good share of the puzzles must have.
pub fn common() -> impl Iterator<Item = Feature> {
    let spaces = [SpaceKind::Walk].into_iter().chain(cfg!(feature = "jit").then_some(SpaceKind::Native));
    spaces.map(answered_on).chain([SEVERAL_CASES, REPLAYED, FAILED].map(|name| Group::Runs.feature(name)))
}

pub fn techniques() -> impl Iterator<Item = Feature> {
    TECHNIQUES.iter().map(|(name, _)| Group::Techniques.feature(*name))
}

pub fn features(program: &Program, transcript: &Transcript) -> BTreeSet<Feature> {
    let mut features = BTreeSet::new();
    let mut note = |group: Group, name: &str| features.insert(group.feature(name));
    for (Outcome { case, answer, stats, .. }, output) in transcript.outcomes.iter().zip(program.outputs.iter().cycle())
    {
        if *case > 1 {
            note(Group::Runs, SEVERAL_CASES);
        }
        let Some(stats) = stats else { continue };
        note(Group::Runs, &format!("had a search that the planner gave to {}", stats.space));
        if stats.states > 2 && answer.as_ref().is_some_and(|(answer, _)| *answer != Value::Int(0)) {
            note(Group::Runs, &answered_on(stats.space).name);
        }
        if stats.states > MANY_STATES {
            note(Group::Runs, &format!("had a search of more than {MANY_STATES} states"));
        }
        for bits in [64, 128].into_iter().filter(|&bits| stats.bits > Some(bits)) {
            note(Group::Runs, &format!("packed a state into more than {bits} bits"));
        }
        let why = stats.why_space.split(", on line").next().unwrap_or("");
        // With no states, an earlier search has done the work of this one.
        if stats.space == SpaceKind::Reference && stats.states > 0 {
            note(Group::Fallbacks, why);
        } else if stats.why_space.contains("; but ") {
            note(Group::Fallbacks, "compiled code called back to the evaluator");
        }
        if let Some(remark) = stats.technique.as_ref().filter(|remark| !remark.starts_with("none")) {
            note(Group::Techniques, &without_numbers(remark));
        }
        if let Output::Find(id) = output
            && stats.states > 2
        {
            let find = &program.finds[id.0];
            let searched = Searched { program: program.puzzle(find.puzzle), find, stats, answer: answer.as_ref() };
            for (name, _) in TECHNIQUES.iter().filter(|(_, test)| test(&searched)) {
                note(Group::Techniques, name);
            }
        }
    }
    if let Some(error) = &transcript.error {
        note(Group::Runs, FAILED);
        note(Group::Errors, error.kind().name());
    }
    features
}

/// The remark on a technique, with `N` for each number.
pub fn without_numbers(remark: &str) -> String {
    let words = remark.split(' ').map(|word| if word.parse::<u64>().is_ok() { "N" } else { word });
    words.collect::<Vec<_>>().join(" ")
}
