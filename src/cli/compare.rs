//! `puzzle compare`: solves a puzzle under each strategy that applies, and again without any technique that took over.
//! Each run gets a process of its own, since memory that one has freed would otherwise count towards the next.

use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clap::Args;
use serde_json::Value;

use super::console::{Console, Status};
use super::flags::{Observing, budget, part_of, seconds, size};
use super::inputs::Inputs;
use super::output_file::OutputFile;
use super::puzzle_args::PuzzleArgs;
use super::watchdog;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Severity};
use crate::service::inspect::{Inspection, InspectionOptions};
use crate::service::render::collection::SearchCollection;
use crate::service::render::comparison::{self, StrategyRun};
use crate::service::{self, Event, Options, Program};
use crate::vocabulary::Strategy;

const EXAMPLES: &str = "\
Examples:
  puzzle compare maze.puzzle input.txt
  puzzle compare maze.puzzle input.txt --html race.html
  puzzle compare fifteen.puzzle --example 2 --timeout 30";

/// How often a run is looked at, to end it on Ctrl-C.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);

/// Solve a puzzle with each strategy that applies, and set the figures side by side
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    #[command(flatten)]
    problem: PuzzleArgs,
    /// Stop each strategy after this long
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Duration,
    /// Stop each strategy at this much memory, such as 500M or 2G [default: three quarters of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size, allow_negative_numbers = true)]
    max_memory: Option<usize>,
    /// Write a page that replays two strategies side by side to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Let `--html` replace a file
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    observing: Observing,
}

impl Compare {
    pub fn execute(self, console: &Arc<Console>) -> Result<()> {
        let whole = watchdog::guard(budget(None, self.max_memory), console);
        let Some(program) = self.problem.load(console, &part_of(&whole, self.timeout)) else { return Ok(()) };
        let applies = |strategy: &&Strategy| program.finds.iter().any(|find| find.is_compared_under(**strategy));
        if program.finds.is_empty() {
            return Err(Diagnostic::new(Code::BadCall, "this puzzle has no `find`, so there is nothing to compare")
                .with_help("say what to look for, as in `find shortest`"));
        }
        let page =
            self.html.as_ref().map(|path| OutputFile::new(path, self.force, &self.problem.files())).transpose()?;
        let mut input = self.problem.input(&program, console)?;
        if program.input.is_some() {
            input.hold(&whole)?;
        }
        let mut runs = Vec::new();
        for &strategy in Strategy::ALL.iter().filter(applies) {
            let run_with = |flag: Option<&str>| {
                self.run_with(strategy, flag, &program, &input, &whole).map_err(|error| {
                    Diagnostic::new(Code::UnreadableFile, format!("cannot run this program again: {error}"))
                        .with_help("try one strategy at a time, with `puzzle run --stats --strategy`")
                })
            };
            let run = run_with(None)?;
            if run.technique.is_some() && whole.poll().is_ok() {
                runs.push((strategy, run_with(Some("--plain"))?));
            }
            runs.push((strategy, run));
            if let Err(limit) = whole.poll() {
                console.report(&comparison::render(&runs));
                return Err(limit);
            }
        }
        let is_mistake =
            |code: &String| Code::ALL.iter().all(|known| known.name() != code || known.severity() != Severity::Limit);
        let mistaken = runs.iter().find(|(_, run)| run.stopped_by.as_ref().is_some_and(is_mistake));
        let has_answer = runs.iter().any(|(_, run)| run.stopped_by.is_none());
        if has_answer || mistaken.is_none() {
            console.report(&comparison::render(&runs));
        }
        if let Some(&(strategy, _)) = mistaken {
            console.raise(Status::Mistake);
            return reproduce_mistake(strategy, &program, &input, &part_of(&whole, self.timeout));
        }
        console.raise(if has_answer { Status::Done } else { Status::Limit });
        let finished = runs.iter().find(|(_, run)| run.stopped_by.is_none());
        match (page, finished) {
            (Some(page), Some(&(strategy, _))) => page.write(&self.page(strategy, &program, &input, &whole)?),
            (Some(_), None) => {
                console.note("no strategy ended, so no page was written");
                Ok(())
            }
            (None, _) => Ok(()),
        }
    }

    /// Solves the puzzle here with a strategy that is known to end, and replays its searches under every strategy.
    fn page(&self, strategy: Strategy, program: &Program, input: &Inputs, budget: &Budget) -> Result<String> {
        let (replays, limit) = (Some(Strategy::ALL.to_vec()), self.observing.limit());
        let inspection =
            Inspection::new(InspectionOptions { scene: true, log: false, replays, limit, keeps_paths: false });
        let (strategy, example) = (Some(strategy), input.as_example());
        let options = Options { strategy, example, inspection: Some(&inspection), ..Options::default() };
        let mut observations = Vec::new();
        service::run(program, input.open()?, &options, budget, &mut |event| {
            if let Event::Outcome(outcome) = event {
                observations.extend(outcome.observations);
            }
            ControlFlow::Continue(())
        })?;
        let mut searches = SearchCollection::new(program, &self.problem.name());
        for observation in observations {
            searches.add(observation?);
        }
        Ok(searches.page(searches.note(&inspection).as_deref()).to_html())
    }

    fn run_with(
        &self,
        strategy: Strategy,
        flag: Option<&str>,
        program: &Program,
        input: &Inputs,
        whole: &Budget,
    ) -> io::Result<StrategyRun> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["run", "--json", "--strategy", strategy.word(), "--timeout"])
            .arg(self.timeout.as_secs_f64().to_string());
        command.args(self.max_memory.map(|bytes| format!("--max-memory={bytes}")));
        command.args(flag).args(self.problem.arguments(program, input));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut feed, lines) = child.stdin.take().zip(child.stdout.take()).expect("both streams are piped");
        let (mut run, held) = (StrategyRun::default(), input.held());
        std::thread::scope(|scope| {
            // A run may end without reading it all.
            scope.spawn(move || feed.write_all(held));
            let reader = scope.spawn(|| {
                for line in BufReader::new(lines).lines().map_while(io::Result::ok) {
                    add_line(&serde_json::from_str(&line).unwrap_or_default(), &mut run);
                }
            });
            while !reader.is_finished() {
                if whole.interrupt.load(Relaxed) {
                    let _ = child.kill();
                }
                std::thread::sleep(WATCH_INTERVAL);
            }
        });
        if !child.wait()?.success() {
            run.stopped_by.get_or_insert_with(|| Code::Interrupted.name().to_owned());
        }
        Ok(run)
    }
}

/// Runs a strategy here, so that its mistake is shown with its source lines.
fn reproduce_mistake(strategy: Strategy, program: &Program, input: &Inputs, budget: &Budget) -> Result<()> {
    let options = Options { strategy: Some(strategy), example: input.as_example(), ..Options::default() };
    service::run(program, input.open()?, &options, budget, &mut |_| ControlFlow::Continue(()))?;
    Err(Diagnostic::new(Code::UnreadableFile, "the puzzle did not read the same a second time")
        .with_help("`compare` needs the puzzle in an ordinary file"))
}

/// Adds one line of `puzzle run --json` to the figures of a run.
fn add_line(line: &Value, run: &mut StrategyRun) {
    if line["severity"] == "error" {
        run.stopped_by = line["code"].as_str().map(String::from);
    }
    let (Some(text), stats) = (line["text"].as_str(), &line["stats"]) else { return };
    // The text of a `find` may hold a path, in which strategies that agree may still differ.
    run.answers.push(line["answer"].as_i64().map_or_else(|| text.to_owned(), |answer| answer.to_string()));
    let technique =
        stats["technique"].as_str().and_then(|remark| remark.split(':').next()).filter(|&name| name != "none");
    run.technique = technique.map(String::from).or(run.technique.take());
    run.states += stats["states"].as_u64().unwrap_or(0);
    run.moves += stats["moves"].as_u64().unwrap_or(0);
    run.time += Duration::from_secs_f64(stats["seconds"].as_f64().unwrap_or(0.0));
    run.memory = run.memory.max(stats["memory"].as_u64().unwrap_or(0) as usize);
}
