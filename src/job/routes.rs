//! Lists the labels of many paths. These share most of their steps, so each step is labelled once.

use foldhash::HashMap;

use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::value::{List, ListBuilder, Value};

pub struct Routes {
    /// The `path` of each.
    pub paths: List,
    /// The states of the first.
    pub sample: Option<Vec<State>>,
}

impl Routes {
    /// The routes are given by the numbers of their states.
    pub fn along(routes: &[Vec<u32>], state: &dyn Fn(u32) -> State, rules: &Rules) -> Result<Self> {
        let budget = rules.scope.budget;
        let mut steps = HashMap::<&[u32], Value>::default();
        let mut strings = HashMap::<String, Value>::default();
        let mut paths = ListBuilder::new(budget);
        for route in routes {
            let mut path = ListBuilder::new(budget);
            path.reserve(route.len() - 1)?;
            for step in route.windows(2) {
                if !steps.contains_key(step) {
                    let label = rules.label(&state(step[0]), &state(step[1]))?;
                    let label = strings.entry(label).or_insert_with_key(|label| Value::string(label));
                    steps.insert(step, label.clone());
                }
                path.push(steps[step].clone())?;
            }
            paths.push(Value::List(path.finish()))?;
        }
        let sample = routes.first().map(|route| route.iter().copied().map(state).collect());
        Ok(Self { paths: paths.finish(), sample })
    }
}
