//! What became of the moves of each rule in one search.

use super::columns::{aligned, one_line, place, source_line};
use super::picture::reached;
use super::stats::grouped;
use super::style::{DOUBTFUL, GOOD, REMARK, STRONG};
use crate::diagnostic::Span;
use crate::eval::Cause;
use crate::run::inspect::{Answer, Observation, Reason, RefusalCause, RuleCounts, SearchLog};

/// Each line ends in a line break.
pub fn render(caption: &str, observation: &Observation, log: &SearchLog) -> String {
    let mut lines = vec![format!("{STRONG}{caption}{STRONG:#}  {REMARK}{}{REMARK:#}", place(&observation.find))];
    for counts in &log.rule_counts {
        lines.push(format!("  {}", quoted_line(&counts.rule)));
        lines.extend(aligned(&rows(counts), &[0]).iter().map(|line| format!("    {line}")));
    }
    let (states, visited) = (log.states, log.nodes.iter().filter(|node| node.visited.is_some()).count());
    let were = if states == 1 { "was" } else { "were" };
    lines.push(match &log.cut {
        Some(why) => format!("  These counts stop at {}: {}.", reached(states), one_line(why, 200)),
        None if observation.answer == Answer::Nothing => {
            format!("  {} {were} reached, and no more can be.", reached(states))
        }
        None => format!("  {} {were} reached, and moves were tried from {}.", reached(states), grouped(visited as u64)),
    });
    let verdict = if log.cut.is_some() { "had not fired by then" } else { "never fired" };
    let idle = log.rule_counts.iter().filter(|counts| counts.taken == 0 && visited > 0);
    lines.extend(
        idle.map(|counts| format!("  {DOUBTFUL}This rule {verdict}:{DOUBTFUL:#} {}", quoted_line(&counts.rule))),
    );
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

fn rows(counts: &RuleCounts) -> Vec<Vec<String>> {
    let mut cancelled: Vec<_> = counts.cancelled.iter().collect();
    cancelled.sort_by_key(|(reason, _)| (reason.cause, reason.span.range.start));
    let row = |(reason, count): &(Reason, u64)| {
        let span = &reason.span;
        let is_rules_own = span.source == counts.rule.source && span.line() == counts.rule.line();
        let line = if is_rules_own { String::new() } else { quoted_line(span) };
        vec![grouped(*count), format!("cancelled by {}", reason_text(reason)), line]
    };
    [vec![grouped(counts.taken), format!("{GOOD}taken{GOOD:#}")]]
        .into_iter()
        .chain(cancelled.into_iter().map(row))
        .collect()
}

/// A source line, after its place.
pub fn quoted_line(span: &Span) -> String {
    format!("{REMARK}{}{REMARK:#}  {}", place(span), source_line(span))
}

/// What follows "cancelled by".
pub fn reason_text(Reason { cause, hook, .. }: &Reason) -> String {
    format!("{}{}", cause_name(*cause), hook.map(|hook| format!(" in `{hook}`")).unwrap_or_default())
}

fn cause_name(cause: RefusalCause) -> &'static str {
    match cause {
        RefusalCause::Rule(Cause::Edge) => "the edge",
        RefusalCause::Rule(Cause::Origin | Cause::Circle) => "coming full circle",
        RefusalCause::Rule(Cause::Terrain) => "terrain",
        RefusalCause::Rule(Cause::Domain) => "a domain",
        RefusalCause::Rule(Cause::If) => "`if`",
        RefusalCause::Rule(Cause::Require) => "`require`",
        RefusalCause::Rule(Cause::Filter) => "`blocked`",
        RefusalCause::Within => "`within`",
    }
}
