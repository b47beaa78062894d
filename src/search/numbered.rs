//! A space whose states are the numbers of another's. The searches that keep every state that they meet run on it, so
//! they index arrays by state, and are compiled once for all kinds of state.

use std::cell::RefCell;

use super::state_index::StateIndex;
use super::{Found, Moves, Search, SearchError, Shortcuts, Space, State, StateQuery};
use crate::budget::Budget;

/// States are numbered from 0 as they are met: first the starts, and then those that moves lead to.
pub(super) type NumberedSearch<'a> = Search<'a, u32>;

struct Numbered<'a, S> {
    space: &'a dyn Space<State = S>,
    budget: &'a Budget,
    index: RefCell<StateIndex<S>>,
    moves: RefCell<Moves<S>>,
    failure: RefCell<Option<SearchError<S>>>,
}

impl<S: State> Search<'_, S> {
    /// The result of a search over the numbers of these states, and the states that they stand for.
    pub(super) fn numbered<T>(
        &self,
        search: &dyn Fn(&NumberedSearch) -> Found<T, u32>,
    ) -> Found<(T, StateIndex<S>), S> {
        let Self { space, within, tolerance, meter, pool, tuning, .. } = *self;
        let (mut index, mut starts, budget) = (StateIndex::new(), Vec::new(), meter.budget);
        index.insert(self.starts, &mut starts, budget)?;
        let (index, moves, failure) = (index.into(), Moves::new(true).into(), RefCell::default());
        let space = Numbered { space, budget, index, moves, failure };
        let found = search(&Search { space: &space, starts: &starts, within, tolerance, meter, pool, tuning });
        let index = space.index.into_inner();
        match found {
            Ok(found) => Ok((found, index)),
            Err(error) => {
                let state = |number: u32| index.states()[number as usize].clone();
                Err(space.failure.into_inner().unwrap_or_else(|| error.map(state)))
            }
        }
    }
}

impl<S> Numbered<'_, S> {
    /// Keeps a failure of the space, and abandons the search.
    fn abandon(&self, failure: SearchError<S>) -> SearchError<u32> {
        self.failure.replace(Some(failure));
        SearchError::Abandoned
    }
}

impl<S: State> Space for Numbered<'_, S> {
    type State = u32;

    fn has_costs(&self) -> bool {
        self.space.has_costs()
    }

    fn expand(&self, numbers: &[u32], moves: &mut Moves<u32>) -> Found<(), u32> {
        let (index, inner) = (&mut *self.index.borrow_mut(), &mut *self.moves.borrow_mut());
        inner.wants_ways = moves.wants_ways;
        let expanded = self.space.expand(&index.states_of(numbers), inner);
        std::mem::swap(&mut moves.costs, &mut inner.costs);
        std::mem::swap(&mut moves.origins, &mut inner.origins);
        std::mem::swap(&mut moves.ways, &mut inner.ways);
        index.insert(&inner.to, &mut moves.to, self.budget)?;
        expanded.map_err(|failure| self.abandon(failure))
    }

    fn read(&self, query: StateQuery, numbers: &[u32], values: &mut Vec<i64>) -> Found<(), u32> {
        let states = self.index.borrow().states_of(numbers);
        self.space.read(query, &states, values).map_err(|failure| self.abandon(failure))
    }

    fn shortcuts(&self) -> &dyn Shortcuts<u32> {
        self
    }
}

impl<S: State> Shortcuts<u32> for Numbered<'_, S> {
    fn has_distinct_moves(&self) -> bool {
        self.space.shortcuts().has_distinct_moves()
    }
}
