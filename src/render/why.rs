//! What became of the moves of each rule in one search.

use super::columns::{aligned, one_line, place, source_line};
use super::picture::reached;
use super::stats::grouped;
use super::style::{DOUBTFUL, GOOD, REMARK, STRONG};
use crate::diagnostic::Span;
use crate::eval::Cause;
use crate::run::inspect::{Answer, Obstacle, Record, Sight, Tally};

/// Each line ends in a line break.
pub fn render(caption: &str, sight: &Sight, record: &Record) -> String {
    let mut lines = vec![format!("{STRONG}{caption}{STRONG:#}  {REMARK}{}{REMARK:#}", place(&sight.find))];
    for tally in &record.tallies {
        lines.push(format!("  {}", quoted_line(&tally.rule)));
        lines.extend(aligned(&rows(tally), &[0]).iter().map(|line| format!("    {line}")));
    }
    let (states, visited) = (record.nodes.len(), record.nodes.iter().filter(|node| node.visited.is_some()).count());
    let were = if states == 1 { "was" } else { "were" };
    lines.push(match &record.cut {
        Some(why) => format!("  These counts stop at {}: {}.", reached(states), one_line(why, 200)),
        None if sight.answer == Answer::Nothing => format!("  {} {were} reached, and no more can be.", reached(states)),
        None => format!("  {} {were} reached, and moves were tried from {}.", reached(states), grouped(visited as u64)),
    });
    let verdict = if record.cut.is_some() { "had not fired by then" } else { "never fired" };
    let idle = record.tallies.iter().filter(|tally| tally.taken == 0 && visited > 0);
    lines
        .extend(idle.map(|tally| format!("  {DOUBTFUL}This rule {verdict}:{DOUBTFUL:#} {}", quoted_line(&tally.rule))));
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

fn rows(tally: &Tally) -> Vec<Vec<String>> {
    let mut cancelled: Vec<_> = tally.cancelled.iter().collect();
    cancelled.sort_by_key(|(obstacle, span, _)| (*obstacle, span.range.start));
    let row = |(obstacle, span, count): &(Obstacle, Span, u64)| {
        let is_rules_own = span.source == tally.rule.source && span.line() == tally.rule.line();
        let line = if is_rules_own { String::new() } else { quoted_line(span) };
        vec![grouped(*count), format!("cancelled by {}", obstacle_name(*obstacle)), line]
    };
    [vec![grouped(tally.taken), format!("{GOOD}taken{GOOD:#}")]]
        .into_iter()
        .chain(cancelled.into_iter().map(row))
        .collect()
}

/// A source line, after its place.
pub fn quoted_line(span: &Span) -> String {
    format!("{REMARK}{}{REMARK:#}  {}", place(span), source_line(span))
}

pub fn obstacle_name(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::Rule(Cause::Edge) => "the edge",
        Obstacle::Rule(Cause::Origin | Cause::Circle) => "coming full circle",
        Obstacle::Rule(Cause::Terrain) => "terrain",
        Obstacle::Rule(Cause::Domain) => "a domain",
        Obstacle::Rule(Cause::If) => "`if`",
        Obstacle::Rule(Cause::Require) => "`require`",
        Obstacle::Rule(Cause::Filter) => "`blocked`",
        Obstacle::Within => "`within`",
    }
}
