//! A caller's own states and moves, one state at a time, and their fitting to the batches that the searches take.

use std::hash::Hash;

use crate::diagnostic::{Code, Diagnostic};
use crate::search::{self, Cost, Found, SearchError, StateQuery};

/// The states of a puzzle and the moves between them, for a [`Search`](crate::Search).
///
/// Each method must give the same result whenever it is asked about the same state, and may be called from several
/// threads.
///
/// ```
/// use puzzle::{Moves, Search, Space};
///
/// /// A number may go up by one, down by one, or double.
/// struct Line {
///     goal: u32,
/// }
///
/// impl Space for Line {
///     type State = u32;
///
///     fn moves(&self, &x: &u32, moves: &mut Moves<'_, u32>) {
///         moves.extend([x.saturating_sub(1), x + 1, 2 * x]);
///     }
///
///     fn is_goal(&self, &x: &u32) -> bool {
///         x == self.goal
///     }
/// }
///
/// let route = Search::new(&Line { goal: 17 }, [5]).shortest()?.expect("there is a way");
/// assert_eq!((route.cost(), route.states()), (4, &[5, 4, 8, 16, 17][..]));
/// # Ok::<(), puzzle::Diagnostic>(())
/// ```
pub trait Space: Sync {
    /// One position of the puzzle. Each that a search reaches may be kept, so a small one pays.
    type State: Clone + Eq + Hash + Send + Sync;

    /// Adds each move that leaves `from`. Their order breaks ties. Two moves to one state count once, as the cheaper.
    fn moves(&self, from: &Self::State, moves: &mut Moves<'_, Self::State>);

    /// Whether a path ends at this state. By default none does.
    fn is_goal(&self, _state: &Self::State) -> bool {
        false
    }

    /// Whether any move may cost other than 1. Without this, [`Moves::push_with_cost`] of another cost is an error.
    fn has_costs(&self) -> bool {
        false
    }

    /// A lower bound on the cost from this state to a goal. If a start has one, [`shortest`](crate::Search::shortest)
    /// is guided by it, and takes `None` elsewhere as 0. One that the search catches overestimating is an error.
    fn estimate(&self, _state: &Self::State) -> Option<u64> {
        None
    }
}

/// Takes the moves that leave one state.
pub struct Moves<'a, S> {
    batch: &'a mut search::Moves<S>,
    origin: usize,
    has_costs: bool,
    /// A cost that could not be taken.
    refused: Option<u64>,
}

impl<S> Moves<'_, S> {
    /// Adds a move of cost 1.
    #[inline]
    pub fn push(&mut self, to: S) {
        self.batch.push(self.origin, to, self.has_costs.then_some(1));
    }

    /// Adds a move with its cost, in a space that [`has_costs`](Space::has_costs).
    #[inline]
    pub fn push_with_cost(&mut self, to: S, cost: u64) {
        match Cost::try_from(cost) {
            Ok(cost) if self.has_costs => self.batch.push(self.origin, to, Some(cost)),
            Ok(1) => self.push(to),
            _ => self.refused = Some(cost),
        }
    }
}

/// Adds a move of cost 1 to each state.
impl<S> Extend<S> for Moves<'_, S> {
    fn extend<I: IntoIterator<Item = S>>(&mut self, states: I) {
        states.into_iter().for_each(|to| self.push(to));
    }
}

impl<S> std::fmt::Debug for Moves<'_, S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Moves").finish_non_exhaustive()
    }
}

pub(super) struct Batched<'a, S>(pub &'a S);

impl<S: Space> search::Space for Batched<'_, S> {
    type State = S::State;

    fn has_costs(&self) -> bool {
        self.0.has_costs()
    }

    fn expand(&self, states: &[S::State], batch: &mut search::Moves<S::State>) -> Found<(), S::State> {
        batch.clear();
        let has_costs = self.0.has_costs();
        for (origin, state) in states.iter().enumerate() {
            let before = batch.to.len();
            let mut moves = Moves { batch, origin, has_costs, refused: None };
            self.0.moves(state, &mut moves);
            if let Some(cost) = moves.refused {
                batch.to.truncate(before);
                batch.costs.truncate(before);
                batch.origins.truncate(before);
                return Err(if has_costs { SearchError::CostOverflow(state.clone()) } else { undeclared(cost).into() });
            }
        }
        Ok(())
    }

    fn read(&self, query: StateQuery, states: &[S::State], values: &mut Vec<i64>) -> Found<(), S::State> {
        values.clear();
        values.extend(states.iter().map(|state| match query {
            StateQuery::Goal => self.0.is_goal(state).into(),
            StateQuery::Estimate => clamped(self.0.estimate(state).unwrap_or(0)),
            StateQuery::Deadline => Cost::MAX,
        }));
        Ok(())
    }

    fn shared(&self) -> Option<&(dyn search::Space<State = S::State> + Sync)> {
        Some(self)
    }
}

pub(super) fn clamped(cost: u64) -> Cost {
    Cost::try_from(cost).unwrap_or(Cost::MAX)
}

fn undeclared(cost: u64) -> Diagnostic {
    Diagnostic::new(Code::BadCost, format!("a move costs {cost}, in a space that says its moves have no costs"))
        .with_help("implement `Space::has_costs` to return `true`")
}
