//! The answer of an aggregate that reads nothing of its states but their distance.

use super::Job;
use super::accumulator::RunningResult;
use super::aggregate::{AggregateClause, Standing};
use crate::diagnostic::Result;
use crate::eval::Rules;
use crate::search::Cost;
use crate::value::Value;
use crate::vocabulary::Strategy;

/// How many states lie at each cost. That is all that an aggregate needs if its clauses read no state.
#[derive(Clone)]
pub struct DepthHistogram {
    strategy: Strategy,
    layers: Vec<(Cost, u64)>,
}

impl DepthHistogram {
    pub fn new(job: &Job) -> Self {
        Self { strategy: job.strategy, layers: Vec::new() }
    }

    pub fn add(&mut self, cost: Cost, states: u64) {
        // Depth first, costs come in no order, and no clause may read them.
        let cost = if self.strategy == Strategy::Dfs { 0 } else { cost };
        let known = self.layers.pop_if(|layer| layer.0 == cost).map_or(0, |(_, known)| known);
        self.layers.push((cost, known + states));
    }

    /// Whether this histogram, taken under the puzzle's own starts and rules, answers a search of the same case.
    pub fn serves(&self, job: &Job) -> bool {
        let (find, scope) = (job.rules.find, job.rules.scope);
        let is_plain = find.from.is_none() && find.within.is_none() && find.with_firsts.is_empty();
        self.strategy == job.strategy
            && job.needs_only_histogram()
            && is_plain
            && !scope.is_overridden()
            && !job.rules.has_real_costs()
    }

    /// The `answer`, if any state is kept.
    pub fn answer(&self, rules: &Rules) -> Result<Option<Value>> {
        let mut aggregate = RunningResult::<()>::new(rules);
        for &(distance, states) in self.layers.iter().filter(|(_, states)| *states > 0) {
            let read = |clause: AggregateClause| {
                clause.of(rules.find).map(|expr| Standing::at(distance).evaluate(rules, expr, &[]))
            };
            if read(AggregateClause::Keep).transpose()?.is_none_or(|keep| keep.bool()) {
                aggregate.add(read(AggregateClause::Measure).transpose()?, states, |_| ())?;
            }
        }
        Ok(aggregate.finish()?.map(|(answer, _)| answer))
    }
}
