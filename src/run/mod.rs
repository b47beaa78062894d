//! Runs a checked puzzle: for each case and each `find`, chooses a space and a strategy, searches, and words the
//! result. It knows nothing of terminals: what it has to say goes to the caller as events, in the same order on any
//! run.

mod case;
mod cases;
pub mod inspect;
mod outcome;
mod planner;
mod prepare;
mod strategy;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

pub use crate::text::Feed;
pub use outcome::{Event, Outcome, Stats};
pub use prepare::prepare;

use crate::budget::Budget;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::eval::{Frame, HeaderCache};
use crate::input::Reader;
use crate::program::{Example, Expr, Program};
use crate::search::{ThreadPool, Tuning};
use crate::syntax::token::tokens;
use crate::value::{Case, Value};
use crate::vocabulary::Strategy;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The fastest space that is proved to fit each search.
    #[default]
    Fastest,
    Reference,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// For each search that accepts it.
    pub strategy: Option<Strategy>,
    pub engine: Engine,
    /// Without a number, one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The example whose `with` applies. The caller's settings come after it.
    pub example: Option<&'a Example>,
    /// What to show of the searches, besides their results.
    pub inspection: Option<&'a inspect::Inspection>,
    /// A case that takes longer is given up, and the run goes on. Cases are then solved one at a time.
    pub case_timeout: Option<Duration>,
    pub tuning: Tuning,
}

/// Is handed each event, and breaks to end the run.
pub type Emit<'a> = dyn FnMut(Event) -> ControlFlow<()> + 'a;

/// What all the cases of a run share.
struct Setting<'a> {
    program: &'a Program,
    options: &'a Options<'a>,
    budget: &'a Budget,
    pool: ThreadPool,
    header: Option<HeaderCache>,
}

impl<'a> Setting<'a> {
    fn new(program: &'a Program, options: &'a Options<'a>, budget: &'a Budget) -> Self {
        Self {
            program,
            options,
            budget,
            header: HeaderCache::new(program),
            pool: ThreadPool::new(options.threads, &options.tuning),
        }
    }
}

/// Solves every case of the input. Several feeds are read in order; without any, the input is empty.
pub fn run<'f>(
    program: &Program,
    feeds: impl IntoIterator<Item = Feed<'f>>,
    options: &Options,
    budget: &Budget,
    emit: &mut Emit,
) -> Result<()> {
    if program.outputs.is_empty() {
        return Err(no_output(program));
    }
    strategy::check_forced(program, options.strategy)?;
    let setting = Setting::new(program, options, budget);
    let mut feeds = Vec::from_iter(feeds);
    if feeds.is_empty() {
        feeds.push(Feed { name: "the input", stream: Box::new(std::io::empty()) });
    }
    let mut warned = Vec::new();
    cases::solve_all(&setting, feeds, &mut |event| {
        // One warning for one place is enough, however many cases earn it.
        if let Event::Warning(warning) = &event
            && !warning.is_limit()
        {
            let key = (warning.kind(), warning.places().first().map(|label| label.span.clone()));
            if warned.contains(&key) {
                return ControlFlow::Continue(());
            }
            warned.push(key);
        }
        emit(event)
    })
}

/// Reads every case of the input without solving any, and gives the warning if something is left over.
pub fn read_cases(
    program: &Program,
    feeds: Vec<Feed>,
    budget: &Budget,
    visit: &mut dyn FnMut(&Case) -> Result<ControlFlow<()>>,
) -> Result<Option<Diagnostic>> {
    let Some(input) = &program.input else { return Ok(None) };
    let options = Options::default();
    let setting = Setting::new(program, &options, budget);
    let planner = planner::Planner::new(&setting);
    let mut reader = Reader::new(input, &program.named_tiles, feeds, budget);
    while let Some(case) = reader.next_case(&|expr, case, frame| planner.evaluate(expr, case, frame))? {
        if visit(&case)?.is_break() {
            return Ok(None);
        }
    }
    reader.left_over()
}

/// Evaluates a size or a range of the input's format, given the fields so far: those of a case, and those of a record.
pub fn evaluate_in_format(
    program: &Program,
    expr: &Expr,
    case: &Case,
    frame: &Frame,
    budget: &Budget,
) -> Result<Value> {
    planner::Planner::new(&Setting::new(program, &Options::default(), budget)).evaluate(expr, case, frame)
}

fn no_output(program: &Program) -> Diagnostic {
    let error = Diagnostic::new(Code::NoOutput, "this puzzle has no `find` or `print`, so there is nothing to run")
        .with_help("say what to look for, as in `find shortest`");
    let Some(file) = &program.span else { return error };
    let last = tokens(file.text()).filter(|token| token.first_on_line).last().map_or(0, |token| token.start);
    let line = file.text()[last..].lines().next().unwrap_or_default().trim_end();
    error.at(&Span::new(&file.source, last..last + line.len()), "the puzzle ends here")
}
