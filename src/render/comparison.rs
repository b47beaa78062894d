//! The strategies of one puzzle, side by side.

use std::time::Duration;

use super::columns::{aligned, one_line};
use super::stats::{duration, grouped};
use super::style::{DOUBTFUL, REMARK};
use crate::budget::memory_size;
use crate::vocabulary::Strategy;

const ANSWER_LENGTH: usize = 32;

/// One run of a whole puzzle under one strategy.
#[derive(Default)]
pub struct StrategyRun {
    pub answers: Vec<String>,
    /// The name of the last technique that took over from the strategy.
    pub technique: Option<String>,
    pub states: u64,
    pub moves: u64,
    /// That of the searches alone.
    pub time: Duration,
    pub memory: usize,
    /// The code of what ended it early.
    pub stopped_by: Option<String>,
}

/// Each line ends in a line break.
pub fn render(runs: &[(Strategy, StrategyRun)]) -> String {
    let name = |strategy: &Strategy, run: &StrategyRun| match &run.technique {
        Some(technique) => format!("{strategy}+{}", one_line(technique, ANSWER_LENGTH)),
        None => strategy.to_string(),
    };
    let mut rows = vec![["strategy", "answer", "states", "moves", "time", "memory"].map(String::from).to_vec()];
    rows.extend(runs.iter().map(|(strategy, run)| match &run.stopped_by {
        Some(code) => {
            vec![name(strategy, run), format!("{DOUBTFUL}stopped: {}{DOUBTFUL:#}", one_line(code, ANSWER_LENGTH))]
        }
        None => {
            let answers = one_line(&run.answers.join(", ").replace('\n', " "), ANSWER_LENGTH);
            let (states, moves) = (grouped(run.states), grouped(run.moves));
            vec![name(strategy, run), answers, states, moves, duration(run.time), memory_size(run.memory)]
        }
    }));
    let mut lines = aligned(&rows, &[2, 3, 4, 5]);
    lines[0] = format!("{REMARK}{}{REMARK:#}", lines[0]);
    let finished: Vec<_> = runs.iter().filter(|(_, run)| run.stopped_by.is_none()).collect();
    if finished.windows(2).any(|pair| pair[0].1.answers != pair[1].1.answers) {
        lines.push("The answers differ. Only `find any`, or an `estimate` that overestimates, allows that.".to_owned());
    }
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}
