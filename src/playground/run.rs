//! Solves a puzzle. Its output and its progress are sent as they come, and its pictures at the end.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use serde::Serialize;
use serde_json::json;

use super::puzzle_and_input::{PuzzleAndInput, Report, STATE_LIMIT, budget};
use super::{Outbox, reply, send};
use crate::budget::{Budget, Progress};
use crate::service::inspect::{Inspection, InspectionOptions};
use crate::service::render::collection::SearchCollection;
use crate::service::render::replay::Page;
use crate::service::{self, Event, Options};
use crate::vocabulary::Strategy;

/// How often the page hears of progress and of output.
const INTERVAL: Duration = Duration::from_millis(100);
/// In bytes. A run that prints more is stopped, since the page would grow sluggish.
const MAX_OUTPUT: usize = 1 << 20;

#[derive(Default, Serialize)]
struct Ending<'a> {
    reports: Vec<Report>,
    notes: Vec<&'a str>,
    page: Option<Page<'a>>,
    svg: Option<String>,
    /// The case of each search on the page.
    cases: Vec<usize>,
}

pub fn run(problem: &PuzzleAndInput, strategies: &[String], outbox: Outbox) {
    let budget = watched_budget(outbox);
    let (program, diagnostics) = problem.load(&budget);
    let mut ending = Ending { reports: diagnostics.iter().map(Report::of).collect(), ..Ending::default() };
    let Some(program) = program else { return reply(outbox, &ending) };

    let replays = Some(strategies.iter().filter_map(|word| Strategy::from_word(word)).collect());
    let inspection =
        Inspection::new(InspectionOptions { scene: true, log: false, replays, limit: STATE_LIMIT, keeps_paths: true });
    let options = Options { inspection: Some(&inspection), ..problem.options(&program) };
    let mut searches = SearchCollection::new(&program, "Untitled");
    let mut output = OutputBuffer { outbox, pending: String::new(), total: 0, due: Duration::ZERO };
    let ended = service::run(&program, problem.feeds(), &options, &budget, &mut |event| {
        match event {
            Event::Outcome(outcome) => {
                output.push(&outcome.text, budget.clock.elapsed());
                for observation in outcome.observations {
                    match observation {
                        Ok(observation) => ending.cases.push(searches.add(observation).1.case),
                        Err(error) => ending.reports.push(Report::of(&error)),
                    }
                }
            }
            Event::Warning(warning) => ending.reports.push(Report::of(&warning)),
            Event::Pause => output.flush(),
        }
        if output.total > MAX_OUTPUT { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    output.flush();
    if output.total > MAX_OUTPUT {
        ending.notes.push("The run was stopped after 1 MB of output. The `puzzle` command prints it all.");
    } else if output.total == 0 && ended.is_ok() {
        ending.notes.push("The input holds no case, so there is nothing to solve.");
    }
    ending.reports.extend(ended.err().as_ref().map(Report::of));
    let note = searches.note(&inspection);
    if !searches.is_empty() {
        (ending.page, ending.svg) = (Some(searches.page(note.as_deref())), Some(searches.svg(note.as_deref())));
    }
    reply(outbox, &ending);
}

fn watched_budget(outbox: Outbox) -> Budget {
    let mut budget = budget(None);
    let (clock, reported) = (budget.clock.clone(), AtomicU32::new(0));
    budget.watcher = Some(Box::new(move |progress: Progress| {
        let intervals = clock.elapsed().div_duration_f64(INTERVAL) as u32;
        if reported.swap(intervals, Relaxed) < intervals {
            send(outbox, "event", &json!({ "states": progress.states }));
        }
    }));
    budget
}

/// Gathers the lines of cases that follow one another quickly, to send them together.
struct OutputBuffer {
    outbox: Outbox,
    pending: String,
    total: usize,
    due: Duration,
}

impl OutputBuffer {
    fn push(&mut self, text: &str, now: Duration) {
        self.pending += &text[..text.floor_char_boundary(MAX_OUTPUT.saturating_sub(self.total))];
        self.pending.push('\n');
        self.total += text.len() + 1;
        if now >= self.due {
            self.due = now + INTERVAL;
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            send(self.outbox, "event", &json!({ "output": std::mem::take(&mut self.pending) }));
        }
    }
}
