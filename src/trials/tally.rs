//! How many puzzles put each form and each technique to the test.

use std::collections::BTreeMap;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    /// How the runs went, and on which spaces.
    Runs,
    Errors,
    /// Why a search, or a part of one, was left to the reference evaluator.
    Fallbacks,
    Techniques,
    Hooks,
    Rules,
    StandardRules,
    InnerPuzzles,
    Values,
    Builtins,
    Searches,
    Input,
    Pictures,
}

/// Something that a puzzle put to the test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature {
    pub group: Group,
    pub name: String,
}

impl Group {
    pub fn feature(self, name: impl Into<String>) -> Feature {
        Feature { group: self, name: name.into() }
    }
}

pub struct Tally(BTreeMap<Feature, u64>);

impl Tally {
    /// These are listed even if no puzzle has them.
    pub fn expecting(features: impl IntoIterator<Item = Feature>) -> Self {
        Self(features.into_iter().map(|feature| (feature, 0)).collect())
    }

    /// Counts one puzzle, whose features must all differ.
    pub fn add(&mut self, features: impl IntoIterator<Item = Feature>) {
        features.into_iter().for_each(|feature| *self.0.entry(feature).or_default() += 1);
    }

    pub fn count(&self, feature: &Feature) -> u64 {
        self.0.get(feature).copied().unwrap_or(0)
    }

    /// The features that no puzzle had, if they are more than this share of their group.
    pub fn gaps(&self, allowed_share: f64) -> Vec<&Feature> {
        let rows: Vec<_> = self.0.iter().collect();
        let groups = rows.chunk_by(|(one, _), (other, _)| one.group == other.group);
        let gaps = groups.map(|rows| {
            let missed: Vec<_> = rows.iter().filter(|(_, count)| **count == 0).map(|(feature, _)| *feature).collect();
            if missed.len() as f64 > allowed_share * rows.len() as f64 { missed } else { Vec::new() }
        });
        gaps.flatten().collect()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(Feature { group, name }, count)| writeln!(f, "{count:>8}  {group:?}: {name}"))
    }
}
