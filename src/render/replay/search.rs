//! One search as the page is given it, under each of its strategies. All the searches of a page share a few MB.

use foldhash::HashMap;
use serde::Serialize;

use super::board::BoardData;
use super::nodes::{NodeData, NodeSample, ShownState};
use super::visits::VisitSample;
use crate::eval::State;
use crate::render::columns::{one_line, squeezed};
use crate::render::picture::{SizeLimit, Viewport, reached};
use crate::render::stats::grouped;
use crate::run::inspect::{LabelledPath, Observation, Replay, Scene, evenly};
use crate::vocabulary::{Objective, Strategy};

/// What the replays of a page share: squares of boards, and bytes for states and visits.
const SQUARES: usize = 24_000;
const STATE_BYTES: usize = 1_600_000;
/// The fewest squares that a board is given, however many share the page.
const MIN_SQUARES: usize = 1_000;

#[derive(Serialize)]
pub struct SearchData {
    caption: String,
    /// The strategy that gave the answer, and all under which the search can be replayed.
    strategy: &'static str,
    strategies: Vec<&'static str>,
    replays: Vec<ReplayData>,
}

#[derive(Serialize)]
struct ReplayData {
    strategy: &'static str,
    /// The strategy whose order it has.
    order: &'static str,
    /// The question and the answer, as this strategy has them.
    caption: String,
    /// The expression of `max` or `min`, if its values are shown.
    measure: Option<String>,
    notes: Vec<String>,
    board: Option<BoardData>,
    nodes: Vec<NodeData>,
    #[serde(flatten)]
    visits: VisitSample,
    /// How many states were met before any visit.
    starts: usize,
    path: Vec<PathStep>,
}

#[derive(Serialize)]
struct PathStep {
    step: usize,
    node: Option<usize>,
    #[serde(flatten)]
    shown: ShownState,
}

impl SearchData {
    /// `among` is the number of replays on the page.
    pub fn of(caption: &str, observation: &Observation, among: usize) -> Option<Self> {
        let scene = observation.scene.as_ref()?;
        let viewport = scene.outline.walker_board().map(|map| {
            let logged = observation.replays.iter().flat_map(|replay| &replay.log.nodes).map(|node| &node.state);
            let states = logged.chain(scene.route.iter().flat_map(|route| &route.states)).chain(&scene.best);
            let limit = SizeLimit { rows: 200, cols: 200, squares: (SQUARES / among).max(MIN_SQUARES) };
            Viewport::fit(map.grid.shape(), states.map(|state| map.place(state)), limit)
        });
        let encoder = ReplayEncoder { caption, observation, scene, viewport: viewport.as_ref(), among };
        Some(Self {
            caption: caption.to_owned(),
            strategy: observation.strategy.word(),
            strategies: observation.strategies.iter().copied().map(Strategy::word).collect(),
            replays: observation.replays.iter().map(|replay| encoder.encode(replay)).collect(),
        })
    }
}

struct ReplayEncoder<'a> {
    caption: &'a str,
    observation: &'a Observation,
    scene: &'a Scene,
    viewport: Option<&'a Viewport>,
    among: usize,
}

impl ReplayEncoder<'_> {
    fn encode(&self, replay: &Replay) -> ReplayData {
        let Self { observation, scene, viewport, .. } = *self;
        let (log, bytes) = (&replay.log, STATE_BYTES / self.among);
        let has_own_path = replay.strategy != observation.strategy && observation.seeks_goal();
        let path = if has_own_path { replay.path.as_ref() } else { scene.route.as_ref() };

        let mut nodes = NodeSample::new(scene, replay, viewport);
        let visits = VisitSample::of(replay, observation.objective, viewport, &mut nodes, bytes / 5 * 4);
        let steps = path.map_or_else(Vec::new, |path| path_steps(path, replay, &mut nodes, bytes / 5));

        let cut =
            log.cut.iter().map(|why| format!("The replay stops at {}: {}.", reached(log.states), one_line(why, 200)));
        let sampled = (visits.listed() != Some(log.visits.len())).then(|| {
            let (listed, all) = (grouped(visits.listed().unwrap_or(0) as u64), reached(log.states));
            format!("After visit {listed}, the visits and the tree are sampled from {all}.")
        });
        let relaxed = replay
            .is_relaxed
            .then(|| format!("`{}` cannot promise the shortest path, so it is shown as `find any`.", replay.strategy));
        let cropped = viewport.and_then(Viewport::remark).map(|remark| format!("On the board: {remark}."));
        let map = scene.outline.walker_board().zip(viewport);
        let measure = observation.question.split_once(' ').filter(|_| !replay.measures.is_empty());
        ReplayData {
            strategy: replay.strategy.word(),
            order: replay.order.word(),
            caption: self.caption(replay, has_own_path),
            measure: measure.map(|(_, measure)| squeezed(measure)),
            notes: relaxed.into_iter().chain(cut).chain(sampled).chain(cropped).collect(),
            board: map.map(|(map, viewport)| BoardData::of(scene, map, replay, path, viewport)),
            nodes: nodes.finish(),
            visits,
            starts: log.nodes.iter().take_while(|node| node.met == 0).count(),
            path: steps,
        }
    }

    /// A strategy that takes any path has an answer of its own.
    fn caption(&self, replay: &Replay, has_own_path: bool) -> String {
        if !has_own_path || !replay.is_relaxed && self.observation.objective != Objective::Any {
            return self.caption.to_owned();
        }
        match (&replay.path, &replay.log.cut) {
            (Some(path), _) => format!("find any → {}", path.cost(path.steps())),
            (None, Some(_)) => "find any → no goal so far".to_owned(),
            (None, None) => "find any → nothing found".to_owned(),
        }
    }
}

/// As many steps of a path as take about `bytes`, with the nodes that they pass.
fn path_steps(path: &LabelledPath, replay: &Replay, nodes: &mut NodeSample, bytes: usize) -> Vec<PathStep> {
    let candidates: Vec<_> = path.sampled_steps().collect();
    let kept = evenly(candidates.len(), (nodes.capacity(nodes.bytes + bytes) / 2).max(16));
    let steps: Vec<_> = kept.map(|index| candidates[index]).collect();
    let mut logged: HashMap<&State, Option<usize>> = steps.iter().map(|&step| (&path.states[step], None)).collect();
    for (index, node) in replay.log.nodes.iter().enumerate() {
        logged.entry(&node.state).and_modify(|latest| *latest = Some(index));
    }
    let step = |&step: &usize| {
        let state = &path.states[step];
        let shown = nodes.show(state, path.label(step), path.cost(step));
        PathStep { step, node: logged[state].map(|index| nodes.add(index)), shown }
    };
    steps.iter().map(step).collect()
}
