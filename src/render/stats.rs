//! The figures of a search, when it has ended and while it runs.

use std::time::Duration;

use super::style::{REMARK, STRONG};
use crate::budget::{Progress, memory_size};
use crate::diagnostic::shown;
use crate::run::Stats;

/// `memory` is the peak of the process so far, in bytes. Each line ends in a line break.
pub fn render(case: usize, stats: &Stats, memory: usize) -> String {
    let rows = [
        ("strategy", Some(format!("{}: {}", stats.strategy, stats.why_strategy))),
        ("space", Some(format!("{}: {}", stats.space, stats.why_space))),
        ("technique", stats.technique.clone()),
        ("bits", stats.bits.map(|bits| format!("{bits} a state"))),
        ("states", Some(grouped(stats.states))),
        ("moves", Some(grouped(stats.moves))),
        ("time", Some(duration(stats.time))),
        ("memory", Some(memory_size(memory))),
    ];
    let line =
        |(name, value): (&str, Option<String>)| Some(format!("  {REMARK}{name:10}{REMARK:#}{}\n", shown(&value?)));
    format!("{STRONG}case {case}{STRONG:#}\n") + &rows.into_iter().filter_map(line).collect::<String>()
}

/// One line, without a break. `rate` is in states a second.
pub fn progress(progress: Progress, rate: u64, memory: usize) -> String {
    let (states, rate, memory) = (grouped(progress.states), grouped(rate), memory_size(memory));
    match progress.states {
        0 => format!("working, {memory}"),
        _ => format!("{states} states, {rate} a second, {}, {memory}", progress.reach()),
    }
}

pub fn duration(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.2} ms", seconds * 1e3),
        seconds => format!("{seconds:.2} s"),
    }
}

/// A count with commas between its thousands.
pub fn grouped(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}
