//! From what a search found to its result: `as`, `else`, and the labels of a path.

use super::places::{by_place, places, unreached};
use super::{Finding, Labels, Route};
use crate::builtins::overflow;
use crate::diagnostic::Result;
use crate::eval::{Rules, State};
use crate::program::{Find, LocalId};
use crate::search::Cost;
use crate::value::{List, Type, Value};
use crate::vocabulary::{Objective, Offers};

pub struct Conclusion<'p> {
    /// `None` for no result.
    pub result: Option<(Value, &'p Type)>,
    pub answer: Option<Value>,
    pub path: Option<Labels>,
}

/// What `as` may read.
#[derive(Default)]
struct Readable {
    state: Option<State>,
    locals: Vec<(LocalId, Value)>,
    path: Option<Labels>,
}

impl Readable {
    fn offer(&mut self, local: Option<LocalId>, value: impl FnOnce() -> Result<Value>) -> Result<()> {
        if let Some(local) = local {
            self.locals.push((local, value()?));
        }
        Ok(())
    }
}

pub fn conclude<'p>(find: &'p Find, rules: &Rules, finding: Finding) -> Result<Conclusion<'p>> {
    let nothing = match find.objective {
        Objective::Each => Some(Value::List(Vec::new().into())),
        objective => (objective.profile().offers != Offers::State).then(|| zero(&find.answer_type)),
    };
    let finding = match finding {
        Finding::DepthHistogram(histogram) => {
            histogram.answer(rules)?.map_or(Finding::Nothing, |all| Finding::Answer(all, Vec::new()))
        }
        finding => finding,
    };
    if let (Finding::Nothing | Finding::Regions(0, _), Some(otherwise)) = (&finding, &find.otherwise) {
        let result = Some((rules.at(otherwise, &[], &[])?, &otherwise.ty));
        return Ok(Conclusion { result, answer: nothing, path: None });
    }
    let mut readable = Readable::default();
    let Some(answer) = unfold(finding, rules, &mut readable)?.or(nothing) else {
        return Ok(Conclusion { result: None, answer: None, path: None });
    };
    let result = match &find.result {
        Some(result) => {
            readable.offer(find.findings.answer, || Ok(answer.clone()))?;
            (rules.at(result, readable.state.as_deref().unwrap_or(&[]), &readable.locals)?, &result.ty)
        }
        None => (answer.clone(), &find.answer_type),
    };
    Ok(Conclusion { result: Some(result), answer: Some(answer), path: readable.path })
}

fn zero(ty: &Type) -> Value {
    if *ty == Type::Real { Value::Real(0.into()) } else { Value::Int(0) }
}

/// The `answer`, if there is one. The rest of the finding goes to `readable`.
fn unfold(finding: Finding, rules: &Rules, readable: &mut Readable) -> Result<Option<Value>> {
    let findings = &rules.find.findings;
    Ok(match finding {
        Finding::Nothing | Finding::DepthHistogram(_) => {
            readable.offer(findings.routes, || Ok(Value::List(Vec::new().into())))?;
            None
        }
        Finding::Answer(answer, states) => {
            return unfold(Finding::Traced(answer, Route::along(&mut states.into_iter(), rules)?), rules, readable);
        }
        Finding::Traced(answer, Route { last, labels, states }) => {
            readable.locals.extend(findings.path.zip(labels.clone().map(|labels| Value::List(labels.0))));
            readable.locals.extend(findings.trail.zip(states.map(Value::List)));
            (readable.state, readable.path) = (last, labels);
            Some(answer)
        }
        Finding::Paths(count, routes) => {
            readable.offer(findings.routes, || Ok(Value::List(routes.paths)))?;
            Some(Value::Int(count))
        }
        Finding::Distances(costs) => Some(distances(costs, rules)?),
        Finding::Regions(count, region) => {
            offer_regions(count, region, rules, readable)?;
            Some(Value::Int(count as i64))
        }
    })
}

fn distances(mut costs: Vec<Cost>, rules: &Rules) -> Result<Value> {
    if rules.find.otherwise.is_some() && costs.contains(&-1) {
        let fill = unreached(rules)?.int();
        costs.iter_mut().filter(|cost| **cost < 0).for_each(|cost| *cost = fill);
    }
    by_place(costs, rules)
}

fn offer_regions(count: usize, region: Vec<i64>, rules: &Rules, readable: &mut Readable) -> Result<()> {
    let (findings, budget, places) = (&rules.find.findings, rules.scope.budget, places(rules)?);
    let members =
        || region.iter().enumerate().filter_map(|(place, &group)| Some((place, usize::try_from(group).ok()?)));
    readable.offer(findings.sizes, || {
        let mut sizes = vec![0; count];
        members().for_each(|(_, group)| sizes[group] += 1);
        List::bounded(sizes.into_iter().map(Value::Int), budget).map(Value::List)
    })?;
    readable.offer(findings.groups, || {
        let cells = members().count();
        crate::value::check_weight(cells)?;
        budget.reserve(cells * size_of::<Value>())?;
        let mut groups = vec![Vec::new(); count];
        members().for_each(|(place, group)| groups[group].extend(places.get(place)));
        List::bounded(groups.into_iter().map(|cells| Value::List(cells.into())), budget).map(Value::List)
    })?;
    readable.offer(findings.region, || by_place(region, rules))
}

/// The least cost of a move between two states of a path.
fn cost_between(rules: &Rules, from: &State, to: &State) -> Result<Cost> {
    let mut moves = Vec::new();
    rules.moves(from, &mut moves, &mut ())?;
    let least = moves.iter().filter(|step| step.to == *to).map(|step| step.cost).min();
    Ok(least.expect("every space takes only the moves that the reference evaluator does"))
}

pub fn cost_along(rules: &Rules, states: &[State]) -> Result<Cost> {
    states.windows(2).try_fold(0, |total: Cost, pair| {
        let total = total.checked_add(cost_between(rules, &pair[0], &pair[1])?);
        total.ok_or_else(|| overflow("the total cost of a path").at(&rules.find.span, "in this search"))
    })
}
