//! The flags that several commands share.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::Console;
use super::watchdog;
use crate::budget::{Budget, LimitAdvice};
use crate::diagnostic::{Diagnostic, Source};
use crate::service::disk::{Disk, read_source};
use crate::service::inspect::StateLimit;
use crate::service::{self, Engine, Example, Options, Program};
use crate::vocabulary::Strategy;

const ADVICE: LimitAdvice = LimitAdvice {
    time: "allow more time with `--timeout`",
    memory: "allow more memory with `--max-memory`",
    interrupt: "`--timeout SECONDS` stops a long run by itself",
    empty_input: "give the input as a file, `puzzle run FILE INPUT`, or on standard input",
};

/// A budget whose clock starts now, and whose errors name the command's flags.
pub fn budget(timeout: Option<Duration>, max_memory: Option<usize>) -> Budget {
    let mut budget = Budget::new(timeout, max_memory);
    budget.advice = &ADVICE;
    budget
}

/// A budget for one part of the work, which Ctrl-C ends along with the whole.
pub fn part_of(whole: &Budget, timeout: Duration) -> Budget {
    let mut part = budget(Some(timeout), whole.max_memory);
    part.interrupt = Arc::clone(&whole.interrupt);
    part
}

#[derive(Args)]
pub struct Settings {
    /// Give a `param` another value, written as in a puzzle
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

impl Settings {
    /// As they were given.
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        self.set.iter().map(|setting| format!("--set={setting}"))
    }

    /// The program, if there is no error, and all that there is to say about it.
    pub fn load(&self, path: &Path, budget: &Budget) -> (Option<Program>, Vec<Diagnostic>) {
        let settings: Vec<_> = self.set.iter().map(|setting| Source::new("--set", format!("{setting}\n"))).collect();
        let load = |source| service::load(&source, &settings, &Disk { budget }, budget);
        read_source(path, budget).map_or_else(|error| (None, vec![error]), load)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Searching")]
pub struct Searching {
    /// Use this strategy in each search that accepts it
    #[arg(long, value_parser = strategy())]
    strategy: Option<Strategy>,
    /// Search by the strategy alone, without bidirectional search, landmarks or pattern databases
    #[arg(long)]
    plain: bool,
    /// What evaluates the moves
    #[arg(long, default_value = "fastest", value_parser = engine())]
    engine: Engine,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

impl Searching {
    pub fn options<'a>(&self, example: Option<&'a Example>) -> Options<'a> {
        let Self { strategy, engine, threads, .. } = *self;
        let mut options = Options { strategy, engine, threads, example, ..Options::default() };
        options.tuning.improves = !self.plain;
        options
    }
}

#[derive(Args)]
pub struct Observing {
    /// The most states that are followed one by one, for a replay, a reason, a shading or a hint
    #[arg(long, value_name = "N", default_value = "100000")]
    max_observed: NonZeroU32,
}

impl Observing {
    pub fn limit(&self) -> StateLimit {
        StateLimit { states: self.max_observed.get() as usize, reason: "--max-observed sets that limit" }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Stop after this long, such as 10 or 0.5
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<Duration>,
    /// Stop at this much memory, such as 500M or 2G [default: three quarters of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size, allow_negative_numbers = true)]
    max_memory: Option<usize>,
}

impl Limits {
    /// A budget whose clock starts now. While long work goes on, earlier results and its progress are shown.
    pub fn budget(&self, console: &Arc<Console>) -> Budget {
        let mut budget = budget(self.timeout, self.max_memory);
        let (console, progress, interrupt) =
            (Arc::clone(console), console.progress.watcher(), budget.interrupt.clone());
        budget.watcher = Some(Box::new(move |so_far| {
            console.flush();
            // Nobody is left to read what the search finds.
            interrupt.fetch_or(console.is_closed(), Relaxed);
            progress.iter().for_each(|show| show(so_far));
        }));
        budget
    }

    /// The budget of the whole process, which Ctrl-C ends too.
    pub fn guarded_budget(&self, console: &Arc<Console>) -> Arc<Budget> {
        watchdog::guard(self.budget(console), console)
    }
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::ALL.iter().map(|strategy| strategy.word()))
        .map(|word| Strategy::from_word(&word).expect("only their words are let through"))
}

fn engine() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["fastest", "reference"])
        .map(|word| if word == "fastest" { Engine::Fastest } else { Engine::Reference })
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = positive(text.strip_suffix('s').unwrap_or(text));
    let seconds = seconds.ok_or("write a number of seconds above 0, such as 10 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

pub fn size(text: &str) -> Result<usize, &'static str> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let shift = match text[number.len()..].to_uppercase().as_str() {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        "T" | "TB" | "TIB" => Some(40),
        _ => None,
    };
    let (number, shift) = positive(number).zip(shift).ok_or("write a size above 0 and its unit, such as 500M or 2G")?;
    Ok(((number * (1_u64 << shift) as f64) as usize).max(1))
}

fn positive(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|&number: &f64| number.is_finite() && number > 0.0)
}
