//! What the result of a search reads of one path. It is built a state at a time, so a long path takes little memory.

use foldhash::HashMap;

use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::value::{List, ListBuilder, Value};

#[derive(Default)]
pub struct Route {
    pub last: Option<State>,
    /// Present if `path` is read.
    pub labels: Option<Labels>,
    /// Present if `trail` is: for each variable, the list of its values in the states.
    pub states: Option<List>,
}

/// The labels of the moves of a path, as a list of strings in which equal ones are shared.
#[derive(Clone, Debug)]
pub struct Labels(pub List);

impl Labels {
    pub fn strings(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|label| label.list().iter().map(|letter| letter.char()).collect())
    }
}

impl Route {
    pub fn along(states: &mut dyn DoubleEndedIterator<Item = State>, rules: &Rules) -> Result<Self> {
        let (findings, budget) = (&rules.find.findings, rules.scope.budget);
        if findings.path.or(findings.trail).is_none() {
            return Ok(Self { last: states.next_back(), ..Self::default() });
        }
        let mut labels = findings.path.map(|_| ListBuilder::new(budget));
        let variables = findings.trail.map_or(0, |_| rules.scope.program.variables.len());
        let mut columns: Vec<_> = (0..variables).map(|_| ListBuilder::new(budget)).collect();
        let (mut strings, mut last) = (HashMap::<String, Value>::default(), None);
        for state in states {
            if let (Some(labels), Some(from)) = (&mut labels, &last) {
                let label = strings.entry(rules.label(from, &state)?).or_insert_with_key(|label| Value::string(label));
                labels.push(label.clone())?;
            }
            columns.iter_mut().zip(state.iter()).try_for_each(|(column, value)| column.push(value.clone()))?;
            last = Some(state);
        }
        let states = findings
            .trail
            .map(|_| List::from(columns.into_iter().map(|column| Value::List(column.finish())).collect::<Vec<_>>()));
        Ok(Self { last, labels: labels.map(|labels| Labels(labels.finish())), states })
    }
}
