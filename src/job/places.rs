//! `regions` and `distances`: the objectives that give a number to each place. The places are the cells of the board
//! or, without a walker, the values of the only variable.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use super::{CostUnit, Finding, Job, Packing};
use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::search::{Cost, Found, Search, Trace};
use crate::value::{Grid, List, Tiles, Value, check_weight};
use crate::vocabulary::Strategy;

/// The first variable's value at each place.
pub(super) fn places(rules: &Rules) -> Result<List> {
    if rules.scope.program.has_walker {
        return Ok(List::Cells(rules.scope.board()?.shape()));
    }
    let values = rules.domains()[0].listed().expect("the checker demands a range").clone();
    check_weight(values.len()).map_err(|error| error.at(&rules.find.span, "this has a number for every value"))?;
    Ok(values)
}

/// One number for each place, as a grid or a list.
pub(super) fn by_place(numbers: Vec<i64>, rules: &Rules) -> Result<Value> {
    if rules.scope.program.has_walker {
        return Ok(Value::Grid(Arc::new(Grid::new(rules.scope.board()?.shape(), Tiles::Ints(numbers)))));
    }
    Ok(Value::List(List::ints(numbers)))
}

/// What `distances` gives a place that is not reached.
pub(super) fn unreached(rules: &Rules) -> Result<Value> {
    rules.find.otherwise.as_ref().map_or(Ok(CostUnit::of(rules).whole(-1)), |otherwise| rules.at(otherwise, &[], &[]))
}

impl Job<'_> {
    /// A state for each place that is not blocked.
    pub fn open_places(&self) -> Result<Vec<State>> {
        let (mut states, budget) = (Vec::new(), self.meter.budget);
        for (index, value) in places(self.rules)?.iter().enumerate() {
            if index % 1024 == 0 {
                budget.poll()?;
            }
            let state: State = [value].into();
            if !self.is_blocked(&state)? {
                budget.grow(&mut states, 1)?;
                states.push(state);
            }
        }
        Ok(states)
    }

    fn is_blocked(&self, state: &State) -> Result<bool> {
        let program = self.rules.scope.program;
        if program.has_walker {
            return self.rules.is_terrain(state[0].cell());
        }
        program
            .filters
            .iter()
            .try_fold(false, |is_blocked, line| Ok(is_blocked || self.rules.at(&line.test, state, &[])?.bool()))
    }

    pub(super) fn regions<P: Packing>(&self, space: &P, search: &Search<P::State>) -> Found<Finding, P::State> {
        let places = places(self.rules)?.len();
        let leaders = search.regions(places, &|state| space.place(state))?;
        self.meter.budget.reserve(places * size_of::<i64>())?;
        let (mut count, mut region) = (0, vec![-1; places]);
        for place in search.starts.iter().map(|state| space.place(state)) {
            let leader = leaders[place] as usize;
            region[place] = if leader == place { count as i64 } else { region[leader] };
            count += usize::from(leader == place);
        }
        Ok(Finding::Regions(count, region))
    }

    pub(super) fn distances<P: Packing>(&self, space: &P, search: &Search<P::State>) -> Found<Finding, P::State> {
        let places = places(self.rules)?.len();
        if self.strategy == Strategy::Bellman {
            self.meter.budget.reserve(places * size_of::<Option<Cost>>())?;
            let mut least = vec![None; places];
            search.bellman_distances(&mut |state, cost| {
                let known = &mut least[space.place(state)];
                *known = Some(known.map_or(cost, |known: Cost| known.min(cost)));
            })?;
            return Ok(Finding::Answer(self.written_out(&least)?, Vec::new()));
        }
        self.meter.budget.reserve(places * size_of::<Cost>())?;
        let mut least = vec![-1; places];
        search.traverse(self.strategy, Trace::Nothing, &mut |states, _, cost| {
            for state in states {
                let known = &mut least[space.place(state)];
                *known = if *known < 0 { cost } else { *known };
            }
            Ok(Continue(()))
        })?;
        if self.rules.has_real_costs() {
            let least: Vec<_> = least.into_iter().map(|cost| (cost >= 0).then_some(cost)).collect();
            return Ok(Finding::Answer(self.written_out(&least)?, Vec::new()));
        }
        Ok(Finding::Distances(least))
    }

    /// The `answer` of `distances`, for costs that may be negative or real.
    fn written_out(&self, least: &[Option<Cost>]) -> Result<Value> {
        let fill = if least.contains(&None) { unreached(self.rules)? } else { Value::Int(0) };
        let unit = CostUnit::of(self.rules);
        let values = least.iter().map(|cost| cost.map_or_else(|| fill.clone(), |cost| unit.value(cost)));
        let values = List::bounded(values, self.meter.budget)?;
        if self.rules.scope.program.has_walker {
            return Ok(Value::Grid(Arc::new(Grid::from_list(self.rules.scope.board()?.shape(), &values))));
        }
        Ok(Value::List(values))
    }
}
