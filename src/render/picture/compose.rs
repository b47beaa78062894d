//! Chooses what suits a search: a route, a heat map, regions, a sequence of states, or a table of steps or of
//! distances.

use super::state::value_text;
use super::{BoardPicture, Mark, Part, Picture, SizeLimit, StatePicture, TextTable, Viewport, key};
use crate::diagnostic::counted;
use crate::render::columns::{one_line, squeezed};
use crate::render::stats::grouped;
use crate::run::inspect::{
    Answer, BoardMap, CellKind, DistanceCount, HeatMap, LabelledPath, Observation, Quantity, Scene, StateOutline,
};
use crate::value::{List, Shape};

/// Of a longer path, the middle is left out.
const MAX_STEPS: usize = 120;
const LAST_STEPS: usize = 20;
const MAX_BARS: usize = 40;
const LABEL_LENGTH: usize = 40;
/// The side of a grid in a sequence of states, in cells.
const STATE_SIDE: usize = 24;

/// `has_cases` tells whether the input may hold several.
pub fn caption(observation: &Observation, has_cases: bool) -> String {
    let case = if has_cases { format!("case {}: ", observation.case) } else { String::new() };
    let answer = match &observation.answer {
        Answer::Nothing => " → nothing found".to_owned(),
        Answer::Quoted(answer) => format!(" → {}", one_line(answer, 2 * LABEL_LENGTH)),
        Answer::Everywhere => String::new(),
    };
    format!("{case}find {}{answer}", squeezed(&observation.question))
}

pub fn compose(caption: String, scene: &Scene, limit: SizeLimit) -> Picture {
    let (outline, mut parts) = (&scene.outline, Vec::new());
    match (outline.map.as_ref(), &scene.heat_map) {
        (_, Some(heat_map @ HeatMap { quantity: Quantity::DistanceOf(values), .. })) => {
            parts.push(Part::Board(strip(heat_map, values, &outline.variables[0].0, limit)));
        }
        (Some(map), Some(heat_map)) => {
            let viewport = Viewport::fit(map.grid.shape(), focus(scene, heat_map, map), limit);
            parts.push(Part::Board(painted(scene, map, viewport)));
        }
        _ => parts.extend((!scene.histogram.is_empty()).then(|| Part::Table(bars(&scene.histogram, outline)))),
    }
    parts.extend(
        scene
            .cut
            .iter()
            .map(|(states, why)| Part::Note(format!("Only {} are drawn: {}.", reached(*states), one_line(why, 200)))),
    );
    if let Some(route) = &scene.route {
        let cost =
            if route.has_costs() { format!(", at a cost of {}", route.cost(route.steps())) } else { String::new() };
        let lead = if scene.is_sample { "one of the paths" } else { "the path" };
        let title = format!("{lead}: {}{cost}", counted(route.steps(), "step"));
        match outline.walker_board() {
            Some(map) => parts.push(Part::Board(BoardPicture { title, ..routed(route, map, limit) })),
            None => parts.push(Part::Note(title)),
        }
        if StatePicture::suits(outline) {
            parts.extend(key(outline).map(Part::Note));
            parts.push(Part::States(states(route, scene, limit)));
        } else if !outline.has_lone_walker() {
            parts.push(Part::Table(steps(route, outline)));
        }
    }
    if parts.is_empty() {
        parts.push(Part::Note("There is no state to draw.".to_owned()));
    }
    Picture { caption, parts }
}

/// `1,024 states`.
pub fn reached(states: usize) -> String {
    format!("{} state{}", grouped(states as u64), if states == 1 { "" } else { "s" })
}

/// The board with the heat map of a scene and its best cell, if it has them.
pub fn painted(scene: &Scene, map: &BoardMap, viewport: Viewport) -> BoardPicture {
    let mut board = BoardPicture::of_map(map, viewport);
    let Some(heat_map) = &scene.heat_map else { return board };
    board.paint(heat_map);
    board.title = match &heat_map.quantity {
        Quantity::Distance | Quantity::DistanceOf(_) => "the distance of each cell that is reached".to_owned(),
        Quantity::Kept => "the distance of each cell that counts".to_owned(),
        Quantity::OnShortest => "the distance of each cell on a shortest path".to_owned(),
        Quantity::Region => "the region of each cell".to_owned(),
        Quantity::Measure(measure) => format!("{} at each cell", squeezed(measure)),
    };
    if let Some(best) = &scene.best {
        board.mark(best[0].cell(), Mark::Best);
        board.title += &format!("; the best is {}", best[0].cell());
    }
    board
}

/// The places that a cropped heat map must keep.
fn focus(scene: &Scene, heat_map: &HeatMap, map: &BoardMap) -> impl Iterator<Item = usize> {
    let matters = |&place: &usize| heat_map.at(place).is_some() || map.kinds[place] == CellKind::Start;
    (0..map.kinds.len()).filter(matters).chain(scene.best.iter().map(|best| map.place(best)))
}

fn routed(route: &LabelledPath, map: &BoardMap, limit: SizeLimit) -> BoardPicture {
    let viewport = Viewport::fit(map.grid.shape(), route.states.iter().map(|state| map.place(state)), limit);
    let mut board = BoardPicture::of_map(map, viewport);
    board.trace(route, map.wraps);
    board
}

/// The distances of a variable's values, in rows of a round number.
fn strip(heat_map: &HeatMap, values: &List, name: &str, limit: SizeLimit) -> BoardPicture {
    let count = values.len();
    let cols = count.min(10_usize.pow(count.max(100).ilog10().div_ceil(2))).max(1);
    let shape = Shape::flat(count.div_ceil(cols) as u32, cols as u32);
    let mut board =
        BoardPicture::blank(Viewport::fit(shape, (0..count).filter(|&place| heat_map.at(place).is_some()), limit));
    for (index, square) in board.squares.iter_mut().enumerate().filter(|_| board.viewport.scale == 1) {
        square.tile = board.viewport.places(index).filter(|&place| place < count).map(|_| ".").collect();
    }
    board.paint(heat_map);
    let [first, last] =
        [0, count.saturating_sub(1)].map(|place| values.get(place).as_ref().map(value_text).unwrap_or_default());
    board.title = format!("the distance of each {} from {first} to {last}, {cols} a row", one_line(name, LABEL_LENGTH));
    board
}

/// How many states lie at each distance, or in each band of distances.
fn bars(histogram: &[DistanceCount], outline: &StateOutline) -> TextTable {
    let bands = histogram.chunks(histogram.len().div_ceil(MAX_BARS));
    let counts: Vec<usize> = bands.clone().map(|band| band.iter().map(|level| level.states).sum()).collect();
    let mut rows = vec![["distance", "the first state", "states"].map(String::from).to_vec()];
    for (band, &count) in bands.zip(&counts) {
        let (low, high) = (band[0].cost, band[band.len() - 1].cost);
        let first = one_line(&StatePicture::in_words(&band[0].first, outline).lines.join(", "), 2 * LABEL_LENGTH - 16);
        rows.push(vec![
            if low == high { low.to_string() } else { format!("{low}..={high}") },
            first,
            grouped(count as u64),
        ]);
    }
    let most = counts.iter().copied().max().unwrap_or(1) as f32;
    TextTable { rows, numbers: vec![0, 2], bars: counts.iter().map(|&count| count as f32 / most).collect() }
}

/// The steps that are drawn, and in their midst the number of those that are not.
fn shown_steps(route: &LabelledPath) -> impl Iterator<Item = Result<usize, usize>> {
    let hidden = route.steps().saturating_sub(MAX_STEPS);
    let gap = route.states.len().min(MAX_STEPS + 1 - LAST_STEPS);
    (0..gap).map(Ok).chain((hidden > 0).then_some(Err(hidden))).chain((gap + hidden..route.states.len()).map(Ok))
}

fn left_out(steps: usize) -> String {
    format!("… {} more", grouped(steps as u64))
}

fn steps(route: &LabelledPath, outline: &StateOutline) -> TextTable {
    let row = |[step, label, cost]: [String; 3], state: Vec<String>| {
        [step, label].into_iter().chain(route.has_costs().then_some(cost)).chain(state).collect::<Vec<_>>()
    };
    let names = outline.variables.iter().map(|(name, _)| one_line(name, LABEL_LENGTH)).collect();
    let mut rows = vec![row(["step", "move", "total"].map(String::from), names)];
    rows.extend(shown_steps(route).map(|step| match step {
        Ok(step) => row(
            [step.to_string(), one_line(route.label(step), LABEL_LENGTH), route.cost(step)],
            route.states[step].iter().map(value_text).collect(),
        ),
        Err(hidden) => vec![String::new(), left_out(hidden)],
    }));
    TextTable { rows, numbers: if route.has_costs() { vec![0, 2] } else { vec![0] }, bars: Vec::new() }
}

fn states(route: &LabelledPath, scene: &Scene, limit: SizeLimit) -> Vec<StatePicture> {
    let limit =
        SizeLimit { rows: limit.rows.min(STATE_SIDE), cols: limit.cols.min(STATE_SIDE), squares: STATE_SIDE.pow(2) };
    let draw = |step: usize| {
        let state = &route.states[step];
        let before = step.checked_sub(1).map(|before| &route.states[before][..]);
        let mut picture = StatePicture::of(state, scene.drawings.get(state), before, &scene.outline, limit);
        picture.heading = format!("{step}. {}", one_line(route.label(step), LABEL_LENGTH));
        picture.lines.extend(route.has_costs().then(|| format!("total {}", route.cost(step))));
        picture
    };
    let gap = |hidden| StatePicture { heading: left_out(hidden), ..StatePicture::default() };
    shown_steps(route).map(|step| step.map_or_else(gap, draw)).collect()
}
