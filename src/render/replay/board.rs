//! The walker's board as the page is given it: one list for each thing that is known of every square.

use serde::Serialize;

use super::grid::GridData;
use crate::render::columns::one_line;
use crate::render::picture::{BoardPicture, Square, StatePicture, Viewport, painted, value_text};
use crate::run::inspect::{BoardMap, LabelledPath, Replay, Scene, evenly};

/// The most characters of the state that a square tells.
const STATE_LENGTH: usize = 56;

/// The board, with what the search did on each square. A square that it never met has -1 in each list of numbers.
#[derive(Serialize)]
pub struct BoardData {
    #[serde(flatten)]
    grid: GridData,
    met: Vec<i64>,
    visited: Vec<i64>,
    /// With `from` and `states`, of the state that was visited there first or else met there first. It is the
    /// objective for `max` and `min`, and otherwise the cost.
    numbers: Vec<String>,
    from: Vec<i64>,
    /// Empty if the walker is the only state.
    states: Vec<String>,
    counts: Vec<usize>,
    /// The colour and the number of each square in the picture of the answer; empty where that is a path.
    answer: Vec<Option<(String, String)>>,
    /// The step, the square and whether it is a leap, for each waypoint of the path.
    route: Vec<(usize, usize, bool)>,
}

impl BoardData {
    pub fn of(
        scene: &Scene,
        map: &BoardMap,
        replay: &Replay,
        path: Option<&LabelledPath>,
        viewport: &Viewport,
    ) -> Self {
        let mut board = painted(scene, map, viewport.clone());
        let painting = |square: &Square| square.number.map(|number| (square.fill().to_string(), number.to_string()));
        let answer = board.squares.iter().map(painting).filter(|_| path.is_none()).collect();
        path.iter().for_each(|path| board.trace(path, map.wraps));

        let (nodes, area) = (&replay.log.nodes, board.squares.len());
        let square_of = |node: usize| viewport.square(nodes[node].state[0].cell());
        let (mut met, mut counts, mut first) = (vec![-1; area], vec![0; area], vec![None; area]);
        for (node, square) in (0..nodes.len()).filter_map(|node| Some((node, square_of(node)?))) {
            let order = |&node: &usize| (nodes[node].visited.unwrap_or(usize::MAX), nodes[node].replaced.is_some());
            met[square] = if met[square] < 0 { nodes[node].met as i64 } else { met[square] };
            first[square] = first[square].into_iter().chain([node]).min_by_key(order);
            counts[square] += usize::from(nodes[node].replaced.is_none());
        }
        let each =
            |read: &dyn Fn(usize) -> Option<i64>| first.iter().map(|node| node.and_then(read).unwrap_or(-1)).collect();
        let texts = |read: &dyn Fn(usize) -> Option<String>| {
            first.iter().map(|node| node.and_then(read).unwrap_or_default()).collect::<Vec<_>>()
        };
        let number = |node: usize| match &replay.measures[..] {
            [] => Some(scene.unit.text(nodes[node].cost)),
            measures => measures.get(nodes[node].visited? - 1)?.as_ref().map(value_text),
        };
        let words = |node: usize| {
            let lines = StatePicture::in_words(&nodes[node].state, &scene.outline).lines;
            Some(one_line(&lines[1..].join(", "), STATE_LENGTH))
        };
        Self {
            grid: GridData::of(&board),
            met,
            visited: each(&|node| Some(nodes[node].visited? as i64)),
            numbers: texts(&number),
            from: each(&|node| Some(square_of(nodes[node].parent?)? as i64)),
            states: if scene.outline.has_lone_walker() { Vec::new() } else { texts(&words) },
            counts,
            answer,
            route: sampled_waypoints(&board),
        }
    }
}

/// A path may cross a square many times. Past one waypoint for each square there is, the rest are thinned out.
fn sampled_waypoints(board: &BoardPicture) -> Vec<(usize, usize, bool)> {
    let kept = evenly(board.route.len(), board.squares.len().max(1000));
    kept.map(|index| board.route[index]).map(|point| (point.step, point.square, point.is_leap)).collect()
}
