//! The visits of a search that its page has room for: the first ones with all their moves, and then a sample.

use serde::Serialize;

use super::nodes::{LABEL_LENGTH, NodeSample};
use crate::render::columns::{one_line, source_line};
use crate::render::picture::{Viewport, value_text};
use crate::render::why::reason_text;
use crate::run::inspect::{LoggedMove, MoveFate, Replay, evenly};
use crate::vocabulary::Objective;

/// The bytes of a visit, and of each of its moves, besides their labels.
const VISIT_BYTES: usize = 60;
const MOVE_BYTES: usize = 24;

#[derive(Serialize)]
pub struct VisitData {
    /// The time at which it ended, and the size of the frontier then.
    time: usize,
    waiting: usize,
    node: usize,
    /// The label; what became of it; its node or, if it was refused, its reason; and the square that it aims at.
    moves: Vec<(String, &'static str, usize, Option<usize>)>,
    omitted: usize,
    /// For `max` and `min`: the objective here, the best so far, and the node of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<(String, usize)>,
}

#[derive(Default, Serialize)]
pub struct VisitSample {
    visits: Vec<VisitData>,
    /// The time up to which every visit, and every node of the frontier, is on the page. -1 if not even the starts are.
    listed: i64,
    /// What cancels moves: its kind, and its line of the puzzle.
    reasons: Vec<(String, String)>,
}

impl VisitSample {
    /// Adds the nodes that the visits need, until those take about `bytes`.
    pub fn of(
        replay: &Replay,
        objective: Objective,
        viewport: Option<&Viewport>,
        nodes: &mut NodeSample,
        bytes: usize,
    ) -> Self {
        let (log, best) = (&replay.log, running_best(replay, objective));
        let mut sample = Self { listed: -1, ..Self::default() };
        let has_space = |nodes: &NodeSample| nodes.bytes < bytes / 4 * 3;
        let mut unlisted = (0..log.nodes.len()).peekable();
        for time in 0..=log.detailed_visits {
            let is_due = |&node: &usize| log.nodes[node].met <= time && node < log.detailed_nodes;
            while let Some(node) = unlisted.next_if(|node| is_due(node) && has_space(nodes)) {
                nodes.add(node);
            }
            if !has_space(nodes) || unlisted.peek().is_some_and(|&node| log.nodes[node].met <= time) {
                break;
            }
            if let Some(visit) = time.checked_sub(1) {
                let moves = log.visits[visit].moves.iter().map(|tried| sample.listed_move(tried, viewport, nodes));
                let (moves, omitted) = (moves.collect(), log.visits[visit].omitted);
                sample.visits.push(VisitData { moves, omitted, ..visit_data(replay, visit, &best, nodes) });
            }
            sample.listed = time as i64;
        }
        let later: Vec<_> = replay.sampled_visits().filter(|&visit| visit >= sample.visits.len()).collect();
        for index in evenly(later.len(), nodes.capacity(bytes) / 2) {
            sample.visits.push(visit_data(replay, later[index], &best, nodes));
        }
        sample
    }

    pub fn listed(&self) -> Option<usize> {
        usize::try_from(self.listed).ok()
    }

    fn listed_move(
        &mut self,
        tried: &LoggedMove,
        viewport: Option<&Viewport>,
        nodes: &mut NodeSample,
    ) -> (String, &'static str, usize, Option<usize>) {
        let (fate, number) = match &tried.fate {
            MoveFate::Added(node) => ("added", nodes.add(*node)),
            MoveFate::Requeued(node) => ("requeued", nodes.add(*node)),
            MoveFate::AlreadyWaiting(node) => ("waiting", nodes.add(*node)),
            MoveFate::AlreadyVisited(node) => ("visited", nodes.add(*node)),
            MoveFate::Refused(reason) => {
                let reason = (reason_text(reason), source_line(&reason.span));
                let known = self.reasons.iter().position(|known| *known == reason);
                self.reasons.extend(known.is_none().then_some(reason));
                ("refused", known.unwrap_or(self.reasons.len() - 1))
            }
        };
        let label = one_line(&tried.label, LABEL_LENGTH);
        nodes.bytes += MOVE_BYTES + label.len();
        (label, fate, number, viewport.zip(tried.aim).and_then(|(viewport, aim)| viewport.square(aim)))
    }
}

fn visit_data(replay: &Replay, visit: usize, best: &[Option<usize>], nodes: &mut NodeSample) -> VisitData {
    let visits = &replay.log.visits;
    let value = |visit: usize| replay.measures.get(visit)?.as_ref().map(value_text);
    let best = best.get(visit).copied().flatten();
    nodes.bytes += VISIT_BYTES;
    VisitData {
        time: visit + 1,
        waiting: visits[visit].waiting,
        node: nodes.add(visits[visit].node),
        moves: Vec::new(),
        omitted: 0,
        value: value(visit),
        best: best.and_then(|best| Some((value(best)?, nodes.add(visits[best].node)))),
    }
}

/// For each visit, the one up to it that has the best objective. Of equals that is the least state, as in the answer.
fn running_best(replay: &Replay, objective: Objective) -> Vec<Option<usize>> {
    let (log, measures, mut best) = (&replay.log, &replay.measures, None::<usize>);
    let state = |visit: usize| &log.nodes[log.visits[visit].node].state;
    let beats = |visit: usize, best: usize| {
        let by_value = measures[visit].cmp(&measures[best]);
        let by_value = if objective == Objective::Max { by_value.reverse() } else { by_value };
        by_value.then_with(|| state(visit).cmp(state(best))).is_lt()
    };
    let mut after = |visit: usize| {
        if measures[visit].is_some() && best.is_none_or(|best| beats(visit, best)) {
            best = Some(visit);
        }
        best
    };
    (0..measures.len()).map(&mut after).collect()
}
