//! The reference evaluator as a space. It runs any puzzle, and its errors come ready worded.

use super::job::Packing;
use crate::eval::{Domain, Rules, State};
use crate::search::{Found, Moves, Reading, Space};

pub(super) struct Reference<'a> {
    rules: &'a Rules<'a>,
    domains: &'a [Domain],
    has_costs: bool,
}

impl<'a> Reference<'a> {
    pub fn new(rules: &'a Rules<'a>, domains: &'a [Domain]) -> Self {
        Self { rules, domains, has_costs: rules.scope.program.rules.iter().any(|rule| rule.cost.is_some()) }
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
            taken.drain(..).for_each(|step| moves.push(origin, step.to, self.has_costs.then_some(step.cost)));
        }
        Ok(())
    }

    fn read(&self, reading: Reading, states: &[State], values: &mut Vec<i64>) -> Found<(), State> {
        values.clear();
        for state in states {
            values.push(read(self.rules, reading, state)?);
        }
        Ok(())
    }
}

impl Packing for Reference<'_> {
    fn pack(&self, state: &State) -> State {
        state.clone()
    }

    fn unpack(&self, state: &State) -> State {
        state.clone()
    }

    fn place(&self, state: &State) -> usize {
        let place = self.domains[0].listed().and_then(|values| values.position(&state[0]));
        place.expect("a place is asked only of a value in a listed domain")
    }
}

/// The expression behind a reading, if the search has one.
pub(super) fn expr_of<'a>(rules: &Rules<'a>, reading: Reading) -> Option<&'a crate::program::Expr> {
    match reading {
        Reading::Goal => rules.goal().map(|goal| &goal.test),
        Reading::Estimate => rules.estimate(),
        Reading::Deadline => rules.find.within.as_ref(),
    }
}

pub(super) fn read(rules: &Rules, reading: Reading, state: &State) -> crate::diagnostic::Result<i64> {
    let Some(expr) = expr_of(rules, reading) else { return Ok(0) };
    Ok(rules.at(expr, state, &[])?.ordinal().expect("a reading is an int or a bool"))
}
