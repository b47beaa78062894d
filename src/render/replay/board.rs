//! Boards as the page is given them: one list for each thing that is known of every square.

use serde::Serialize;

use crate::render::columns::one_line;
use crate::render::picture::{BoardPicture, Mark, Paint, SizeLimit, Square, StatePicture, Viewport, painted};
use crate::run::inspect::{BoardMap, Scene, SearchLog};
use crate::value::Dims;

/// The most characters of the state that a square tells.
const STATE_LENGTH: usize = 56;

/// A grid to be drawn as it stands.
#[derive(Serialize)]
pub struct GridData {
    title: String,
    /// Layers, rows and columns.
    size: [usize; 3],
    /// One letter for each square.
    kinds: String,
    /// Parted by line breaks, which no tile holds.
    tiles: String,
}

impl GridData {
    pub fn of(board: &BoardPicture) -> Self {
        let floor = board.floor();
        let tiles: Vec<_> = board.squares.iter().map(|square| square.lettering(floor).unwrap_or("")).collect();
        let kinds = board.squares.iter().map(kind).collect();
        Self { title: board.title.clone(), size: board.viewport.size(), kinds, tiles: tiles.join("\n") }
    }
}

fn kind(square: &Square) -> char {
    match square.mark {
        Some(Mark::Start) => 's',
        Some(Mark::Goal) => 'g',
        Some(Mark::Best) => 'b',
        Some(Mark::Walker | Mark::Here) => 'h',
        Some(Mark::Piece(_)) => 'p',
        None if square.paint == Paint::Changed => 'c',
        None if square.terrain > 0.5 => '#',
        None => '.',
    }
}

/// The board, with what the search did on each square. A square that it never met has -1 in each list of numbers.
#[derive(Serialize)]
pub struct BoardReplay {
    #[serde(flatten)]
    tiles: GridData,
    /// The cell of the first square.
    origin: Vec<usize>,
    scale: usize,
    met: Vec<i64>,
    visited: Vec<i64>,
    /// With `from` and `states`, of the state that was visited there first or else met there first.
    cost: Vec<i64>,
    from: Vec<i64>,
    /// Empty if the walker is the only state.
    states: Vec<String>,
    counts: Vec<usize>,
    /// The colour and the number of each square in the picture of the answer; empty where that is a path.
    answer: Vec<Option<(String, i64)>>,
    /// The step, the square and whether it is a leap, for each stop of the path.
    route: Vec<(usize, usize, bool)>,
    #[serde(skip)]
    pub viewport: Viewport,
}

impl BoardReplay {
    pub fn of(scene: &Scene, map: &BoardMap, record: &SearchLog, room: SizeLimit) -> Self {
        let path = scene.route.iter().flat_map(|route| &route.states).chain(&scene.best);
        let focus = record.nodes.iter().map(|node| &node.state).chain(path).map(|state| map.place(state));
        let viewport = Viewport::fit(map.grid.shape(), focus, room);
        let mut board = painted(scene, map, viewport.clone());
        let painting = |square: &Square| square.number.map(|number| (square.fill().to_string(), number));
        let answer = board.squares.iter().map(painting).filter(|_| scene.route.is_none()).collect();
        scene.route.iter().for_each(|route| board.trace(route, map.wraps));

        let square_of = |node: usize| viewport.square(record.nodes[node].state[0].cell());
        let (mut met, mut counts) = (vec![-1; board.squares.len()], vec![0; board.squares.len()]);
        let mut first: Vec<Option<usize>> = vec![None; board.squares.len()];
        for (node, square) in (0..record.nodes.len()).filter_map(|node| Some((node, square_of(node)?))) {
            let time = |node: usize| record.nodes[node].visited.unwrap_or(usize::MAX);
            first[square] = first[square].filter(|&known| time(known) <= time(node)).or(Some(node));
            met[square] = if counts[square] == 0 { record.nodes[node].met as i64 } else { met[square] };
            counts[square] += 1;
        }
        let each =
            |read: &dyn Fn(usize) -> Option<i64>| first.iter().map(|node| node.and_then(read).unwrap_or(-1)).collect();
        let words = |node: usize| {
            one_line(
                &StatePicture::in_words(&record.nodes[node].state, &scene.schema).lines[1..].join(", "),
                STATE_LENGTH,
            )
        };
        let states =
            first.iter().filter(|_| !scene.schema.has_lone_walker()).map(|node| node.map(words).unwrap_or_default());
        let origin = [viewport.layers.start, viewport.rows.start, viewport.cols.start];
        Self {
            tiles: GridData::of(&board),
            origin: origin[usize::from(viewport.whole.dims == Dims::Two)..].to_vec(),
            scale: viewport.scale,
            met,
            visited: each(&|node| Some(record.nodes[node].visited? as i64)),
            cost: each(&|node| Some(record.nodes[node].cost)),
            from: each(&|node| Some(square_of(record.nodes[node].parent?)? as i64)),
            states: states.collect(),
            counts,
            answer,
            route: sampled_stops(&board),
            viewport: viewport.clone(),
        }
    }
}

/// A path may cross a square many times. Past one stop for each square there is, the rest are thinned out.
fn sampled_stops(board: &BoardPicture) -> Vec<(usize, usize, bool)> {
    let stops = super::search::evenly(board.route.len(), board.squares.len().max(1000));
    stops.map(|index| board.route[index]).map(|stop| (stop.step, stop.square, stop.is_leap)).collect()
}
