//! The reference evaluator as a space. It runs any puzzle, and its errors come ready worded.

use std::borrow::Cow;
use std::time::Duration;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::eval::{Domain, Rules, State};
use crate::job::{Job, Packing, query_value};
use crate::search::{Found, Moves, Space, StateQuery};

/// A search that takes this long on the reference evaluator tells its author why it is there.
const LONG_SEARCH: Duration = Duration::from_millis(500);
/// So does a compiled one that leaves it this many evaluations.
#[cfg(feature = "jit")]
const MANY_EVALUATIONS: u64 = 500_000;

const SPEED_HELP: &str =
    "give each variable a small domain and each list a bounded length, and put whatever needs no state in a `let`";

/// What keeps a search from the Native space.
#[cfg_attr(not(feature = "jit"), expect(dead_code, reason = "only a compiler meets most of them"))]
pub enum Obstacle {
    /// A noun phrase, and its place.
    Uncompiled(&'static str, Option<Span>),
    /// The loops of one state have used up the fuel of native code.
    LongLoop,
    NoExecutableMemory,
    /// Cranelift has failed, with this message.
    CodeGenerator(String),
    /// The caller has chosen the reference evaluator, by a flag or by the build.
    Chosen(&'static str),
}

impl Obstacle {
    pub fn reason(&self) -> Cow<'static, str> {
        match self {
            Self::Uncompiled(what, Some(span)) => {
                format!("there is no native code for {what}, on line {}", span.line()).into()
            }
            Self::Uncompiled(what, None) => format!("there is no native code for {what}").into(),
            Self::LongLoop => "a loop went on very long in one state".into(),
            Self::NoExecutableMemory => "this system does not run generated code".into(),
            Self::CodeGenerator(message) => format!("Cranelift could not generate code: {message}").into(),
            Self::Chosen(reason) => (*reason).into(),
        }
    }

    /// The warning for a compiled search that has left this part of it to the evaluator so many times.
    #[cfg(feature = "jit")]
    pub fn partial_warning(&self, job: &Job, evaluations: u64) -> Option<Diagnostic> {
        let Self::Uncompiled(what, Some(span)) = self else { return None };
        let message =
            format!("part of this search runs on the slow reference evaluator: there is no native code for {what}");
        let warning = Diagnostic::new(Code::SlowSearch, message).at(span, "this is not compiled");
        (evaluations >= MANY_EVALUATIONS).then(|| warning.at(&job.rules.find.span, "the search").with_help(SPEED_HELP))
    }

    /// The warning for a search that has run, or has been stopped.
    pub fn warning(&self, job: &Job, time: Duration, is_timed_out: bool) -> Option<Diagnostic> {
        let slow = |cause: &str| {
            Diagnostic::new(Code::SlowSearch, format!("this search runs on the slow reference evaluator: {cause}"))
        };
        let find = &job.rules.find.span;
        match self {
            Self::Uncompiled(what, span) if time >= LONG_SEARCH || is_timed_out => {
                let warning = slow(&format!("there is no native code for {what}"));
                let warning =
                    span.iter().fold(warning, |warning, span| warning.at(span, "this keeps the rules from compiling"));
                Some(warning.at(find, "the search").with_help(SPEED_HELP))
            }
            Self::LongLoop if !is_timed_out => Some(
                slow(&self.reason())
                    .at(find, "the search")
                    .with_help("see that each `while`, `slide` and `settle` ends soon"),
            ),
            Self::NoExecutableMemory => Some(
                slow(&self.reason())
                    .at(find, "the search")
                    .with_help("the results are the same; for full speed, allow this program executable memory"),
            ),
            Self::CodeGenerator(_) => {
                Some(slow(&self.reason()).at(find, "the search").with_help("the results are the same"))
            }
            _ => None,
        }
    }
}

pub struct Reference<'a> {
    rules: &'a Rules<'a>,
    domains: &'a [Domain],
    has_costs: bool,
}

impl<'a> Reference<'a> {
    pub fn new(rules: &'a Rules<'a>, domains: &'a [Domain]) -> Self {
        Self { rules, domains, has_costs: rules.scope.program.has_costs() }
    }
}

impl Space for Reference<'_> {
    type State = State;

    fn has_costs(&self) -> bool {
        self.has_costs
    }

    fn expand(&self, states: &[State], moves: &mut Moves<State>) -> Found<(), State> {
        moves.clear();
        let mut taken = Vec::new();
        for (origin, state) in states.iter().enumerate() {
            self.rules.moves(state, &mut taken, &mut ())?;
            for step in taken.drain(..) {
                moves.ways.extend(moves.wants_ways.then_some(step.ways));
                moves.push(origin, step.to, self.has_costs.then_some(step.cost));
            }
        }
        Ok(())
    }

    fn read(&self, query: StateQuery, states: &[State], values: &mut Vec<i64>) -> Found<(), State> {
        values.clear();
        for state in states {
            values.push(query_value(self.rules, query, state)?);
        }
        Ok(())
    }
}

impl Packing for Reference<'_> {
    fn unpack(&self, state: &State) -> State {
        state.clone()
    }

    fn place(&self, state: &State) -> usize {
        let place = self.domains[0].listed().and_then(|values| values.position(&state[0]));
        place.expect("a place is asked only of a value in a listed domain")
    }
}
