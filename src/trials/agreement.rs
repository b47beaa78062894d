//! What must hold between the runs of one puzzle.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::generate::{BROKEN_LAW, Trial};
use super::replay::replay;
use super::tally::{Feature, Group};
use super::transcript::{Transcript, Way, described, load};
use super::{forms, runs};
use crate::diagnostic::Code;
use crate::program::{Find, Output, Program};
use crate::run::Engine;
use crate::vocabulary::{Objective, Strategy};

/// What the reference evaluator cannot finish in this time is left out.
const PATIENCE: Duration = Duration::from_millis(if cfg!(debug_assertions) { 400 } else { 50 });
/// What it did finish, no other run may take this long over.
const HANG: Duration = Duration::from_secs(120);

pub const REFUSED: &str = "the puzzle is refused";
const PANICS: &str = "a run panics";

pub struct Fault {
    pub what: &'static str,
    pub detail: String,
}

impl Fault {
    /// Whether shrinking has kept to the same fault. The detail of any but a panic changes with the puzzle.
    pub fn is_like(&self, other: &Self) -> bool {
        self.what == other.what && (self.what != PANICS || self.detail == other.detail)
    }
}

pub fn judge(trial: &Trial) -> Result<BTreeSet<Feature>, Fault> {
    catch_unwind(AssertUnwindSafe(|| compare_runs(trial))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Fault { what: PANICS, detail: text.unwrap_or("").into() })
    })
}

fn compare_runs(trial: &Trial) -> Result<BTreeSet<Feature>, Fault> {
    let refusal = |error| Fault { what: REFUSED, detail: described(&error) };
    let program = &load(&trial.puzzle).map_err(refusal)?;
    let run = |engine, strategy, threads, patience| {
        Transcript::of(program, &trial.input, Way { engine, strategy, threads }, patience)
    };
    let usual = run(Engine::Reference, None, 1, PATIENCE);
    if usual.ran_out() {
        return Ok([Group::Runs.feature(runs::TOO_LONG)].into());
    }
    if let Some(outcome) = usual.outcomes.iter().find(|outcome| outcome.text == BROKEN_LAW) {
        return Err(Fault { what: BROKEN_LAW, detail: format!("in case {}", outcome.case) });
    }
    let fastest = run(Engine::Fastest, None, 1, HANG);
    demand_same("the spaces disagree", &usual, &fastest)?;
    let mut features = runs::features(program, &fastest);
    features.extend(replay(program, &trial.input, &usual)?.then(|| Group::Runs.feature(runs::REPLAYED)));
    // An error may have come before a form was reached.
    if usual.error.is_none() {
        features.extend(forms::of(trial, program));
    }

    let strategies = Strategy::ALL.iter().filter(|&&strategy| changes_a_search(program, &usual, strategy));
    let mut forced: Vec<_> = strategies.map(|&strategy| run(Engine::Reference, Some(strategy), 1, PATIENCE)).collect();
    forced.retain(|forced| !forced.ran_out());
    for forced in &forced {
        replay(program, &trial.input, forced)?;
        if !trial.may_overestimate {
            demand_same_answers(program, &usual, forced)?;
        }
    }
    // Compiling takes most of the time, so one strategy is drawn for the run on several threads.
    let alone = forced.get(trial.draw % (forced.len() + 1)).unwrap_or(&usual);
    demand_same("the spaces or the threads disagree", alone, &run(Engine::Fastest, alone.way.strategy, 3, HANG))?;
    Ok(features)
}

/// Whether forcing the strategy would run some search in a new way.
fn changes_a_search(program: &Program, usual: &Transcript, strategy: Strategy) -> bool {
    let took_it = |id| {
        let mut outputs = program.outputs.iter().zip(&usual.outcomes);
        outputs.any(|(output, outcome)| {
            matches!(output, Output::Find(found) if found.0 == id)
                && outcome.stats.as_ref().is_some_and(|stats| stats.strategy == strategy)
        })
    };
    program.finds.iter().enumerate().any(|(id, find)| find.accepted.contains(&strategy) && !took_it(id))
}

/// The faster run may have more warnings: it may evaluate a `let` that is never reached, with the searches in it.
fn demand_same(what: &'static str, reference: &Transcript, faster: &Transcript) -> Result<(), Fault> {
    let (ours, theirs) = (reference.lines(), faster.lines());
    if let Some(place) = (0..ours.len().max(theirs.len())).find(|&place| ours.get(place) != theirs.get(place)) {
        return Err(difference(what, [reference, faster], place));
    }
    let mut warnings = reference.warnings.iter().filter(|warning| warning.kind() != Code::SlowSearch);
    let lost = warnings.find(|warning| faster.warnings.iter().all(|its| its.places() != warning.places()));
    lost.map_or(Ok(()), |warning| Err(Fault { what: "a warning is lost", detail: described(warning) }))
}

fn difference(what: &'static str, transcripts: [&Transcript; 2], place: usize) -> Fault {
    let sides = transcripts.map(|transcript| {
        let space = transcript.outcomes.get(place).and_then(|outcome| Some(outcome.stats.as_ref()?.space));
        let line = transcript.lines().into_iter().nth(place).unwrap_or_else(|| "nothing".into());
        format!("{:?} on {space:?}, as output {place}:\n  {line}", transcript.way)
    });
    Fault { what, detail: sides.join("\n") }
}

/// An error beyond the answer may be met by one strategy alone, so only the results that both reached are compared.
fn demand_same_answers(program: &Program, one: &Transcript, other: &Transcript) -> Result<(), Fault> {
    let pairs = one.outcomes.iter().zip(&other.outcomes).zip(program.outputs.iter().cycle());
    for (place, ((ours, theirs), output)) in pairs.enumerate() {
        let agree = match output {
            Output::Find(id) if program.finds[id.0].objective == Objective::Any => {
                ours.answer.is_some() == theirs.answer.is_some()
            }
            Output::Find(id) if !has_one_result(program, &program.finds[id.0]) => ours.answer == theirs.answer,
            _ => ours.answer == theirs.answer && ours.text == theirs.text,
        };
        if !agree {
            return Err(difference("the strategies disagree", [one, other], place));
        }
    }
    Ok(())
}

/// Whether the rules on ties settle all that the result reads.
fn has_one_result(program: &Program, find: &Find) -> bool {
    let reads_path = find.findings.path.or(find.findings.trail).is_some();
    let reads_end = find.result.as_ref().is_some_and(|result| result.reads.state());
    let is_plain = program.estimate.is_none() && program.rules.iter().all(|rule| rule.cost.is_none());
    if find.objective == Objective::Shortest { is_plain || !reads_path && !reads_end } else { !reads_path }
}
