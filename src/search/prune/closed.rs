//! The closed states of a search that prunes: which have been entered, which stands for each class, and the Pareto
//! front of each group of comparable states.

use foldhash::HashMap;

use super::audit::Audit;
use super::frontier::PathLabel;
use super::{Classes, Dominance, Pruning};
use crate::search::{Cost, Found, Search, Seen, State, retain_flagged};
use crate::vocabulary::Pruner;

/// The budget is polled after this many states have been set against their fronts.
const STATES_A_POLL: usize = 64;

pub(super) struct Closed<'a, S> {
    search: &'a Search<'a, S>,
    pruning: &'a Pruning<'a, S>,
    reopens: bool,
    /// Drops exact repeats quickly, in a search that enters each state once.
    seen: Option<Box<dyn Seen<S> + 'a>>,
    /// For each class, the state that stands for it and its cost.
    representatives: Vec<Option<(S, Cost)>>,
    fronts: HashMap<u64, Front<S>>,
    audit: Audit<'a, S>,
}

/// The states of one group that have been entered, in that order.
struct Front<S> {
    states: Vec<S>,
    costs: Vec<Cost>,
}

impl<S: State> Front<S> {
    /// The index of a state from `first` on that covers this label at no greater cost.
    fn rival(&self, first: usize, label: &PathLabel<S>, dominance: &dyn Dominance<S>) -> Option<usize> {
        let mut end = self.states.len();
        loop {
            end = first + dominance.last_covering(&self.states[first..end], &label.state)?;
            if self.costs[end] <= label.cost {
                return Some(end);
            }
        }
    }
}

impl<'a, S: State> Closed<'a, S> {
    /// With `reopens`, the pruning must have classes or a dominance.
    pub fn new(search: &'a Search<'a, S>, pruning: &'a Pruning<'a, S>, reopens: bool) -> Self {
        let (seen, audit) = ((!reopens).then(|| search.space.seen()), Audit::new(search, pruning));
        Self { search, pruning, reopens, seen, representatives: Vec::new(), fronts: HashMap::default(), audit }
    }

    /// Closes those of the labels that nothing stands for, and leaves only them.
    pub fn admit(&mut self, labels: &mut Vec<PathLabel<S>>) -> Found<(), S> {
        if let Some(seen) = &mut self.seen {
            let mut states = labels.iter().map(|label| label.state.clone()).collect();
            let mut indexes = (0..labels.len() as u32).collect();
            seen.retain_new(&mut states, &mut indexes, self.search.meter.budget)?;
            indexes.iter().enumerate().for_each(|(kept, &index)| labels.swap(kept, index as usize));
            labels.truncate(indexes.len());
        }
        if let Some(classes) = self.pruning.classes {
            self.drop_equivalent(labels, classes)?;
        }
        self.pruning.dominance.map_or(Ok(()), |dominance| self.drop_dominated(labels, dominance))
    }

    fn drop_equivalent(&mut self, labels: &mut Vec<PathLabel<S>>, equivalence: &dyn Classes<S>) -> Found<(), S> {
        let (mut classes, mut flags) = (Vec::new(), Vec::with_capacity(labels.len()));
        equivalence.classify(&labels.iter().map(|label| label.state.clone()).collect::<Vec<_>>(), &mut classes)?;
        let needed = classes.iter().max().map_or(0, |&class| class as usize + 1);
        let more = needed.saturating_sub(self.representatives.len());
        self.search.meter.budget.grow(&mut self.representatives, more)?;
        self.representatives.extend(std::iter::repeat_n(None, more));
        for (label, class) in labels.iter().zip(classes) {
            let representative = &mut self.representatives[class as usize];
            let rival = representative.as_ref().filter(|(_, cost)| !self.reopens || *cost <= label.cost);
            flags.push(rival.is_none());
            match rival {
                Some((kept, cost)) => self.audit.sample(Pruner::SameBy, kept, *cost, label)?,
                None => *representative = Some((label.state.clone(), label.cost)),
            }
        }
        retain_flagged(labels, &flags);
        Ok(())
    }

    /// Sets each label against the states before it, and then those that are left against the ones after them.
    fn drop_dominated(&mut self, labels: &mut Vec<PathLabel<S>>, dominance: &dyn Dominance<S>) -> Found<(), S> {
        let (mut flags, mut places) = (vec![true; labels.len()], Vec::new());
        for (index, label) in labels.iter().enumerate() {
            self.poll(index)?;
            let group = dominance.group(&label.state);
            let front = self.fronts.entry(group).or_insert_with(|| Front { states: Vec::new(), costs: Vec::new() });
            if let Some(rival) = front.rival(0, label, dominance) {
                flags[index] = false;
                self.audit.sample(Pruner::Prefer, &front.states[rival], front.costs[rival], label)?;
            } else {
                front.states.push(label.state.clone());
                front.costs.push(label.cost);
                places.push((index, group, front.states.len()));
            }
        }
        for (index, group, after) in places {
            self.poll(index)?;
            let (front, label) = (&self.fronts[&group], &labels[index]);
            if let Some(rival) = front.rival(after, label, dominance) {
                flags[index] = false;
                self.audit.sample(Pruner::Prefer, &front.states[rival], front.costs[rival], label)?;
            }
        }
        retain_flagged(labels, &flags);
        Ok(())
    }

    fn poll(&self, index: usize) -> Found<(), S> {
        if index % STATES_A_POLL == STATES_A_POLL - 1 {
            self.search.meter.budget.poll()?;
        }
        Ok(())
    }
}
