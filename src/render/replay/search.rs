//! One search as the page is given it. A large one is sampled, so that all the searches of a page share a few MB.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::board::{BoardReplay, GridData};
use crate::eval::State;
use crate::render::columns::one_line;
use crate::render::picture::{SizeLimit, StatePicture, reached};
use crate::run::inspect::{LabelledPath, Observation, Schema, SearchLog};

/// What the searches of a page share: squares of boards, and bytes for sampled states.
const SQUARES: usize = 24_000;
const STATE_BYTES: usize = 1_400_000;
/// The bytes of a sampled state besides its picture.
const NODE_BYTES: usize = 150;
const MAX_FRAMES: usize = 4000;
const MAX_STEPS: usize = 500;
const LABEL_LENGTH: usize = 40;
const STATE_ROOM: SizeLimit = SizeLimit { rows: 16, cols: 16, squares: 256 };

#[derive(Serialize)]
pub struct Replay {
    caption: String,
    strategy: String,
    notes: Vec<String>,
    board: Option<BoardReplay>,
    nodes: Vec<Node>,
    /// For each sampled visit: the time at which it ended, its node, and how many states were then waiting.
    frames: Vec<[usize; 3]>,
    /// How many states were met before any visit.
    starts: usize,
    path: Vec<Step>,
}

/// A sampled state.
#[derive(Serialize)]
struct Node {
    /// The nearest of its ancestors that is sampled too.
    parent: Option<usize>,
    /// The number of moves from a start.
    depth: usize,
    met: usize,
    visited: Option<usize>,
    #[serde(flatten)]
    shown: Shown,
}

#[derive(Serialize)]
struct Step {
    step: usize,
    node: Option<usize>,
    #[serde(flatten)]
    shown: Shown,
}

/// A state, and the move that led to it.
#[derive(Serialize)]
struct Shown {
    label: String,
    cost: i64,
    square: Option<usize>,
    lines: Vec<String>,
    grids: Vec<GridData>,
}

/// What is needed to show the states of one search.
struct StateEncoder<'a> {
    schema: &'a Schema,
    board: Option<&'a BoardReplay>,
}

impl StateEncoder<'_> {
    fn show(&self, state: &State, label: &str, cost: i64) -> Shown {
        let schema = self.schema;
        let frame = if StatePicture::suits(schema) {
            StatePicture::of(state, None, schema, STATE_ROOM)
        } else {
            StatePicture::in_words(state, schema)
        };
        let square = self.board.and_then(|board| board.viewport.square(state[0].cell()));
        let grids = frame.boards.iter().map(GridData::of).collect();
        Shown { label: one_line(label, LABEL_LENGTH), cost, square, lines: frame.lines, grids }
    }

    /// How many states fit in so many bytes, judging by the largest of a few.
    fn capacity(&self, record: &SearchLog, bytes: usize) -> usize {
        let shown =
            evenly(record.nodes.len(), 16).map(|index| &record.nodes[index]).map(|n| self.show(&n.state, &n.label, 0));
        let largest = shown.map(|shown| serde_json::to_vec(&shown).map_or(0, |json| json.len())).max();
        (bytes / (largest.unwrap_or(0) + NODE_BYTES)).max(16)
    }

    fn path(&self, route: &LabelledPath, steps: &[usize], nodes: &BTreeMap<&State, usize>) -> Vec<Step> {
        let step = |&step: &usize| {
            let state = &route.states[step];
            Step { step, node: nodes.get(state).copied(), shown: self.show(state, route.label(step), route.cost(step)) }
        };
        steps.iter().map(step).collect()
    }
}

impl Replay {
    /// `among` is the number of searches on the page.
    pub fn of(caption: &str, observation: &Observation, among: usize) -> Option<Self> {
        let (scene, record) = observation.scene.as_ref().zip(observation.record.as_ref())?;
        let room = SizeLimit { rows: 200, cols: 200, squares: SQUARES / among };
        let board = scene.schema.walker_board().map(|map| BoardReplay::of(scene, map, record, room));
        let encoder = StateEncoder { schema: &scene.schema, board: board.as_ref() };
        let capacity = encoder.capacity(record, STATE_BYTES / among);

        let states = scene.route.as_ref().map_or(&[][..], |route| &route.states);
        let steps: Vec<_> = evenly(states.len(), MAX_STEPS.min(capacity / 4)).collect();
        let visits: Vec<_> = evenly(record.visits.len(), MAX_FRAMES.min(capacity / 2)).collect();
        let on_path: BTreeSet<&State> = steps.iter().map(|&step| &states[step]).collect();
        let mut sample: BTreeSet<usize> = visits.iter().map(|&visit| record.visits[visit].node).collect();
        sample.extend((0..record.nodes.len()).filter(|&node| on_path.contains(&record.nodes[node].state)));
        let unvisited: Vec<_> = (0..record.nodes.len()).filter(|&node| record.nodes[node].visited.is_none()).collect();
        sample.extend(evenly(unvisited.len(), capacity / 4).map(|index| unvisited[index]));
        let numbers: BTreeMap<usize, usize> = sample.iter().copied().zip(0..).collect();

        let lineage = lineage(record, &numbers);
        let node = |&index: &usize| {
            let (node, (parent, depth)) = (&record.nodes[index], lineage[index]);
            Node {
                parent,
                depth,
                met: node.met,
                visited: node.visited,
                shown: encoder.show(&node.state, &node.label, node.cost),
            }
        };
        let frame = |&visit: &usize| [visit + 1, numbers[&record.visits[visit].node], record.visits[visit].waiting];
        let by_state = numbers.iter().map(|(&index, &number)| (&record.nodes[index].state, number)).collect();
        let (nodes, path) = (
            sample.iter().map(node).collect(),
            scene.route.iter().flat_map(|route| encoder.path(route, &steps, &by_state)).collect(),
        );

        let all = reached(record.nodes.len());
        let cut = record.cut.iter().map(|why| format!("The replay stops at {all}: {}.", one_line(why, 200)));
        let is_sampled = sample.len() < record.nodes.len() || visits.len() < record.visits.len();
        let sampled = is_sampled.then(|| format!("The steps and the tree are sampled from {all}."));
        let viewport =
            board.iter().filter_map(|board| board.viewport.remark()).map(|remark| format!("On the board: {remark}."));
        Some(Self {
            caption: caption.to_owned(),
            strategy: observation.strategy.to_string(),
            notes: cut.chain(sampled).chain(viewport).collect(),
            nodes,
            frames: visits.iter().map(frame).collect(),
            starts: record.nodes.iter().take_while(|node| node.met == 0).count(),
            path,
            board,
        })
    }
}

/// For each node, the number of its nearest sampled ancestor, and its depth. A parent may come after its child.
fn lineage(record: &SearchLog, numbers: &BTreeMap<usize, usize>) -> Vec<(Option<usize>, usize)> {
    let mut known = vec![None; record.nodes.len()];
    for node in 0..record.nodes.len() {
        let line = std::iter::successors(Some(node), |&node| record.nodes[node].parent);
        let unknown: Vec<_> = line.take_while(|&node| known[node].is_none()).collect();
        for &node in unknown.iter().rev() {
            let above = record.nodes[node].parent.and_then(|parent| Some((parent, known[parent]?)));
            let below = |(parent, (ancestor, depth)): (usize, (_, usize))| {
                (numbers.get(&parent).copied().or(ancestor), depth + 1)
            };
            known[node] = Some(above.map_or((None, 0), below));
        }
    }
    known.into_iter().flatten().collect()
}

/// All of `0..count` or, if that is more than `most`, as many spread evenly from the first to the last.
pub(super) fn evenly(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(most.max(2));
    (0..taken).map(move |index| index * (count - 1) / (taken - 1).max(1))
}
