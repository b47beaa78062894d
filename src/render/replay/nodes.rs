//! The nodes of a search that its page has room for. They are the detailed ones first, and then a sample.

use std::cmp::Reverse;

use serde::Serialize;

use super::grid::StateData;
use crate::eval::State;
use crate::render::columns::one_line;
use crate::render::picture::{SizeLimit, StatePicture, Viewport, value_text};
use crate::run::inspect::{Replay, Scene, SearchLog};
use crate::vocabulary::Strategy;

/// The bytes of a node besides its state.
const NODE_BYTES: usize = 110;
pub const LABEL_LENGTH: usize = 40;
const NAME_LENGTH: usize = 28;
const STATE_SIZE: SizeLimit = SizeLimit { rows: 24, cols: 32, squares: 768 };

#[derive(Serialize)]
pub struct NodeData {
    /// The nearest of its ancestors that is on the page too.
    parent: Option<usize>,
    /// The number of moves from a start.
    depth: usize,
    met: usize,
    visited: Option<usize>,
    replaced: Option<usize>,
    /// Of two nodes that wait together, that of lower rank leaves the frontier first.
    rank: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<String>,
    #[serde(flatten)]
    shown: ShownState,
}

/// A state, and the move that led to it. Numbers that may pass 2^53 are strings.
#[derive(Serialize)]
pub struct ShownState {
    /// The values of its variables, in brief.
    name: String,
    label: String,
    cost: String,
    square: Option<usize>,
    #[serde(flatten)]
    picture: StateData,
}

pub struct NodeSample<'a> {
    scene: &'a Scene,
    replay: &'a Replay,
    viewport: Option<&'a Viewport>,
    /// The number on the page of each node of the log, if it is there.
    numbers: Vec<Option<usize>>,
    chosen: Vec<(usize, ShownState)>,
    /// About how much of the page they take.
    pub bytes: usize,
}

impl<'a> NodeSample<'a> {
    pub fn new(scene: &'a Scene, replay: &'a Replay, viewport: Option<&'a Viewport>) -> Self {
        Self { scene, replay, viewport, numbers: vec![None; replay.log.nodes.len()], chosen: Vec::new(), bytes: 0 }
    }

    pub fn show(&self, state: &State, label: &str, cost: String) -> ShownState {
        let outline = &self.scene.outline;
        let picture = match StatePicture::suits(outline) {
            true => StatePicture::of(state, self.scene.drawings.get(state), None, outline, STATE_SIZE),
            false => StatePicture::in_words(state, outline),
        };
        let values: Vec<_> = state.iter().take(NAME_LENGTH).map(|value| value_text(value).replace(", ", ",")).collect();
        ShownState {
            name: one_line(&values.join(" "), NAME_LENGTH),
            label: one_line(label, LABEL_LENGTH),
            cost,
            square: self.viewport.and_then(|viewport| viewport.square(state[0].cell())),
            picture: StateData::of(&picture),
        }
    }

    /// Puts a node of the log on the page, and gives its number there.
    pub fn add(&mut self, index: usize) -> usize {
        if let Some(number) = self.numbers[index] {
            return number;
        }
        let node = &self.replay.log.nodes[index];
        let shown = self.show(&node.state, &node.label, self.scene.unit.text(node.cost));
        self.bytes += NODE_BYTES + serde_json::to_vec(&shown).map_or(0, |json| json.len());
        self.numbers[index] = Some(self.chosen.len());
        self.chosen.push((index, shown));
        self.chosen.len() - 1
    }

    /// How many more nodes would bring the page to so many bytes, if they are like those that it has.
    pub fn capacity(&self, bytes: usize) -> usize {
        bytes.saturating_sub(self.bytes) / (self.bytes / self.chosen.len().max(1)).max(NODE_BYTES)
    }

    pub fn finish(self) -> Vec<NodeData> {
        let Self { replay, numbers, chosen, .. } = self;
        let lineage = lineage(&replay.log, &numbers);
        let mut by_rank: Vec<_> = chosen.iter().map(|&(index, _)| frontier_key(replay, index)).collect();
        by_rank.sort_unstable();
        let data = |(index, shown): (usize, ShownState)| {
            let (node, (parent, depth)) = (&replay.log.nodes[index], lineage[index]);
            let (met, visited, replaced) = (node.met, node.visited, node.replaced);
            let estimate = replay.estimates.get(index).map(i64::to_string);
            let rank = by_rank.partition_point(|&key| key < frontier_key(replay, index));
            NodeData { parent, depth, met, visited, replaced, rank, estimate, shown }
        };
        chosen.into_iter().map(data).collect()
    }
}

/// Nodes leave the frontier in the order of their keys.
fn frontier_key(replay: &Replay, index: usize) -> (i64, Reverse<i64>, usize) {
    let (node, estimate) = (&replay.log.nodes[index], replay.estimates.get(index).map_or(0, |&it| it.max(0)));
    match replay.order {
        Strategy::Bfs => (0, Reverse(0), index),
        Strategy::Dfs => (0, Reverse(node.met as i64), index),
        _ => (node.cost.saturating_add(estimate), Reverse(node.cost), index),
    }
}

/// For each node, the number of its nearest ancestor on the page, and its depth. A parent may come after its child.
fn lineage(log: &SearchLog, numbers: &[Option<usize>]) -> Vec<(Option<usize>, usize)> {
    let mut known = vec![None; log.nodes.len()];
    for node in 0..log.nodes.len() {
        let line = std::iter::successors(Some(node), |&node| log.nodes[node].parent);
        // Each is marked as it is passed, since negative costs can make parents go round in a circle.
        let mut is_new = |&node: &usize| known[node].is_none() && known[node].replace((None, 0)).is_none();
        let unknown: Vec<_> = line.take_while(&mut is_new).collect();
        for &node in unknown.iter().rev() {
            let above = log.nodes[node].parent.and_then(|parent| Some((parent, known[parent]?)));
            let below = |(parent, (ancestor, depth)): (usize, (_, usize))| (numbers[parent].or(ancestor), depth + 1);
            known[node] = Some(above.map_or((None, 0), below));
        }
    }
    known.into_iter().flatten().collect()
}
