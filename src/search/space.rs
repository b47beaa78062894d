//! What a search needs of a puzzle. States go in batches, so that a call through the trait costs next to nothing.

use std::hash::Hash;

use super::seen::{Hashed, Seen};
use super::{CounterExample, Meter, Moves};
use crate::diagnostic::{Code, Diagnostic};

pub type Cost = i64;

pub trait State: Clone + Eq + Hash + Send + Sync {}

impl<S: Clone + Eq + Hash + Send + Sync> State for S {}

/// Why a search ended without an answer.
#[derive(Debug)]
pub enum SearchError<S> {
    /// A limit, or an error that the space could word itself.
    Error(Diagnostic),
    /// The space has stopped the search, for a reason that its engine keeps.
    Abandoned,
    /// The space failed on the moves of this state, and leaves the wording to its caller.
    FailedMove(S),
    /// Likewise for one of its queries.
    FailedQuery(S, StateQuery),
    /// Shortest paths were to be counted, but the move between these states costs nothing.
    FreeMove(S, S),
    /// A move from this state takes the total cost beyond 64 bits.
    CostOverflow(S),
    CountOverflow,
    Overestimate {
        state: S,
        estimate: Cost,
        cost: Cost,
    },
    /// The `bound` of `state` is passed at a later one, where the value, or the cost of the path between them, is
    /// `actual`.
    BoundFails {
        state: S,
        bound: Cost,
        later: S,
        actual: Cost,
    },
    Refuted(Box<CounterExample<S>>),
}

impl<S> From<Diagnostic> for SearchError<S> {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(diagnostic)
    }
}

impl<S> SearchError<S> {
    pub fn map<T>(self, change: impl Fn(S) -> T) -> SearchError<T> {
        match self {
            Self::Error(error) => SearchError::Error(error),
            Self::Abandoned => SearchError::Abandoned,
            Self::FailedMove(state) => SearchError::FailedMove(change(state)),
            Self::FailedQuery(state, query) => SearchError::FailedQuery(change(state), query),
            Self::FreeMove(from, to) => SearchError::FreeMove(change(from), change(to)),
            Self::CostOverflow(state) => SearchError::CostOverflow(change(state)),
            Self::BoundFails { state, bound, later, actual } => {
                SearchError::BoundFails { state: change(state), bound, later: change(later), actual }
            }
            Self::Refuted(example) => SearchError::Refuted(example.map(change).into()),
            Self::CountOverflow => SearchError::CountOverflow,
            Self::Overestimate { state, estimate, cost } => {
                SearchError::Overestimate { state: change(state), estimate, cost }
            }
        }
    }
}

pub type Found<T, S> = Result<T, SearchError<S>>;

/// A number that a space can tell of any state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateQuery {
    /// 1 for a goal, else 0.
    Goal,
    /// A lower bound on the cost to a goal; 0 if there is no better one.
    Estimate,
    Deadline,
}

pub trait Space {
    type State: State;

    /// Whether any move may cost other than 1.
    fn has_costs(&self) -> bool;

    /// Replaces `moves` with those of each state in turn. On a failure it holds those of the states before.
    fn expand(&self, states: &[Self::State], moves: &mut Moves<Self::State>) -> Found<(), Self::State>;

    /// Replaces `values` with one for each state. On a failure it holds those of the states before.
    fn read(&self, query: StateQuery, states: &[Self::State], values: &mut Vec<i64>) -> Found<(), Self::State>;

    /// An empty set, of the kind that suits these states.
    fn seen(&self) -> Box<dyn Seen<Self::State> + '_> {
        Box::new(Hashed::default())
    }

    /// The space itself, if threads may share it.
    fn shared(&self) -> Option<&(dyn Space<State = Self::State> + Sync)> {
        None
    }

    fn shortcuts(&self) -> &dyn Shortcuts<Self::State> {
        &NoShortcuts
    }
}

/// What a space can tell more quickly than by [`Space::expand`] and [`Space::read`]. None of it changes a result.
pub trait Shortcuts<S> {
    /// `false` if it is quickly seen that none of these is a goal, and that to ask would not fail.
    fn may_hold_goal(&self, _states: &[S]) -> bool {
        true
    }

    /// Whether it is proved that no two moves lead from one state to one state.
    fn has_distinct_moves(&self) -> bool {
        false
    }

    /// The fewest moves from `starts` to a goal, if the space has a search of its own for that.
    fn fewest_moves(&self, _starts: &[S], _meter: &Meter) -> Option<Option<Cost>> {
        None
    }
}

struct NoShortcuts;

impl<S> Shortcuts<S> for NoShortcuts {}

/// The index of the first goal among `states`. A failure counts only if no goal comes before it.
pub(super) fn first_goal<S: State>(
    space: &dyn Space<State = S>,
    states: &[S],
    flags: &mut Vec<i64>,
) -> Found<Option<usize>, S> {
    if !space.shortcuts().may_hold_goal(states) {
        return Ok(None);
    }
    let read = space.read(StateQuery::Goal, states, flags);
    // Goals are rare, and a fold runs on vectors where a search cannot.
    if flags.iter().fold(0, |any, flag| any | flag) == 0 {
        return read.map(|()| None);
    }
    Ok(flags.iter().position(|&flag| flag != 0))
}

/// `total + cost`, for a move that leaves `from`.
#[inline]
pub(super) fn add_cost<S: State>(total: Cost, cost: Cost, from: &S) -> Found<Cost, S> {
    total.checked_add(cost).ok_or_else(|| SearchError::CostOverflow(from.clone()))
}

/// Fails if this many states or moves cannot be numbered in 32 bits.
pub(super) fn check_count(count: usize) -> Result<(), Diagnostic> {
    u32::try_from(count).map(drop).map_err(|_| {
        Diagnostic::new(Code::MemoryLimit, "this search has more states or moves than can be kept")
            .with_help("the limit is about 3 billion; let the state hold only what matters to the future")
    })
}
