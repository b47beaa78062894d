//! A path, with what a picture says of each step.

use super::attempts::Attempts;
use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::job::CostUnit;
use crate::job::conclusion::cost_along;
use crate::search::Cost;

/// A path may have millions of steps, and only this many at each end are labelled.
const LABELLED: usize = 250;

#[derive(Debug)]
pub struct LabelledPath {
    /// From the start on. There is at least that.
    pub states: Vec<State>,
    /// The total at each state, if a move may cost other than 1.
    costs: Option<Vec<Cost>>,
    unit: CostUnit,
    /// Each with its step, in order.
    labels: Vec<(usize, String)>,
}

impl LabelledPath {
    pub(super) fn along(states: Vec<State>, rules: &Rules) -> Result<Self> {
        let label = |step: usize| {
            Ok((step, Attempts::from(&states[step - 1], rules)?.move_to(&states[step]).readable().to_owned()))
        };
        let labelled = (1..states.len()).filter(|&step| step <= LABELLED || step + LABELLED >= states.len());
        let labels = labelled.map(label).collect::<Result<_>>()?;
        let mut costs = rules.scope.program.has_costs().then(|| vec![0 as Cost]);
        if let Some(costs) = &mut costs {
            for (step, pair) in states.windows(2).enumerate() {
                costs.push(costs[step].saturating_add(cost_along(rules, pair)?));
            }
        }
        Ok(Self { states, costs, unit: CostUnit::of(rules), labels })
    }

    pub fn steps(&self) -> usize {
        self.states.len() - 1
    }

    /// The steps that a replay may show, in order. They include the first and the last.
    pub fn sampled_steps(&self) -> impl Iterator<Item = usize> + use<> {
        super::evenly(self.states.len(), 2 * LABELLED)
    }

    /// The states of the steps that are labelled or sampled.
    pub(super) fn shown_states(&self) -> impl Iterator<Item = &State> {
        self.labels.iter().map(|&(step, _)| step).chain(self.sampled_steps()).map(|step| &self.states[step])
    }

    pub fn has_costs(&self) -> bool {
        self.costs.is_some()
    }

    /// The total cost after this many steps.
    pub fn cost(&self, step: usize) -> String {
        self.unit.text(self.costs.as_ref().map_or(step as Cost, |costs| costs[step]))
    }

    /// That of the move which ends this many steps; empty far from both ends of the path.
    pub fn label(&self, step: usize) -> &str {
        let found = self.labels.binary_search_by_key(&step, |&(own, _)| own);
        if step == 0 { "start" } else { found.map_or("", |index| &self.labels[index].1) }
    }
}
