//! `puzzle stress`: runs someone's own solution and the puzzle on random inputs, and shrinks one on which they differ.

mod counts;
mod failure;
mod process;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use counts::InputCounts;
use failure::{Counterexample, decoded, section};
use fastrand::Rng;
use process::Termination;

use super::console::{Console, Status};
use super::flags::{self, Settings, seconds, size};
use super::output_file::OutputFile;
use super::watchdog;
use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, counted};
use crate::format::Cases;
use crate::service::inspect::{Inspection, InspectionOptions, StateLimit};
use crate::service::render::style::GOOD;
use crate::service::render::{diagnostic, picture};
use crate::service::stress::{InputModel, Oracle, Unusable};
use crate::service::{Input, Program};

const EXAMPLES: &str = "\
Examples:
  puzzle stress maze.puzzle -- ./a.out
  puzzle stress maze.puzzle --save failing.txt -- python3 maze.py
  puzzle stress maze.puzzle --gen \"python3 gen.py\" --tries 200 -- ./a.out

Exit status: 0 nothing differs, 1 something does.";

/// The examples themselves are tried after this many random inputs, which are smaller.
const EXAMPLES_AFTER: usize = 100;
/// How long shrinking may take.
const SHRINK_TIME: Duration = Duration::from_secs(15);
/// How long a generator may take for one input.
const GENERATOR_TIME: Duration = Duration::from_secs(10);
/// The most states that are followed for the picture.
const PICTURE_LIMIT: StateLimit = StateLimit { states: 100_000, reason: "`puzzle run --show` can follow more" };

/// Find a small input on which your own program and the puzzle differ
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Stress {
    /// The puzzle, with an `input` statement and an example
    file: PathBuf,
    /// Your program and its arguments, run with no shell. It reads standard input and writes standard output
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
    /// How many inputs to run the program on
    #[arg(long, value_name = "N", default_value = "1000")]
    tries: NonZeroUsize,
    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u32,
    /// How long the program may take on one input
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds, allow_negative_numbers = true)]
    time_limit: Duration,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Let `--save` replace a file
    #[arg(long)]
    force: bool,
    /// Take the inputs from this command, which is given a seed as its last argument
    #[arg(long = "gen", value_name = "COMMAND", value_parser = command_line)]
    generator: Option<CommandLine>,
    #[command(flatten)]
    settings: Settings,
    /// Pass over an input that takes the puzzle longer than this
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Duration,
    /// Pass over an input for which the puzzle needs more memory than this [default: three quarters of what is free]
    #[arg(long, value_name = "SIZE", value_parser = size, allow_negative_numbers = true)]
    max_memory: Option<usize>,
}

#[derive(Clone)]
struct CommandLine(Vec<OsString>);

fn command_line(text: &str) -> std::result::Result<CommandLine, &'static str> {
    // A backslash is part of a path on Windows, not an escape.
    let words = shlex::split(&if cfg!(windows) { text.replace('\\', "\\\\") } else { text.to_owned() });
    let words =
        words.filter(|words| !words.is_empty()).ok_or("write a program and its arguments, with each quote closed")?;
    Ok(CommandLine(words.into_iter().map(OsString::from).collect()))
}

impl Stress {
    pub fn execute(self, console: &Arc<Console>) -> Result<()> {
        let whole = watchdog::guard(flags::budget(None, self.max_memory), console);
        let (program, diagnostics) = self.settings.load(&self.file, &whole);
        console.diagnostics(&diagnostics);
        let Some(program) = &program else { return Ok(()) };
        let input = program.input.as_ref().ok_or_else(|| {
            Diagnostic::new(Code::BadCall, "this puzzle reads no input, so there is nothing to vary").with_help(
                "state the format that the program reads, as in `input { rows, cols: int, maze: grid(rows, cols) }`",
            )
        })?;
        let destination =
            self.save.as_ref().map(|path| OutputFile::new(path, self.force, &[&self.file])).transpose()?;
        let budget = || flags::part_of(&whole, self.timeout);
        let oracle = Oracle { program, budget: &budget };
        let rng = Rng::with_seed(self.seed.into());
        let mut test =
            StressTest { flags: &self, console, input, oracle, budget: &whole, rng, counts: InputCounts::default() };
        let Some(mut failure) = test.find_failure()? else { return test.report_success() };
        console.raise(Status::Failed);
        let shrunk = test.shrink(&mut failure);
        console.report(&failure.report(self.time_limit));
        destination.map_or(Ok(()), |destination| destination.write(&failure.input))?;
        shrunk?;
        test.draw(&failure.input)
    }
}

struct StressTest<'a> {
    flags: &'a Stress,
    console: &'a Console,
    input: &'a Input,
    oracle: Oracle<'a>,
    budget: &'a Budget,
    rng: Rng,
    counts: InputCounts,
}

impl StressTest<'_> {
    fn find_failure(&mut self) -> Result<Option<Counterexample>> {
        let examples = example_inputs(self.oracle.program);
        let model = InputModel::new(self.oracle.program, self.input, &examples, self.budget)?;
        let tries = self.flags.tries.get();
        for count in 0.. {
            if self.counts.used == tries || self.counts.is_exhausted() || self.counts.is_hopeless() {
                break;
            }
            let input = match (&self.flags.generator, usize::checked_sub(count, EXAMPLES_AFTER)) {
                (Some(generator), _) => self.generate_with(generator, count)?,
                (None, Some(index)) if index < examples.len() => {
                    format!("{}\n", examples[index].trim_end_matches('\n'))
                }
                (None, _) => model.generate(count, &mut self.rng, &self.oracle)?,
            };
            if !self.counts.is_new(&input) {
                continue;
            }
            match self.oracle.solve(&input)? {
                Ok(expected) => {
                    self.counts.used += 1;
                    if let Some(failure) = self.judge(&input, expected)? {
                        return Ok(Some(failure));
                    }
                }
                Err(why) => self.counts.reject(why, &input),
            }
            let (used, rejected) = (self.counts.used, self.counts.rejected());
            self.console.progress.show(format!("{used} of {tries} inputs agree; {rejected} could not be used"));
        }
        Ok(None)
    }

    fn generate_with(&self, CommandLine(words): &CommandLine, count: usize) -> Result<String> {
        let seed = u64::from(self.flags.seed) + count as u64;
        let finished =
            process::run(&[&words[..], &[seed.to_string().into()]].concat(), "", GENERATOR_TIME, self.budget)?;
        let problem = match finished.ending {
            Termination::Exited(status) if status.success() => return Ok(decoded(&finished.stdout)),
            Termination::Exited(status) => format!("failed ({status})"),
            Termination::OutOfTime => format!("was still running after {} s", GENERATOR_TIME.as_secs()),
            Termination::TooMuchOutput => "wrote too much".to_owned(),
        };
        let error = Diagnostic::new(Code::BadCall, format!("the generator {problem} with the seed {seed}"))
            .with_help("it must write one small input to standard output, given a seed as its last argument");
        Err(decoded(&finished.stderr).lines().next_back().into_iter().fold(error, Diagnostic::with_note))
    }

    fn judge(&self, input: &str, expected: String) -> Result<Option<Counterexample>> {
        let finished = process::run(&self.flags.command, input, self.flags.time_limit, self.budget)?;
        Ok(Counterexample::of(input, expected, finished))
    }

    /// Replaces the failure with ever smaller ones of its kind.
    fn shrink(&mut self, failure: &mut Counterexample) -> Result<()> {
        let (first, mut rng) = (failure.input.clone(), self.rng.fork());
        let mut examples = example_inputs(self.oracle.program);
        if self.flags.generator.is_some() {
            examples.insert(0, &first);
        }
        let budget = flags::part_of(self.budget, SHRINK_TIME);
        let model = InputModel::new(self.oracle.program, self.input, &examples, &budget)?;
        let ended = model.shrink(&first, &mut rng, &mut |input| {
            self.console
                .progress
                .show(format!("shrinking a failing input, now of {}", counted(failure.input.len(), "byte")));
            let Ok(expected) = self.oracle.solve(input)? else { return Ok(false) };
            let smaller = self.judge(input, expected)?.filter(|smaller| smaller.is_like(failure));
            Ok(smaller.map(|smaller| *failure = smaller).is_some())
        });
        match ended {
            Err(limit) if limit.kind() == Code::TimeLimit => {
                self.console.note(&format!("shrinking was stopped after {} s", SHRINK_TIME.as_secs()));
                Ok(())
            }
            ended => ended,
        }
    }

    fn draw(&self, input: &str) -> Result<()> {
        let inspection = Inspection::new(InspectionOptions {
            scene: true,
            log: false,
            replays: None,
            limit: PICTURE_LIMIT,
            keeps_paths: false,
        });
        for observation in self.oracle.observe(input, &inspection)? {
            let caption = picture::caption(&observation, self.input.cases != Cases::One);
            if let Some(scene) = &observation.scene {
                self.console.report("\n");
                self.console.draw(caption, scene);
            }
        }
        Ok(())
    }

    /// With no usable input, nothing has been tested, and that is an error.
    fn report_success(&self) -> Result<()> {
        if let Some((sentence, why, input)) = self.counts.shortage() {
            self.console.aside(&(section("an input that could not be used", input).trim_start().to_owned() + "\n"));
            let help = match why {
                Unusable::NoSolution => {
                    "if such inputs are allowed, give the `find` an `else` with what to print for them"
                }
                Unusable::Diagnostic(diagnostic) => {
                    self.console.aside(&(diagnostic::render(diagnostic) + "\n"));
                    "narrow the ranges in `input`, add a small example, or supply a generator with `--gen`"
                }
            };
            if self.counts.used == 0 {
                return Err(
                    Diagnostic::new(Code::BadCall, format!("nothing was tested, as {sentence}")).with_help(help)
                );
            }
            self.console.note(&format!("only {sentence}; {help}"));
        }
        let rest = if self.counts.is_exhausted() { "; no others turned up" } else { "" };
        let inputs = counted(self.counts.used, "input");
        self.console.report(&format!("{GOOD}ok{GOOD:#}   the program agrees with the puzzle on {inputs}{rest}\n"));
        Ok(())
    }
}

/// Those of the examples without a `with` come first.
fn example_inputs(program: &Program) -> Vec<&str> {
    let (plain, with_params): (Vec<_>, _) = program.examples.iter().partition(|example| example.with.is_empty());
    plain.iter().chain(&with_params).filter_map(|example| example.input.as_deref()).collect()
}
